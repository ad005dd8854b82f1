"""Drawing from one part at a time gives the mixture's own distribution."""

import pickle

import numpy as np
import pytest

from charlm import AddK, NGram, mix

N_DRAWS = 40_000


def parts():
    return [
        NGram(2, AddK(1)).fit(["Ab", "Ba", "Aa"]),
        NGram(3, case="keep").fit(["cA", "Cd", "dd", "cAb"]),
        NGram(2, alphabet="ae").fit(["ae", "ea"]),
    ]


@pytest.mark.parametrize("copies", [1, 12])  # with many parts, the states are columns
@pytest.mark.parametrize("prefix", ["", "A", "cA"])
def test_draws_have_the_mixtures_probabilities(copies, prefix):
    mixture = mix(parts() * copies, [5, 3, 2] * copies)
    walk = mixture.walk(mixture.alphabet.encode([prefix])[:-1])
    states = walk.start.repeat(N_DRAWS, axis=0)
    drawn = mixture.proposal.blend_draw(states, np.random.default_rng(0))

    probs = np.exp(walk.log_probs(walk.start)[0])
    shares = np.bincount(drawn, minlength=len(probs)) / N_DRAWS
    assert (np.abs(shares - probs) <= 4 * np.sqrt(probs / N_DRAWS)).all()


def test_a_mixture_of_mixtures_draws_from_whole_rows():
    first, *others = parts()
    nested = mix([first, mix(others)])
    assert nested.proposal.blend_draw is None
    assert len(nested.sample(5, seed=0)) == 5


def test_a_mixture_that_has_drawn_can_be_pickled():
    mixture = mix(parts())
    drawn = mixture.sample(20, seed=0)
    assert pickle.loads(pickle.dumps(mixture)).sample(20, seed=0) == drawn
