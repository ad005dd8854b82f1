"""Measure charlm beside its peers, on two cores, and as the input grows.

Each PATTERN is a regular expression for the rows to run, such as ARPA or ^sizes.
With none, every row runs.
"""

# A row is a `Contest`, which `harness.race` runs. Each side of it is a `Command`, or a
# `Call` to a function of calls.py, which worker.py makes in a new process. watch.py
# starts either kind, holds it to its cores, and reports what it cost.
#
# To add a row, name a function that returns a `Contest` in one of the tables that
# `PARTS` lists, and run it with --save. results.json holds, by part and by name,
# whatever that part's way of measuring returns, and the benchmarks page reads it.

import compileall
import json
import os
import platform
import re
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any

import against_kenlm
import against_markovify
import classifiers
import click
import names
import sizes
import yardsticks
from harness import HERE, Contest, Missing, race, scaling

import charlm
from charlm.io.downloads import Unavailable

RESULTS = HERE / "results.json"
DIGITS = 5
LIBRARIES = ["numpy", "kenlm", "markovify", "nltk", "scikit-learn", "statsmodels"]
Row = dict[str, Any]


def raced(make: Callable[[], Contest]) -> Row:
    return race(make())


def scaled(make: Callable[[], Contest]) -> Row:
    return scaling(make())


# Each part of the page: how a row is measured, and the rows by name.
PARTS = {
    "kenlm": (raced, against_kenlm.CONTESTS),
    "markovify": (raced, against_markovify.CONTESTS),
    "texts": (raced, classifiers.ON_TEXTS),
    "classifiers": (raced, classifiers.CONTESTS),
    "yardsticks": (raced, yardsticks.CONTESTS),
    "cores": (scaled, against_kenlm.ON_TWO_CORES),
    "sizes": (sizes.measure, sizes.JOBS),
    "names": (names.compare, names.LISTS),
}


def chosen(patterns: tuple[str, ...]) -> Iterator[tuple[str, str, Callable[[], Row]]]:
    """The part, the name and the measurement of each row that matches."""
    for part, (measure, rows) in PARTS.items():
        for name, row in rows.items():
            if re.search("|".join(patterns), f"{part}: {name}"):
                yield part, name, partial(measure, row)


def hardware() -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = models[0] if models else platform.machine()
    software = f"{platform.system()}, Python {platform.python_version()}"
    return f"{os.cpu_count()} cores of {processor}, {software}"


def versions() -> dict[str, str]:
    installed = {each.name.lower(): each.version for each in metadata.distributions()}
    return {name: installed[name] for name in LIBRARIES if name in installed}


def rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: rounded(each) for key, each in value.items()}
    return float(f"{value:.{DIGITS}g}") if isinstance(value, float) else value


def comparable_results() -> dict[str, Any]:
    """The stored results, or none if another kind of machine measured them."""
    stored = json.loads(RESULTS.read_text(encoding="utf-8"))
    return stored if stored["hardware"] == hardware() else {}


def store(part: str, name: str, row: Row) -> None:
    """Replace one row of the results, and drop any that is not in `PARTS`."""
    old = comparable_results()
    old.setdefault(part, {})[name] = row
    new: dict[str, Any] = {"hardware": hardware(), "versions": versions()}
    for each_part, (_, rows) in PARTS.items():
        stored = old.get(each_part, {})
        new[each_part] = {each: stored[each] for each in rows if each in stored}
    text = json.dumps(new, indent=1, ensure_ascii=False)
    RESULTS.write_text(text + "\n", encoding="utf-8")


def lines(row: Row, path: str = " ") -> Iterator[str]:
    """A line for each innermost group of figures."""
    groups = {key: value for key, value in row.items() if isinstance(value, dict)}
    figures = [f"{key} {value}" for key, value in row.items() if key not in groups]
    if figures:
        yield f"{path} {', '.join(figures)}"
    for key, group in groups.items():
        yield from lines(group, f"{path} {key}:")


@click.command(help=__doc__)
@click.argument("patterns", nargs=-1, metavar="[PATTERN]...")
@click.option("--save", is_flag=True, help="Record each row as it finishes.")
@click.option("--list", "only_list", is_flag=True, help="Name the rows, and run none.")
def main(patterns: tuple[str, ...], save: bool, only_list: bool) -> None:
    rows = list(chosen(patterns))
    if not rows:
        raise click.UsageError("no row matches; --list names them")
    if save and patterns and not comparable_results():
        raise click.UsageError("the stored rows are another machine's; save every row")
    # pip compiles what it installs, but not a clone.
    compileall.compile_dir(Path(charlm.__file__).parent, quiet=1)

    failed = []
    for part, name, measure in rows:
        print(f"{part}: {name}", flush=True)
        if only_list:
            continue
        began = time.perf_counter()
        try:
            row = rounded(measure())
        except (Missing, Unavailable) as error:
            print(f"  {error}")
            failed.append(name)
        except Exception:  # the other rows are still worth having
            traceback.print_exc()
            failed.append(name)
        else:
            print(*lines(row), sep="\n")
            print(f"  ({time.perf_counter() - began:.0f} s in all)", flush=True)
            if save:
                store(part, name, row)
    if failed:
        sys.exit(f"These rows were not measured: {'; '.join(failed)}")


if __name__ == "__main__":
    main()
