"""Timing two ways of doing the same work, side by side."""

import gc
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CHARLM = str(Path(sys.executable).with_name("charlm"))


class Missing(Exception):
    """A peer or a corpus that this machine lacks."""


@dataclass(frozen=True)
class Contest:
    """One piece of work, done by charlm and by one or more peers."""

    ours: Callable[[], Any]
    peers: dict[str, Callable[[], Any]]
    same: Callable[[Any, Any], bool]  # do our result and a peer's agree?
    per: tuple[float, float] = (1, 1)  # what to divide our time and the peers' by
    peer_setup: Callable[[], Any] | None = None  # its time is taken off the peers'


@dataclass(frozen=True)
class Finished:
    """A command's output and peak memory."""

    out: bytes
    megabytes: float


def command(
    *words: str | Path, stdin: Path | None = None, keep: bool = True
) -> Finished:
    with Path(stdin or os.devnull).open("rb") as source:
        output = subprocess.PIPE if keep else subprocess.DEVNULL
        process = subprocess.Popen(
            words, stdin=source, stdout=output, stderr=subprocess.DEVNULL
        )
        out = process.stdout.read() if process.stdout else b""
        if process.wait():
            raise RuntimeError(f"{words} failed")
    return Finished(out, 0)


def command_with_memory(*words: str | Path, stdin: Path | None = None) -> Finished:
    """A child inherits its parent's peak, so a small process stands in between."""
    watcher = (
        "import resource as r, subprocess as s, sys; "
        "s.run(sys.argv[1:], stdout=s.DEVNULL, check=True); "
        "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return Finished(
        b"",
        int(command(sys.executable, "-S", "-c", watcher, *words, stdin=stdin).out)
        / 1024,
    )


def timed(work: Callable[[], Any]) -> tuple[float, float | None, Any]:
    """Seconds, the peak growth in megabytes if Linux can tell, and the result."""

    def kilobytes(field: str) -> int:
        return int(
            re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]
        )

    gc.collect()
    before = None
    with suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")
        before = kilobytes("VmRSS")
    began = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - began
    if isinstance(result, Finished):
        return seconds, result.megabytes or None, result
    return (
        seconds,
        None if before is None else max(kilobytes("VmHWM") - before, 0) / 1024,
        result,
    )


def race(contest: Contest, rounds: int) -> dict[str, Any]:
    """Medians for charlm and the fastest peer, which take turns.

    A first round is checked, but not timed.
    """
    sides = {"charlm": contest.ours, **contest.peers}
    first = {name: timed(work) for name, work in sides.items()}
    for name in contest.peers:
        if not contest.same(first["charlm"][2], first[name][2]):
            raise AssertionError(f"charlm and {name} computed different things")
    # A peer that is far behind the best is not worth timing again.
    quickest = min(first[name][0] for name in contest.peers)
    sides = {
        name: work
        for name, work in sides.items()
        if name == "charlm" or first[name][0] < 2 * quickest
    }
    runs = [
        {name: timed(work)[:2] for name, work in sides.items()} for _ in range(rounds)
    ]
    seconds = {name: statistics.median(run[name][0] for run in runs) for name in sides}
    setup = (
        statistics.median(timed(contest.peer_setup)[0] for _ in range(rounds))
        if contest.peer_setup
        else 0
    )
    peer = min(sides.keys() - {"charlm"}, key=seconds.__getitem__)
    memory = {
        name: max(first[name][1] or 0, *(run[name][1] or 0 for run in runs)) or None
        for name in sides
    }
    return {
        "peer": peer,
        "seconds": seconds["charlm"] / contest.per[0],
        "peer_seconds": (seconds[peer] - setup) / contest.per[1],
        "megabytes": memory["charlm"],
        "peer_megabytes": memory[peer],
    }
