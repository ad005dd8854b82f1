"""Files that could be misread: each gives the right result, or a question."""

import gzip
import json
from pathlib import Path

import openpyxl
import pytest
from scipy import sparse

import charlm
from charlm.io import sheets
from charlm.io.categories import unify
from charlm.io.labelled import LabelledReader
from charlm.io.lists import describe_file
from charlm.io.tables import read_features


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(text, name="t.csv"):
    """Write `text`, in which a slash with spaces around it ends a line."""
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text.replace(" / ", "\n"), encoding="utf-8")
    return name


def write_book(**rows_by_sheet):
    book = openpyxl.Workbook()
    for title, rows in rows_by_sheet.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "secret" else "visible"
        for row in rows:
            sheet.append(row)
    book.save("t.xlsx")
    return "t.xlsx"


@pytest.mark.parametrize(
    "text",
    [
        "Deep Purple / Words / Blur",
        "Bron, Eva / Lund, Ola / Moe, Ida",
        "Bend, OR / " + "Yuma, AZ / Mesa, AZ / Troy, NY / Rye, NY / " * 2 + "Ajo, AZ",
        "Hi, my name, is / So, your text, was / Oh, well, then",
        "1,000 Acres / 10,000 Days / 20,000 Leagues",
        "1984 / 2001 / 300",
        "[1] Rossi / [2] Neri",
        "[2, 3]-shift / aldol",
        '("Quoted") / Plain',
        "a|b / c / d / e",
        "Ada / Total",
        "Maroon 5 / Sum 41 / The Who",
        "Room 1 / Room 2 / Room 3",
    ],
)
def test_a_plain_list_is_read_whole(text):
    assert charlm.read_weighted(write(text, "t.txt")) == (text.split(" / "), None)


@pytest.mark.parametrize(
    "text",
    [
        "name,note / Ida, / Ola,x / Eva,",
        "name,note / Ida / Ola,x / Eva",
        "name;note;sex / Ida;; / Ola;;M / Eva;;",
        "name,year / Ida,2019 / Ola,2020 / Eva,2020",
        "name,lat / Ida,-3.5 / Ola,7 / Eva,2",
        "Ida\t0 / Ola\t1 / Eva\t1",
        ",0 / 0,Ida / 1,Ola / 2,Eva",
        "#,Barn / 1,Ida / 2,Ola / 3,Eva",
        '"x" / "1" "Ida" / "2" "Ola" / "3" "Eva"',
        "['Ida', 'Ola', 'Eva']",
        "names = ( /  'Ida', /  \"Ola\", /  'Eva', / )",
        "'Ida', / 'Ola', / 'Eva'",
        '{"name": ["Ida", "Ola", "Eva"], "age": [3, 4, 5]}',
        '"name","age" / "a b","Ida",3 / "c","Ola",4 / "d","Eva",5',
        "\ufeffIda / \ufeffOla / Eva",
        "__label__f Ida / __label__m Ola / Eva __label__f",
    ],
)
def test_a_table_without_counts(text):
    assert charlm.read_weighted(write(text)) == (["Ida", "Ola", "Eva"], None)


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        ("prénom;nombre / Ida;1.250 / Ola;7", [1250, 7]),
        ("nombre;total / Ida;1250 / Ola;7", [1250, 7]),
        ("name,count / Ida,1.250 / Ola,7", [1.25, 7]),
        ("name;weight / Ida;1.250 / Ola;7,5", [1250, 7.5]),
        ("name,share / Ida,75% / Ola,25%", [0.75, 0.25]),
        (",count / Ida,12 / Ola,7", [12, 7]),
        ("name\tn / 1\tIda\t12 / 2\tOla\t7", [12, 7]),
        ('{"Ida": 2.375, "Ola": 7}', [2.375, 7]),
        ('[["Ida", 2.375], ["Ola", 7]]', [2.375, 7]),
        ('{"name": "Ida", "n": 2.375} / {"name": "Ola", "n": "7,5"}', [2.375, 7.5]),
    ],
)
def test_a_table_with_counts(text, weights):
    strings, found = charlm.read_weighted(write(text))
    assert (strings, found.tolist()) == (["Ida", "Ola"], weights)


def test_a_list_may_count_header_words():
    strings, _ = charlm.read_weighted(write("name,120 / the,500 / total,3"))
    assert strings == ["name", "the", "total"]


