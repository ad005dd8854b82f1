"""The solvers and Naive Bayes, against scikit-learn and their own theory."""

import tracemalloc
from itertools import islice

import numpy as np
import pytest
from scipy import sparse
from sklearn import linear_model, naive_bayes
from sklearn.exceptions import ConvergenceWarning

from charlm import LogLinear, MaxEnt, NaiveBayes
from charlm.optimize.curvature import Curvature
from charlm.optimize.gis import gis
from charlm.optimize.matrices import as_dense, with_intercept_column
from charlm.optimize.newton import newton
from charlm.optimize.objective import Objective, gradient_ascent, softmax
from charlm.optimize.solving import fit_matrix, solve

each_solver = pytest.mark.parametrize("solver", ["auto", "gis", "gradient"])


def problem(n_labels, seed=0, features=6):
    rng = np.random.default_rng(seed)
    matrix = rng.poisson(3 / features, (150, features)).astype(float)
    scores = matrix @ rng.normal(size=(features, n_labels)) + rng.gumbel(
        size=(150, n_labels)
    )
    return matrix, scores.argmax(axis=1), rng.integers(1, 4, 150).astype(float)


@each_solver
@pytest.mark.parametrize("n_labels", [2, 4])
@pytest.mark.parametrize(
    ("form", "features", "l2"),
    [(np.array, 6, 0), (np.array, 6, 2), (sparse.csr_array, 300, 0.5)],
)
@pytest.mark.filterwarnings("ignore:'C' was deprecated")  # the peer's own
def test_equals_scikit_learn(solver, n_labels, form, features, l2):
    matrix, labels, weights = problem(n_labels, features=features)
    peer = linear_model.LogisticRegression(
        C=1 / (l2 or 1e-12), solver="newton-cg", tol=1e-10, max_iter=1000
    )
    model = MaxEnt(solver, l2).fit(form(matrix), labels, weights)
    assert model.converged_ and (np.diff(model.history_.loss) <= 1e-12).all()
    assert np.allclose(
        model.predict_proba(matrix),
        peer.fit(matrix, labels, weights).predict_proba(matrix),
        atol=1e-4,
    )


@each_solver
def test_shared_weights_match_their_counts_at_the_optimum(solver):
    rng = np.random.default_rng(0)
    inputs, labels = rng.random((80, 3, 2)), rng.integers(3, size=80)
    model = LogLinear(lambda x, y: dict(enumerate(x[y])), solver, l2=0).fit(
        inputs, labels
    )
    expected = np.einsum("iy,iyj->j", model.predict_proba(inputs), inputs)
    assert np.allclose(expected, inputs[np.arange(80), labels].sum(axis=0), atol=1e-4)


@pytest.mark.parametrize(
    ("rows", "columns", "n_labels"), [(20, 3, 3), (20, 1, 2), (60, 1, 3)]
)
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_the_gradient_agrees_with_finite_differences(rows, columns, n_labels, form):
    rng = np.random.default_rng(0)
    labels = rng.integers(n_labels, size=20)
    counts = rng.random(20)
    penalty = rng.random((4, 1))
    objective = Objective(
        form(rng.normal(size=(rows, 4))), labels, n_labels, columns, counts, penalty
    )
    weights, nudge = rng.normal(size=(4, columns)), rng.normal(size=(4, columns)) * 1e-6
    change = (
        objective.at(weights - nudge).loss - objective.at(weights + nudge).loss
    ) / 2
    assert np.isclose(
        change, np.vdot(objective.at(weights).uphill, nudge), rtol=1e-6, atol=0
    )


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("l2", [0, 1e-6, 1, 1e4])
@pytest.mark.parametrize("seed", range(5))
def test_gis_never_lowers_the_likelihood_even_if_a_label_lacks_a_feature(seed, l2):
    matrix, labels, weights = problem(3, seed)
    matrix[labels == 0, 0], matrix[:, 1] = 0, 0
    model = MaxEnt("gis", l2, max_iter=50).fit(matrix * 10.0**seed, labels, weights)
    assert (
        np.isfinite(model.coef_).all() and (np.diff(model.history_.loss) <= 1e-12).all()
    )


