"""Dealing strings into folds, and cutting running text into passages.

The examples come from Hypothesis, which `conftest.py` seeds.
"""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from charlm.text.corpus import WeightedStrings
from charlm.text.folds import (
    STRATIFIED_FOLDS,
    assign_parts,
    count_groups,
    deal_folds,
    part_sizes,
    stratified_folds,
)
from charlm.text.running_text import (
    FEWEST_ENTRIES,
    LONGEST_ENTRY,
    LONGEST_MEAN_NAME,
    PASSAGES,
    SHORTEST_PASSAGE,
    is_prose,
    is_running_text,
    is_too_long_to_list,
    passages,
    stretches,
)
from charlm.text.strings import group_repeats

seeds = st.integers(0, 2**32)


@st.composite
def share_arrays(draw):
    """Up to five shares that add up to 1. Some may be zero, and some tiny."""
    amounts = st.lists(st.sampled_from([0, 1, 3, 10, 500]), min_size=1, max_size=5)
    shares = np.array(draw(amounts.filter(any)))
    return shares / shares.sum()


@st.composite
def group_arrays(draw):
    """The group of each string, for 5 to 60 groups of 1 to 3 strings, shuffled."""
    repeats = draw(st.lists(st.integers(1, 3), min_size=5, max_size=60))
    groups = np.repeat(np.arange(len(repeats)), repeats)
    return np.random.default_rng(draw(seeds)).permutation(groups)


@st.composite
def labelled_groups(draw):
    """The label and the group of each example. A group has one label."""
    groups = draw(group_arrays())
    n_groups = count_groups(groups)
    labels = draw(st.lists(st.integers(0, 5), min_size=n_groups, max_size=n_groups))
    return np.array(labels)[groups], groups


@st.composite
def running_texts(draw):
    """A few texts of random letters, with enough in all to cut. Some may be empty."""
    some_lengths = st.lists(st.integers(0, 3_000), max_size=FEWEST_ENTRIES - 2)
    lengths = [*draw(some_lengths), draw(st.integers(SHORTEST_PASSAGE, 30_000))]
    rng = np.random.default_rng(draw(seeds))
    return ["".join(rng.choice(list("abc "), length)) for length in lengths]


def keeps_groups_whole(groups, parts):
    return len(set(zip(groups, parts))) == len(set(groups))


@given(st.integers(5, 1_000), share_arrays())
def test_parts_use_every_group_and_only_unwanted_parts_are_empty(n_groups, shares):
    sizes = part_sizes(n_groups, shares)
    assert sizes.sum() == n_groups
    assert np.array_equal(sizes > 0, shares > 0)


@given(st.integers(5, 1_000), share_arrays())
def test_a_part_is_within_one_group_of_its_share(n_groups, shares):
    exact = shares * n_groups
    assume(exact[shares > 0].min() > 1)  # or a small part takes from the largest
    assert np.abs(part_sizes(n_groups, shares) - exact).max() <= 1


@pytest.mark.parametrize("groups", [[], [0, 1, 0, 1]])
def test_too_few_groups_are_refused(groups):
    message = f"cannot make 3 parts from {len(set(groups))} distinct strings"
    with pytest.raises(ValueError, match=message):
        deal_folds(np.array(groups, int), 3)


@given(group_arrays(), share_arrays(), seeds)
def test_parts_are_made_of_whole_groups(groups, shares, seed):
    parts = assign_parts(groups, shares, seed)
    assert keeps_groups_whole(groups, parts)
    dealt = [len(set(groups[parts == part])) for part in range(len(shares))]
    assert dealt == part_sizes(count_groups(groups), shares).tolist()


@given(group_arrays(), st.integers(1, 5), seeds)
def test_folds_differ_by_at_most_one_group(groups, n_folds, seed):
    fold_of = deal_folds(groups, n_folds, seed)
    dealt = [len(set(groups[fold_of == fold])) for fold in range(n_folds)]
    assert sum(dealt) == count_groups(groups)
    assert max(dealt) - min(dealt) <= 1


def test_the_seed_decides_the_deal():
    groups = np.arange(50)
    dealt = deal_folds(groups, 5, seed=1)
    assert np.array_equal(dealt, deal_folds(groups, 5, np.random.default_rng(1)))
    assert not np.array_equal(dealt, deal_folds(groups, 5, seed=2))


