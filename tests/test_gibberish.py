"""The gibberish detector: junk in its list, repetition, accents, and every route."""

import itertools
import json
import random
import string
import unicodedata
import zipfile
from pathlib import Path

import numpy as np
import pytest

import charlm
from charlm import GibberishDetector, LogLinearLM, NGram
from charlm.lm.detection import learning
from charlm.lm.detection.repetition import count_repeated
from charlm.lm.detection.screening import find_junk
from charlm.lm.ngram_fitting import count_batches
from charlm.text import sampling
from charlm.text.batches import even_sample
from charlm.text.corpus import WeightedStrings

ROWS = ["qwertyuiop", "asdfghjkl", "zxcvbnm"]
PROBES = ["Bellotti", "HÉLÈNE", "xkqzt", "Lalalala", "12345", "Ж", ""]


def typed(rng, keys, shortest, longest):
    return "".join(rng.choices(keys, k=rng.randint(shortest, longest)))


JUNK = {
    "eight letters": lambda rng: typed(rng, string.ascii_lowercase, 8, 8),
    "any length": lambda rng: typed(rng, string.ascii_lowercase, 3, 20),
    "mashing": lambda rng: typed(rng, rng.choice(ROWS), 5, 12),
    "digits": lambda rng: typed(rng, string.digits, 3, 10),
    "stock": lambda rng: rng.choice(["asdf", "xxxx", "n/a", "N/A", "-", "qwerty"]),
}


def junk(kind, n, seed=0):
    rng = random.Random(seed)
    return [JUNK[kind](rng) for _ in range(n)]


@pytest.fixture(scope="module")
def surnames():
    return charlm.datasets.load("last-names", locale="it_IT")


@pytest.fixture(scope="module")
def halves(surnames):
    """Distinct names from one source: some to learn from, and more that are new."""
    draws = sorted(set(NGram(3).fit(surnames).sample(9_000, seed=0, max_length=14)))
    return charlm.split(draws, (0.4, 0.6))


@pytest.fixture(scope="module")
def dirty(surnames):
    return surnames + [entry for kind in JUNK for entry in junk(kind, 10)]


@pytest.fixture(scope="module")
def detector(dirty):
    return GibberishDetector().fit(dirty)


@pytest.mark.parametrize("share", [0.005, 0.05])
@pytest.mark.parametrize("kind", JUNK)
def test_junk_in_the_list_changes_neither_rate(halves, kind, share):
    train, new = halves
    fitted = GibberishDetector().fit(train + junk(kind, round(share * len(train))))
    assert fitted.predict(junk("eight letters", 500, seed=1)).mean() > 0.95
    assert fitted.predict(junk(kind, 500, seed=1)).mean() > 0.9
    assert 0.004 < fitted.predict(new).mean() < 0.018


def test_a_short_list_with_junk_still_catches(surnames):
    caught = []
    for seed in range(8):
        train = random.Random(seed).sample(surnames, 150)
        fitted = GibberishDetector().fit(train + junk("eight letters", 3, seed))
        caught.append(fitted.predict(junk("eight letters", 200, seed=99)).mean())
    assert np.mean(caught) > 0.9


def test_p_values_of_new_real_names_are_uniform(halves):
    train, new = halves
    p_values = GibberishDetector().fit(train).p_values(new)
    for level in (0.01, 0.05, 0.2, 0.5):
        error = np.sqrt(level * (1 - level) * (1 / len(train) + 1 / len(new)))
        assert abs((p_values <= level).mean() - level) < 3 * error


def test_rare_lengths_are_not_picked_on(halves):
    train, new = halves
    usual = [name for name in train if len(name) > 5]
    short = [name for name in train + new if 3 <= len(name) <= 4]
    assert (NGram().fit(usual).score(short).percentile <= 1).mean() > 0.03
    fitted = GibberishDetector().fit(usual)
    assert fitted.predict(short).mean() < 0.02
    assert fitted.predict("")


def test_a_clean_list_and_a_list_of_numbers_are_kept(halves):
    assert find_junk([name.lower() for name in halves[0]]).mean() < 0.002
    postcodes = sorted(set(junk("digits", 500)))
    assert find_junk(postcodes).mean() < 0.01
    assert GibberishDetector().fit(postcodes).predict("abcde")


