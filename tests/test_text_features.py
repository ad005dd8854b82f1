"""TextFeatures against plain counting, and TextClassifier on awkward data."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

import charlm
from charlm import TextClassifier, TextFeatures
from charlm.classify.text_grams import count_cells

texts = st.lists(st.text("abB é.", max_size=12), min_size=1, max_size=8)


def by_hand(text):
    chars = f"·{text.lower()}·"
    words = ["·", *text.lower().replace(".", " ").split(), "·"]
    found = [
        f"chars:{chars[i : i + n]}"
        for n in (1, 2, 3)
        for i in range(len(chars) - n + 1)
    ]
    found += [
        f"word:{' '.join(words[i : i + n])}"
        for n in (1, 2)
        for i in range(len(words) - n + 1)
    ]
    return Counter(name for name in found if name not in ("chars:·", "word:·"))


@given(texts, texts)
def test_counts_equal_counting_by_hand(train, test):
    features = TextFeatures(words=2, chars=3).fit(train)
    names = features.get_feature_names_out()
    assert sorted(names) == sorted(set().union(*map(by_hand, train)))
    assert features.transform(test).toarray().tolist() == [
        [by_hand(t)[name] for name in names] for t in test
    ]


def test_tfidf_equals_scikit_learn_across_blocks(names):
    texts = [" ".join(row) for row in np.random.default_rng(0).choice(names, (2000, 9))]
    expected = TfidfVectorizer(sublinear_tf=True, token_pattern=r"\w+").fit_transform(
        texts
    )
    ours = TextFeatures(chars=0, weighting="tfidf").fit_transform(texts)
    assert abs(ours - expected).max() < 1e-12


def test_words_keep_their_combining_marks():
    features = TextFeatures(chars=0).fit(["हिन्दी भाषा"])
    assert features.get_feature_names_out().tolist() == ["word:भाषा", "word:हिन्दी"]


def test_the_number_of_columns_is_known_once_fitted():
    features = TextFeatures({"length": len}, words=2, chars=3)
    assert not hasattr(features, "n_features_out_")
    matrix = features.fit_transform(["to be", "or not"])
    assert features.n_features_out_ == matrix.shape[1]


def test_cells_too_large_for_32_bits_are_counted():
    cells = np.array([3 << 31 | 5, 7, 3 << 31 | 5])
    matrix = count_cells(cells, column_bits=31, n_rows=4, n_columns=2**30)
    assert (matrix[0, 7], matrix[3, 5], matrix.nnz) == (1, 2, 2)


@pytest.mark.parametrize(
    ("features", "texts", "message"),
    [
        (TextFeatures(), "spam", "bare string"),
        (TextFeatures(), [], "empty"),
        (TextFeatures(), ["a", None], "item 1 is None"),
        (TextFeatures({"open": "("}), ["a"], "rule 'open'"),
        (TextFeatures({"nan": lambda text: np.nan}), ["a"], "rule 'nan'"),
        (TextFeatures({"word": str.upper}), ["a"], "rule 'word'"),
        (TextFeatures(words=0, chars=0), ["a"], "no features"),
        (TextFeatures(weighting="idf"), ["a"], "weighting"),
    ],
)
def test_a_mistake_is_named(features, texts, message):
    with pytest.raises(ValueError, match=message):
        features.fit(texts)


def test_a_handful_of_texts():
    model = TextClassifier().fit(
        ["win money now", "free money", "see you at lunch", "lunch today?"],
        [1, 1, 0, 0],
    )
    assert model.predict(["money", "lunch", "", "ж"])[:2].tolist() == [1, 0]


def test_labels_that_are_noise_get_modest_probabilities(names):
    model = TextClassifier().fit(
        names[:300], np.random.default_rng(0).integers(2, size=300)
    )
    assert np.abs(model.predict_proba(names[300:]) - 0.5).mean() < 0.1


def test_rare_labels_and_empty_texts(names):
    labels = ["f" if name.endswith("a") else "m" for name in names]
    model = TextClassifier().fit(
        [*names, "Xi", "", ""], [*labels, "single", "blank", "blank"]
    )
    assert model.predict(["Marcella", "Marcello"]).tolist() == ["f", "m"]


def test_probabilities_are_calibrated_on_new_names():
    table = charlm.datasets.by_locale(
        "last-names", {"en_US": "en", "de_DE": "de", "nl_NL": "nl", "fr_FR": "fr"}, 400
    )
    model = TextClassifier().fit(table.text[:800], table.label[:800])
    confidence = model.predict_proba(table.text[800:]).max(axis=1).mean()
    assert abs(confidence - model.score(table.text[800:], table.label[800:])) < 0.04


def test_no_texts_give_no_rows():
    features = TextFeatures().fit(["to be"])
    assert features.transform([]).shape == (0, features.n_features_out_)
