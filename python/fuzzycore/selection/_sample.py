"""Drawing rows from a table of any kind."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import _safe_indexing

from .._data.blocks import is_dask
from .._utils.types import Doubles

# A class of 1% then has 40 rows, and a silhouette takes milliseconds.
SEARCH_ROWS = 4096
# Enough to fix a spread or a variance within a few percent.
SPREAD_ROWS = 512
# A sample grows to this many rows per cluster, as smaller clusters would be lost in the noise.
ROWS_PER_CLUSTER = 16
# More would be no more evidence, and their products with scores could overflow.
_MOST_ROWS = 1e18


def as_counts(weights: Doubles) -> Doubles:
    """How many rows each stands for: its weight, unless the weights are too small to be counts."""
    shares = weights / weights.max()
    total = float(shares.sum())
    return shares * max(min(float(weights.max()), _MOST_ROWS / total), total / (shares @ shares))


def as_copies(weights: Doubles, total: float, most: int) -> NDArray[np.intp]:
    """`total` rows, or `most`, each as often as its weight calls for."""
    size = round(min(total, most))
    # One place in each of as many equal parts. The golden ratio keeps them out of any rhythm.
    places = (np.arange(size) + np.arange(1, size + 1) * (math.sqrt(5) - 1) / 2 % 1) / size
    if weights.strides == (0,):
        return (places * len(weights)).astype(np.intp)
    ends = np.cumsum(weights / weights.max())
    return np.searchsorted(ends, places * ends[-1])


def spread_evenly(weights: Doubles, most: int) -> tuple[NDArray[np.intp], Doubles]:
    """At most so many of the rows that have weight, and weights that make them stand for all."""
    if np.count_nonzero(weights) <= most:
        return np.flatnonzero(weights), weights[weights > 0]
    if weights[weights > 0].min() == weights.max():
        # Parts of whole rows, so that none is drawn twice.
        rows = np.flatnonzero(weights)
        bounds = np.arange(most + 1) * len(rows) // most
        picks = rows[np.random.default_rng(0).integers(bounds[:-1], bounds[1:])]
        return picks, np.full(most, weights.sum() / most)
    picks, repeats = np.unique(as_copies(weights, most, most), return_counts=True)
    return picks, repeats * (weights.sum() / most)


def take(table: Any, rows: NDArray[np.intp], pairwise: bool = False) -> Any:
    """These rows, in memory; of a matrix of dissimilarities, these columns too."""
    if is_dask(table):
        return table[rows].compute()
    return table[np.ix_(rows, rows)] if pairwise else _safe_indexing(table, rows)
