"""TextClassifier: the prior, near-duplicates, explanations, and routes that agree."""

import json
import random
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from notebooks import missing_corpus
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline, make_union

import charlm
from charlm import TextClassifier
from charlm.classify.blending import fit_blend
from charlm.classify.near_duplicates import group_near_duplicates
from charlm.optimize.dual import DualProblem, Kernel, fit_dual
from charlm.optimize.solving import fit_matrix

FILLERS = [name.lower() for name in charlm.datasets.load("last-names")[:600]]
CLUES = {"bad": "dull lifeless", "good": "fine superb", "mixed": "uneven patchy"}
RELEASED = Path(__file__).parent / "models" / "text-classifier.1.charlm"


def reviews(n, n_labels=2, seed=0):
    """Ten filler words and a clue to the label, which is wrong a time in four."""
    rng = random.Random(seed)
    names = list(CLUES)[:n_labels]
    labels = rng.choices(names, [3, 2, 1][:n_labels], k=n)
    texts = []
    for label in labels:
        clue = rng.choice(CLUES[rng.choice([label, rng.choice(names)])].split())
        texts.append(" ".join(rng.sample([clue, *rng.sample(FILLERS, 10)], 11)))
    return texts, labels


def surnames():
    languages = {"it_IT": "it", "pl_PL": "pl"}
    table = charlm.datasets.by_locale("last-names", languages, most=60)[:101]
    return list(table.text), list(table.label)


CASES = {
    "sentences": lambda: (TextClassifier({"cheers": "!"}), *reviews(200)),
    "three labels": lambda: (TextClassifier(), *reviews(200, 3)),
    "names": lambda: (TextClassifier(), *surnames()),
    "few": lambda: (TextClassifier(), *reviews(12)),
    "plain": lambda: (TextClassifier(l2=1, lowercase=False), *reviews(60, 3)),
    "words": lambda: (TextClassifier(chars=0), *reviews(80)),
}
each_case = pytest.mark.parametrize("case", CASES)
any_text = st.lists(
    st.sampled_from(["dull", "Fine", "Rossi", "it's", *" \n!,Жßİ\0好é\u0301"]),
    max_size=9,
).map("".join)


@cache
def fitted(case):
    model, texts, labels = CASES[case]()
    return model.fit(texts, labels), texts, labels


@each_case
def test_no_evidence_gives_the_prior(case):
    model, _, labels = fitted(case)
    prior = [labels.count(label) / len(labels) for label in model.classes_]
    strange = ["Ж" * 400, "", " \n", "скучное кино " * 30, "🙂"]
    assert np.allclose(model.predict_proba(strange), prior)
    assert not model.known(strange).any()


def test_unknown_characters_only_weaken_the_evidence():
    model, _, _ = fitted("names")
    prior = model.decision_function([""])
    for name in ("Bellini", "Kowalski"):
        texts = [name + "Ж" * n for n in (0, 7, 400)]
        whole, half, trace = abs(model.decision_function(texts) - prior)
        assert trace < whole / 20 < half < whole


@each_case
@pytest.mark.parametrize("piece", ["w", "ab", "dull ", "Rossi, "])
def test_repetition_adds_no_evidence(case, piece):
    model, _, _ = fitted(case)
    few, many = model.decision_function([piece * 6, piece * 400])
    assert np.allclose(few, many)


def test_top_features_has_no_language_models():
    model, _, _ = fitted("names")
    assert model.language_models_
    assert model.top_features(10**6).feature.str.startswith("chars:").all()


def test_a_label_that_is_never_held_out_is_not_suppressed():
    labels = np.arange(200) % 2 * 2  # never 1
    blend = fit_blend([np.eye(3)[labels]], labels, np.ones(200))
    assert np.allclose(blend.constants, 0, atol=1e-3)


def test_an_empty_text_is_evidence_if_training_had_some():
    texts, labels = reviews(60)
    model = TextClassifier().fit(texts + [""] * 20, labels + ["blank"] * 20)
    assert model.predict([""]) == "blank"


