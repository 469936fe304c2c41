"""How deep the valleys in the density of some rows are."""

import math

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.special import comb, xlogy

from .._distance.centroids import squares_between
from .._distance.principal import principal_scores
from .._utils.indices import cross_table
from .._utils.types import Doubles, Integers
from ._null import AXES
from ._protocol import default_clusterer, fit_copy

# The rows are cut into this many parts in turn, to find valleys at every scale.
_PARTS = 2, 3, 6, 12, 24
# The line between two centres has this many steps, and a part has a row for each.
_STEPS = 16
# How many steps a peak may reach each way.
_PEAKS = 1, 2, 4
# Each peak's reach, with the two ends of each valley. A valley includes the middle of the line.
_REACH, _START, _END = np.array(
    [
        (reach, start, end)
        for reach in _PEAKS
        for end in range(_STEPS // 2, _STEPS - reach + 1)
        for start in range(reach, min(end, _STEPS // 2 + 1))
    ]
).T


def valley_depth(points: Doubles, seed: int) -> float:
    """How much sparser the rows are between neighbouring k-means centres than at the sparser of
    the two, in about standard errors. A convex cloud has no valley, however it is cut."""
    # From each column's least value, or a huge offset would set the unit. Halves cannot overflow.
    points = points / 2 - np.fmin.reduce(points) / 2
    points = points / (np.fmax.reduce(points, axis=None, initial=0) or 1.0)
    if (missing := np.isnan(points)).any():
        means = np.nansum(points, axis=0) / np.maximum((~missing).sum(axis=0), 1)
        points = np.where(missing, means, points)
    scores = np.ascontiguousarray(principal_scores(points - points.mean(axis=0), AXES), np.float64)
    if not scores.size:
        return 0.0
    k_means = default_clusterer(m=1.01, tol=0.02, n_init=1, random_state=seed, n_jobs=1)
    most = max(len(scores) / _STEPS, min(3, len(scores)))
    counts = [count for count in _PARTS if count <= most]
    fits = (fit_copy(k_means, scores, None, n_clusters=count).model for count in counts)
    cuts = (_deviances(scores, fit.cluster_centers_, fit.labels_) for fit in fits)
    return math.sqrt(max(map(_evidence, cuts), default=0))


def _evidence(deviances: Doubles) -> float:
    """That of the k deepest valleys, for the best k. Each pays Akaike's price, and their choice
    Bonferroni's. By chance, a sum grows as the root of its terms."""
    taken = np.arange(1, len(deviances) + 1)
    prices = 2 * (taken + np.log(comb(len(deviances), taken)))
    return float(((np.sort(deviances)[::-1].cumsum() - prices) / np.sqrt(taken)).max(initial=0))


def _deviances(points: Doubles, centers: Doubles, labels: Integers) -> Doubles:
    """That of the deepest valley on each edge of the centres' spanning tree."""
    gaps = squares_between(centers, centers)
    one, other = minimum_spanning_tree(gaps).nonzero()
    squares, lengths = squares_between(centers, points), gaps[one, other, None]
    # From 0 at one centre to 1 at the other, and the squared distance from that line.
    along = (squares[one] - squares[other] + lengths) / (2 * lengths)
    aside = squares[one] - along * along * lengths
    own = (labels == one[:, None]) | (labels == other[:, None])
    radius = 2 * (aside * own).sum(axis=1) / np.maximum(own.sum(axis=1), 1)
    # A cylinder is convex, as the two parts together are not.
    line, row = np.nonzero(aside <= radius[:, None] + 1e-9 * lengths)
    margin = _PEAKS[-1] + 1
    width = _STEPS + 2 * margin
    bins = np.clip(along[line, row] * _STEPS + margin, 0, width - 1).astype(np.intp)
    counts = cross_table(line, bins, (len(one), width))
    before = np.roll(counts.cumsum(axis=1), 1 - margin, axis=1)

    def between(start: Integers, end: Integers) -> Doubles:
        return before[:, end] - before[:, start]

    valley = between(_START, _END)
    peak = np.minimum(between(-_REACH, _REACH), between(_STEPS - _REACH, _STEPS + _REACH))
    # The binomial likelihood ratio, against equal densities.
    both = np.maximum(peak + valley, 1)
    even = both * (2 * _REACH / (2 * _REACH + _END - _START))
    deviance = xlogy(peak, peak / even) + xlogy(valley, valley / (both - even))
    return 2 * deviance.max(axis=1, where=peak > even, initial=0)
