"""The corpora, files and programs that the benchmarks need, each prepared once."""

import os
import shutil
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from harness import SCRATCH, Command, Missing
from sklearn.datasets import load_svmlight_files
from sklearn.feature_extraction.text import CountVectorizer

import charlm
from charlm.ngram.arpa_writer import word_for

ORDER = 6  # the highest that KenLM's stock build loads
DEBIAN_WORDS = "/usr/share/dict/american-english-insane"


def require_module(name: str) -> None:
    if not find_spec(name):
        raise Missing(f"{name} is not installed")


def program(name: str) -> str:
    if not shutil.which(name):
        raise Missing(f"KenLM's {name} is not on PATH")
    return name


@cache
def words() -> tuple[list[str], list[str]]:
    """A large word list, shuffled: four fifths to train on, and the rest."""
    path = Path(os.environ.get("CHARLM_WORDS", DEBIAN_WORDS))
    if not path.exists():
        raise Missing("there is no wamerican-insane, and CHARLM_WORDS names no list")
    train, test = charlm.split(charlm.read_strings(path, layout="lines"), (0.8, 0.2))
    rng = np.random.default_rng(0)
    rng.shuffle(train)
    rng.shuffle(test)
    return train, test


def drawn(strings: list[str], n: int) -> list[str]:
    """`n` of the strings at random, with repeats."""
    choices = np.random.default_rng(0).integers(len(strings), size=n)
    return np.array(strings, object)[choices].tolist()


def spaced(strings: Iterable[str]) -> list[str]:
    """The strings as KenLM reads them, with a word for each character."""
    name = cache(word_for)
    return [" ".join(map(name, string)) for string in strings]


def written(name: str, lines: Iterable[str]) -> Path:
    path = SCRATCH / name
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def saved(name: str, model: Any) -> Path:
    path = SCRATCH / f"{name}.charlm"
    model.save(path)
    return path


def lmplz(text: Path, arpa: Path, order: int = ORDER, memory: str = "1G") -> Command:
    options = ["-o", order, "-S", memory, "-T", SCRATCH, "--discount_fallback"]
    return Command(program("lmplz"), *options, "--text", text, "--arpa", arpa)


@cache
def our_model(n_words: int | None = None) -> Path:
    """A model of the first `n_words` training words, or of them all."""
    model = charlm.NGram(ORDER, case="keep").fit(words()[0][:n_words])
    return saved(f"words-{n_words}", model)


@cache
def kenlm_arpa(n_words: int | None = None) -> Path:
    """The same model, as `lmplz` estimates and writes it."""
    arpa = SCRATCH / f"words-{n_words}.arpa"
    lmplz(written("spaced.txt", spaced(words()[0][:n_words])), arpa).run(cores=2)
    return arpa


@cache
def kenlm_binary(n_words: int | None = None) -> Path:
    """The same model, in KenLM's fastest format."""
    binary = SCRATCH / f"words-{n_words}.binary"
    Command(program("build_binary"), "probing", kenlm_arpa(n_words), binary).run()
    return binary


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
