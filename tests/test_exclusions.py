"""`exclude` and `avoid`, and the forms in which pieces and lists may be given."""

import io
import itertools
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from rapidfuzz.distance import Levenshtein
from reference import fits

import charlm
from charlm import LogLinearLM, NGram
from charlm.generate import acceptor
from charlm.generate.words import NO_WORD, Trie, bare, lacking_all, shortest_held
from charlm.text.alphabet import Alphabet


def all_strings(symbols, lengths):
    return ["".join(s) for n in lengths for s in itertools.product(symbols, repeat=n)]


@pytest.fixture(scope="module")
def model(names):
    return NGram().fit(names)


@pytest.mark.parametrize(
    ("word", "string", "is_held"),
    [
        ("darn", "Darnton", True),
        ("DÀRN", "adarna", True),
        ("darn", "Da\N{COMBINING GRAVE ACCENT}rn", True),
        ("darn", "\N{FULLWIDTH LATIN SMALL LETTER D}arn", True),
        ("ass", "Maße", True),
        ("lodz", "Łódź", True),
        ("SIK", "ışık", True),
        ("ΑΡΗΣ", "άρης", True),
        ("darn", "Dar n", False),
        ("カス", "ガス", False),
        ("가", "각", False),
        ("कल", "कुल", False),
    ],
)
def test_case_and_accents_are_ignored_and_nothing_else(word, string, is_held):
    alphabet = NGram(1, case="keep").fit([string, word]).alphabet
    held = shortest_held(Trie([word], alphabet), alphabet.encode([string]))
    assert (held[0] != NO_WORD) == is_held


def test_the_trie_and_the_acceptor_agree_with_python():
    rng = random.Random(0)
    alphabet = Alphabet(tuple("Aasß\N{COMBINING DOUBLE OVERLINE}"))
    strings = all_strings(alphabet.symbols, [4])
    stream = alphabet.encode(strings)
    for _ in range(200):
        words = rng.sample(all_strings("àSx", range(1, 5)), rng.randint(1, 12))
        banned = list(map(bare, words))
        clean = [not any(word in s for word in banned) for s in map(bare, strings)]
        held = shortest_held(Trie(words, alphabet), stream)
        assert (held == NO_WORD).tolist() == clean
        lacking = lacking_all(words, alphabet)
        states = np.zeros(len(strings), int)
        for symbols in stream.reshape(-1, 5).T[:-1]:
            states = lacking.follow(states, symbols)
        assert lacking.accepting[states].tolist() == clean


@pytest.mark.parametrize("options", [{}, {"suffix": "a"}, {"min_length": 4}])
@pytest.mark.parametrize("words", [["BBB"], ["àb", "cc"], ["b", "aa", "cac"]])
def test_draws_without_the_words_are_exact(words, options):
    model = NGram(3).fit(["ab", "bb", "abca", "ca", "bac", "aab"])
    strings = [
        string
        for string in all_strings("abc", range(options.get("min_length", 0), 8))
        if string.endswith(options.get("suffix", ""))
        and not any(bare(word) in string for word in words)
    ]
    drawn = model.sample(10_000, exclude=words, seed=0, **options)
    counts = Counter(string for string in drawn if len(string) < 8)
    assert set(counts) <= set(strings)
    probs = np.exp(model.log_prob(strings))
    observed = np.array([counts[string] for string in strings])
    assert fits(observed, probs / probs.sum() * observed.sum())


@pytest.mark.parametrize(
    ("kind", "options"),
    [(NGram, {}), (NGram, {"min_length": 14}), (LogLinearLM, {"prefix": "ma"})],
)
def test_ten_thousand_words(names, kind, options):
    runs = all_strings("aeioulmnrst", [3, 4])
    words = {word.upper() for word in random.Random(0).sample(runs, 10_000)}
    model = kind().fit(names[::4])
    made = model.sample(50, exclude=words, seed=0, **options)
    made += model.generate(20, exclude=words, seed=0, **options)
    assert len(made) == 70
    texts = [bare(name).upper() for name in made]
    assert not {s[i : i + n] for s in texts for i in range(99) for n in (3, 4)} & words


def test_a_common_word_among_many_is_built_in(model, names):
    made = model.generate(10, exclude=[*names, *"aeio"], min_length=8, seed=0)
    assert set(bare("".join(made))).isdisjoint("aeio")
    with pytest.raises(ValueError, match="prefix and exclude: there are 0"):
        model.sample(prefix="Maria", exclude=names)


def test_a_search_with_no_room_for_its_words_ends(model, monkeypatch):
    monkeypatch.setattr(acceptor, "MOST_PATTERN_STATES", 4)
    pairs = all_strings(model.alphabet.symbols, [2])
    with pytest.raises(ValueError, match="rules out nearly all"):
        model.sample(exclude=pairs, min_length=2, max_length=3)


def test_avoid_and_min_distance_ignore_case(names):
    model = NGram(case="keep").fit(names)
    first = model.generate(10, pattern="Mar[aeiou]{2}", seed=0)
    shouted = [name.upper() for name in first]
    second = model.generate(10, pattern="Mar[aeiou]{2}", avoid=shouted, seed=0)
    assert not set(first) & set(second)
    made = model.generate(20, prefix="mar", max_length=5, min_distance=2, seed=0)
    pairs = itertools.product(made, names)
    assert min(Levenshtein.distance(a.lower(), b.lower()) for a, b in pairs) == 2


