"""The texts on which charlm meets KenLM, and each side's model of them."""

import gzip
import os
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from harness import SCRATCH, Command, Missing
from inputs import saved, written

import charlm
from charlm.ngram.arpa_writer import word_for

DEBIAN_WORDS = "/usr/share/dict/american-english-insane"
DEBIAN_GERMAN = Path("/usr/share/dict/ngerman")
DEBIAN_PROSE = Path("/usr/share/dictd/gcide.dict.dz")
SMALL_LIST_SIZE = 10_000  # words
N_PROSE_LINES = 100_000  # in each part, when prose is read as characters
CHARACTER_ORDER = 6  # the highest that KenLM's stock build loads
WORD_ORDER = 3

Parts = tuple[list[str], list[str]]


def shuffled_parts(lines: list[str]) -> Parts:
    """Four fifths of the lines to train on, and the rest."""
    train, test = charlm.split(lines, (0.8, 0.2))
    rng = np.random.default_rng(0)
    rng.shuffle(train)
    rng.shuffle(test)
    return train, test


@cache
def words() -> Parts:
    path = Path(os.environ.get("CHARLM_WORDS", DEBIAN_WORDS))
    if not path.exists():
        raise Missing("there is no wamerican-insane, and CHARLM_WORDS names no list")
    return shuffled_parts(charlm.read_strings(path, layout="lines"))


def few_words() -> Parts:
    train, test = words()
    return train[:SMALL_LIST_SIZE], test


@cache
def german_words() -> Parts:
    if not DEBIAN_GERMAN.exists():
        raise Missing("there is no wngerman")
    return shuffled_parts(charlm.read_strings(DEBIAN_GERMAN, layout="lines"))


@cache
def prose() -> Parts:
    """The lines of a dictionary's definitions, with one space between words."""
    if not DEBIAN_PROSE.exists():
        raise Missing("there is no dict-gcide")
    text = gzip.decompress(DEBIAN_PROSE.read_bytes()).decode("latin-1")
    lines = [" ".join(line.split()) for line in text.split("\n")]
    return shuffled_parts([line for line in lines if line and line.isascii()])


def some_prose() -> Parts:
    train, test = prose()
    return train[:N_PROSE_LINES], test[:N_PROSE_LINES]


def program(name: str) -> str:
    if not shutil.which(name):
        raise Missing(f"KenLM's {name} is not on PATH")
    return name


@dataclass(frozen=True)
class Workload:
    """Some lines, and the kind of model to make of them. Each file is made once."""

    name: str
    parts: Callable[[], Parts]
    order: int
    tokens: bool = False  # whether the symbols are words, and not characters

    @property
    def train(self) -> list[str]:
        return self.parts()[0]

    @property
    def test(self) -> list[str]:
        return self.parts()[1]

    def for_charlm(self, lines: list[str]) -> list[str] | list[list[str]]:
        return [line.split() for line in lines] if self.tokens else lines

    def for_kenlm(self, lines: Iterable[str]) -> list[str]:
        """The lines with a space between symbols."""
        if self.tokens:
            return list(lines)
        name = cache(word_for)
        return [" ".join(map(name, line)) for line in lines]

    @cached_property
    def kenlm_text(self) -> Path:
        return written(f"{self.name}-spaced.txt", self.for_kenlm(self.train))

    def lmplz(self, arpa: Path, memory: str = "1G") -> Command:
        """The command that estimates the model, and writes it to `arpa`."""
        options = ["-o", self.order, "-S", memory, "-T", SCRATCH, "--discount_fallback"]
        files = ["--text", self.kenlm_text, "--arpa", arpa]
        return Command(program("lmplz"), *options, *files)

    @cached_property
    def our_model(self) -> Path:
        model = charlm.NGram(self.order, case="keep").fit(self.for_charlm(self.train))
        return saved(self.name, model)

    @cached_property
    def kenlm_arpa(self) -> Path:
        """The same model, as `lmplz` estimates and writes it."""
        arpa = SCRATCH / f"{self.name}.arpa"
        self.lmplz(arpa).run(cores=2)
        return arpa

    @cached_property
    def kenlm_binary(self) -> Path:
        """The same model, in KenLM's fastest format."""
        binary = SCRATCH / f"{self.name}.binary"
        Command(program("build_binary"), "probing", self.kenlm_arpa, binary).run()
        return binary


LARGE_LIST = Workload("large", words, CHARACTER_ORDER)
GERMAN_LIST = Workload("german", german_words, CHARACTER_ORDER)
SMALL_LIST = Workload("small", few_words, CHARACTER_ORDER)
LINES = Workload("lines", some_prose, CHARACTER_ORDER)
PROSE = Workload("prose", prose, WORD_ORDER, tokens=True)