@pytest.mark.parametrize(
    ("text", "question", "options", "strings"),
    [
        ("Yuma,AZ / Troy,NY", "column=1.*layout='lines'", {"column": 1}, "Yuma Troy"),
        ("name,tal / Ida,12 / Ola,7", "'tal'.*'none'", {"weights": "tal"}, "Ida Ola"),
        ("a 9 / of 7 / to 2", "'to 2'.*column=1", {"column": 1}, "a of to"),
        ("n word / 9 a / 7 of", "'7 of'.*column=2", {"column": "word"}, "a of"),
        ("zip,count / 10115,3 / 20095,4", "column=", {"column": "zip"}, "10115 20095"),
        ("12\tIda / 7\tOla", "may be counts", {"weights": 1}, "Ida Ola"),
        ("Ida\t1999 / Ola\t2004", "may be counts", {"weights": "none"}, "Ida Ola"),
        ("Ida\t1.250 / Ola\t7", "1.250.*1250", {"decimal": "."}, "Ida Ola"),
        ("name,n / Ida,<3 / Ola,7", "row 2 has '<3'", {"weights": "none"}, "Ida Ola"),
        (
            "name,n / Ida,7 /  / Ola,*",
            r"row 4 has '\*'",
            {"weights": "none"},
            "Ida Ola",
        ),
        ("name,n / Ida,1,250 / Ola,7", "row 2 has more", {"layout": "lines"}, None),
        ("name,n,, / Ida,1,250, / Ola,7,, / Eva,3,,", "row 2 has more", None, None),
        ("name,share / Ida,45% / Ola,55", "row 3 has '55'", None, None),
        ('{"Ida": 1, "Ola": 2, "Ida": 3}', "same key twice", None, None),
        ("['Ida' 'Ola']", "begins like JSON", None, None),
        (
            "Barn\tBy / Ida\tOs / Ola\tOs / Eva\tAl / Per\tAl / Liv\tMo / Jo\tOs",
            "header=True.*header=False",
            {"header": True},
            "Ida Ola Eva Per Liv Jo",
        ),
    ],
)
def test_a_question_and_its_answer(text, question, options, strings):
    path = write(text, "t.txt")
    with pytest.raises(ValueError, match=question):
        charlm.read_weighted(path)
    if options:
        expected = strings.split() if strings else text.split(" / ")
        assert charlm.read_weighted(path, **options).strings == expected


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("Our class / name,n / Ida,3 / Ola,4", {"a title": ("row 1", 1)}),
        ("# by: me / # on: Monday / name / Ida / Ola", {"a title": ("row 1", 2)}),
        ("name,n / Total,7 / Ida,3 / Ola,4", {"a total": ("row 2", 1)}),
        ("name,n / Ida,3 / name,n / Ola,4", {"the header again": ("row 3", 1)}),
        ("name,n / Ida,3 / ,9 / Ola,4", {"a row with no string": ("row 3", 1)}),
        (
            '"","x" / "1","Ida" / "2",NA / "3","Ola"',
            {"a row with no string": ("row 3", 1)},
        ),
        (
            "```csv / name / Ida / Ola / ```",
            {"Markdown": ("lines such as '```csv'", 1)},
        ),
        ('``` / ["Ida", "Ola"] / ```', {"Markdown": ("lines such as '```'", 1)}),
        (
            "id|name / ---|--- / 1|Ida / 2|Ola",
            {"Markdown": ("lines such as '---|---'", 1)},
        ),
        (
            "name,n / Ida,3 / Ola,4 / Sum,7 / Source: a survey",
            {"a total": ("row 4", 1), "a note below the table": ("row 5", 1)},
        ),
        ("id,name,, / 1,Ida,x, / 2,Ola,,", {"cells under no header": ("row 2", 1)}),
        (
            "name,n / Ida,3 / Ola,4 / Sum,7 /  / Source: a survey",
            {"a total": ("row 4", 1), "a note below the table": ("row 6", 1)},
        ),
    ],
)
def test_what_is_left_out_is_recorded(text, left_out):
    with pytest.warns(UserWarning, match="left out"):
        assert charlm.read_strings(write(text)) == ["Ida", "Ola"]
    assert describe_file("t.csv").left_out == left_out


def test_later_batches_keep_the_rows_and_the_decimal_mark(monkeypatch):
    monkeypatch.setattr(sheets, "BATCH_ROWS", 2)
    path = write("name;n / a;0.5 / b;2 / c;1.250 / d;3")
    assert charlm.read_weighted(path).weights.tolist() == [0.5, 2, 1.25, 3]
    with pytest.raises(ValueError, match="row 5 has '3,5'"):
        charlm.read_weighted(write("name;n / a;0.5 / b;2 / c;1 / d;3,5"))


