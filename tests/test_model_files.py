"""A saved model is never lost, and a bad file is named as such."""

import json
import os
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
import released
from hypothesis import given
from hypothesis import strategies as st

import charlm
from charlm import NGram

ANSWERS = json.loads(Path(__file__).with_name("released_answers.json").read_text())


@pytest.fixture
def saved(tmp_path, names):
    NGram(3).fit(names[:40]).save(tmp_path / "names.charlm")
    return tmp_path / "names.charlm"


def rewrite(path, change, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    header = json.loads(members["header.json"])
    change(header, members)
    members["header.json"] = json.dumps(header)
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, data in members.items():
            archive.writestr(name, data)


@pytest.mark.parametrize("name", ANSWERS)
def test_a_released_file_opens_whole(name):
    model = charlm.load(released.FOLDER / name, {"features": released.last_letter})
    assert np.allclose(
        released.KINDS[name.split(".")[0]][1](model).ravel(), ANSWERS[name], atol=1e-5
    )


def test_a_released_model_still_knows_its_training_strings():
    assert not set(
        charlm.load(released.FOLDER / "ngram.1.charlm").generate(100, seed=0)
    ) & set(released.WORDS)


@given(
    st.lists(st.text(max_size=6), min_size=1).filter(any),
    st.integers(0, 5),
    st.booleans(),
)
def test_any_model_comes_back_the_same(tmp_path_factory, strings, order, as_tokens):
    path, strings = (
        tmp_path_factory.getbasetemp() / "any",
        [list(s) for s in strings] if as_tokens else strings,
    )
    model = NGram(order).fit(strings)
    model.save(path)
    assert charlm.load(path).score(strings).equals(model.score(strings))


def test_a_kill_during_a_save_leaves_the_old_file(saved):
    before = saved.read_bytes()
    program = (
        "import charlm, os; os.fsync = lambda _: os._exit(9); "
        "charlm.NGram(2).fit(['ugo']).save(os.sys.argv[1])"
    )
    assert subprocess.run([sys.executable, "-c", program, saved]).returncode == 9
    assert saved.read_bytes() == before


def test_a_file_does_not_list_the_training_strings(saved, names):
    assert not any(
        name.lower().encode() in saved.read_bytes().lower()
        for name in names[:40]
        if len(name) > 4
    )


def test_a_loaded_model_keeps_its_settings_and_still_adds(tmp_path):
    NGram(2, alphabet="abc", case="keep").fit(["ab"]).save(tmp_path / "model")
    loaded = charlm.load(tmp_path / "model")
    whole = NGram(2, alphabet="abc", case="keep").fit(["ab", "ab"])
    assert (loaded + loaded).log_prob("c") == whole.log_prob("c")
    with pytest.raises(ValueError, match="'A' is not in"):
        loaded.fit(["Ab"])


def test_a_failed_save_leaves_the_old_file(saved, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(ValueError, match="No space left"):
        NGram(2).fit(["ugo"]).save(saved)
    assert saved.read_bytes() == before and list(saved.parent.iterdir()) == [saved]


def test_saving_follows_a_link_and_keeps_a_file_private(saved):
    saved.chmod(0o600)
    link = saved.with_name("link")
    link.symlink_to(saved)
    NGram(2).fit(["ugo"]).save(link)
    assert (
        link.is_symlink()
        and charlm.load(saved).order == 2
        and saved.stat().st_mode & 0o777 == 0o600
    )


@pytest.mark.parametrize("content", [b"", b"anna\nugo\n", pickle.dumps({"order": 3})])
def test_a_foreign_file(saved, content):
    saved.write_bytes(content)
    with pytest.raises(ValueError, match="not a charlm model"):
        charlm.load(saved)


def test_a_missing_file_or_folder(tmp_path):
    with pytest.raises(ValueError, match="No such file"):
        charlm.load(tmp_path / "absent")
    with pytest.raises(ValueError, match="No such file"):
        NGram(2).fit(["ugo"]).save(tmp_path / "absent" / "model")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda header, members: header.update(version=99), "version 99.*upgrade"),
        (
            lambda header, members: header.update(kind="transformer"),
            "'transformer': upgrade",
        ),
        (lambda header, members: header.update(order=9), "damaged"),
        (lambda header, members: header["arrays"].update(lengths="|O"), "damaged"),
        (lambda header, members: header["alphabet"].update(symbols=["a"]), "damaged"),
        (
            lambda header, members: members.update(
                {"2/symbol": members["2/symbol"][::-1]}
            ),
            "damaged",
        ),
    ],
)
def test_a_newer_or_inconsistent_file(saved, change, message):
    rewrite(saved, change)
    with pytest.raises(ValueError, match=message):
        charlm.load(saved)


def test_a_compressed_member_is_not_inflated(saved):
    rewrite(saved, lambda header, members: None, zipfile.ZIP_DEFLATED)
    with pytest.raises(ValueError, match="declares more data"):
        charlm.load(saved)


def test_any_damage_is_harmless_or_reported(saved):
    whole, expected = saved.read_bytes(), charlm.load(saved).log_prob("anna")
    for position in np.random.default_rng(0).integers(len(whole), size=200).tolist():
        flipped = (
            whole[:position] + bytes([whole[position] ^ 0x55]) + whole[position + 1 :]
        )
        for content in (whole[:position], flipped):
            saved.write_bytes(content)
            try:
                assert charlm.load(saved).log_prob("anna") == expected
            except ValueError as error:
                assert "damaged" in str(error) or "not a charlm model" in str(error)
