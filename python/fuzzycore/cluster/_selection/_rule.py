"""From the scores to the default choice, and to whether there are clusters at all."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._space import Doubles

_Columns = dict[str, NDArray[Any]]

# The separation of the two halves of an even bar. Cutting one cluster in two gives no more.
_APART = math.sqrt(12)
_LEAST_GAIN = 0.45


def vote(scores: _Columns, kept: Doubles) -> Doubles:
    """The default index. `kept` is each candidate's share of rows outside the noise class."""
    voters = (
        -scores["polynomial"],
        scores["silhouette"],
        scores["calinski_harabasz"],
        scores["compactness_gain"],
    )
    # Or a candidate would gain by calling a whole cluster noise.
    votes: Doubles = sum(map(_unit_range, voters)) * kept / kept.max()
    # The voters merge near clusters when others lie far off, so a finer partition whose classes
    # all lie apart overrules them.
    apart = np.flatnonzero(scores["separation"] > _APART)
    if apart.size and apart[-1] > votes.argmax():
        votes[apart[-1]] += len(voters) + 1
    return votes


def shows_structure(scores: _Columns, rows: float) -> bool:
    """Whether a candidate does better than chance lets that many rows without clusters do.

    The margins were set on uniform and normal clouds of 12 to 700 rows and 1 to 40 columns.
    """
    chance = 1 / math.sqrt(rows)
    crisper = scores["crispness_gain"] > np.maximum(
        _LEAST_GAIN, chance * (10 + scores["n_clusters"].clip(0, 10) / 2)
    )
    return bool((crisper | (scores["separation"] > _APART + 0.1 + 4 * chance)).any())


def _unit_range(values: Doubles) -> Doubles:
    """Scaled to [0, 1], with 0 for NaN."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    return np.nan_to_num((values - low) / (high - low)) if low < high else np.zeros(len(values))
