"""From the scores to the default choice, and to whether there are clusters at all."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._space import Doubles


def vote(scores: dict[str, NDArray[Any]], kept: Doubles) -> Doubles:
    voters = (
        -scores["polynomial"],
        scores["silhouette"],
        scores["calinski_harabasz"],
        scores["compactness_gain"],
    )
    return sum(map(_unit_range, voters)) * kept / kept.max()


def shows_structure(scores: dict[str, NDArray[Any]], count: float) -> bool:
    return bool(scores["crispness_gain"].max() > 0.45)


def _unit_range(values: Doubles) -> Doubles:
    """Scaled to [0, 1], with 0 for NaN."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    return np.nan_to_num((values - low) / (high - low)) if low < high else np.zeros(len(values))
