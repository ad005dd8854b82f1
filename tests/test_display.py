"""Plots, reprs and progress bars."""

import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest

import charlm
from charlm import NGram, plots
from charlm.core import progress

MARKUP = ["$\\frac{$", "<script>", "$x^$"]


@pytest.fixture
def ax():
    figure, ax = plt.subplots()
    yield ax
    plt.close(figure)


@pytest.mark.parametrize(
    "draw",
    [
        lambda model, ax: plots.counts(model, ax=ax),
        lambda model, ax: plots.probabilities(model, ax=ax),
        lambda model, ax: plots.next_probs(model, MARKUP, ax=ax),
        lambda model, ax: plots.surprise(model, MARKUP, ax=ax),
        lambda model, ax: plots.samples({MARKUP[0]: model}, [MARKUP], seed=0, ax=ax),
    ],
)
def test_a_plot_returns_its_axes_and_shows_text_as_text(draw, ax):
    assert draw(NGram(2).fit([MARKUP]), ax) is ax
    ax.figure.canvas.draw()
    labels = [
        text for text in (*ax.texts, *ax.get_xticklabels()) if "$" in text.get_text()
    ]
    assert labels and not any(label.get_parse_math() for label in labels)


def test_the_heat_map_shows_the_counts(ax):
    plots.counts(NGram(2).fit(["ab", "bb"]), ax=ax)
    assert ax.images[0].get_array().filled(0).tolist() == [
        [0, 1, 1],
        [0, 0, 1],
        [2, 0, 1],
    ]


def test_the_loss_plot_shows_the_table(ax, names):
    table = charlm.cross_validate([NGram(n) for n in (1, 2)], names)
    training, held_out = plots.loss_by_order(table, ax=ax).lines[:2]
    assert np.allclose(training.get_ydata(), table.train_loss) and list(
        held_out.get_ydata()
    ) == list(table.loss)


def test_the_html_repr_escapes_the_alphabet():
    html = NGram(2).fit([MARKUP])._repr_html_()
    assert "&lt;script&gt;" in html and "<script>" not in html


@pytest.mark.parametrize(
    ("terminal", "seconds", "drawn"),
    [(True, 0, True), (False, 0, False), (True, 60, False)],
)
def test_a_bar_is_for_long_work_in_a_terminal(
    terminal, seconds, drawn, names, capsys, monkeypatch
):
    monkeypatch.setattr(progress, "QUIET_SECONDS", seconds)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    charlm.cross_validate([NGram(1), NGram(2)], names)
    out, err = capsys.readouterr()
    assert out == "" and ("comparing" in err) == drawn
