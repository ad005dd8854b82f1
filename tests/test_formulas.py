"""Formulas, gaps, groups and what is asked of a regression, against statsmodels."""

import json
import zipfile

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from patsy import dmatrix
from scipy.special import expit
from sklearn.model_selection import cross_val_score
from statsmodels.tools.numdiff import approx_fprime_cs

from charlm import LogisticRegression, load
from charlm.classify.design import Design


def passengers(n=500):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "name": [f"Passenger {number}" for number in range(n)],
            "age": rng.integers(1, 80, n).astype(float),
            "sex": rng.choice(["female", "male"], n),
            "rank": rng.integers(1, 4, n),
            "ticket fare": rng.lognormal(3, 1, n),
            "port": rng.choice(list("CQS"), n),
            "alone": rng.random(n) < 0.4,
        }
    )
    log_odds = 2 - 0.7 * frame["rank"] - 0.04 * frame.age * (frame.sex == "male")
    frame["survived"] = (rng.random(n) < expit(log_odds)).astype(int)
    frame.loc[rng.choice(n, 60, replace=False), "age"] = np.nan
    frame.loc[[3, 4], "port"] = None
    return frame


MESSY = passengers()
WHOLE = MESSY.dropna()
FORMULAS = [
    "1",
    "age * sex + C(rank)",
    "age:sex",
    "sex:port",
    "age:alone",
    "port:alone",
    "I(age > 30):age",
    "sex:port:C(rank)",
    "port + age:sex:port",
    "sex / age + alone",
    "(age + sex + port) ** 2 - age:port",
    "C(rank, Treatment(reference=3)) + rank:age",
    "np.log(Q('ticket fare')) + I(age ** 2) + I(age > 60)",
    "center(age) * sex",
    "bs(age, df=4) + sex",
    "cr(age, df=3, constraints='center')",
]


def fit(formula, frame=WHOLE, **settings):
    return LogisticRegression(formula=f"survived ~ {formula}", **settings).fit(frame)


def peer_fit(formula, frame=WHOLE):
    return smf.logit(f"survived ~ {formula}", frame).fit(disp=False, tol=1e-12)


@pytest.mark.parametrize("formula", FORMULAS)
def test_a_formula_equals_statsmodels(formula):
    model, peer = fit(formula), peer_fit(formula)
    assert np.allclose(model.predict_proba(WHOLE)[:, 1], peer.predict(WHOLE))
    assert np.allclose(np.sort(model.summary().z), np.sort(peer.tvalues), atol=1e-6)
    assert np.allclose([model.aic_, model.log_likelihood_], [peer.aic, peer.llf])


@pytest.mark.parametrize(
    "formula", ["(age + rank) ** 1000000", ":".join(f"I(age > {i})" for i in range(10))]
)
def test_a_formula_within_the_limit_is_expanded(formula):
    n_features = len(fit(formula, l2=1).features_)
    assert n_features == (3 if "**" in formula else 2**10 - 1)


def test_names_and_covariance():
    model = fit("age * sex + C(rank, contr.treatment(2))")
    peer = peer_fit("age * sex + C(rank, Treatment(2))")
    rank = "C(rank, Treatment(2))"
    names = {
        "intercept": "Intercept",
        "age": "age",
        "sex=male": "sex[T.male]",
        "rank=1": f"{rank}[T.1]",
        "rank=3": f"{rank}[T.3]",
        "age:sex=male": "age:sex[T.male]",
    }
    assert list(model.covariance_) == list(names)
    order = list(names.values())
    assert np.allclose(model.covariance_, peer.cov_params().loc[order, order])


@pytest.mark.parametrize(
    "formula",
    [
        *FORMULAS,
        "scale(`ticket fare`) + poly(age, 3) * sex",
        "poly(age, 2, raw=True) + cr(`ticket fare`, 3, constraints='center')",
        ". - name",
    ],
)
def test_a_loaded_model_answers_alike_for_a_few_rows(formula, tmp_path):
    model = fit(formula)
    model.save(tmp_path / "model")
    again = load(tmp_path / "model")
    assert np.allclose(again.predict_proba(WHOLE[:2]), model.predict_proba(WHOLE)[:2])
    assert again.summary().equals(model.summary())
    assert again.marginal_effects(WHOLE).equals(model.marginal_effects(WHOLE))
    assert again.aic_ == model.aic_


