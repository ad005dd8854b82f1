"""Constraints, preferences, completion, and requests that cannot be met."""

import itertools
import random
import re
from collections import Counter

import numpy as np
import pytest
from faker import Faker
from rapidfuzz.distance import Levenshtein
from reference import fits

import charlm
from charlm import AddK, LogLinearLM, NGram
from charlm.generate import guide
from charlm.generate.constraints import Constraints
from charlm.text.alphabet import Alphabet


def trigrams(name):
    text = f"^{name.lower()}$"
    return {text[i : i + 3] for i in range(len(name))}


def test_names_are_typical_of_the_list(names):
    made = NGram().fit(names).generate(200, seed=0)
    assert set().union(*map(trigrams, made)) <= set().union(*map(trigrams, names))
    assert min(map(len, names)) <= min(map(len, made))
    assert max(map(len, made)) <= max(map(len, names))
    assert all(name == name.capitalize() for name in made)


def test_preferences_give_way_on_a_tiny_list():
    made = NGram().fit(["anna", "ugo"]).generate(20, seed=0)
    assert len(set(made) - {"anna", "ugo"}) == 20


def test_asking_for_more_than_exist_says_how_many_do():
    model = NGram(2, AddK(0)).fit(["abc", "dbe"])
    assert sorted(model.generate(2, seed=0)) == ["abe", "dbc"]
    with pytest.raises(ValueError, match="only 2"):
        model.generate(3, seed=0)


def test_running_text_is_refused_by_name(names):
    with pytest.raises(ValueError, match="running text"):
        NGram(3).fit([" ".join(names * 3)]).generate()


TINY = ["ab", "bb", "abba", "a", "bab", "aab"]
STRINGS = [
    "".join(letters) for n in range(13) for letters in itertools.product("ab", repeat=n)
]
REQUESTS = [
    ({"prefix": "bbb"}, "bbb.*"),
    ({"suffix": "aa", "min_length": 4}, "..+aa"),
    ({"contains": ["aa", "bb"], "max_length": 6}, "(?=.*aa)(?=.*bb).{,6}"),
    ({"exclude": ["ab", "ñ"]}, "(?!.*ab).*"),
    ({"pattern": "^(ab|B)+a?$"}, "(ab|b)+a?"),
    ({"pattern": r"[^a]\w{1,2}", "suffix": "a"}, "b.?a"),
]


def fit_to_enumeration(model, options, regex, n=20_000):
    strings = [string for string in STRINGS if re.fullmatch(regex, string)]
    drawn = Counter(model.sample(n, seed=0, **options))
    probs = np.exp(model.log_prob(strings))
    assert all(re.fullmatch(regex, string) for string in drawn)
    observed = np.array([drawn[string] for string in strings])
    return observed, probs / probs.sum() * observed.sum()


@pytest.mark.parametrize(("options", "regex"), REQUESTS)
@pytest.mark.parametrize(
    "model",
    [NGram(0), NGram(1), NGram(2, AddK(0)), NGram(3, AddK(0.1)), NGram(5)],
    ids=repr,
)
def test_constrained_draws_fit_the_conditional_distribution(model, options, regex):
    assert fits(*fit_to_enumeration(model.fit(TINY), options, regex))


FRAMED = [  # each ends as it began, which a low order cannot learn
    "".join([*row, row[0]])
    for row in np.random.default_rng(0).choice(list("ab"), (200, 5))
]


@pytest.fixture(scope="module")
def steered_models():
    return {
        "log-linear": LogLinearLM().fit(FRAMED),
        "large": NGram(6).fit(FRAMED),
        "mixture": charlm.mix([NGram(6).fit(FRAMED), NGram(2).fit(TINY)], [0.7, 0.3]),
    }


@pytest.fixture(params=["log-linear", "large", "mixture"])
def steered(request, steered_models, monkeypatch):
    if request.param != "log-linear":
        monkeypatch.setattr(guide, "MOST_GUIDE_ARCS", 150)
    return steered_models[request.param]


