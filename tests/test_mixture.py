"""Mixtures of language models, against a plain oracle."""

import itertools
import json
import math
import pickle
import zipfile
from collections import Counter

import numpy as np
import pytest
from reference import fits

import charlm
from charlm import END, UNKNOWN, AddK, GibberishDetector, LogLinearLM, NGram, mix
from charlm.generate.summary import is_fragment
from charlm.lm.held_out import calibration_of
from charlm.lm.model import LanguageModel
from charlm.ngram.lanes import score_stream

FIRST = ["ab", "abba", "bab", "a", "ab ba"]
SECOND = ["bc", "cab", "ccb", "b c", "dc"]


def titled(strings):
    return [string.title() for string in strings]


def upper(strings):
    return [string.upper() for string in strings]


class Uniform(LanguageModel):
    alphabet = NGram(0).fit(["abe"]).alphabet

    def next_log_probs(self, contexts):
        return np.full((len(contexts), 5), -np.log(5))


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    path = tmp_path_factory.mktemp("arpa") / "model.arpa"
    NGram(3).fit(SECOND).to_arpa(path)
    made = {
        "bigram": NGram(2).fit(FIRST),
        "five": NGram(5).fit(SECOND),
        "zero": NGram(0).fit(SECOND),
        "unsmoothed": NGram(2, AddK(0)).fit(FIRST),
        "log-linear": LogLinearLM().fit(SECOND),
        "arpa": charlm.read_arpa(path),
        "closed": NGram(2, alphabet="ab ").fit(FIRST),
        "closed too": NGram(3, alphabet="abcdß ").fit(SECOND),
        "titled": NGram(3).fit(titled(SECOND)),
        "upper": NGram(3).fit(upper(FIRST)),
        "odd letters": NGram(3).fit(["ßa", "ıi", "σας"]),
        "keeping": NGram(3, case="keep").fit(titled(SECOND) * 20),
        "own": Uniform(),
    }
    made["mixture"] = mix([made["bigram"], made["keeping"]], [1, 2])
    return made


@pytest.fixture(scope="module")
def lists():
    return [charlm.datasets.load("last-names", each) for each in ("it_IT", "pl_PL")]


@pytest.fixture(scope="module")
def blend(lists):
    return mix([NGram(3).fit(lists[0]), NGram(4).fit(lists[1])], [0.7, 0.3])


def oracle(parts, weights, prefix):
    """The next symbol's probabilities, for open parts that ignore case."""
    rows = [
        {
            key.lower() if isinstance(key, str) else key: prob
            for key, prob in part.next_probs(prefix).items()
        }
        for part in parts
    ]
    outcomes = set().union(*rows)
    mixed = dict.fromkeys(outcomes, 0.0)
    for row, weight in zip(rows, weights):
        sharing = (outcomes - set(row)) | {UNKNOWN}
        for outcome in outcomes:
            prob = row[UNKNOWN] / len(sharing) if outcome in sharing else row[outcome]
            mixed[outcome] += prob * weight / sum(weights)
    return mixed


@pytest.mark.parametrize(
    "second", ["five", "zero", "log-linear", "arpa", "titled", "upper", "own"]
)
def test_probabilities_are_the_oracles(models, second):
    parts = [models["bigram"], models[second], models["five"]]
    model = mix(parts, [5, 3, 2])
    for string in ["", "abc", "Cab d", "añb"]:
        expected = 0
        for i, symbol in enumerate([*string.lower(), END]):
            row = oracle(parts, [5, 3, 2], string[:i])
            assert model.next_probs(string[:i]) == pytest.approx(row)
            expected += math.log(row.get(symbol, row[UNKNOWN]))
        assert model.log_prob(string) == pytest.approx(expected)


