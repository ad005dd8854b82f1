"""With no options, `generate` gives names that are like the list's, and its own."""

from collections import Counter
from dataclasses import replace
from functools import cache
from importlib import import_module
from zipfile import ZipFile

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

import charlm

MOST_PIECES = 0.05
TOLERANCE = 0.07


def towns(locale):
    return import_module(f"faker.providers.address.{locale}").Provider.cities


LISTS = {
    "German first names": lambda: charlm.datasets.load("first-names", locale="de_DE"),
    "Finnish surnames": lambda: charlm.datasets.load("last-names", locale="fi_FI"),
    "Italian surnames": lambda: charlm.datasets.load("last-names", locale="it_IT"),
    "Czech towns": lambda: towns("cs_CZ"),
}


@cache
def split(name, size=None):
    """Training names, of which there are `size` if it is given, and held-out ones."""
    train, held_out = charlm.split(sorted(set(LISTS[name]())), (0.8, 0.2), seed=0)
    shuffled = np.random.default_rng(0).permutation(train).tolist()
    return shuffled[:size], held_out


@cache
def fitted(name, size=None, kind=charlm.NGram):
    return kind().fit(split(name, size)[0])


def share_of_pieces(names, entries):
    text = "\n".join(entries).casefold()
    return np.mean([name.casefold() in text for name in names])


def mean_length(names, weights=None):
    return np.average([len(name) for name in names], weights=weights)


def share_spaced(names):
    return np.mean([" " in name for name in names])


def assert_like_the_list(model, names, train, held_out):
    assert share_of_pieces(names, train) <= MOST_PIECES
    assert mean_length(names) == pytest.approx(mean_length(train), rel=TOLERANCE)
    spaced = pytest.approx(share_spaced(train), rel=TOLERANCE, abs=2 / len(names))
    assert share_spaced(names) == spaced
    assert model.log_prob(names).mean() >= model.log_prob(held_out).mean()


@pytest.mark.parametrize("n", [20, 1000])
@pytest.mark.parametrize("size", [150, None])
@pytest.mark.parametrize("name", LISTS)
def test_an_ngram_follows_its_list(name, size, n):
    model = fitted(name, size)
    assert_like_the_list(model, model.generate(n, seed=0), *split(name, size))


@pytest.mark.parametrize("name", ["Italian surnames", "Czech towns"])
@pytest.mark.parametrize("kind", [charlm.NGram, charlm.LogLinearLM])
def test_a_saved_model_follows_its_list_without_holding_it(name, kind, tmp_path):
    train, held_out = split(name, 150)
    model, path = fitted(name, 150, kind), tmp_path / "names.charlm"
    names = model.generate(200, seed=0)
    assert_like_the_list(model, names, train, held_out)

    model.save(path)
    assert charlm.load(path).generate(200, seed=0) == names
    with ZipFile(path) as archive:
        saved = b"".join(map(archive.read, archive.namelist())).lower()
    long_entries = [entry.lower().encode() for entry in train if len(entry) > 5]
    assert not any(entry in saved for entry in long_entries)


@pytest.mark.parametrize("seed", range(5))
def test_the_first_few_names_are_typical_too(seed):
    name = "Italian surnames"
    usual = pytest.approx(mean_length(split(name)[0]), rel=TOLERANCE)
    assert mean_length(fitted(name).generate(6, seed=seed)) == usual
    assert mean_length(fitted(name).generate(500, seed=seed)[:20]) == usual


def test_lengths_follow_the_weights():
    train, _ = split("Italian surnames")
    weights = [10 if len(entry) > 8 else 1 for entry in train]
    names = charlm.NGram(4).fit(train, weights=weights).generate(300, seed=0)
    assert mean_length(names) == pytest.approx(mean_length(train, weights), rel=0.02)
    assert share_of_pieces(names, train) <= MOST_PIECES


def test_tokens_follow_their_list():
    train, _ = split("Italian surnames")
    pairs = [[name[i : i + 2] for i in range(0, len(name), 2)] for name in train]
    names = charlm.NGram(3).fit(pairs).generate(300, seed=0)
    assert mean_length(names) == pytest.approx(mean_length(pairs), rel=TOLERANCE)
    written, entries = ([f" {' '.join(s)} " for s in part] for part in (names, pairs))
    assert share_of_pieces(written, entries) <= MOST_PIECES


