"""`charlm generate`: blends, files of words to exclude, and clashing options."""

import json
from pathlib import Path

import pytest

import charlm
from charlm import NGram, mix


@pytest.fixture
def generate(cli, names):
    Path("names.txt").write_text("\n".join(names), encoding="utf-8")
    return lambda line, **options: cli("generate", *line.split(), **options)


def test_several_sources_are_blended(generate, names):
    surnames = charlm.datasets.load("last-names", "pl_PL")
    parts = [NGram(3).fit(names), NGram(3).fit(surnames)]
    parts[0].save("saved.charlm")
    expected = mix(parts, [0.7, 0.3]).generate(5, seed=0)
    for first in ("names.txt", "saved.charlm", "-"):
        line = f"{first} last-names --mix 7,3 --locale pl_PL --order 3 -n 5 --seed 0"
        assert generate(line, stdin="\n".join(names)).out.splitlines() == expected
    equal = generate("names.txt last-names --seed 0")
    assert equal.out == generate("names.txt last-names --mix 50%,50% --seed 0").out


@pytest.mark.parametrize("dataset", ["female-names", "male-names", "first-names"])
def test_a_locale_goes_to_the_source_that_has_one(generate, names, dataset):
    lists = [names, charlm.datasets.load(dataset, "fi_FI")]
    expected = mix(NGram().fit(each) for each in lists).generate(seed=0)
    result = generate(f"names.txt {dataset} --locale fi_FI --seed 0")
    assert result.out.splitlines() == expected


def test_a_saved_blend_is_a_source(generate, names):
    model = mix([NGram(2), NGram(4)]).fit(names)
    model.save("blend.charlm")
    assert generate("blend.charlm --seed 0").out.splitlines() == model.generate(seed=0)
    assert "already fitted" in generate("blend.charlm blend.charlm --order 2").err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("names.txt --mix 1", "two sources"),
        ("names.txt names.txt --mix 1,2,3", "each of the 2 sources"),
        ("names.txt names.txt --mix 1:2", "numbers with commas"),
        ("names.txt names.txt --mix 1,nan", "weights must be"),
        ("names.txt names.txt --locale pl_PL", "--locale goes with"),
        (r"names.txt C:\lists\a.txt", r"C:\lists\a.txt is neither"),
        ("- -", "only once"),
        ("--exclude bad.txt", "no such file"),
        ("--exclude lists/bad", "no such file"),
        ("-n 0 --length 5", "--number does not go with --length"),
        ("--plain --length 5", "--plain does not go with --length"),
        ("--exclude-word a --length 5", "--exclude-word does not go with --length"),
    ],
)
def test_mistakes_are_refused(generate, line, message):
    result = generate(line)
    assert (result.status, result.out) == (1, "")
    assert message in result.err


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("bad.txt", "name\n\nll\r\nrr\noh, dear\n"),
        ("bad.csv", "name\nll\nrr\n"),
        ("bad.json", json.dumps(["name", "ll", "rr"])),
    ],
)
def test_exclude_reads_a_file_whose_first_line_is_a_word(generate, name, text):
    Path(name).write_text(text)
    result = generate(f"names.txt --exclude {name} -n 300 --seed 0")
    assert f"from {name}" in result.err
    assert len(result.out.splitlines()) == 300
    assert "ll" not in result.out
    assert "rr" not in result.out
    assert generate(f"names.txt --exclude {name} --prefix name").status == 1


def test_a_word_that_is_also_a_file_means_both(generate):
    Path("ll").write_text("rr\n")
    both, word, file = (
        generate(f"names.txt {option} --plain -n 2000 --seed 0")
        for option in ("--exclude ll", "--exclude-word ll", "--exclude ./ll")
    )
    assert "both the word 'll' and" in both.err
    held = [("ll" in result.out, "rr" in result.out) for result in (both, word, file)]
    assert held == [(False, False), (False, True), (True, False)]


@pytest.mark.parametrize("word", ["-", "/", ".", "St.", "~nobody", "a" * 300])
def test_odd_words_are_not_files(generate, word):
    assert generate(f"names.txt --exclude {word}").status == 0


def test_each_line_is_one_sequence_of_tokens(generate):
    Path("sounds.txt").write_text("K AE T\nT AE K\nB AE T\nK IH T\nT IH B\nAE K T\n")
    Path("bad.txt").write_text("K AE\nB\n")
    line = "sounds.txt --layout tokens --plain -n 200 --seed 0 --exclude bad.txt"
    drawn = generate(line).out
    assert [piece in drawn for piece in ("K AE", "B", "K", "AE")] == [0, 0, 1, 1]