def test_every_pair_of_parts_gives_one_distribution_by_every_route(models):
    rng = np.random.default_rng(0)
    for pair in itertools.combinations_with_replacement(models, 2):
        model = mix([models[name] for name in pair], [2, 1])
        ids = rng.integers(1, len(model.alphabet), 6)
        by_symbol = model.symbol_log_probs(np.append(ids, 0))
        walk = model.walk(ids[:0])
        proposal = model.proposal.automaton
        state = walk.start
        for i, symbol in enumerate(ids):
            row = model.next_log_probs(ids[None, :i])
            assert np.exp(row).sum() == pytest.approx(1, abs=1e-5), pair
            assert np.allclose(walk.log_probs(state), row), pair
            later = model.walk(ids[:i])
            assert np.allclose(later.log_probs(later.start), row), pair
            assert np.isclose(by_symbol[i], row[0, symbol], atol=1e-5), pair
            state = walk.follow(state, np.array([symbol]))
        rows = proposal.next_log_probs(np.arange(len(proposal.fallback)))
        assert np.allclose(np.exp(rows).sum(axis=1), 1, atol=1e-3), pair


def test_a_closed_part_gives_nothing_to_what_it_lacks(models):
    closed, other = models["closed"], models["closed too"]
    model = mix([closed, other])
    assert model.next_probs("a")["c"] == pytest.approx(other.next_probs("a")["c"] / 2)
    assert np.isfinite(model.log_prob("cab"))
    with pytest.raises(ValueError, match="closed alphabet"):
        model.log_prob("z")
    assert np.isfinite(mix([closed, models["five"]]).log_prob("z"))


def test_case_is_written_in_one_way(models):
    for pair in itertools.permutations([models["upper"], models["titled"]]):
        assert all(name == name.title() for name in mix(pair).sample(50, seed=0))
    lower, keeping = models["bigram"], models["keeping"]
    model = mix([lower, keeping])
    for prefix, symbol in [("", "B"), ("B", "c"), ("Ca", "b"), ("B ", "C")]:
        ours, theirs = lower.next_probs(prefix), keeping.next_probs(prefix)
        if symbol.lower() in ours:
            expected = (ours[symbol.lower()] + theirs[symbol]) / 2
            assert model.next_probs(prefix)[symbol] == pytest.approx(expected)
    assert sum(name[0].isupper() for name in model.generate(20, seed=0)) >= 17


def test_tokens_mix_as_characters_do():
    by_character = mix([NGram(2).fit(FIRST), NGram(3).fit(SECOND)])
    spelled = [[list(string) for string in data] for data in (FIRST, SECOND)]
    by_token = mix([NGram(2).fit(spelled[0]), NGram(3).fit(spelled[1])])
    assert by_token.log_prob(list("cab")) == pytest.approx(by_character.log_prob("cab"))
    assert by_token.generate(3, suffix=["d"], seed=0)[0][-1] == "d"
    with pytest.raises(ValueError, match=r"characters .* tokens"):
        mix([by_token, by_character])


def test_a_weight_of_zero_leaves_a_model_out(models):
    model = mix([models["bigram"], models["keeping"]], [3, 0])
    assert model.weights.tolist() == [1, 0]
    assert model.next_probs("a") == pytest.approx(models["bigram"].next_probs("a"))


@pytest.mark.parametrize("second", [NGram(3), LogLinearLM()])
@pytest.mark.parametrize("options", [{}, {"suffix": "b", "max_length": 3}])
def test_draws_follow_its_probabilities(second, options):
    model = mix([NGram(2).fit(FIRST[:4]), second.fit(SECOND[:3])], [0.6, 0.4])
    words = (itertools.product("abc", repeat=n) for n in range(4))
    strings = ["".join(word) for word in itertools.chain(*words)]
    strings = [each for each in strings if each.endswith(options.get("suffix", ""))]
    drawn = Counter(model.sample(4000, seed=0, **options))
    observed = np.array([drawn[string] for string in strings])
    probs = np.exp(model.log_prob(strings))
    assert fits(observed, probs / probs.sum() * observed.sum())


def test_the_proposal_is_close(blend):
    stream = blend.alphabet.encode(blend.sample(1000, seed=0))
    gap = blend.symbol_log_probs(stream) - score_stream(
        blend.proposal.automaton, stream
    )
    assert abs(gap.mean()) < 0.01


