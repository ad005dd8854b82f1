"""ARPA files: what charlm writes, what it reads, and agreement with KenLM."""

import gzip
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from notebooks import missing_corpus

import charlm
from charlm import AddK, KneserNey, NGram, WittenBell
from charlm.ngram.arpa_writer import word_for

TEXTS = ["niccolò\tdi  mauro", "anna maria", "a<s>\x1c\xa0b", "ugo\n", "maria anna ugo"]
PRUNED = """\\data\\
ngram 1=4
ngram 2=2
ngram 3=1

\\1-grams:
-0.5\t</s>
-99\t<s>\t-0.2
-0.6\tcat\t-0.1
-0.4\tthe

\\2-grams:
-0.1\t<s> the\t-0.3
-0.2\tcat </s>

\\3-grams:
-0.05\tthe the cat

\\end\\
"""


@pytest.fixture
def kenlm():
    return pytest.importorskip("kenlm", reason="kenlm is in the peers extra")


@pytest.mark.parametrize("smoother", [KneserNey(), WittenBell(), AddK(0.1)], ids=str)
@pytest.mark.parametrize("order", [0, 1, 2, 3, 6])
@pytest.mark.parametrize("closed", [False, True])
def test_kenlm_agrees_with_our_scores(kenlm, smoother, order, closed, tmp_path):
    model = NGram(
        order, smoother, alphabet="".join(TEXTS) + "zñ" if closed else None
    ).fit(TEXTS)
    model.to_arpa(tmp_path / "model.arpa")
    peer = kenlm.Model(str(tmp_path / "model.arpa"))
    for text in [*TEXTS, "", "z", "mauro di\tañna"]:
        assert (
            abs(
                peer.score(" ".join(map(word_for, text))) * np.log(10)
                - model.log_prob(text)
            )
            < 1e-4
        )


def test_the_file_is_strict(tmp_path):
    NGram(3).fit(TEXTS).to_arpa(tmp_path / "model.arpa")
    header, *sections, end = (tmp_path / "model.arpa").read_text("utf-8").split("\n\n")
    listed = [
        {line.split("\t")[1] for line in section.split("\n")[1:]}
        for section in sections
    ]
    assert header.split("\n") == [
        "\\data\\",
        *(f"ngram {n}={len(grams)}" for n, grams in enumerate(listed, 1)),
    ]
    assert end == "\\end\\\n" and {"<s>", "</s>", "<unk>", "<U+0020>"} <= listed[0]
    assert all(
        gram.rsplit(" ", 1)[0] in shorter
        for shorter, grams in zip(listed, listed[1:])
        for gram in grams
    )
    assert all(
        re.fullmatch(r"-?\d+\.\d{6}\t\S+ \S+ \S+", line)
        for line in sections[-1].split("\n")[1:]
    )


tokens = st.sampled_from(
    [
        "a",
        "B",
        "b c",
        "<s>",
        "<UNK>",
        "<U+0020>",
        "\\end\\",
        "",
        "nan",
        '"',
        "\0",
        "\u2028",
        "#",
    ]
)


@given(
    st.lists(st.lists(tokens, max_size=5), min_size=2, max_size=6).filter(any),
    st.integers(0, 8),
    st.booleans(),
)
def test_a_round_trip_keeps_every_score(tmp_path_factory, strings, order, as_text):
    path = tmp_path_factory.getbasetemp() / "round-trip.arpa.gz"
    strings = ["".join(string) + "xY" for string in strings] if as_text else strings
    model = NGram(order, case="keep").fit(strings)
    model.to_arpa(path)
    tests = [*strings, *(string[::-1] for string in strings), "ж" if as_text else ["ж"]]
    assert np.allclose(
        charlm.read_arpa(path, tokens=not as_text).log_prob(tests),
        model.log_prob(tests),
        atol=1e-4,
    )


def test_an_unsmoothed_model_is_refused_and_nothing_is_lost(tmp_path):
    (tmp_path / "model.arpa").write_text(PRUNED)
    with pytest.raises(ValueError, match="unsmoothed"):
        NGram(2, AddK(0)).fit(TEXTS).to_arpa(tmp_path / "model.arpa")
    assert (tmp_path / "model.arpa").read_text() == PRUNED


