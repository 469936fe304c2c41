"""What the estimators that cluster dissimilarities share."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from .._core import relational
from .._data.base import Estimator
from .._data.dissimilarities import PRECOMPUTED, mistaken_for_table
from .._data.estimator import check_enough_rows, match_columns
from .._data.frames import as_output
from .._data.inputs import as_weights, draw_seed
from .._data.rows import Rows
from .._data.sampling import some_of, weighted_sample
from .._data.statistics import distinct_rows
from .._distance.dissimilarity import LANDMARKS, Dissimilarity, principal_coordinates
from .._distance.gower import GOWER
from .._utils.batches import batches
from .._utils.blas import serial_blas
from .._utils.checks import check_integer, check_n_jobs
from .._utils.deferred import warn
from .._utils.types import Doubles, Floats, Integers
from ..selection import Geometry, estimate_fuzzifier
from ._arguments import check_exponent, check_starts, unless_auto
from ._diagnosis import diagnose_dissimilarities

# A sweep of swaps takes the square of the sample's size, times the clusters.
_MOST_CLUSTERS, _SAMPLE_SIZES, _SAMPLE_ROWS_PER_CLUSTER = 200, (512, 2048), 40
_AUTOMATIC_STARTS = 4
# More would add only noise to the scores of `select_n_clusters`.
_MOST_AXES = 32


class Task(NamedTuple):
    """One fit's checked input."""

    measure: Dissimilarity
    values: Floats
    # At most 1.
    weights: Doubles
    m: float
    random: np.random.Generator
    n_jobs: int | None

    def among(self, rows: Integers, columns: Integers) -> Floats:
        return self.measure.among(self.values, rows, columns, self.n_jobs)

    def sample(self, size: int) -> tuple[Integers, Doubles]:
        return weighted_sample(self.weights, size, self.random)


class Starts(NamedTuple):
    """Sets of medoids, the best first, as places in a sample of the rows."""

    rows: Integers
    weights: Floats
    matrix: Floats
    medoids: list[list[int]]


