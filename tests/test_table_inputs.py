"""Classifiers of tables: each column read rightly, and every route to one answer."""

import warnings

import nltk
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import log_softmax
from sklearn import linear_model, naive_bayes
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_selection import SelectFromModel
from sklearn.model_selection import cross_val_score

import charlm
from charlm import LogisticRegression, LogLinear, MaxEnt, NaiveBayes, TextClassifier

each_model = pytest.mark.parametrize(
    "model", [NaiveBayes(), MaxEnt(), LogisticRegression()], ids=repr
)
each_seed = pytest.mark.parametrize("seed", range(3))


def patients(seed=0, n=200):
    rng = np.random.default_rng(seed)
    ill = rng.random(n) < 0.4
    frame = pd.DataFrame(
        {
            "age": rng.normal(50 + 5 * ill, 8 + 2 * ill),
            "town": np.where(ill & (rng.random(n) < 0.3), "c", rng.choice([*"abc"], n)),
            "smokes": rng.random(n) < 0.3 + 0.3 * ill,
            "coughs": rng.poisson(1 + ill),
            "sneezes": rng.poisson(1.5, n),
        }
    )
    return frame, np.where(ill, "case", "control")


def fitted(model, *arguments):
    return clone(model).fit(*arguments)


def same(first, second):
    return np.allclose(first, second, atol=1e-5)


# Naive Bayes's event models.


@pytest.mark.parametrize(
    "column",
    [
        lambda y: y,
        lambda y: y.astype(int),
        lambda y: pd.array(y, "boolean"),
        lambda y: y.astype(object),
        lambda y: 1 + 4 * y,
        lambda y: 160.5 + 20 * y,
        lambda y: y - 0.5,
        lambda y: 1.7e18 + 1e12 * y,
    ],
)
@pytest.mark.parametrize("others", [[], ["age", "town"], ["coughs", "sneezes"]])
def test_naive_bayes_sees_a_column_that_gives_the_label(column, others):
    y = np.arange(200) % 2 == 0
    X = patients()[0][others].assign(sign=column(y), constant=0.1)
    X = X if "age" in others else X.drop(columns="constant")
    assert NaiveBayes().fit(X, y).loss(X, y) < 0.05


def test_each_column_equals_scikit_learns_model_of_it():
    X, y = patients()
    model = NaiveBayes(alpha=1e-9).fit(X, y)
    kinds = ["gaussian", "categorical", "bernoulli", "multinomial", "multinomial"]
    assert model.kinds_ == kinds
    parts = [
        (naive_bayes.GaussianNB(), X[["age"]]),
        (naive_bayes.CategoricalNB(alpha=1e-9), X[["town"]].map("abc".index)),
        (naive_bayes.BernoulliNB(alpha=1e-9), X[["smokes"]]),
        (naive_bayes.MultinomialNB(alpha=1e-9), X[["coughs", "sneezes"]]),
    ]
    joint = sum(peer.fit(part, y).predict_joint_log_proba(part) for peer, part in parts)
    extra_priors = 3 * parts[-1][0].class_log_prior_
    assert same(model.predict_log_proba(X), log_softmax(joint - extra_priors, axis=1))


def test_measurements_of_three_labels_equal_scikit_learn():
    X, y = load_iris(return_X_y=True)
    expected = naive_bayes.GaussianNB().fit(X, y).predict_proba(X)
    assert same(NaiveBayes(alpha=0).fit(X, y).predict_proba(X), expected)


def test_measurements_that_can_be_zero_are_not_counts():
    model = NaiveBayes().fit(*load_breast_cancer(return_X_y=True))
    assert set(model.kinds_) == {"gaussian"}


@pytest.mark.parametrize("weighting", ["count", "binary", "tfidf"])
def test_the_words_of_texts_are_multinomial(weighting):
    names = charlm.datasets.by_locale("last-names", {"it_IT": 0, "pl_PL": 1}, most=200)
    X = charlm.TextFeatures(chars=3, weighting=weighting).fit_transform(names.text)
    expected = naive_bayes.MultinomialNB().fit(X, names.label).predict_proba(X)
    assert same(NaiveBayes().fit(X, names.label).predict_proba(X), expected)


def test_a_textbooks_few_documents_are_multinomial():
    X, y = [[2, 1, 0], [2, 0, 1], [1, 0, 0], [1, 1, 1]], [0, 0, 0, 1]
    assert NaiveBayes().fit(X, y).kinds_ == ["multinomial"] * 3


@pytest.mark.parametrize("kinds", [[9, 1], [3, 3], [1]])
def test_a_file_with_impossible_event_models(kinds, tmp_path):
    model = NaiveBayes().fit([[1, 80.5], [0, 61.0]], ["m", "f"])
    model.events_ = type(model.events_)(np.array(kinds), model.events_.centres)
    model.save(tmp_path / "model")
    with pytest.raises(ValueError, match="damaged"):
        charlm.load(tmp_path / "model")


# The order of the labels.


