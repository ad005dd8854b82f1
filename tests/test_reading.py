"""Lists as people save them."""

import csv
import gzip
import io
import json
from functools import partial

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from notebooks import missing_corpus

import charlm
from charlm.io import inputs
from charlm.io.labelled import LabelledReader
from charlm.io.tables import read_by_schema, read_features, read_texts

pytestmark = pytest.mark.filterwarnings("ignore:read .* left out")

NAMES = ["Niccolò", "Nan", "007", "Anna Maria", "Null", "None", "NA", "True"]
LINES = "\n".join(NAMES)


def table(separator, top=""):
    return top + "".join(
        f"{i}{separator}{name}\n"
        for i, name in zip(["id", *range(20)], ["Name", *NAMES])
    )


def workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.txt", LINES.encode()),
        ("bom.txt", LINES.encode("utf-8-sig")),
        ("utf16.txt", LINES.encode("utf-16")),
        ("crlf.txt", LINES.replace("\n", "\r\n").encode()),
        ("cr.txt", LINES.replace("\n", "\r").encode()),
        ("untidy.txt", LINES.replace("\n", " \n\n  ").encode()),
        ("decomposed.txt", LINES.replace("ò", "o\u0300").encode()),
        ("headed.txt", f"Name\n{LINES}".encode()),
        ("one-line.txt", ", ".join(NAMES).encode()),
        ("array.json", json.dumps(NAMES).encode()),
        ("quoted.csv", "\n".join(f'"{name}"' for name in ["name", *NAMES]).encode()),
        ("comma.csv", table(",").encode()),
        ("semicolon.csv", table(";", "Class list\n;\n").encode()),
        ("packed.csv.gz", gzip.compress(table(",").encode())),
        ("index.csv", table(",").replace("id,Name", ",Nome di battesimo").encode()),
        ("headerless.csv", table(",").removeprefix("id,Name\n").encode()),
        ("title.csv", table(",", "Names, class of 2019\n\n").encode()),
        ("excel.csv", table(";", "sep=;\n").replace("Name", " NAME ").encode()),
        ("titled-list.csv", f"Our class list\n\nFirst name\n{LINES}".encode()),
        (
            "records.json",
            json.dumps(
                {"people": [{"id": 1, "name": name} for name in NAMES]}
            ).encode(),
        ),
        (
            "records.jsonl",
            "\n".join(json.dumps({"name": name}) for name in NAMES).encode(),
        ),
        ("strings.jsonl", "\n".join(map(json.dumps, NAMES)).encode()),
        (
            "book.xlsx",
            workbook([["Class list"], [], ["No.", "Name"], *enumerate(NAMES)]),
        ),
        ("column.xlsx", workbook([[name] for name in NAMES])),
        ("tabs.txt", table("\t").encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_form_gives_the_clean_list(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert charlm.read_strings(tmp_path / name) == NAMES


@pytest.mark.parametrize("block", [50_000, 1 << 22])
@pytest.mark.parametrize(
    ("encoding", "last"),
    [
        ("utf-8", "Niccolò"),
        ("cp1252", "Niccolò"),
        ("cp1250", "Łukasz Małgorzata Paweł Grażyna"),
        ("cp1251", "Иван Мария Ольга Сергей"),
    ],
)
def test_the_only_accents_come_last(
    tmp_path, monkeypatch, names, block, encoding, last
):
    monkeypatch.setattr(inputs, "BLOCK", block)
    strings = [name for name in names if name.isascii()] * 80 + last.split()
    (tmp_path / "list").write_bytes("\n".join(strings).encode(encoding))
    assert charlm.read_strings(tmp_path / "list") == strings


def test_options_settle_what_is_ambiguous(tmp_path):
    path = tmp_path / "people.csv"
    path.write_text("Nome,Cognome\nAnna,De Luca\nUgo,Neri\n")
    with pytest.raises(ValueError, match="table.*'Nome', 'Cognome'.*column='Nome'"):
        charlm.read_strings(path)
    with pytest.raises(ValueError, match="no single column 'città'"):
        charlm.read_strings(path, "città")
    assert charlm.read_strings(path, "cognome") == ["De Luca", "Neri"]
    assert charlm.read_strings(path, "cognome", layout="tokens") == [
        ["De", "Luca"],
        ["Neri"],
    ]
    assert charlm.read_strings(path, layout="lines")[1] == "Anna,De Luca"
    assert charlm.read_strings(path, layout="text") == [path.read_text()]


@pytest.mark.parametrize(
    ("locale", "encoding"),
    [
        ("it_IT", "cp1252"),
        ("de_DE", "mac_roman"),
        ("pl_PL", "cp1250"),
        ("cs_CZ", "iso8859-2"),
        ("ru_RU", "koi8-r"),
        ("ja_JP", "cp932"),
        ("ru_RU", "utf-16-be"),
    ],
)
@pytest.mark.parametrize("end", ["", "\r\n\x1a", "\n\x0c\n"])
def test_encodings_are_found(tmp_path, locale, encoding, end):
    listed = charlm.datasets.load("last-names", locale)
    names = [n for n in listed if n.encode(encoding, "ignore").decode(encoding) == n]
    (tmp_path / "list").write_bytes(("\n".join(names) + end).encode(encoding))
    assert charlm.read_strings(tmp_path / "list") == names


@pytest.mark.parametrize("block", [20, 1 << 22])
def test_damaged_utf8_names_its_line(tmp_path, monkeypatch, block):
    monkeypatch.setattr(inputs, "BLOCK", block)
    (tmp_path / "list").write_bytes("Zoë\r\nUgo\r\n".encode() * 20 + b"No\xe8\r\nAda")
    with pytest.raises(ValueError, match="0xe8, in line 41 that is not utf-8") as error:
        charlm.read_strings(tmp_path / "list")
    assert "1252" not in str(error.value)


@pytest.mark.parametrize(
    "text",
    [
        "name,count\nAnna,1200\nUgo,7\n",
        "Anna\t1200\nUgo\t7\n",
        "name,count\nAnna,1200\nUgo,7\nTotal,1207\n",
        'Rank,Name,Frequency\n1,Anna,"1,200"\n2,Ugo,7\n',
        "Nome;Count\nAnna;1.200\n;\nUgo;7\n",
        '[{"name": "Anna", "count": 1200}, {"name": "Ugo", "count": 7}]',
        '{"Anna": 1200, "Ugo": 7}',
    ],
)
def test_counts_become_weights(tmp_path, cli, text):
    (tmp_path / "births").write_text(text)
    strings, weights = charlm.read_weighted(tmp_path / "births")
    assert (strings, weights.tolist()) == (["Anna", "Ugo"], [1200, 7])
    assert charlm.read_strings(tmp_path / "births") == strings
    result = cli("train", "births", "-o", "model", "--order", 2)
    assert "counts from column" in result.err
    expected = charlm.NGram(2).fit(strings, weights)
    assert charlm.load("model").log_prob("anna") == expected.log_prob("anna")


entries = st.lists(
    st.text("abcò ,;\"'-0\n", min_size=1).map(str.strip).filter(bool),
    min_size=3,
    max_size=12,
)


@given(
    entries,
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_table_that_a_csv_writer_makes(
    tmp_path_factory, names, separator, newline, encoding
):
    file, path = io.StringIO(), tmp_path_factory.getbasetemp() / "any.csv"
    csv.writer(file, delimiter=separator, lineterminator="\n").writerows(
        [["id", "name"], *enumerate(names)]
    )
    path.write_bytes(file.getvalue().replace("\n", newline).encode(encoding))
    assert charlm.read_strings(path) == names


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le"])
def test_blocks_may_end_anywhere(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(inputs, "BLOCK", 101)
    (tmp_path / "list").write_bytes(
        "\r\n".join(NAMES[1:] * 30 + NAMES * 30).encode(encoding)
    )
    assert charlm.read_strings(tmp_path / "list") == NAMES[1:] * 30 + NAMES * 30


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (bytes(range(256)) * 20, "not a text file"),
        (gzip.compress(LINES.encode())[:-5], "incomplete gzip"),
        (workbook([["Anna"]])[:-100], "damaged zip"),
        (b'["Anna", "Ugo"', "begins like JSON"),
        (b'id,name\n1,"Anna\n2,Ugo\n3,Ada\n4,Leo\n', "stray quote in row 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named(tmp_path, content, message):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(ValueError, match=message):
        charlm.read_strings(tmp_path / "file")


@pytest.mark.parametrize(
    "content",
    [gzip.compress(b"a\n" * 5000), workbook([["a"]] * 500)],
    ids=["gzip", "xlsx"],
)
def test_the_unpacked_size_is_checked_first(tmp_path, monkeypatch, content):
    monkeypatch.setattr(inputs, "LARGEST_UNPACKED", 9000)
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(ValueError, match="unpacks to over 9,000 bytes"):
        charlm.read_strings(tmp_path / "file")


@pytest.mark.parametrize(
    ("file", "target", "rows", "labels"),
    [
        ("sms-spam/sms.tsv", None, 5574, {"ham", "spam"}),
        ("sms-spam/spam.csv", None, 5572, {"ham", "spam"}),
        ("admissions/binary.csv", "admit", 400, {"0", "1"}),
        ("pp-attachment/training", "6", 20801, {"N", "V"}),
        ("libsvm/heart_scale", None, 270, {"-1", "1"}),
        ("libsvm/a9a.t", None, 16281, {"-1", "1"}),
    ],
)
def test_published_tables(file, target, rows, labels, skip_if_missing):
    skip_if_missing(missing_corpus(file.split("/")[0]))
    examples = LabelledReader(target).read(str(charlm.datasets.fetch(file)))
    assert len(examples.labels) == rows and set(examples.labels) == labels


def test_published_texts(skip_if_missing):
    skip_if_missing(missing_corpus("sms-spam") or missing_corpus("surnames"))
    messages = [text.strip() for text in charlm.datasets.load("sms-spam")]
    assert charlm.read_strings(charlm.datasets.fetch("sms-spam/sms.tsv")) == messages
    path = charlm.datasets.fetch("sms-spam/spam.csv")
    assert charlm.read_strings(path) == charlm.read_strings(
        path, "v2", encoding="cp1252"
    )
    folder = charlm.datasets.fetch("surnames/Irish.txt").parent
    assert len(LabelledReader().read(str(folder)).labels) == 20050


def test_a_header_alone_is_no_data(tmp_path):
    (tmp_path / "births.csv").write_text("name,count\n")
    assert charlm.read_strings(tmp_path / "births.csv") == []


def test_one_table_read_for_each_purpose(tmp_path):
    path = tmp_path / "sms.csv"
    path.write_text("id,hour,text,label\n1,9,Hi,ham\n2,3,Win,spam\n3,9,Bye,Ham\n")
    read = partial(LabelledReader().read, str(path))
    assert read().inputs == read(read_texts).inputs == ["Hi", "Win", "Bye"]
    assert read().labels == ["ham", "spam", "ham"]

    features = read(read_features, categorical=["hour"]).inputs
    assert list(features) == ["hour", "text"]
    assert features["hour"].cat.categories.tolist() == ["3", "9"]

    fitted = read(partial(read_by_schema, schema={"hour": None}), labelled=False)
    assert fitted.inputs.to_dict("list") == {"hour": [9, 3, 9]}
    assert fitted.labels == []


@pytest.mark.parametrize(
    "text",
    [
        'fee,label\n"$1,200.50",a\n-$3.00,b\n$ 7,a',
        "fee;label\n1.200,50 €;a\n-3 €;b\n7;a",
    ],
)
def test_amounts_in_one_currency_are_numbers(tmp_path, text):
    (path := tmp_path / "fees.csv").write_text(text, encoding="utf-8")
    assert LabelledReader().read(str(path)).inputs.fee.tolist() == [1200.5, -3, 7]
    path.write_text(text.replace("7", "7£"), encoding="utf-8")
    with pytest.raises(ValueError, match="amounts in . in column 'fee', but row 4"):
        LabelledReader().read(str(path))


def test_the_labels_that_an_error_suggests_vary_and_repeat(tmp_path):
    rows = [f"text {i},{i % 2},2024-01-02" for i in range(8)]
    (path := tmp_path / "reviews.csv").write_text(
        "\n".join(["review,stars,day", *rows])
    )
    with pytest.raises(ValueError, match="give --target stars"):
        LabelledReader(offered=["--target"]).read(str(path))


@pytest.mark.parametrize("read", ["read_strings", "read_weighted", "read_arpa", "load"])
def test_what_is_not_a_path_is_named(read):
    with pytest.raises(ValueError, match="path of a file, not StringIO"):
        getattr(charlm, read)(io.StringIO("Anna\n"))
