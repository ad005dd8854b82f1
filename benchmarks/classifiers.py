"""Classifiers against scikit-learn, NLTK and statsmodels."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import calls
import inputs
import numpy as np
from harness import Call, Contest
from inputs import Examples
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

import charlm

# liblinear has no softmax, and newton-cholesky stores the Hessian, which for texts
# would take many gigabytes.
TEXT_SOLVERS = ["lbfgs", "newton-cg", "sag", "saga"]
TABLE_SOLVERS = [*TEXT_SOLVERS, "newton-cholesky", "liblinear"]
TOLERANCES = 10.0 ** -np.arange(2, 8)
MOST_PASSES = 2_000  # over the data, for a peer to reach the same objective
SAME_OBJECTIVE = 1.0001  # at most this many times that of `MaxEnt()`
LEAST_AGREEMENT = 0.98  # of the predicted labels


def held_out(test: Examples, classes: Any, result: tuple[Any, Any]) -> dict[str, float]:
    """The accuracy, and the loss with its standard error if there are probabilities."""
    predicted, probs = result
    figures = {"accuracy": np.mean(predicted == test.labels)}
    if probs is not None:
        true_columns = classes.searchsorted(test.labels)
        losses = -np.log(probs[np.arange(len(probs)), true_columns], dtype=float)
        figures["loss"] = losses.mean()
        figures["error"] = losses.std() / np.sqrt(len(losses))
    return figures


def fits(
    parts: list[Examples], ours: Any, peers: dict[str, Any], repeats: int = 1
) -> Contest:
    """Each model's fit to the first part, and its quality on the second."""
    train, test = parts

    def side(model: Any) -> Call:
        data = tuple(train)  # so that the process need not import `inputs`
        return Call(calls.fit_classifier, model, data, test.inputs, repeats=repeats)

    sides = {name: side(model) for name, model in peers.items()}
    quality = partial(held_out, test, np.unique(train.labels))
    return Contest(side(ours), sides, quality=quality)


def default_tolerances(name: str, dtype: type = np.float64) -> Contest:
    peers = {
        solver: LogisticRegression(solver=solver, random_state=0)
        for solver in TEXT_SOLVERS
    }
    parts = [Examples(x.astype(dtype), y) for x, y in inputs.matrices(name)]
    return fits(parts, charlm.MaxEnt(), peers)


def objective(model: Any, train: Examples) -> float:
    """The penalised loss that a fit of `model` reaches."""
    with warnings.catch_warnings(action="ignore"):
        probs = model.fit(*train).predict_proba(train.inputs)
    return log_loss(train.labels, probs, normalize=False) + (model.coef_**2).sum() / 2


def same_objective(name: str, solvers: list[str], repeats: int = 1) -> Contest:
    train, _ = parts = inputs.matrices(name)
    enough = SAME_OBJECTIVE * objective(charlm.MaxEnt(), train)

    def loosest(make: Callable[..., Any]) -> Any:
        for tol in TOLERANCES:
            if objective(make(tol=tol), train) <= enough:
                return make(tol=tol)
        raise RuntimeError(f"{make()} does not reach the same objective")

    patient = partial(LogisticRegression, max_iter=MOST_PASSES, random_state=0)
    peers = {solver: loosest(partial(patient, solver=solver)) for solver in solvers}
    return fits(parts, loosest(charlm.MaxEnt), peers, repeats)


def tf_idf(classifier: Any) -> Any:
    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True),
    )
    return make_pipeline(features, classifier)


def usual(solver: str = "newton-cg") -> Any:
    return tf_idf(LogisticRegression(C=10, solver=solver, random_state=0))


# Features and a C that suit one corpus. The search for them is not timed.
TUNED = {
    "surnames": make_pipeline(
        CountVectorizer(analyzer="char_wb", ngram_range=(1, 5), binary=True),
        LogisticRegression(C=0.4, solver="newton-cg"),
    ),
    "sms-spam": make_pipeline(
        TfidfVectorizer(analyzer="char", ngram_range=(1, 5), sublinear_tf=True),
        LogisticRegression(C=1000),
    ),
    "banking77": tf_idf(LogisticRegression(C=100, solver="newton-cg")),
}


def fit_texts(name: str) -> Contest:
    peers = {f"logistic, {solver}": usual(solver) for solver in TEXT_SOLVERS}
    peers["LinearSVC"] = tf_idf(LinearSVC(random_state=0))
    if name in TUNED:
        peers["tuned"] = TUNED[name]
    return fits(inputs.texts(name), charlm.TextClassifier(), peers)


def mostly_agree(ours: Any, theirs: Any) -> bool:
    return np.mean(np.equal(ours, theirs)) > LEAST_AGREEMENT


def predict_texts(name: str) -> Contest:
    train, test = inputs.texts(name)
    ours, theirs = (
        Call(calls.method, model.fit(*train), "predict_proba", test.inputs, repeats=3)
        for model in (charlm.TextClassifier(), usual())
    )
    return Contest(
        ours,
        {"tf-idf and logistic": theirs},
        lambda ours, theirs: mostly_agree(ours.argmax(axis=1), theirs.argmax(axis=1)),
    )


def gis(steps: int = 5) -> Contest:
    inputs.require_module("nltk")
    table = charlm.datasets.load_table("pp-attachment").query("part == 'training'")
    rows = table.drop(columns=["label", "part"]).to_dict("records")
    labels = list(table.label)
    return Contest(
        Call(calls.charlm_gis, rows, labels, steps),
        {"NLTK": Call(calls.nltk_gis, rows, labels, steps)},
        mostly_agree,  # NLTK's correction feature makes its steps a little different
    )


def regression_table() -> Contest:
    inputs.require_module("statsmodels")
    matrix, labels = inputs.measurements(1_000_000)
    with_constant = np.insert(matrix, 0, 1, axis=1)
    return Contest(
        Call(calls.charlm_regression, matrix, labels),
        {"statsmodels": Call(calls.statsmodels_regression, with_constant, labels)},
        np.allclose,
    )


ON_TEXTS = {
    name: partial(fit_texts, name)
    for name in ("surnames", "sms-spam", "sst2", "banking77")
}
CONTESTS = {
    "MaxEnt, default tolerances, surnames": partial(default_tolerances, "surnames"),
    "MaxEnt, default tolerances, surnames as float32": partial(
        default_tolerances, "surnames", np.float32
    ),
    # saga does not come close enough in MOST_PASSES.
    "MaxEnt, same objective, surnames": partial(
        same_objective, "surnames", ["lbfgs", "newton-cg", "sag"]
    ),
    "MaxEnt, same objective, a9a": partial(
        same_objective, "a9a", TABLE_SOLVERS, repeats=5
    ),
    "TextClassifier predict, sms-spam": partial(predict_texts, "sms-spam"),
    "five steps of GIS, pp-attachment": gis,
    "logistic regression table, 1,000,000 x 20": regression_table,
}
