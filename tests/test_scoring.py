"""Percentiles, the gibberish detector and shaded explanations."""

import numpy as np
import pytest

import charlm
from charlm import GibberishDetector, LogLinearLM, NGram


@pytest.fixture(scope="module")
def halves():
    """Distinct strings from a known source, with as many new ones as are needed."""
    source = NGram(3).fit(charlm.datasets.load("last-names"))
    return charlm.split(
        set(source.sample(16_000, seed=0, min_length=4, max_length=12)), (0.4, 0.6)
    )


@pytest.mark.parametrize("model", [NGram(), LogLinearLM()], ids=repr)
def test_false_alarms_are_as_asked_at_every_length(halves, model):
    train, new = halves
    flagged, lengths = (
        GibberishDetector(0.05, model).fit(train).predict(new),
        np.array(list(map(len, new))),
    )
    for band in ((4, 5), (6, 7), (8, 9), (10, 12)):
        rows = np.isin(lengths, range(band[0], band[1] + 1))
        assert abs(flagged[rows].mean() - 0.05) < 3 * np.sqrt(
            2.5 * 0.05 * 0.95 / rows.sum()
        )


def test_the_percentile_ranks_a_long_name_above_a_short_oddity(names):
    scores = NGram().fit(names).score(["xq", "niccolò", "a" * 500, ""])
    assert (
        scores.percentile[0] < 1
        and scores.percentile[1] > 10
        and scores.percentile[2] < 5
    )


def test_leaving_out_by_subtraction_is_refitting(names):
    model, weights = (
        NGram(4, alphabet=set("".join(names).lower())),
        np.arange(len(names)) % 3 + 1.0,
    )
    expected = model.fit(names[50:], weights[50:]).log_prob(names)
    model.fit(names, weights)
    score = model.leaving_out(model.alphabet.encode(names[:50]), weights[:50])
    assert np.isclose(score(model.alphabet.encode(names)).sum(), expected.sum())


@pytest.mark.parametrize("model", [None, LogLinearLM()])
def test_a_detector_saves_like_any_model(names, model, tmp_path):
    detector = GibberishDetector(0.02, model).fit(names)
    detector.save(tmp_path / "detector")
    loaded, strings = charlm.load(tmp_path / "detector"), ["Marietta", "xkqzt"]
    assert np.array_equal(loaded.p_values(strings), detector.p_values(strings))
    assert (
        loaded.predict(strings).tolist() == [False, True]
        and loaded.predict("xkqzt") is True
    )


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda names: GibberishDetector(5), "between 0 and 1"),
        (lambda names: GibberishDetector().predict("a"), "not fitted"),
        (
            lambda names: GibberishDetector(0.001).fit(names),
            "needs 999 held-out strings",
        ),
    ],
)
def test_a_mistake_is_named(names, mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake(names)


def test_the_shaded_explanation_escapes_its_text(names):
    html = NGram(2).fit(names).explain("<img src=x>")._repr_html_()
    assert "<img" not in html and html.count("background:rgb") == len("<img src=x>") + 1
