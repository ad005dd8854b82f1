"""Steps that take many items at once agree with taking each in turn."""

import gzip
import io
import sys

import numpy as np
import pytest

from charlm.io.inputs import BLOCK, open_input
from charlm.text.case import RULES, fold
from charlm.text.corpus import prepare
from charlm.text.fingerprints import fingerprint
from charlm.text.sampling import SPELLING_BITS, hash_families
from charlm.text.spelling import folded_tokens, spell
from charlm.text.streams import BLOCK_SYMBOLS

# Tokens whose folding could depend on their neighbours, or that could be cut wrongly.
AWKWARD = ["ΟΔΟΣ", "Σ", "e", "\u0301", "i", "\u0307", "İ", "ß", "", "The", "the"]


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("tokens", [AWKWARD, [*AWKWARD, "A\0Σ"], [""], []])
def test_tokens_fold_together_as_they_do_alone(tokens, rule):
    folded = folded_tokens(tokens, rule)
    assert list(folded.values()) == [fold(token, rule) for token in tokens]


@pytest.mark.parametrize(
    "strings", [[AWKWARD, [], AWKWARD[::-1]], AWKWARD, [*AWKWARD, "\0"]]
)
def test_a_family_is_the_top_of_a_fingerprint(strings):
    corpus = prepare(strings, case="lower")
    prints = fingerprint(corpus.stream, corpus.alphabet)
    families = hash_families(spell(strings, "lower"))
    assert np.array_equal(families.hashes, prints >> SPELLING_BITS)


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
