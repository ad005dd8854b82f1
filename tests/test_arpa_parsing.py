"""The ARPA reader's and writer's bulk steps, against plain Python."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_arpa import PRUNED

import charlm
from charlm.io import arpa_parts, inputs
from charlm.io.arpa_fields import read_numbers, split_lines
from charlm.io.arpa_sections import read_section
from charlm.io.arpa_words import Vocabulary
from charlm.ngram.listing import list_ngrams, list_runs
from charlm.text.alphabet import Alphabet


@given(st.text("ab\xe9\0 \t\n"))
def test_lines_are_split_as_python_splits_them(text):
    fields, firsts, sizes = split_lines(text.encode())
    found = [fields.tolist()[first:][:size] for first, size in zip(firsts, sizes)]
    lines = map(bytes.split, text.encode().split(b"\n"))
    assert found == [line for line in lines if line]


@given(
    st.from_regex(r"-?[0-9]\.[0-9]{0,18}", fullmatch=True)
    | st.text("0129.-+e/:,", min_size=1, max_size=5)
)
def test_numbers_are_read_as_python_reads_them(text):
    fields = split_lines(f"{text} -1.5".encode()).fields
    try:
        expected = float(text)
    except ValueError:
        with pytest.raises(ValueError, match="not a number"):
            read_numbers(fields)
    else:
        assert read_numbers(fields).tolist() == [expected, -1.5]


@pytest.mark.parametrize(
    "others",
    [
        *([f"{n:0{width}}" for n in range(5_000)] for width in (1, 12, 24, 48)),
        [chr(code) for code in range(33, 127) if chr(code) not in "xy"],
    ],
)
def test_words_that_begin_alike_keep_their_own_numbers(others):
    lengths = [0, 1, 7, 8, 15, 16, 31, 32]  # around the widths of the tables
    words = ["x" * length + end for length in lengths for end in "xy\0\xe9"] + others
    vocabulary = Vocabulary()
    vocabulary.number(split_lines(" ".join(words[::-3]).encode()).fields)
    vocabulary.index()
    numbers = vocabulary.number(split_lines(" ".join(words * 2).encode()).fields)
    known = vocabulary.words()
    assert len(known) == len(words)
    assert [known[number] for number in numbers] == words * 2


@pytest.mark.parametrize("seed", range(40))
def test_the_quick_tables_are_the_general_ones(seed):
    rng = np.random.default_rng(seed)
    alphabet = Alphabet(("a", "b", "c"), closed=True)
    text = rng.integers(4, size=12)
    orders = [np.arange(4)[:, None]]
    for order in (2, 3, 4):
        ngrams = np.unique(
            np.lib.stride_tricks.sliding_window_view(text, order), axis=0
        )
        # Now and then one is left out, or listed twice.
        n_listed = len(ngrams) + rng.choice([-1, 0, 0, 0, 1])
        orders.append(np.resize(rng.permutation(ngrams), (n_listed, order)))
    quick, general = list_ngrams(alphabet, orders), list_runs(alphabet, orders)
    assert all(map(np.array_equal, quick.rows, general.rows))
    for ours, theirs in zip(quick.counts.tables, general.counts.tables, strict=True):
        assert np.array_equal(ours.keys(4), theirs.keys(4))


SENTENCES = [["caf\xe9", "100%", "%b", "\xe8" * 300], ["perch\xe9", "100%", "caf\xe9"]]


@pytest.mark.parametrize(
    ("encoding", "told"),
    [("utf-8", None), ("utf-16", None), ("latin-1", "latin-1")],
)
def test_a_file_is_the_same_in_pieces_and_in_any_encoding(
    encoding, told, tmp_path, monkeypatch
):
    monkeypatch.setattr(arpa_parts, "PIECE", 50)
    model, path = charlm.NGram(3).fit(SENTENCES), tmp_path / "model.arpa"
    model.to_arpa(path)
    path.write_text(path.read_text("utf-8"), encoding)
    imported = charlm.read_arpa(path, encoding=told)
    assert np.allclose(imported.log_prob(SENTENCES), model.log_prob(SENTENCES))


def test_a_bad_entry_is_counted_across_pieces():
    pieces = [b"-1 a\n\n" * 9] * 11 + [b"-1 a -1 -1\n"]
    with pytest.raises(ValueError, match="entry 100 of"):
        read_section(pieces, 1, Vocabulary())


@pytest.mark.parametrize("size", [1, 2, 7, 30])
def test_a_file_may_be_cut_into_pieces_anywhere(size, tmp_path, monkeypatch):
    monkeypatch.setattr(arpa_parts, "PIECE", size)
    path = tmp_path / "model.arpa"
    path.write_text(PRUNED.replace("\n\n", "\n \t"))
    log_prob = charlm.read_arpa(path).log_prob(["the", "the", "cat"])
    assert np.isclose(log_prob / np.log(10), -0.1 - 0.7 - 0.05 - 0.2)


def test_a_file_that_stops_anywhere_is_called_cut_short(tmp_path):
    path = tmp_path / "model.arpa"
    for length in range(PRUNED.index("\\1-grams"), len(PRUNED.rstrip())):
        path.write_text(PRUNED[:length])
        with pytest.raises(ValueError, match="cut short"):
            charlm.read_arpa(path)


def test_a_bad_byte_in_a_late_block_is_named_once(tmp_path, monkeypatch):
    monkeypatch.setattr(inputs, "BLOCK", 50)
    path = tmp_path / "model.arpa"
    path.write_bytes(PRUNED.encode().replace(b"the the", b"the \xff"))
    with pytest.raises(ValueError, match="0xff, in line 17") as error:
        charlm.read_arpa(path, encoding="utf-8")
    assert str(error.value).count(path.name) == 1
