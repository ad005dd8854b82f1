"""`<unk>` is the unknown word, and a cut-off gives it its probability."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import charlm
from charlm import LogLinearLM, NGram

every_kind = pytest.mark.parametrize("kind", [NGram, LogLinearLM])
ASKED = [["w1", "<unk>", "w2"], ["w1", "never", "w2"], ["<UNK>"], ["w3", "w1", "w90"]]


@pytest.fixture(scope="module")
def sentences():
    ranks = np.random.default_rng(0).zipf(1.5, (150, 6))
    return [[f"w{rank}" for rank in row] for row in ranks]


@pytest.fixture(scope="module")
def marked(sentences):
    """The sentences, with `<unk>` for each word that occurs under three times."""
    counts = Counter(word for sentence in sentences for word in sentence)
    return [[w if counts[w] >= 3 else "<unk>" for w in words] for words in sentences]


@every_kind
def test_unk_is_the_unknown_word(kind, marked, tmp_path):
    model = kind().fit(marked)
    assert "<unk>" not in model.alphabet.symbols
    assert model.log_prob(ASKED[0]) == model.log_prob(ASKED[1])
    assert model.next_probs(["w1"])[charlm.UNKNOWN] > 0.05
    assert {w for words in model.generate(5, seed=0) for w in words} <= set(
        model.alphabet.symbols
    )
    model.save(tmp_path / "model")
    assert charlm.load(tmp_path / "model").score(ASKED).equals(model.score(ASKED))


def test_a_cut_off_is_the_same_as_writing_unk(sentences, marked):
    expected = NGram(3).fit(marked).log_prob(ASKED)
    assert np.allclose(NGram(3, min_count=3).fit(sentences).log_prob(ASKED), expected)
    vocabulary = {word for words in marked for word in words}
    listed = NGram(3, alphabet=vocabulary).fit(sentences)
    assert np.allclose(listed.log_prob(ASKED), expected)


@pytest.mark.parametrize("order", [1, 2, 4])
def test_kenlm_and_read_arpa_agree_on_the_export(sentences, tmp_path, order):
    model = NGram(order, min_count=3).fit([*sentences, ASKED[0]])
    path = tmp_path / "model.arpa"
    model.to_arpa(path)
    expected = model.log_prob(ASKED)
    assert np.allclose(charlm.read_arpa(path).log_prob(ASKED), expected, atol=1e-4)
    peer = pytest.importorskip("kenlm").Model(str(path))
    scores = [peer.score(" ".join(words)) * np.log(10) for words in ASKED]
    assert np.allclose(scores, expected, atol=1e-4)


def test_a_word_that_is_rare_in_each_part_may_stay_in_the_sum(sentences, tmp_path):
    parts = [NGram(3, min_count=3).fit(sentences[start::2]) for start in range(2)]
    whole = NGram(3, min_count=3).fit(sentences)
    assert whole.alphabet != parts[0].alphabet | parts[1].alphabet
    assert (parts[0] + parts[1]).score(ASKED).equals(whole.score(ASKED))

    parts[0].save(tmp_path / "kept", with_strings=True)
    summed = charlm.load(tmp_path / "kept") + parts[1]
    assert summed.score(ASKED).equals(whole.score(ASKED))
    parts[0].save(tmp_path / "bare")
    with pytest.raises(ValueError, match="forgets its rare symbols"):
        charlm.load(tmp_path / "bare") + parts[1]


@pytest.mark.parametrize(
    ("name", "kind"), [("ngram", NGram), ("loglinear", LogLinearLM)]
)
def test_the_option_is_the_argument(cli, sentences, name, kind):
    Path("words.txt").write_text("\n".join(map(" ".join, sentences)))
    cli(*f"train words.txt -o m --layout tokens --min-count 3 --model {name}".split())
    loaded, fresh = charlm.load("m"), kind(min_count=3).fit(sentences)
    assert np.allclose(loaded.log_prob(ASKED), fresh.log_prob(ASKED))
    assert loaded.fit(sentences).alphabet == fresh.alphabet


@pytest.mark.parametrize(
    ("options", "data", "reason"),
    [
        ({"min_count": 0}, ["ab"], "min_count must be a whole number"),
        ({"min_count": 2, "alphabet": "ab"}, ["ab"], "give one"),
        ({"min_count": 2}, ["ab"], "would leave none"),
        ({}, [["<unk>"]], "no token but <unk>"),
    ],
)
@every_kind
def test_a_vocabulary_that_cannot_be_is_refused(kind, options, data, reason):
    with pytest.raises(ValueError, match=reason):
        kind(**options).fit(data)
