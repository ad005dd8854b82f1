"""charlm alone: each method on many kinds of input, and the commands as it grows."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from contests import SCRATCH, dictionary
from harness import CHARLM, command, command_with_memory, timed

import charlm


def inputs() -> Iterator[tuple[str, list[Any], int]]:
    """A name, some strings and an order."""
    rng, words = np.random.default_rng(0), dictionary()
    for n in (100, 10_000, 1_000_000):
        yield f"{n:,} words", [words[i] for i in rng.integers(len(words), size=n)], 6
    yield (
        "10,000 words, order 12",
        [words[i] for i in rng.integers(len(words), size=10_000)],
        12,
    )
    points = 0x4E00 + rng.zipf(1.05, (20_000, 4)) % 10_000
    yield "10,000 symbols", ["".join(map(chr, row)) for row in points], 3
    (text,) = charlm.datasets.load("tinyshakespeare")
    yield "word tokens", [line.split() for line in text.split("\n") if line], 3
    yield "one long text", [text], 7


def language_model_tasks(
    strings: list[Any], order: int
) -> dict[str, Callable[[], Any]]:
    model, first, is_list = (
        charlm.NGram(order).fit(strings),
        strings[0][:100],
        len(strings) > 1,
    )
    file, saved, arpa = (
        SCRATCH / name for name in ("input.txt", "model.charlm", "model.arpa")
    )
    layout = "tokens" if model.alphabet.tokens else "auto" if is_list else "text"
    file.write_text(
        "\n".join(s if isinstance(s, str) else " ".join(s) for s in strings),
        encoding="utf-8",
    )
    tasks = {
        "read_strings": partial(charlm.read_strings, file, layout=layout),
        "fit": partial(charlm.NGram(order).fit, strings),
        "fit, choosing the order": partial(charlm.NGram().fit, strings),
        "cross_validate, 2 models": partial(
            charlm.cross_validate, [charlm.NGram(2), charlm.NGram(order)], strings
        ),
        "log_prob": partial(model.log_prob, strings),
        "score, first call": partial(model.score, strings),
        "explain": partial(model.explain, first),
        "save": partial(model.save, saved),
        "load": partial(charlm.load, saved),
        "to_arpa": partial(model.to_arpa, arpa),
        "read_arpa": partial(charlm.read_arpa, arpa),
        "continue_text, 200": partial(model.continue_text, first, 200),
        "charlm train": partial(
            command,
            CHARLM,
            "train",
            file,
            "-o",
            saved,
            "--order",
            str(order),
            "--layout",
            layout,
        ),
        "charlm score": partial(
            command, CHARLM, "score", saved, stdin=file, keep=False
        ),
    }
    if is_list:
        tasks |= {
            "sample 10,000": partial(model.sample, 10_000, seed=0),
            "generate 20": partial(model.generate, seed=0),
            "generate 20, with a suffix": partial(
                model.generate, suffix=first[-2:], seed=0
            ),
            "complete": partial(model.complete, first[:2]),
        }
    if len(strings) <= 10_000:
        best = charlm.LogLinearLM()
        tasks |= {
            "LogLinearLM fit": partial(best.fit, strings),
            "LogLinearLM log_prob, 100,000 symbols at most": partial(
                best.log_prob, [s[:100_000] for s in strings]
            ),
            "LogLinearLM draws, 200": partial(best.sample, 200)
            if is_list
            else partial(best.continue_text, first, 200),
        }
    return tasks


def wide() -> dict[str, dict[str, float]]:
    """Seconds for one call of each task on each input."""
    results = {}
    for name, strings, order in inputs():
        results[name] = {
            task: timed(work)[0]
            for task, work in language_model_tasks(strings, order).items()
        }
        print(
            name,
            {task: round(seconds, 3) for task, seconds in results[name].items()},
            flush=True,
        )
    return results


def growth() -> dict[str, dict[str, float]]:
    """`charlm train` at order 6 and `charlm score`, on dictionary words."""
    results, words, rng = {}, np.array(dictionary(), object), np.random.default_rng(0)
    file, model = SCRATCH / "large.txt", SCRATCH / "large.charlm"
    for millions in (10, 100):
        n = millions * 10**6 * len(words) // sum(len(word) + 1 for word in words)
        file.write_text(
            "\n".join(words[rng.integers(len(words), size=n)]), encoding="utf-8"
        )
        train = timed(
            partial(
                command_with_memory, CHARLM, "train", file, "--order", "6", "-o", model
            )
        )
        score = timed(partial(command_with_memory, CHARLM, "score", model, stdin=file))
        row = {
            "train, s": train[0],
            "train, MB": train[1],
            "score, s": score[0],
            "score, MB": score[1],
        }
        results[f"{millions} million characters"] = row
        print(millions, row, flush=True)
    return results