@pytest.mark.parametrize("settings", [{}, {"l2": 1}, {"firth": True}])
@pytest.mark.parametrize("wrap", [lambda y: y, pd.Series])
def test_a_regression_follows_the_order_of_a_categorical(settings, wrap):
    X, y = patients()
    stated = wrap(pd.Categorical(y, ["unused", "control", "case"]))
    model = LogisticRegression(**settings)
    ours, expected = fitted(model, X, stated), fitted(model, X, y == "case")
    assert ours.classes_.tolist() == ["case", "control"] and ours.outcome_ == "case"
    assert same(ours.summary(), expected.summary())
    assert same(ours.loss(X, stated), expected.loss(X, y == "case"))


@pytest.mark.parametrize("model", [NaiveBayes(), MaxEnt()])
def test_other_classifiers_keep_the_order_that_scikit_learn_scores(model):
    X, y = patients()
    stated = pd.Series(pd.Categorical(y, ["control", "case"]))
    assert cross_val_score(model, X, stated, scoring="roc_auc").mean() > 0.75


def test_the_table_names_its_outcome(tmp_path):
    X, y = patients()
    stated = pd.Categorical(y, ["control", "case"])
    LogisticRegression().fit(X, stated).save(tmp_path / "model")
    model = charlm.load(tmp_path / "model")
    assert model.summary().coef["age"] > 0
    assert "outcome: case" in str(model.summary())
    assert "outcome: case" in str(model.odds_ratios())


# Numbers that arrive as text.


@each_model
@pytest.mark.parametrize("column", ["age", "coughs"])
@pytest.mark.parametrize("kind", [object, str])
@pytest.mark.parametrize("as_dicts", [False, True])
def test_a_stray_word_is_named(model, column, kind, as_dicts):
    X, y = patients()
    X[column] = X[column].astype(kind)
    X.loc[7, column] = "n/a"
    with pytest.raises(ValueError, match=f"'{column}' holds numbers, but also 'n/a'"):
        fitted(model, X.to_dict("records") if as_dicts else X, y)


def test_codes_are_categories_and_measurements_are_not():
    X, y = patients()
    codes = X[["coughs"]].clip(upper=3).astype(str).replace("3", "3 or more")
    assert "coughs=3 or more" in MaxEnt().fit(codes, y).features_
    with pytest.raises(ValueError, match="'age' holds numbers as text"):
        MaxEnt().fit(X.astype(str), y)
    assert len(MaxEnt(categorical="age").fit(X.astype(str), y).features_) > len(X)


@pytest.mark.parametrize("kind", [MaxEnt, NaiveBayes])
def test_integer_codes_equal_text(kind):
    X, y = patients()
    X = X[["coughs", "age"]]
    as_text = X.astype({"coughs": str})
    expected = kind().fit(as_text, y).predict_proba(as_text)
    model = kind(categorical="coughs").fit(X, y)
    assert same(model.predict_proba(X), expected)
    assert same(model.predict_proba(as_text), expected)
    for form in (np.array, sparse.csr_array):
        by_position = kind(categorical=[0]).fit(form(X.to_numpy()), y)
        assert same(by_position.predict_proba(form(X.to_numpy())), expected)


def test_select_from_model_finds_the_codes_that_matter():
    rng = np.random.default_rng(0)
    X = rng.integers([40, 5, 5, 3], size=(600, 4))
    y = (X[:, 1] % 2 + X[:, 3] % 2 + rng.normal(0, 0.5, 600)) > 1
    selector = SelectFromModel(MaxEnt(categorical=range(4)))
    assert np.array_equal(selector.fit_transform(X, y), X[:, [1, 3]])


# Two routes to one answer.


@each_model
@each_seed
def test_weights_equal_repeats(model, seed):
    X, y = patients(seed)
    repeats = np.random.default_rng(seed).integers(4, size=len(y))
    spoiled = X.copy()
    spoiled.loc[repeats == 0, ["town", "coughs"]] = ["Atlantis", -1]
    weighted = fitted(model, spoiled, y, repeats)
    repeated = fitted(model, X.loc[X.index.repeat(repeats)], y.repeat(repeats))
    assert same(weighted.predict_proba(X), repeated.predict_proba(X))


NUMERIC_FORMS = [
    lambda X: X,
    lambda X: X.to_numpy(),
    lambda X: X.to_numpy().tolist(),
    lambda X: sparse.csr_array(X.to_numpy()),
    lambda X: sparse.coo_matrix(X.to_numpy()),
    lambda X: X.to_dict("records"),
]


@each_model
@each_seed
@pytest.mark.parametrize(
    "columns", [["age", "smokes", "coughs"], ["coughs", "sneezes"]]
)
def test_every_form_of_numbers_agrees(model, seed, columns):
    X, y = patients(seed)
    X = X[columns].astype(float)
    expected = fitted(model, X, y).predict_proba(X)
    for form in NUMERIC_FORMS:
        assert same(fitted(model, form(X), y).predict_proba(form(X)), expected)


TABLE_FORMS = [
    lambda X: X,
    lambda X: X[X.columns[::-1]],
    lambda X: X.convert_dtypes().astype({"town": "category"}),
    lambda X: X.to_dict("records"),
    lambda X: iter(X[X.columns[::-1]].to_dict("records")),
    lambda X: pd.Series(X.to_dict("records")),
]


