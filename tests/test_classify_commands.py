"""`charlm classify` and `charlm logit`."""

import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from notebooks import missing_corpus
from sklearn.datasets import dump_svmlight_file
from test_regression import people

import charlm

SURNAMES = charlm.datasets.by_locale(
    "last-names", {"it_IT": "Italian", "pl_PL": "Polish"}, most=40
)


def rows(result):
    assert result.status == 0, result.err
    return pd.DataFrame(json.loads(result.out))


def table(cli, command, stdin=""):
    """Run a command, given as one line, and parse the table that it prints."""
    return rows(cli(*shlex.split(command), "--format", "json", stdin=stdin))


def write_folder():
    Path("data").mkdir()
    for label, group in SURNAMES.groupby("label"):
        Path("data", f"{label}.txt").write_text("\n".join(group.text), encoding="utf-8")


@pytest.mark.parametrize(
    "write",
    [
        lambda: SURNAMES.to_csv("data"),
        lambda: SURNAMES[["label", "text"]].to_csv(
            "data", sep="\t", header=False, index=False
        ),
        lambda: SURNAMES.set_axis(["v1", "v2"], axis=1).to_csv(
            "data", sep=";", index=False, encoding="utf-16"
        ),
        lambda: SURNAMES.assign(
            label=[
                s.upper() + " " if i % 7 == 6 else s
                for i, s in enumerate(SURNAMES.label)
            ]
        ).to_csv("data"),
        lambda: SURNAMES.to_json("data", orient="records", lines=True),
        write_folder,
    ],
)
def test_every_form_of_texts_gives_the_same_classifier(cli, write):
    write()
    assert "read 80 " in cli("classify", "train", "data", "-o", "model", "--l2", 1).err
    predicted = table(cli, "classify predict model Rossini Kowalczyk")
    model = charlm.TextClassifier(l2=1).fit(SURNAMES.text, SURNAMES.label)
    expected = model.predict_proba(predicted.text)
    assert predicted.label.tolist() == ["Italian", "Polish"]
    assert np.allclose(predicted.probability, expected.max(axis=1))


def test_predict_evaluate_and_explain_texts(cli):
    SURNAMES.to_csv("data.csv", index=False)
    cli("classify", "train", "data.csv", "-o", "model", "--rule", "ski=ski$")
    model = charlm.load("model")

    from_file = table(cli, "classify predict model data.csv")
    assert from_file.text.tolist() == list(SURNAMES.text)
    typed = table(cli, "classify predict model", stdin="Rossi, Mario\nNowak, Jan\n")
    assert typed.text.tolist() == ["Rossi, Mario", "Nowak, Jan"]

    total = table(cli, "classify evaluate model data.csv").iloc[-1]
    assert np.isclose(total.loss, model.loss(SURNAMES.text, SURNAMES.label))
    assert total.examples == 80
    cross_validated = table(cli, "classify evaluate data.csv").iloc[-1]
    assert total.loss < cross_validated.loss < np.log(2)

    terms = table(cli, "classify explain model Kowalski --top 3 --plot why.png")
    score = model.decision_function(["Kowalski"])[0]
    assert np.isclose(terms.contribution.sum(), score)
    assert Path("why.png").exists()


@pytest.fixture
def saved(cli):
    charlm.TextClassifier(l2=1).fit(SURNAMES.text, SURNAMES.label).save("model")
    SURNAMES.to_csv("data.csv", index=False)
    Path("folder").mkdir()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("predict model typo.csv", "no such file"),
        ("predict model data.cvs", "no such file"),
        ("predict model 'new data.CSV'", "no such file"),
        ("predict model typo.parquet", "no such file"),
        ("predict model 'folder/my list of new mail.csv'", "no such file"),
        ("predict model folder/new", "no such file"),
        ("predict model folder", "is a folder"),
        ("predict model data.csv data.csv", "only input"),
        ("predict model Rossi typo.txt", "only input"),
        ("predict model typo --column text", "not a file"),
        ("explain model typo.csv", "no such file"),
        ("explain model folder", "is a folder"),
        ("explain model Rossi --row 2", "no row 2"),
    ],
)
def test_a_files_name_is_not_classified(cli, saved, words, message):
    result = cli("classify", *shlex.split(words))
    assert result.status == 1 and message in result.err and not result.out


def test_texts_that_resemble_files_can_be_classified(cli, saved):
    for words in (
        "'150p/msg at win.com'",
        "http://a.it/b",
        "win.com",
        "www.win.co.uk",
        "bit.ly/win",
        "ann@mail.org",
        "St.John",
        "'Please open the attached invoice.zip'",
        "--text data.csv",
        "a" * 300,
    ):
        predicted = table(cli, f"classify predict model {words}")
        assert predicted.text.tolist() == shlex.split(words)[-1:]


