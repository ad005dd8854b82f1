"""A `LogLinearLM`'s compiled loops, given a damaged file or nowhere to be cached."""

import numba
import numpy as np
import pytest

import charlm
from charlm.core.archive import read_archive, write_archive
from charlm.lm.loglinear import context_counts
from charlm.lm.loglinear.compiled import compiled


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "model"
    charlm.LogLinearLM(hidden=2).fit(["anna", "ada", "ugo", "a" * 300]).save(path)
    return read_archive(path.read_bytes())


def all_rows_in_one_context(followers):
    return np.bincount([1], [followers.sum()], len(followers)).astype(int)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "name, damage",
    [
        ("gaps", lambda gaps: gaps[::-1]),
        ("gaps", lambda gaps: np.append(np.nan, gaps[1:])),
        ("followers", lambda followers: 2 * followers),
        ("followers", all_rows_in_one_context),
        ("symbol", lambda symbol: symbol + 100),
        ("symbol", np.zeros_like),
        ("count", lambda count: count[:-1]),
        ("count", lambda count: np.append(np.nan, count[1:])),
        ("large", lambda large: large[:1]),
        ("large", lambda large: large * 1e300),
        ("classes", lambda classes: classes[:-1]),
        ("weights", lambda weights: weights[:-1]),
        ("layer", lambda layer: layer[:-1]),
        ("layer", lambda layer: layer + np.inf),
        ("2/symbol", lambda symbol: symbol + 100),
    ],
)
def test_a_damaged_array_is_refused(tmp_path, saved, name, damage):
    header, arrays = saved
    write_archive(tmp_path / "model", header, arrays | {name: damage(arrays[name])})
    with pytest.raises(ValueError, match="damaged"):
        charlm.load(tmp_path / "model")


@pytest.mark.parametrize("can_write", [True, False])
def test_a_loop_is_cached_if_it_can_be_and_runs_anyway(
    monkeypatch, tmp_path, can_write
):
    folder = tmp_path / "cache"
    if not can_write:
        folder.touch()  # a file in the folder's place stops even the superuser
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(folder))
    monkeypatch.setenv("NUMBA_CACHE_LOCATOR_CLASSES", "UserProvidedCacheLocator")
    numba.config.reload_config()
    search = compiled(context_counts._search.py_func)
    monkeypatch.undo()
    numba.config.reload_config()

    assert search(*map(np.array, ([3, 5, 8], [0], [3], [8]))).tolist() == [2]
    assert any(tmp_path.rglob("*.nbi")) == can_write


def test_a_template_may_have_the_name_of_another_source():
    names = ["n-gram", "(n-gram)", "hidden layer"]
    templates = [charlm.Template(name, "s1") for name in names]
    model = charlm.LogLinearLM(templates, hidden=2).fit(["anna", "ada"])
    columns = model.contributions("dana").columns.tolist()
    assert columns == [*names, "((n-gram))", "(hidden layer)"]


def test_the_order_of_a_set_that_a_template_returns_does_not_matter():
    def rotated_set(text):
        return set(text[1:] + text[:1])

    names = charlm.datasets.load("first-names")[:100]
    losses = [
        charlm.LogLinearLM([charlm.Template("letters", letters)]).fit(names).loss(names)
        for letters in (set, rotated_set)
    ]
    assert losses[0] == losses[1]
