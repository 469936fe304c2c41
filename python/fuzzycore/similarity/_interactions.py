"""Pairs of columns that may matter only together, which a greedy search would miss."""

import numpy as np
from scipy.special import ndtri

from .._utils.blas import serial_blas
from .._utils.types import Floats

# The products then cost less than one step of the search.
_MOST_COLUMNS, _MOST_CLASSES, _MOST_PAIRS = 1024, 4, 4


@serial_blas()
def interacting_pairs(values: Floats, target: Floats, has_classes: bool) -> list[tuple[int, int]]:
    """Those whose product goes with the target more than chance allows, the strongest first.
    Each column counts only as above or below its mean, so no far value can decide."""
    rows, columns = values.shape
    if not 1 < columns <= _MOST_COLUMNS:
        return []
    if has_classes:
        classes, sizes = np.unique(target, return_counts=True)
        sides = _scaled(target[:, None] == classes[sizes.argsort()[-_MOST_CLASSES:]])
    else:
        sides = _sides(target[:, None])
    signs = _sides(values)
    scores = np.max([np.abs((signs.T * side) @ signs) for side in sides.T], axis=0)
    scores = np.triu(scores, 1).ravel() / rows**0.5
    found = np.flatnonzero(scores > -ndtri(0.05 / columns**2))
    strongest = found[np.argsort(-scores[found], kind="stable")[:_MOST_PAIRS]]
    return [divmod(place, columns) for place in strongest.tolist()]


def _sides(values: Floats) -> Floats:
    counts = np.maximum(np.count_nonzero(~np.isnan(values), axis=0), 1)
    return _scaled(values > np.nansum(values / counts, axis=0))


def _scaled(flags: np.ndarray) -> Floats:
    shares = flags.mean(axis=0, dtype=np.float32)
    return (flags - shares) / np.sqrt(np.maximum(shares * (1 - shares), 1e-12))
