"""Steps that were shaped to keep large inputs quick give the plain answers."""

import json
import os
import threading
from collections import Counter

import numpy as np
import pytest

import charlm
from charlm.core.parallel import in_parallel
from charlm.generate.summary import TrainingSummary
from charlm.io import choosing, sheets
from charlm.io.record import Record, Request
from charlm.lm.mixture import best_weights
from charlm.ngram.merging import add_up
from charlm.text.corpus import WeightedStrings, hashed
from charlm.text.sampling import hash_families
from charlm.text.spelling import spell

NAMES = charlm.datasets.load("first-names")


def test_exporting_makes_no_summary(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(TrainingSummary, "of")
        model = charlm.NGram(3).fit(NAMES)
        model.to_arpa(tmp_path / "names.arpa")
    assert model.record.n_distinct == len(set(NAMES))


def test_merged_strings_keep_their_order_weights_and_families():
    rows = np.random.default_rng(0).choice([*NAMES, *map(str.upper, NAMES)], 5_000)
    merged = hashed(WeightedStrings(rows.tolist())).merged()
    assert list(zip(*merged)) == list(Counter(rows.tolist()).items())
    assert np.array_equal(merged.families, hash_families(spell(merged.strings, "keep")))


@pytest.mark.parametrize("weight", [None, 0.5])
def test_a_list_of_repeats_is_counted_alike_when_its_order_is_chosen(weight):
    ranks = np.random.default_rng(0).zipf(1.3, 8_000) % len(NAMES)
    rows = [NAMES[rank] for rank in ranks]
    weights = None if weight is None else np.full(len(rows), weight)
    chosen = charlm.NGram().fit(rows, weights)
    given = charlm.NGram(chosen.order).fit(rows, weights)
    assert chosen.counts.unit == given.counts.unit
    for ours, theirs in zip(chosen.counts.tables, given.counts.tables, strict=True):
        assert ours.count.dtype == theirs.count.dtype
        assert np.array_equal(ours.count, theirs.count)
    remembered = dict(zip(*chosen.record.strings))
    assert remembered == dict(zip(*given.record.strings.merged()))


def test_each_of_many_parts_is_added_only_a_few_times():
    sizes = []

    def add(one, other):
        sizes.append(len(one) + len(other))
        return one + other

    assert add_up(([n] for n in range(1000)), add, len) == list(range(1000))
    assert sum(sizes) < 11 * 1000


@pytest.mark.parametrize("spread", [0.01, 1, 50])
def test_the_weights_of_many_parts_are_the_best(spread):
    rng = np.random.default_rng(0)
    probs = np.exp(-rng.exponential(spread, (40, 500)))
    probs[1] = probs[0]
    probs[2, ::2] = 0
    weights = best_weights(probs)
    slopes = (probs / (weights @ probs)).mean(axis=1)
    assert weights.min() > 0 and weights.sum() == pytest.approx(1)
    assert slopes.max() < 1 + 1e-8


def test_records_with_keys_of_their_own_are_read_up_to_a_limit(tmp_path):
    path = tmp_path / "records.json"
    records = [{"name": f"name {n}", f"key {n}": n} for n in range(5_000)]
    path.write_text(json.dumps(records[:300]))
    assert charlm.read_strings(path, "name") == [each["name"] for each in records[:300]]
    path.write_text(json.dumps(records))
    with pytest.raises(ValueError, match="5,000 records have 5,001 different keys"):
        charlm.read_strings(path, "name")


def test_a_process_held_to_one_core_starts_no_threads(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {3}, raising=False)
    workers = in_parallel(lambda _: threading.get_ident(), range(4), "working", True)
    assert set(workers) == {threading.get_ident()}


def test_finding_every_column_reads_each_header_once(monkeypatch):
    headers = [f"X{place}" for place in range(200)]
    rows = [headers, ["1"] * len(headers)]
    sheet = sheets.sheet_from_rows(rows, Request(header=True), Record("wide.csv"))
    read = []
    for module in (choosing, sheets):
        monkeypatch.setattr(module, "plain", lambda s: read.append(s) or s.lower())
    assert [choosing.find_column(sheet, name) for name in headers] == sheet.columns
    assert len(read) == 2 * len(headers)  # as a header, and as the name asked for
