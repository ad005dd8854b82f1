"""The language-model commands."""

import csv
import io
import json
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import charlm
from charlm.cli.main import COMMANDS
from charlm.io import inputs
from charlm.text import sampling

CHARLM = Path(sys.executable).with_name("charlm")


@pytest.fixture(autouse=True)
def list_file(tmp_path, names):
    (tmp_path / "names.txt").write_text("\n".join(names), encoding="utf-8")


def as_json(cli, command, stdin=""):
    """Run a command, given as one line, and parse what it prints."""
    return json.loads(cli(*shlex.split(command), "--format", "json", stdin=stdin).out)


def test_the_installed_command_prints_twenty_new_names(names):
    lines = subprocess.run(
        [CHARLM, "generate"], capture_output=True, text=True, check=True
    ).stdout.splitlines()
    assert len(lines) == len(set(lines) - set(names)) == 20


def test_every_kind_of_source_gives_the_same_names(cli, names):
    assert cli("train", "names.txt", "-o", "it.charlm")[:2] == (0, "")
    expected = charlm.NGram().fit(names).generate(5, seed=1)
    for source in ("first-names", "names.txt", "it.charlm", "-"):
        result = cli("generate", source, "-n", 5, "--seed", 1, stdin="\n".join(names))
        assert result.out.splitlines() == expected
    assert as_json(cli, "generate -n 5 --seed 1") == expected


def test_train_takes_the_models_settings(cli):
    command = "train names.txt -o m --order 2 --smoothing add-k --k 0.5 --case keep"
    cli(*command.split())
    model = charlm.load("m")
    assert model.order == 2
    assert model.smoothing == charlm.AddK(0.5)
    assert model.alphabet.case == "keep"


def test_score_from_arguments_or_stdin(cli, names):
    expected = charlm.NGram().fit(names).score(["maria", "niña"])
    result = cli("score", "names.txt", "maria", "niña", "--format", "json")
    assert json.loads(result.out) == expected.to_dict("records")
    piped = cli("score", "names.txt", "--format", "json", stdin="maria\r\nniña\n")
    assert piped.out == result.out


