"""Measuring one side in a fresh process, and racing several in turn."""

import json
import os
import pickle
import statistics
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

HERE = Path(__file__).resolve().parent
CHARLM = Path(sys.executable).with_name("charlm")
_SCRATCH = TemporaryDirectory()
SCRATCH = Path(_SCRATCH.name)

THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
SECONDS_A_SIDE = 10  # a side that has had this long gets no further round


class Missing(Exception):
    """A peer or a corpus that this machine lacks."""


class Run(NamedTuple):
    """What one process cost, and what it computed."""

    seconds: float  # of CPU time
    elapsed: float  # seconds by the clock
    megabytes: float  # the peak of the whole process
    result: Any


class Command:
    """A side that is timed from the start of its process to the end."""

    def __init__(self, *words: object, stdin: Path = Path(os.devnull)) -> None:
        self.words = [str(word) for word in words]
        self.stdin = stdin

    def run(self, cores: int = 1) -> Run:
        """Run the command. The result is what it printed."""
        report, printed = SCRATCH / "cost.json", SCRATCH / "stdout"
        watcher = [sys.executable, "-S", HERE / "watch.py", report, str(cores)]
        with self.stdin.open("rb") as stdin, printed.open("wb") as stdout:
            process = subprocess.run(
                [*watcher, *self.words],
                stdin=stdin,
                stdout=stdout,
                stderr=subprocess.PIPE,
                env=os.environ | dict.fromkeys(THREAD_LIMITS, str(cores)),
            )
        if process.returncode:
            raise RuntimeError(f"{self.words} failed:\n{process.stderr.decode()}")
        return Run(**json.loads(report.read_text()), result=printed.read_bytes())


class Call:
    """A side that is a function of `calls.py`, which says what part is timed."""

    def __init__(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> None:
        self.call = partial(function, *args, **kwargs)

    def run(self, cores: int = 1) -> Run:
        """Call the function in a new process. The result is what it returned."""
        request, reply = SCRATCH / "request.pickle", SCRATCH / "reply.pickle"
        request.write_bytes(pickle.dumps(self.call))
        process = Command(sys.executable, HERE / "worker.py", request, reply).run(cores)
        seconds, elapsed, result = pickle.loads(reply.read_bytes())
        return Run(seconds, elapsed, process.megabytes, result)


Side = Command | Call


@dataclass(frozen=True)
class Contest:
    """One piece of work, done by charlm and by any number of peers."""

    ours: Side
    peers: dict[str, Side] = field(default_factory=dict)
    # Whether our result and a peer's show that both did the same work.
    same: Callable[[Any, Any], bool] | None = None
    # The figures to keep of a side's result, such as its held-out loss.
    quality: Callable[[Any], dict[str, float]] | None = None
    rounds: int = 5


def medians(runs: list[Run]) -> dict[str, float]:
    costs = {
        cost: statistics.median(getattr(run, cost) for run in runs)
        for cost in ("seconds", "elapsed", "megabytes")
    }
    seconds = [run.seconds for run in runs]
    return costs | {"rounds": len(runs), "spread": max(seconds) / min(seconds)}


def wants_more(runs: list[Run]) -> bool:
    return sum(run.seconds for run in runs) < SECONDS_A_SIDE


def race(contest: Contest) -> dict[str, Any]:
    """The median costs of charlm and of each peer, which take turns on one core."""
    sides = {"charlm": contest.ours, **contest.peers}
    runs = {name: [side.run()] for name, side in sides.items()}
    results = {name: first.result for name, [first] in runs.items()}
    for name in contest.peers:
        if contest.same and not contest.same(results["charlm"], results[name]):
            raise RuntimeError(f"charlm and {name} computed different things")

    for _ in range(contest.rounds - 1):
        for name, side in sides.items():
            if wants_more(runs[name]):
                runs[name].append(side.run())

    costs = {name: medians(runs[name]) for name in sides}
    if contest.quality:
        costs = {name: costs[name] | contest.quality(results[name]) for name in sides}
    return {"charlm": costs.pop("charlm"), "peers": costs}


def scaling(contest: Contest) -> dict[str, Any]:
    """The median costs of each side on one core and on two."""
    if len(os.sched_getaffinity(0)) < 2:
        raise Missing("there is only one core")
    costs = {}
    for name, side in {"charlm": contest.ours, **contest.peers}.items():
        on_one, on_two = [], []
        while len(on_one) < contest.rounds and wants_more(on_one + on_two):
            on_one.append(side.run(cores=1))
            on_two.append(side.run(cores=2))
        costs[name] = {"one": medians(on_one), "two": medians(on_two)}
    return {"sides": costs}
