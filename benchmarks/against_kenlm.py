"""N-gram models against KenLM's programs and its Python module."""

import re
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import calls
import inputs
import numpy as np
from harness import CHARLM, SCRATCH, Call, Command, Contest
from numpy.typing import ArrayLike
from workloads import (
    GERMAN_LIST,
    LARGE_LIST,
    LINES,
    PROSE,
    SMALL_LIST,
    Workload,
    program,
)

import charlm

LOG_PROB_TOLERANCE = 0.005  # nats a string; lmplz counts a few n-grams differently
LINES_CHECKED = 5_000
SINGLE_CALLS = 10_000


def close(ours: ArrayLike, theirs: ArrayLike) -> bool:
    """Whether two sides' log-probabilities agree, string by string on average."""
    return np.abs(np.subtract(ours, theirs)).mean() < LOG_PROB_TOLERANCE


def text_to_arpa(work: Workload, memories: tuple[str, ...] = ("1G", "100M")) -> Contest:
    """`lmplz` may be quicker with much memory or with little, so it runs with each."""
    ours, theirs = SCRATCH / "ours.arpa", SCRATCH / "theirs.arpa"
    options = ["--order", work.order, "--case", "keep"]
    if work.tokens:
        options += ["--layout", "tokens"]
    text = inputs.written("train.txt", work.train)

    @cache  # `lmplz` writes the same file whatever its memory
    def files_agree() -> bool:
        sample = work.for_charlm(work.test[:LINES_CHECKED])
        our_model, their_model = charlm.read_arpa(ours), charlm.read_arpa(theirs)
        return close(our_model.log_prob(sample), their_model.log_prob(sample))

    return Contest(
        Command(CHARLM, "export", text, ours, *options),
        {f"lmplz -S {memory}": work.lmplz(theirs, memory) for memory in memories},
        same=lambda *printed: files_agree(),  # the results are files, not output
    )


def score(work: Workload, singly: bool = False) -> Contest:
    inputs.require_module("kenlm")
    test = work.test[:SINGLE_CALLS] if singly else work.test
    return Contest(
        Call(calls.charlm_score, work.our_model, test, singly),
        {"kenlm": Call(calls.kenlm_score, work.kenlm_binary, work.for_kenlm(test))},
        close,
    )


def score_file(work: Workload) -> Contest:
    text = inputs.written("test.txt", work.test)
    spaced = inputs.written("test-spaced.txt", work.for_kenlm(work.test))
    query = [program("query"), "-v", "sentence", work.kenlm_binary]

    def same_scores(ours: bytes, theirs: bytes) -> bool:
        _, *rows = ours.splitlines()  # each ends: log_prob, loss, unknown, percentile
        log_probs = np.array([row.split()[-4] for row in rows], float)
        log10s = np.array(re.findall(rb"Total: (\S+)", theirs), float)
        has_all = len(log_probs) == len(log10s) == len(work.test)
        return has_all and close(log_probs, log10s * calls.NATS_PER_DIGIT)

    return Contest(
        Command(CHARLM, "score", work.our_model, stdin=text),
        {"query": Command(*query, stdin=spaced)},
        same_scores,
    )


def open_model(work: Workload, reader: str, ours: Path, theirs: Path) -> Contest:
    inputs.require_module("kenlm")
    line = work.test[:1]
    return Contest(
        Call(calls.charlm_open, reader, ours, *work.for_charlm(line)),
        {"kenlm": Call(calls.kenlm_open, theirs, *work.for_kenlm(line))},
        close,
    )


def load_binary(work: Workload) -> Contest:
    return open_model(work, "load", work.our_model, work.kenlm_binary)


def read_arpa(work: Workload) -> Contest:
    return open_model(work, "read_arpa", work.kenlm_arpa, work.kenlm_arpa)


CONTESTS = {
    "text to ARPA file, large list": partial(text_to_arpa, LARGE_LIST),
    "text to ARPA file, German list": partial(text_to_arpa, GERMAN_LIST),
    "text to ARPA file, small list": partial(text_to_arpa, SMALL_LIST),
    "text to ARPA file, prose by characters": partial(text_to_arpa, LINES),
    "text to ARPA file, prose by words": partial(text_to_arpa, PROSE),
    "score a batch, large list": partial(score, LARGE_LIST),
    "score a batch, German list": partial(score, GERMAN_LIST),
    "score a batch, small list": partial(score, SMALL_LIST),
    "score a batch, prose by characters": partial(score, LINES),
    "score a batch, prose by words": partial(score, PROSE),
    "score 10,000 singly, large list": partial(score, LARGE_LIST, singly=True),
    "score a file from the shell, large list": partial(score_file, LARGE_LIST),
    "load a binary model, large list": partial(load_binary, LARGE_LIST),
    "read an ARPA file, large list": partial(read_arpa, LARGE_LIST),
    "read an ARPA file, German list": partial(read_arpa, GERMAN_LIST),
    "read an ARPA file, prose by words": partial(read_arpa, PROSE),
}
# The `kenlm` module has no threads, so it is left out.
ON_TWO_CORES = {
    "text to ARPA file, large list": partial(text_to_arpa, LARGE_LIST, ("100M",)),
    "score a batch, large list": lambda: replace(score(LARGE_LIST), peers={}),
    "read an ARPA file, large list": lambda: replace(read_arpa(LARGE_LIST), peers={}),
}
