import io
import os
import sys
from typing import NamedTuple

import matplotlib
import pytest
from hypothesis import settings

import charlm
from charlm.cli.main import main

matplotlib.use("agg")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None
)
settings.load_profile("seeded")


def pytest_configure(config):
    if config.getoption("numprocesses", None):
        # The workers fill the cores already, so BLAS threads would only contend.
        os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def names():
    return charlm.datasets.load("first-names")


@pytest.fixture
def skip_if_missing():
    def skip(reason):
        if reason and os.environ.get("CHARLM_REQUIRE_CORPORA"):
            pytest.fail(reason)
        if reason:
            pytest.skip(reason)

    return skip


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Run the command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*words, stdin=""):
        monkeypatch.setattr(
            sys,
            "stdin",
            io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin.encode()))),
        )
        return Result(main([str(word) for word in words]), *capsys.readouterr())

    return run
