"""What charlm writes: files that destroy nothing, and faithful tables."""

import csv
import gzip
import io
import os
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import pytest

import charlm
from charlm.cli.cells import csv_cells, number_cells
from charlm.cli.main import main

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and links")
PROGRAM = "import sys; from charlm.cli.main import run; sys.exit(run())"
NAMES = "anna\nada\nnando\nugo\ndario\nnadia\ndora\nguido\nrodano\narno\n"
WRITERS = {
    "train": "train names.txt --order 2 -o",
    "export": "export names.txt --order 2",
    "classify": "classify train rows.svm -o",
    "plot": "evaluate names.txt --order 2 --plot",
}
USERS_FILES = {
    "list": b"Rossi\nBianchi\n",
    "gzipped list": gzip.compress(b"Rossi\nBianchi\n"),
    "damaged gzip": gzip.compress(b"Rossi\nBianchi\n")[:15],
    "workbook": b"PK\3\4" + bytes(26) + b"[Content_Types].xml",
    "notes on ARPA": b"It begins:\n\\data\\\nngram 1=3\n",
}
OUT = Path("out.svg")  # a name that every writer accepts
each_writer = pytest.mark.parametrize("writer", WRITERS)


@pytest.fixture
def write(cli):
    """Run one of the commands that write a file."""
    Path("names.txt").write_text(NAMES)
    Path("rows.svm").write_text("-1 1:1\n1 2:1\n-1 1:3\n1 2:2\n")
    return lambda writer, *words: cli(*WRITERS[writer].split(), *words)


def assert_refused_at_once(result, reason):
    """A command that had read its input would have printed a note on that too."""
    [line] = result.err.splitlines()
    assert (result.status, result.out) == (1, "")
    assert reason in line
    assert not list(Path().glob(".charlm-*"))


@each_writer
@pytest.mark.parametrize("content", USERS_FILES.values(), ids=USERS_FILES)
def test_a_users_file_is_kept(write, writer, content):
    OUT.write_bytes(content)
    assert_refused_at_once(write(writer, OUT), "--force")
    assert OUT.read_bytes() == content


@each_writer
def test_an_empty_file_or_an_earlier_output_is_replaced(write, writer):
    OUT.touch()
    assert write(writer, OUT).status == 0
    cut_short = OUT.read_bytes()[:-10]
    OUT.write_bytes(cut_short)
    assert write(writer, OUT).status == 0
    assert len(OUT.read_bytes()) > len(cut_short)


@pytest.mark.parametrize(
    ("writer", "name"), [("export", "a.arpa.gz"), ("plot", "a.png"), ("plot", "a.PDF")]
)
def test_other_forms_of_output_are_recognised(write, writer, name):
    assert [write(writer, name).status for _ in range(2)] == [0, 0]


def test_a_model_and_an_arpa_file_are_different_kinds(write):
    write("train", "model")
    write("export", "arpa")
    assert_refused_at_once(write("export", "model"), "not an ARPA file")
    assert_refused_at_once(write("train", "arpa"), "not a charlm model")


def test_force_replaces_a_users_file_with_a_plot(write, cli):
    write("classify", "model")
    OUT.write_text(NAMES)
    explain = ["classify", "explain", "model", "rows.svm", "--plot", OUT]
    assert_refused_at_once(cli(*explain), "--force")
    assert cli(*explain, "--force").status == 0
    assert "<svg" in OUT.read_text("utf-8")


@posix_only
@each_writer
@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_not_even_force_replaces_the_input(write, writer, link):
    link(OUT, "rows.svm" if writer == "classify" else "names.txt")
    assert_refused_at_once(write(writer, OUT, "--force"), "also the input")


def test_a_document_in_an_input_folder_is_an_input(cli):
    document = Path("reviews/good/1.txt")
    document.parent.mkdir(parents=True)
    document.write_text("fine")
    result = cli("classify", "train", "reviews", "-o", document, "--force")
    assert_refused_at_once(result, "also the input")


@posix_only
def test_a_link_is_judged_by_its_target_and_kept(write):
    target = Path("target")
    OUT.symlink_to(target)
    target.write_text(NAMES)
    assert_refused_at_once(write("train", OUT), "--force")
    target.unlink()
    assert write("train", OUT).status == 0
    assert OUT.is_symlink() and charlm.load(target).order == 2


@posix_only
@each_writer
@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (Path.mkdir, "not a file"),
        (lambda path: os.mkfifo(path), "not a file"),
        (lambda path: path.symlink_to(path), "cannot write"),
        (lambda path: path.symlink_to("absent/file"), "there is no folder"),
    ],
    ids=["folder", "pipe", "loop", "link to nowhere"],
)
def test_only_an_ordinary_file_is_written(write, writer, make, reason):
    make(OUT)
    assert_refused_at_once(write(writer, OUT, "--force"), reason)


@each_writer
def test_a_dash_is_not_a_files_name(write, writer):
    assert_refused_at_once(write(writer, "-"), "not -")
    assert not Path("-").exists()


def test_a_read_only_model_is_kept(write):
    write("train", OUT)
    OUT.chmod(0o444)
    if os.access(OUT, os.W_OK):
        pytest.skip("this user may write to any file")
    assert_refused_at_once(write("train", OUT), "read-only")


def test_export_refuses_a_log_linear_model_before_fitting_it(write, cli):
    result = cli("export", "names.txt", "a.arpa", "--model", "loglinear")
    assert_refused_at_once(result, "only an n-gram model")


