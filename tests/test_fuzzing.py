"""Mangled ARPA and model files open and work, or fail with one of our own errors.

CHARLM_FUZZ_ROUNDS sets a longer run.
"""

import json
import os
import random
import zipfile
from pathlib import Path

import pytest
from test_arpa import PRUNED

import charlm

ROUNDS = int(os.environ.get("CHARLM_FUZZ_ROUNDS", 100))
ODD_VALUES = [
    None,
    -1,
    0,
    2,
    10**30,
    1e308,
    float("nan"),
    "",
    "x",
    [],
    [[]],
    {},
    True,
    {"$function": ["f"]},
]
ODD_TEXT = [
    b"",
    b"\n",
    b"\t",
    b" ",
    b"\0",
    b"\xff",
    b"<s>",
    b"</s>",
    b"<unk>",
    b"nan",
    b"inf",
    b"9" * 30,
    b"\\2-grams:\n",
]


def mangled(data, rng):
    start = rng.randrange(len(data) + 1)
    piece = rng.choice(
        [*ODD_TEXT, rng.randbytes(1), data[rng.randrange(len(data) + 1) :][:20]]
    )
    return (
        data[:start]
        + piece
        + data[start + rng.choice([0, 1, 5, len(piece), len(piece)]) :]
    )


def with_an_odd_value(value, rng):
    if isinstance(value, dict | list) and value and rng.random() < 0.9:
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = with_an_odd_value(value[key], rng)
        return value
    return rng.choice(ODD_VALUES)


def use(model):
    if hasattr(model, "next_probs"):
        string = ["the"] if model.alphabet.tokens else "a"
        return repr(model), model.score(string), model.next_probs(string)
    if hasattr(model, "top_features"):
        return model.top_features()
    return (
        model.transform(["anna"])
        if hasattr(model, "transform")
        else model.predict(["anna"])
    )


def opens_or_is_named(open_file, path):
    try:
        model = open_file(path)
    except ValueError as error:
        assert path.name in str(error)
        return False
    try:
        use(model)
    except ValueError as error:  # a sound file of an odd model
        assert any(
            reason in str(error)
            for reason in ("closed alphabet", "held-out strings", "the rule")
        )
    return True


def test_arpa_files(tmp_path):
    rng, path, opened = random.Random(0), tmp_path / "fuzzed.arpa", 0
    for _ in range(3 * ROUNDS):
        path.write_bytes(mangled(PRUNED.encode(), rng))
        opened += opens_or_is_named(charlm.read_arpa, path)
    assert 0 < opened < 3 * ROUNDS


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # absurd weights overflow
@pytest.mark.parametrize(
    "original",
    sorted(Path(__file__).with_name("models").iterdir()),
    ids=lambda path: path.stem,
)
def test_model_files_with_valid_checksums(original, tmp_path):
    rng, path, opened = random.Random(0), tmp_path / "fuzzed.charlm", 0
    for _ in range(ROUNDS):
        with zipfile.ZipFile(original) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        if rng.random() < 0.5:
            members["header.json"] = json.dumps(
                with_an_odd_value(json.loads(members["header.json"]), rng)
            )
        else:
            name = rng.choice(list(members))
            members[name] = mangled(members[name], rng)
        with zipfile.ZipFile(path, "w") as archive:
            for name, data in members.items():
                archive.writestr(name, data)
        opened += opens_or_is_named(
            lambda path: charlm.load(path, {"features": lambda x, y: {}}), path
        )
    assert 0 < opened < ROUNDS