def test_repetition_is_flagged_but_doubling_is_not(names):
    fitted = GibberishDetector().fit(names)
    repeats = ["a" * 40, "aaa", "lalala", "Ma" * 9, "anna anna anna", "Mariaaaaaaaa"]
    assert fitted.predict(repeats).all()
    assert not fitted.predict(["Lulu", "Nana", "Gigi", "Barbara", "Bora Bora"]).any()
    doubled = ["Lulu", "Bora Bora", "Walla Walla", "Baden-Baden", "Mississippi"]
    assert not count_repeated(doubled)[0].any()


@pytest.mark.parametrize("read", [str, str.split], ids=["characters", "tokens"])
def test_repeated_words_are_flagged(read):
    words = ["the", "the", "a", "cat", "dog", "sat", "on", "mat", "ran", "to", "my"]
    rng = random.Random(0)
    lines = [" ".join(rng.sample(words, rng.randint(3, 8))) for _ in range(400)]
    fitted = GibberishDetector().fit(map(read, lines))
    probes = ["the the the", "the " * 30, "the cat the cat the cat", "the cat sat"]
    assert fitted.predict(list(map(read, probes))).tolist() == [True] * 3 + [False]


def test_repetition_passes_where_it_is_usual(surnames):
    laughs = [a + b for a in "bdfhjklmnprstvwz" for b in "aeiou"]
    entries = [laugh * times for laugh in laughs for times in (3, 4, 5, 6)]
    train, new = charlm.split(surnames[:600] + entries, (0.7, 0.3))
    assert GibberishDetector().fit(train).predict(new).mean() < 0.03


def test_repeats_are_counted_as_a_plain_search_counts_them():
    def plainly(line):
        repeats = set()
        for period, start in itertools.product(range(1, 5), range(len(line))):
            stop = start + period
            while stop < len(line) and line[stop] == line[stop - period]:
                stop += 1
            if stop - start >= 3 * period - (period >= 3):
                repeats.update(range(start + period, stop))
        return len(repeats)

    rng = random.Random(0)
    lines = [typed(rng, "ab", 0, 12) for _ in range(2_000)]
    assert count_repeated(lines)[0].tolist() == list(map(plainly, lines))


SPELLINGS = {
    "Helene": ["Hélène", unicodedata.normalize("NFD", "Hélène"), "HÉLÈNE", "helene"],
    "Soren": ["Søren", "SØREN"],
    "Michal": ["Michał"],
    "Rossi": ["Roßi", "ROSSI"],
    "D'Amico": ["D’Amico"],
}


@pytest.mark.parametrize("plain", SPELLINGS)
def test_accents_and_case_change_nothing(detector, plain):
    assert set(detector.p_values(SPELLINGS[plain])) == {detector.p_values(plain)}


def test_a_list_with_accents_accepts_names_without():
    polish = charlm.datasets.load("last-names", locale="pl_PL")
    fitted = GibberishDetector().fit(polish)
    assert fitted.p_values("Golebiowski") == fitted.p_values("Gołębiowski") > 0.1


@pytest.mark.parametrize("kind", [NGram, LogLinearLM])
def test_a_model_that_was_told_to_keep_case_does(names, kind):
    fitted = GibberishDetector(model=kind(case="keep")).fit(names)
    assert fitted.predict(["Marietta", "mARIETTA"]).tolist() == [False, True]


def test_every_route_from_a_list_gives_the_same_p_values(detector, dirty, tmp_path):
    detector.save(tmp_path / "detector")
    loaded = charlm.load(tmp_path / "detector")
    model = NGram().fit(dirty)
    model.save(tmp_path / "model", with_strings=True)
    distinct, counts = np.unique(dirty, return_counts=True)
    routes = [
        loaded,
        GibberishDetector(0.05, loaded.model),
        GibberishDetector(model=model),
        GibberishDetector(model=charlm.load(tmp_path / "model")),
        GibberishDetector().fit(dirty[::-1]),
        GibberishDetector().fit(distinct.tolist(), counts),
    ]
    for route in routes:
        assert route.p_values(PROBES).tolist() == detector.p_values(PROBES).tolist()
    assert "1" in model.alphabet.symbols  # the caller's model is as it was


