"""What every language model promises, over characters and over tokens."""

import copy
import itertools
import math
from collections import Counter
from functools import cache

import numpy as np
import pytest
from reference import fits

import charlm
from charlm import AddK, KneserNey, LogLinearLM, NGram, WittenBell, mix
from charlm.lm.model import LanguageModel

MODELS = {
    "uniform": NGram(0),
    "unigram": NGram(1),
    "unsmoothed": NGram(3, AddK(0)),
    "add-k": NGram(3, AddK(0.5)),
    "witten-bell": NGram(4, WittenBell()),
    "kneser-ney": NGram(4, KneserNey()),
    "default": NGram(),
    "log-linear": LogLinearLM(),
    "mixture": mix([NGram(2, WittenBell()), NGram(4)], [1, 2]),
    "mixture of kinds": mix([NGram(3), LogLinearLM()]),
}
TINY = ["ab", "bb", "abba", "a", "bab", "ab", "aab"]


def as_tokens(string):
    """A token of two characters for each character, with its case."""
    return [f"{character}1" for character in string.replace(" ", "_")]


@cache
def fitted_to_names(kind, spell):
    names = charlm.datasets.load("first-names")
    return copy.copy(MODELS[kind]).fit(map(spell, names))


@pytest.fixture(params=[str, as_tokens], ids=["characters", "tokens"])
def spell(request):
    return request.param


@pytest.fixture(params=MODELS)
def kind(request):
    return request.param


@pytest.fixture
def unfitted(kind):
    return copy.copy(MODELS[kind])


@pytest.fixture
def model(kind, spell):
    return copy.copy(fitted_to_names(kind, spell))


@pytest.fixture
def strings(names, spell):
    return list(map(spell, names))


def test_log_prob_is_the_sum_of_next_probs(model, spell):
    for name in map(spell, ["maria", "gian luca", "xq", "", "añna"]):
        steps = [model.next_probs(name[:i]) for i in range(len(name) + 1)]
        assert np.allclose([sum(step.values()) for step in steps], 1)
        probs = [
            step.get(symbol, step[charlm.UNKNOWN])
            for step, symbol in zip(steps, [*name, charlm.END])
        ]
        # An empty list of tokens would be taken for no strings at all.
        log_prob = model.log_prob(name) if name != [] else model.log_prob([name])[0]
        assert math.isclose(math.exp(log_prob), math.prod(probs), rel_tol=1e-6)
        assert np.allclose(model.explain(name).probability, probs)


def test_the_quick_scorer_equals_the_one_method(model, strings, spell):
    backwards = [string[::-1] for string in strings]
    stream = model.alphabet.encode([*backwards, *strings, spell(""), spell("ñ")])
    assert np.allclose(
        model.symbol_log_probs(stream), LanguageModel.symbol_log_probs(model, stream)
    )


def test_a_score_does_not_depend_on_its_batch(model, strings):
    together = model.log_prob(strings * 10)
    assert np.allclose(
        together[-20:], [model.log_prob(each) for each in strings[-20:]], rtol=1e-12
    )


def test_a_list_is_explained_in_one_table(model, spell):
    strings = [spell("Ada"), spell("xñ"), spell("Ada")]
    table = model.explain(strings)
    separator = " " if model.alphabet.tokens else ""
    labels = [separator.join(each) for each in strings for _ in [*each, charlm.END]]
    assert table.pop("string").tolist() == labels
    rows = [row for each in strings for row in model.explain(each).to_dict("records")]
    assert table.to_dict("records") == [pytest.approx(row) for row in rows]


def test_scoring_can_leave_out_the_end(model, strings):
    few = strings[:5]
    ends = [model.next_probs(each)[charlm.END] for each in few]
    without = model.log_prob(few, eos=False)
    assert np.allclose(without + np.log(ends), model.log_prob(few))
    n_symbols = sum(map(len, few))
    assert np.isclose(model.loss(few, eos=False), -without.sum() / n_symbols)
    assert np.allclose(model.score(few, eos=False).log_prob, without)
    surprises = model.explain(few, eos=False).surprise
    assert len(surprises) == n_symbols
    assert np.isclose(surprises.sum(), -without.sum())