def test_a_name_is_new_whatever_its_case(tmp_path):
    train, _ = split("German first names")
    mixed = [name if row % 10 else name.lower() for row, name in enumerate(train)]
    model = charlm.NGram(5).fit(mixed)
    model.save(tmp_path / "mixed.charlm")
    for each in (model, charlm.load(tmp_path / "mixed.charlm")):
        names = {name.lower() for name in each.generate(1000, seed=0)}
        assert len(names - {name.lower() for name in train}) == 1000


@pytest.mark.parametrize(
    "options", [{"prefix": "Ca"}, {"suffix": "ini"}, {"pattern": "[bm].*o"}]
)
def test_constrained_names_are_no_pieces_and_have_usual_lengths(options):
    name = "Italian surnames"
    train, _ = split(name)
    names = fitted(name).generate(50, seed=0, **options)
    assert share_of_pieces(names, train) <= MOST_PIECES
    assert mean_length(names) == pytest.approx(mean_length(train), rel=0.15)


@pytest.mark.parametrize(
    ("locale", "options", "odd"),
    [
        ("de_DE", {"suffix": "mann"}, "Mmann"),
        ("sv_SE", {"pattern": ".*berg"}, "Aberg"),
        ("de_DE", {"prefix": "Sch"}, "Scht"),
    ],
)
def test_a_length_with_no_choice_of_names_is_passed_over(locale, options, odd):
    entries = charlm.datasets.load("last-names", locale=locale)
    names = charlm.NGram().fit(entries).generate(60, seed=0, **options)
    assert min(map(len, names)) > len(odd)
    assert {name[:2] for name in names} <= {entry[:2].title() for entry in entries}


def test_a_tight_pattern_keeps_its_few_short_names():
    model = charlm.NGram().fit(charlm.datasets.load("first-names"))
    assert "Guidetta" in model.generate(20, seed=0, pattern="gu.*etta")


def test_a_limit_on_length_keeps_the_mix_of_lengths():
    model = charlm.NGram().fit(charlm.datasets.load("first-names", locale="en_US"))
    assert {len(name) for name in model.generate(20, seed=0, max_length=4)} >= {3, 4}


def test_few_names_are_an_entry_with_a_letter_added_or_changed():
    train, _ = split("Italian surnames", 150)
    names = fitted("Italian surnames", 150).generate(200, seed=0)
    assert not any(name[:-1] in train for name in names)
    nearest = cdist(names, train, scorer=Levenshtein.distance).min(axis=1)
    assert np.mean(nearest == 1) < 0.25


def test_names_vary_within_a_batch_and_between_batches():
    batches = [fitted("Italian surnames").generate(20, seed=seed) for seed in range(10)]
    for names in batches:
        assert max(Counter(name[:3] for name in names).values()) <= 3
    assert len({name for names in batches for name in names}) >= 180


def test_a_higher_temperature_gives_bolder_names():
    model = fitted("Italian surnames")
    batches = [model.generate(100, temperature=t, seed=0) for t in (0.5, 1, 2)]
    safe, usual, bold = (model.log_prob(names).mean() for names in batches)
    assert safe > usual > bold + 1


def test_brackets_are_closed():
    train, _ = split("Italian surnames")
    entries = [*train, *(f"{name} (Po)" for name in train[:50])]
    names = charlm.NGram(3).fit(entries).generate(300, seed=0)
    assert any("(" in name for name in names)
    assert all(name.count("(") == name.count(")") for name in names)


def test_ngrams_stand_in_for_a_missing_table_of_fragments():
    """Files of format 1, and ARPA files, have none."""
    train, held_out = split("Italian surnames")
    model = charlm.NGram(5).fit(train)
    model.record.summary = replace(model.record.summary, fragments=())
    assert_like_the_list(model, model.generate(300, seed=0), train, held_out)


def test_without_spaces_names_are_as_long_as_the_entries_of_one_word():
    train, _ = split("Czech towns")
    names = fitted("Czech towns").generate(100, exclude=" ", seed=0)
    usual = mean_length([entry for entry in train if " " not in entry])
    assert mean_length(names) == pytest.approx(usual, rel=TOLERANCE)


