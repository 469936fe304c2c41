"""The rows that candidates are fitted to."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._checks import Floats
from ..._space import Doubles, Rows, Space, scaled_space
from ...validity._points import Points

# More would be no more evidence, and their products with scores could overflow.
_MOST_ROWS = 1e18


class Sample(NamedTuple):
    values: Floats
    weights: Doubles | None

    @property
    def total(self) -> float:
        """How many rows these stand for: a weight is a count, unless the weights are too small."""
        if self.weights is None:
            return len(self.values)
        unit = float(self.weights.max())
        shares = self.weights / unit
        count = min(float(shares.sum()) * unit, _MOST_ROWS)
        return max(count, float(shares.sum() ** 2 / (shares @ shares)))

    def only(self, rows: NDArray[np.bool_]) -> "Sample":
        return Sample(self.values[rows], None if self.weights is None else self.weights[rows])

    def rows(self, n_jobs: int | None) -> Rows:
        """For the kernels that draw and count rows, to which a hole is its column's mean."""
        rows = Rows.of(self.values, self.weights)
        if (ranges := _core.ranges(rows, n_jobs)) is None:
            points = Points.of(self.values)
            mean = points.mean(rows.relative_weights()) * points.unit + points.shift
            filled = np.where(np.isnan(self.values), mean, self.values)
            return Sample(filled, self.weights).rows(n_jobs)
        shift = np.clip(0.0, *ranges)
        return rows.within(
            scaled_space(shift, np.abs(ranges - shift).max(axis=0), rows.values.dtype)
        )

    def draw(
        self, rows: Rows, size: int, certain: list[int], seed: int, n_jobs: int | None
    ) -> "Sample":
        """About `size` of the `rows`, far and heavy ones first, weighted to stand in for all."""
        if len(self.values) <= 1.25 * size:
            return self
        drawn, weights = _core.draw_sample(rows, size, certain, seed, n_jobs)
        return Sample(self.values[drawn], weights * rows.weight_unit)

    def coordinates(self, space: Space) -> Doubles:
        """The rows, holes kept, where the fitted metric is the Euclidean distance."""
        coordinates = Rows.of(self.values.astype(np.float64)).within(space).embed() * space.unit
        if (holes := np.isnan(self.values)).any():
            coordinates[holes] = np.nan
        return coordinates


def principal_axes(deviations: Doubles) -> Doubles:
    """The principal axes, longest first, each as long as the deviation along it."""
    wide = deviations.shape[1] > len(deviations)
    variances, vectors = np.linalg.eigh(
        deviations @ deviations.T if wide else deviations.T @ deviations
    )
    kept = np.flatnonzero(variances >= 1e-14 * variances[-1])[::-1]
    return (
        vectors.T[kept] @ deviations if wide else vectors.T[kept] * np.sqrt(variances[kept, None])
    )