@dataclass(eq=False, repr=False)
class DissimilarityClusterer(
    ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, Estimator
):
    n_clusters: int = 8
    _: KW_ONLY
    m: float | str = "auto"
    metric: str = "euclidean"
    feature_weights: Any = None
    nominal: Any = None
    n_init: int | str = "auto"
    max_iter: int = 300
    random_state: int | np.random.Generator | np.random.RandomState | None = None
    n_jobs: int | None = None

    def fit(self, X: Any, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        """Find the clusters of `X`: a table or, with "precomputed", its rows' dissimilarities.

        A weight counts as that many copies of its row. `y` is ignored.
        """
        clusters = check_integer(self.n_clusters, "n_clusters", 1, _MOST_CLUSTERS)
        count = unless_auto(self.n_init, "n_init", check_starts) or _AUTOMATIC_STARTS
        m, n_jobs = unless_auto(self.m, "m", check_exponent), check_n_jobs(self.n_jobs)
        check_integer(self.max_iter, "max_iter", 1)
        options = self.metric, self.nominal, self.feature_weights, n_jobs
        measure, values = Dissimilarity.learn(X, *options, sample_weight)
        weights = as_weights(sample_weight, len(values))
        weights = np.ones(len(values)) if weights is None else weights
        check_enough_rows(clusters, int(np.count_nonzero(weights)))
        random = np.random.default_rng(draw_seed(self.random_state))

        task = Task(measure, values, weights / weights.max(), m or 2.0, random, n_jobs)
        task = task._replace(m=m or _fuzzifier(task, clusters))
        distances, cost, fitted = self._search(task, count)
        memberships = memberships_of(distances, task.m)

        match_columns(self, X if hasattr(type(X), "columns") else values, reset=True)
        self.__dict__.pop("outlier_distance_", None)
        self.__dict__.update(fitted)
        self._measure, self._n_features_out, self.m_ = measure, clusters, task.m
        self.memberships_ = as_output(self, memberships, X)
        self.labels_ = memberships.argmax(axis=1).astype(np.int32)
        self.objective_ = cost * float(weights.max())
        mistaken = None if measure.metric == "precomputed" else mistaken_for_table(values)
        distinct = len(distinct_rows(Rows.of(values, task.weights), clusters))
        shares = memberships.T.astype(np.float64) ** task.m * task.weights
        if warning := mistaken or diagnose_dissimilarities(self, distinct, distances, shares):
            warn(warning)
        return self

    def predict(self, X: Any) -> Integers:
        """The cluster of greatest membership for each row of `X`, or −1 for an outlier."""
        memberships = self._new_memberships(X)
        return np.where(memberships.any(axis=1), memberships.argmax(axis=1), -1).astype(np.int32)

    def predict_proba(self, X: Any) -> Floats:
        """The memberships of `X`. With "precomputed", X has a column for each training row."""
        return as_output(self, self._new_memberships(X), X)

    def transform(self, X: Any) -> Floats:
        """The dissimilarity of each row of `X` from each cluster."""
        return np.maximum(self._new_distances(X).T, 0)

    def geometry(self, X: Any) -> Geometry:
        """The principal coordinates of `X`, for `fuzzycore.selection` and the validity indices."""
        measure = self._measure
        values = measure.read(X, self.n_jobs)
        if measure.metric in ("euclidean", "sqeuclidean"):
            return Geometry(values, self.m_)
        rows = np.arange(len(values))
        landmarks = some_of(rows, LANDMARKS)
        matrix = measure.among(values, rows, landmarks, self.n_jobs)
        points = principal_coordinates(matrix, measure.power, landmarks, _MOST_AXES)
        return Geometry(points, self.m_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric in PRECOMPUTED
        tags.input_tags.allow_nan = self.metric in GOWER
        return tags

    def _search(self, task: Task, count: int) -> tuple[Floats, float, dict[str, Any]]:
        """The rows' distances with one line per cluster, J, and the attributes to set."""
        raise NotImplementedError

    def _distances(self, values: Floats) -> Floats:
        """Those of new rows, with one line per cluster."""
        raise NotImplementedError

    def _starts(self, task: Task, count: int) -> Starts:
        clusters = self.n_clusters
        rows, weights = task.sample(
            int(np.clip(_SAMPLE_ROWS_PER_CLUSTER * clusters, *_SAMPLE_SIZES))
        )
        matrix = task.among(rows, rows)
        weights = (weights / weights.sum()).astype(matrix.dtype)
        seeds = [task.random.permutation(len(rows))[:clusters].tolist() for _ in range(count)]
        found = relational.swap_medoids(matrix, weights, seeds, task.m, task.n_jobs)
        ranked = sorted((cost, tuple(sorted(medoids))) for medoids, cost in found)
        return Starts(rows, weights, matrix, [*map(list, dict.fromkeys(one for _, one in ranked))])

    def _new_memberships(self, X: Any) -> Floats:
        distances = self._new_distances(X)
        near = distances.min(axis=0) <= getattr(self, "outlier_distance_", np.inf)
        return memberships_of(distances, self.m_) * near[:, None]

    def _new_distances(self, X: Any) -> Floats:
        check_is_fitted(self)
        values = self._measure.read(X, check_n_jobs(self.n_jobs))
        match_columns(self, X if hasattr(type(X), "columns") else values, reset=False)
        parts = batches(len(values), self._reference_size())
        return np.concatenate([self._distances(values[part]) for part in parts], axis=1)

    def _reference_size(self) -> int:
        """How many training rows a new row is compared with."""
        return self._n_features_out


@serial_blas()
def _fuzzifier(task: Task, clusters: int) -> float:
    """Membership weights fall with distance as fast as those of c-means on the principal
    coordinates, so far rows draw a cluster no more. Their exponent is `power` × m / (m - 1)."""
    (rows, weights), power = task.sample(LANDMARKS), task.measure.power
    points = principal_coordinates(task.among(rows, rows), power, np.arange(len(rows)), len(rows))
    m = estimate_fuzzifier(points, clusters, sample_weight=weights)
    return 2 * m / (2 * m - power * (m - 1))


def memberships_of(distances: Floats, m: float) -> Floats:
    relational.to_memberships(lines := np.array(distances, order="C"), m)
    return np.ascontiguousarray(lines.T)
