"""What `generate` adds to plain draws."""

import pytest

from charlm import AddK, NGram


def trigrams(name):
    text = f"^{name.lower()}$"
    return {text[i : i + 3] for i in range(len(name))}


def test_names_are_typical_of_the_list(names):
    made = NGram().fit(names).generate(200, seed=0)
    assert set().union(*map(trigrams, made)) <= set().union(*map(trigrams, names))
    assert min(map(len, names)) <= min(map(len, made)) and max(map(len, made)) <= max(map(len, names))
    assert all(name == name.capitalize() for name in made)


def test_preferences_give_way_on_a_tiny_list():
    assert len(set(NGram().fit(["anna", "ugo"]).generate(20, seed=0)) - {"anna", "ugo"}) == 20


def test_asking_for_more_than_exist_says_how_many_do():
    model = NGram(2, AddK(0)).fit(["abc", "dbe"])
    assert sorted(model.generate(2, seed=0)) == ["abe", "dbc"]
    with pytest.raises(ValueError, match="only 2"):
        model.generate(3, seed=0)


def test_running_text_is_refused_by_name(names):
    with pytest.raises(ValueError, match="running text"):
        NGram(3).fit([" ".join(names * 3)]).generate()
