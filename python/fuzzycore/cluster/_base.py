"""What every estimator of the c-means family does the same way."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import (
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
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
from .._distance.metric import FITTED_METRICS, metric_transform, with_directions
from .._utils.checks import check_n_jobs, is_sparse
from .._utils.deferred import warn
from .._utils.messages import InputError
from .._utils.types import Floats, Integers
from ..exceptions import FitWarning
from ..selection import Geometry
from ._arguments import Plan, check_exponent, is_auto, make_plan
from ._diagnosis import diagnose
from ._engine import Outputs, Possibilistic, Rule, Shape
from ._fitted import Fitted, allocate_output
from ._missing import fill_informative
from ._search import Descent, Search

# Each of the `Outputs` that a fit keeps, and its attribute.
_KEPT = {
    "memberships": "memberships_",
    "labels": "labels_",
    "typicalities": "typicalities_",
    "noise": "noise_membership_",
}


# As dataclasses, the variants inherit these arguments and add their own.
@dataclass(eq=False, repr=False)
class CMeansBase(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, Estimator):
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
    _missing_advice = " Or use missing='partial', which goes by the values that there are."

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

        rows = _conditioned(given, degrees, plan.m or 2.0)
        search, descent, warning = self._search(rows, plan)
        if (
            (plan.partial or rows.is_sparse)
            and plan.iteration.tol
            and (filled := fill_informative(rows, search, descent))
        ):
            search, descent, warning = self._search(filled, plan)
        if degrees is not None and descent.rule.m != (plan.m or 2.0):
            # The conditions' weights depend on m, which is known only now.
            rows = _conditioned(given, degrees, descent.rule.m)
            search, descent, _ = self._search(rows, plan._replace(m=descent.rule.m))

        self._keep(rows.within(search.rows.transform), descent, outputs, degrees)
        self.memberships_: Any = as_output(self, self.memberships_, X)
        match_columns(self, X, reset=True)
        if finding := mistaken_for_table(values) or warning:
            warn(finding)
        return self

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
        rows, fitted = self._new_rows(X, sample_weight), self._fitted()
        return -fitted.cost(rows, check_n_jobs(self.n_jobs))

    def geometry(self, X: Any) -> Geometry:
        """The rows of `X` in coordinates where the fitted metric is the Euclidean distance.

        This is how `fuzzycore.selection` measures them.
        """
        rows, transform, shaped = (
            gather(self._new_rows(X)),
            self._transform,
            isinstance(self._rule.distance, Shape),
        )
        coordinates, metric = rows.values, self.metric if isinstance(self.metric, str) else None
        if rows.is_sparse:
            coordinates = (
                rows.within(transform).embed() if transform.spherical else coordinates.matrix
            )
        elif shaped or metric != "euclidean":
            values = rows.values.astype(np.float64, copy=False)
            coordinates = (
                Rows.of(values).within(transform).embed(check_n_jobs(self.n_jobs)) * transform.unit
            )
            if transform.partial:
                coordinates[np.isnan(values)] = np.nan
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
        return make_plan(self, self._fuzzifier())

    def _fuzzifier(self) -> float | None:
        """The power of the memberships, or None for "auto"."""
        return 1.0

    def _make_rule(self, rule: Rule, search: Search) -> Rule:
        """The variant's own rule, from that of plain c-means."""
        return rule

    def _search(self, given: Data, plan: Plan) -> tuple[Search, Descent, FitWarning | None]:
        """The best clusters, and any warning about them."""
        search = self._remeasure(given, Search(self._in_metric(given, plan), plan))
        descent = search.best()
        return search, descent, diagnose(search, descent, self.metric)

    def _describe(self, fitted: Fitted, sums: cmeans.Sums, rows: Data) -> None:
        """Set the attributes that only this variant has."""

    def _remeasure(self, given: Data, search: Search) -> Search:
        """`search`, or one in the metric of its inliers: an outlier swells its column's variance,
        and so silences the column. A given noise distance is in the metric of all rows."""
        plan, fitted = search.plan, isinstance(self.metric, str) and self.metric in FITTED_METRICS
        if not (fitted and search.has_outliers) or isinstance(plan.noise, float):
            return search
        refitted = Search(self._in_metric(given, plan, search.inliers), plan, robust=search.robust)
        return refitted if refitted.has_outliers else search

    def _in_metric(self, given: Data, plan: Plan, inliers: Rows | None = None) -> Data:
        advice, n_jobs = self._missing_advice, plan.iteration.n_jobs
        transform = metric_transform(given, self.metric, plan.partial, advice, n_jobs, inliers)
        rows = given.within(transform)
        return with_directions(rows) if transform.spherical else rows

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
            sums, bare = (
                fitted.total(rows, n_jobs),
                Blocks.of(rows.values)._replace(given_chunks=rows.given_chunks),
            )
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

    def _predict(self, X: Any, kind: str) -> Any:
        rows, fitted, n_jobs = self._new_rows(X), self._fitted(), check_n_jobs(self.n_jobs)
        return fitted.predict(rows, kind, n_jobs, getattr(self, "outlier_distance_", None))


@dataclass(eq=False, repr=False, kw_only=True)
class PowerCMeans(CMeansBase):
    """The variants whose memberships enter the objective function to the power m."""

    m: float | str = "auto"

    def _fuzzifier(self) -> float | None:
        return None if is_auto(self.m, "m") else check_exponent(self.m, "m")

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
        raise ValueError("No row has both a condition and a weight above zero.")
    return weighted(rows, weights)
