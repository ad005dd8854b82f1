"""charlm alone: the main jobs, at a usual size and at ten times that."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import calls
import inputs
import numpy as np
from harness import CHARLM, SCRATCH, Call, Command, Side, medians
from workloads import LARGE_LIST

import charlm

LARGER = 10
MODEL = SCRATCH / "job.charlm"


class Job(NamedTuple):
    """A job's usual size, what that counts, and the job at any size."""

    size: int
    unit: str
    side: Callable[[int], Side]


def on_words(command: str, *options: object) -> Callable[[int], Side]:
    def side(n: int) -> Side:
        words = inputs.written("job.txt", LARGE_LIST.train[:n])
        return Command(CHARLM, command, words, *options)

    return side


def many_lines(n: int) -> Path:
    """A file of `n` words at random, with repeats."""
    words = np.array(LARGE_LIST.train, object)
    choices = np.random.default_rng(0).integers(len(words), size=n)
    return inputs.written("job.txt", words[choices])


def train_on_lines(n: int) -> Side:
    return Command(
        CHARLM, "train", many_lines(n), "--order", LARGE_LIST.order, "-o", MODEL
    )


def score_lines(n: int) -> Side:
    return Command(CHARLM, "score", LARGE_LIST.our_model, stdin=many_lines(n))


def train_on_text(n: int) -> Side:
    [plays] = charlm.datasets.load("tinyshakespeare")
    text = inputs.written("job.txt", [plays[:n]])
    return Command(CHARLM, "train", text, "--layout", "text", "-o", MODEL)


def fit_words(kind: type, n: int) -> Side:
    return Call(calls.fit, kind(), LARGE_LIST.train[:n])


def first_score(n: int) -> Side:
    messages = charlm.datasets.load("sms-spam")[:n]
    return Call(calls.fit_then_score, charlm.NGram(), messages)


def fit_text_classifier(name: str, n: int) -> Side:
    (texts, labels), _ = inputs.texts(name)
    return Call(calls.fit, charlm.TextClassifier(), texts[:n], labels[:n])


def fit_table(kind: type, n: int) -> Side:
    table = charlm.datasets.load_table("pp-attachment")[:n]
    return Call(calls.fit, kind(), table.drop(columns=["label", "part"]), table.label)


def fit_regression(n: int) -> Side:
    return Call(calls.charlm_regression, *inputs.measurements(n))


JOBS = {
    "charlm generate": Job(10_000, "words", on_words("generate")),
    "charlm train": Job(10_000, "words", on_words("train", "-o", MODEL)),
    "charlm evaluate": Job(10_000, "words", on_words("evaluate")),
    "charlm train --layout text": Job(100_000, "characters", train_on_text),
    "charlm train --order 6": Job(500_000, "lines", train_on_lines),
    "charlm score": Job(200_000, "lines", score_lines),
    "NGram.fit and a first score": Job(500, "messages", first_score),
    "LogLinearLM.fit": Job(2_000, "words", partial(fit_words, charlm.LogLinearLM)),
    "GibberishDetector.fit": Job(
        10_000, "words", partial(fit_words, charlm.GibberishDetector)
    ),
    "TextClassifier.fit, 2 labels": Job(
        400, "messages", partial(fit_text_classifier, "sms-spam")
    ),
    "TextClassifier.fit, 18 labels": Job(
        1_400, "surnames", partial(fit_text_classifier, "surnames")
    ),
    "MaxEnt.fit": Job(2_500, "rows of 4 words", partial(fit_table, charlm.MaxEnt)),
    "NaiveBayes.fit": Job(
        2_500, "rows of 4 words", partial(fit_table, charlm.NaiveBayes)
    ),
    "LogisticRegression.fit and summary": Job(
        100_000, "rows of 20 numbers", fit_regression
    ),
}


def measure(job: Job) -> dict[str, Any]:
    """The cost of one run at each size."""
    job.side(job.size).run()  # not counted: on a new computer, Numba compiles in it
    return {
        "size": job.size,
        "unit": job.unit,
        "usual": medians([job.side(job.size).run()]),
        "larger": medians([job.side(LARGER * job.size).run()]),
    }