@each_model
@pytest.mark.parametrize("training_form", TABLE_FORMS)
def test_every_form_of_table_agrees_fresh_or_loaded(model, training_form, tmp_path):
    X, y = patients()
    later, _ = patients(seed=1, n=20)
    expected = fitted(model, X, y).predict_proba(later)
    fresh = fitted(model, training_form(X), y)
    fresh.save(tmp_path / "model")
    loaded = charlm.load(tmp_path / "model")
    assert loaded._repr_html_() == fresh._repr_html_()
    for form in TABLE_FORMS:
        assert same(fresh.predict_proba(form(later)), expected)
        assert same(loaded.predict_proba(form(later)), expected)
    explained = loaded.explain(later.iloc[0]).contribution.sum()
    assert same(explained, fresh.decision_function(later)[0])


@each_model
@pytest.mark.parametrize("names", [[0, 1], [1, 0], [2020, 2021]])
def test_numbered_columns_in_another_order(model, names):
    X, y = patients()
    X = X[["age", "coughs"]].set_axis(names, axis=1)
    model = fitted(model, X, y)
    assert same(model.predict_proba(X[names[::-1]]), model.predict_proba(X))


# NLTK's dictionaries.


def name_features(name):
    features = {"last": name[-1], ("has", "ll"): "ll" in name, "long": len(name) > 7}
    if name[0] in "AEIOU":
        features["vowel"] = name[0]
    return features


def labelled_names():
    lists = {sex: charlm.datasets.load(f"{sex}-names") for sex in ("female", "male")}
    pairs = [(name_features(name), sex) for sex in lists for name in lists[sex][::3]]
    return pairs, *zip(*pairs)


def test_naive_bayes_on_dictionaries_equals_nltk():
    pairs, X, y = labelled_names()
    peer = nltk.NaiveBayesClassifier.train(pairs)
    later = [features | {"never seen": 1} for features in X]
    expected = [peer.prob_classify(features).prob("male") for features in later]
    ours = NaiveBayes(alpha=0.5).fit(X, y).predict_proba(later)[:, 1]
    assert np.allclose(ours, expected, atol=1e-3)  # NLTK also smooths the prior


def test_maxent_on_dictionaries_equals_scikit_learn():
    _, X, y = labelled_names()
    spelled = [{str(key): value for key, value in one.items()} for one in X]
    later = [*spelled, {}, {"last": "ß", "never seen": "x"}]
    vectoriser = DictVectorizer(sparse=False).fit(spelled)
    peer = linear_model.LogisticRegression(solver="newton-cg", tol=1e-10)
    peer.fit(vectoriser.transform(spelled), y)
    expected = peer.predict_proba(vectoriser.transform(later))
    assert same(MaxEnt().fit(X, y).predict_proba(later), expected)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ({"n": 1}, "a dictionary for each example"),
        ([({"n": 1}, "a")], r"zip\(\*pairs\)"),
        ([{"n": 1}, "n"], "example 1 is not a dictionary"),
        ([{"n": 1}, {"n": "two"}], "'n' held numbers in training, and now holds 'two'"),
        ([{"n": np.nan}], "'n' has missing values"),
    ],
)
def test_bad_dictionaries_are_named(X, message):
    with pytest.raises(ValueError, match=message):
        MaxEnt().fit([{"n": 1}, {}], ["a", "b"]).predict(X)


def test_naive_bayes_does_not_take_an_absent_measurement_for_zero():
    X, y = patients()
    model = NaiveBayes().fit(X[["age", "town"]].to_dict("records"), y)
    average = {"town": "a", "age": X.age.mean()}
    assert same(*model.predict_proba([{"town": "a"}, average]))
    assert set(model.explain({"town": "a"}).feature) == {"intercept", "town=a"}


def test_a_regression_does_not_take_an_absent_key_for_zero():
    with pytest.raises(ValueError, match="'age' has missing values"):
        LogisticRegression().fit([{"age": 30}, {}, {"age": 50}], [0, 1, 1])


# In a notebook.


@pytest.mark.parametrize(
    "model",
    [
        NaiveBayes(),
        MaxEnt(),
        LogisticRegression(),
        LogisticRegression(l2=1),
        LogLinear(lambda row, label: {row["<i>"] + label: 1}),
        TextClassifier(l2=1),
    ],
)
@pytest.mark.parametrize("is_separated", [False, True])
def test_the_display_shows_the_users_text_as_text(model, is_separated):
    X = pd.DataFrame({"<i>": ["<u>", "<u>", "<u>", "<s>", "<s>", "<s>"]})
    y = ["<a>", "<a>", "<b>", "<b>", "<b>", "<a>"]
    if is_separated:
        y = sorted(y)
    assert type(model).__name__ in model._repr_mimebundle_()["text/html"]
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        model = fitted(model, X["<i>"] if isinstance(model, TextClassifier) else X, y)
    html = model._repr_mimebundle_()["text/html"]
    assert "&lt;b&gt;" in html and "&lt;u&gt;" in html
    assert not any(f"<{tag}>" in html for tag in "abisu")
