"""The language-model commands."""

import csv
import io
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import charlm
from charlm.io import inputs
from charlm.text import batches

CHARLM = Path(sys.executable).with_name("charlm")


@pytest.fixture(autouse=True)
def list_file(tmp_path, names):
    (tmp_path / "names.txt").write_text("\n".join(names), encoding="utf-8")


def test_the_installed_command_prints_twenty_new_names(names):
    lines = subprocess.run(
        [CHARLM, "generate"], capture_output=True, text=True, check=True
    ).stdout.splitlines()
    assert len(lines) == len(set(lines) - set(names)) == 20


def test_every_kind_of_source_gives_the_same_names(cli, names):
    assert cli("train", "names.txt", "-o", "it.charlm")[:2] == (0, "")
    expected = charlm.NGram().fit(names).generate(5, seed=1)
    for source in ("first-names", "names.txt", "it.charlm", "-"):
        assert (
            cli(
                "generate", source, "-n", 5, "--seed", 1, stdin="\n".join(names)
            ).out.splitlines()
            == expected
        )
    assert (
        json.loads(cli("generate", "-n", 5, "--seed", 1, "--format", "json").out)
        == expected
    )


def test_train_takes_the_models_settings(cli):
    cli(
        "train",
        "names.txt",
        "-o",
        "m",
        "--order",
        2,
        "--smoothing",
        "add-k",
        "--k",
        0.5,
        "--case",
        "keep",
    )
    model = charlm.load("m")
    assert (model.order, model.smoothing, model.alphabet.case) == (
        2,
        charlm.AddK(0.5),
        "keep",
    )


def test_score_from_arguments_or_stdin(cli, names):
    result = cli("score", "names.txt", "maria", "niña", "--format", "json")
    assert json.loads(result.out) == charlm.NGram().fit(names).score(
        ["maria", "niña"]
    ).to_dict("records")
    assert (
        cli("score", "names.txt", "--format", "json", stdin="maria\r\nniña\n").out
        == result.out
    )


def test_explain_adds_up_to_the_score(cli, names):
    rows = list(
        csv.DictReader(
            io.StringIO(cli("explain", "names.txt", "Marqo", "--format", "csv").out)
        )
    )
    assert [row["symbol"] for row in rows] == [*"marqo·"]
    total = sum(float(row["surprise"]) for row in rows)
    assert total == pytest.approx(-charlm.NGram().fit(names).log_prob("marqo"))


def test_tokens(cli):
    Path("words.txt").write_text("K AE T\nB AE T\nK AE B\n")
    cli("train", "words.txt", "--layout", "tokens", "-o", "m")
    assert json.loads(cli("score", "m", "T AE B", "--format", "json").out)[0][
        "string"
    ] == ["T", "AE", "B"]
    assert set(cli("generate", "m", "-n", 3).out.split()) <= {"K", "AE", "T", "B"}


def test_evaluate_cross_validates_and_plots(cli, names):
    rows = json.loads(
        cli(
            "evaluate",
            "names.txt",
            "--max-order",
            3,
            "--plot",
            "a.png",
            "--format",
            "json",
        ).out
    )
    assert rows == charlm.cross_validate(
        [charlm.NGram(n) for n in (1, 2, 3)], names
    ).to_dict("records")
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


def test_evaluate_on_a_test_file(cli, names):
    Path("test.txt").write_text("Mariella\nUgolino\n")
    cli("train", "names.txt", "-o", "m", "--order", 3)
    expected = pytest.approx(charlm.NGram(3).fit(names).loss(["Mariella", "Ugolino"]))
    for source, row in (("names.txt", 2), ("m", 0)):
        assert (
            json.loads(
                cli("evaluate", source, "--test", "test.txt", "--format", "json").out
            )[row]["loss"]
            == expected
        )


@pytest.mark.parametrize("format", ["text", "csv", "json"])
def test_users_text_cannot_steer_a_terminal(cli, format):
    hostile = "\x1b[2J\x9b\u202e[red]x"
    for result in (
        cli(command, "names.txt", hostile, "--format", format)
        for command in ("score", "explain")
    ):
        assert result.status == 0 and result.out.replace("\n", "").isprintable()
    assert cli("generate", hostile).err.strip().isprintable()


