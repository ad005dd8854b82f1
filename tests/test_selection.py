"""Splits, cross-validation and the choice of order."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import charlm
from charlm import AddK, NGram
from charlm.lm import selection


@given(st.lists(st.text("abA", max_size=3), min_size=1), st.integers(0, 100))
def test_a_split_loses_nothing_and_repeats_never_straddle_it(strings, seed):
    strings = [*strings, "x", "y", "é", "e\u0301"]
    parts = charlm.split(strings, (0.8, 0.1, 0.1), seed=seed)
    assert sorted(s for part in parts for s in part) == sorted(strings) and all(parts)
    keys = [{s.lower().replace("e\u0301", "é") for s in part} for part in parts]
    assert sum(map(len, keys)) == len(set().union(*keys))


def test_a_split_has_the_sizes_asked_for():
    strings = [str(i) for i in range(1000)]
    assert list(map(len, charlm.split(strings, (0.7, 0, 0.3)))) == [700, 0, 300]
    assert (
        charlm.split(strings, seed=1)
        == charlm.split(strings, seed=1)
        != charlm.split(strings, seed=2)
    )


@pytest.mark.parametrize(
    "fractions", [(80, 20), (0.5, 0.4), (1.5, -0.5), 0.8, (), ("a", "b")]
)
def test_bad_fractions(names, fractions):
    with pytest.raises(ValueError, match="add up to 1"):
        charlm.split(names, fractions)


def test_too_few_strings_to_split():
    with pytest.raises(ValueError, match="3 parts from 2 distinct"):
        charlm.split(["anna", "Anna", "ugo"])


def test_cross_validation_equals_doing_it_by_hand(names):
    models = [NGram(2), NGram(4)]
    table = charlm.cross_validate(models, names, folds=2, seed=3)
    halves = charlm.split(names, (0.5, 0.5), seed=3)
    costs = [
        -np.hstack([NGram(n).fit(a).log_prob(b) for a, b in (halves[::-1], halves)])
        for n in (2, 4)
    ]
    sizes = np.array([len(name) + 1 for half in halves for name in half])
    assert np.allclose(table.loss, np.sum(costs, axis=1) / sizes.sum())
    resampled = np.random.default_rng(0).integers(len(sizes), size=(3000, len(sizes)))
    spread = (
        (costs[0] - costs[1])[resampled].sum(axis=1) / sizes[resampled].sum(axis=1)
    ).std()
    assert table.difference_se.tolist() == [pytest.approx(spread, rel=0.1), 0]
    assert np.allclose(table.difference, table.loss - table.loss.min())
    assert all(model._repr_html_() is None for model in models)


def test_repeats_neither_leak_nor_shrink_the_error(names):
    once, thrice = (
        charlm.cross_validate([NGram(5, AddK(k))], names * k) for k in (1, 3)
    )
    assert np.allclose(once[["loss", "se"]], thrice[["loss", "se"]])
    weighted = charlm.cross_validate(
        [NGram(5, AddK(3))], names, weights=[3] * len(names)
    )
    assert np.allclose(weighted[["loss", "se"]], thrice[["loss", "se"]])


def test_an_infinite_loss_is_never_nan(names):
    table = charlm.cross_validate(
        [NGram(4, AddK(0)), NGram(3, AddK(0)), NGram(3)], names
    )
    assert (
        table.loss[0] == table.difference[0] == np.inf and not table.isna().any().any()
    )


@pytest.mark.parametrize("memory", [1, 2, 4])
def test_the_chosen_order_is_that_of_the_source(memory):
    rng, strings = np.random.default_rng(0), []
    for _ in range(1500):
        letters = list(rng.choice(list("abc"), memory))
        while rng.random() > 0.05:
            letters.append(
                letters[-memory] if rng.random() < 0.8 else rng.choice(list("abc"))
            )
        strings.append("".join(letters))
    assert NGram().fit(strings).order == memory + 1


def test_choosing_counts_once_a_fold_not_once_an_order(names, monkeypatch):
    calls, count = [], selection.count_ngrams
    monkeypatch.setattr(
        selection,
        "count_ngrams",
        lambda *args, **more: calls.append(args) or count(*args, **more),
    )
    NGram().fit([a + b for a in names[:100] for b in names[:60]])
    assert len(calls) == 1
