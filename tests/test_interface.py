"""A model with only the two required members can do all that the others can."""

import itertools
import pickle
from collections import Counter

import numpy as np
import pytest
from reference import fits

import charlm
from charlm import AddK, GibberishDetector, LogLinearLM, NGram
from charlm.lm.model import FOR_AUTHORS, LanguageModel
from charlm.lm.record import combined_record
from charlm.ngram.seen import SeenNgrams


class Average(LanguageModel):
    def __init__(self, *parts):
        self.parts = parts

    @property
    def alphabet(self):
        return self.parts[0].alphabet

    def next_log_probs(self, contexts):
        rows = [part.next_log_probs(contexts) for part in self.parts]
        return np.logaddexp.reduce(rows) - np.log(len(rows))


@pytest.fixture(scope="module")
def average():
    first = NGram(2, AddK(0.5), alphabet="ab").fit(["ab", "bb", "abba"])
    second = LogLinearLM(alphabet="ab").fit(["aab", "a", "baa", "aaab"])
    return Average(first, second)


def test_only_two_members_are_required():
    assert LanguageModel.__abstractmethods__ == {"alphabet", "next_log_probs"}


def test_every_name_for_authors_exists():
    assert all(hasattr(NGram, name) for name in FOR_AUTHORS)


def test_scores_follow_from_the_next_symbol(average):
    steps = [("", "b"), ("b", "a"), ("ba", charlm.END)]
    probs = [
        np.mean([part.next_probs(prefix)[symbol] for part in average.parts])
        for prefix, symbol in steps
    ]
    assert np.allclose(average.explain("ba").probability, probs)
    assert np.isclose(average.log_prob("ba"), np.log(probs).sum())
    assert np.isclose(average.log_prob(["a", "ba"])[1], np.log(probs).sum())
    assert np.isclose(average.loss(["ba"]), -np.log(probs).mean())


def all_strings(longest):
    words = (itertools.product("ab", repeat=n) for n in range(longest + 1))
    return ["".join(letters) for letters in itertools.chain(*words)]


def test_draws_follow_its_probabilities(average):
    strings = all_strings(4)
    drawn = Counter(average.sample(30_000, seed=0))
    observed = np.array([drawn[string] for string in strings])
    probs = np.exp(average.log_prob(strings))
    assert fits(observed, probs / probs.sum() * observed.sum())


def test_constrained_draws_follow_them_too(average):
    strings = [string for string in all_strings(4) if string.endswith("ba")]
    drawn = Counter(average.sample(20_000, suffix="ba", max_length=4, seed=0))
    probs = np.exp(average.log_prob(strings))
    observed = np.array([drawn[string] for string in strings])
    assert fits(observed, probs / probs.sum() * 20_000)


def test_it_generates_completes_and_continues(average):
    made = average.generate(10, seed=0, prefix="b", avoid=["ba"])
    assert len(set(made) - {"ba"}) == 10
    assert all(string.startswith("b") for string in made)
    candidates = [string for string in all_strings(8) if string.startswith("b")]
    assert average.complete("b", 1) == [max(candidates, key=average.log_prob)]
    assert len(average.continue_text("ab", 10, seed=0)) == 12


def test_it_is_compared_shown_and_pickled(average):
    table = charlm.compare([average, average.parts[0]], ["ab", "ba", "aa"])
    assert table.model.tolist() == ["Average", "NGram"]
    assert "Average" in average._repr_html_()
    assert pickle.loads(pickle.dumps(average)).log_prob("ab") == average.log_prob("ab")


def test_what_it_cannot_do_is_said(average, tmp_path):
    assert average.score("ab").percentile.isna().all()
    with pytest.raises(ValueError, match="cannot be fitted"):
        average.fit(["ab"])
    with pytest.raises(ValueError, match="needs the training strings"):
        average.copy_probability()
    with pytest.raises(ValueError, match="cannot be saved"):
        average.save(tmp_path / "model")
    assert not list(tmp_path.iterdir())


def test_a_record_makes_its_names_new(names):
    letters = set("".join(names).lower())
    halves = [NGram(4, alphabet=letters).fit(names[i::2]) for i in range(2)]
    average = Average(*halves)
    average.record = combined_record(*halves)
    assert not set(average.generate(100, seed=0)) & set(names)
    with pytest.raises(NotImplementedError, match="leaving_out"):
        GibberishDetector(0.05, average).predict("Xkqzt")


@pytest.mark.parametrize("order", [1, 2, 3, 4])
def test_familiar_means_that_every_ngram_was_seen(names, order, tmp_path):
    def ngrams(name):
        padded = f"^{name.lower()}$"
        return {padded[max(0, i - order) : i] for i in range(2, len(padded) + 1)}

    counted = NGram(4).fit([name.lower() for name in names[::2]])
    counted.to_arpa(tmp_path / "model.arpa")
    imported = charlm.read_arpa(tmp_path / "model.arpa")
    seen = set().union(*map(ngrams, names[::2]))
    known = [n for n in names if set(n.lower()) <= set(counted.alphabet.symbols)]
    expected = [ngrams(name) <= seen for name in known]
    for counts in (counted.counts, imported.tables.ngrams):
        stream = counts.alphabet.encode(known)
        assert SeenNgrams(counts).cover(stream, order).tolist() == expected