@pytest.mark.parametrize("value", [1, 1e-9, 1e25])
def test_a_rule_counts_whatever_the_script_or_its_units(value):
    texts, _ = reviews(200)
    labels = [len(text) % 2 for text in texts]
    model = TextClassifier({"odd": lambda text: value * (len(text) % 2)})
    assert model.fit(texts, labels).loss(["Ж", texts[0]], [1, labels[0]]) < 0.1


def another_name(text, rng):
    words = text.split()
    words[rng.randrange(len(words))] = rng.choice(FILLERS)
    return " ".join(words)


@pytest.mark.parametrize(
    "change",
    [
        lambda text, rng: text + " ",
        lambda text, rng: text.upper(),
        lambda text, rng: text.replace(" ", ", ") + "!",
        lambda text, rng: f"RT @user{rng.randrange(999)}: {text}",
        another_name,
    ],
    ids=["space", "case", "punctuation", "retweet", "slot"],
)
def test_near_duplicates_do_not_spoil_the_tuning(change):
    model, texts, labels = fitted("sentences")
    rng = random.Random(0)
    doubled = texts + [change(text, rng) for text in texts]
    groups = group_near_duplicates(doubled, np.zeros(400, int))
    assert (groups[:200] == groups[200:]).mean() > 0.98
    assert len(set(groups[:200])) == 200

    new = reviews(1000, seed=1)
    assert (
        TextClassifier().fit(doubled, labels * 2).loss(*new) < model.loss(*new) + 0.03
    )


def test_a_label_that_is_all_one_template_is_still_learned():
    ham, _ = reviews(100)
    spam = [f"Dear {name}, pay the fee to get your parcel" for name in FILLERS[:60]]
    model = TextClassifier().fit(ham + spam, [0] * 100 + [1] * 60)
    assert model.loss(["Dear Ann, pay the fee to get your parcel"], [1]) < 0.05


def test_one_text_forwarded_often_does_not_decide_the_blend():
    model, texts, labels = fitted("sentences")
    new = reviews(1000, seed=1)
    viral = TextClassifier().fit(
        texts + ["dull rossi"] * 2000, labels + ["good"] * 2000
    )
    assert viral.loss(*new) < model.loss(*new) + 0.1


@each_case
@settings(max_examples=2, deadline=None)
@given(seed=st.integers(0, 99))
def test_weights_and_shuffled_repeats_give_one_model(case, seed):
    model, texts, labels = CASES[case]()
    rng = np.random.default_rng(seed)
    weights = np.append([1] * 8, rng.integers(4, size=len(texts) - 8))
    rows = rng.permutation(np.arange(len(texts)).repeat(weights))
    weighted = model.fit(texts, labels, weights).predict_proba(texts)
    model.fit(np.take(texts, rows).tolist(), np.take(labels, rows))
    assert np.array_equal(model.predict_proba(texts), weighted)


def test_the_unit_of_the_weights_does_not_matter():
    model, texts, labels = fitted("three labels")
    light = TextClassifier().fit(texts, labels, np.full(len(texts), 1e-3))
    assert np.allclose(light.predict_proba(texts), model.predict_proba(texts))


@each_case
def test_loaded_or_fresh_and_batch_or_single_agree(case, tmp_path):
    model, _, _ = fitted(case)
    model.save(tmp_path / "model")
    loaded = charlm.load(tmp_path / "model")
    assert loaded._repr_html_() == model._repr_html_()

    @settings(max_examples=15, deadline=None)
    @given(st.lists(any_text, min_size=1, max_size=4))
    def agree(texts):
        for method in ("predict_proba", "known"):
            batch = getattr(model, method)(texts)
            assert np.array_equal(getattr(loaded, method)(texts), batch)
            assert np.allclose([getattr(model, method)([t])[0] for t in texts], batch)

    agree()


@pytest.mark.parametrize("case", [*CASES, "format 1"])
@settings(max_examples=20, deadline=None)
@given(any_text, st.sampled_from([None, "word", "character", "feature"]))
def test_contributions_add_up_to_the_score(case, text, by):
    model = charlm.load(RELEASED) if case == "format 1" else fitted(case)[0]
    [score] = model.decision_function([text])
    table = model.explain(text, model.classes_[0], by=by)
    assert np.isclose(table.contribution.sum(), score[0] if score.ndim else -score)
    assert np.allclose(table.value * table.weight, table.contribution)


