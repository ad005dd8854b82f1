"""JSON as web services and pandas write it."""

import json

import pandas as pd
import pytest

import charlm
from charlm.io.labelled import LabelledReader

pytestmark = pytest.mark.filterwarnings("ignore:read .* left out")

NAMES = ["Ada", "Ugo", "Ida", "Leo"]
PEOPLE = [
    {"home": {"city": "Pisa"}, "name": name, "scores": [1, 2], "label": "fm"[i % 2]}
    for i, name in enumerate(NAMES)
]
FORMS = {
    "records": json.dumps(PEOPLE),
    "lines": "\n".join(map(json.dumps, PEOPLE)),
    "wrapped": json.dumps({"page": {"n": 1}, "results": PEOPLE, "errors": []}),
    "wrapped twice": json.dumps({"data": {"people": PEOPLE}}),
    "columns": json.dumps(pd.DataFrame(PEOPLE).to_dict("list")),
    "pandas' default": pd.DataFrame(PEOPLE).to_json(),
    "pandas' split": pd.DataFrame(PEOPLE).to_json(orient="split"),
    "rows": json.dumps([list(PEOPLE[0]), *(list(each.values()) for each in PEOPLE)]),
}


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "people.json").write_text(text)
        return str(path)

    return save


@pytest.mark.parametrize("form", FORMS)
def test_flat_fields_are_read_and_nested_ones_reported(saved, form):
    path = saved(FORMS[form])
    for column in (None, "name", 2):
        with pytest.warns(match=r"a nested field \(column 'home' and 1 more\)"):
            assert charlm.read_strings(path, column) == NAMES
    examples = LabelledReader().read(path)
    assert (examples.inputs, examples.labels) == (NAMES, list("fmfm"))


@pytest.mark.parametrize("asked", [{"column": "home"}, {"column": 1}, {"weights": 1}])
def test_a_nested_field_cannot_be_asked_for(saved, asked):
    with pytest.raises(ValueError, match="nested data in column 'home', such as {'c"):
        charlm.read_weighted(saved(FORMS["records"]), **asked)


def test_a_field_that_is_nested_once_is_no_feature_and_may_be_ignored(saved):
    rows = [{"x": i, "z": -i, "w": i or {"low": 1}, "y": i % 2} for i in range(4)]
    for ignore in ([], ["w"]):
        examples = LabelledReader(ignore=ignore).read(saved(json.dumps(rows)))
        assert list(examples.inputs) == ["x", "z"]


def test_no_other_column_stands_in_for_nested_names_or_labels(saved):
    rows = [
        {"name": {"first": name}, "city": name + "ville", "label": [1], "sex": "f"}
        for name in NAMES
    ]
    path = saved(json.dumps(rows))
    with pytest.raises(ValueError, match="column 'name'.* give column='city'"):
        charlm.read_strings(path)
    with pytest.raises(ValueError, match="nested data in column 'label'"):
        LabelledReader().read(path)
    assert charlm.read_strings(path, "city")[0] == "Adaville"


@pytest.mark.parametrize(
    "text",
    [
        '["Ada", {"a": 1}]',
        '[{"name": {"first": "Ada"}}]',
        '{"en": {"names": ["Ada", "Eve"]}, "it": {"names": ["Ugo", "Ida"]}}',
    ],
)
def test_a_file_with_nothing_flat_is_refused(saved, text):
    with pytest.raises(ValueError, match="nested too deeply"):
        charlm.read_strings(saved(text))


@pytest.mark.parametrize("keys", ["0123", "wxyz"])
def test_records_may_be_keyed(saved, keys):
    path = saved(json.dumps(dict(zip(keys, PEOPLE))))
    assert charlm.read_strings(path) == NAMES
    assert charlm.read_strings(path, 1) == list(keys)


@pytest.mark.parametrize("flat", ["type", "id"])
def test_a_type_or_an_id_is_not_taken_for_the_strings(saved, flat):
    rows = [
        {flat: "user" if flat == "type" else i, "attributes": {"name": name}}
        for i, name in enumerate(NAMES)
    ]
    with pytest.raises(ValueError, match=f"column 'attributes'.* column='{flat}'"):
        charlm.read_strings(saved(json.dumps(rows)))


COUNTS = [5, 7, 2, 9]
FRAME = pd.DataFrame({"name": NAMES, "count": COUNTS})
RECORDS, ROWS = FRAME.to_dict("records"), FRAME.to_numpy().tolist()
COUNTED = {
    "named columns": FRAME.set_index("name").to_dict(),
    "named rows": FRAME.set_index("name").to_dict("split"),
    "lettered columns": FRAME.set_axis(list("wxyz")).to_dict(),
    "tight": FRAME.to_dict("tight"),
    "columns and rows": {"columns": ["name", "count"], "rows": ROWS, "total": 4},
    "as many warnings": {"results": RECORDS, "warnings": list("abcd")},
    "other records": {"data": RECORDS, "included": [{"name": "Acme"}], "tags": ["a"]},
    "its fields": {"people": RECORDS, "fields": ["name", "count"]},
    "a wrapped tally": {"data": dict(ROWS), "status": "ok"},
    "authors": {**FRAME.to_dict("list"), "about": {"authors": [{"name": "Eve"}]}},
}


@pytest.mark.parametrize("form", COUNTED)
def test_the_table_is_found_among_what_is_beside_it(saved, form):
    strings, weights = charlm.read_weighted(saved(json.dumps(COUNTED[form])))
    assert (strings, weights.tolist()) == (NAMES, COUNTS)


@pytest.mark.parametrize(
    "value",
    [
        {"names": NAMES, "about": {"authors": [{"name": "Eve"}]}},
        {"data": {"names": NAMES}, "name": "My list"},
        FRAME["name"].to_dict(),
    ],
)
def test_a_list_is_found_among_what_is_beside_it(saved, value):
    assert charlm.read_strings(saved(json.dumps(value))) == NAMES


@pytest.mark.parametrize(
    ("value", "problem"),
    [
        ({"names": NAMES, "sources": [{"name": "Census"}]}, "'names', 'sources'"),
        ({"counts": dict(ROWS), "source": "Census"}, "nested too deeply"),
        ({"a": {"name": "Ada"}, "b": None}, "nested too deeply"),
        ({"columns": ["name", "name"], "data": [["Ada", "Neri"]]}, "the same name"),
        ([{"name": "Ada", "count": {"$numberInt": "3"}}], "in column 'count'"),
        ([{"url": "a.org/1", "person": {"name": "Ada"}}], "in column 'person'"),
    ],
)
def test_nothing_else_is_read_in_place_of_the_data(saved, value, problem):
    with pytest.raises(ValueError, match=problem):
        charlm.read_weighted(saved(json.dumps(value)))


def test_no_other_column_stands_in_for_nested_texts(saved):
    rows = [{"url": f"a.org/{i}", "doc": {"text": "Hi"}, "label": i} for i in (0, 1)]
    path = saved(json.dumps(rows))
    with pytest.raises(ValueError, match="nested data in column 'doc'"):
        LabelledReader().read(path)
    assert LabelledReader(column="url").read(path).inputs == ["a.org/0", "a.org/1"]
