"""What the invented names are like, beside markovify's and real held-out ones."""

from collections.abc import Callable
from functools import partial
from typing import Any

import inputs
import numpy as np
from calls import markovify_chain, new_names

import charlm
from charlm.datasets import load

N_NAMES = 200
LISTS: dict[str, Callable[[], list[str]]] = {
    "English towns": partial(load, "english-towns"),
    "Pokémon, in Japanese": partial(load, "pokemon-ja"),
    "Finnish surnames": partial(load, "last-names", "fi_FI"),
    "Dutch surnames": partial(load, "last-names", "nl_NL"),
    "Indian names": partial(load, "indian-names"),
    "Italian names": partial(load, "italian-names"),
    "US names": partial(load, "us-names"),
}


def measures(
    names: list[str], train: list[str], judge: charlm.NGram
) -> dict[str, float]:
    text = "\n".join(train).casefold()
    return {
        "pieces": np.mean([name.casefold() in text for name in names]),
        "length": np.mean([len(name) for name in names]),
        "spaced": np.mean([" " in name for name in names]),
        "log_prob": judge.log_prob(names).mean(),
    }


def by_markovify(train: list[str]) -> list[str]:
    """A state of 3 letters gives likelier names than one of 2, but may give too few."""
    names = new_names(markovify_chain(train, state_size=3), train, N_NAMES)
    if len(names) == N_NAMES:
        return names
    return new_names(markovify_chain(train, state_size=2), train, N_NAMES)


def compare(entries: Callable[[], list[str]]) -> dict[str, Any]:
    inputs.require_module("markovify")
    train, held_out = charlm.split(sorted(set(entries())), (0.8, 0.2), seed=0)
    ngram = charlm.NGram().fit(train)
    names = {
        "NGram": ngram.generate(N_NAMES, seed=0),
        "LogLinearLM": charlm.LogLinearLM().fit(train).generate(N_NAMES, seed=0),
        "markovify": by_markovify(train),
        "held out": held_out,
        "list": train,
    }
    return {source: measures(each, train, ngram) for source, each in names.items()}
