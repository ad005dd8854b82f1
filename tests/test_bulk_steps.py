"""Steps that take many items at once agree with taking each in turn."""

import gzip
import io
import sys
from itertools import product

import numpy as np
import pytest

import charlm
from charlm.io.inputs import BLOCK, open_input
from charlm.text.case import RULES, fold
from charlm.text.corpus import WeightedStrings, prepare
from charlm.text.fingerprints import fingerprint
from charlm.text.sampling import SPELLING_BITS, hash_families
from charlm.text.spelling import fold_spelling, folded_tokens, spell
from charlm.text.streams import BLOCK_SYMBOLS

# Tokens whose folding could depend on their neighbours, or that could be cut wrongly.
AWKWARD = ["ΟΔΟΣ", "Σ", "e", "\u0301", "i", "\u0307", "İ", "ß", "", "The", "the"]


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("tokens", [AWKWARD, [*AWKWARD, "A\0Σ"], [""], []])
def test_tokens_fold_together_as_they_do_alone(tokens, rule):
    together = folded_tokens(tokens, rule)
    assert list(together.values()) == [fold(token, rule) for token in tokens]


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    "strings", [[AWKWARD, [], AWKWARD[::-1]], AWKWARD, [*AWKWARD, "\0"], ["Noè", "ÿ"]]
)
def test_a_spelling_folds_as_its_strings_do(strings, rule):
    afterwards = fold_spelling(spell(strings, "keep"), rule)
    at_once = spell(strings, rule)
    assert np.array_equal(afterwards.codes, at_once.codes)
    assert afterwards.symbols == at_once.symbols


@pytest.mark.parametrize("strings", [AWKWARD, [*AWKWARD, "\0"]])
def test_a_family_is_the_top_of_a_caseless_fingerprint(strings):
    corpus = prepare(strings, case="keep")
    prints = fingerprint(corpus.stream, corpus.alphabet, caseless=True)
    families = hash_families(spell(strings, "keep"))
    assert np.array_equal(families.hashes, prints >> SPELLING_BITS)
    assert families.lengths.tolist() == list(map(len, strings))


def test_lists_of_tokens_are_one_family_only_if_equal_but_for_case():
    words = ["".join(letters) for letters in product("abA", repeat=2)] + [
        "ΟΔΟΣ",
        "οδος",
    ]
    strings = [list(tokens) for n in range(4) for tokens in product(words, repeat=n)]
    hashes = hash_families(spell(strings, "keep")).hashes.tolist()
    caseless = [" ".join(string).casefold() for string in strings]
    assert len(set(zip(hashes, caseless))) == len(set(hashes)) == len(set(caseless))


def test_a_stream_of_several_blocks_is_numbered_whole():
    strings = [[str(number % 300) for number in range(2 * BLOCK_SYMBOLS + 5)]]
    corpus = prepare(strings, case="keep")
    assert corpus.alphabet.decode(corpus.stream) == strings


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_of_several_blocks_is_read_whole(tmp_path, pack):
    contents = b"first\n" + b"line\n" * (BLOCK // 4) + b"last"
    path = tmp_path / "long"
    path.write_bytes(pack(contents))
    with open_input(path) as source:
        assert source.read() == contents


def test_stdin_is_read_from_where_it_stands(tmp_path, monkeypatch):
    rest = b"line\n" * (BLOCK // 4)
    path = tmp_path / "long"
    path.write_bytes(b"taken already\n" + rest)
    with path.open("rb") as file:
        file.readline()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(file))
        with open_input("-") as source:
            assert source.read() == rest


@pytest.mark.parametrize("as_text", [str, lambda name: (name,)], ids=["str", "tokens"])
def test_strings_stored_in_the_same_bytes_are_no_repeats(as_text):
    # Python gives the two of each pair one hash.
    names = list(map(as_text, ["Ng", "李", "\u0100\x02", "\U00020100"]))
    merged = WeightedStrings(names * 9).merged()
    assert merged.strings == names and merged.weights.tolist() == [9] * 4

    chosen = charlm.NGram().fit(names * 9)
    given = charlm.NGram(chosen.order).fit(names * 9)
    assert chosen.log_prob(names) == pytest.approx(given.log_prob(names))