def edited(tmp_path, change):
    """A saved model, loaded after `change` has been made to its header."""
    fit("center(age) + sex").save(tmp_path / "model")
    with (
        zipfile.ZipFile(tmp_path / "model") as old,
        zipfile.ZipFile(tmp_path / "edited", "w") as new,
    ):
        header = json.loads(old.read("header.json"))
        change(header)
        new.writestr("header.json", json.dumps(header))
        for name in old.namelist()[1:]:
            new.writestr(name, old.read(name))
    return load(tmp_path / "edited")


@pytest.mark.parametrize(
    "source",
    [
        "print(age)",
        "np.load('x')",
        "I(age.real)",
        "I([each for each in age])",
        "I((lambda: age)())",
        "log(age, out=age)",
        "C(sex, print(1))",
        "poly(age, 1000000)",
        "bs(age, _state=1)",
        "I(" + "-" * 900 + "age)",
    ],
)
def test_only_the_fixed_transforms_are_allowed(source, tmp_path):
    with pytest.raises(ValueError, match="a formula cannot use"):
        fit(source)
    with pytest.raises(ValueError, match="damaged.*a formula cannot use"):
        edited(tmp_path, lambda header: header["settings"].update(formula=source))
    with pytest.raises(ValueError, match="damaged.*a formula cannot use"):
        edited(tmp_path, lambda h: h["design"]["factors"][0].update(source=source))


def test_a_damaged_design(tmp_path):
    for change in [{"terms": [[[5, False]]]}, {"states": {}}, {"factors": []}]:
        with pytest.raises(ValueError, match="damaged"):
            edited(tmp_path, lambda header, new=change: header["design"].update(new))
    model = edited(tmp_path, lambda h: h["design"]["states"]["center(age)"].clear())
    with pytest.raises(ValueError, match="learned in training is missing"):
        model.predict(WHOLE)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("agee", "no column 'agee'"),
        (". - nmae", "no column 'nmae'"),
        ("ticket fare", "backticks"),
        ("age - 1", "without an intercept is not supported"),
        ("0 + age", "without an intercept is not supported"),
        ("age + offset(rank)", "offsets are not supported"),
        ("age + (1 | port)", "random effects are not supported"),
        ("age + age ** 2", r"I\(age \*\* 2\)"),
        ("age + age ^ 2", r"I\(age \*\* 2\)"),
        (" * ".join(f"I(age + {i})" for i in range(40)), "over 2,000 terms"),
        (f"({' + '.join(f'I(age + {i})' for i in range(40))}) ** 9", "over 2,000"),
        (":".join(f"C(rank + {i})" for i in range(40)), "over 2,000 features"),
        ("age +", "cannot read"),
        ("log(age - 1)", r"log\(age - 1\) is infinite or undefined"),
        ("log(sex)", "needs one number"),
        ("I(age ^ 2)", r"\*\*"),
        ("C(rank, Treatment(7))", "no category 7"),
        ("C(age):C(Q('ticket fare'))", "limit is 2,000"),
        (".", "'name' is an identifier"),
    ],
)
def test_a_bad_formula_is_explained(formula, message):
    with pytest.raises(ValueError, match=message):
        fit(formula)


def test_columns_may_be_named_like_functions_and_keywords():
    awkward = WHOLE.rename(columns={"age": "center", "rank": "class", "sex": "C"})
    model = fit("center(center) + C(`class`) + C", awkward)
    assert np.allclose(model.coef_, fit("center(age) + C(rank) + sex").coef_)


# Gaps and identifiers.


@pytest.mark.parametrize("formula", [None, "."])
def test_one_error_names_every_fault(formula):
    y = MESSY.survived.mask(MESSY.index == 9)
    with pytest.raises(
        ValueError, match="'name' is an ident.*'age'.*'port'.*'survived'"
    ):
        LogisticRegression(formula=formula).fit(MESSY.drop(columns="survived"), y)
    with pytest.raises(ValueError, match="'x0' has missing.*'x2' in 2"):
        LogisticRegression().fit([[np.nan, 1, np.nan], [1, 1, np.nan]], [0, 1])


