"""Wherever there are two routes to one language model, they give the same answers."""

import io
import pickle
from dataclasses import replace
from functools import reduce
from operator import add
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import charlm
from charlm import GibberishDetector, LogLinearLM, NGram
from charlm.io import inputs
from charlm.lm import record
from charlm.lm.held_out import calibration_of
from charlm.lm.ngram_fitting import count_batches
from charlm.text import corpus, sampling
from charlm.text.batches import even_sample
from charlm.text.corpus import WeightedStrings

KINDS = {"ngram": NGram, "loglinear": LogLinearLM}


@pytest.fixture(scope="module")
def surnames():
    """Some 3,000 distinct names, shuffled: more than a glance takes."""
    locales = ("it_IT", "es_ES", "pt_BR", "fr_FR", "de_DE")
    found = {n for loc in locales for n in charlm.datasets.load("last-names", loc)}
    simple = sorted(name for name in found if name == name.capitalize())
    return np.random.default_rng(0).permutation(simple).tolist()


@pytest.fixture(scope="module")
def unseen(surnames):
    return surnames[:400]


@pytest.fixture(scope="module")
def rows(surnames):
    """Drawn with repeats, a few of them in capitals."""
    drawn = np.random.default_rng(0).choice(surnames[400:], 15_000).tolist()
    return [name if row % 500 else name.upper() for row, name in enumerate(drawn)]


@pytest.fixture(params=[10_000, 50_000, 8_000_000], ids=["sampled", "merged", "whole"])
def budget(request, monkeypatch):
    """A sample that holds some of the strings, all of them, or all the rows."""
    monkeypatch.setattr(sampling, "SAMPLE_SYMBOLS", request.param)


def assert_same_scores(one, other, strings):
    assert (one.order, one.alphabet) == (other.order, other.alphabet)
    assert np.allclose(one.log_prob(strings), other.log_prob(strings), rtol=1e-6)


def assert_same(one, other, strings):
    assert_same_scores(one, other, strings)
    ours, theirs = one.score(strings).percentile, other.score(strings).percentile
    assert ours.notna().all() and np.allclose(ours, theirs)
    summaries = one.record.summary, other.record.summary
    assert np.array_equal(*(summary.fingerprints for summary in summaries))
    tables = ([each.table.tolist() for each in s.fragments] for s in summaries)
    assert next(tables) == next(tables)
    assert one.generate(10, seed=0) == other.generate(10, seed=0)


def in_batches(model, strings, size):
    starts = range(0, len(strings), size)
    batches = [WeightedStrings(strings[start : start + size]) for start in starts]
    return model.adopt(count_batches(model.requested, even_sample(batches), batches))


def reloaded(model, folder, **options):
    model.save(folder / "model", **options)
    return charlm.load(folder / "model")


def test_batches_shuffles_and_weights_give_one_model(rows, unseen, budget):
    whole = NGram().fit(rows)
    assert_same(whole, in_batches(NGram(), sorted(rows), 1_700), unseen)
    assert_same(whole, NGram().fit(*np.unique(rows, return_counts=True)), unseen)
    flagged = GibberishDetector(0.05, whole).predict(unseen)
    assert 0.01 < flagged.mean() < 0.09


def test_a_sum_of_pickled_shards_is_one_fit(rows, unseen, budget):
    shards = [NGram(4).fit(rows[start::3]) for start in range(3)]
    summed = reduce(add, pickle.loads(pickle.dumps(shards)))
    assert_same(summed, NGram(4).fit(rows), unseen)


def test_a_sum_chooses_its_order_and_case_again(surnames, unseen):
    few, many = [name.upper() for name in surnames[400:430]], surnames[430:]
    first, second = NGram().fit(few), NGram().fit(many)
    assert first.order != second.order and first.alphabet.case == "UPPER"
    assert_same(first + second, NGram().fit(few + many), unseen)


def test_a_sum_that_cannot_count_again_says_so(rows, monkeypatch):
    monkeypatch.setattr(sampling, "SAMPLE_SYMBOLS", 10_000)
    shouted = NGram(3).fit([name.upper() for name in rows])
    with pytest.raises(ValueError, match="same order and case"):
        in_batches(NGram(3), rows, 5_000) + shouted


def test_a_sum_of_saved_models_is_exact_or_silent(rows, unseen, tmp_path):
    whole = NGram(4).fit(rows)
    halves = [NGram(4).fit(rows[start::2]) for start in range(2)]
    assert whole.counts.unit > halves[0].counts.unit
    kept = [reloaded(half, tmp_path, with_strings=True) for half in halves]
    assert_same(add(*kept), whole, unseen)

    bare = [reloaded(half, tmp_path) for half in halves]
    for summed in (add(*bare), reloaded(bare[0] + halves[1], tmp_path)):
        assert_same_scores(summed, whole, unseen)
        assert summed.score(unseen).percentile.isna().all()
        assert not set(summed.generate(50, seed=0)) & set(rows)
        with pytest.raises(ValueError, match="held-out"):
            GibberishDetector(0.05, summed).predict(unseen)


def test_the_command_line_gives_the_same_model(cli, rows, unseen, budget, monkeypatch):
    monkeypatch.setattr(inputs, "BLOCK", 20_000)
    Path("rows.txt").write_text("\n".join(rows), encoding="utf-8")
    assert cli("train", "rows.txt", "-o", "model", "--min-count", 30).status == 0
    assert_same(charlm.load("model"), NGram(min_count=30).fit(rows), unseen)


def test_a_log_linear_model_ignores_the_form_of_its_list(names, unseen, tmp_path):
    counts = np.random.default_rng(0).integers(2, 5, 100)
    repeated = LogLinearLM().fit(np.repeat(names[:100], counts)[::-1])
    weighted = LogLinearLM().fit(names[:100], 100 * counts / counts.sum())
    assert_same(repeated, reloaded(weighted, tmp_path), unseen)


