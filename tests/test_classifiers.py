"""What every classifier promises."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import charlm
from charlm import (
    LogisticRegression,
    LogLinear,
    MaxEnt,
    NaiveBayes,
    TextClassifier,
    TextFeatures,
)

SURNAMES = charlm.datasets.by_locale(
    "last-names", {"it_IT": "it", "pl_PL": "pl", "de_DE": "de"}, most=60
)


def ending(name, label):
    return {f"{name[-1]} and {label}": 1, "$shared^$": name.lower().count(label[0])}


def as_table(names):
    return pd.DataFrame(
        {
            "vowel": [str(name[-1] in "aeiou") for name in names],
            "length": list(map(len, names)),
        }
    )


CASES = {
    "naive bayes": (NaiveBayes(), as_table),
    "multinomial": (NaiveBayes("multinomial"), as_table),
    "bernoulli": (NaiveBayes("bernoulli"), as_table),
    "maxent": (MaxEnt(), as_table),
    "gis": (MaxEnt("gis"), lambda names: as_table(names)[["vowel"]]),
    "logistic": (LogisticRegression(), as_table),
    "firth": (LogisticRegression(firth=True), as_table),
    "loglinear": (LogLinear(ending), list),
    "text": (
        TextClassifier({"$ski^$": re.compile("SKI$", re.I), "double": r"(.)\1"}),
        list,
    ),
    "plain text": (TextClassifier(l2=1), list),
}


@pytest.fixture(
    params=[
        (name, n)
        for name in CASES
        for n in (2, 3)
        if n == 2 or name not in ("logistic", "firth")
    ],
    ids=str,
)
def case(request):
    name, n_labels = request.param
    model, convert = CASES[name]
    labels = ["pl", "de", "it"][:n_labels]
    rows = SURNAMES[SURNAMES.label.isin(labels)]
    return clone(model), convert(rows.text), rows.label.to_numpy()


def one(inputs, row):
    return inputs.iloc[row] if isinstance(inputs, pd.DataFrame) else inputs[row]


def test_probabilities_predictions_and_loss_agree(case):
    model, inputs, labels = case
    probs = model.fit(inputs, labels).predict_proba(inputs)
    assert np.allclose(probs.sum(axis=1), 1)
    assert np.allclose(np.log(probs), model.predict_log_proba(inputs))
    assert (model.classes_[probs.argmax(axis=1)] == model.predict(inputs)).all()
    assert np.isclose(
        model.loss(inputs, labels),
        -np.log(probs[model.classes_ == labels[:, None]]).mean(),
    )
    assert model.loss(inputs, labels) < np.log(len(model.classes_))


def test_contributions_sum_to_the_score(case):
    model, inputs, labels = case
    model.fit(inputs, labels)
    if hasattr(model, "decision_function"):
        scores = model.decision_function(inputs)[3]
    else:
        log_probs = model.predict_log_proba(inputs)[3]
        scores = (
            log_probs[1] - log_probs[0]
            if len(log_probs) == 2
            else log_probs - log_probs.mean()
        )
    scores = np.array([-scores, scores]) if np.ndim(scores) == 0 else scores
    for label, score in zip(model.classes_, scores):
        assert np.isclose(
            model.explain(one(inputs, 3), label).contribution.sum(), score
        )
    ax = charlm.plots.contributions(model, one(inputs, 3), model.classes_[0], top=2)
    ax.figure.canvas.draw()
    assert np.isclose(sum(bar.get_width() for bar in ax.patches), scores[0])
    plt.close(ax.figure)


def test_the_strongest_features_are_named(case):
    model, inputs, labels = case
    top = model.fit(inputs, labels).top_features(2)
    assert set(top.feature) <= set(model.features_)
    assert len(set(model.features_)) == model.coef_.shape[-1]
    assert np.isclose(top.weight.max(), model.coef_.max()) or np.isclose(
        abs(top.weight).max(), abs(model.coef_).max()
    )


def test_heavier_examples_pull_the_probabilities(case):
    model, inputs, labels = case
    plain = model.fit(inputs, labels).predict_proba(inputs)
    assert np.allclose(
        model.fit(inputs, labels, np.ones(len(labels))).predict_proba(inputs), plain
    )
    heavy = model.fit(
        inputs, labels, np.where(labels == model.classes_[0], 10, 1)
    ).predict_proba(inputs)
    assert heavy[:, 0].mean() > plain[:, 0].mean()


def test_save_and_load_are_exact(case, tmp_path):
    model, inputs, labels = case
    model.fit(inputs, labels).save(
        tmp_path / "model", without_functions=isinstance(model, LogLinear)
    )
    loaded = charlm.load(tmp_path / "model", functions={"features": ending})
    assert np.array_equal(loaded.predict_proba(inputs), model.predict_proba(inputs))
    assert loaded.get_params() == model.get_params()
    assert list(loaded.predict(inputs)) == list(model.predict(inputs))
    assert loaded.explain(one(inputs, 0)).equals(model.explain(one(inputs, 0)))
    for attribute in ("history_", "summary"):
        if hasattr(model, attribute):
            first, second = (getattr(m, attribute) for m in (model, loaded))
            assert first().equals(second()) if callable(first) else first.equals(second)


def test_mistakes_are_named(case, tmp_path):
    model, inputs, labels = case
    for call in (
        lambda: model.predict(inputs),
        model.top_features,
        lambda: model.save(tmp_path / "model"),
    ):
        with pytest.raises(ValueError, match="not fitted"):
            call()
    for bad, message in [
        (labels[1:], "labels"),
        (["a"] * len(labels), "one class"),
        ([None, *labels[1:]], "missing"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.fit(inputs, bad)
    with pytest.raises(ValueError, match="'fr' is not one of"):
        model.fit(inputs, labels).explain(one(inputs, 0), "fr")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "model",
    [
        NaiveBayes(),
        NaiveBayes("multinomial"),
        NaiveBayes("bernoulli"),
        MaxEnt(),
        LogisticRegression(),
        LogisticRegression(1.0),
    ],
    ids=repr,
)
def test_scikit_learns_estimator_checks(model):
    results = check_estimator(model, on_fail=None, on_skip=None)
    assert len(results) > 50
    assert [
        (r["check_name"], r["exception"]) for r in results if r["status"] == "failed"
    ] == []


@pytest.mark.parametrize(
    ("model", "grid"),
    [
        (make_pipeline(TextFeatures(), NaiveBayes()), {"naivebayes__alpha": [0.1, 1]}),
        (make_pipeline(TextFeatures(), MaxEnt()), {"textfeatures__chars": [1, 3]}),
        (
            make_pipeline(TextFeatures(), LogisticRegression()),
            {"logisticregression__l2": [0.1, 1]},
        ),
        (TextClassifier(), {"l2": [None, 1]}),
        (LogLinear(ending), {"l2": [0.1, 1]}),
    ],
)
def test_pipelines_and_grid_search(model, grid):
    rows = SURNAMES[SURNAMES.label != "de"]
    search = GridSearchCV(model, grid, cv=2, error_score="raise")
    assert search.fit(rows.text, rows.label).best_score_ > 0.65


def test_a_function_is_not_saved_in_silence_and_nothing_is_lost(tmp_path):
    path = tmp_path / "model"
    model = TextClassifier({"long": len}, l2=1).fit(SURNAMES.text, SURNAMES.label)
    clone(model).set_params(rules=None).fit(SURNAMES.text, SURNAMES.label).save(path)
    older = path.read_bytes()
    with pytest.raises(ValueError, match="'long' is a Python function"):
        model.save(path)
    assert path.read_bytes() == older
    model.save(path, without_functions=True)
    with pytest.raises(ValueError, match="without its function 'long'"):
        charlm.load(path)
    assert np.array_equal(
        charlm.load(path, {"long": len}).predict_proba(["Rossi"]),
        model.predict_proba(["Rossi"]),
    )


def fixed_steps(point):
    while True:
        point = point.objective.at(point.weights + 0.005 * point.uphill)
        yield point


def vowel_and_label(row, label):
    return {f"{row['vowel']} and {label}": 1}


@pytest.fixture(params=[MaxEnt(l2=10), LogLinear(vowel_and_label, l2=10)])
def takes_a_solver(request):
    return clone(request.param)


@pytest.mark.parametrize("labels", [["pl", "it"], ["pl", "de", "it"]])
def test_a_readers_solver_reaches_the_same_model(takes_a_solver, labels):
    rows = SURNAMES[SURNAMES.label.isin(labels)]
    inputs = as_table(rows.text)[["vowel"]]
    expected = takes_a_solver.fit(inputs, rows.label)
    model = clone(expected).set_params(solver=fixed_steps).fit(inputs, rows.label)
    assert model.converged_ and model.n_iter_ > expected.n_iter_
    assert np.allclose(model.coef_, expected.coef_, atol=1e-5)
    assert np.allclose(model.predict_proba(inputs), expected.predict_proba(inputs))


def test_a_readers_solver_that_stops_short_warns_at_the_call(takes_a_solver):
    model = takes_a_solver.set_params(solver=fixed_steps, max_iter=2)
    with pytest.warns(ConvergenceWarning, match="in 2 iterations") as caught:
        model.fit(as_table(SURNAMES.text)[["vowel"]], SURNAMES.label)
    assert not model.converged_ and caught[0].filename == __file__


def test_a_readers_solver_is_saved_like_any_other_function(tmp_path):
    path = tmp_path / "model"
    inputs = as_table(SURNAMES.text)[["vowel"]]
    model = MaxEnt(fixed_steps, l2=10).fit(inputs, SURNAMES.label)
    with pytest.raises(ValueError, match="'solver' is a Python function"):
        model.save(path)
    assert list(tmp_path.iterdir()) == []

    model.save(path, without_functions=True)
    with pytest.raises(ValueError, match="without its function 'solver'"):
        charlm.load(path)
    loaded = charlm.load(path, {"solver": fixed_steps})
    assert loaded.get_params() == model.get_params()
    assert np.array_equal(loaded.predict_proba(inputs), model.predict_proba(inputs))


def test_a_log_linear_model_needs_its_features_and_its_solver_back(tmp_path):
    path = tmp_path / "model"
    inputs = as_table(SURNAMES.text)
    model = LogLinear(vowel_and_label, fixed_steps, l2=10).fit(inputs, SURNAMES.label)
    with pytest.raises(ValueError, match="is a Python function"):
        model.save(path)
    assert list(tmp_path.iterdir()) == []

    model.save(path, without_functions=True)
    with pytest.raises(ValueError, match="without its function 'solver'"):
        charlm.load(path, {"features": vowel_and_label})
    loaded = charlm.load(path, {"features": vowel_and_label, "solver": fixed_steps})
    assert loaded.get_params() == model.get_params()


def test_a_failed_fit_leaves_no_part_of_the_last_one(case):
    model, inputs, labels = case
    model.fit(inputs, labels)
    with pytest.raises(ValueError, match="labels"):
        model.fit(inputs, labels[1:])
    with pytest.raises(ValueError, match="not fitted"):
        model.predict(inputs)


def test_explain_refuses_several_rows_of_a_table():
    frame = pd.DataFrame({"ending": list("aaoo")})
    model = LogLinear(lambda row, label: {row["ending"] + label: 1}).fit(
        frame, [*"ffmm"]
    )
    assert set(model.explain(frame[:1]).feature) == {"af", "am"}
    with pytest.raises(ValueError, match="one example, not 2"):
        model.explain(frame[:2])