@pytest.mark.parametrize("dtypes", [lambda frame: frame, pd.DataFrame.convert_dtypes])
def test_dropping_rows_equals_statsmodels(dtypes):
    frame = MESSY.assign(survived=MESSY.survived.mask(MESSY.index == 0))
    model = fit("age + sex", dtypes(frame), missing="drop")
    peer = peer_fit("age + sex", frame)
    assert (model.n_rows_, model.n_dropped_) == (peer.nobs, 500 - peer.nobs)
    assert f"{model.n_dropped_} rows dropped" in str(model.summary())
    expected = peer.get_margeff(dummy=True).margeff[::-1]
    assert np.allclose(model.marginal_effects(dtypes(frame)).effect, expected)
    assert np.isclose(model.loss(frame, frame.survived), -peer.llf / peer.nobs)


@pytest.mark.parametrize(
    "form", [pd.DataFrame, np.array, lambda X: X.to_dict("records")]
)
def test_rows_with_gaps_have_missing_predictions(form):
    X, y = MESSY[["age", "rank"]], MESSY.survived
    model = LogisticRegression(missing="drop").fit(form(X), y)
    has_gap = X.age.isna()
    assert np.array_equal(np.isnan(model.predict_proba(form(X))[:, 1]), has_gap)
    assert np.array_equal(pd.isna(model.predict(form(X))), has_gap)
    assert model.score(form(X), y) == model.score(form(X[~has_gap]), y[~has_gap])


def test_new_rows_are_checked():
    model = fit("bs(age, df=4) + port + C(rank)")
    with pytest.raises(ValueError, match="'age' has missing.*'port'"):
        model.predict(MESSY)
    for column, value in [("port", "X"), ("rank", 4)]:
        with pytest.raises(
            ValueError, match=f"'{column}' has a category that training"
        ):
            model.predict(WHOLE.assign(**{column: value}))
    row = {"age": 85, "port": "S", "rank": 1}
    assert np.isclose(
        model.explain(row).contribution.sum(), model.decision_function([row])
    )


@pytest.mark.parametrize("formula", [None, "band"])
def test_a_cut_column_keeps_its_order(formula, tmp_path):
    X = pd.cut(WHOLE.age, [0, 5, 18, 80]).to_frame("band")
    LogisticRegression(formula=formula).fit(X, WHOLE.survived).save(tmp_path / "model")
    model = load(tmp_path / "model")
    assert model.features_ == ["band=(5, 18]", "band=(18, 80]"]
    shares = WHOLE.survived.groupby(X.band).transform("mean")
    assert np.allclose(model.predict_proba(X)[:, 1], shares)


# Tests and effects.


def test_the_likelihood_ratio_equals_statsmodels():
    small, large = "age", "age * sex + C(rank)"
    test = fit(large).likelihood_ratio_test(fit(small))
    statistic = 2 * (peer_fit(large).llf - peer_fit(small).llf)
    assert np.isclose(test.statistic, statistic) and test.df == 4
    assert fit(small).likelihood_ratio_test(fit(large)) == test
    against_null = fit("port").likelihood_ratio_test(fit("1"))
    assert np.isclose(against_null.p, peer_fit("port").llr_pvalue)


def test_models_that_cannot_be_compared():
    large = fit("age + sex", MESSY, missing="drop")
    with pytest.raises(ValueError, match="440 and 500 rows"):
        large.likelihood_ratio_test(fit("sex", MESSY))
    with pytest.raises(ValueError, match="not nested.*'alone'"):
        fit("age + sex").likelihood_ratio_test(fit("alone"))
    with pytest.raises(ValueError, match="no penalty"):
        fit("age + sex").likelihood_ratio_test(fit("age", firth=True))


def test_marginal_effects_equal_statsmodels():
    data = sm.datasets.spector.load_pandas()
    model = LogisticRegression().fit(data.exog.astype({"PSI": bool}), data.endog)
    peer = sm.Logit(data.endog, sm.add_constant(data.exog)).fit(disp=False)
    expected = peer.get_margeff(dummy=True).summary_frame()
    assert np.allclose(
        model.marginal_effects(data.exog.astype({"PSI": bool})), expected
    )