@given(st.lists(st.text("abAB", max_size=3), min_size=1), seeds)
def test_a_fold_does_not_depend_on_the_order_or_case_of_the_list(extra, seed):
    strings = ["x", "y", "z", *extra]
    rewritten = [string.upper() for string in reversed(strings)]
    fold_of = deal_folds(group_repeats(strings), 3, seed)
    assert np.array_equal(deal_folds(group_repeats(rewritten), 3, seed), fold_of[::-1])


@given(labelled_groups())
def test_an_example_is_held_out_once_unless_its_label_has_one_group(examples):
    labels, groups = examples
    folds = stratified_folds(labels, groups)
    can_be_held = [len(set(groups[labels == label])) > 1 for label in labels]
    assert len(folds) == STRATIFIED_FOLDS
    assert np.array_equal(np.sum(folds, axis=0), can_be_held)


@given(labelled_groups())
def test_a_stratified_fold_leaves_every_label_and_splits_no_group(examples):
    labels, groups = examples
    for held in stratified_folds(labels, groups):
        assert set(labels[~held]) == set(labels)
        assert keeps_groups_whole(groups, held)


@given(labelled_groups())
def test_each_label_is_shared_evenly_among_the_folds(examples):
    labels, groups = examples
    folds = stratified_folds(labels, groups)
    for label in set(labels):
        dealt = [len(set(groups[held & (labels == label)])) for held in folds]
        assert max(dealt) - min(dealt) <= 1


@given(running_texts())
def test_passages_hold_the_whole_text_with_its_weights(texts):
    weights = np.arange(1.0, len(texts) + 1)  # so that a weight names its text
    cut = passages(WeightedStrings(texts, weights))
    assert "".join(cut.strings) == "".join(texts)
    for text, weight in zip(texts, weights):
        pieces = cut.where(cut.weights == weight).strings
        assert pieces and "".join(pieces) == text


@given(running_texts())
def test_passages_are_about_as_many_as_asked_unless_they_would_be_short(texts):
    cut = passages(WeightedStrings(texts))
    n_symbols = sum(map(len, texts))
    fewest = min(PASSAGES, n_symbols // SHORTEST_PASSAGE)
    assert cut.weights is None
    assert fewest <= len(cut.strings) <= PASSAGES + len(texts)
    # Only the last passage of a text may be short.
    assert sum(len(piece) < SHORTEST_PASSAGE for piece in cut.strings) <= len(texts)


def test_tokens_are_cut_into_lists_of_tokens():
    cut = passages(WeightedStrings([["word"] * (SHORTEST_PASSAGE + 1)]))
    assert cut.strings == [["word"] * SHORTEST_PASSAGE, ["word"]]


@pytest.mark.parametrize(
    "strings", [["a" * 5_000] * FEWEST_ENTRIES, ["a" * (SHORTEST_PASSAGE - 1)]]
)
def test_a_list_or_a_short_text_is_not_cut(strings):
    assert passages(WeightedStrings(strings)).strings == strings


@given(st.integers(1, 2_000), st.integers(1, 200))
def test_stretches_are_equal_runs_in_order(n_symbols, n_stretches):
    stretch_of = stretches(n_symbols, n_stretches)
    sizes = np.bincount(stretch_of, minlength=n_stretches)
    assert len(stretch_of) == n_symbols and len(sizes) == n_stretches
    assert (np.diff(stretch_of) >= 0).all()
    assert sizes.max() - sizes.min() <= 1


@given(st.integers(1, 100))
def test_running_text_has_few_strings_and_enough_for_each_passage(n_passages):
    enough = n_passages * SHORTEST_PASSAGE
    assert is_running_text(FEWEST_ENTRIES - 1, enough, n_passages)
    assert not is_running_text(FEWEST_ENTRIES, enough, n_passages)
    assert not is_running_text(1, enough - 1, n_passages)


@given(st.integers(1, 10**6))
def test_prose_is_decided_by_the_mean_length(n_strings):
    assert not is_prose(n_strings, n_strings * LONGEST_MEAN_NAME)
    assert is_prose(n_strings, n_strings * LONGEST_MEAN_NAME + 1)


def test_the_longest_entry_can_still_be_listed():
    assert not is_too_long_to_list(LONGEST_ENTRY)
    assert is_too_long_to_list(LONGEST_ENTRY + 1)
