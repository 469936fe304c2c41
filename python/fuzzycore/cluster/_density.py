"""Clusters of any shape, as the significant peaks of the density."""

from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import ClusterMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from .. import _core
from .._data.base import Estimator
from .._data.dissimilarities import PRECOMPUTED, as_distances, holds_distances
from .._data.estimator import check_enough_rows, match_columns
from .._data.frames import as_output, frame_library
from .._data.inputs import as_weights
from .._distance.gower import GOWER, check_mixed_options
from .._distance.kdtree import RowMetric
from .._distance.neighbors import Edges, Neighborhoods
from .._distance.pairwise import DISTANCES
from .._utils.checks import check_choice, check_integer, check_n_jobs, is_auto, is_frame, is_sparse
from .._utils.indices import inverse
from .._utils.messages import InputError
from .._utils.types import Doubles, Floats, Integers
from ._peaks import Assignment, Peaks, neighborhood_size


@dataclass(eq=False, repr=False)
class FuzzyDensityClustering(ClusterMixin, Estimator):
    """Clusters of any shape, with graded memberships, noise, and no need for a count.

    Two rows are as strongly connected as the lowest density on the best path between them. A peak
    of the density is a cluster if the valley that parts it from the others is deeper than chance.

    Parameters
    ----------
    n_clusters : int or "auto", default="auto"
        A number keeps that many of the most prominent peaks, significant or not.
    metric : str, default="auto"
        Any metric of `ClosureClustering`, but "precomputed" means distances, as in scikit-learn.
        "auto" is "euclidean" for a complete table of numbers, and "gower" for any other.
    feature_weights, nominal
        For "gower", as in `ClosureClustering`.
    n_jobs : int or None, default=None
        Threads. None uses every core, up to OMP_NUM_THREADS.

    Attributes
    ----------
    n_clusters_ : int
    memberships_ : array of shape (n_samples, n_clusters_)
        What a row lacks of 1 is its membership in the noise.
    labels_ : array of shape (n_samples,)
        The cluster of greatest membership, or -1 for noise. Cluster 0 is the largest.
    log_density_ : array of shape (n_samples,)
        The natural logarithm of each row's density over that of the densest row.
    peak_indices_ : array of shape (n_clusters_,)
        The densest row of each cluster.
    saddles_ : array of shape (n_clusters_ - 1, 4)
        The cluster tree, highest saddle first: two clusters that touch, the log density at which
        they do, and the significance of that valley. Above 1, it is deeper than chance.
    dimension_ : float
        The estimated intrinsic dimension.

    Examples
    --------
    >>> from sklearn.datasets import make_moons
    >>> X, _ = make_moons(600, noise=0.06, random_state=0)
    >>> model = FuzzyDensityClustering().fit(X)
    >>> model.n_clusters_, int(model.predict([[5, 5]])[0])
    (2, -1)
    """

    n_clusters: int | str = "auto"
    _: KW_ONLY
    metric: str = "auto"
    feature_weights: Any = None
    nominal: Any = None
    n_jobs: int | None = None

    _training_results = "labels_", "memberships_", "log_density_", "_assigned", "_numbers"

    def fit(self, X: Any, y: None = None, sample_weight: Any = None) -> Self:
        """Find the clusters of `X`. A weight of 2 counts as two equal rows. `y` is ignored."""
        metric = check_choice(self.metric, "metric", ("auto", *DISTANCES, *GOWER, *PRECOMPUTED))
        check_mixed_options(metric, self.nominal, self.feature_weights)
        n_jobs = check_n_jobs(self.n_jobs)
        count = (
            None if is_auto(self.n_clusters) else check_integer(self.n_clusters, "n_clusters", 1)
        )

        search: _MatrixSearch | _TableSearch
        if metric in PRECOMPUTED:
            distances = holds_distances(X, metric, plain=True)
            values = as_distances(X, distances, square=True)
            rows, numbers, weights = _distinct_rows(values, sample_weight, count, n_jobs)
            order = rows.argsort()
            rows, numbers, weights = rows[order], inverse(order)[numbers], weights[order]
            search, near, bridges = _MatrixSearch.of(values, rows, distances)
        else:
            measure, values = RowMetric.learn(X, metric, self.nominal, self.feature_weights, n_jobs)
            rows, numbers, weights = _distinct_rows(values, sample_weight, count, n_jobs)
            (table,) = measure.place(_take(values, rows))
            order = table.order(n_jobs)
            table, rows, weights = table.only(order), rows[order], weights[order]
            numbers = inverse(order)[numbers]
            bridges = _core.density.spanning_tree(table, n_jobs)
            near = Neighborhoods.search(table, table, neighborhood_size(len(rows)), n_jobs)
            del table
            search = _TableSearch(measure, _take(values, rows))

        peaks, saddles = Peaks.find(near, weights, bridges, count, n_jobs)
        if sample_weight is not None:
            # Rows without weight are not among the distinct rows.
            near, numbers = search.nearest(values, n_jobs)
        elif isinstance(search, _TableSearch):
            search.ignore_missing(near, search.rows)
        assigned = peaks.assign(near, n_jobs)

        match_columns(self, X, values, reset=True)
        self.__dict__.pop("memberships_", None)
        self._search, self._peaks, self._assigned, self._numbers = search, peaks, assigned, numbers
        self.n_clusters_, self.labels_ = len(peaks.peaks), assigned.labels[numbers]
        self.peak_indices_, self.dimension_ = rows[peaks.peaks], peaks.dimension
        self.log_density_ = assigned.levels[numbers] - assigned.levels.max()
        self.saddles_ = saddles - [0, 0, assigned.levels.max(), 0]
        if frame_library(self, X):
            self.memberships_ = as_output(self, self.memberships_, X)
        return self

    # Most memberships are zero, and with many clusters the matrix outweighs all the rest.
    @cached_property
    def memberships_(self) -> Doubles:
        return self._assigned.memberships(self._numbers, self.n_clusters_)

    def score_count(self) -> float:
        """For `select_n_clusters`: it rises with each significant valley, and falls with others."""
        return float(np.log(self.saddles_[:, 3].clip(1e-3, 1e300)).sum())

    def predict_proba(self, X: Any) -> Doubles:
        """The memberships of new rows. With a precomputed metric, X has a column per fitted row."""
        assigned, numbers = self._assign(X)
        return as_output(self, assigned.memberships(numbers, self.n_clusters_), X)

    def predict(self, X: Any) -> Integers:
        """The cluster of each new row, or -1 for noise."""
        assigned, numbers = self._assign(X)
        return assigned.labels[numbers]

    def set_output(self, *, transform: str | None = None) -> Self:
        """With "pandas" or "polars", the memberships of a frame's rows come as a frame."""
        if transform is not None:
            choice = check_choice(transform, "transform", ("default", "pandas", "polars"))
            self._sklearn_output_config = {"transform": choice}
        return self

    def _assign(self, X: Any) -> tuple[Assignment, Integers]:
        check_is_fitted(self)
        n_jobs = check_n_jobs(self.n_jobs)
        if getattr(X, "ndim", 0) == 2 or is_frame(X):
            match_columns(self, X, reset=False)
        values = self._search.read(X, n_jobs)
        if not hasattr(X, "shape"):
            match_columns(self, values, reset=False)
        near, numbers = self._search.nearest(values, n_jobs)
        return self._peaks.assign(near, n_jobs), numbers

    def _is_consistent(self) -> bool:
        if not hasattr(self, "_peaks"):
            return True
        rows, peaks = self._search.rows, self._peaks
        return len(rows) == len(peaks.labels) and self.n_clusters_ == len(peaks.peaks)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.sparse = self.metric in PRECOMPUTED
        tags.input_tags.allow_nan = self.metric in ("auto", *GOWER)
        return tags


