"""Scratch files, and the classifiers' corpora."""

from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from harness import SCRATCH, Missing
from sklearn.datasets import load_svmlight_files
from sklearn.feature_extraction.text import CountVectorizer

import charlm


def require_module(name: str) -> None:
    if not find_spec(name):
        raise Missing(f"{name} is not installed")


def written(name: str, lines: Iterable[str]) -> Path:
    path = SCRATCH / name
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def saved(name: str, model: Any) -> Path:
    path = SCRATCH / f"{name}.charlm"
    model.save(path)
    return path


class Examples(NamedTuple):
    """A classifier's inputs, which are texts or a matrix, and their labels."""

    inputs: Any
    labels: Any


# Corpora that come split: their files' suffix, and how to read them.
PUBLISHED_SPLITS = {"banking77": ("csv", {"header": 0}), "sst2": ("tsv", {"sep": "\t"})}


def texts(name: str) -> list[Examples]:
    """The training and the test part of a labelled corpus."""
    if name in PUBLISHED_SPLITS:
        suffix, options = PUBLISHED_SPLITS[name]
        files = [f"{name}/{part}.{suffix}" for part in ("train", "test")]
        parts = [
            pd.read_csv(charlm.datasets.fetch(file), names=["text", "label"], **options)
            for file in files
        ]
    else:
        parts = charlm.datasets.reference_split(name)
    return [Examples(list(part.text), list(part.label)) for part in parts]


@cache
def matrices(name: str) -> list[Examples]:
    """The same as sparse matrices. Texts give counts of `char_wb` 2- to 4-grams."""
    if name == "a9a":
        files = [charlm.datasets.fetch(f"libsvm/{file}") for file in ("a9a", "a9a.t")]
        train, labels, test, test_labels = load_svmlight_files(files)
        train.indices = train.indices.astype(np.int32)  # liblinear takes no other
        train.indptr = train.indptr.astype(np.int32)
        return [Examples(train, labels), Examples(test, test_labels)]
    parts = texts(name)
    grams = CountVectorizer(analyzer="char_wb", ngram_range=(2, 4), dtype=float)
    grams.fit(parts[0].inputs)
    return [Examples(grams.transform(part.inputs), part.labels) for part in parts]


def measurements(n_rows: int, n_columns: int = 20) -> tuple[Any, Any]:
    """A matrix of normal numbers, and 0 or 1 for each row by a logistic model."""
    rng = np.random.default_rng(0)
    matrix = rng.normal(size=(n_rows, n_columns))
    scores = matrix @ rng.normal(size=n_columns) / 3
    return matrix, (rng.logistic(size=n_rows) < scores).astype(int)