def test_summed_batched_and_whole_fits_agree_on_a_long_list(dirty, monkeypatch):
    monkeypatch.setattr(sampling, "SAMPLE_SYMBOLS", 6_000)
    monkeypatch.setattr(learning, "ENOUGH_SYMBOLS", 4_000)
    monkeypatch.setattr(learning, "ENOUGH_STRINGS", 200)
    entries = [entry.lower() for entry in dirty] * 2
    whole = GibberishDetector(model=NGram(3)).fit(entries)
    total = NGram(3).fit(entries[:700]) + NGram(3).fit(entries[700:])
    batches = [WeightedStrings(entries[start::5]) for start in range(5)]
    batched = NGram(3)
    batched.adopt(count_batches(batched.requested, even_sample(batches), batches))
    assert not batched.record.is_complete
    assert whole.model.record.n_distinct < 600
    for model in (total, batched):
        p_values = GibberishDetector(model=model).p_values(PROBES)
        assert p_values.tolist() == whole.p_values(PROBES).tolist()


def test_a_model_without_its_strings_still_serves(halves, tmp_path):
    train, new = halves
    NGram().fit(train + junk("eight letters", 50)).save(tmp_path / "model")
    fitted = GibberishDetector(model=charlm.load(tmp_path / "model"))
    assert fitted.predict(junk("eight letters", 500, seed=1)).mean() > 0.9
    assert fitted.predict(new).mean() < 0.018
    probes = ["La" * 9, "Bëllòtti", "BELLOTTI"]
    assert fitted.predict(probes).tolist() == [True, False, False]

    fitted.save(tmp_path / "detector")
    loaded = charlm.load(tmp_path / "detector")
    assert loaded.p_values(PROBES).tolist() == fitted.p_values(PROBES).tolist()


def test_a_detector_of_format_1_keeps_its_answers_when_saved_again(tmp_path):
    old = charlm.load(Path(__file__).parent / "models" / "gibberish.1.charlm")
    expected = (old.model.score(PROBES).percentile / 100).tolist()
    old.save(tmp_path / "again")
    assert old.p_values(PROBES).tolist() == expected
    assert charlm.load(tmp_path / "again").p_values(PROBES).tolist() == expected


@pytest.mark.parametrize("damage", [{"standard": "other"}, {"n_strings": -1}])
def test_a_damaged_standard_is_refused(detector, tmp_path, damage):
    detector.save(tmp_path / "good")
    with (
        zipfile.ZipFile(tmp_path / "good") as good,
        zipfile.ZipFile(tmp_path / "bad", "w") as bad,
    ):
        for name in good.namelist():
            data = good.read(name)
            if name == "header.json":
                data = json.dumps(json.loads(data) | damage)
            bad.writestr(name, data)
    with pytest.raises(ValueError, match="damaged"):
        charlm.load(tmp_path / "bad")


@pytest.mark.parametrize("source", ["list.txt", "detector", "whole", "bare"])
def test_the_command_line_flags_what_python_flags(cli, detector, dirty, source):
    Path("list.txt").write_text("\n".join(dirty), encoding="utf-8")
    detector.save("detector")
    model = NGram().fit(dirty)
    model.save("whole", with_strings=True)
    model.save("bare")
    if source == "bare":
        detector = GibberishDetector(model=charlm.load("bare"))
    probes = [*PROBES[:-1], *junk("any length", 100, seed=1), *dirty[::20]]
    words = ["score", source, "--false-alarm", 0.01, "--format", "json"]
    rows = json.loads(cli(*words, stdin="\n".join(probes)).out)
    assert [row["gibberish"] for row in rows] == detector.predict(probes).tolist()


@pytest.mark.parametrize("size", [110, 300])
def test_new_surnames_of_one_character_pass(size):
    surnames = sorted(set(charlm.datasets.load("last-names", "zh_CN")))
    random.Random(0).shuffle(surnames)
    fitted = GibberishDetector().fit(surnames[:size])
    assert fitted.predict(surnames[size:]).mean() < 0.02
    assert fitted.predict(["asdfgh", "王王王"]).all()
