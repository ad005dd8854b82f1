"""Unknown symbols, letter case, normalisation, and mistaken arguments."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import charlm
from charlm import AddK, NGram
from charlm.text.corpus import prepare
from charlm.text.strings import nfc


def test_an_unknown_symbol_is_finite_counted_and_never_drawn():
    model = NGram(3).fit(["niccolo", "nicola", "carlo"])
    row = model.score("niccolò").iloc[0]
    assert math.isfinite(row.log_prob) and row.unknown == 1
    assert model.explain("niccolò").query("unknown").symbol.tolist() == ["ò"]
    assert set("".join(model.sample(2000, seed=0))) <= set("nicolar")


@given(st.lists(st.text(), min_size=1).filter(any))
def test_any_text_survives_encoding(strings):
    corpus = prepare(strings, case="keep")
    assert corpus.alphabet.decode(corpus.stream) == list(map(nfc, strings))


def test_decomposed_accents_are_the_same_text():
    model = NGram(2).fit(["toto\u0300", "nicolò"])
    assert model.log_prob("totò") == model.log_prob("toto\u0300")
    assert "\u0300" not in model.next_probs()


@pytest.mark.parametrize("write", [str.lower, str.upper, str.capitalize, str.title])
def test_case_that_follows_a_rule_is_ignored_and_restored(names, write):
    model = NGram(3).fit([write(f"{a} {b}") for a, b in zip(names, names[::-1])])
    assert model.log_prob("anna maria") == model.log_prob("ANNA Maria")
    assert all(name == write(name) for name in model.generate(50, seed=0))
    assert "case ignored" in repr(model)


def test_case_that_follows_no_rule_is_text():
    passwords = ["hunter2", "LetMeIn", "qwerty", "ADMIN"]
    kept, folded = NGram(2).fit(passwords), NGram(2, case="fold").fit(passwords)
    assert kept.log_prob("admin") != kept.log_prob("ADMIN")
    assert "case kept" in repr(kept)
    assert folded.log_prob("admin") == folded.log_prob("ADMIN")
    assert "A" in NGram(2, case="keep").fit(["Anna", "Ada"]).next_probs()


@pytest.mark.parametrize(("symbols", "string"), [("ACGT", "GATT"), ("abAB", "ab")])
def test_a_closed_alphabet_is_kept_as_given(symbols, string):
    model = NGram(2, alphabet=symbols).fit([string])
    assert set(model.next_probs()) == {charlm.END, *symbols}


def test_one_long_text(names):
    text = "\n".join(np.random.default_rng(0).choice(names, 4000))
    train, test = charlm.split([text], (0.9, 0.1))
    assert train[0] + test[0] == text and len(train[0]) == int(0.9 * len(text))
    model = NGram().fit(train)
    assert model.loss(test) == model.loss(test[0])
    assert model.loss(test) < NGram(2).fit(train).loss(test) - 0.5
    assert max(map(len, model.sample(3, seed=0))) == 1000


@pytest.mark.parametrize("container", [tuple, iter, set, np.array, pd.Series])
def test_any_container_of_strings_will_do(names, container):
    expected = NGram().fit(names).log_prob("anna")
    assert NGram().fit(container(names)).log_prob("anna") == expected


def test_a_bare_string_is_one_string_when_scored(names):
    model = NGram(3).fit(names)
    assert isinstance(model.log_prob("maria"), float)
    assert model.loss("maria") == model.loss(["maria"]) != model.loss(list("maria"))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: NGram().fit("maria"), "bare string"),
        (lambda: charlm.split("maria"), "bare string"),
        (lambda: charlm.cross_validate([NGram(2)], "maria"), "bare string"),
        (lambda: NGram().fit([]), "empty"),
        (lambda: NGram().fit(["", ""]), "empty"),
        (lambda: NGram().fit(None), "list of strings"),
        (lambda: NGram().fit({"anna": 3}), "mapping"),
        (lambda: NGram().fit(pd.DataFrame({"name": ["anna"]})), "columns"),
        (lambda: NGram().fit(["anna", math.nan]), "item 1 is nan"),
        (lambda: NGram().fit([b"anna"]), "item 0 is b'anna'"),
        (lambda: NGram().fit([["K"], "anna"]), "item 1 is 'anna'"),
        (lambda: NGram().fit([[1, 2]]), "item 0"),
        (lambda: NGram().fit(["a", "b"], [1]), "one number an item"),
        (lambda: NGram().fit(["a", "b"], [1, -1]), "weight 1 is -1"),
        (lambda: NGram().fit(["a", "b"], [math.nan, 1]), "weight 0 is nan"),
        (lambda: NGram().fit(["a", "b"], [1, math.inf]), "weight 1 is inf"),
        (lambda: NGram().fit(["a", "b"], [0, 0]), "all zero"),
        (lambda: NGram().fit(["a", "b"], ["x", "y"]), "list of numbers"),
        (lambda: AddK(-1), "zero or more"),
        (lambda: AddK(math.nan), "finite"),
        (lambda: NGram(-1), "order"),
        (lambda: NGram(2.5), "order"),
        (lambda: NGram(10**9), "order"),
        (lambda: NGram(3, "kneser-ney"), "smoothing"),
        (lambda: NGram(3, AddK), "smoothing"),
        (lambda: NGram(case="lower"), "case"),
        (lambda: NGram(alphabet=""), "alphabet"),
        (lambda: NGram(alphabet="ab").fit(["abc"]), "'c' is not in"),
        (lambda: NGram(alphabet="ab").fit(["ab"]).loss(["ax"]), "'x' is not in"),
        (lambda: NGram().fit(["ab"]).loss([]), "empty"),
        (lambda: NGram().fit(["ab"]).loss([["a"]]), "reads strings"),
        (lambda: NGram().fit([["K"]]).loss("K"), "reads lists of tokens"),
        (lambda: NGram().fit(["ab"]).sample(-1), "n must be"),
        (lambda: NGram().fit(["ab"]).generate(10**12), "n must be"),
        (lambda: NGram().fit(["ab"]).sample(seed="x"), "seed"),
        (lambda: NGram(2).fit(["ab"]) + NGram(3).fit(["ab"]), "same order"),
        (lambda: NGram(2).fit(["ab"]) + NGram(2).fit([["ab"]]), "do not add"),
        (
            lambda: NGram(2, case="keep").fit(["ab"]) + NGram(2).fit(["AB"]),
            "do not add",
        ),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()


def test_input_past_a_limit_is_refused(monkeypatch, tmp_path):
    for module in ("text.spelling", "io.decoding"):
        monkeypatch.setattr(f"charlm.{module}.LONGEST_STRING", 50)
    monkeypatch.setattr("charlm.text.corpus.LARGEST_ALPHABET", 5)
    (tmp_path / "line").write_text("a" * 51)
    for too_much in (
        lambda: NGram().fit(["a" * 51]),
        lambda: charlm.read_strings(tmp_path / "line"),
    ):
        with pytest.raises(ValueError, match="over 50 .*limit"):
            too_much()
    with pytest.raises(ValueError, match="over 5 distinct symbols"):
        NGram().fit(["abcdef"])
    assert NGram(2).fit(["a" * 50] * 3).log_prob("a") < 0
