"""A small model of each kind, and a question to ask it.

tests/models holds each as an earlier release saved it, with the answers that it gave.
When the format changes, run this file to add the new version's; never change the old
ones.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import charlm
from charlm.core.archive import FORMAT_VERSION

FOLDER = Path(__file__).with_name("models")
WORDS = [
    first + second
    for first in ("Ann", "Tot", "Mar", "Ug", "Ner", "Lin", "Dor", "Bet")
    for second in "aoeiòuy"
]
LABELS = ["f" if word[-1] in "aey" else "m" for word in WORDS]
TABLE = pd.DataFrame(
    {"first": [word[0] for word in WORDS], "size": [i % 5 for i in range(len(WORDS))]}
)
RECORDS = [
    {"first": word[0], "has an n": "n" in word, "pitch": i % 7 / 2 - 1}
    for i, word in enumerate(WORDS)
]


def last_letter(word, label):
    return {f"{word[-1]} {label}": 1}


def imported():
    with TemporaryDirectory() as folder:
        charlm.NGram(2).fit(WORDS).to_arpa(Path(folder, "model.arpa"))
        return charlm.read_arpa(Path(folder, "model.arpa"))


def scores(model):
    return model.score(["Marò", "Xa"]).drop(columns="string").fillna(-1).to_numpy(float)


def on_table(model):
    return model.predict_proba(TABLE[:2])


def on_words(model):
    return model.predict_proba(["Marò", "Xa"])


KINDS = {
    "ngram": (
        lambda: charlm.NGram(3).fit(WORDS, [1 + i % 3 / 2 for i in range(len(WORDS))]),
        scores,
    ),
    "log-linear-lm": (
        lambda: charlm.LogLinearLM(
            [charlm.Template("shape", "v1 s2 w0 m2 position")]
        ).fit(WORDS),
        scores,
    ),
    "arpa": (imported, scores),
    "gibberish": (
        lambda: charlm.GibberishDetector(0.1).fit(WORDS),
        lambda model: model.p_values(["Marò", "Xa"]),
    ),
    "naive-bayes": (lambda: charlm.NaiveBayes().fit(TABLE, LABELS), on_table),
    "maxent": (lambda: charlm.MaxEnt().fit(TABLE, LABELS), on_table),
    "logistic": (
        lambda: charlm.LogisticRegression().fit(TABLE, LABELS),
        lambda model: model.summary().to_numpy(),
    ),
    "log-linear": (lambda: charlm.LogLinear(last_letter).fit(WORDS, LABELS), on_words),
    "text-features": (
        lambda: charlm.TextFeatures({"n": "nn"}, chars=1, weighting="tfidf").fit(
            WORDS[:9]
        ),
        lambda model: model.transform(["Anna"]).toarray(),
    ),
    "text-classifier": (
        lambda: charlm.TextClassifier({"n": "nn"}, chars=2).fit(WORDS, LABELS),
        on_words,
    ),
    "mixture": (
        lambda: charlm.mix([charlm.NGram(3).fit(WORDS[:30]), imported()], [0.7, 0.3]),
        scores,
    ),
    "hidden-layer": (
        lambda: charlm.LogLinearLM(
            [charlm.Template("pair", "s1 s2"), charlm.Template("lately", "s1 recent")],
            hidden=2,
        ).fit(WORDS),
        scores,
    ),
    "formula": (
        lambda: charlm.LogisticRegression(formula="poly(size, 2) + C(first)").fit(
            TABLE, LABELS
        ),
        on_table,
    ),
    "dictionaries": (
        lambda: charlm.NaiveBayes().fit(RECORDS, LABELS),
        lambda model: model.predict_proba(RECORDS[:2]),
    ),
}

if __name__ == "__main__":
    path = Path(__file__).with_name("released_answers.json")
    answers = json.loads(path.read_text()) if path.exists() else {}
    for kind, (make, ask) in KINDS.items():
        name, model = f"{kind}.{FORMAT_VERSION}.charlm", make()
        if name not in answers:
            model.save(FOLDER / name, without_functions=True)
            answers[name] = ask(model).ravel().round(9).tolist()
    path.write_text(
        "{\n"
        + ",\n".join(
            f'"{name}": {json.dumps(answer)}' for name, answer in answers.items()
        )
        + "\n}\n"
    )