def test_workbooks():
    people = [["name", "n"], ["Ida", 2.375], ["#REF!", 1], [1984, 7]]
    with pytest.warns(UserWarning, match="hidden sheet.*#REF! in A3"):
        strings, weights = charlm.read_weighted(write_book(secret=[["x"]], a=people))
    assert (strings, weights.tolist()) == (["Ida", "1984"], [2.375, 7])
    assert {type(string) for string in strings} == {str}

    path = write_book(Notes=[["Read me"]], People=[["Ida"], ["Ola"]])
    with pytest.raises(ValueError, match="'Notes', 'People'.*sheet="):
        charlm.read_strings(path)
    assert charlm.read_strings(path, sheet="people") == ["Ida", "Ola"]

    with pytest.raises(ValueError, match="formula with no value in cell A2"):
        charlm.read_strings(write_book(a=[["Ida"], ['=UPPER("ola")']]))


def test_errors_advise_only_the_options_that_reach_the_file(cli):
    write("Yuma,AZ / Troy,NY", "towns.txt")
    assert "--column 1" in cli("generate", "towns.txt").err
    problem = cli("generate", "--avoid", "towns.txt").err.splitlines()[-1]
    assert "give it a header" in problem and "--" not in problem
    write('text,label / "Hi,ham / Win,spam')
    problem = cli("classify", "train", "t.csv", "-o", "m").err
    assert "stray quote" in problem and "--layout" not in problem


def test_labelled_texts():
    rows = [f"book {i},kind{i % 9}" for i in range(27)]
    examples = LabelledReader().read(write(" / ".join(["Titel,Gattung", *rows])))
    assert len(examples.labels) == 27 and examples.record.header == 1
    assert len(LabelledReader().read(write(" / ".join(rows))).labels) == 27

    with pytest.raises(ValueError, match="may be a header or data"):
        LabelledReader().read(write("Titel,Gattung / a,u / b,v / c,w / d,x / e,x"))
    with pytest.raises(ValueError, match="row 3 has more cells"):
        LabelledReader().read(write("text,label / a,x / well, no,y / b,x / c,y"))
    with pytest.raises(ValueError, match="2 labels in row 2"):
        LabelledReader().read(write("__label__a x / __label__a __label__b y"))


def test_a_header_word_may_also_be_an_entry():
    path = write("word,meaning / cat,a pet / word,a term / sky,the air")
    assert charlm.read_strings(path) == ["cat", "word", "sky"]


def test_a_column_of_two_word_names_is_not_split():
    path = write("Anna Maria / Gian Luca / Pier Paolo")
    assert charlm.read_strings(path, 1) == ["Anna Maria", "Gian Luca", "Pier Paolo"]


def test_a_fence_inside_a_text_stays():
    path = write('text,label / "run / ``` / ls / ```",x / hi,y')
    assert LabelledReader().read(path).inputs == ["run\n```\nls\n```", "hi"]


def test_a_set_is_read_in_one_order():
    path = write("{'Ola', 'Ida', 'Per', 'Eva'}")
    assert charlm.read_strings(path) == ["Eva", "Ida", "Ola", "Per"]


def test_a_label_has_one_spelling():
    full_width = "".join(chr(ord(letter) + 0xFEE0) for letter in "yes")
    typed = ["yes", "yes", "Yes.", full_width, ".", "...", "1.5", "15"]
    path = write(" / ".join(["text,label", *(f"hi,{label}" for label in typed)]))
    assert LabelledReader().read(path).labels == ["yes"] * 4 + typed[4:]
    assert unify(["A", "a"], known=["A", "a"]) == ["A", "a"]


def test_prose_beside_other_columns_is_a_question(cli):
    rows = [f"{i % 3},book {i} is {i % 2} stars,{'ab'[i % 2]}" for i in range(8)]
    write(" / ".join(["shelf,opinion,label", *rows]))
    train = ["classify", "train", "t.csv", "-o", "m", "--l2", 1]
    assert "--column opinion" in cli(*train).err
    assert "TextClassifier" in cli(*train, "--column", "opinion").err
    assert "MaxEnt" in cli(*train, "--ignore", "opinion").err
    assert "MaxEnt" in cli(*train, "--categorical", "opinion").err


@pytest.mark.parametrize(
    ("text", "features"),
    [
        ("y,index / 0,1.5 / 1,2.5 / 0,3.5", ["index"]),
        ("y,row,x / 0,7,1 / 1,3,2 / 0,5,1", ["row", "x"]),
        ("y,id,x / 0,7,1 / 1,3,2 / 0,5,1", ["x"]),
        ("y,PersonId,x / 0,1.0,1 / 1,2.0,2 / 0,3.0,1", ["x"]),
        ("y,dose / 0,1 / 1,2 / 0,3", ["dose"]),
        ('"y" "x" / "Fiat 500" 0 1.5 / "Mini" 1 2 / "Ka" 0 3', ["x"]),
        ('"y","x" / "Fiat 500",0,1.5 / "Mini",1,2 / "Ka",0,3', ["x"]),
        ("0,31,5 / 1,32,6 / 1,33,5", ["2", "3"]),
    ],
)
def test_only_row_names_are_dropped(text, features):
    examples = LabelledReader("y" if "y" in text else "1").read(
        write(text), read_features
    )
    assert list(examples.inputs) == features


