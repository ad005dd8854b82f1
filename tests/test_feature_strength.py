"""Which columns a selector picks, and which features a notebook shows."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import RFE, SelectFromModel

from charlm import LogisticRegression, LogLinear, MaxEnt, NaiveBayes, load

rng = np.random.default_rng(0)
PEOPLE = pd.DataFrame(
    {
        "town": rng.choice(list("abcde"), 600),
        "noise": rng.normal(size=600),
        "job": rng.choice(list("xyz"), 600),
        "dose": rng.normal(size=600),
    }
)
ILL = 3 * (PEOPLE.job == "y") + 1.5 * PEOPLE.dose + rng.logistic(size=600) > 1


@pytest.mark.parametrize("categorical", [None, "town", ["town", "job"]])
def test_a_selector_finds_columns_of_text_and_coef_remains(categorical):
    selector = SelectFromModel(MaxEnt(categorical=categorical)).fit(PEOPLE, ILL)
    assert selector.get_support(indices=True).tolist() == [2, 3]
    assert selector.get_feature_names_out().tolist() == ["job", "dose"]
    assert selector.estimator_.coef_.shape == (1, 10)


def test_elimination_finds_columns_of_codes():
    codes = PEOPLE.assign(town=PEOPLE.town.map(ord), job=PEOPLE.job.map(ord))
    matrix = codes[["job", "dose", "noise", "town"]].to_numpy()
    selector = RFE(MaxEnt(categorical=[0]), n_features_to_select=3)
    assert selector.fit(matrix, ILL).support_[:2].all()


@pytest.mark.parametrize(
    ("model", "columns"),
    [
        (NaiveBayes(), ["noise", "dose"]),
        (LogisticRegression(), ["job", "dose"]),
        (LogisticRegression(formula="dose + noise"), ["noise", "dose"]),
    ],
)
def test_weights_that_are_not_the_columns_select_nothing(model, columns):
    selector = SelectFromModel(model).fit(PEOPLE[columns], ILL)
    with pytest.raises(ValueError, match="cannot select columns"):
        selector.get_support()


def test_a_regression_on_numbers_selects_by_its_coefficients():
    selector = SelectFromModel(LogisticRegression()).fit(PEOPLE[["noise", "dose"]], ILL)
    assert selector.get_support().tolist() == [False, True]


def if_ill(row, ill):
    return {name: value * ill for name, value in row.items()}


@pytest.mark.parametrize(
    "model", [MaxEnt(l2=0), NaiveBayes(), LogLinear(if_ill, l2=0)], ids=type
)
def test_the_display_does_not_depend_on_units(model, tmp_path):
    def strengths(model):
        return re.findall(r"(noise|dose)[^,&]*&#x27; ([-+][\d.]+)", model._repr_html_())

    X = PEOPLE[["noise", "dose"]]
    expected = strengths(model.fit(X, ILL))
    assert max(expected, key=lambda pair: float(pair[1]))[0] == "dose"
    assert strengths(model.fit(X * [1e-3, 1e3], ILL)) == expected

    model.save(tmp_path / "model", without_functions=True)
    functions = {"features": if_ill} if isinstance(model, LogLinear) else {}
    assert strengths(load(tmp_path / "model", functions=functions)) == expected


@pytest.mark.parametrize("kind", [NaiveBayes, MaxEnt])
def test_a_list_as_a_value_is_explained(kind):
    with pytest.raises(ValueError, match="'words' holds lists"):
        kind().fit([{"words": ["a", "b"]}, {"words": ["c"]}], ["x", "y"])
