"""Candidates that vary, features that cannot learn, and weights that never settle."""

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import logsumexp
from sklearn.datasets import load_iris
from sklearn.exceptions import ConvergenceWarning

import charlm
from charlm import LogLinear, MaxEnt

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def guesses(n, longest, seed):
    """Each input is a row of features for each of its guesses."""
    rng = np.random.default_rng(seed)
    inputs = [rng.random((rng.integers(1, longest + 1), 2)) for _ in range(n)]
    best = [int(np.argmax(x @ [-3, -1] + rng.gumbel(size=len(x)))) for x in inputs]
    return inputs, best


def of_guess(x, position):
    return dict(enumerate(x[position]))


def positions(x):
    return range(len(x))


@pytest.mark.parametrize("solver", ["auto", "gis", "gradient"])
@pytest.mark.parametrize("l2", [0, 2])
@pytest.mark.parametrize("longest", [2, 5])
def test_a_reranker_has_the_most_likely_weights(solver, l2, longest):
    inputs, best = guesses(40, longest, seed=0)

    def loss(w):
        surprise = sum(logsumexp(x @ w) - x[y] @ w for x, y in zip(inputs, best))
        return surprise + l2 * w @ w / 2

    model = LogLinear(of_guess, solver, l2, candidates=positions).fit(inputs, best)
    assert np.allclose(model.coef_, minimize(loss, np.zeros(2)).x, atol=1e-3)
    penalty = l2 * model.coef_ @ model.coef_ / 2
    assert np.isclose(40 * model.loss(inputs, best) + penalty, loss(model.coef_))


def test_only_candidates_that_exist_are_chosen(tmp_path):
    model = LogLinear(of_guess, candidates=positions).fit(*guesses(60, 4, seed=0))
    model.save(tmp_path / "model", without_functions=True)
    functions = {"features": of_guess, "candidates": positions}
    model = charlm.load(tmp_path / "model", functions)

    longer, _ = guesses(30, 9, seed=1)
    assert model.predict(longer).tolist() == [
        np.argmax(x @ model.coef_) for x in longer
    ]
    x = max(longer, key=len)
    ranking = model.rank(x)
    assert len(ranking) == len(x) and np.isclose(ranking.probability.sum(), 1)
    assert np.isclose(model.explain(x).contribution.sum(), max(x @ model.coef_))
    with pytest.raises(ValueError, match="candidate 4 has no column"):
        model.predict_proba([x])

    probs = model.predict_proba([x[:2]])[0]
    assert probs[2:].tolist() == [0, 0] and np.isclose(probs.sum(), 1)


def test_weights_equal_repeats():
    inputs, best = guesses(40, 4, seed=0)
    repeats = np.arange(40) % 3
    rows = np.repeat(np.arange(40), repeats)
    model = LogLinear(of_guess, candidates=positions)
    expected = model.fit([inputs[i] for i in rows], np.take(best, rows)).coef_
    assert np.allclose(model.fit(inputs, best, repeats).coef_, expected)


@pytest.mark.parametrize(
    ("offered", "message"),
    [
        ([], "example 0 has no candidates"),
        ("ab", "must return a list"),
        (["b", "c"], "'a' is not among the candidates of example 0"),
        (["a", 1], "all text or all whole numbers"),
        ([["a"]], "text or a whole number"),
    ],
)
def test_bad_candidates_are_named(offered, message):
    model = LogLinear(lambda x, y: {y: 1}, candidates=lambda x: offered)
    with pytest.raises(ValueError, match=message):
        model.fit([None], ["a"])


def test_features_that_ignore_the_label_are_named():
    names, sexes = ["anna", "ugo"], ["f", "m"]
    with pytest.raises(ValueError, match="ignores the label: it gives 'a', 'o' alike"):
        LogLinear(lambda name, sex: {name[-1]: 1}).fit(names, sexes)
    model = LogLinear(lambda name, sex: {name[-1] + sex: 1, "length": len(name)})
    with pytest.warns(UserWarning, match="no effect from 'length',") as caught:
        model.fit(names, sexes)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_a_separated_label_is_named(form):
    iris = load_iris()
    X, y = iris.data, iris.target_names[iris.target]
    with pytest.warns(ConvergenceWarning, match="^'setosa' can be separated") as caught:
        assert not MaxEnt(l2=0).fit(form(X), y).converged_
    assert caught[0].filename == __file__
    assert MaxEnt(l2=0).fit(form(X[50:]), y[50:]).converged_
    assert MaxEnt().fit(form(X), y).converged_


@pytest.mark.parametrize("n_labels", [2, 4])
@pytest.mark.parametrize("n_features", [3, 220])
def test_one_rare_feature_separates(n_labels, n_features):
    rng = np.random.default_rng(0)
    X = (rng.random((3000, n_features)) < 0.05).astype(float)
    y = rng.integers(n_labels, size=3000)
    assert MaxEnt(l2=0).fit(sparse.csr_array(X), y).converged_
    X[:, 1] = np.arange(3000) == 7
    with pytest.warns(ConvergenceWarning, match="separated by 'x1', so"):
        MaxEnt(l2=0).fit(sparse.csr_array(X), y)


def test_a_strong_effect_is_not_taken_for_separation():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(5000, 1))
    assert MaxEnt(l2=0).fit(x, 100 * x[:, 0] > rng.logistic(size=5000)).converged_


def test_a_separated_reranker_says_so():
    inputs, _ = guesses(30, 4, seed=0)
    best = [int(x[:, 0].argmax()) for x in inputs]
    with pytest.warns(ConvergenceWarning, match="separated by '0'"):
        model = LogLinear(of_guess, l2=0, candidates=positions).fit(inputs, best)
    assert not model.converged_