@pytest.mark.parametrize(
    "change",
    [
        str.encode,
        lambda text: gzip.compress(text.encode()),
        lambda text: (
            b"Made by a tool. It starts at \\data\\ below,\n\\data\\\nnot here.\n"
            + text.encode()
        ),
        lambda text: (
            text.replace("\t", "  ").replace("\n", " \r\n").encode("utf-8-sig")
        ),
        lambda text: text.replace("\n\n", "\n").rstrip().encode(),
        lambda text: ("The format:\n\\1-grams:\np w b\n\\end\\\n" + text).encode(),
        lambda text: "\n".join(np.take(text.split("\n\n"), [0, 3, 1, 2, 4])).encode(),
        lambda text: (
            text.replace("3=1\n", "3=1\nngram 4=0\n")
            .replace("\\end", "\\4-grams:\n\n\\end")
            .encode()
        ),
    ],
)
def test_reading_is_lenient(change, tmp_path):
    (tmp_path / "model").write_bytes(change(PRUNED))
    table = charlm.read_arpa(tmp_path / "model").explain(
        ["the", "the", "cat", "cat", "dog"]
    )
    assert np.allclose(
        np.log10(table.probability), [-0.1, -0.7, -0.05, -0.7, -100.1, -0.5]
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\data\\", "", "no .data. line"),
        ("\\end\\", "", "cut short"),
        ("2=2", "2=2000000000000", "promises 2,000,000,000,000 2-grams"),
        ("ngram 2=2\n", "", "orders must run"),
        ("ngram 3=1\n", "", "3-grams that its header does not list"),
        ("\\3-grams:\n-0.05\tthe the cat", "", "promises 1 3-grams, but it has 0"),
        ("\\end", "\\2-grams:\n\\end", "two sections of 2-grams"),
        ("-0.6", "six", "malformed"),
        ("-0.6", "0.6", "entry 3 of its 1-grams"),
        ("cat </s>", "cat", "entry 2 of its 2-grams"),
        ("the the cat", "the the dog", "'dog' is in an n-gram"),
    ],
)
def test_a_bad_file_is_named(old, new, message, tmp_path):
    (tmp_path / "model").write_text(PRUNED.replace(old, new))
    with pytest.raises(ValueError, match=f"not a valid ARPA file.*{message}"):
        charlm.read_arpa(tmp_path / "model")


def bigram_file(folder, words):
    """A file in which each word has its own probability, weight and bigram."""
    unigrams = [f"-{n / 10}\t{word}\t-{n / 50}" for n, word in enumerate(words, 1)]
    unigrams += ["-99\t<s>\t-0.2", "-0.7\t</s>", "-3\t<unk>"]
    bigrams = [f"-{n / 30}\t<s> {word}" for n, word in enumerate(words, 1)]
    lines = ["\\data\\", f"ngram 1={len(unigrams)}", f"ngram 2={len(bigrams)}"]
    lines += [
        "",
        "\\1-grams:",
        *unigrams,
        "",
        "\\2-grams:",
        *bigrams,
        "",
        "\\end\\",
        "",
    ]
    path = folder / "model.arpa"
    path.write_text("\n".join(lines), "utf-8")
    return path


@pytest.mark.parametrize(
    "words",
    [
        ["<S>", "</S>", "<Unk>", "the", "The"],
        ["1", "01", "1.0", "nan", "NaN", "True", "true"],
        ["pin\u0303a", "pina", "\ufb01n", "fin", "a\xa0b"],
    ],
)
def test_words_that_look_alike_score_as_in_kenlm(kenlm, words, tmp_path):
    path = bigram_file(tmp_path, words)
    charlm.read_arpa(path).save(tmp_path / "saved")
    model, peer = charlm.load(tmp_path / "saved"), kenlm.Model(str(path))
    sentences = [[first, second] for first in words for second in [*words, "new"]]
    expected = [peer.score(" ".join(sentence)) for sentence in sentences]
    assert len(model.alphabet.symbols) == len(words)
    assert np.allclose(model.log_prob(sentences) / np.log(10), expected, atol=1e-5)