@pytest.mark.parametrize(
    ("options", "regex"),
    [
        ({"pattern": ".{4}a."}, ".{4}a."),
        ({"suffix": "ab", "max_length": 8}, ".{,6}ab"),
        ({"prefix": "b", "exclude": "aaa", "max_length": 8}, "(?!.*aaa)b.{,7}"),
    ],
)
def test_steered_draws_fit_the_conditional_distribution(steered, options, regex):
    assert fits(*fit_to_enumeration(steered, options, regex))


def test_steered_draws_are_independent(steered):
    """Draws from one shared pool would repeat each other more often than by chance."""
    strings = [string for string in STRINGS if len(string) == 12]
    probs = np.exp(steered.log_prob(strings))
    probs /= probs.sum()
    n = 4000
    expected = np.sum(1 - (1 - probs) ** n)
    drawn = steered.sample(n, min_length=12, max_length=12, seed=0)
    assert abs(len(set(drawn)) - expected) < 2 * np.sqrt(expected)


def test_steering_drops_a_dead_end_of_the_model(monkeypatch):
    monkeypatch.setattr(guide, "MOST_GUIDE_ARCS", 12)
    model = NGram(5, AddK(0)).fit(["abbab", "babaa", "aabba", "bbbab"])
    drawn = model.sample(200, suffix="a", max_length=6, seed=0)
    assert np.isfinite(model.log_prob(drawn)).all()


def test_steering_says_when_all_ends_are_dead():
    parts = [NGram(2, AddK(0)).fit([string]) for string in ("ab", "abb")]
    with pytest.raises(ValueError, match="above zero"):
        charlm.mix(parts).sample(suffix="ba", seed=0)


SYMBOLS = "\n.1Aab"
LEAVES = [
    *"aabbA1.ñ",
    *["[ab]", "[^a]", "[]a]", "[0-9.]", r"[^\W\d]", r"\w", r"\W", r"\d", r"\s", r"\S"],
    *[r"\.", r"\n", r"\x61", r"\u0062", r"\012", r"\N{FULL STOP}"],
    *[r"\101", r"\0", r"\U00000061", r"\D", r"\|", r"\^", r"\$", r"\\", r"\("],
    *["[^]a]", "[a-]", r"[\]\141]", r"[\b\d]", "[$^|]", "[(]", "}", "]", "{}", "\n"],
]
REPEATS = ["?", "*", "+", "{0}", "{2}", "{,2}", "{2,}", "{1,3}", "{,}", "{0,}"]


def random_sequence(rng, depth):
    parts = []
    for _ in range(rng.choice([0, 1, 1, 2, 2, 3])):
        if depth and rng.random() < 0.4:
            opening = rng.choice(["(", "(?:", f"(?P<g{rng.getrandbits(60)}>"])
            inside = [random_sequence(rng, depth - 1) for _ in range(rng.randint(1, 2))]
            parts.append(f"{opening}{'|'.join(inside)})")
        else:
            parts.append(rng.choice(LEAVES))
        if rng.random() < 0.5:
            parts.append(rng.choice(REPEATS) + rng.choice(["", "", "?"]))
    return "".join(parts)


def random_pattern(rng):
    alternatives = [
        rng.choice(["", "", "^", r"\A"])
        + random_sequence(rng, depth=2)
        + rng.choice(["", "", "$", r"\Z"])
        for _ in range(rng.randint(1, 2))
    ]
    flags = rng.choice(["", "", "(?i)", "(?s)", "(?am)", "(?u)(?i)"])
    text = flags + "|".join(alternatives)
    return rng.choice([text, re.compile(text, re.IGNORECASE | re.DOTALL)])


