"""Logistic regression against statsmodels, and data that has no answer."""

from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import expit

from charlm import LogisticRegression, MaxEnt, load
from charlm.classify import estimation, logistic


def people(n=300, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "year": rng.normal(2000, 9, n),
            "pay": rng.normal(5e4, 1e4, n),
            "town": rng.choice(list("abc"), n),
        }
    )
    log_odds = (frame.year - 2000) / 10 - (frame.town == "b")
    return frame, (rng.random(n) < expit(log_odds)).astype(int)


@pytest.mark.parametrize("n", [60, 300, 30_000])
def test_equals_statsmodels(n):
    frame, y = people(n)
    peer = smf.logit("y ~ year + pay + town", frame.assign(y=y)).fit(
        disp=False, tol=1e-12
    )
    columns = [peer.params, peer.bse, peer.tvalues, peer.pvalues, peer.conf_int(0.1)]
    expected = pd.concat(columns, axis=1).loc[
        ["Intercept", "year", "pay", "town[T.b]", "town[T.c]"]
    ]
    model = LogisticRegression().fit(frame, y)
    assert list(model.summary().columns) == ["coef", "se", "z", "p", "low", "high"]
    assert list(model.summary().index) == [
        "intercept",
        "year",
        "pay",
        "town=b",
        "town=c",
    ]
    assert np.allclose(model.summary(0.9), expected, rtol=1e-6, atol=1e-12)
    assert np.allclose(
        [model.deviance_, model.null_deviance_], [-2 * peer.llf, -2 * peer.llnull]
    )


@pytest.mark.parametrize("l2", [0, 3])
def test_agrees_with_two_class_maxent(l2):
    frame, y = people()
    frame = frame[["year", "pay"]]
    assert np.allclose(
        LogisticRegression(l2).fit(frame, y).coef_,
        MaxEnt(l2=l2).fit(frame, y).coef_,
        rtol=1e-3,
    )


def test_firth_on_a_table_with_a_zero_adds_a_half_to_each_cell():
    model = LogisticRegression(firth=True).fit(
        [[1], [0], [0]], [1, 1, 0], sample_weight=[8, 3, 9]
    )
    assert np.isclose(model.coef_[0, 0], np.log(8.5 * 9.5 / (0.5 * 3.5)))


@pytest.mark.parametrize(
    "model", [LogisticRegression(1), LogisticRegression(firth=True)]
)
def test_a_penalised_fit_shows_no_p_values(model):
    assert not {"z", "p"} & set(model.fit(*people()).summary())


@pytest.mark.parametrize("n", [100, 300, 30_000])
@pytest.mark.parametrize(
    ("spoil", "culprits"),
    [
        (lambda frame, y: (frame.assign(leak=y), y), ["leak"]),
        (lambda frame, y: (frame.assign(rare=(y.cumsum() <= 2) * y), y), ["rare"]),
        (lambda frame, y: (frame, y * (frame.town != "c")), ["town=c"]),
        (lambda frame, y: (frame, y * (frame.town != "a")), ["town=b", "town=c"]),
        (lambda frame, y: (frame, frame.year > 2003), ["year"]),
        (
            lambda frame, y: (frame, frame.year - 2000 > (frame.pay - 5e4) / 1e3),
            ["year", "pay"],
        ),
    ],
)
def test_separation_is_named(n, spoil, culprits):
    with pytest.warns(UserWarning, match="separated"):
        model = LogisticRegression().fit(*spoil(*people(n)))
    assert set(culprits) <= set(model.separated_)
    assert len(culprits) > 1 or model.separated_ == culprits
    with pytest.raises(ValueError, match=f"separated by.*'{culprits[0]}'"):
        model.summary()


@pytest.mark.parametrize("row", [0, 1, 299])
def test_a_column_that_separates_alone_needs_no_plain_fit(row, monkeypatch):
    plain_fit = Mock(wraps=estimation.most_likely)
    monkeypatch.setattr(estimation, "most_likely", plain_fit)
    frame, y = people()
    frame.loc[row, "town"] = "z"
    with pytest.warns(UserWarning, match="separated"):
        model = LogisticRegression().fit(frame, y)
    assert model.separated_ == ["town=z"]
    assert plain_fit.call_count == 0
    assert np.array_equal(
        model.coef_, LogisticRegression(firth=True).fit(frame, y).coef_
    )


def test_one_row_out_of_place_undoes_separation():
    x = np.arange(100.0)[:, None]
    y = x[:, 0] > 50
    y[1] = True  # not among the rows that are screened first
    assert LogisticRegression().fit(x, y).separated_ == []


