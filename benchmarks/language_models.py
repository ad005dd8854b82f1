"""Language models against KenLM and markovify, and against fixed yardsticks."""

import re
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import calls
import inputs
import numpy as np
from harness import CHARLM, SCRATCH, Call, Command, Contest

import charlm

SMALL_MODEL = 10_000  # words
LOG_PROB_TOLERANCE = 0.005  # nats a string; lmplz counts a few n-grams differently


def close(ours: float, theirs: float) -> bool:
    return abs(ours - theirs) < LOG_PROB_TOLERANCE


def file_to_arpa(
    text: Path, spaced: Path, order: int, options: list[str], sample: list
) -> Contest:
    """charlm reads `text` with these `options`, and `lmplz` reads `spaced`.

    The two ARPA files must agree on the loss of `sample`. `lmplz` may be quicker
    with much memory or with little, so both run.
    """
    ours, theirs = SCRATCH / "ours.arpa", SCRATCH / "theirs.arpa"
    options = ["--order", str(order), "--case", "keep", *options]

    @cache  # both peers write the same file
    def same_loss(*_: bytes) -> bool:
        return close(*(charlm.read_arpa(arpa).loss(sample) for arpa in (ours, theirs)))

    return Contest(
        Command(CHARLM, "export", text, ours, *options),
        {
            f"lmplz -S {memory}": inputs.lmplz(spaced, theirs, order, memory)
            for memory in ("1G", "100M")
        },
        same_loss,
    )


def characters_to_arpa() -> Contest:
    train, test = inputs.words()
    text = inputs.written("train.txt", train)
    spaced = inputs.written("train-spaced.txt", inputs.spaced(train))
    return file_to_arpa(text, spaced, inputs.ORDER, [], test[:5_000])


def tokens_to_arpa() -> Contest:
    [plays] = charlm.datasets.load("tinyshakespeare")
    lines = [line for line in plays.split("\n") if line]
    text = inputs.written("plays.txt", lines)
    sample = [line.split() for line in lines[::20]]
    return file_to_arpa(text, text, 3, ["--layout", "tokens"], sample)


def score(n_words: int | None = None, singly: bool = False) -> Contest:
    inputs.require_module("kenlm")
    test = inputs.words()[1][: 10_000 if singly else None]
    binary = inputs.kenlm_binary(n_words)
    return Contest(
        Call(calls.charlm_score, inputs.our_model(n_words), test, singly),
        {"kenlm": Call(calls.kenlm_score, binary, inputs.spaced(test))},
        close,
    )


def score_file() -> Contest:
    _, test = inputs.words()
    text = inputs.written("test.txt", test)
    spaced = inputs.written("test-spaced.txt", inputs.spaced(test))
    query = [inputs.program("query"), "-v", "sentence", inputs.kenlm_binary()]

    def same_scores(ours: bytes, theirs: bytes) -> bool:
        _, *rows = ours.splitlines()  # each ends: log_prob, loss, unknown, percentile
        log_probs = np.array([row.split()[-4] for row in rows], float)
        log10s = np.array(re.findall(rb"Total: (\S+)", theirs), float)
        has_all = len(log_probs) == len(log10s) == len(test)
        return has_all and close(log_probs.mean(), log10s.mean() * calls.NATS_PER_DIGIT)

    return Contest(
        Command(CHARLM, "score", inputs.our_model(), stdin=text),
        {"query": Command(*query, stdin=spaced)},
        same_scores,
    )


def open_model(reader: str, ours: Path, theirs: Path) -> Contest:
    inputs.require_module("kenlm")
    word = "smoothing"
    return Contest(
        Call(calls.charlm_open, reader, ours, word),
        {"kenlm": Call(calls.kenlm_open, theirs, " ".join(word))},
        close,
    )


def load_binary() -> Contest:
    return open_model("load", inputs.our_model(), inputs.kenlm_binary())


def read_arpa() -> Contest:
    return open_model("read_arpa", inputs.kenlm_arpa(), inputs.kenlm_arpa())


def sample_names(n: int = 300_000) -> Contest:
    inputs.require_module("markovify")
    names = charlm.datasets.load("italian-names")
    model = charlm.NGram(4, charlm.AddK(0)).fit(names)  # the same model as the chain
    return Contest(
        Call(calls.charlm_draw, inputs.saved("chain", model), "sample", n),
        {"markovify": Call(calls.markovify_sample, names, n)},
        lambda ours, theirs: np.isclose(model.loss(ours), model.loss(theirs), 0.005),
    )


def generate_names(n: int = 100_000) -> Contest:
    inputs.require_module("markovify")
    names = charlm.datasets.load("italian-names")
    model = inputs.saved("names", charlm.NGram().fit(names))
    return Contest(
        Call(calls.charlm_draw, model, "generate", n),
        {"markovify": Call(calls.markovify_generate, names, n)},
        lambda *both: all(len(set(made) - set(names)) == n for made in both),
    )


def generate_command(*options: str) -> Contest:
    path = charlm.datasets.fetch("italian-names/names.txt")
    return Contest(
        Command(CHARLM, "generate", path, *options),
        {"importing NumPy": Command(sys.executable, "-c", "import numpy")},
        lambda ours, _: ours.count(b"\n") == 20,
        rounds=9,
    )


def choose_order() -> Contest:
    words, _ = inputs.words()
    ranks = np.random.default_rng(0).zipf(1.2, size=1_200_000)  # as in a log of queries
    rows = [words[rank] for rank in ranks % len(words)]
    given = Call(calls.fit, charlm.NGram(inputs.ORDER), rows)
    return Contest(
        Call(calls.fit, charlm.NGram(), rows), {f"a fit at order {inputs.ORDER}": given}
    )


def first_score() -> Contest:
    messages = charlm.datasets.load("sms-spam")[:5_000]
    return Contest(Call(calls.fit_then_score, charlm.NGram(), messages))


def with_peers(make: Callable[[], Contest], *names: str) -> Contest:
    """A contest with only the peers that are named, if any."""
    contest = make()
    return replace(contest, peers={name: contest.peers[name] for name in names})


CONTESTS = {
    "word list to ARPA file, whole process": characters_to_arpa,
    "word tokens to ARPA file, whole process": tokens_to_arpa,
    "score held-out words, large model": score,
    "score held-out words, small model": partial(score, SMALL_MODEL),
    "score 10,000 words, a call for each": partial(score, singly=True),
    "score a file, whole process": score_file,
    "load a binary model": load_binary,
    "read an ARPA file": read_arpa,
    "sample 300,000 names": sample_names,
    "generate 100,000 new names": generate_names,
}
YARDSTICKS = {
    "charlm generate, whole process": generate_command,
    "charlm generate --encoding utf-8": partial(
        generate_command, "--encoding", "utf-8"
    ),
    "choose the order, 1.2 million rows with repeats": choose_order,
    "fit 5,000 messages, then a first score": first_score,
}
ON_TWO_CORES = {
    "word list to ARPA file, whole process": partial(
        with_peers, characters_to_arpa, "lmplz -S 100M"
    ),
    "score held-out words, large model": partial(with_peers, score),
    "read an ARPA file": partial(with_peers, read_arpa),
}