def test_sample_frequencies_fit_log_prob(unfitted):
    model = unfitted.fit(TINY)
    strings = [
        "".join(letters)
        for n in range(6)
        for letters in itertools.product("ab", repeat=n)
    ]
    drawn, probs = (
        Counter(model.sample(60_000, seed=0)),
        np.exp(model.log_prob(strings)),
    )
    observed = np.array([drawn[string] for string in strings])
    assert not observed[probs == 0].any()
    expected = probs / probs.sum() * observed.sum()
    assert fits(observed, expected)


def test_a_seed_fixes_the_draws_and_no_global_state_is_used(model):
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    assert (
        model.sample(50, seed=1)
        == model.sample(50, seed=np.random.default_rng(1))
        != model.sample(50, seed=2)
    )
    assert model.generate(5, seed=1) == model.generate(5, seed=1)
    assert np.array_equal(before, np.random.get_state()[1])  # noqa: NPY002


def test_generated_strings_are_new_and_distinct(model, strings):
    def lowered(strings):
        return {"".join(string).lower() for string in strings}

    made = model.generate(200, seed=0)
    assert len(lowered(made) - lowered(strings) - {""}) == len(made) == 200


def test_save_and_load_are_exact(model, strings, spell, tmp_path):
    model.save(tmp_path / "model.charlm")
    loaded = charlm.load(tmp_path / "model.charlm")
    assert repr(loaded) == repr(model)
    scored = [*strings, spell("ñ")]
    assert np.array_equal(loaded.log_prob(scored), model.log_prob(scored))
    assert loaded.generate(30, seed=0) == model.generate(30, seed=0)


def test_tokens_work_as_characters_do(unfitted):
    spelled = {"a": "AA", "b": "B"}
    by_token = copy.copy(unfitted).fit(
        [[spelled[c] for c in string] for string in TINY]
    )
    by_character = unfitted.fit(TINY)
    assert math.isclose(by_token.log_prob(["B", "AA"]), by_character.log_prob("ba"))
    assert by_token.log_prob([["B", "AA"], ("B",)]).shape == (2,)
    assert by_token.next_probs(["B"])["AA"] == by_character.next_probs("b")["a"]
    assert by_token.sample(20, seed=0) == [
        [spelled[c] for c in s] for s in by_character.sample(20, seed=0)
    ]


def test_empty_requests_give_empty_results(model):
    assert model.sample(0) == model.generate(0) == []
    assert len(model.log_prob([])) == len(model.score([])) == 0


@pytest.mark.parametrize(
    "call", ["loss", "perplexity", "log_prob", "score", "next_probs", "explain"]
)
def test_an_unfitted_model_says_so(unfitted, call):
    with pytest.raises(ValueError, match="not fitted"):
        getattr(unfitted, call)("anna")


def test_an_unfitted_model_cannot_draw_or_save(unfitted, tmp_path):
    for call in (
        unfitted.sample,
        unfitted.generate,
        lambda: unfitted.save(tmp_path / "model"),
    ):
        with pytest.raises(ValueError, match="not fitted"):
            call()
    assert not list(tmp_path.iterdir())


def test_a_failed_fit_keeps_the_earlier_model(model, spell):
    before = model.log_prob(spell("anna"))
    with pytest.raises(ValueError, match="empty"):
        model.fit([])
    assert model.log_prob(spell("anna")) == before


def test_a_model_of_tokens_needs_no_prefix(unfitted):
    model = unfitted.fit([["K", "AE", "T"], ["K", "AE", "T"], ["T", "AE"]])
    assert model.next_probs() == model.next_probs([])
    assert model.complete(k=1) == model.complete([], k=1)
    assert model.continue_text(length=2, seed=0) == model.continue_text([], 2, seed=0)
    assert len(model.log_prob([])) == 0


@pytest.mark.parametrize(
    "call", ["loss", "perplexity", "log_prob", "score", "next_probs", "explain"]
)
def test_sentences_that_were_not_split_are_refused(kind, call):
    method = getattr(fitted_to_names(kind, as_tokens), call)
    for unsplit in (["a1 d1 a1", "u1 g1 o1"], ["a1", "d1 a1"], "a1 d1 a1"):
        with pytest.raises(ValueError, match="split each string"):
            method(unsplit)
