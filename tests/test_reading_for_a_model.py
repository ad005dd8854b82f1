"""A model's labels show which row of a short file is its header."""

import pytest

import charlm
from charlm.cli.classify_inputs import examples_from
from charlm.io.labelled import LabelledReader

TEXTS = ["hello there", "good day", "see you"]


@pytest.mark.parametrize("header", ["Phrase,Kind\n", ""])
@pytest.mark.parametrize("labels", ["hi hi hi", "hi Hi bye", "hi bye", "bye bye"])
def test_a_header_is_known_by_the_labels_below_it(tmp_path, header, labels):
    model = charlm.TextClassifier().fit(TEXTS, ["hi", "hi", "bye"])
    rows = [f"{text},{label}\n" for text, label in zip(TEXTS, labels.split())]
    (path := tmp_path / "new.csv").write_text(header + "".join(rows))
    texts = examples_from([str(path)], False, model, LabelledReader())
    assert texts == TEXTS[: len(rows)]


def test_so_is_the_header_of_a_file_to_evaluate_on(cli):
    charlm.TextClassifier().fit(TEXTS, ["hi", "hi", "bye"]).save("model")
    table = "Phrase,Kind\nhello there,hi\nsee you,bye\n"
    options = ["--test", "-", "--target", "2"]
    result = cli("classify", "evaluate", "model", *options, stdin=table)
    assert result.status == 0 and "header in row 1" in result.err
