"""The index of patterns finds just the strings that edit distance does."""

import numpy as np
import pytest

from charlm.lm import neighbours
from charlm.lm.neighbours import Neighbourhood, near_any


def random_strings(seed, n, lengths):
    rng = np.random.default_rng(seed)
    return ["".join(rng.choice(list("abcé"), size)) for size in rng.choice(lengths, n)]


@pytest.mark.parametrize("reach", [1, 2, 3])
@pytest.mark.parametrize("form", [str, tuple])
def test_it_agrees_with_edit_distance(reach, form):
    long = random_strings(0, 30, range(20, 30))  # some are too long for the index
    edited = [new for old in long for new in (old[1:], old + "aa", "bbb" + old)]
    known = list(map(form, ["", *random_strings(1, 60, range(5, 10)), *long]))
    asked = list(map(form, [*random_strings(2, 600, range(12)), *edited]))
    expected = near_any(asked, known, reach)
    assert 0 < expected.sum() < len(asked)
    assert np.array_equal(Neighbourhood(known, reach).contains(asked), expected)


def test_what_the_index_has_no_room_for_is_still_found(monkeypatch):
    monkeypatch.setattr(neighbours, "MOST_PATTERNS", 500)
    known, asked = random_strings(0, 80, range(3, 9)), random_strings(1, 400, range(9))
    near = Neighbourhood(known, 1)
    assert 0 < len(near.unindexed) < len(known)
    assert np.array_equal(near.contains(asked), near_any(asked, known, 1))


def test_short_strings_are_never_compared_in_pairs(monkeypatch):
    monkeypatch.delattr(neighbours, "near_any")
    near = Neighbourhood(["maria", "ugo"], 1)
    assert near.contains(["marta", "mirco", "a" * 99]).tolist() == [True, False, False]


@pytest.mark.parametrize("reach", [1, 3])
def test_nothing_is_near_an_empty_list(reach):
    assert Neighbourhood([], reach).contains(["a"]).tolist() == [False]
    assert Neighbourhood(["a"], reach).contains([]).tolist() == []
