"""The pairwise kernel, with distances in the metric's own units."""

from typing import NamedTuple, Self

import numpy as np

from .. import _core
from .._data.ranges import check_resolution, check_row_scaling, finite_ranges
from .._data.rows import AffineTransform, Rows, scaling_transform
from .._utils.checks import allocate, check_choice
from .._utils.types import Floats

# Each metric as a kernel's distance, between rows that are scaled first or not.
DISTANCES = {
    "euclidean": ("euclidean", None),
    "sqeuclidean": ("sqeuclidean", None),
    "manhattan": ("manhattan", None),
    "cityblock": ("manhattan", None),
    "chebyshev": ("chebyshev", None),
    "cosine": ("sqeuclidean", "unit"),
    "correlation": ("sqeuclidean", "standard"),
}


class Pairs(NamedTuple):
    """Every row of `x` with every row of `y`. The kernel's `distance`, times `units`, is theirs."""

    x: Rows
    y: Rows
    distance: str
    # Two factors, because the square of a unit can overflow where no distance does.
    units: tuple[float, float]
    n_jobs: int | None

    @classmethod
    def of(cls, x: Rows, y: Rows, metric: str, n_jobs: int | None) -> Self:
        distance, row_scaling = DISTANCES[check_choice(metric, "metric", DISTANCES)]
        # Weights are dropped: a row without weight still has distances.
        tables = [Rows.of(rows.values) for rows in ([x] if y is x else [x, y])]
        bounds = np.vstack([finite_ranges(rows, n_jobs) for rows in tables])
        columns = bounds.shape[1]
        if row_scaling:
            for rows in tables:
                check_row_scaling(rows, row_scaling)
            # Between rows of length one, the squared distance is twice the cosine distance.
            units = 0.5, 1 if row_scaling == "unit" else 1 / columns
            transform = AffineTransform.identity(columns, row_scaling)
        else:
            # No shift: scaling by a power of two alone leaves every tie a tie.
            reach = bounds.max(axis=0) / 2 - bounds.min(axis=0) / 2
            transform = scaling_transform(np.zeros(columns), reach, x.values.dtype)
            units = transform.unit, transform.unit if distance == "sqeuclidean" else 1
            for rows in tables:
                check_resolution(rows, reach, 1e23 if rows.dtype == np.float32 else 1e42)
        return cls(x.within(transform), y.within(transform), distance, units, n_jobs)

    def matrix(self) -> Floats:
        out = allocate((len(self.x.values), len(self.y.values)), self.x.values.dtype)
        _core.distance_matrix(self.x, self.y, self.distance, self.units, out, self.n_jobs)
        return out