def test_save_keeps_a_list_unless_told_to_overwrite(tmp_path):
    path = tmp_path / "names.csv"
    path.write_text(NAMES)
    classifier = charlm.NaiveBayes().fit([[1, 0], [0, 1]], ["a", "b"])
    for model in (charlm.NGram(2).fit(["ugo"]), classifier):
        with pytest.raises(ValueError, match=r"names\.csv exists.*overwrite=True"):
            model.save(path)
    assert path.read_text() == NAMES
    classifier.save(path, overwrite=True)
    assert charlm.load(path).classes_.tolist() == ["a", "b"]


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_copy_of_piped_data(tmp_path, name):
    stop = signal.Signals[name]
    heeding = f"import signal; signal.signal(signal.{name}, signal.SIG_DFL); {PROGRAM}"
    with subprocess.Popen(
        [sys.executable, "-c", heeding, "train", "-", "-o", tmp_path / "model"],
        stdin=subprocess.PIPE,
        env={**os.environ, "TMPDIR": str(tmp_path)},
    ) as process:
        # This is more than a pipe holds, so the copying has begun when it returns.
        process.stdin.write(NAMES.encode() * 20_000)
        process.stdin.flush()
        process.send_signal(stop)
        process.stdin.close()
        assert process.wait(timeout=60) == -stop
    assert not list(tmp_path.iterdir())


@posix_only
@pytest.mark.parametrize(
    ("name", "action", "content"),
    [
        ("SIGTERM", "SIG_DFL", "old"),
        ("SIGHUP", "SIG_DFL", "old"),
        ("SIGHUP", "SIG_IGN", "new"),  # as under nohup
    ],
)
def test_a_signal_leaves_no_draft(tmp_path, name, action, content):
    path = tmp_path / "model"
    path.write_text("old")
    program = f"""
import signal, sys
from charlm.core.files import replacing
signal.signal(signal.{name}, signal.{action})
with replacing(sys.argv[1]) as file:
    file.write(b"new")
    signal.raise_signal(signal.{name})
"""
    status = subprocess.run([sys.executable, "-c", program, path]).returncode
    assert status == (0 if action == "SIG_IGN" else -signal.Signals[name])
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == content


def test_redirected_output_is_utf8(tmp_path):
    source = tmp_path / "żeńskie.txt"
    source.write_text("Łucja\nŁucja\nBożena\n", "utf-8")
    words = ["complete", source, "Ł", "-n", "1", "--order", "3"]
    result = subprocess.run(
        [sys.executable, "-c", PROGRAM, *words],
        capture_output=True,
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
    )
    assert result.stdout.decode("utf-8").split() == ["Łucja"]
    assert source.name in result.stderr.decode("utf-8")


def test_windows_does_not_expand_arguments(write, monkeypatch, capsys):
    Path("an.txt").touch()
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["charlm", "score", "names.txt", "an.*"])
    assert main() == 0
    assert "an.*" in capsys.readouterr().out


@pytest.mark.parametrize("number", ["-1", "+1", "-0.5", "-.5", "-2.", "-1e-3"])
def test_a_number_stays_a_number_in_csv(number):
    assert csv_cells([number, "anna"]) == [number, "anna"]


@pytest.mark.parametrize("formula", ["-1+A1", "=1", "+1-1", "-e1", "-", "@A1", " =1"])
@pytest.mark.parametrize("neighbour", ["anna", None, 3])
def test_a_formula_is_text_wherever_it_stands(formula, neighbour):
    assert csv_cells([neighbour, formula, neighbour])[1] == "'" + formula


def test_signed_labels_come_back_as_numbers(write, cli):
    write("classify", "model")
    out = cli("classify", "predict", "model", "rows.svm", "--format", "csv").out
    labels = [row["label"] for row in csv.DictReader(io.StringIO(out))]
    assert labels == ["-1", "1", "-1", "1"]


@pytest.mark.parametrize("digits", [2, 4, 6])
def test_a_float_of_any_size_keeps_three_digits(digits):
    values = [sign * 1.2345 * 10.0**n for n in range(-300, 300) for sign in (1, -1)]
    texts = number_cells([None, *values], digits)[1:]
    assert list(map(float, texts)) == pytest.approx(values, rel=0.005, abs=0)
    assert max(map(len, texts)) <= 20


def test_a_tiny_coefficient_is_shown(cli):
    rows = [f"{outcome},{(n + 3) * 7e8}" for n, outcome in enumerate("0010110111")]
    Path("firms.csv").write_text("\n".join(["listed,sales", *rows]))
    words = ["logit", "firms.csv", "--target", "listed"]
    shown = cli(*words).out.splitlines()[-1].split()[1]
    exact = cli(*words, "--format", "csv").out.splitlines()[-1].split(",")[1]
    assert 0 < float(exact) < 1e-8
    assert float(shown) == pytest.approx(float(exact), rel=0.005, abs=0)


# Append to tests/test_output.py, once others.txt is applied.


@each_writer
def test_force_replaces_a_users_file(write, writer):
    OUT.write_text(NAMES)
    assert write(writer, OUT, "--force").status == 0
    assert OUT.read_bytes() != NAMES.encode()


@pytest.mark.parametrize(
    ("method", "read"), [("save", charlm.load), ("to_arpa", charlm.read_arpa)]
)
def test_a_language_model_overwrites_only_when_told_to(tmp_path, method, read):
    path = tmp_path / "names.csv"
    path.write_text(NAMES)
    write_model = getattr(charlm.NGram(2).fit(["ugo"]), method)
    with pytest.raises(ValueError, match="overwrite=True"):
        write_model(path)
    assert path.read_text() == NAMES
    write_model(path, overwrite=True)
    write_model(path)  # it is now of the kind being written
    assert read(path).order == 2
