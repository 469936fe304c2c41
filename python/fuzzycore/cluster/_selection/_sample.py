"""The rows that candidates are fitted to: a sample of the data, and noise to compare it with."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._checks import Floats
from ..._space import Doubles, Rows, Space, scaled_space
from ...validity._points import Points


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
        return max(float(shares.sum()) * unit, float(shares.sum() ** 2 / (shares @ shares)))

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

    def coordinates(self, space: Space) -> Doubles:
        """The rows, holes kept, where the fitted metric is the Euclidean distance."""
        holes = np.isnan(self.values)
        coordinates = Rows.of(np.where(holes, space.shift, self.values)).within(space).embed()
        if holes.any():
            coordinates[holes] = np.nan
        return coordinates * space.unit


def draw(
    rows: Rows, size: int, certain: list[int], seed: int, n_jobs: int | None
) -> tuple[NDArray[np.intp], Doubles]:
    """About `size` of the rows, far and heavy ones first, and weights that stand in for all."""
    drawn, weights = _core.draw_sample(rows, size, certain, seed, n_jobs)
    return drawn.astype(np.intp), weights * rows.weight_unit


def uniform_like(points: Points, weights: Doubles, size: int, seed: int) -> Doubles:
    """Rows that are uniform along the principal axes of `points`, with their mean, variances
    and holes."""
    random, shares = np.random.default_rng(seed), weights / weights.sum()
    mean = points.mean(shares)
    deviations = (points.values - mean) * np.sqrt(shares)[:, None]
    if points.observed is not None:
        deviations *= points.observed / np.sqrt(np.maximum(shares @ points.observed, 1e-300))
    axes = _scaled_axes(deviations)[: size - 1]
    # Even steps along each axis, made exactly uncorrelated, vary less from seed to seed.
    steps = np.tile(np.linspace(-1, 1, size), (len(axes), 1))
    scores = np.linalg.qr(random.permuted(steps, axis=1).T)[0] * np.sqrt(size)
    noise = (scores @ axes + mean) * points.unit + points.shift
    if points.observed is not None:
        noise[~points.observed[random.choice(len(shares), size, p=shares)]] = np.nan
    return noise


def _scaled_axes(deviations: Doubles) -> Doubles:
    """The principal axes, longest first, each as long as the deviation along it."""
    wide = deviations.shape[1] > len(deviations)
    variances, vectors = np.linalg.eigh(
        deviations @ deviations.T if wide else deviations.T @ deviations
    )
    kept = np.flatnonzero(variances >= 1e-14 * variances[-1])[::-1]
    return (
        vectors.T[kept] @ deviations if wide else vectors.T[kept] * np.sqrt(variances[kept, None])
    )
