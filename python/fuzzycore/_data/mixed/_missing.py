"""Columns in which being missing says something about the target."""

from dataclasses import replace

import numpy as np

from ..._utils.types import Doubles, Floats, Indices
from ._encoder import Encoder, Placeholder

# A numeric target is tested as this many classes of equal size.
_TARGET_BINS = 4


def keep_informative_missing(
    encoder: Encoder, values: Floats, target: Doubles | Indices, counts: Doubles | None = None
) -> tuple[Encoder, Floats]:
    """The encoder and its table, with "missing" as a value of its own where it predicts `target`.

    `target` holds the codes of classes, or floats. A row stands for `counts` observations.
    """
    missing = np.isnan(values)
    if not missing.any():
        return encoder, values
    counts = np.ones(len(values)) if counts is None else counts
    classes = _binned(target, counts) if target.dtype.kind == "f" else target.astype(np.intp)
    categories, placeholders = list(encoder.categories), {}
    for f in np.flatnonzero(missing.any(axis=0)).tolist():
        if not _predicts(missing[:, f], classes, counts):
            continue
        if (labels := categories[f]) is None:
            placeholders[f] = _below(values[~missing[:, f], f])
        else:
            categories[f], placeholders[f] = (*labels, None), Placeholder(len(labels), 0)
    marking = replace(encoder, categories=tuple(categories), placeholders=placeholders)
    return marking, marking.mark_missing(values)


def _binned(target: Doubles | Indices, counts: Doubles) -> Indices:
    places = np.unique(target, return_inverse=True)[1]
    sizes = np.bincount(places, counts)
    return (_TARGET_BINS * (sizes.cumsum() - sizes / 2) / sizes.sum()).astype(np.intp)[places]


def _predicts(missing: np.ndarray, classes: Indices, counts: Doubles) -> bool:
    """Whether the Bayesian information criterion prefers a share of missing values per class."""
    sizes = np.bincount(classes, counts)
    absent = np.bincount(classes[missing], counts[missing], len(sizes))
    table, total = np.array([absent, sizes - absent]), sizes.sum()
    expected, seen = np.outer(table.sum(axis=1), sizes / total), table > 0
    g_statistic = 2 * (table[seen] * np.log(table[seen] / expected[seen])).sum()
    return bool(g_statistic > max(np.count_nonzero(sizes) - 1, 1) * np.log(max(total, 2)))


def _below(observed: Floats) -> Placeholder:
    """As far below the least value as the middle 80% of the distinct values reach."""
    distinct = np.unique(observed).tolist()
    least, tail = distinct[0], len(distinct) // 10
    gap = distinct[-1 - tail] - distinct[tail] or abs(least) or 1.0
    return Placeholder(max(min(least - gap, np.nextafter(least, -np.inf)), -1.79e308), least)