@pytest.mark.parametrize("order", [None, 3])
def test_characters_and_tokens_give_the_same_scores(rows, unseen, order):
    lower, asked = [row.lower() for row in rows], [name.lower() for name in unseen]
    strings = NGram(order).fit(lower).score(asked).drop(columns="string")
    tokens = NGram(order).fit(map(list, lower)).score(map(list, asked))
    assert np.allclose(strings, tokens.drop(columns="string"))


entries = st.tuples(st.text("abA ", min_size=1, max_size=5), st.integers(1, 4))


@settings(max_examples=25)
@given(st.lists(entries, min_size=2, max_size=12), st.sampled_from([None, 2]))
def test_tiny_lists_agree_too(pairs, order):
    strings, counts = zip(*pairs)
    repeated = [string for string, count in pairs for _ in range(count)]
    weighted = NGram(order).fit(strings, np.array(counts) / 7)
    summed = NGram(order).fit(repeated[-1:]) + NGram(order).fit(repeated[-2::-1])
    assert_same_scores(weighted, summed, ["ab", "A b", "z"])


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
@pytest.mark.parametrize("light", [1e-9, 0.001, 0.2])
def test_one_light_string_changes_next_to_nothing(surnames, unseen, kind, light):
    train = surnames[400:900]
    weighted = kind().fit(train, [light] + [1] * (len(train) - 1))
    plain = kind().fit(train)
    assert abs(weighted.loss(unseen) - plain.loss(unseen)) < 0.003


def test_light_strings_leave_the_held_out_losses_sound(surnames):
    train = surnames[400:1400]
    weights = np.where(np.arange(len(train)) % 4, 1, 0.001)
    losses = calibration_of(NGram(4).fit(train, weights)).losses
    assert abs(losses.mean() - calibration_of(NGram(4).fit(train)).losses.mean()) < 0.1


def test_weighted_batches_of_tokens_agree_with_memory(rows, unseen, monkeypatch):
    monkeypatch.setattr(sampling, "SAMPLE_SYMBOLS", 10_000)
    tokens = [list(row.lower()) for row in rows[:6_000]]
    weights = np.random.default_rng(0).integers(0, 4, len(tokens)) / 3
    cuts = [slice(start, start + 700) for start in range(0, len(tokens), 700)]
    batches = [WeightedStrings(tokens[cut], weights[cut]) for cut in cuts]
    sample, model = even_sample(batches), NGram(4)
    assert not sample.is_complete
    model.adopt(count_batches(model.requested, sample, batches))
    asked = [list(name.lower()) for name in unseen]
    assert_same(model, NGram(4).fit(tokens, weights), asked)


def assert_same_summary(one, other):
    ours, theirs = one.record.summary, other.record.summary
    assert not ours.is_cased and ours.spaced_weights.any()
    assert np.array_equal(ours.fingerprints, theirs.fingerprints)
    assert np.array_equal(ours.spaced_weights, theirs.spaced_weights)
    assert np.array_equal(ours.fragments[0].table, theirs.fragments[0].table)


def test_a_sum_with_a_part_that_is_prose_still_counts_spaces(surnames):
    names, prose = [*surnames[:300], "De luca"], ["A line " + "that goes on " * 9]
    summed = NGram(3).fit(names) + NGram(3).fit(prose)
    assert_same_summary(summed, NGram(3).fit(names + prose))


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_an_old_summary_is_made_again_from_the_strings(surnames, kind, tmp_path):
    names = [*surnames[:100], "De luca"]
    fresh, old = kind().fit(names), kind().fit(names)
    old.record.summary = replace(
        old.record.summary, is_cased=True, spaced_weights=None, fragments=()
    )
    assert_same_summary(reloaded(old, tmp_path, with_strings=True), fresh)


def test_a_list_too_large_for_a_table_yields_no_fragments(surnames, monkeypatch):
    monkeypatch.setattr(record, "LARGEST_WITH_TABLE", 10_000)
    model = NGram(5).fit(surnames)
    assert not model.record.summary.fragments
    invented = model.generate(300, seed=0)
    text = "\n".join(surnames).lower()
    assert not [name for name in invented if name.lower() in text]


def test_a_list_is_hashed_for_sampling_only_once(rows, budget, tmp_path, monkeypatch):
    calls = []

    def counting(spelling):
        calls.append(len(spelling.codes))
        return sampling.hash_families(spelling)

    monkeypatch.setattr(corpus, "hash_families", counting)
    NGram().fit(rows).save(tmp_path / "model")
    assert len(calls) == 1


def test_shuffled_lines_of_several_files_lose_their_ends(surnames, unseen):
    files = ["\ufeff" + "\n".join(surnames[at : at + 200]) for at in (400, 600)]
    lines = [line for text in files for line in io.StringIO(text).readlines()]
    assert_same(NGram(3).fit(sorted(lines)), NGram(3).fit(surnames[400:800]), unseen)


def test_a_loss_skips_the_blank_lines_that_a_fit_skips(surnames, unseen):
    model, text = NGram(3).fit(surnames[400:]), "\n\n".join(unseen)
    assert model.loss(io.StringIO(text)) == model.loss(unseen)
    assert model.loss(io.StringIO(text).readlines()) == model.loss(unseen)
    assert len(model.score(io.StringIO(text))) == 2 * len(unseen) - 1


def test_the_unit_is_one_unless_nearly_every_string_repeats(surnames):
    assert NGram(2).fit(surnames + surnames[:2_000] * 5).counts.unit == 1
    assert NGram(2).fit(surnames * 2).counts.unit == 2