def test_names_are_new_to_every_list(lists):
    parts = [NGram(5).fit(upper(lists[0])), NGram(5, case="keep").fit(lists[1])]
    known = {name.lower() for name in lists[0] + lists[1]}
    for model in (mix(parts), mix([parts[0], NGram(5).fit(lists[1])])):
        assert not known & {name.lower() for name in model.generate(300, seed=0)}
        assert len(model.generate(5, min_distance=2, suffix="ski", seed=0)) == 5


@pytest.mark.parametrize("is_saved", [False, True])
def test_the_lists_count_by_weight_and_not_by_size(lists, tmp_path, is_saved):
    doubled = [f"{a} {b}" for a, b in zip(lists[0][::7], lists[0][::-5])]
    model = mix([NGram(3).fit(doubled), NGram(3).fit(lists[1])], [0.6, 0.4])
    if is_saved:
        model.save(tmp_path / "model")
        model = charlm.load(tmp_path / "model")
    summary = model.record.summary
    means = [np.mean(list(map(len, each))) for each in (doubled, lists[1])]
    mean = np.average(summary.lengths, weights=summary.length_weights)
    assert mean == pytest.approx(0.6 * means[0] + 0.4 * means[1])
    assert summary.spaced_weights.sum() == pytest.approx(0.6, abs=0.01)
    pieces = model.alphabet.encode([doubled[0][1:], lists[1][0][:-1]])
    assert is_fragment(pieces, model.alphabet, summary).all()


def test_scores_without_a_start_are_mixed_too(models):
    parts = [NGram(2).fit(SECOND), models["five"]]
    by_part = [part.explain("cabc", bos=False).probability for part in parts]
    mixed = mix(parts, [3, 1]).explain("cabc", bos=False).probability
    assert np.allclose(mixed, 0.75 * by_part[0] + 0.25 * by_part[1])
    with pytest.raises(ValueError, match="LogLinearLM predicts from the start"):
        mix([models["five"], models["log-linear"]]).log_prob("ab", bos=False)


def test_without_a_start_the_first_symbol_is_not_taken_for_a_capital(models):
    lower, keeping = models["five"], models["keeping"]
    edges = {"bos": False, "eos": False}
    probs = [math.exp(part.log_prob("b", **edges)) for part in (lower, keeping)]
    mixed = mix([lower, keeping]).log_prob("b", **edges)
    assert math.exp(mixed) == pytest.approx(np.mean(probs))


def test_em_recovers_weights_and_beats_each_part(blend):
    tuned = mix(blend.parts, held_out=blend.sample(3000, seed=0))
    assert tuned.weights == pytest.approx([0.7, 0.3], abs=0.02)
    fresh = blend.sample(1000, seed=1)
    assert tuned.loss(fresh) < min(part.loss(fresh) for part in blend.parts)


def test_em_finds_the_least_loss(blend, names):
    tuned = mix(blend.parts, held_out=iter(names))
    grid = [mix(blend.parts, [w, 1 - w]).loss(names) for w in np.arange(1, 50) / 50]
    assert tuned.loss(names) <= min(grid) + 1e-7


def test_percentiles_are_even_on_new_strings_though_lists_overlap(lists):
    train, test = charlm.split(lists[0], (0.6, 0.4))
    inner = mix([NGram(5).fit(train), NGram(2).fit(train)])
    model = mix([NGram(4).fit(upper(train)), inner])
    percentiles = model.score(test).percentile
    assert percentiles.mean() == pytest.approx(50, abs=5)
    assert (percentiles < 10).mean() == pytest.approx(0.1, abs=0.04)


def test_percentiles_need_strings_or_held_out(blend, names, tmp_path):
    blend.parts[0].save(tmp_path / "part")
    parts = [charlm.load(tmp_path / "part"), blend.parts[1]]
    assert mix(parts).score("Rossi").percentile.isna().all()
    percentiles = mix(parts, held_out=names[::2]).score(names[1::2]).percentile
    assert percentiles.mean() == pytest.approx(50, abs=5)
    blend.save(tmp_path / "blend", with_strings=True)
    outer = mix([charlm.load(tmp_path / "blend"), blend])
    assert not len(calibration_of(outer).lengths)


