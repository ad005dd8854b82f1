"""ARPA files at the limits of narrow integers, and a large file that is not one."""

import tracemalloc
from itertools import repeat

import numpy as np
import pytest

import charlm
from charlm.io.arpa_fields import Malformed
from charlm.io.arpa_sections import read_sections


@pytest.mark.parametrize("n_words", [125, 126, 127, 128, 253, 254, 255, 32_766, 32_767])
def test_the_last_word_keeps_its_own_id(tmp_path, n_words):
    words = [f"w{number:05}" for number in range(n_words)]
    last = words[-1]
    lines = ["\\data\\", f"ngram 1={n_words + 2}", "ngram 2=3", "\\1-grams:"]
    lines += [f"-5 {word}" for word in ["<s>", "</s>", *words]]
    lines += ["\\2-grams:", f"-1 <s> {last}", f"-2 {last} {last}", f"-0.5 {last} </s>"]
    (path := tmp_path / "words.arpa").write_text("\n".join([*lines, "\\end\\"]))
    log_prob = charlm.read_arpa(path).log_prob([last, last])
    assert log_prob == pytest.approx(-3.5 * np.log(10))


def test_text_with_no_header_is_not_kept():
    megabyte = ("x" * 99 + "\n") * 10_000
    tracemalloc.start()
    try:
        with pytest.raises(Malformed, match="no .data. line"):
            read_sections(repeat(megabyte, 30))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 5 * len(megabyte)
