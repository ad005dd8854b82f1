"""Work that has no peer, beside a step that it cannot avoid."""

import sys
from functools import partial

import calls
import numpy as np
import workloads
from harness import CHARLM, Call, Command, Contest

import charlm

GIVEN_ORDER = 6


def generate_command(*options: str) -> Contest:
    path = charlm.datasets.fetch("italian-names/names.txt")
    return Contest(
        Command(CHARLM, "generate", path, *options),
        {"importing NumPy": Command(sys.executable, "-c", "import numpy")},
        lambda ours, _: ours.count(b"\n") == 20,
        rounds=9,
    )


def choose_order() -> Contest:
    words, _ = workloads.words()
    ranks = np.random.default_rng(0).zipf(1.2, size=1_200_000)  # as in a log of queries
    rows = [words[rank] for rank in ranks % len(words)]
    given = Call(calls.fit, charlm.NGram(GIVEN_ORDER), rows)
    return Contest(
        Call(calls.fit, charlm.NGram(), rows), {f"a fit at order {GIVEN_ORDER}": given}
    )


CONTESTS = {
    "charlm generate": generate_command,
    "charlm generate --encoding utf-8": partial(
        generate_command, "--encoding", "utf-8"
    ),
    "choose the order, 1.2 million rows with repeats": choose_order,
}
