"""Words and phonemes: scores without a start or an end, and the command line."""

import itertools
import json
import math
import random
from pathlib import Path

import numpy as np
import pytest

import charlm
from charlm import LogLinearLM, NGram

WORDS = ["the", "a", "cat", "dog", "sat", "ran", "on", "mat"]
PHONEMES = ["K AE1 T", "D AO1 G Z", "B ER1 D", "F IH1 SH", "K AE1 T S", "B AE1 T"]
HINT = "--layout tokens"


@pytest.fixture(scope="module")
def sentences():
    rng = random.Random(0)
    return [rng.choices(WORDS, range(1, 9), k=rng.randint(1, 7)) for _ in range(200)]


@pytest.mark.parametrize("order", [1, 2, 3, 5])
def test_kenlm_agrees_with_or_without_the_start_and_the_end(sentences, order, tmp_path):
    kenlm = pytest.importorskip("kenlm", reason="kenlm is in the peers extra")
    model = NGram(order).fit(sentences[:150])
    model.to_arpa(tmp_path / "model.arpa")
    peer = kenlm.Model(str(tmp_path / "model.arpa"))
    imported = charlm.read_arpa(tmp_path / "model.arpa")
    tests = [*sentences[140:], [], ["zebra"], ["zebra", "the", "zebra", "cat"]]

    for bos, eos in itertools.product([True, False], repeat=2):
        edges = {"bos": bos, "eos": eos}
        lines = [" ".join(sentence) for sentence in tests]
        totals = [peer.score(line, **edges) for line in lines]
        steps = [step[0] for line in lines for step in peer.full_scores(line, **edges)]
        for ours in (model, imported, charlm.mix([model, imported])):
            log_probs = ours.log_prob(tests, **edges)
            assert np.allclose(log_probs / math.log(10), totals, atol=1e-4)
            surprises = ours.explain(tests, **edges).surprise
            assert np.allclose(-surprises / math.log(10), steps, atol=1e-4)
            perplexity = 10 ** -np.mean(steps)
            assert ours.perplexity(tests, **edges) == pytest.approx(perplexity, 1e-4)


def test_a_model_of_order_zero_needs_no_start(sentences):
    model = NGram(0).fit(sentences)
    assert np.allclose(model.log_prob(sentences, bos=False), model.log_prob(sentences))


def test_what_needs_whole_strings_says_so(sentences):
    with pytest.raises(ValueError, match="predicts from the start"):
        LogLinearLM().fit(sentences).log_prob(["the"], bos=False)
    model = NGram(2).fit(sentences)
    assert model.score(sentences[:3], eos=False).percentile.isna().all()
    with pytest.raises(ValueError, match="no loss"):
        model.loss([[]], eos=False)


def test_a_model_may_have_tokens_with_spaces():
    model = NGram(2).fit([["to", "New York"], ["from", "Rome"]])
    for tokens in (["New York"], ["to", "New Jersey"]):
        assert model.log_prob(tokens) == model.log_prob([tokens])[0]
    with pytest.raises(ValueError, match="split each string"):
        model.log_prob(["to Rome", "from Rome"])


@pytest.mark.parametrize("bos", [True, False])
def test_each_string_of_a_list_is_shaded_on_its_own_line(sentences, bos):
    table = NGram(2).fit(sentences).explain([["a"], ["a"], ["the", "cat"]], bos=bos)
    lines = table._repr_html_().split("<table")[0].split("<p ")[1:]
    assert [line.count("<span") for line in lines] == [2, 2, 3]


@pytest.fixture
def sounds(cli):
    Path("sounds.txt").write_text("\n".join(PHONEMES * 5))
    return NGram(2).fit([line.split() for line in PHONEMES * 5])


@pytest.mark.parametrize(
    "command",
    [
        "generate sounds.txt -n 2",
        "generate sounds.txt -n 2 --model loglinear",
        "score sounds.txt K",
        "explain sounds.txt K",
        "complete sounds.txt",
        "evaluate sounds.txt",
        "train sounds.txt -o sounds.charlm",
    ],
)
def test_phonemes_read_as_letters_get_one_hint(cli, sounds, command):
    result = cli(*command.split())
    assert (result.status, result.err.count(HINT)) == (0, 1)
    for layout in ("tokens", "lines"):
        result = cli(*command.split(), "--layout", layout)
        assert (result.status, result.err.count(HINT)) == (0, 0)


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_names_of_several_words_get_no_hint(cli, names, case):
    surnames = charlm.datasets.load("last-names", "nl_NL")
    people = [case(f"{first} {last}") for first, last in zip(names, surnames[::-1])]
    result = cli("generate", "-", "--order", 2, stdin="\n".join(people))
    assert (result.status, result.err.count(HINT)) == (0, 0)


def test_prose_gets_no_hint(cli):
    lines = ["Speak the speech, I pray you,", "as I pronounced it to you."] * 9
    result = cli("generate", "-", "--length", 9, stdin="\n".join(lines))
    assert (result.status, result.err.count(HINT)) == (0, 0)


def test_the_commands_leave_out_the_start_and_the_end(cli, sounds):
    def rows(command, *flags):
        options = ["--layout", "tokens", "--order", 2, "--format", "json", *flags]
        result = cli(command, "sounds.txt", "AE1 T", "K", *options)
        return json.loads(result.out)

    for flag, edges in [("--no-bos", {"bos": False}), ("--no-eos", {"eos": False})]:
        strings = [["AE1", "T"], ["K"]]
        log_probs = [row["log_prob"] for row in rows("score", flag)]
        assert np.allclose(log_probs, sounds.log_prob(strings, **edges), atol=1e-3)
        table = sounds.explain(strings, **edges)
        explained = rows("explain", flag)
        assert [row["string"] for row in explained] == table.string.tolist()
        surprises = [row["surprise"] for row in explained]
        assert np.allclose(surprises, table.surprise, atol=1e-3)
    refused = cli("score", "sounds.txt", "K", "--no-eos", "--false-alarm", 0.1)
    assert "does not go with" in refused.err