def test_marginal_effects_go_through_every_term():
    formula = "age * sex + I(age ** 2) + np.log(fare):C(rank)"
    frame = WHOLE.rename(columns={"ticket fare": "fare"})
    matrix = dmatrix(formula, frame)
    peer = sm.Logit(frame.survived.to_numpy(), np.asarray(matrix)).fit(disp=False)
    step = 1e-5
    contrasts = {
        "age": ({"age": frame.age + step}, {"age": frame.age - step}, 2 * step),
        "fare": ({"fare": frame.fare + step}, {"fare": frame.fare - step}, 2 * step),
        "sex=male": ({"sex": "male"}, {"sex": "female"}, 1),
        "rank=2": ({"rank": 2}, {"rank": 1}, 1),
        "rank=3": ({"rank": 3}, {"rank": 1}, 1),
    }

    def mean_and_gradient(changes):
        changed = np.asarray(dmatrix(matrix.design_info, frame.assign(**changes)))

        def mean(coefficients):
            return np.mean(1 / (1 + np.exp(-changed @ coefficients)))

        return np.append(mean(peer.params), approx_fprime_cs(peer.params, mean))

    effects = fit(formula, frame).marginal_effects(frame)
    assert set(effects.index) == set(contrasts)
    for name, (after, before, width) in contrasts.items():
        size, *gradient = (mean_and_gradient(after) - mean_and_gradient(before)) / width
        error = np.sqrt(gradient @ peer.cov_params() @ gradient)
        assert np.allclose(
            effects.loc[name, ["effect", "se"]], [size, error], rtol=1e-5
        )


def test_a_condition_has_a_change_and_no_slope():
    with_column = WHOLE.assign(old=WHOLE.age > 60)
    assert (WHOLE.age == 60).any()
    assert np.allclose(
        fit("age + I(age > 60)").marginal_effects(WHOLE),
        fit("age + old", with_column).marginal_effects(with_column),
    )


@pytest.mark.parametrize("formula", [None, "LOWINC + PERASIAN"])
def test_groups_equal_statsmodels(formula):
    schools = sm.datasets.star98.load_pandas().data
    X, counts = schools[["LOWINC", "PERASIAN"]], schools[["NABOVE", "NBELOW"]]
    trials = counts.sum(axis=1)
    model = LogisticRegression(formula=formula).fit(X, schools.NABOVE, trials=trials)
    peer = sm.GLM(counts, sm.add_constant(X), sm.families.Binomial()).fit(tol=1e-12)
    assert np.allclose(model.summary().coef, peer.params)
    assert np.allclose(model.covariance_, peer.cov_params(), rtol=1e-5, atol=0)
    assert np.allclose(
        [model.aic_, model.deviance_, model.null_deviance_, model.n_rows_],
        [peer.aic, peer.deviance, peer.null_deviance, peer.nobs],
    )
    with pytest.raises(ValueError, match="fitted with weights or trials"):
        model.marginal_effects(X)


def test_groups_equal_their_rows():
    groups = WHOLE.groupby(["sex", "rank"]).survived.agg(survived="sum", n="size")
    groups = groups.reset_index()
    model = LogisticRegression(formula="survived ~ .").fit(groups, trials=groups.n)
    by_row = fit("sex + rank")
    assert np.allclose(model.summary(), by_row.summary())
    assert np.allclose(
        model.marginal_effects(groups, groups.n), by_row.marginal_effects(WHOLE)
    )


# The outcome.


@pytest.mark.parametrize("scoring", ["roc_auc", "neg_log_loss", "accuracy"])
def test_scorers_are_right_whichever_label_is_modelled(scoring):
    y = WHOLE.survived.map({1: "alive", 0: "dead"})
    stated = y.astype(pd.CategoricalDtype(["dead", "alive"]))
    model = LogisticRegression(formula="age * sex")
    expected = cross_val_score(model, WHOLE, WHOLE.survived, scoring=scoring)
    assert np.allclose(cross_val_score(model, WHOLE, stated, scoring=scoring), expected)


