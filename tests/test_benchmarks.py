"""The benchmarks' machinery, though none of their timings."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they need Linux")


def python(*arguments):
    command = [sys.executable, *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def test_a_side_has_one_core_and_its_own_peak_memory(tmp_path):
    report = tmp_path / "cost.json"
    side = "import os; b'x' * (50 << 20); print(len(os.sched_getaffinity(0)))"
    watcher = ["-S", BENCHMARKS / "watch.py", report, "1"]
    assert python(*watcher, sys.executable, "-S", "-c", side) == "1\n"
    assert 50 < json.loads(report.read_text())["megabytes"] < 80


def test_every_row_has_a_stored_result():
    results = json.loads((BENCHMARKS / "results.json").read_text(encoding="utf-8"))
    del results["hardware"], results["versions"]
    stored = [f"{part}: {name}" for part, rows in results.items() for name in rows]
    assert stored == python("-X", "utf8", BENCHMARKS / "run.py", "--list").splitlines()
