"""What is particular to the log-linear language model.

The promises that all models share are in test_language_models.py.
"""

import numpy as np
import pytest

import charlm
from charlm import LogLinearLM, NGram, Template
from charlm.lm.loglinear import fitting
from charlm.lm.loglinear.templates import default_templates


@pytest.mark.parametrize("locale", ["de_DE", "ru_RU", "el_GR", "ja_JP", "th_TH"])
def test_no_worse_than_any_kneser_ney_order_in_any_script(locale):
    names = charlm.datasets.load("first-names", locale)
    names = names + charlm.datasets.load("last-names", locale)
    share = min(300 / len(names), 1)
    names, _ = charlm.split(names, (share, 1 - share))
    models = [LogLinearLM(), *map(NGram, range(1, 8))]
    table = charlm.cross_validate(models, names, folds=3)
    assert table.loss.idxmin() == 0


def test_no_template_for_running_text_peeks(names):
    rng = np.random.default_rng(0)
    text = "".join(
        name.lower() + rng.choice([" ", " ", ", ", ".\n"])
        for name in rng.choice(names[:30], 700)
    )
    model, passage = LogLinearLM().fit([text]), text[:120]
    assert "cache" in {template.family for template in model.templates}
    stepwise = [
        model.next_probs(passage[:i])[symbol]
        for i, symbol in enumerate([*passage, charlm.END])
    ]
    assert np.allclose(model.explain(passage).probability, stepwise, rtol=1e-5)
    assert np.isclose(
        model.log_prob([text[:500], passage, passage])[2],
        model.log_prob(passage),
        rtol=1e-9,
    )


def test_a_large_alphabet():
    points = 0x4E00 + np.random.default_rng(0).zipf(1.1, (1500, 3)) % 20_000
    strings = ["".join(map(chr, row)) for row in points]
    seen, unseen = strings[:1400], strings[1400:]
    model = LogLinearLM(default_templates()[:3]).fit(seen)
    assert len(model.alphabet) > 2000
    assert model.loss(unseen) < NGram().fit(seen).loss(unseen)


def test_a_heavier_string_is_likelier(names):
    weights = np.where(np.array(names) == "Ugo", 500, 1)
    weighted, plain = LogLinearLM().fit(names, weights), LogLinearLM().fit(names)
    assert weighted.log_prob("Ugo") > plain.log_prob("Ugo") + 1


def test_a_users_template_is_used_explained_and_saved(tmp_path):
    def total(text):
        return sum(map(int, text)) % 5, len(text)

    rows = np.random.default_rng(0).integers(5, size=(1500, 7))
    strings = ["".join(map(str, [*row, row.sum() % 5])) for row in rows]
    model = LogLinearLM(extra=[Template("checksum", total)]).fit(strings)
    assert model.explain("12341231")["for"][7] == "checksum"
    assert model.next_probs("1234123")["1"] > 0.9
    with pytest.raises(ValueError, match="'checksum' is a Python function"):
        model.save(tmp_path / "model")
    model.save(tmp_path / "model", without_functions=True)
    loaded = charlm.load(tmp_path / "model", {"checksum": total})
    assert loaded.log_prob("1234") == model.log_prob("1234")


@pytest.mark.parametrize("strings", [["a"], ["anna", "anna"], ["", "a"], ["ab" * 600]])
def test_very_little_data(strings):
    assert np.isclose(sum(LogLinearLM().fit(strings).next_probs("a").values()), 1)


def test_bad_templates():
    with pytest.raises(ValueError, match="parts such as"):
        Template("odd", "s0 vowel")
    with pytest.raises(ValueError, match="distinct names"):
        LogLinearLM(extra=[Template("last 1", "s2")]).fit(["anna"])


def test_the_command_line(cli, names):
    trained = cli("train", "first-names", "--model", "loglinear", "-o", "model")
    assert trained.status == 0
    generated = cli("generate", "model", "-n", 3, "--seed", 0)
    assert generated.out.split() == LogLinearLM().fit(names).generate(3, seed=0)
    assert "against" in cli("explain", "model", "Marqo").out
    evaluated = cli("evaluate", "first-names", "--model", "loglinear", "--folds", 2)
    assert "LogLinearLM" in evaluated.out
    assert "only an n-gram" in cli("export", "model", "model.arpa").err


def test_a_large_corpus_drops_the_contexts_that_were_seen_once(monkeypatch, names):
    whole = LogLinearLM().fit(names).trained.tables.contexts
    monkeypatch.setattr(fitting, "LARGE_LIST", 100)
    model = LogLinearLM().fit(names)
    table = model.trained.tables.contexts
    assert len(table.count) < len(whole.count)
    assert np.add.reduceat(table.count, table.starts[1:-1]).min() == 2
    assert np.isclose(sum(model.next_probs("ma").values()), 1)


def test_a_loaded_model_is_fitted_again_with_its_settings(tmp_path):
    model = LogLinearLM(extra=[Template("far", "s9")], alphabet="ADadn ", case="keep")
    model.fit(["Anna", "Ada"]).save(tmp_path / "model")
    prose = ["Dan and Anna " * 10]
    loaded = charlm.load(tmp_path / "model").fit(prose)
    assert loaded.templates == [*default_templates(prose=True), Template("far", "s9")]
    assert loaded.log_prob("Dana") == model.fit(prose).log_prob("Dana")