def test_fit_teaches_only_the_unfitted_parts(models, names):
    model = mix([models["bigram"], NGram(3)])
    with pytest.raises(ValueError, match="not fitted"):
        model.log_prob("a")
    assert model.fit(FIRST).generate(1, seed=0)
    expected = mix([models["bigram"], NGram(3).fit(names)])
    assert model.fit(names).generate(5, seed=0) == expected.generate(5, seed=0)
    with pytest.raises(ValueError, match="held_out"):
        expected.fit(names)
    table = charlm.cross_validate([NGram(1), mix([NGram(1), NGram(3)])], names)
    assert table.loss[1] < table.loss[0]


def test_fitting_a_model_again_leaves_its_mixture_alone():
    part = NGram(2).fit(FIRST)
    model = mix([part, part])
    before = model.log_prob("ab")
    part.fit(SECOND)
    assert model.log_prob("ab") == before


def test_it_is_shown_compared_and_pickled(blend, names):
    assert "weight 0.7" in blend._repr_html_()
    assert charlm.compare([blend, *blend.parts], names).weights[0] == "0.7, 0.3"
    made = blend.generate(5, seed=0)
    assert pickle.loads(pickle.dumps(blend)).generate(5, seed=0) == made


def test_save_and_load_are_exact(models, blend, tmp_path):
    every_kind = mix([model for name, model in models.items() if name != "own"])
    for model in (blend, every_kind):
        model.save(tmp_path / "model")
        loaded = charlm.load(tmp_path / "model")
        assert repr(loaded) == repr(model)
        assert loaded.score(["Rosski", "Añb"]).equals(model.score(["Rosski", "Añb"]))
        assert loaded.generate(20, seed=0) == model.generate(20, seed=0)


def test_a_detector_over_a_mixture_saves(blend, tmp_path):
    detector = GibberishDetector(0.05, blend)
    detector.save(tmp_path / "detector")
    loaded = charlm.load(tmp_path / "detector")
    assert loaded.predict(["Bellotti", "Xkqzt"]).tolist() == [False, True]
    assert loaded.p_values("Bellotti") == detector.p_values("Bellotti")


def test_a_part_that_cannot_be_saved_is_named(models, tmp_path):
    with pytest.raises(ValueError, match=r"part 2 .* Uniform cannot be saved"):
        mix([models["bigram"], models["own"]]).save(tmp_path / "model")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "damage",
    [
        {"weights": [1]},
        {"weights": [2, -1]},
        {"weights": [1, 1]},
        {"weights": [math.nan, 1]},
        {"weights": [], "parts": []},
        {"parts": [{"kind": "MaxEnt"}, {}]},
        {"parts": [1, 2]},
        {"rule": "keep"},
    ],
)
def test_a_damaged_file_is_refused(models, tmp_path, damage):
    models["mixture"].save(tmp_path / "good")
    with (
        zipfile.ZipFile(tmp_path / "good") as good,
        zipfile.ZipFile(tmp_path / "bad", "w") as bad,
    ):
        first, *others = good.namelist()
        bad.writestr(first, json.dumps(json.loads(good.read(first)) | damage))
        for name in others:
            bad.writestr(name, good.read(name))
    with pytest.raises(ValueError, match=r"damaged|lacks"):
        charlm.load(tmp_path / "bad")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"weights": [1]}, "one number an item"),
        ({"weights": [1, -1]}, "weights must be"),
        ({"weights": [0, 0]}, "all zero"),
        ({"weights": [1, 1], "held_out": ["a"]}, "not both"),
        ({"held_out": []}, "empty"),
        ({"models": []}, "list of language models"),
        ({"models": [FIRST, SECOND]}, "list of language models"),
        ({"models": [NGram(), NGram()], "held_out": ["a"]}, "not fitted"),
    ],
)
def test_bad_arguments_are_refused(blend, arguments, message):
    with pytest.raises(ValueError, match=message):
        mix(**{"models": blend.parts, **arguments})
