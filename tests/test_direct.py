"""Scoring straight from counts gives what an automaton of the same counts gives."""

from dataclasses import dataclass

import numpy as np
import pytest

import charlm
from charlm.ngram.automaton import build_automaton
from charlm.ngram.counts import count_ngrams
from charlm.ngram.direct import log_probs_by_order, log_probs_without
from charlm.ngram.lanes import score_stream
from charlm.text.corpus import prepare


@dataclass(frozen=True)
class Flat:
    """A reader's smoother, which is wrong if it is shown an n-gram of no count."""

    def discount(self, level):
        taken = np.full(len(level.count), 0.05)
        return level.normalise(level.count - taken, level.total(taken))


SMOOTHERS = [
    charlm.KneserNey(),
    charlm.WittenBell(),
    charlm.AddK(0.1),
    charlm.AddK(0),
    Flat(),
]


@pytest.fixture(scope="module")
def corpus():
    rng = np.random.default_rng(0)
    lengths = rng.integers(0, 7, 300)
    strings = ["".join(rng.choice(list("aabcd"), length)) for length in lengths]
    return prepare(["only here: z", *strings])


@pytest.mark.parametrize("smoother", SMOOTHERS, ids=str)
def test_one_pass_scores_every_order(corpus, smoother):
    counts = count_ngrams(corpus.stream, corpus.alphabet, 16)  # the last are empty
    stream = corpus.alphabet.encode(["", "q", "abqab", "ddddddddd", *corpus.strings])
    by_order = list(log_probs_by_order(counts, smoother, stream))
    assert len(by_order) == 16
    for order, log_probs in enumerate(by_order, 1):
        expected = score_stream(build_automaton(counts, smoother, order), stream)
        np.testing.assert_allclose(log_probs, expected, atol=1e-12)


@pytest.mark.parametrize("smoother", SMOOTHERS, ids=str)
@pytest.mark.parametrize("order", [0, 1, 2, 5, 16])
@pytest.mark.parametrize("weighted", [False, True])
def test_leaving_out_is_counting_the_rest(corpus, smoother, order, weighted):
    alphabet, strings = corpus.alphabet, corpus.strings
    weights = np.random.default_rng(0).uniform(0.1, 5, len(strings))
    all_weights, first_weights, rest_weights = (
        (weights, weights[:60], weights[60:]) if weighted else (None, None, None)
    )
    counts = count_ngrams(corpus.stream, alphabet, 16, all_weights)
    rest = count_ngrams(alphabet.encode(strings[60:]), alphabet, 16, rest_weights)
    whole = build_automaton(counts, smoother, order)
    first = alphabet.encode(strings[:60])

    found = log_probs_without(
        counts, smoother, whole, first, first_weights, corpus.stream
    )
    expected = score_stream(build_automaton(rest, smoother, order), corpus.stream)
    np.testing.assert_allclose(found, expected, atol=1e-9)
