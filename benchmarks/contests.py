"""charlm against KenLM, markovify, NLTK, scikit-learn and statsmodels."""

import os
import random
import shutil
import sys
import warnings
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from harness import CHARLM, Contest, Missing, command, command_with_memory
from sklearn.datasets import load_svmlight_file
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import charlm
from charlm.ngram.arpa_writer import word_for

_SCRATCH = TemporaryDirectory()
SCRATCH = Path(_SCRATCH.name)
MOST_DRAWS_PER_NAME = 100


def peer(module: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise Missing(f"{module} is not installed") from None


@cache
def dictionary() -> list[str]:
    path = Path(
        os.environ.get("CHARLM_WORDS", "/usr/share/dict/american-english-insane")
    )
    if not path.exists():
        raise Missing(
            "Debian's wamerican-insane is not installed, "
            "and CHARLM_WORDS names no other list"
        )
    return charlm.read_strings(path, layout="lines")


def spaced(strings: list[str]) -> list[str]:
    return [" ".join(map(word_for, string)) for string in strings]


def kenlm_model(path: Path) -> Any:
    config = peer("kenlm").Config()
    config.show_progress, config.arpa_complain = (
        False,
        peer("kenlm").ARPALoadComplain.NONE,
    )
    return peer("kenlm").Model(str(path), config)


@cache
def exported(name: str) -> tuple[charlm.NGram, Path, list[str]]:
    """An order-6 model, its ARPA file, and strings for it to score."""
    train, test = (
        (dictionary(),) * 2
        if name == "words"
        else charlm.datasets.reference_split(name)
    )
    model = charlm.NGram(6).fit(train)
    model.to_arpa(SCRATCH / f"{name}.arpa")
    return model, SCRATCH / f"{name}.arpa", test * (1 if name == "words" else 200)


def close(ours: Any, log10s: Any) -> bool:
    return np.allclose(ours, np.multiply(log10s, np.log(10)), atol=1e-3)


def fit_kneser_ney(with_arpa: bool) -> Contest:
    if not shutil.which("lmplz"):
        raise Missing("lmplz is not on PATH")
    words, text, arpa = dictionary(), SCRATCH / "words.txt", SCRATCH / "lmplz.arpa"
    text.write_text("\n".join(spaced(words)) + "\n", encoding="utf-8")

    def ours() -> charlm.NGram:
        model = charlm.NGram(6).fit(words)
        if with_arpa:
            model.to_arpa(SCRATCH / "ours.arpa")
        return model

    lmplz = partial(
        command_with_memory,
        "lmplz",
        "-o",
        "6",
        "-S",
        "1G",
        "--discount_fallback",
        "--text",
        text,
        "--arpa",
        arpa,
    )
    sample = words[::100]
    return Contest(
        ours,
        {"lmplz": lmplz},
        lambda model, _: (
            abs(model.loss(sample) - charlm.read_arpa(arpa).loss(sample)) < 5e-4
        ),
    )


def score_batch(name: str) -> Contest:
    model, arpa, strings = exported(name)
    theirs, lines = kenlm_model(arpa), spaced(strings)
    return Contest(
        lambda: model.log_prob(strings),
        {"kenlm": lambda: list(map(theirs.score, lines))},
        close,
    )


def score_singly() -> Contest:
    model, arpa, strings = exported("italian-names")
    strings = strings[:912]
    theirs, lines = kenlm_model(arpa), spaced(strings)
    return Contest(
        lambda: list(map(model.log_prob, strings)),
        {"kenlm": lambda: list(map(theirs.score, lines))},
        close,
        (912, 912),
    )


def load_model() -> Contest:
    model, arpa, _ = exported("words")
    model.save(SCRATCH / "words.charlm")
    # Each also scores a word, so that nothing put off at loading goes uncounted.
    return Contest(
        lambda: charlm.load(SCRATCH / "words.charlm").log_prob("smoothing"),
        {"kenlm": lambda: kenlm_model(arpa).score("s m o o t h i n g")},
        close,
    )


def markovify_chain(names: list[str], state_size: int) -> Any:
    return peer("markovify").Chain([list(name) for name in names], state_size).compile()


def new_names(chain: Any, taken: list[str], n: int) -> list[str]:
    """Up to `n` distinct draws of a markovify chain that are not in `taken`."""
    random.seed(0)  # markovify draws from Python's own generator
    seen = {name.casefold() for name in taken}
    names = []
    for _ in range(MOST_DRAWS_PER_NAME * n):
        name = "".join(chain.gen())
        if name.casefold() not in seen:
            seen.add(name.casefold())
            names.append(name)
            if len(names) == n:
                break
    return names


def generate_names() -> Contest:
    names, n = charlm.datasets.load("italian-names"), 100_000
    chain, model = markovify_chain(names, state_size=3), charlm.NGram().fit(names)
    return Contest(
        lambda: model.generate(n),
        {"markovify": lambda: new_names(chain, names, n)},
        lambda *both: all(len(set(made) - set(names)) == n for made in both),
    )


def sample_names() -> Contest:
    names, n = charlm.datasets.load("italian-names"), 300_000
    chain = markovify_chain(names, state_size=3)
    model = charlm.NGram(4, charlm.AddK(0)).fit(names)
    return Contest(
        lambda: model.sample(n),
        {"markovify": lambda: ["".join(chain.gen()) for _ in range(n)]},
        lambda ours, theirs: abs(model.loss(ours) - model.loss(theirs)) < 0.005,
    )


def generate_command() -> Contest:
    path = charlm.datasets.fetch("italian-names/names.txt")
    numpy = partial(command, sys.executable, "-c", "import numpy")
    return Contest(
        partial(command, CHARLM, "generate", path),
        {"import numpy": numpy},
        lambda ours, _: ours.out.count(b"\n") == 20,
    )


def gis() -> Contest:
    maxent, table = (
        peer("nltk.classify.maxent"),
        charlm.datasets.load_table("pp-attachment").query("part == 'training'"),
    )
    words = table.drop(columns=["label", "part"])
    rows, steps = list(zip(words.to_dict("records"), table.label)), 6

    def ours(iterations: int = 500) -> charlm.MaxEnt:
        with warnings.catch_warnings(action="ignore"):
            return charlm.MaxEnt(
                "gis", l2=0, fit_intercept=False, max_iter=iterations
            ).fit(words, table.label)

    def same(
        _: Any, theirs: Any
    ) -> bool:  # NLTK's correction feature makes its steps a little different
        return (
            np.mean(
                ours(steps + 1).predict(words)
                == theirs.classify_many([row for row, _ in rows])
            )
            > 0.98
        )

    nltk = partial(
        maxent.MaxentClassifier.train, rows, "gis", trace=0, max_iter=steps + 2
    )
    return Contest(
        ours, {"NLTK": nltk}, same, (500, steps), peer_setup=partial(nltk, max_iter=2)
    )


def softmax_regression(name: str) -> Contest:
    if name == "a9a":
        matrix, labels = load_svmlight_file(charlm.datasets.fetch("libsvm/a9a"))
        matrix.indices, matrix.indptr = (
            matrix.indices.astype(np.int32),
            matrix.indptr.astype(np.int32),
        )
    else:
        train, _ = charlm.datasets.reference_split(name)
        grams = CountVectorizer(
            analyzer="char_wb", ngram_range=(1, 5), binary=True, dtype=float
        )
        matrix, labels = grams.fit_transform(train.text), train.label.to_numpy()

    def objective(model: Any) -> float:
        true = model.predict_proba(matrix)[np.equal(labels[:, None], model.classes_)]
        return float(-np.log(true).sum() + (model.coef_**2).sum() / 2)

    def loosest(make: Callable[[float], Any]) -> Callable[[], Any] | None:
        """The fit at the loosest tolerance within 0.01% of the best objective."""
        for tol in 10.0 ** -np.arange(2, 8):
            if objective(make(tol).fit(matrix, labels)) <= 1.0001 * best:
                return partial(make(tol).fit, matrix, labels)
        return None

    best = objective(charlm.MaxEnt().fit(matrix, labels))
    solvers = (
        ["newton-cg"]
        + ["lbfgs"] * (name != "surnames")
        + ["newton-cholesky", "liblinear"] * (name == "a9a")
    )
    fits = {
        s: loosest(
            lambda tol, s=s: LogisticRegression(solver=s, tol=tol, max_iter=2000)
        )
        for s in solvers
    }
    ours = loosest(lambda tol: charlm.MaxEnt(tol=tol))
    peers = {f"scikit-learn {solver}": fit for solver, fit in fits.items() if fit}
    return Contest(
        ours, peers, lambda a, b: abs(objective(a) / objective(b) - 1) <= 1e-4
    )


def text_pipeline(name: str, predict: bool) -> Contest:
    train, test = charlm.datasets.reference_split(name)
    texts, labels, new = list(train.text), list(train.label), list(test.text)
    grams = CountVectorizer(
        analyzer="char",
        ngram_range=(1, 5),
        binary=True,
        preprocessor=lambda text: f"\0{text.lower()}\0",
    )
    models = (
        charlm.TextClassifier(l2=1),
        make_pipeline(grams, LogisticRegression(solver="newton-cg")),
    )

    def agree(ours: Any, theirs: Any) -> bool:
        return np.abs(ours - theirs).mean() < 1e-3

    if predict:
        ours, theirs = (
            partial(model.fit(texts, labels).predict_proba, new * 5) for model in models
        )
        return Contest(ours, {"scikit-learn": theirs}, agree)
    ours, theirs = (partial(model.fit, texts, labels) for model in models)
    return Contest(
        ours,
        {"scikit-learn": theirs},
        lambda a, b: agree(a.predict_proba(new), b.predict_proba(new)),
    )


def regression_table() -> Contest:
    api, rng = peer("statsmodels.api"), np.random.default_rng(0)
    matrix = rng.normal(size=(1_000_000, 20))
    labels = (rng.logistic(size=len(matrix)) < matrix @ rng.normal(size=20) / 3).astype(
        int
    )
    with_constant = api.add_constant(matrix)
    return Contest(
        lambda: charlm.LogisticRegression().fit(matrix, labels).summary().se,
        {"statsmodels": lambda: api.Logit(labels, with_constant).fit(disp=False).bse},
        np.allclose,
    )


CONTESTS: dict[str, Callable[[], Contest]] = {
    "fit Kneser-Ney, 6M characters": partial(fit_kneser_ney, False),
    "fit and write ARPA": partial(fit_kneser_ney, True),
    "score a batch, 6M-character model": partial(score_batch, "words"),
    "score a batch, Italian model": partial(score_batch, "italian-names"),
    "score one string": score_singly,
    "load the 6M-character model": load_model,
    "sample 300,000 names": sample_names,
    "generate 100,000 new names": generate_names,
    "charlm generate, whole process": generate_command,
    "GIS, one iteration": gis,
    **{
        f"softmax regression, {name}": partial(softmax_regression, name)
        for name in ("surnames", "sms-spam", "a9a")
    },
    **{
        f"strings to classifier, {name}": partial(text_pipeline, name, False)
        for name in ("surnames", "sms-spam")
    },
    **{
        f"strings to predictions, {name}": partial(text_pipeline, name, True)
        for name in ("surnames", "sms-spam")
    },
    "logistic regression, 1,000,000 x 20": regression_table,
}