def test_csv_holds_no_formula_and_json_no_infinity(cli):
    assert (
        cli("score", "names.txt", "=1+1", "--format", "csv")
        .out.splitlines()[1]
        .startswith("'=1+1,-")
    )
    assert (
        json.loads(cli("score", "names.txt", "xq", "--k", 0, "--format", "json").out)[
            0
        ]["log_prob"]
        is None
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("generate absent.txt", "neither a file nor a dataset"),
        ("generate .", "directory"),
        ("generate -", "empty"),
        ("generate -n -1", "whole number"),
        ("generate -n many", "integer"),
        ("generate --colour", "--colour"),
        ("generate --order 99", "order"),
        ("generate --k -1", "zero or more"),
        ("generate --smoothing witten-bell --k 1", "--k goes with"),
        ("generate --locale klingon", "no locale"),
        ("generate names.txt --locale de_DE", "--locale goes with"),
        ("generate names.txt --encoding klingon", "klingon"),
        ("generate saved --order 3", "already fitted"),
        ("train names.txt", "--output"),
        ("train names.txt -o ./names.txt", "also the input"),
        ("train names.txt -o absent/model", "no folder"),
        ("generate --pattern a(?=b)", "look-ahead"),
        ("generate --plain --min-distance 2", "does not go with --plain"),
        ("generate saved --min-distance 2", "--with-strings"),
        ("score -", "stdin cannot hold both"),
        ("evaluate saved", "--test"),
        ("evaluate names.txt --plot plot.txt", ".png"),
    ],
)
def test_a_mistake_gets_a_line_or_two(cli, names, words, message):
    charlm.NGram(2).fit(names).save("saved")
    result = cli(*words.split())
    assert result.status != 0 and result.out == ""
    assert message in result.err and len(result.err.splitlines()) <= 2
    assert charlm.read_strings("names.txt") == names


def test_a_closed_pipe_ends_quietly():
    command = [CHARLM, "generate", "--order", "2", "-n", "30000"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        process.stdout.close()
        assert len(process.stderr.read().splitlines()) == 1


def test_ctrl_c_ends_quietly():
    command = [CHARLM, "score", "first-names"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        assert "read 458" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().strip() == "" and process.wait() == 130


def test_generate_passes_on_its_options(cli, names):
    model, words = (
        charlm.NGram().fit(names),
        "--prefix ma --exclude rr --exclude ll --max-length 7 --temperature 0.8 --seed 0",
    )
    options = {
        "prefix": "ma",
        "exclude": ["rr", "ll"],
        "max_length": 7,
        "temperature": 0.8,
        "seed": 0,
    }
    assert cli("generate", *words.split()).out.split() == model.generate(**options)
    assert cli("generate", "--plain", *words.split()).out.split() == model.sample(
        20, **options
    )
    avoided = cli(
        "generate",
        "--avoid",
        "-",
        *words.split(),
        stdin="\n".join(model.generate(**options)),
    ).out.split()
    assert len(set(avoided) - set(model.generate(**options))) == 20
    assert cli("complete", "names.txt", "Mar", "-n", 3).out.split() == model.complete(
        "mar", 3
    )
    passage = cli(
        "generate", "names.txt", "--layout", "text", "--prefix", "Anna", "--length", 50
    ).out
    assert passage.startswith("Anna") and len(passage) == 55 and passage.count("\n") > 1


@pytest.mark.parametrize("source", ["names.txt", "-"])
def test_a_file_in_batches_gives_the_same_model(cli, names, monkeypatch, source):
    monkeypatch.setattr(inputs, "BLOCK", 300)
    monkeypatch.setattr(batches, "SAMPLE_SYMBOLS", 1000)
    assert (
        "read 458 strings"
        in cli("train", source, "-o", "model", "--order", 4, stdin="\n".join(names)).err
    )
    loaded, whole = charlm.load("model"), charlm.NGram(4).fit(names)
    assert list(loaded.log_prob(names)) == list(
        whole.log_prob(names)
    ) and loaded.generate(seed=0) == whole.generate(seed=0)


@pytest.mark.parametrize("format", ["json", "csv", "text"])
def test_score_streams_one_table(cli, names, monkeypatch, format):
    words = ["score", "first-names", "--false-alarm", 0.01, "--format", format]
    at_once = cli(*words, stdin="\n".join([*names, "xkqzt"])).out
    monkeypatch.setattr(inputs, "BLOCK", 300)
    assert (
        cli(*words, stdin="\n".join([*names, "xkqzt"])).out.split() == at_once.split()
    )
    assert at_once.rstrip("}]\n").lower().endswith("true")


def test_explain_is_shaded_only_in_a_terminal(cli, monkeypatch):
    assert "\x1b" not in cli("explain", "names.txt", "Marqo").out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.delenv("NO_COLOR", raising=False)
    line = cli("explain", "names.txt", "ab\x1b").out.splitlines()[0]
    assert line.count("\x1b[48;2;") == 4 and "\\x1b" in line
