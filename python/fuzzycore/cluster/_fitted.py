"""A finished fit, which gives rows their degrees."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin

from .._core import cmeans
from .._data.blocks import Blocks
from .._data.frames import as_output
from .._data.ranges import check_row_scaling, finite_ranges
from .._data.rows import AffineTransform, Data, Rows
from .._utils.checks import check_n_jobs
from .._utils.types import Doubles, Floats, Integers
from ._engine import Model, Outputs, Rule, add_sums, assign, total


class Fitted(NamedTuple):
    transform: AffineTransform
    rule: Rule
    # In the units of X, and as precise.
    centers: Floats
    axes: Doubles | None

    def model(self, dtype: Any) -> Model:
        return Model(self.transform.place(self.centers, dtype).embed(), self.axes)

    def fill(self, rows: Rows, outputs: Outputs, n_jobs: int | None) -> cmeans.Sums:
        return cmeans.assign(rows, self.rule, self.model(rows.dtype), outputs, n_jobs)

    def total(self, data: Data, n_jobs: int | None) -> cmeans.Sums:
        return total(data, self.rule, self.model(data.dtype), n_jobs)

    def predict(self, data: Data, kind: str, n_jobs: int | None, limit: float | None = None) -> Any:
        """One of the `Outputs` for rows not checked yet; lazily for blocks. A row farther than
        `limit` from every centre belongs to none."""
        if limit is not None and kind in ("labels", "memberships"):
            found = self.predict(data, kind, n_jobs)
            near = self.predict(data, "distances", n_jobs).min(axis=1) <= limit
            return (
                np.where(near, found, np.int32(-1)) if kind == "labels" else found * near[:, None]
            )
        if isinstance(data, Blocks):
            width = None if kind in ("noise", "labels") else len(self.centers)
            dtype = np.int32 if kind == "labels" else data.dtype
            return data.map(partial(self._predict, kind), width, dtype, n_jobs)
        return self._predict(kind, data, n_jobs)

    def _predict(self, kind: str, given: Rows, n_jobs: int | None) -> NDArray[Any]:
        rows = self.admit(given, n_jobs)
        out = assign(rows, self.rule, self.model(rows.dtype), kind, n_jobs)
        if kind == "labels":
            return out
        if kind == "distances" and not self.rule.is_mixture:
            with np.errstate(over="ignore"):
                out *= self.transform.unit
        return out.astype(given.dtype, copy=False)

    def admit(self, rows: Rows, n_jobs: int | None) -> Rows:
        """New rows, checked, in the fitted space, and at least as precise as the centres."""
        transform, precision = self.transform, np.result_type(rows.dtype, self.centers)
        rows = rows.within(transform)
        if rows.is_sparse:
            return rows
        ranges = np.array(finite_ranges(rows, n_jobs))
        if not transform.spherical:
            check_row_scaling(rows, transform.row_scaling)
        if precision == np.float32 and not transform.row_scaling:
            reach = np.abs((ranges - transform.shift) * transform.scale)
            if reach[np.isfinite(ranges)].max(initial=0) > 1e16:
                precision = np.dtype(np.float64)  # So far out that squares would overflow.
        return rows._replace(values=rows.values.astype(precision, copy=False))

    def cost(self, data: Data, n_jobs: int | None) -> float:
        """J of rows not checked yet."""
        if isinstance(data, Rows):
            data = self.admit(data, n_jobs)
            return self.objective(self.fill(data, Outputs(), n_jobs), data)
        # Sums add only if every block has the same precision.
        data = data._replace(values=data.values.astype(np.float64))
        sums = data.reduce(
            lambda rows, n_jobs: self.fill(self.admit(rows, n_jobs), Outputs(), n_jobs),
            add_sums,
            n_jobs,
        )
        return self.objective(sums, data)

    def objective(self, sums: cmeans.Sums, rows: Data) -> float:
        """J, in the units of X and of the weights."""
        cost, unit = sums.totals(self.rule, rows.dtype == np.float32)[0], self.transform.unit
        if self.rule.is_mixture:
            size = self.transform.dimensions
            return (cost + size * np.log(unit) * rows.total_weight()) * rows.weight_unit
        return cost * unit * unit * rows.weight_unit


class CenterPredictions(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin):
    """The predictions of an estimator whose clusters are `Fitted`."""

    n_jobs: int | None
    _fitted: Callable[[], Fitted]
    # The checked rows of X, with any weights.
    _new_rows: Callable[..., Data]

    def predict(self, X: Any) -> Integers:
        """The cluster of greatest membership for each row of `X`, or −1 for noise."""
        return self._predict(X, "labels")

    def predict_proba(self, X: Any) -> Floats:
        """The memberships of `X`, of shape (n_samples, n_clusters).

        Rows sum to one, less their membership in the noise class.
        """
        return as_output(self, self._predict(X, "memberships"), X)

    def transform(self, X: Any) -> Floats:
        """The distance, in the fitted metric, from each row of `X` to each centre."""
        return self._predict(X, "distances")

    def score(self, X: Any, y: None = None, sample_weight: ArrayLike | None = None) -> float:
        """Minus J of `X` at the fitted clusters, so that higher is better."""
        rows = self._new_rows(X, sample_weight)
        return -self._fitted().cost(rows, check_n_jobs(self.n_jobs))

    def _predict(self, X: Any, kind: str) -> Any:
        rows, limit = self._new_rows(X), getattr(self, "outlier_distance_", None)
        return self._fitted().predict(rows, kind, check_n_jobs(self.n_jobs), limit)
