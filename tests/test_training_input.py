"""What is handed to a language model in place of a list is understood, or refused."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from charlm import GibberishDetector, LogLinearLM, NGram

NAMES = ["Anna", "Ugo", "Ada Maria"]


@pytest.mark.parametrize("kind", [NGram, LogLinearLM])
@pytest.mark.parametrize("newline", [None, ""])
def test_an_open_file_is_its_lines(kind, newline, tmp_path):
    path = tmp_path / "names.txt"
    path.write_bytes("Anna\r\nUgo\r\n\r\nAda Maria\r\n".encode("utf-8-sig"))
    expected = kind().fit(NAMES).log_prob(["Anna", "Ugo", "", "Ada Maria"])
    with path.open(encoding="utf-8", newline=newline) as file:
        model = kind().fit(file)
        file.seek(0)
        assert np.array_equal(model.log_prob(file), expected)


MISTAKES = {
    "path": (lambda: Path("names.txt"), "read_strings"),
    "paths": (lambda: [Path("names.txt")], "read_strings"),
    "bytes": (lambda: b"Anna\nUgo", "decode"),
    "binary file": (lambda: io.BytesIO(b"Anna\nUgo"), "decode"),
    "table": (lambda: pd.DataFrame({"name": NAMES}), "one of its columns"),
    "table's values": (lambda: np.array(NAMES)[:, None], "one of its columns"),
    "NaN": (lambda: ["Anna", np.nan], "item 1 is nan.*dropna"),
    "NA": (lambda: pd.Series(["Anna", None], dtype="string"), "item 1.*dropna"),
}


@pytest.mark.parametrize(("make", "reason"), MISTAKES.values(), ids=MISTAKES)
def test_what_is_no_list_of_strings_is_refused_with_a_remedy(make, reason):
    model = NGram(2).fit(NAMES)
    fits = [NGram().fit, LogLinearLM().fit, GibberishDetector().fit]
    for use in [*fits, model.log_prob, model.loss, model.score]:
        with pytest.raises(ValueError, match=reason):
            use(make())


@pytest.mark.parametrize("kind", [NGram, LogLinearLM])
def test_a_file_name_and_misaligned_weights_are_refused(kind):
    with pytest.raises(ValueError, match="read_strings"):
        kind().fit("names.txt")
    table = pd.DataFrame({"name": NAMES, "births": [3, 1, 2]})
    with pytest.raises(ValueError, match="different order"):
        kind().fit(table.name.sort_values(), table.births)


@pytest.mark.parametrize("last_end", ["", "\n"])
def test_readlines_loses_its_line_ends(last_end):
    names = ["anna", "ada", "nadia", "diana"]
    lines = io.StringIO("\n".join(names) + last_end).readlines()
    model = NGram(2).fit(lines)
    assert model.loss(lines) == NGram(2).fit(names).loss(names)


def test_paragraphs_keep_their_line_breaks():
    model = NGram(2).fit(["a line\nand another\n", "a third\n"])
    assert "\n" in model.next_probs("a line")


def test_a_loss_refuses_weights_in_another_order():
    names = pd.Series(["anna", "ada", "nadia"])
    weights = pd.Series([1, 2, 3])[::-1]
    with pytest.raises(ValueError, match="different order"):
        NGram(2).fit(names).loss(names, weights)
