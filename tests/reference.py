"""The textbook's three smoothers, over dictionaries; and a test of fit."""

from collections import Counter

import numpy as np
from scipy.stats import chisquare

import charlm

START = object()


def reference_model(strings, order, smoother, size, weights=None):
    """A function from (prefix, symbol) to probability."""
    weights = weights or [1] * len(strings)
    counts = Counter()
    for string, weight in zip(strings, weights):
        text = (START, *string, charlm.END)
        for stop in range(2, len(text) + 1):
            for n in range(1, min(order, stop) + 1):
                counts[text[stop - n : stop]] += weight
    if isinstance(smoother, charlm.KneserNey):
        before = Counter(gram[1:] for gram in counts)
        unit = reference_unit(strings, weights)
        counts = {
            g: c / unit if len(g) == order or g[0] is START else before[g]
            for g, c in counts.items()
        }

    def p(context, symbol):
        followers = {
            gram[-1]: count for gram, count in counts.items() if gram[:-1] == context
        }
        count, total = followers.get(symbol, 0), sum(followers.values())
        if isinstance(smoother, charlm.AddK):
            return (
                (count + smoother.k) / (total + smoother.k * size)
                if total
                else 1 / size
            )
        lower = p(context[1:], symbol) if context else 1 / size
        if not total:
            return lower
        if isinstance(smoother, charlm.WittenBell):
            return (count + len(followers) * lower) / (total + len(followers))
        d = discounts(
            [c for gram, c in counts.items() if len(gram) == len(context) + 1]
        )
        reserved = np.interp(list(followers.values()), range(4), d).sum()
        return (count - np.interp(count, range(4), d) + reserved * lower) / total

    return lambda prefix, symbol: p(
        (START, *prefix)[max(0, len(prefix) + 2 - order) :], symbol
    )


def reference_unit(strings, weights):
    """A tenth of the way up the distinct strings' weights, of which none is tiny."""
    totals = Counter()
    for string, weight in zip(strings, weights):
        totals[string] += weight
    return sorted(totals.values())[len(totals) // 10]


def discounts(counts):
    t = Counter(int(count + 0.5) for count in counts)
    if t[1] and t[2] and t[3]:
        d = [
            k - (k + 1) * t[1] / (t[1] + 2 * t[2]) * t[k + 1] / t[k] for k in (1, 2, 3)
        ]
        if all(1e-9 < d[k - 1] <= k for k in (1, 2, 3)):
            return [0, *d]
    return [0, 0.5, 1, 1.5]


def fits(observed, expected):
    """Could the counts have come from these expectations? Rare cells are pooled."""
    common = expected >= 5
    pooled = [
        np.append(counts[common], counts[~common].sum() + 1)
        for counts in (observed, expected)
    ]
    return chisquare(*pooled).pvalue > 0.001
