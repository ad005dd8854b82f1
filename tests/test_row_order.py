"""Examples, labels and weights whose pandas indexes disagree."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from charlm import LogisticRegression, LogLinear, MaxEnt, NaiveBayes
from charlm.core.checks import require_same_order

rng = np.random.default_rng(0)
X = pd.DataFrame({"dose": rng.uniform(0, 4, 400)})
Y = 2 * X.dose - 4 > rng.logistic(size=400)
WEIGHTS = pd.Series(rng.integers(1, 4, 400))
BY_DOSE = X.sort_values("dose")


def dose_if_cured(row, cured):
    return {"dose": row["dose"] * cured, "cured": cured}


@pytest.mark.parametrize("method", ["fit", "score", "loss"])
@pytest.mark.parametrize(
    "model", [NaiveBayes(), MaxEnt(), LogisticRegression(), LogLinear(dose_if_cured)]
)
@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        ((BY_DOSE, Y), "X and y"),
        ((X, Y.to_numpy(), WEIGHTS[::-1]), "X and sample_weight"),
        ((X.set_axis(X.index + 1), Y, WEIGHTS[::-1]), "y and"),
    ],
)
def test_rows_in_another_order_are_refused(model, method, arguments, names):
    model = clone(model).fit(X, Y)
    with pytest.raises(ValueError, match=f"{names}.* same index in a different order"):
        getattr(model, method)(*arguments)


def test_the_advice_gives_the_right_coefficient():
    model = LogisticRegression().fit(BY_DOSE, Y.loc[BY_DOSE.index])
    assert np.allclose(model.coef_, LogisticRegression().fit(X, Y).coef_)
    assert abs(model.coef_[0, 0] - 2) < 0.3


@pytest.mark.parametrize(
    "index",
    [
        [0, 1, 0, 1],
        ["a", 1, None, 2.5],
        pd.MultiIndex.from_product([["a", "b"], [1, 2]]),
        pd.date_range("2020", periods=4),
    ],
)
def test_any_kind_of_index(index):
    column = pd.Series(range(4), index)
    require_same_order(X=column, y=column.copy(), weights=pd.Series(range(4)))
    with pytest.raises(ValueError, match="different order"):
        require_same_order(X=column, y=column.iloc[::-1])
