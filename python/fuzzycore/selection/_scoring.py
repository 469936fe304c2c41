"""What can be measured on a candidate's fit."""

import math
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import logsumexp

from .. import validity
from .._data.partition import Partition
from .._data.rows import AffineTransform, Rows
from .._data.statistics import column_statistics
from .._distance.centroids import (
    means_of,
    rescaled_rows,
    squares_to,
    weighted_sums,
)
from .._distance.likelihood import likelihood_gain
from .._distance.principal import principal_scores
from .._distance.scatter import Scatter
from .._distance.silhouette import Silhouettes
from .._utils.indices import cross_table
from .._utils.types import Doubles, Floats, Integers
from ..operators import DeMorganTriple
from ._null import rounding_steps
from ._protocol import Geometry

# Scatter below this share of the whole is rounding: the rows lie on their centres.
_NO_SCATTER = 1e-24


class Judge(NamedTuple):
    """The rows on which all candidates are scored."""

    points: Rows
    weights: Doubles
    # How many independent rows each is worth.
    counts: Doubles
    # The variance that rounding hides, summed over the columns.
    blur: float
    # Those that vary.
    columns: int
    m: float
    elliptical: bool

    @classmethod
    def of(cls, geometry: Geometry, weights: Doubles, evidence: float) -> Self:
        points, counts = rescaled_rows(geometry.coordinates), weights / weights.sum() * evidence
        values, rows, unit = points.embed(), len(weights), points.transform.unit
        steps = rounding_steps(values)
        weighted = points._replace(weights=weights, weight_unit=weights.max())
        # A column with a few rare values has a wide step, but hides no more than its variance.
        hidden = np.minimum(steps**2 / 12, column_statistics(weighted, 1).variance)
        blur, columns = float(hidden.sum()), int(np.count_nonzero(steps))
        if columns > 2 * rows and not points.transform.partial:
            # The same distances, in fewer columns.
            scores = principal_scores(values - values.mean(axis=0), rows)
            points = Rows.of(scores).within(
                AffineTransform.identity(scores.shape[1])._replace(unit=unit)
            )
        return cls(points, weights, counts, blur, columns, geometry.m, geometry.elliptical)

    @property
    def price(self) -> float:
        """What one more round cluster gains in likelihood by chance."""
        return (self.columns / 2 + 1) / float(self.counts.sum())

    def centers(self, labels: Integers, classes: int) -> Doubles:
        members = (labels == np.arange(classes)[:, None]) * self.counts
        return means_of(weighted_sums(self.points, members), 0.0)

    def likelihood(self, labels: Integers) -> float:
        """The log-likelihood per row of a mixture with one Gaussian per class, less a constant
        and what its parameters gain by chance."""
        points, counts, labels = self.points, self.counts, np.unique(labels, return_inverse=True)[1]
        total, classes = float(counts.sum()), int(labels.max()) + 1
        if self.elliptical:
            return likelihood_gain(points, labels, counts, classes)
        centers, rows, columns = self.centers(labels, classes), np.arange(len(labels)), self.columns
        squares, blur = squares_to(points, centers), self.blur / columns + _NO_SCATTER
        variance = counts @ squares[labels, rows] / max(total - classes, 1) / columns + blur
        logs = np.log(np.bincount(labels, counts) / total)[:, None] - squares / (2 * variance)
        fit = logsumexp(logs, axis=0) @ counts / total
        return float(
            fit - columns / 2 * (np.log(variance) + blur / variance) - classes * self.price
        )

    def persistence(self, labels: Integers, finer: Integers) -> float:
        """How well a finer partition keeps the borders of `labels`, from 0 to 1: the tau of Goodman
        and Kruskal (1954)."""
        cells = cross_table(labels, finer, (labels.max() + 1, finer.max() + 1), self.counts)
        shares = cells[:, cells.any(axis=0)] / cells.sum()
        chance = np.square(shares.sum(axis=1)).sum()
        agreement = (np.square(shares) / shares.sum(axis=0)).sum()
        return float((agreement - chance) / (1 - chance)) if chance < agreement else 0.0

    def indices(
        self, degrees: Floats, triple: DeMorganTriple, n_jobs: int | None
    ) -> dict[str, Any]:
        """Every cluster validity index, with the memberships scaled to sum to 1."""
        sums = degrees.sum(axis=1, keepdims=True, dtype=np.float64)
        even = np.full(degrees.shape, 1 / degrees.shape[1])
        memberships = np.divide(degrees, sums, out=even, where=sums > 0)
        points, partition = self.points, Partition.of(memberships, self.weights)
        quality = validity.partition_quality(memberships, triple=triple, sample_weight=self.weights)
        scatter = Scatter.of(points, partition, self.m)
        silhouettes = Silhouettes.of(points, partition, n_jobs)
        hardened = np.eye(partition.n_clusters)[memberships.argmax(axis=1)]
        crisp = Scatter.of(points, partition._replace(memberships=hardened), 1)
        used, total = len(crisp.masses), self.weights.sum()
        within = max(crisp.within, _NO_SCATTER * crisp.between, float(np.finfo(float).tiny))
        quartile, capped = self._separations(silhouettes) if silhouettes else (-1.0, -1.0)
        crispness = (
            validity.partition_coefficient,
            validity.modified_partition_coefficient,
            validity.partition_entropy,
        )
        return {
            "polynomial": quality.distance,
            "is_quality": quality.is_quality,
            **{one.__name__: one(memberships, sample_weight=self.weights) for one in crispness},
            "xie_beni": scatter.xie_beni(),
            "fukuyama_sugeno": scatter.fukuyama_sugeno(),
            "kwon": (scatter if self.m == 2 else Scatter.of(points, partition, 2)).kwon(),
            "silhouette": silhouettes.mean() if silhouettes else math.nan,
            "silhouette_quartile": quartile,
            "capped_silhouette": capped,
            "fuzzy_silhouette": silhouettes.mean(1) if silhouettes else math.nan,
            "calinski_harabasz": (
                crisp.between / within * (total - used) / (used - 1)
                if 1 < used < total
                else math.nan
            ),
        }

    def _separations(self, silhouettes: Silhouettes) -> tuple[float, float]:
        """Their lower quartile, and their mean with none above the median. In both, tight clusters
        do not make up for poor ones. Rows that were rounded to one value are as far apart as the
        rounding may hide."""
        inside = np.maximum(silhouettes.inside, math.sqrt(2 * self.blur))
        widths, weights = silhouettes._replace(inside=inside).widths, self.weights
        quartile, median = np.quantile(widths, [0.25, 0.5], weights=weights, method="inverted_cdf")
        return float(quartile), float(np.average(np.minimum(widths, median), weights=weights))