def test_gis_names_a_negative_feature():
    with pytest.raises(ValueError, match="GIS.*'x1' is -2"):
        MaxEnt("gis").fit([[1, 0], [0, -2]], [0, 1])
    with pytest.raises(ValueError, match="GIS.*'debt' is -1"):
        LogLinear(lambda x, y: {"debt": -y}, "gis").fit([0, 0], [0, 1])


@each_solver
def test_a_fit_says_when_it_did_not_converge(solver):
    with pytest.warns(ConvergenceWarning, match="did not converge in 1 iterations"):
        model = MaxEnt(solver, max_iter=1).fit(*problem(3))
    assert not model.converged_ and len(model.history_) == 2


@pytest.mark.parametrize("features", [5, 250])
def test_the_default_solver_is_indifferent_to_units(features):
    matrix, labels, _ = problem(3, features=features)
    matrix[:, :2] = np.random.default_rng(1).normal([2020, 1e6], [5, 1e5], (150, 2))
    model = MaxEnt().fit(matrix, labels)
    centred = MaxEnt().fit(matrix - matrix.mean(axis=0), labels)
    assert np.allclose(
        model.predict_proba(matrix),
        centred.predict_proba(matrix - matrix.mean(axis=0)),
        atol=1e-3,
    )


def test_memory_follows_the_non_zeros():
    matrix = sparse.random_array(
        (20_000, 100_000), density=1e-4, rng=np.random.default_rng(0)
    ).tocsr()
    tracemalloc.start()
    MaxEnt().fit(matrix, np.arange(20_000) % 3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * 8 * (matrix.nnz + 3 * 100_000)


@pytest.mark.parametrize(
    ("kind", "peer"),
    [
        ("bernoulli", naive_bayes.BernoulliNB),
        ("multinomial", naive_bayes.MultinomialNB),
    ],
)
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_naive_bayes_equals_scikit_learn(kind, peer, form):
    matrix, labels, weights = problem(3)
    expected = peer(alpha=0.5).fit(matrix, labels, weights).predict_proba(matrix)
    assert np.allclose(
        NaiveBayes(kind, 0.5)
        .fit(form(matrix), labels, weights)
        .predict_proba(form(matrix)),
        expected,
    )


@pytest.mark.parametrize("kind", ["bernoulli", "multinomial"])
def test_unsmoothed_naive_bayes_is_never_nan(kind):
    model = NaiveBayes(kind, alpha=0).fit([[1, 0, 0], [0, 1, 0]], ["a", "b"])
    probs = model.predict_proba([[1, 0, 0], [1, 1, 0], [0, 0, 1], [0, 0, 0]])
    assert np.allclose(probs[:, 0], [1, 0.5, 0.5, 0.5])


def fitted_probs(solver, n_labels, form=np.array, l2=2):
    matrix, labels, counts = problem(n_labels)
    matrix[labels == 1, 0] = 0
    solution = fit_matrix(form(matrix), labels, n_labels, counts, l2, solver=solver)
    assert solution.converged
    scores = matrix @ solution.weights[:-1] + solution.weights[-1]
    if scores.shape[1] == 1:
        scores = np.hstack([0 * scores, scores])
    return softmax(scores)[0]


@pytest.mark.parametrize("function", [gis, gradient_ascent, newton])
@pytest.mark.parametrize("n_labels", [2, 3])
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_any_function_can_be_the_solver(function, n_labels, form):
    def own(start):
        yield from function(start)

    expected = fitted_probs("auto", n_labels)
    assert np.allclose(fitted_probs(own, n_labels, form), expected, atol=1e-4)


def starting_point():
    matrix, labels, counts = problem(3)
    return Objective(matrix, labels, 3, 3, counts, np.ones((6, 1))).at_zero()


@pytest.mark.parametrize("steps", [0, 2])
def test_a_solver_that_stops_early_has_not_converged(steps):
    solution = solve(starting_point(), lambda start: islice(newton(start), steps))
    assert not solution.converged and len(solution.history) == steps + 1


def test_a_solver_may_yield_only_its_answer():
    def in_one_go(start):
        yield start.objective.at(solve(start).weights)

    solution = solve(starting_point(), in_one_go)
    assert solution.converged and len(solution.history) == 2


@pytest.mark.parametrize(
    ("solver", "message"),
    [
        ("lbfgs", "one of auto, gis, gradient, not 'lbfgs'"),
        (["gis"], "or a function"),
        (None, "or a function"),
        (lambda start: start, "returned Point"),
        (lambda start: [start.weights], "yielded ndarray"),
        (lambda start: [None], "yielded NoneType"),
        (lambda start: [start.objective.at(start.weights * np.nan)], "diverged"),
    ],
)
def test_a_bad_solver_is_named(solver, message):
    with pytest.raises(ValueError, match=message):
        solve(starting_point(), solver)


def test_the_gis_function_refuses_a_negative_feature():
    with pytest.raises(ValueError, match="non-negative"):
        fit_matrix(np.array([[1.0], [-2]]), np.arange(2), 2, np.ones(2), 1, solver=gis)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("form", [np.array, sparse.csr_array, sparse.csr_matrix])
@pytest.mark.parametrize("dtype", [bool, np.int8, np.float32, float])
def test_every_row_gets_the_intercept_column_even_an_empty_one(intercept, form, dtype):
    rows = [[0, 0], [0, 0], [1, 1], [0, 1], [0, 0]]
    extended = with_intercept_column(form(np.array(rows, dtype)), intercept)
    assert extended.dtype == float
    assert as_dense(extended).tolist() == [[*row, intercept] for row in rows]


def test_newton_keeps_its_pace_while_rare_features_separate_the_labels(monkeypatch):
    rng = np.random.default_rng(0)
    common = rng.normal(size=(2_000, 3))
    labels = (common.sum(axis=1) + rng.logistic(size=2_000) > 0).astype(int)
    # Each rare feature is in one example, whose variance falls at every step.
    matrix = np.hstack([common, np.eye(2_000, 30)])
    products = []
    times = Curvature.times
    monkeypatch.setattr(
        Curvature, "times", lambda *args: products.append(1) or times(*args)
    )
    solution = fit_matrix(matrix, labels, 2, np.ones(2_000), l2=0)
    assert solution.converged and len(products) < 2 * len(solution.history)


@pytest.mark.parametrize("seed", range(8))
def test_a_wide_fit_converges_though_one_label_counts_for_nothing(seed):
    rng = np.random.default_rng(seed)
    matrix = sparse.random_array((30, 250), density=0.1, format="csr", rng=rng)
    labels = np.arange(30) % 7
    model = MaxEnt(l2=0.1).fit(matrix, labels, sample_weight=labels != 0)
    assert model.converged_ and model.n_iter_ < 15


@pytest.mark.parametrize("seed", range(12))
def test_a_wide_fit_reaches_the_peak_though_single_precision_stalls(seed):
    rng = np.random.default_rng(seed)
    matrix = sparse.random_array((30, 250), density=0.1, format="csr", rng=rng)
    labels = np.arange(30) % 7
    matrix = matrix @ sparse.diags_array(10 ** rng.uniform(-4, 4, 250))
    # A dense matrix is in double precision from the start.
    exact = fit_matrix(matrix.toarray(), labels, 7, np.ones(30), l2=1e-4, tol=1e-11)
    ours = fit_matrix(matrix, labels, 7, np.ones(30), l2=1e-4, tol=1e-11)
    assert ours.converged and len(ours.history) < 80
    assert ours.history[-1, 0] == pytest.approx(exact.history[-1, 0], rel=1e-3)