FORMS = {
    "tuple": tuple,
    "set": set,
    "iterator": iter,
    "array": np.array,
    "series": lambda words: pd.Series(words, index=range(5, 5 + len(words))),
    "counter": Counter,
    "text": "\n".join,
    "lines": lambda words: [f"{word}\r\n" for word in words],
    "file": lambda words: io.StringIO("\ufeff" + " \n\n".join(words)),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("option", ["avoid", "exclude", "contains"])
def test_any_collection_means_its_strings(model, option, form):
    usual = model.generate(5, seed=0)
    words = ["ll", "o"] if option == "contains" else usual
    made = model.generate(5, seed=0, **{option: FORMS[form](words)})
    if option == "contains":
        assert all("ll" in name and "o" in name.lower() for name in made)
    else:
        assert made == model.generate(5, seed=0, **{option: words})
        assert not set(made) & set(usual)


@pytest.mark.parametrize("option", ["avoid", "exclude"])
@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("taken.txt", r"read_strings\('taken.txt'\)"),
        ("lists/taken", "not a file"),
        ("present", "not a file"),
        (Path("taken"), "not a file"),
        ([Path("taken")], "needs one in place of"),
        ("darn, heck", "as a list"),
        (pd.DataFrame({"word": ["a"]}), "one column"),
        (pd.Series(["a", None]), "needs one in place of"),
        (io.BytesIO(b"darn\n"), "needs one in place of"),
        ([["a", "b"]], "reads strings"),
        (b"darn", "not bytes"),
        (0, "not int"),
    ],
)
def test_a_slip_is_refused(model, option, given, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("present").touch()
    if isinstance(given, io.BytesIO):
        given.seek(0)
    with pytest.raises(ValueError, match=message):
        model.generate(**{option: given})


def test_an_open_table_is_not_taken_for_lines(model, tmp_path):
    path = tmp_path / "taken.csv"
    path.write_text("name,count\nanna,3\n")
    with path.open() as file, pytest.raises(ValueError, match="read_strings"):
        model.generate(avoid=file)


def test_a_string_in_a_list_is_only_itself():
    model = NGram(2).fit(["a.com", "b.org", "ab.com"])
    assert not any("b.com" in s for s in model.sample(200, exclude=["b.com"], seed=0))
    assert all("b.com" in s for s in model.sample(20, contains="b.com", seed=0))
    spaced = NGram(2).fit(["a b", "b a"])
    assert " " not in "".join(spaced.sample(50, exclude=" ", seed=0))


@pytest.mark.parametrize("given", [["a", "b"], pd.Series(["a"]), Path("a"), 0, b"a"])
@pytest.mark.parametrize("option", ["prefix", "suffix"])
def test_a_prefix_or_suffix_is_one_string(model, option, given):
    with pytest.raises(ValueError, match=f"{option} needs one"):
        model.sample(**{option: given})


@pytest.fixture(scope="module")
def sounds():
    words = ["K AH T", "B IH T", "T AH B", "K IH K", "B AE D", "AH IH", "D AE T"]
    return NGram(2).fit([word.split() for word in words])


def spoken(model, **options):
    return [f" {' '.join(word)} " for word in model.sample(300, seed=0, **options)]


@pytest.mark.parametrize(
    "given",
    [["AH", "IH"], [["AH"], "ih"], {"AH", "IH"}, "AH\nIH", np.array(["AH", "IH"])],
)
def test_each_listed_token_is_excluded(sounds, given):
    heard = set("".join(spoken(sounds, exclude=given)).split())
    assert heard == {"K", "T", "B", "D", "AE"}


@pytest.mark.parametrize("run", ["K AH", ["K AH"], [["K", "AH"]]])
def test_a_run_of_tokens_is_one_piece(sounds, run):
    without = spoken(sounds, exclude=run)
    assert not any(" K AH " in word for word in without)
    assert {"K", "AH"} <= set("".join(without).split())
    assert all(" K AH " in word for word in spoken(sounds, contains=run))


@pytest.mark.parametrize("run", ["K AH", ["K AH"], ["K", "AH"], pd.Series(["K", "AH"])])
def test_a_prefix_or_suffix_of_tokens_is_a_run(sounds, run):
    assert all(word.startswith(" K AH ") for word in spoken(sounds, prefix=run))
    assert all(word.endswith(" K AH ") for word in spoken(sounds, suffix=run))


def test_contains_does_not_guess_what_a_flat_list_means(sounds):
    with pytest.raises(ValueError, match="could mean two things"):
        sounds.sample(contains=["K", "AH"])
    assert all(" K " in word for word in spoken(sounds, contains=["K"]))


def test_avoided_tokens_in_any_form(sounds):
    options = {"prefix": "K AH", "min_length": 3, "max_length": 3, "seed": 0}
    made = sounds.generate(6, **options)
    for given in (["K", "AH", "B"], "k ah b", ["K AH B"], [["K", "AH", "B"]]):
        rest = sounds.generate(5, avoid=given, **options)
        assert sorted([*rest, ["K", "AH", "B"]]) == sorted(made)
        with pytest.raises(ValueError, match="only 5"):
            sounds.generate(6, avoid=given, **options)


def test_a_mixture_excludes_too(model):
    german = NGram().fit(charlm.datasets.load("first-names", "de_DE"))
    made = charlm.mix([model, german]).generate(50, exclude=["U", "an"], seed=0)
    assert not any("u" in name or "an" in name for name in map(bare, made))
