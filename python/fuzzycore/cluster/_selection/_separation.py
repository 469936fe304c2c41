"""How far apart the two nearest classes of a hardened partition lie."""

import numpy as np

from ..._checks import Integers
from ..._space import Doubles
from ...validity._points import Points, means_of, squares_between


def least_separation(points: Points, labels: Integers, counts: Doubles, classes: int) -> float:
    """The least gap between two classes' means, in their deviations along the line through both.

    `counts` says how many independent rows each row is worth. Small classes lie apart by chance,
    the more so in many columns, and that much is taken off.
    """
    pulls = (labels == np.arange(classes)[:, None]) * counts
    sizes = pulls.sum(axis=1)
    if sizes.min() < 1.5:
        return 0.0
    centers = means_of(points.sums(pulls), points.mean(counts))
    residues = points.values - centers[labels]
    if points.observed is not None:
        residues *= points.observed
    # Along the line to each other centre, times the length of that line.
    along = residues @ centers.T
    along -= along[np.arange(len(labels)), labels, None]
    deviations = np.sqrt(pulls @ along**2 / sizes[:, None])
    errors = pulls @ np.einsum("ij,ij->i", residues, residues) / (sizes * (sizes - 1))
    gaps = np.maximum(squares_between(centers, centers) - errors - errors[:, None], 0)
    spreads = (deviations + deviations.T) / 2 * (1 + np.minimum(sizes, sizes[:, None]) ** -0.5)
    pairs = np.triu_indices(classes, 1)
    return float((gaps[pairs] / np.maximum(spreads[pairs], 1e-12 * gaps[pairs] + 1e-300)).min())