def test_explain_adds_up_to_the_score(cli, names):
    result = cli("explain", "names.txt", "Marqo", "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(result.out)))
    assert [row["symbol"] for row in rows] == [*"marqo·"]
    total = sum(float(row["surprise"]) for row in rows)
    assert total == pytest.approx(-charlm.NGram().fit(names).log_prob("marqo"))


def test_tokens(cli):
    Path("words.txt").write_text("K AE T\nB AE T\nK AE B\n")
    cli("train", "words.txt", "--layout", "tokens", "-o", "m")
    assert as_json(cli, "score m 'T AE B'")[0]["string"] == ["T", "AE", "B"]
    assert set(cli("generate", "m", "-n", 3).out.split()) <= {"K", "AE", "T", "B"}


def test_evaluate_cross_validates_and_plots(cli, names):
    rows = as_json(cli, "evaluate names.txt --max-order 3 --plot a.png")
    models = [charlm.NGram(order) for order in (1, 2, 3)]
    assert rows == charlm.cross_validate(models, names).to_dict("records")
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


def test_evaluate_on_a_test_file(cli, names):
    Path("test.txt").write_text("Mariella\nUgolino\n")
    cli("train", "names.txt", "-o", "m", "--order", 3)
    expected = pytest.approx(charlm.NGram(3).fit(names).loss(["Mariella", "Ugolino"]))
    assert as_json(cli, "evaluate names.txt --test test.txt")[2]["loss"] == expected
    assert as_json(cli, "evaluate m --test test.txt")[0]["loss"] == expected


def test_evaluate_counts_the_symbols_that_a_saved_model_lacks(cli):
    cli("train", "-", "-o", "m", stdin="anna\nada\n")
    assert "unknown" not in cli("evaluate", "m", "--test", "-", stdin="nada\n").err
    told = cli("evaluate", "m", "--test", "-", stdin="ada\nанна\n").err
    assert "unknown to the model: 4 of the 7 test symbols" in told


@pytest.mark.parametrize("format", ["text", "csv", "json"])
def test_users_text_cannot_steer_a_terminal(cli, format):
    hostile = "\x1b[2J\x9b\u202e[red]x"
    for command in ("score", "explain"):
        result = cli(command, "names.txt", hostile, "--format", format)
        assert result.status == 0 and result.out.replace("\n", "").isprintable()
    assert cli("generate", hostile).err.strip().isprintable()


def test_csv_holds_no_formula_and_json_no_infinity(cli):
    lines = cli("score", "names.txt", "=1+1", "--format", "csv").out.splitlines()
    assert lines[1].startswith("'=1+1,-")
    assert as_json(cli, "score names.txt xq --k 0")[0]["log_prob"] is None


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
        # Python notices a signal that came just before a read only when that ends.
        _, told = process.communicate(timeout=60)
        assert told.strip() == "" and process.returncode == 130


def test_generate_passes_on_its_options(cli, names):
    model = charlm.NGram().fit(names)
    words = shlex.split("--prefix ma --exclude rr --exclude ll --max-length 7")
    words += shlex.split("--temperature 0.8 --seed 0")
    options = {
        "prefix": "ma",
        "exclude": ["rr", "ll"],
        "max_length": 7,
        "temperature": 0.8,
        "seed": 0,
    }
    generated = model.generate(**options)
    assert cli("generate", *words).out.split() == generated
    assert cli("generate", "--plain", *words).out.split() == model.sample(20, **options)

    others = cli("generate", "--avoid", "-", *words, stdin="\n".join(generated))
    assert len(set(others.out.split()) - set(generated)) == 20

    completions = cli("complete", "names.txt", "Mar", "-n", 3).out.split()
    assert completions == model.complete("mar", 3)

    command = "generate names.txt --layout text --prefix Anna --length 50"
    passage = cli(*command.split()).out
    assert passage.startswith("Anna") and len(passage) == 55 and passage.count("\n") > 1


@pytest.mark.parametrize("source", ["names.txt", "-"])
def test_a_file_in_batches_gives_the_same_model(cli, names, monkeypatch, source):
    monkeypatch.setattr(inputs, "BLOCK", 300)
    monkeypatch.setattr(sampling, "SAMPLE_SYMBOLS", 1000)
    result = cli("train", source, "-o", "model", "--order", 4, stdin="\n".join(names))
    assert "read 458 strings" in result.err
    loaded = charlm.load("model")
    whole = charlm.NGram(4).fit(names)
    assert list(loaded.log_prob(names)) == list(whole.log_prob(names))
    assert loaded.generate(seed=0) == whole.generate(seed=0)


@pytest.mark.parametrize("format", ["json", "csv", "text"])
def test_score_streams_one_table(cli, names, monkeypatch, format):
    words = ["score", "first-names", "--false-alarm", 0.01, "--format", format]
    lines = "\n".join([*names, "xkqzt"])
    at_once = cli(*words, stdin=lines).out
    monkeypatch.setattr(inputs, "BLOCK", 300)
    assert cli(*words, stdin=lines).out.split() == at_once.split()
    assert at_once.rstrip("}]\n").lower().endswith("true")


def test_explain_is_shaded_only_in_a_terminal(cli, monkeypatch):
    assert "\x1b" not in cli("explain", "names.txt", "Marqo").out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.delenv("NO_COLOR", raising=False)
    line = cli("explain", "names.txt", "ab\x1b").out.splitlines()[0]
    assert line.count("\x1b[48;2;") == 4 and "\\x1b" in line


@pytest.mark.parametrize("command", COMMANDS)
def test_every_listed_command_has_help(cli, command):
    result = cli(command, "--help")
    assert result.status == 0 and result.out.startswith(f"Usage: charlm {command}")


@pytest.mark.parametrize(
    ("string", "width"),
    [
        ("山田", 4),
        ("さくら", 6),
        ("e\u0301", 1),
        ("कुमार", 4),
        ("กิตติ", 3),
        ("👩\u200d👩\u200d👧", 2),
    ],
)
def test_columns_line_up_in_any_script(cli, string, width):
    heading, row = cli("score", "names.txt", string).out.splitlines()
    assert len(row) - len(string) + width == len(heading)