@cache
def two_scripts(weight):
    lists = (charlm.datasets.load("last-names", locale=c) for c in ("fi_FI", "ru_RU"))
    return charlm.mix([charlm.NGram().fit(x) for x in lists], [1 - weight, weight])


def is_cyrillic(names):
    """For each name, which must keep to one script."""
    letters = [["а" <= c <= "ё" for c in name.lower() if c.isalpha()] for name in names]
    assert all(len(set(of_name)) == 1 for of_name in letters)
    return [of_name[0] for of_name in letters]


@pytest.mark.parametrize(
    "options",
    [{}, {"max_length": 9}, {"temperature": 1.3}, {"min_distance": 3}, {"n": 20_000}],
    ids=str,
)
def test_a_blend_of_two_scripts_gives_names_in_either_but_not_both(options):
    names = two_scripts(0.3).generate(**{"n": 200, **options}, seed=0)
    assert 0.2 < np.mean(is_cyrillic(names)) < 0.6


@pytest.mark.parametrize("weight", [0.1, 0.5, 0.9])
def test_a_blend_follows_its_weights(weight):
    names = two_scripts(weight).generate(1000, seed=0)
    assert np.mean(is_cyrillic(names)) == pytest.approx(weight, abs=0.12)


def test_a_blend_that_was_saved_gives_the_same_names(tmp_path):
    blend = two_scripts(0.3)
    blend.save(tmp_path / "blend.charlm")
    loaded = charlm.load(tmp_path / "blend.charlm")
    assert loaded.generate(50, seed=0) == blend.generate(50, seed=0)


def test_a_familiar_graph_that_would_be_too_large_drops_orders(monkeypatch):
    model = charlm.NGram(6).fit(split("Italian surnames")[0])
    monkeypatch.setattr("charlm.generate.familiar.MOST_ARCS", 10)
    names = model.generate(10_000, seed=0)
    assert model.proposal.familiar(3).automaton.order == 3
    assert model.proposal.seen.cover(model.alphabet.encode(names), 3).mean() > 0.95


@pytest.mark.parametrize(
    ("option", "capitals", "small"),
    [("prefix", "ΧΡΙΣ", "χρισ"), ("suffix", "Σ", "ς")],
)
def test_a_capital_sigma_is_final_in_a_suffix_and_not_in_a_prefix(
    option, capitals, small
):
    model = charlm.NGram(3).fit(charlm.datasets.load("first-names", locale="el_GR"))
    names = model.generate(5, seed=0, **{option: capitals})
    assert names == model.generate(5, seed=0, **{option: small})


@pytest.mark.parametrize(("piece", "small"), [("ΠΟΥΛΟΣ", "πουλος"), ("ΤΑΣ", "τασ")])
def test_a_piece_to_contain_may_end_in_either_sigma(piece, small):
    model = charlm.NGram(4).fit(charlm.datasets.load("last-names", locale="el_GR"))
    names = model.generate(20, seed=0, contains=piece)
    assert all(piece in name.upper() for name in names)
    assert sum(small in name.lower() for name in names) >= 3


@pytest.mark.parametrize(
    ("pattern", "message"),
    [("ad", "only 1 that the model can make to fit"), ("ada", "none: .* all are in")],
)
def test_a_shortfall_blames_the_list_only_if_it_took_something(pattern, message):
    with pytest.raises(ValueError, match=message):
        charlm.NGram(2).fit(["ada", "anna"]).generate(2, pattern=pattern)


@pytest.mark.parametrize(
    ("name", "prefix"),
    [("Χριστος", "ΧΡΙΣ"), ("Νίκος", "Νίκο"), ("Weiß", "Wei"), ("Yıldız", "Y")],
)
def test_a_completion_is_spelled_as_the_list_spells_it(name, prefix):
    model = charlm.NGram(8).fit([name, "Anna"], [9, 1])
    assert model.alphabet.case == "Capitalised"
    assert model.complete(prefix, 1) == [name]
    assert next(iter(model.next_probs(prefix))) == name[len(prefix)]
