"""One candidate's fit, and what can be measured on it."""

import math
from typing import Any, NamedTuple, Self

import numpy as np

from ... import validity
from ..._space import Doubles
from ...operators import DeMorganTriple
from ...validity._partition import Partition
from ...validity._points import Points
from ...validity._scatter import Scatter
from ...validity._silhouette import Silhouettes
from ._separation import least_separation

# Scatter below this share of the whole is rounding: the rows lie on their centres.
_NO_SCATTER = 1e-24


class Trial(NamedTuple):
    """The rows that a fit puts in its clusters, with memberships that sum to 1."""

    model: Any
    points: Points
    partition: Partition
    # The share of all weight that is not in the noise class.
    kept: float

    @classmethod
    def of(cls, model: Any, points: Points, weights: Doubles | None) -> Self:
        memberships = np.asarray(model.memberships_, np.float64)
        sums = memberships.sum(axis=1, keepdims=True)
        even = np.full_like(memberships, 1 / memberships.shape[1])
        partition = Partition.of(np.divide(memberships, sums, out=even, where=sums > 0), weights)
        members = (model.labels_ >= 0) & (partition.weights > 0)
        if points.observed is not None:
            members &= points.observed.any(axis=1)
        if not members.any():
            raise ValueError(
                f"With {model.n_clusters} clusters every row is in the noise class. Raise noise."
            )
        kept = float(partition.weights[members].sum() / partition.weights.sum())
        return cls(model, points.only(members), partition.only(members), kept)

    def quality(self, triple: DeMorganTriple | None) -> validity.PartitionQuality:
        memberships, weights, _ = self.partition
        return validity.partition_quality(memberships, triple=triple, sample_weight=weights)

    def log_cost(self) -> float:
        """ln of c-means' J a row, from the memberships alone, so that variants' compare too."""
        scatter = Scatter.of(self.points, self.partition, self.model.m_)
        return math.log(_floored(scatter) / scatter.weight) + 2 * math.log(scatter.unit)

    def indices(self, count: float, silhouettes: Silhouettes | None) -> dict[str, float]:
        """`count` is how many rows the whole sample stands for."""
        points, (memberships, weights, _), m = self.points, self.partition, self.model.m_
        scatter = Scatter.of(points, self.partition, m)
        classes, labels = memberships.shape[1], memberships.argmax(axis=1)
        crisp = Scatter.of(points, self.partition._replace(memberships=np.eye(classes)[labels]), 1)
        used, rows = len(crisp.masses), count * self.kept
        crispness = (
            validity.partition_coefficient,
            validity.modified_partition_coefficient,
            validity.partition_entropy,
        )
        return {
            **{index.__name__: index(memberships, sample_weight=weights) for index in crispness},
            "xie_beni": scatter.xie_beni(),
            "fukuyama_sugeno": scatter.fukuyama_sugeno(),
            "kwon": (scatter if m == 2 else Scatter.of(points, self.partition, 2)).kwon(),
            "silhouette": silhouettes.mean() if silhouettes else math.nan,
            "fuzzy_silhouette": silhouettes.mean(1) if silhouettes else math.nan,
            "calinski_harabasz": (
                crisp.between / _floored(crisp) * (rows - used) / (used - 1)
                if 1 < used < rows
                else math.nan
            ),
        }

    def separation(self, evidence: float) -> float:
        """`evidence` is how many independent rows the whole sample is worth."""
        memberships, weights, _ = self.partition
        counts = weights * (evidence * self.kept / weights.sum())
        return least_separation(
            self.points, memberships.argmax(axis=1), counts, memberships.shape[1]
        )


def _floored(scatter: Scatter) -> float:
    return max(scatter.within, _NO_SCATTER * scatter.between, np.finfo(np.float64).tiny)
