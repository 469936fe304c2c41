"""What every estimator of the c-means family does the same way."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from .._core import cmeans
from .._data.base import Estimator
from .._data.blocks import Blocks, is_dask
from .._data.dissimilarities import mistaken_for_table
from .._data.estimator import check_enough_rows, match_columns
from .._data.frames import as_output
from .._data.inputs import as_table
from .._data.rows import Data, Rows
from .._data.statistics import gather
from .._data.tables import as_condition, as_data, as_values, weighted
from .._distance.metric import FITTED_METRICS
from .._utils.checks import check_n_jobs, is_sparse
from .._utils.deferred import warn
from .._utils.messages import InputError
from ..exceptions import FitWarning
from ..selection import Geometry
from ._arguments import Plan, make_plan
from ._diagnosis import diagnose
from ._engine import Descent, Outputs, Possibilistic, Rule, Shape, allocate_output
from ._fitted import CenterPredictions, Fitted
from ._missing import fill_informative
from ._problem import Problem
from ._screening import pose
from ._search import search

# Each of the `Outputs` that a fit keeps, and its attribute.
_KEPT = {
    "memberships": "memberships_",
    "labels": "labels_",
    "typicalities": "typicalities_",
    "noise": "noise_membership_",
}


# As dataclasses, the variants inherit these arguments and add their own.
@dataclass(eq=False, repr=False)
class CMeansBase(CenterPredictions, Estimator):
    n_clusters: int = 8
    _: KW_ONLY
    metric: str | ArrayLike = "euclidean"
    init: str | ArrayLike = "k-means++"
    n_init: int | str = "auto"
    max_iter: int = 300
    tol: float = 1e-4
    stop: str = "centers"
    accelerate: bool = True
    noise: float | str | None = None
    missing: str = "error"
    random_state: int | np.random.Generator | np.random.RandomState | None = None
    n_jobs: int | None = None
    verbose: bool = False

    _has_typicalities = False
    _takes_sparse = True

    def fit(
        self,
        X: Any,
        y: None = None,
        sample_weight: ArrayLike | None = None,
        condition: ArrayLike | None = None,
    ) -> Self:
        """Find the clusters of `X`: a table, sparse matrix or Dask array with one row per sample.

        A weight counts as that many copies of its row. `condition` gives each row a degree in
        [0, 1], which its memberships then sum to (Pedrycz, 1996). `y` is ignored.
        """
        plan, values = self._plan(), self._read(X)
        check_enough_rows(plan.iteration.n_clusters, len(values))
        outputs, given = self._allocate(values, plan), as_data(values, sample_weight)
        degrees = None if condition is None else as_condition(condition, given)

        # The problem has the rows in the metric, any outliers among them, and m.
        problem = self._pose(rows := _conditioned(given, degrees, plan.m or 2.0), plan)
        if degrees is not None and plan.m is None:
            m = problem.m  # The weights of the conditions depend on it.
            problem = self._pose(rows := _conditioned(given, degrees, m), plan)
            problem.m = m
        descent, warning = self._solve(problem)
        if filled := fill_informative(rows, problem, descent):
            problem = self._pose(filled, plan)
            descent, warning = self._solve(problem)

        self._keep(rows.within(problem.rows.transform), descent, outputs, degrees)
        self.memberships_: Any = as_output(self, self.memberships_, X)
        match_columns(self, X, reset=True)
        if finding := mistaken_for_table(values) or warning:
            warn(finding)
        return self

    def geometry(self, X: Any) -> Geometry:
        """The rows of `X` in coordinates where the fitted metric is the Euclidean distance.

        This is how `fuzzycore.selection` measures them.
        """
        rows, transform = gather(self._new_rows(X)), self._transform
        shaped = isinstance(self._rule.distance, Shape)
        coordinates, metric = rows.values, self.metric if isinstance(self.metric, str) else None
        if rows.is_sparse:
            coordinates = (
                rows.within(transform).embed() if transform.spherical else coordinates.matrix
            )
        elif shaped or metric != "euclidean":
            values = rows.values.astype(np.float64, copy=False)
            coordinates = Rows.of(values).within(transform).embed(check_n_jobs(self.n_jobs))
            coordinates *= transform.unit
        standardized = metric in FITTED_METRICS or (shaped and not transform.row_scaling)
        return Geometry(coordinates, self._rule.m, shaped, standardized)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        tags.input_tags.allow_nan = isinstance(self.missing, str) and self.missing == "partial"
        tags.input_tags.sparse = self._takes_sparse
        return tags

    def _read(self, X: Any) -> Any:
        try:
            return as_values(X if self._takes_sparse or not is_sparse(X) else as_table(X))
        except InputError as error:
            if error.kind != "not_numeric" or not {"dtype", "reason"} & set(error.details):
                raise
            remedy = "To cluster numbers and categories together, use {@FuzzyKPrototypes}."
            raise error.advising(remedy) from None

    def _plan(self) -> Plan:
        return make_plan(self)

    def _pose(self, rows: Data, plan: Plan) -> Problem:
        return pose(rows, plan)

    def _make_rule(self, problem: Problem) -> Rule:
        return problem.rule

    def _solve(self, problem: Problem) -> tuple[Descent, FitWarning | None]:
        """The best clusters, and any warning about them."""
        descent = search(problem, self._make_rule(problem))
        return descent, diagnose(problem, descent)

    def _describe(self, fitted: Fitted, sums: cmeans.Sums, rows: Data) -> None:
        """Set the attributes that only this variant has."""

    def _allocate(self, values: Any, plan: Plan) -> dict[str, Any]:
        """Room for the results, or a refusal before any work. Blocks need none."""
        unwanted = {"noise": plan.noise is None, "typicalities": not self._has_typicalities}
        kinds = [kind for kind in _KEPT if not unwanted.get(kind)]
        if is_dask(values):
            return dict.fromkeys(kinds)
        return {kind: allocate_output(kind, values, plan.iteration.n_clusters) for kind in kinds}

    def _keep(self, rows: Data, descent: Descent, outputs: dict[str, Any], degrees: Any) -> None:
        (centers, axes), rule, transform = descent.model, descent.rule, rows.transform
        centers = transform.restore(centers, rows.dtype).astype(rows.dtype, copy=False)
        fitted = Fitted(transform, rule, centers, axes)
        n_jobs = check_n_jobs(self.n_jobs)
        if isinstance(rule.membership, Possibilistic) and rule.membership.totals:
            scales, totals = fitted.total(rows, n_jobs).normalizers()
            membership = rule.membership._replace(scales=scales, totals=totals)
            fitted = fitted._replace(rule=rule._replace(membership=membership))
        if isinstance(rows, Rows):
            sums = fitted.fill(rows, Outputs(**outputs), n_jobs)
        else:
            sums = fitted.total(rows, n_jobs)
            bare = Blocks.of(rows.values)._replace(given_chunks=rows.given_chunks)
            outputs = {kind: fitted.predict(bare, kind, n_jobs) for kind in outputs}
        if degrees is not None:
            outputs["memberships"] *= degrees[:, None].astype(rows.dtype)
            if "noise" in outputs:
                outputs["noise"] *= degrees.astype(rows.dtype)

        for name in ("noise_membership_", "noise_distance_", "outlier_distance_"):
            self.__dict__.pop(name, None)
        self.__dict__.update({_KEPT[kind]: values for kind, values in outputs.items()})
        if rule.noise is not None:
            self.noise_distance_ = rule.noise * transform.unit
        self._transform, self._rule, self._axes = transform, fitted.rule, axes
        self.cluster_centers_, self._n_features_out = fitted.centers, len(centers)
        self.objective_, self.n_iter_ = fitted.objective(sums, rows), descent.passes
        self.converged_, self.n_merged_ = descent.converged, descent.merged
        self._describe(fitted, sums, rows)

    def _fitted(self) -> Fitted:
        return Fitted(self._transform, self._rule, self.cluster_centers_, self._axes)

    def _new_rows(self, X: Any, sample_weight: Any = None) -> Data:
        if not hasattr(self, "_transform"):
            check_is_fitted(self)
        rows = as_data(self._read(X), sample_weight)
        match_columns(self, X, reset=False)
        return rows


@dataclass(eq=False, repr=False, kw_only=True)
class PowerCMeans(CMeansBase):
    """The variants whose memberships enter the objective function to the power m."""

    m: float | str = "auto"

    @property
    def m_(self) -> float:
        """The fuzzifier used."""
        return self._rule.m


def _conditioned(rows: Data, degrees: Any, m: float) -> Data:
    """Conditional c-means is c-means with each weight times the degree to the power m."""
    if degrees is None:
        return rows
    weights = 1.0 if rows.weights is None else rows.weights.reshape(-1)
    weights = weights * degrees**m
    if not weights.any():
        problem = "No row has both a {argument} and a weight above zero."
        raise InputError("zero_weights", problem, argument="condition")
    return weighted(rows, weights)