def test_markers_may_be_in_capitals(tmp_path):
    (tmp_path / "model").write_text(PRUNED.replace("s>", "S>"))
    model = charlm.read_arpa(tmp_path / "model")
    assert model.alphabet.symbols == ("cat", "the")
    assert np.isclose(model.log_prob(["the"]) / np.log(10), -0.1 - 0.3 - 0.5)


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["pi\xf1a", "pin\u0303a"], r"'pi\xf1a' and 'pin\u0303a'"),
        (["\u212b", "\xc5"], "'\xc5' more than once"),
        (["ab", "a<U+0062>"], "'ab' more than once"),
        (["ab", "ab"], "'ab' more than once"),
    ],
)
def test_words_that_would_merge_are_named(words, named, tmp_path):
    with pytest.raises(ValueError, match=re.escape(named)):
        charlm.read_arpa(bigram_file(tmp_path, words))


def test_an_imported_model_does_all_that_the_original_does(names, tmp_path):
    model = NGram(4).fit([name.lower() for name in names])
    model.to_arpa(tmp_path / "model.arpa")
    imported = charlm.read_arpa(tmp_path / "model.arpa")
    assert imported.complete("mar", 3) == model.complete("mar", 3)
    assert imported.sample(20, seed=0, pattern="gu.*a") == model.sample(
        20, seed=0, pattern="gu.*a"
    )
    assert (
        abs(
            imported.loss(imported.sample(5000, seed=0))
            - model.loss(model.sample(5000, seed=0))
        )
        < 0.03
    )
    imported.save(tmp_path / "saved")
    assert charlm.load(tmp_path / "saved").generate(seed=0) == imported.generate(seed=0)
    imported.to_arpa(tmp_path / "again.arpa")
    assert np.allclose(
        charlm.read_arpa(tmp_path / "again.arpa").log_prob(names),
        model.log_prob(names),
        atol=1e-4,
    )


def test_the_command_line_takes_an_arpa_source(cli):
    assert cli("export", "first-names", "model.arpa", "--order", 3).status == 0
    for words in (
        ["score", "maria"],
        ["explain", "maria"],
        ["generate"],
        ["complete", "ma"],
        ["evaluate", "--test", "-"],
    ):
        assert cli(words[0], "model.arpa", *words[1:], stdin="anna\nugo")[:1] == (0,)
    assert "also the input" in cli("export", "model.arpa", "model.arpa").err


def test_other_tools_files(skip_if_missing):
    skip_if_missing(missing_corpus("arpa"))
    table = charlm.read_arpa(charlm.datasets.fetch("arpa/test.arpa")).explain(
        ["looking", "on", "a", "little"]
    )
    assert np.allclose(
        np.log10(table.probability[:4]), [-0.484652, -0.348837, -0.0155266, -0.00306122]
    )
    turtle = charlm.read_arpa(charlm.datasets.fetch("arpa/turtle.lm"))
    assert np.isfinite(turtle.log_prob(turtle.sample(50, seed=0))).all()


def test_we_agree_with_kenlm_on_its_own_file(kenlm, skip_if_missing):
    skip_if_missing(missing_corpus("arpa"))
    path, rng = charlm.datasets.fetch("arpa/test.arpa"), np.random.default_rng(0)
    model, peer = charlm.read_arpa(path), kenlm.Model(str(path))
    sentences = (
        model.sample(500, seed=0)
        + rng.choice([*model.alphabet.symbols, "new"], (500, 6)).tolist()
    )
    sentences += [
        ["also", "would", "consider", "higher", "looking"],
        ["new", "new", "however", "new", "baz"],
    ]
    expected = [
        sum(score for score, *_ in peer.full_scores(" ".join(words)))
        for words in sentences
    ]
    assert np.allclose(
        model.log_prob(sentences) / np.log(10), expected, atol=1e-4, rtol=1e-6
    )
