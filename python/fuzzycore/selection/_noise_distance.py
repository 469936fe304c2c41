"""The distance of the noise class that ``noise="auto"`` adds."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from .._data.rows import Rows
from .._distance.centroids import squares_between
from .._distance.principal import as_dense_points
from .._utils.types import Doubles, Floats
from ._gross import FAR, LEAST_ROWS, gross_outliers
from ._sample import as_counts

# From a cluster's median distance M and lower quartile Q, which outliers cannot move: the greater
# of 3 M and M + 10 (M - Q) is over four deviations out for a Gaussian of any shape.
_QUARTILE_GAPS = 10


class RoughClusterer(Protocol):
    """Quick and nearly crisp fits, in the coordinates of the rows."""

    def fit(self, rows: Rows, noise: float | None) -> Doubles: ...
    def distances(self, rows: Rows, centers: Doubles) -> Floats: ...


class Screening(NamedTuple):
    distance: float
    # The rows, with no weight on those beyond that distance from every cluster.
    inliers: Rows
    has_outliers: bool
    # A start. The objective function with a noise class could give up a small or loose cluster.
    centers: Doubles


def sample_outliers(rows: Rows) -> NDArray[np.bool_]:
    """The gross outliers among a fit's own rows, in their coordinates."""
    counts = None if rows.weights is None else as_counts(rows.weights)
    return gross_outliers(as_dense_points(rows.embed()), counts)


def screen_outliers(rows: Rows, fits: RoughClusterer) -> Screening:
    """Leave out the gross outliers and fit. While a centre serves only scattered rows, fit again
    with a noise class at the threshold of the other clusters, until that takes no more rows."""
    weights = rows.relative_weights()
    kept, distance = Rows(rows.values, rows.transform, weights * ~sample_outliers(rows)), None
    outliers = np.zeros(len(weights), bool)
    while True:
        centers = fits.fit(kept, distance)
        distances = fits.distances(rows, centers)
        first, (distance, all_real) = distance is None, _threshold(kept, centers, distances)
        before, outliers = outliers.sum(), (distances.min(axis=1) > distance) & (weights > 0)
        if all_real or not (first or outliers.sum() > before):
            break
    if outliers.any():
        rows = Rows(rows.values, rows.transform, weights * ~outliers)
    return Screening(distance, rows, bool(outliers.any()), centers)


def outlier_threshold(rows: Rows, centers: Doubles, distances: Floats) -> float:
    """The distance from the nearest centre beyond which a row is noise."""
    return _threshold(rows, centers, distances)[0]


def _threshold(rows: Rows, centers: Doubles, distances: Floats) -> tuple[float, bool]:
    """That of the widest real cluster, and whether all are real. A real one has half an even share
    of the weight, or lies well apart from the others."""
    weights, gaps = rows.relative_weights(), np.sqrt(squares_between(centers, centers))
    least, labels = distances.min(axis=1).astype(np.float64), distances.argmin(axis=1)
    sizes, thresholds = np.bincount(labels, weights, len(centers)), []
    np.fill_diagonal(gaps, np.inf)
    for label in np.flatnonzero(sizes):
        own = (labels == label) & (weights > 0)
        quartile, median = np.quantile(
            least[own], [0.25, 0.5], weights=weights[own], method="inverted_cdf"
        )
        apart = own.sum() >= LEAST_ROWS and FAR * median < gaps[label].min()
        if apart or sizes[label] >= sizes.mean() / 2:
            thresholds.append(max(FAR * median, median + _QUARTILE_GAPS * (median - quartile)))
    # Where most rows lie on their centre, the gaps between centres are the only scale there is.
    gap = min(gaps[gaps > 0].min(initial=np.inf), 2 * abs(rows.embed(missing=0)).max() or 1.0)
    vanishes = max(thresholds) <= 1e-6 * gap * np.sqrt(np.finfo(rows.dtype).eps)
    return float(gap / 2 if vanishes else max(thresholds)), len(thresholds) == len(centers)
