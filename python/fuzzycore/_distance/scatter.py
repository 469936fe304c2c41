"""How rows scatter about their centres, and the indices that are made of that."""

import math
from typing import NamedTuple, Self

import numpy as np

from .._data.partition import Partition
from .._data.rows import Rows
from .._utils.require import require
from .._utils.types import Doubles
from .centroids import means_of, squares_between, squares_to, weighted_mean, weighted_sums


class Scatter(NamedTuple):
    """Sums in the coordinates of the rows and the units of the partition's weights."""

    # Σ w u^m D
    within: float
    # Σ w u^m of each class
    masses: Doubles
    # The squared distance from each centre to the mean of the rows.
    offsets: Doubles
    least_gap: float
    weight: float
    unit: float
    weight_unit: float

    @classmethod
    def of(
        cls, points: Rows, partition: Partition, m: float, centers: Doubles | None = None
    ) -> Self:
        """Without `centers`, they are c-means' own, and a class with no membership has none."""
        mean = weighted_mean(points, partition.weights)
        present = np.ones(partition.n_clusters, bool)
        if centers is None:
            sums = np.zeros((2, partition.n_clusters, len(mean)))
            for rows, lines, weights in partition.blocks():
                sums += weighted_sums(points.only(rows), lines**m * weights)
            centers, present = means_of(sums, mean), sums[1].any(axis=1)
        within, masses = 0.0, np.zeros(len(centers))
        for rows, lines, weights in partition.blocks():
            powers = lines**m
            within += float((powers * squares_to(points.only(rows), centers)).sum(axis=0) @ weights)
            masses += powers @ weights
        require(present.any(), "m", "be low enough to leave some membership", m, "Use the fit's m.")
        centers = centers[present]
        gaps = squares_between(centers, centers)
        np.fill_diagonal(gaps, np.inf)
        return cls(
            within,
            masses[present],
            ((centers - mean) ** 2).sum(axis=1),
            float(gaps.min()) if len(centers) > 1 else 0.0,
            float(partition.weights.sum()),
            points.transform.unit,
            partition.weight_unit,
        )

    @property
    def between(self) -> float:
        return float(self.masses @ self.offsets)

    def xie_beni(self) -> float:
        return self._over_gap(self.within / self.weight)

    def fukuyama_sugeno(self) -> float:
        return (self.within - self.between) * self.unit * self.weight_unit * self.unit

    def kwon(self) -> float:
        return self._over_gap(self.within * self.weight_unit + float(self.offsets.mean()))

    def _over_gap(self, value: float) -> float:
        return value / self.least_gap if self.least_gap else math.inf
