"""Time charlm beside its peers, on many kinds of input, and as the input grows."""

import json
import os
import platform
import re
from pathlib import Path
from typing import Any

import click
import names
import sizes
from contests import CONTESTS
from harness import Missing, race

from charlm.io.downloads import Unavailable


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    models = (
        re.findall(r"model name\s*: (.*)", cpuinfo.read_text())
        if cpuinfo.exists()
        else []
    )
    processor = models[0] if models else platform.machine()
    software = f"{platform.system()}, Python {platform.python_version()}"
    return f"{os.cpu_count()} cores of {processor}, {software}"


def against_peers(only: str, rounds: int) -> dict[str, Any]:
    results = {}
    for name in (name for name in CONTESTS if re.search(only, name)):
        try:
            row = results[name] = race(CONTESTS[name](), rounds)
            ours, theirs = row["seconds"], row["peer_seconds"]
            times = f"{ours:.3g} s against {theirs:.3g} s for {row['peer']}"
            memory = f"{row['megabytes'] or 0:.0f} and {row['peer_megabytes'] or 0:.0f}"
            print(f"{name}: {theirs / ours:.2f}x, {times}; {memory} MB", flush=True)
        except (Missing, Unavailable) as error:
            results[name] = {"missing": str(error)}
            print(f"{name}: missing, because {error}", flush=True)
    return results


@click.command(help=__doc__)
@click.argument(
    "parts", nargs=-1, type=click.Choice(["peers", "names", "wide", "growth"])
)
@click.option(
    "--only", default="", help="A pattern for the names of the contests to run."
)
@click.option("--rounds", default=3, show_default=True)
@click.option(
    "--save", is_flag=True, help="Record the results for the benchmarks page."
)
def main(parts: tuple[str, ...], only: str, rounds: int, save: bool) -> None:
    path = Path(__file__).with_name("results.json")
    results = json.loads(path.read_text()) if path.exists() else {}
    work = {
        "peers": lambda: against_peers(only, rounds),
        "names": names.quality,
        "wide": sizes.wide,
        "growth": sizes.growth,
    }
    for part in parts or work:
        try:
            results[part] = results.get(part, {}) | work[part]()
        except (Missing, Unavailable) as error:
            print(f"{part}: missing, because {error}")
    if save:
        text = json.dumps(results | {"hardware": hardware()}, indent=1)
        path.write_text(
            re.sub(
                r"\d+\.\d{4,}(e-\d+)?", lambda number: f"{float(number[0]):.4g}", text
            )
            + "\n"
        )


if __name__ == "__main__":
    main()