def test_explanations_are_in_the_users_words():
    model, _, _ = fitted("sentences")
    table = model.explain("A Dull and lifeless <b>кино", "bad").set_index("feature")
    words = {"A", "Dull", "and", "lifeless", "<", "b", ">", "кино"}
    assert set(table.index) == words | {"intercept"}
    assert set(table.contribution.nlargest(2).index) == {"Dull", "lifeless"}
    assert (table.known["Dull"], table.known["кино"]) == (1, 0)

    html = model.explain("dull <script>")._repr_html_()
    assert "background:rgb" in html and "<script" not in html
    assert f"p(good) = {model.predict_proba(['dull <script>'])[0, 1]:.3f}" in html
    assert set(fitted("names")[0].explain("Rossi").feature) == {*"Rosi", "intercept"}
    with pytest.raises(ValueError, match="by must be"):
        model.explain("dull", by="line")


def test_jupyter_shows_the_labels_and_their_words():
    html = fitted("sentences")[0]._repr_html_()
    assert "“dull”" in html and "“superb”" in html and "cheers" in html


def test_rows_in_another_order_are_refused():
    table = pd.DataFrame(dict(zip(["text", "label"], reviews(12))))
    with pytest.raises(ValueError, match="order"):
        TextClassifier().fit(table.text.sort_values(), table.label)


@pytest.mark.parametrize("n_labels", [2, 4])
def test_the_dual_search_finds_newtons_optimum(n_labels):
    rng = np.random.default_rng(0)
    matrix = sparse.random_array((80, 300), density=0.05, format="csr", rng=rng)
    labels, counts = rng.integers(n_labels, size=80), rng.integers(3, size=80) * 1.0
    kernel = Kernel(matrix.tocsc(), np.ones(300), counts)
    problem = DualProblem(kernel, labels, n_labels, 0.3)
    ours = fit_dual(problem, tol=1e-6).solution().weights
    newton = fit_matrix(matrix, labels, n_labels, counts, 0.3).weights
    assert np.allclose(ours[:-1], newton[:-1], atol=1e-3)
    assert np.allclose(np.diff(ours[-1]), np.diff(newton[-1]), atol=1e-3)


def test_the_command_line_agrees_with_python(cli):
    model, texts, labels = fitted("three labels")
    pd.DataFrame({"text": texts, "label": labels}).to_csv("train.csv", index=False)
    cli("classify", "train", "train.csv", "-o", "model")
    new = ["a dull film", "uneven кино", "Ж"]
    result = cli("classify", "predict", "model", *new, "--top", 9, "--format", "json")
    table = pd.DataFrame(json.loads(result.out))
    probs = model.predict_proba(new)
    assert np.allclose(table.filter(like="probability"), -np.sort(-probs))
    assert (table.filter(like="label") == model.classes_[np.argsort(-probs)]).all(
        axis=None
    )
    assert np.allclose(table.known, model.known(new))

    result = cli("classify", "explain", "model", new[1], "--format", "json")
    expected = model.explain(new[1])
    terms = pd.DataFrame(json.loads(result.out))
    assert terms.feature.tolist() == expected.feature.tolist()
    assert np.allclose(terms.contribution, expected.contribution)
    assert f"{table.known[1]:.0%} of the text is known" in result.err


@pytest.mark.filterwarnings("ignore:'C' was deprecated")
def test_the_loss_is_below_tfidf_with_logistic_regression(skip_if_missing):
    skip_if_missing(missing_corpus("sms-spam"))
    table = charlm.datasets.load_table("sms-spam").drop_duplicates()
    train, test = table[:1000], table[1000:3000]
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    chars = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    peer = make_pipeline(make_union(words, chars), LogisticRegression(C=10))
    theirs = log_loss(
        test.label, peer.fit(train.text, train.label).predict_proba(test.text)
    )
    assert (
        TextClassifier().fit(train.text, train.label).loss(test.text, test.label)
        < theirs
    )


def test_a_few_texts_seen_many_times_are_sure():
    model = TextClassifier().fit(["yes", "no"] * 500, [1, 0] * 500)
    assert model.loss(["yes", "no"], [1, 0]) < 0.01