def accepted(constraints, symbols, longest):
    """Whether the acceptor takes each string of `all_strings(symbols, longest)`."""
    try:
        acceptor = constraints.acceptor(Alphabet(tuple(symbols)))
    except ValueError as error:
        if "there are 0" not in str(error):
            raise
        return [False] * len(all_strings(symbols, longest))
    ids = np.arange(1, len(symbols) + 1)
    states = np.array([0])
    verdicts = []
    for _ in range(longest + 1):
        verdicts += acceptor.accepting[states].tolist()
        states = acceptor.follow(states[:, None], ids).ravel()
    return verdicts


def all_strings(symbols, longest):
    return [
        "".join(string)
        for length in range(longest + 1)
        for string in itertools.product(symbols, repeat=length)
    ]


def test_all_of_the_pattern_syntax_agrees_with_python():
    rng = random.Random(0)
    strings = all_strings(SYMBOLS, 4)
    too_large = []
    for _ in range(2000):
        pattern = random_pattern(rng)
        try:
            verdicts = accepted(Constraints(pattern=pattern), SYMBOLS, 4)
        except ValueError as error:
            assert "over 2,000 states" in str(error), pattern
            too_large.append(pattern)
            continue
        matches = re.compile(pattern).fullmatch
        expected = [matches(string) is not None for string in strings]
        assert verdicts == expected, pattern
    assert len(too_large) < 5


SCRAPS = [
    *"ab|^$()[]{}*+?.,-1\\",
    *["(?:", "(?P<g>", "(?P=g)", "(?i)", "(?x)", "(?#", "(?=", "(?i:", "[^", "{2}"],
    *[r"\|", r"\A", r"\Z", r"\b", r"\1", r"\14", r"\141", r"\x6", "[[", "||", "--"],
]


@pytest.mark.filterwarnings("ignore::FutureWarning:test_generation")
def test_any_text_is_a_right_pattern_or_a_clear_error():
    rng = random.Random(0)
    strings = all_strings("1ab|", 3)
    n_compiled = 0
    for _ in range(6000):
        pattern = "".join(rng.choices(SCRAPS, k=rng.randint(1, 6)))
        try:
            verdicts = accepted(Constraints(pattern=pattern), "1ab|", 3)
        except ValueError as error:
            assert str(error).startswith("the pattern"), pattern
            continue
        n_compiled += 1
        expected = [re.fullmatch(pattern, string) is not None for string in strings]
        assert verdicts == expected, pattern
    assert n_compiled > 500


def test_pieces_mean_what_they_do_in_python():
    rng = random.Random(0)
    strings = all_strings("ab", 9)
    pieces = all_strings("ab", 5)[1:]
    for _ in range(300):
        prefix = rng.choice(["", "a", "ba"])
        suffix = rng.choice(["", rng.choice(pieces)])
        contains = rng.sample(pieces, rng.randint(0, 2))
        exclude = rng.sample(pieces, rng.randint(0, 4))
        expected = [
            string.startswith(prefix)
            and string.endswith(suffix)
            and all(piece in string for piece in contains)
            and not any(piece in string for piece in exclude)
            for string in strings
        ]
        constraints = Constraints(prefix, suffix, contains, exclude)
        assert accepted(constraints, "ab", 9) == expected, constraints


def test_an_optional_group_can_be_drawn(names):
    drawn = NGram().fit(names).sample(200, pattern="mari(an)?a.*", seed=0)
    assert all(re.fullmatch("Mari(an)?a.*", name) for name in drawn)


@pytest.mark.parametrize(
    "pattern",
    [
        "a" * 2000,
        "(a?){1999}",
        "(){4000000000}",
        "((.?){20}){20}",
        ".*a.{9}",
        "(" * 100 + "a" + ")+" * 100,
        "(" * 100 + "a" + "|b)?" * 100,
    ],
    ids=lambda pattern: pattern[-16:],
)
def test_a_large_pattern_within_the_limits_compiles(pattern):
    assert Constraints(pattern=pattern).acceptor(Alphabet(("a", "b"))).accepting.any()


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("a{4000000000}", "over 2,000 states"),
        ("((a{,999}){,999}){,999}", "over 2,000 states"),
        (".*a.{20}", "over 2,000 states"),
        ("(" * 101 + ")" * 101, "nested too deeply"),
        ("(" * 999 + ")" * 999, "not a valid"),
    ],
    ids=lambda text: text[:16],
)
def test_a_pattern_past_the_limits_is_refused(pattern, message):
    with pytest.raises(ValueError, match=message):
        Constraints(pattern=pattern).acceptor(Alphabet(("a", "b")))


