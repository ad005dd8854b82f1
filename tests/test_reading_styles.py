"""A known table, written in many styles, comes back the same or gets an error."""

import csv
import gzip
import io
import json
import random

import openpyxl
import pytest

import charlm
from charlm.io.labelled import LabelledReader
from charlm.io.tables import read_features

pytestmark = pytest.mark.filterwarnings("ignore:read .* left out")

ROUNDS = 400
STRINGS = ["Niccolò", "Anna Maria", "D'Arco", "Lund, Ola", 'Bo "Red"', "a;b", "Nan"]
STRINGS += ["Names", "Total", "007", "Zoë", "Ugo", "Ida", "Li", "Eva", "Per", "Jo"]
NUMBERS = [0.5, 1.125, 12.375, 2, 7, 30, 900, 1200, 1999, 25000, 1234.5]


def spelled(cell, decimal, thousands):
    if isinstance(cell, str):
        return cell
    return f"{cell:,}".translate({ord("."): decimal, ord(","): thousands})


def as_delimited(rng, rows, has_header):
    separator = rng.choice(",;\t|")
    # Between commas 1.200 is a decimal, and beside tabs it is one among features.
    marks = [(".", ""), (".", ","), (",", ""), (",", " ")]
    marks += [(",", ".")] * (separator == ";")
    decimal, thousands = rng.choice(marks)
    cells = [[spelled(cell, decimal, thousands) for cell in row] for row in rows]
    if has_header and rng.random() < 0.3:  # row names, from pandas or R
        corner = rng.choice([[""], ["id"], []])
        numbered = [[str(i), *row] for i, row in enumerate(cells[1:], 1)]
        cells = [corner + cells[0], *numbered]
    if has_header and rng.random() < 0.3:
        cells = [["Our survey"], *[[]] * rng.randrange(2), *cells]
    if rng.random() < 0.2:
        cells = [[*row, ""] for row in cells]
    file = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    ending = rng.choice(["\n", "\r\n", "\r"])
    writer = csv.writer(
        file, delimiter=separator, quoting=quoting, lineterminator=ending
    )
    writer.writerows(cells)
    data = file.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))
    return gzip.compress(data) if rng.random() < 0.1 else data


def as_json(rng, rows, has_header):
    if not has_header or rng.random() < 0.25:
        return json.dumps(rows).encode()
    records = [dict(zip(rows[0], row)) for row in rows[1:]]
    columns = {name: cells for name, *cells in zip(*rows)}
    texts = [json.dumps(value) for value in (records, {"rows": records}, columns)]
    return rng.choice([*texts, "\n".join(map(json.dumps, records))]).encode()


def as_workbook(rng, rows, has_header):
    book, file = openpyxl.Workbook(), io.BytesIO()
    margin = [None] * rng.randrange(2)
    for row in [["Our survey"], []] * (has_header and rng.random() < 0.5) + rows:
        book.active.append(margin + row)
    book.save(file)
    return file.getvalue()


def written(rng, folder, header, rows):
    [style] = rng.choices([as_delimited, as_json, as_workbook], [16, 3, 1])
    path = folder / rng.choice(["t.csv", "t.txt", "t"])
    path.write_bytes(style(rng, [header, *rows] if header else rows, bool(header)))
    return path


def weighted_list(rng, folder):
    strings = rng.sample(STRINGS, rng.randint(4, 12))
    header = rng.choice([["name", "weight"], ["Nome", "Count"], ["Kind", "Zahl"], None])
    numbers = [n for n in NUMBERS if isinstance(n, int) or header != ["Nome", "Count"]]
    counts = rng.choices(numbers, k=len(strings))
    if "Total" in (strings[0], strings[-1]):  # there it may well be one
        strings[strings.index("Total")] = "Liv"
    path = written(rng, folder, header, list(map(list, zip(strings, counts))))
    found, weights = charlm.read_weighted(path)
    return (found, weights is None or weights.tolist()), (strings, counts)


def labelled_texts(rng, folder):
    labels = rng.sample(["spam", "ham"] * 10, rng.randint(8, 20))
    texts = [" ".join(rng.sample(STRINGS, rng.randint(1, 6))) for _ in labels]
    header = rng.choice([["text", "label"], ["Satz", "Urteil"], None])
    step = rng.choice([1, -1])
    rows = [list(row)[::step] for row in zip(texts, labels)]
    examples = LabelledReader().read(
        str(written(rng, folder, header and header[::step], rows))
    )
    return (examples.inputs, examples.labels), (texts, labels)


def numeric_table(rng, folder):
    labels = rng.sample([0, 1] * 10, rng.randint(8, 20))
    columns = [sorted(rng.choices(NUMBERS, k=len(labels))) for _ in range(2)]
    header = rng.choice([["index", "pay", "y"], ["a", "b", "won"], None])
    path = written(rng, folder, header, list(map(list, zip(*columns, labels))))
    examples = LabelledReader(header[-1] if header else None).read(
        str(path), read_features
    )
    found = examples.inputs.to_numpy().T.tolist()
    return (found, examples.labels), (columns, list(map(str, labels)))


@pytest.mark.parametrize("round_trip", [weighted_list, labelled_texts, numeric_table])
def test_the_same_table_or_an_error(round_trip, tmp_path):
    n_read = 0
    for seed in range(ROUNDS):
        try:
            found, expected = round_trip(random.Random(seed), tmp_path)
        except ValueError as error:
            assert str(tmp_path) in str(error), seed  # one of our own
        else:
            assert found == expected, seed
            n_read += 1
    assert n_read > 0.6 * ROUNDS
