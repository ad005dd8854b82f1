"""Pruned ARPA files: what they keep, that they add up, and that KenLM agrees."""

from pathlib import Path

import numpy as np
import pytest

import charlm
from charlm import AddK, KneserNey, NGram, WittenBell
from charlm.ngram.arpa_writer import word_for

WAYS = [
    {"prune_count": 1},
    {"prune_count": [0, 5, 0, 2]},
    {"prune_entropy": 1e-3},
    {"prune_count": 1, "prune_entropy": 1e-5},
    {"prune_entropy": 10},
]


def listed(path):
    """The n-grams of a file above unigrams, and the text of each one's probability."""
    entries = (line.split("\t") for line in path.read_text("utf-8").splitlines())
    return {row[1]: row[0] for row in entries if len(row) > 1 and " " in row[1]}


@pytest.mark.parametrize("smoother", [KneserNey(), WittenBell(), AddK(0.1)], ids=str)
@pytest.mark.parametrize("way", WAYS, ids=str)
def test_a_pruned_file_adds_up_and_kenlm_agrees(names, smoother, way, tmp_path):
    model = NGram(4, smoother, case="keep").fit(names[::2])
    model.to_arpa(tmp_path / "whole")
    model.to_arpa(tmp_path / "pruned", **way)
    whole, pruned = listed(tmp_path / "whole"), listed(tmp_path / "pruned")
    assert len(pruned) < len(whole)
    assert pruned.items() < whole.items() or list(pruned) == ["<s> </s>"]

    imported = charlm.read_arpa(tmp_path / "pruned")
    automaton = imported.automaton
    probs = np.exp(automaton.next_log_probs(np.arange(len(automaton.fallback))))
    assert np.allclose(probs.sum(axis=1), 1, atol=1e-5, rtol=0)

    kenlm = pytest.importorskip("kenlm", reason="kenlm is in the peers extra")
    peer = kenlm.Model(str(tmp_path / "pruned"))
    unseen = [*names[1::20], "Xж"]
    expected = [peer.score(" ".join(map(word_for, name))) for name in unseen]
    assert np.allclose(imported.log_prob(unseen) / np.log(10), expected, atol=1e-4)


@pytest.mark.parametrize(
    ("count", "kept"),
    [
        (1, {"<s> a", "a b", "<s> a b"}),
        ([0, 9, 1], {"<s> a", "a b", "<s> a b"}),  # the trigram needs both bigrams
        ([0, 1, 2], {"<s> a", "a b"}),
    ],
)
def test_counts_decide_what_stays(count, kept, tmp_path):
    NGram(3).fit(["ab", "abc"]).to_arpa(tmp_path / "model", prune_count=count)
    assert set(listed(tmp_path / "model")) == kept


def test_weights_are_counts(tmp_path):
    model = NGram(2).fit(["a", "b"], weights=[3, 1])
    model.to_arpa(tmp_path / "model", prune_count=2)
    assert set(listed(tmp_path / "model")) == {"<s> a", "a </s>"}


def test_an_imported_model_is_pruned_by_entropy_only(names, tmp_path):
    model = NGram(4).fit(names)
    model.to_arpa(tmp_path / "whole")
    imported = charlm.read_arpa(tmp_path / "whole")
    imported.to_arpa(tmp_path / "pruned", prune_entropy=1e-5)
    pruned = charlm.read_arpa(tmp_path / "pruned")
    assert len(listed(tmp_path / "pruned")) < len(listed(tmp_path / "whole"))
    assert 0 < pruned.loss(names) - imported.loss(names) < 0.1
    assert sum(pruned.next_probs("mar").values()) == pytest.approx(1, abs=1e-4)
    with pytest.raises(ValueError, match="no counts"):
        imported.to_arpa(tmp_path / "pruned", prune_count=1)


@pytest.mark.parametrize("order", [0, 1])
def test_unigrams_are_left_as_they_are(order, tmp_path):
    model = NGram(order).fit(["anna", "ada"])
    model.to_arpa(tmp_path / "whole")
    model.to_arpa(tmp_path / "pruned", prune_count=9, prune_entropy=1)
    assert (tmp_path / "pruned").read_text() == (tmp_path / "whole").read_text()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("prune_count", value) for value in (-1, 0.5, "1", [], [1, 1], None)),
        *(("prune_entropy", value) for value in (-1, np.nan, "1e-6")),
    ],
)
def test_a_bad_threshold_is_named(name, value, tmp_path):
    with pytest.raises(ValueError, match=name):
        NGram(2).fit(["anna"]).to_arpa(tmp_path / "model", **{name: value})
    assert not (tmp_path / "model").exists()


def test_export_says_what_it_kept(cli):
    words = ["export", "-", "model.arpa", "--order", 7, "--prune-count"]
    told = cli(*words, "0,1,2", stdin="ab\nabc\n").err
    assert "from 19 n-grams to 8 and order 2" in told and "stock" not in told
    assert "ngram 1=6\nngram 2=2\n" in Path("model.arpa").read_text()
    assert "--prune-count" in cli(*words, "few", stdin="ab\n").err


@pytest.mark.parametrize(
    ("order", "programs"),
    [(5, []), (6, ["PocketSphinx"]), (7, ["KenLM", "PocketSphinx"])],
)
def test_export_names_the_programs_that_cannot_load_the_order(cli, order, programs):
    told = cli("export", "-", "model.arpa", "--order", order, stdin="annamaria\n").err
    assert [name for name in ("KenLM", "PocketSphinx") if name in told] == programs
