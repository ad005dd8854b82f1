"""Lists as people save them."""

import json

import pytest

import charlm

NAMES = ["Niccolò", "Nan", "007", "Anna Maria", "Null"]
LINES = "\n".join(NAMES)


def table(separator, top=""):
    return top + "".join(f"{i}{separator}{name}\n" for i, name in zip(["id", *range(9)], ["Name", *NAMES]))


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
        ("tabs.txt", table("\t").encode()),
    ],
)
def test_every_form_gives_the_clean_list(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert charlm.read_strings(tmp_path / name) == NAMES


def test_windows_1252_with_its_only_accent_at_the_end(tmp_path, names):
    strings = [name for name in names if name.isascii()] * 80 + ["Niccolò"]
    (tmp_path / "list").write_bytes("\n".join(strings).encode("cp1252"))
    assert charlm.read_strings(tmp_path / "list") == strings


def test_options_settle_what_is_ambiguous(tmp_path):
    path = tmp_path / "people.csv"
    path.write_text("Nome,Cognome\nAnna,De Luca\nUgo,Neri\n")
    with pytest.raises(ValueError, match="table.*'Nome', 'Cognome'.*--column"):
        charlm.read_strings(path)
    with pytest.raises(ValueError, match="no single column 'città'"):
        charlm.read_strings(path, "città")
    assert charlm.read_strings(path, "cognome") == ["De Luca", "Neri"]
    assert charlm.read_strings(path, "cognome", layout="tokens") == [["De", "Luca"], ["Neri"]]
    assert charlm.read_strings(path, layout="lines")[1] == "Anna,De Luca"
    assert charlm.read_strings(path, layout="text") == [path.read_text()]


def test_an_unclear_encoding_is_not_guessed(tmp_path):
    (tmp_path / "list").write_bytes("Zoë\nanna".encode("cp1252"))
    with pytest.raises(ValueError, match="encoding"):
        charlm.read_strings(tmp_path / "list")
    assert charlm.read_strings(tmp_path / "list", encoding="cp1252") == ["Zoë", "anna"]