@pytest.mark.parametrize(
    "model", [NGram(1), NGram(3), NGram(2, AddK(0)), LogLinearLM()], ids=repr
)
@pytest.mark.parametrize("prefix", ["", "b", "abb"])
def test_complete_equals_brute_force(model, prefix):
    strings = [string for string in STRINGS if string.startswith(prefix)]
    best = np.sort(model.fit(TINY).log_prob(strings))[::-1]
    found = model.complete(prefix, 6)
    assert len(set(found)) == 6
    assert np.allclose(model.log_prob(found), best[:6], atol=1e-5)


@pytest.fixture(scope="module", params=[NGram, LogLinearLM])
def model(request, names):
    return request.param().fit(names)


@pytest.mark.parametrize(
    ("options", "regex"),
    [
        ({"pattern": "gu.{1,3}etta"}, "Gu.{1,3}etta"),
        ({"prefix": "ZQ"}, "Zq.*"),
        ({"suffix": "ò", "exclude": "a"}, "[^Aa]*ò"),
        ({"min_length": 25}, ".{25,}"),
        ({"max_length": 2}, ".{1,2}"),
        ({"prefix": "mariamariamaria"}, "Mariamariamaria.*"),
        (
            {"contains": "zz", "temperature": 0.7, "top_k": 8, "top_p": 0.99},
            "(?i).*zz.*",
        ),
    ],
)
def test_every_request_gets_new_distinct_matches(model, names, options, regex):
    made = model.generate(15, seed=0, **options)
    assert len(set(made) - set(names)) == 15
    assert all(re.fullmatch(regex, name) for name in made)
    assert made == model.generate(15, seed=0, **options)


def test_avoid_distance_and_a_second_model(model, names):
    first = model.generate(10, pattern="mar[aeiou]{2}", seed=0)
    avoid = map(str.upper, first)
    second = model.generate(10, pattern="mar[aeiou]{2}", avoid=avoid, seed=0)
    assert not set(first) & set(second)
    distant = model.generate(10, min_distance=3, seed=0)
    pairs = itertools.product(distant, names)
    assert min(Levenshtein.distance(a.lower(), b.lower()) for a, b in pairs) == 3
    german = NGram().fit(charlm.datasets.load("first-names", "de_DE"))
    assert german.score(model.generate(10, suits=german, seed=0)).percentile.min() >= 10


def test_distance_after_loading_needs_the_strings(model, tmp_path):
    model.save(tmp_path / "model")
    with pytest.raises(ValueError, match="with_strings"):
        charlm.load(tmp_path / "model").generate(min_distance=2)
    model.save(tmp_path / "model", with_strings=True)
    made = charlm.load(tmp_path / "model").generate(3, min_distance=2, seed=0)
    assert made == model.generate(3, min_distance=2, seed=0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prefix": "ma", "pattern": "lu.*"}, "prefix and pattern: there are 0"),
        ({"prefix": "maria", "max_length": 3}, "length 0 to 3.*there are 0"),
        ({"contains": "a", "exclude": "a"}, "there are 0"),
        ({"suffix": "ñ"}, "'ñ', which the model never saw"),
        ({"pattern": "mari[aeo]"}, "only 1: the model can make 3"),
        ({"pattern": "...", "n": 10**6}, "can make 17,576|only 17,576"),
        ({"pattern": "....", "n": 10**6}, "only 456,976 fit"),
        ({"top_k": 1}, "there (is|are) only"),
        ({"min_length": 5, "max_length": 4}, "more than max_length"),
        ({"max_length": 10**9}, "max_length must be"),
        ({"pattern": "a(?=b)"}, "look-ahead"),
        ({"pattern": r"(a)\1"}, "back-reference"),
        ({"pattern": r"\ba"}, "word boundary"),
        ({"pattern": "a^b"}, "anchor"),
        ({"pattern": r"a\|^b"}, "anchor"),
        ({"pattern": "[[:alpha:]]+"}, "POSIX class"),
        ({"pattern": re.compile(b"a")}, "must be a string"),
        ({"pattern": "*a"}, "not a valid"),
        ({"pattern": ".*a.{30}"}, "over 2,000 states"),
        ({"pattern": "(a{999}){999}"}, "over 2,000 states"),
        ({"pattern": "a" * 3000}, "at most 2,000 characters"),
        ({"temperature": 0}, "temperature"),
        ({"top_p": 2}, "top_p"),
        ({"start": "a"}, "no option 'start'"),
    ],
)
def test_an_impossible_request_says_why(model, options, message):
    with pytest.raises(ValueError, match=message):
        model.generate(**options)


