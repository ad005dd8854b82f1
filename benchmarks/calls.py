"""The sides that are Python calls. Each runs in a process of its own.

Each passes its work to `timed`, which returns the work's result. Whatever comes
before or after is not timed, but counts towards the peak memory. So each imports
only its own library.
"""

import math
import random
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

Timed = Callable[..., Any]
MOST_DRAWS_PER_NAME = 100
NATS_PER_DIGIT = math.log(10)  # KenLM's logarithms are to base 10


def method(model: Any, name: str, *args: Any, timed: Timed, repeats: int = 1) -> Any:
    """Call a method of a model, which came pickled, with its library imported."""
    return timed(lambda: getattr(model, name)(*args), repeats)


def fit(model: Any, *data: Any, timed: Timed) -> None:
    timed(lambda: model.fit(*data))


def fit_then_score(model: Any, strings: list[str], timed: Timed) -> None:
    timed(lambda: model.fit(strings).score(strings[0]))


def fit_classifier(
    model: Any, train: tuple[Any, Any], test: Any, timed: Timed, repeats: int = 1
) -> tuple[Any, Any]:
    """The model's answers for `test`. Only the fit is timed.

    They are the predicted labels, and the probabilities if the model has any.
    """
    with warnings.catch_warnings(action="ignore"):  # a default may stop short
        timed(lambda: model.fit(*train), repeats)
    probs = model.predict_proba(test) if hasattr(model, "predict_proba") else None
    return model.predict(test), probs


def charlm_open(reader: str, path: Path, string: Any, timed: Timed) -> float:
    """Open a model, and score one string to show that it is ready."""
    import charlm

    charlm.NGram  # the import of the library is not timed, on either side
    read = getattr(charlm, reader)
    return timed(lambda: read(path).log_prob(string))


def kenlm_open(path: Path, line: str, timed: Timed) -> float:
    import kenlm

    return timed(lambda: kenlm.Model(str(path)).score(line)) * NATS_PER_DIGIT


def charlm_score(path: Path, strings: list[str], singly: bool, timed: Timed) -> Any:
    """The log-probability of each string.

    Only a first call is timed, since it builds an index that `load` puts off. For a
    model of words that includes splitting the strings, as it does in KenLM.
    """
    import charlm

    model = charlm.load(path)
    if singly:
        log_probs = timed(lambda: list(map(model.log_prob, strings)))
    elif model.alphabet.tokens:
        log_probs = timed(lambda: model.log_prob([line.split() for line in strings]))
    else:
        log_probs = timed(lambda: model.log_prob(strings))
    return log_probs


def kenlm_score(path: Path, lines: list[str], timed: Timed) -> list[float]:
    import kenlm

    model = kenlm.Model(str(path))
    log10s = timed(lambda: list(map(model.score, lines)))
    return [log10 * NATS_PER_DIGIT for log10 in log10s]


def charlm_draw(path: Path, how: str, n: int, timed: Timed) -> list[str]:
    import charlm

    draw = getattr(charlm.load(path), how)
    return timed(lambda: draw(n, seed=0))


def markovify_chain(names: list[str], state_size: int) -> Any:
    import markovify

    random.seed(0)  # markovify draws from Python's own generator
    return markovify.Chain([list(name) for name in names], state_size).compile()


def new_names(chain: Any, taken: list[str], n: int) -> list[str]:
    """Up to `n` distinct draws of a markovify chain that are not in `taken`."""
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


def markovify_sample(names: list[str], n: int, timed: Timed) -> list[str]:
    chain = markovify_chain(names, state_size=3)
    return timed(lambda: ["".join(chain.gen()) for _ in range(n)])


def markovify_generate(names: list[str], n: int, timed: Timed) -> list[str]:
    chain = markovify_chain(names, state_size=3)
    return timed(lambda: new_names(chain, names, n))


def charlm_gis(rows: list[dict], labels: list[str], steps: int, timed: Timed) -> Any:
    import charlm

    model = charlm.MaxEnt("gis", l2=0, fit_intercept=False, max_iter=steps)
    with warnings.catch_warnings(action="ignore"):  # so few steps do not converge
        return timed(lambda: model.fit(rows, labels)).predict(rows).tolist()


def nltk_gis(rows: list[dict], labels: list[str], steps: int, timed: Timed) -> Any:
    from nltk.classify.maxent import MaxentClassifier

    examples = list(zip(rows, labels))
    max_iter = steps + 1  # NLTK counts the start as an iteration
    model = timed(
        lambda: MaxentClassifier.train(examples, "gis", trace=0, max_iter=max_iter)
    )
    return model.classify_many(rows)


def charlm_regression(matrix: Any, labels: Any, timed: Timed) -> Any:
    """The standard errors of a logistic regression."""
    import charlm

    model = charlm.LogisticRegression()
    return timed(lambda: model.fit(matrix, labels).summary().se).to_numpy()


def statsmodels_regression(with_constant: Any, labels: Any, timed: Timed) -> Any:
    from statsmodels.discrete.discrete_model import Logit

    return timed(lambda: Logit(labels, with_constant).fit(disp=False).bse)
