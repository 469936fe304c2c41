"""How far apart the two nearest classes of a hardened partition lie."""

import numpy as np

from ..._checks import Integers
from ..._space import Doubles
from ...validity._points import Points, means_of, squares_between


def least_separation(points: Points, labels: Integers, counts: Doubles, classes: int) -> float:
    """The least gap between two classes' means, in their deviations along the line through both."""
    pulls = (labels == np.arange(classes)[:, None]) * counts
    sizes = pulls.sum(axis=1)
    if not sizes.all():
        return 0.0
    centers = means_of(points.sums(pulls), points.mean(counts))
    residues = points.values - centers[labels]
    if points.observed is not None:
        residues *= points.observed
    along = residues @ centers.T
    along -= along[np.arange(len(labels)), labels, None]
    deviations = np.sqrt(pulls @ along**2 / sizes[:, None])

    gaps = squares_between(centers, centers)
    pairs = np.triu_indices(classes, 1)
    with np.errstate(divide="ignore"):
        ratio = gaps[pairs] / ((deviations + deviations.T)[pairs] / 2)
    return float(ratio.min())
