"""A matrix of pairwise comparisons: its weights and its consistency."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._utils.messages import DataWarning
from .._utils.types import Doubles
from ._frames import Layout, Names
from ._weights import Judgement, inconsistency

THRESHOLD = 0.1
# Saaty's (1980) mean consistency index of random matrices of 3 to 15 criteria.
_RANDOM_INDEX = [0.58, 0.9, 1.12, 1.24, 1.32, 1.41, 1.45, 1.49, 1.51, 1.48, 1.56, 1.57, 1.59]
# The 32nd power of 500 criteria with judgements of 1e6 still fits float64.
_SQUARINGS = 5


@dataclass(eq=False, repr=False)
class Comparisons:
    """`values` are reciprocal, of shape (vertices, criteria, criteria).

    Consistency is that of the middle values. What the weights do not need is found on first use.
    """

    values: Doubles
    criteria: Names
    layout: Layout | None

    def __post_init__(self) -> None:
        values, count = self.values, len(self.criteria)
        self.middle = (
            np.sqrt(values[1] * values[2]) if len(values) == 4 else values[len(values) // 2]
        )
        self.is_fuzzy = len(values) > 1 and values[0].tobytes() != values[-1].tobytes()
        if self.is_fuzzy:
            self.means = np.exp(np.add.reduce(np.log(values), axis=2) / count)
            self.weights = self.means.T / np.add.reduce(self.means, axis=1)[::-1]
            # For any positive v, the greatest of Av / v is at least the eigenvalue.
            self._root_at_most = max((self.middle.dot(self.means[1]) / self.means[1]).tolist())
        else:
            self.weights, self._root_at_most = _principal(self.middle)

    @cached_property
    def ratio(self) -> float:
        return self._ratio_of(_principal(self.middle)[1] if self.is_fuzzy else self._root_at_most)

    @cached_property
    def least_consistent(self) -> Judgement | None:
        logs, count = np.log(self.middle), len(self.criteria)
        means = logs.mean(axis=1)
        excess = logs - (means[:, None] - means)
        if count < 3 or excess.max() < 1e-9:
            return None
        # Of equally inconsistent judgements, as any three criteria have, the strongest.
        row, column = divmod(np.lexsort((logs.ravel(), abs(excess).round(9).ravel()))[-1], count)
        # The geometric mean of the paths through each third criterion.
        implied = logs[row, column] - excess[row, column] * count / (count - 2)
        given, implied = np.exp([logs[row, column], implied]).round(9).tolist()
        return Judgement(self.criteria[row], self.criteria[column], given, implied)

    @property
    def columns(self) -> dict[Hashable, Doubles]:
        return dict(zip(self.criteria, self.values.round(12).transpose(2, 0, 1), strict=True))

    def warning(self) -> DataWarning | None:
        suspect = self._ratio_of(self._root_at_most) > THRESHOLD
        if suspect and self.ratio > THRESHOLD and self.least_consistent:
            return inconsistency(self.ratio, THRESHOLD, self.least_consistent)
        return None

    def _ratio_of(self, root: float) -> float:
        if (count := len(self.criteria)) < 3 or root < count * (1 + 1e-13):
            return 0.0
        # Beyond Saaty's table, the line that Alonso and Lamata (2006) fitted.
        random = (
            _RANDOM_INDEX[count - 3] if count <= 15 else (1.7699 * count - 4.3513) / (count - 1)
        )
        return (root - count) / (count - 1) / random


def _principal(matrix: Doubles) -> tuple[Doubles, float]:
    """The principal eigenvector of a positive matrix, with the sum 1, and its eigenvalue."""
    power = matrix
    for _ in range(_SQUARINGS):
        power = power.dot(power)
    vector = power[:, 0]
    # The eigenvalue lies between the least and the greatest of these.
    roots = (matrix.dot(vector) / vector).tolist()
    if (root := max(roots)) > min(roots) * (1 + 1e-14):
        values, vectors = np.linalg.eig(matrix)
        vector, root = abs(vectors[:, values.real.argmax()]), float(values.real.max())
    return vector / sum(vector.tolist()), root