class _TableSearch(NamedTuple):
    """The distinct rows, in the order of their k-d tree."""

    measure: RowMetric
    rows: Floats

    def read(self, X: Any, n_jobs: int | None) -> Floats:
        return self.measure.read(X, n_jobs)

    def nearest(self, values: Floats, n_jobs: int | None) -> tuple[Neighborhoods, Integers]:
        """The neighbourhoods of the rows of `values` in some order, and each row's place in it."""
        points, table = self.measure.place(values, self.rows)
        order, count = points.order(n_jobs), neighborhood_size(len(self.rows))
        near = Neighborhoods.search(points.only(order), table, count, n_jobs)
        self.ignore_missing(near, values[order])
        return near, inverse(order)

    def ignore_missing(self, near: Neighborhoods, values: Floats) -> None:
        """A missing value adds to all of a row's distances, and would make the row noise."""
        if (own := self.measure.own_distances(values)) is not None:
            np.maximum(near.distances - own[:, None].astype(np.float32), 0, out=near.distances)


class _MatrixSearch(NamedTuple):
    """The columns of a precomputed matrix that stand for the distinct rows."""

    rows: Integers
    distances: bool
    unit: float

    @classmethod
    def of(cls, matrix: Any, rows: Integers, distances: bool) -> tuple[Self, Neighborhoods, Edges]:
        if len(rows) < matrix.shape[0]:
            matrix = matrix[rows][:, rows]
        stored = matrix.data if is_sparse(matrix) else matrix
        unit = float(stored.max(initial=0, where=stored < np.inf)) or 1.0
        near = Neighborhoods.of_matrix(matrix, neighborhood_size(len(rows)), unit)
        return cls(rows, distances, unit), near, near.bridges(matrix, unit)

    def read(self, X: Any, n_jobs: int | None) -> Any:
        return as_distances(X, self.distances, square=False)

    def nearest(self, matrix: Any, n_jobs: int | None) -> tuple[Neighborhoods, Integers]:
        count = neighborhood_size(len(self.rows))
        near = Neighborhoods.of_matrix(matrix[:, self.rows], count, self.unit)
        return near, np.arange(matrix.shape[0])


def _take(values: Floats, rows: Integers) -> Floats:
    """A copy of these rows, with 0 for -0."""
    taken = values.take(rows, axis=0)
    taken += 0
    return taken


def _distinct_rows(
    values: Any, sample_weight: Any, count: int | None, n_jobs: int | None
) -> tuple[Integers, Integers, Doubles]:
    """One row for each set of equal rows with weight, each row's set, and the sets' weights."""
    weights = as_weights(sample_weight, size := values.shape[0])
    check_enough_rows(count or 1, size)
    kept = np.arange(size) if weights is None else np.flatnonzero(weights / weights.max() > 1e-100)
    if is_sparse(values):
        numbers = np.arange(len(kept))
    else:
        # Adding zero turns -0 into 0.
        table = np.add(values if weights is None else values[kept], 0, dtype=np.float64, order="C")
        numbers = _core.density.number_distinct(table, n_jobs).astype(np.intp)
    totals = np.bincount(numbers, None if weights is None else weights[kept] / weights.max())
    if count and count > len(totals):
        raise InputError(
            "too_few_rows",
            "{@X} has only {rows} distinct {@rows}, too few for {@n_clusters:{value}}.",
            "Ask for fewer clusters.",
            argument="n_clusters",
            value=count,
            rows=len(totals),
        )
    rows = np.empty(len(totals), np.intp)
    rows[numbers[::-1]] = kept[::-1]
    return rows, numbers, totals / totals.max()
