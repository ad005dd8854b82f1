"""Drawing names, against markovify."""

import calls
import inputs
import numpy as np
from harness import Call, Contest

import charlm


def sample_names(n: int = 300_000) -> Contest:
    inputs.require_module("markovify")
    names = charlm.datasets.load("italian-names")
    model = charlm.NGram(4, charlm.AddK(0)).fit(names)  # the same model as the chain
    return Contest(
        Call(calls.charlm_draw, inputs.saved("chain", model), "sample", n),
        {"markovify": Call(calls.markovify_sample, names, n)},
        lambda ours, theirs: np.isclose(model.loss(ours), model.loss(theirs), 0.005),
    )


def generate_names(n: int = 100_000) -> Contest:
    inputs.require_module("markovify")
    names = charlm.datasets.load("italian-names")
    model = inputs.saved("names", charlm.NGram().fit(names))
    return Contest(
        Call(calls.charlm_draw, model, "generate", n),
        {"markovify": Call(calls.markovify_generate, names, n)},
        lambda *both: all(len(set(made) - set(names)) == n for made in both),
    )


CONTESTS = {
    "sample 300,000 names": sample_names,
    "generate 100,000 new names": generate_names,
}