def test_every_last_string_can_be_had(names):
    made = NGram().fit(names).generate(26 * 26, pattern="..", seed=0)
    assert len(set(made)) == 26 * 26


def test_a_zero_probability_is_not_a_dead_end():
    with pytest.raises(ValueError, match="probability zero"):
        NGram(2, AddK(0)).fit(["ab"]).sample(prefix="b")


def test_constraints_on_tokens():
    model = NGram(2).fit([["K", "AE", "T"], ["B", "AE", "D"], ["T", "IY"]])
    made = model.generate(
        5, prefix=["T"], contains=[["AE", "D"]], exclude=["K", "B"], seed=0
    )
    assert all(
        w[0] == "T" and "AE D" in " ".join(w) and not {"K", "B"} & set(w) for w in made
    )
    assert model.complete(["T", "IY"], 1) == [["T", "IY"]]
    with pytest.raises(ValueError, match="reads tokens"):
        model.generate(pattern="K.*")


def test_continuing_a_prompt(model):
    text = model.continue_text("Añ", 30, seed=0, top_p=0.9)
    assert text.startswith("Añ") and len(text) == 32
    assert text == model.continue_text("Añ", 30, seed=0, top_p=0.9)


def test_the_faker_provider_follows_its_seed_and_locale():
    def invent(locale):
        fake = Faker(locale)
        fake.add_provider(charlm.InventedNames)
        fake.seed_instance(1)
        return [fake.unique.invented_last_name() for _ in range(20)]

    for locale in ("de_DE", "ru_RU", "ja_JP", "zh_CN"):
        real = charlm.datasets.load("last-names", locale)
        assert invent(locale) == invent(locale) and not set(invent(locale)) & set(real)
        assert set("".join(invent(locale)).lower()) <= set("".join(real).lower())


@pytest.mark.parametrize("tail", ["", ".*"])
def test_a_string_too_unlikely_for_a_float_can_be_drawn(tail):
    model = charlm.NGram(2).fit(["ab", "bc", "cab"] * 50 + ["abc", "b"])
    assert np.exp(model.log_prob("a" * 500)) == 0
    (drawn,) = model.sample(1, pattern="a{500}" + tail, seed=0)
    assert drawn.startswith("a" * 500)


def test_strings_too_unlikely_for_a_float_keep_their_odds():
    model = charlm.NGram(2).fit(["ab", "bc", "cab"] * 50 + ["abc", "b"])
    log_probs = model.log_prob([first + "a" * 500 for first in "bc"])
    share_of_b = np.exp(log_probs[0] - np.logaddexp(*log_probs))
    drawn = model.sample(2000, pattern="[bc]a{500}", seed=0)
    drawn_share = np.mean([string[0] == "b" for string in drawn])
    assert drawn_share == pytest.approx(share_of_b, abs=0.015)
