"""What every language model promises."""

import copy
import itertools
import math
from collections import Counter

import numpy as np
import pytest
from reference import fits

import charlm
from charlm import AddK, KneserNey, LogLinearLM, NGram, WittenBell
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
}
TINY = ["ab", "bb", "abba", "a", "bab", "ab", "aab"]


@pytest.fixture(params=MODELS)
def unfitted(request):
    return copy.copy(MODELS[request.param])


@pytest.fixture
def model(unfitted, names):
    return unfitted.fit(names)


def test_log_prob_is_the_sum_of_next_probs(model):
    for name in ["maria", "gian luca", "xq", "", "añna"]:
        steps = [model.next_probs(name[:i]) for i in range(len(name) + 1)]
        assert np.allclose([sum(step.values()) for step in steps], 1)
        probs = [
            step.get(symbol, step[charlm.UNKNOWN])
            for step, symbol in zip(steps, [*name, charlm.END])
        ]
        assert math.isclose(
            math.exp(model.log_prob(name)), math.prod(probs), rel_tol=1e-6
        )
        assert np.allclose(model.explain(name).probability, probs)


def test_the_quick_scorer_equals_the_one_method(model, names):
    stream = model.alphabet.encode([name[::-1] for name in names] + names + ["", "ñ"])
    assert np.allclose(
        model.symbol_log_probs(stream), LanguageModel.symbol_log_probs(model, stream)
    )


def test_a_score_does_not_depend_on_its_batch(model, names):
    together = model.log_prob(names * 10)
    assert np.allclose(
        together[-20:], [model.log_prob(name) for name in names[-20:]], rtol=1e-12
    )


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


def test_generated_strings_are_new_and_distinct(model, names):
    made = model.generate(200, seed=0)
    assert (
        len({name.lower() for name in made} - {name.lower() for name in names} - {""})
        == len(made)
        == 200
    )


def test_save_and_load_are_exact(model, names, tmp_path):
    model.save(tmp_path / "model.charlm")
    loaded = charlm.load(tmp_path / "model.charlm")
    assert repr(loaded) == repr(model)
    assert np.array_equal(loaded.log_prob([*names, "ñ"]), model.log_prob([*names, "ñ"]))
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


def test_a_failed_fit_keeps_the_earlier_model(model):
    before = model.log_prob("anna")
    with pytest.raises(ValueError, match="empty"):
        model.fit([])
    assert model.log_prob("anna") == before


def test_a_model_of_tokens_needs_no_prefix(unfitted):
    model = unfitted.fit([["K", "AE", "T"], ["K", "AE", "T"], ["T", "AE"]])
    assert model.next_probs() == model.next_probs([])
    assert model.complete(k=1) == model.complete([], k=1)
    assert model.continue_text(length=2, seed=0) == model.continue_text([], 2, seed=0)
    assert len(model.log_prob([])) == 0
