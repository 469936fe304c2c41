"""How much a row is like the rows that a model was trained on."""

import numpy as np

from .._distance.gower import GowerSimilarity, Index, Scales
from .._utils.types import Doubles, Flags, Floats

_NEIGHBORS = 3
# Known rows whose distances to the others set the usual distance, and its quantile among them.
_TRIED_ROWS, _USUAL = 512, 0.95
# In a table of repeated rows the usual distance is 0, which would make the least change novel.
_LEAST_DISTANCE = 0.01
_STEEPNESS = 8


def typicality(known: Floats, nominal: Flags, new: Floats, n_jobs: int | None) -> Doubles:
    """For each new row: 0.95 at the usual distance from `known`, and 0.07 at twice that."""
    scales, count = Scales.of(known, nominal), min(_NEIGHBORS, len(known) - 1)
    if not scales.informative.any():
        return np.ones(len(new))
    gower = GowerSimilarity.of(scales, scales.informative / scales.informative.sum())
    placed = gower.place(known)
    index = Index.of(gower, placed, count, n_jobs)
    tried = placed.part(slice(None, None, -(-len(known) // _TRIED_ROWS)))
    usual = np.quantile(index.nearest(tried, count + 1, n_jobs)[0][:, 1:].mean(axis=1), _USUAL)
    ratios = index.nearest(gower.place(new), count, n_jobs)[0].mean(axis=1) / max(
        usual, _LEAST_DISTANCE
    )
    return 1 / (1 + (1 / _USUAL - 1) * ratios**_STEEPNESS)