def test_every_way_to_choose_the_outcome(tmp_path):
    fate = WHOLE.survived.map({1: "alive", 0: "dead"})
    frame = WHOLE.assign(fate=fate, stated=pd.Categorical(fate, ["dead", "alive"]))
    expected = fit("age")
    for settings in [
        {"formula": "stated ~ age"},
        {"formula": "fate ~ age", "outcome": "alive"},
        {"formula": "I(fate == 'alive') ~ age"},
    ]:
        LogisticRegression(**settings).fit(frame).save(tmp_path / "model")
        model = load(tmp_path / "model")
        assert np.allclose(model.coef_, expected.coef_)
        assert np.allclose(
            model.marginal_effects(frame), expected.marginal_effects(frame)
        )
        assert np.allclose(
            model.explain({"age": 9}).weight, expected.explain({"age": 9}).weight
        )
    with pytest.raises(ValueError, match="y is not the formula's outcome"):
        expected.fit(frame, frame.alone)


# The command line.


def printed(result):
    return pd.DataFrame(json.loads(result.out)).set_index("term").iloc[:, :6]


def test_logit_takes_a_formula_gaps_weights_and_an_outcome(cli):
    frame = MESSY.assign(
        survived=MESSY.survived.map({0: "no", 1: "yes"}).mask(MESSY.index == 0),
        ticket=["PC 17", *range(499)],
        times=1 + MESSY.index % 3,
    )
    frame.to_csv("list.csv", index=False)
    formula = "survived ~ . - name - ticket - rank + C(rank, Treatment(3)) + age:sex"
    words = ["logit", "list.csv", "--formula", formula, "--weights", "times"]
    assert "'port' in 2, and 'survived' in 1" in cli(*words).err
    assert "--missing drop" in cli(*words).err

    result = cli(*words, "--missing", "drop", "--outcome", "No", "--format", "json")
    model = LogisticRegression(formula=formula, missing="drop", outcome="no")
    model.fit(frame, sample_weight=frame.times)
    assert np.allclose(printed(result), model.summary())
    assert f"survived = no; rows dropped for gaps: {model.n_dropped_};" in result.err


@pytest.mark.parametrize("words", [["--target", "cured"], ["--formula", "cured ~ ."]])
def test_logit_takes_trials(cli, words):
    groups = pd.DataFrame({"treated": [1, 0], "cured": [30, 15], "n": [40, 60]})
    groups.to_csv("trial.csv", index=False)
    result = cli("logit", "trial.csv", *words, "--trials", "n", "--format", "json")
    assert np.allclose(printed(result).coef, np.log([1 / 3, 9]))


def test_marginal_effects_make_few_features_for_each_category(monkeypatch):
    rng = np.random.default_rng(0)
    n_rows, n_levels = 2000, 20
    frame = pd.DataFrame(
        {
            "x": rng.normal(size=n_rows),
            "g": rng.integers(n_levels, size=n_rows).astype(str),
            "y": rng.integers(2, size=n_rows),
        }
    )
    model = LogisticRegression(formula="y ~ x * g").fit(frame)
    widths = []
    make_matrix = Design.matrix

    def counted(design, scenario):
        if scenario.fixed:
            widths.append(sum(design.widths()))
        return make_matrix(design, scenario)

    monkeypatch.setattr(Design, "matrix", counted)
    effects = model.marginal_effects(frame).effect
    assert widths == [0] + [2] * (n_levels - 1)
    after, before = (model.predict_proba(frame.assign(g=g))[:, 1] for g in "70")
    assert np.isclose(effects["g=7"], np.mean(after - before))


@pytest.mark.parametrize("formula", ["y ~ C(k) + k:x", "y ~ k:x + C(k)"])
@pytest.mark.parametrize("values", [[False, True], [0, 2, 5]])
def test_a_column_that_is_a_category_in_any_term_gets_a_change(formula, values):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"k": rng.choice(values, 300), "x": rng.normal(size=300)})
    table["y"] = rng.integers(2, size=300)
    model = LogisticRegression(formula=formula).fit(table)
    baseline, last = (
        model.predict_proba(table.assign(k=value))[:, 1].mean()
        for value in (values[0], values[-1])
    )
    sizes = model.marginal_effects(table).iloc[:, 0]
    assert sizes[f"k={values[-1]:d}"] == pytest.approx(last - baseline)