@pytest.mark.parametrize("ages", [[31, 33, 34, 40], range(120, 420, 2)])
def test_a_sorted_first_column_is_a_predictor(ages):
    path = write(" / ".join(f"{age},{i % 2}" for i, age in enumerate(ages)))
    assert list(LabelledReader("2").read(path, read_features).inputs) == ["1"]


def test_na_is_missing_and_none_is_a_category():
    path = write('"pet" "age" "y" / "1" "none" 3 0 / "2" NA NA 1 / "3" "cat" 5 1')
    inputs = LabelledReader().read(path, read_features).inputs
    assert inputs.pet.cat.categories.tolist() == ["cat", "none"]
    assert inputs.isna().sum().tolist() == [1, 1]
    with pytest.raises(ValueError, match="no label in row 3, only NA"):
        LabelledReader().read(write("x,y / 1,a / 2,NA / 3,a"))


def test_folders():
    write("Good. / Very good.", "docs/pos/1.txt")
    write("Bad, bad.", "docs/neg/1.txt")
    write("", "docs/neg/2.txt")
    write("About these", "docs/about.txt")
    examples = LabelledReader().read("docs")
    assert examples.inputs == ["Bad, bad.", "Good.\nVery good."]
    assert examples.labels == ["neg", "pos"]
    assert "about.txt" in examples.summary and "2.txt" in examples.summary

    write("Moe, Ida / Lund, Ola", "lists/no.txt")
    Path("lists/it.txt.gz").write_bytes(gzip.compress(b"Neri,Ugo\nRe,Ada"))
    assert LabelledReader().read("lists").inputs[1:3] == ["Re,Ada", "Moe, Ida"]
    write("Neri,Ugo", "lists/it.txt")
    with pytest.raises(ValueError, match=r"both it\.txt and it\.txt\.gz"):
        LabelledReader().read("lists")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("0 / 0 # none / 1 1:2 2:1", ["x1", "x2"]),
        ("\ufeff# top /  / 0 qid:1 / 0 qid:1 2:1 / 1 qid:2 1:2e0 # end", ["x1", "x2"]),
        ("0 1:1 / 0\t0:1 / 1 1:3 ", ["x0", "x1"]),
    ],
)
def test_libsvm_features_are_named_by_index(text, names):
    examples = LabelledReader().read(write(text, "t"))
    assert (list(examples.inputs), examples.labels) == (names, ["0", "0", "1"])


def test_a_libsvm_test_file_is_never_shifted(cli):
    def predicted():
        result = cli("classify", "predict", "m", "new", "--format", "json")
        return [str(row["label"]) for row in json.loads(result.out)]

    write("0 1:1 / 0 2:1 9:1", "new")
    for first_row in ("7 0:1", "7 3:1", "7 5000:1"):
        write(f"{first_row} / 1 1:1 / 2 2:1", "train")
        cli("classify", "train", "train", "-o", "m")
        assert predicted() == ["1", "2"]
    unnamed = charlm.MaxEnt().fit(sparse.eye(3, format="csr"), ["0", "1", "2"])
    unnamed.save("m")
    assert predicted() == ["1", "2"]


def test_strings_to_score_go_through_the_reader(cli):
    def scored(source, text, *options):
        stdin = text.replace(" / ", "\n")
        result = cli("score", source, *options, "--format", "json", stdin=stdin)
        assert "from stdin" in result.err.splitlines()[-1]
        return [row["string"] for row in json.loads(result.out)]

    write("first,last / Ida,Moe / Ola,Lund")
    cli("train", "t.csv", "--column", "last", "-o", "m")
    assert scored("m", "name,count / Ida,3 / Ola,<5") == ["Ida", "Ola"]
    assert scored("m", "Moe, Ida") == ["Moe, Ida"]
    assert scored("m", "name / a,b", "--layout", "lines") == ["name", "a,b"]
    assert scored("m", "a\tb / Ida\tMoe", "--column", "b") == ["Moe"]
    assert scored("t.csv", "Ida / Ola", "--column", "last") == ["Ida", "Ola"]
    problem = cli("score", "t.csv", "--column", "last", stdin="a\tb\nc\td\n").err
    assert "--layout lines" in problem and "--column" not in problem


@pytest.mark.parametrize("text", ["word,level / ll,2 / rr,3", "ll, rr", "['ll', 'rr']"])
def test_words_to_exclude_go_through_the_reader(cli, text):
    options = ["--plain", "-n", 300, "--seed", 0, "--exclude", write(text, "bad.txt")]
    result = cli("generate", *options)
    assert "read 2 strings from bad.txt" in result.err
    assert result.out and "ll" not in result.out and "rr" not in result.out