def test_a_strong_effect_is_not_taken_for_separation():
    x = np.random.default_rng(0).normal(size=(5000, 1))
    model = LogisticRegression().fit(
        x, np.random.default_rng(1).random(5000) < expit(30 * x[:, 0])
    )
    assert model.summary().low["x0"] < 30 < model.summary().high["x0"]


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (lambda frame: 0.1, "'extra' is constant"),
        (lambda frame: frame.pay / 12, "'extra' duplicates 'pay'"),
        (
            lambda frame: frame.town == "a",
            "'extra' is a combination of 'intercept', 'town=b', 'town=c'$",
        ),
        (
            lambda frame: frame.town != "a",
            "'extra' is a combination of 'town=b', 'town=c'$",
        ),
        (
            lambda frame: frame.year - 1,
            "'extra' is a combination of 'intercept', 'year'$",
        ),
        (
            lambda frame: frame.year - frame.pay / 25,
            "'extra' is a combination of 'year', 'pay'$",
        ),
    ],
)
def test_a_redundant_column_is_named_and_left_out(extra, message):
    frame, y = people()
    with pytest.warns(UserWarning, match=message):
        table = LogisticRegression().fit(frame.assign(extra=extra), y).summary()
    assert table.loc["extra"].isna().all()
    assert np.allclose(
        table.drop("extra"), LogisticRegression().fit(frame, y).summary()
    )


def test_a_spline_that_adds_up_to_one_names_the_intercept():
    frame, y = people()
    weights = np.random.default_rng(0).integers(1, 9, len(y))
    model = LogisticRegression(formula="y ~ cr(year, df=4)")
    with pytest.warns(UserWarning, match=r"\[4\]' is a combination of 'intercept', "):
        model.fit(frame.assign(y=y), sample_weight=weights)


def test_a_column_with_one_category_is_named():
    frame, y = people()
    with pytest.warns(UserWarning, match="'country' is constant"):
        LogisticRegression().fit(frame.assign(country="it"), y)


@pytest.mark.parametrize(
    ("column", "columns"),
    [("pay", ["year", "pay"]), ("pay", ["town", "pay"]), ("town", ["town"])],
)
def test_a_missing_value_is_named(column, columns):
    frame, y = people()
    frame.loc[7, column] = None
    with pytest.raises(ValueError, match=f"'{column}' has missing values.*position 7"):
        LogisticRegression().fit(frame[columns], y)


def test_a_new_category_is_not_taken_for_the_baseline():
    frame, y = people()
    with pytest.raises(
        ValueError, match="'town' has a category that training lacked: 'z'"
    ):
        LogisticRegression().fit(frame, y).predict(frame.assign(town="z"))


@pytest.mark.parametrize("n_errors", [1, 4, 6])
def test_a_file_with_the_wrong_number_of_standard_errors(n_errors, tmp_path):
    model = LogisticRegression().fit(*people())
    assert len(model.errors_) == 5
    model.errors_ = np.ones(n_errors)
    model.save(tmp_path / "model.charlm")
    with pytest.raises(ValueError, match="damaged.*standard errors do not match"):
        load(tmp_path / "model.charlm")


@pytest.mark.parametrize("settings", [{}, {"l2": 1}, {"firth": True}])
def test_a_loaded_model_has_the_same_table(settings, tmp_path):
    model = LogisticRegression(**settings).fit(*people())
    model.save(tmp_path / "model.charlm")
    assert load(tmp_path / "model.charlm").summary().equals(model.summary())


def test_firths_iterations_are_counted(tmp_path):
    LogisticRegression(firth=True).fit(*people()).save(tmp_path / "model.charlm")
    model = load(tmp_path / "model.charlm")
    assert model.n_iter_ == len(model.history_) - 1 > 0
    assert model.history_.loss.is_monotonic_decreasing


def test_firths_search_stops_at_the_last_digit_of_the_loss(monkeypatch):
    loss = Mock(wraps=logistic.firth_loss)
    monkeypatch.setattr(logistic, "firth_loss", loss)

    def fit_all():
        loss.reset_mock()
        tables = [people(2000, seed) for seed in range(10)]
        models = [LogisticRegression(firth=True).fit(*table) for table in tables]
        return models, loss.call_count

    models, n_calls = fit_all()
    monkeypatch.setattr(logistic, "LAST_DIGIT", -1)  # never stop early
    patient_models, n_patient_calls = fit_all()
    assert n_calls < n_patient_calls
    for model, patient in zip(models, patient_models):
        assert model.converged_
        assert np.allclose(model.summary(), patient.summary(), rtol=1e-6, atol=0)