def test_an_explanation_is_coloured_only_in_a_terminal(cli, saved, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    words = "classify", "explain", "model", "Rossi \x1b[2J"
    assert "\x1b" not in cli(*words).out
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    coloured = cli(*words).out
    assert "\x1b[48;2;" in coloured and "\x1b[2J" not in coloured


def test_an_evaluation_on_too_few_rows_says_so(cli, saved):
    assert "too few examples" in cli("classify", "evaluate", "model", "data.csv").err
    pd.concat([SURNAMES] * 2).to_csv("more.csv", index=False)
    assert "too few" not in cli("classify", "evaluate", "model", "more.csv").err


def test_cross_validation_keeps_near_duplicates_together(cli, names):
    labels = np.random.default_rng(0).choice(["a", "b"], 100)
    texts = [*names[:100], *(f"RT @ann: {name}!" for name in names[:100])]
    pd.DataFrame({"text": texts, "label": [*labels] * 2}).to_csv("t.csv", index=False)
    assert table(cli, "classify evaluate t.csv --l2 1").recall.iloc[-1] < 0.8


def test_a_table_finds_its_columns_by_name(cli):
    frame, y = people()
    frame.assign(label=y).to_csv("train.csv")
    rearranged = frame.rename(columns=str.upper).iloc[:, ::-1]
    rearranged.to_csv("new.csv", sep=";", decimal=",", index=False)
    cli("classify", "train", "train.csv", "-o", "model")
    predicted = table(cli, "classify predict model new.csv")
    expected = charlm.MaxEnt().fit(frame, y).predict_proba(frame)
    assert np.allclose(predicted.probability, expected.max(axis=1))
    assert "year" in cli("classify", "explain", "model", "new.csv", "--row", 3).out


def test_libsvm_files_of_different_widths(cli):
    matrix = np.random.default_rng(0).normal(size=(50, 4))
    labels = np.sign(matrix[:, 0]).astype(int)
    dump_svmlight_file(matrix, labels, "train", zero_based=False)
    dump_svmlight_file(matrix[:, :3], labels, "test", zero_based=False)
    total = table(cli, "classify evaluate train --test test").iloc[-1]
    expected = charlm.MaxEnt().fit(matrix, labels).loss(matrix * [1, 1, 1, 0], labels)
    assert np.isclose(total.loss, expected)


@pytest.mark.parametrize(
    "style",
    [{}, {"sep": ";", "decimal": ","}, {"sep": "\t", "index": False}, {"decimal": ","}],
)
def test_logit_prints_the_table(cli, style):
    frame, y = people()
    frame.assign(Won=y.map({0: "no", 1: "yes"})).to_csv("people.csv", **style)
    result = cli("logit", "people.csv", "--target", "won", "--format", "json")
    assert np.allclose(
        rows(result).iloc[:, 1:7], charlm.LogisticRegression().fit(frame, y).summary()
    )
    assert "Won = yes" in result.err


@pytest.mark.parametrize(
    ("change", "words", "message"),
    [
        (lambda t: t.assign(leak=t.y), "logit t.csv --target y", "separated by 'leak'"),
        (
            lambda t: t.assign(pay=t.pay.where(t.index != 4)),
            "logit t.csv --target y",
            "'pay' has missing",
        ),
        (
            lambda t: t.assign(pay=["5O00", *t.pay[1:]]),
            "logit t.csv --target y",
            "row 2 has '5O00'",
        ),
        (
            lambda t: t.assign(pay=["1,200"] * len(t), year=t.index % 9),
            "logit t.csv --target y",
            "--decimal",
        ),
        (lambda t: t, "logit t.csv --target town", "two values"),
        (lambda t: t, "logit t.csv --target age", "its columns are 'year'"),
        (
            lambda t: t.rename(columns={"y": "won"}),
            "classify train t.csv -o m",
            "--target",
        ),
        (lambda t: t, "classify train t.csv -o t.csv", "also the input"),
        (lambda t: t, "classify predict t.csv x", "not a charlm model"),
        (lambda t: t[:0], "classify train t.csv -o m --target y", "empty"),
    ],
)
def test_a_mistake_gets_a_line_or_two(cli, change, words, message):
    frame, y = people()
    change(frame.assign(y=y)).to_csv("t.csv", index=False)
    result = cli(*words.split())
    assert (
        result.status == 1
        and message in result.err
        and len(result.err.splitlines()) <= 2
        and not result.out
    )


def test_the_admissions_table(cli, skip_if_missing):
    skip_if_missing(missing_corpus("admissions"))
    path = charlm.datasets.fetch("admissions/binary.csv")
    result = cli("logit", path, "--target", "admit", "--categorical", "rank")
    assert "read 400 rows" in result.err and "deviance 458.52" in result.err
    last_row = result.out.splitlines()[-1].split()
    assert last_row[:3] == ["rank=4", "-1.551464", "0.417832"]


def test_a_row_with_a_gap_gets_no_label_and_is_not_tested(cli):
    rng = np.random.default_rng(0)
    doses = pd.DataFrame({"dose": rng.normal(size=80)})
    outcomes = np.where(doses.dose + rng.normal(size=80) > 0, "well", "ill")
    charlm.LogisticRegression(missing="drop").fit(doses, outcomes).save("m.charlm")
    Path("new.csv").write_text("dose,label\n3,well\nNA,well\n-3,ill\n")
    predicted = table(cli, "classify predict m.charlm new.csv")
    assert predicted.label.tolist() == ["well", "", "ill"]
    tested = cli("classify", "evaluate", "m.charlm", "new.csv")
    assert "gaps: 1 of 3" in tested.err
    assert "accuracy 100.00%" in tested.err


def test_space_around_a_text_changes_nothing():
    model = charlm.TextClassifier().fit(SURNAMES.text, SURNAMES.label)
    padded = charlm.TextClassifier().fit(SURNAMES.text + " ", SURNAMES.label)
    expected = model.predict_proba(["Rossi", "Rossi"])
    np.testing.assert_allclose(padded.predict_proba(["Rossi ", "\tRossi"]), expected)


def test_cross_validation_counts_the_gaps_of_the_whole_file(cli):
    rows = [f"{i or ''},{i % 3},{'ab'[i % 2]}" for i in range(20)]
    result = cli("classify", "evaluate", "-", stdin="\n".join(["u,v,label", *rows]))
    assert "in 1 of 20 rows" in result.err
