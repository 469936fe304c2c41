"""The fuzzy c-means estimator."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from .. import _core
from .._checks import (
    Floats,
    Integers,
    allocate,
    as_floats,
    check_choice,
    check_integer,
    check_n_jobs,
    check_number,
)
from .._estimator import as_table, as_weights, check_enough_rows, draw_seed, match_columns
from .._pairwise import Pairs
from .._space import Doubles, Rows, check_row_scaling, finite_ranges
from ._doubt import find_doubt
from ._metric import metric_space
from ._search import Iteration, Search

_MOST_CLUSTERS = 10_000
_MOST_STARTS = 1_000


class FuzzyCMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):
    """Fuzzy c-means (Dunn, 1973; Bezdek, 1981): every row belongs to every cluster by a degree.

    Minimises J, the sum over rows and clusters of weight × membership**m × squared distance.

    Parameters
    ----------
    n_clusters : int, default=8
        From 1 to the number of rows, and at most 10,000.
    m : float or "auto", default="auto"
        The fuzzifier, above 1; higher is softer. "auto" takes the customary 2 where that works,
        and less where wide data would collapse, but never so little that noise gets clusters.
    metric : str or array of shape (n_features, n_features), default="euclidean"
        "diagonal" divides by each column's variance, "mahalanobis" by the covariance.
        "correlation" standardises each row, and the centres are then standardised profiles.
        A positive definite matrix A gives the squared distance (x - v) @ A @ (x - v).
    init : {"k-means++", "random"} or array of shape (n_clusters, n_features), default="k-means++"
        "random" starts from random memberships. An array is the one start.
    n_init : int or "auto", default="auto"
        "auto" tries ten starts on a sample and refines the best on all rows. A number, at most
        1,000, runs that many starts on all rows.
    max_iter : int, default=300
        The most passes over the rows that one start may take.
    tol : float, default=1e-4
        See `stop`. With 0, exactly `max_iter` passes are made.
    stop : {"centers", "memberships"}, default="centers"
        Stop when no centre moves more than `tol` times the spread of the rows, or when no
        membership changes by `tol`.
    accelerate : bool, default=True
        Anderson acceleration. False gives the textbook iterates.
    random_state : int, Generator, RandomState or None, default=None
    n_jobs : int or None, default=None
        Threads. None uses every core, up to OMP_NUM_THREADS. Results do not depend on it.
    verbose : bool, default=False
        Show a progress bar.

    Attributes
    ----------
    cluster_centers_ : array of shape (n_clusters, n_features)
    memberships_ : array of shape (n_samples, n_clusters)
        Rows sum to one.
    labels_ : array of shape (n_samples,)
        The cluster of greatest membership.
    objective_ : float
        J at `cluster_centers_`; lower is better.
    n_iter_ : int
        The passes over all rows that the kept start took.
    m_ : float
        The fuzzifier used.

    Examples
    --------
    >>> model = FuzzyCMeans(2, init=[[0], [9]]).fit([[0], [1], [9], [10]])
    >>> model.labels_.tolist()
    [0, 0, 1, 1]
    >>> model.predict_proba([[5]]).round(2).tolist()
    [[0.5, 0.5]]
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        m: float | str = "auto",
        metric: str | ArrayLike = "euclidean",
        init: str | ArrayLike = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 300,
        tol: float = 1e-4,
        stop: str = "centers",
        accelerate: bool = True,
        random_state: int | np.random.Generator | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_clusters = n_clusters
        self.m = m
        self.metric = metric
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.stop = stop
        self.accelerate = accelerate
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: Any, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        """Find the clusters of `X`, an array or data frame with one row a sample.

        A weight counts as that many copies of its row. `y` is ignored.
        """
        iteration, m, n_init = self._iteration(), self._fuzzifier(), self._n_init()
        seed, n_jobs = draw_seed(self.random_state), iteration.n_jobs
        values = as_table(X)
        check_enough_rows(iteration.n_clusters, len(values))
        memberships = allocate((len(values), iteration.n_clusters), values.dtype)
        labels = allocate((len(values),), np.int32)
        rows = Rows.of(values, as_weights(sample_weight, len(values)))
        rows = rows.within(metric_space(rows, self.metric, n_jobs))

        search = Search(rows, iteration, self._init(rows), n_init, seed)
        descent = search.automatic() if m is None else search.at(m)
        centers = rows.space.restore(descent.centers).astype(values.dtype, copy=False)
        objective = _assign(rows, centers, descent.m, memberships, labels, n_jobs)

        match_columns(self, X, reset=True)
        self._space, self._n_features_out = rows.space, len(centers)
        self.cluster_centers_, self.memberships_, self.labels_ = centers, memberships, labels
        self.objective_, self.n_iter_, self.m_ = objective, descent.passes, descent.m
        whitened = isinstance(self.metric, str) and self.metric == "mahalanobis"
        if doubt := find_doubt(search, descent, m is None, whitened):
            warnings.warn(doubt, ConvergenceWarning, stacklevel=2)
        return self

    def predict(self, X: Any) -> Integers:
        """The cluster of greatest membership for each row of `X`."""
        rows, _ = self._new_rows(X)
        labels = allocate((len(rows.values),), np.int32)
        _assign(rows, self.cluster_centers_, self.m_, None, labels, self.n_jobs)
        return labels

    def predict_proba(self, X: Any) -> Floats:
        """The memberships of `X`, of shape (n_samples, n_clusters). Rows sum to one."""
        rows, dtype = self._new_rows(X)
        memberships = allocate((len(rows.values), len(self.cluster_centers_)), rows.values.dtype)
        _assign(rows, self.cluster_centers_, self.m_, memberships, None, self.n_jobs)
        return memberships.astype(dtype, copy=False)

    def transform(self, X: Any) -> Floats:
        """The distance, in the fitted metric, from each row of `X` to each centre."""
        rows, dtype = self._new_rows(X)
        pairs = Pairs(
            rows,
            _placed(self.cluster_centers_, rows),
            "euclidean",
            (self._space.unit, 1),
            self.n_jobs,
        )
        return pairs.matrix().astype(dtype, copy=False)

    def score(self, X: Any, y: None = None, sample_weight: ArrayLike | None = None) -> float:
        """Minus J of `X` at the fitted centres, so that higher is better."""
        rows, _ = self._new_rows(X, sample_weight)
        return -_assign(rows, self.cluster_centers_, self.m_, None, None, self.n_jobs)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _new_rows(self, X: Any, sample_weight: Any = None) -> tuple[Rows, np.dtype[Any]]:
        """`X` in the fitted space, at least as precise as the centres, and the dtype it had."""
        if not hasattr(self, "_space"):
            check_is_fitted(self)
        values = as_table(X)
        match_columns(self, X, reset=False)
        space, precision = self._space, np.result_type(values, self.cluster_centers_)
        rows = Rows.of(values, as_weights(sample_weight, len(values)))
        ranges = finite_ranges(rows, check_n_jobs(self.n_jobs))
        check_row_scaling(rows, space.row_scaling)
        if (
            precision == np.float32
            and not space.row_scaling
            and np.abs((np.array(ranges) - space.shift) * space.scale).max() > 1e16
        ):
            precision = np.dtype(np.float64)  # So far out that squares would overflow.
        precise = rows.values.astype(precision, copy=False)
        return rows._replace(values=precise, space=space), values.dtype

    def _iteration(self) -> Iteration:
        tol = check_number(self.tol, "tol")
        if tol < 0:
            raise ValueError(f"tol must not be negative, got {tol}. Use 0 to run max_iter passes.")
        if not isinstance(self.accelerate, bool | np.bool_):
            raise TypeError(f"accelerate must be True or False, got {self.accelerate!r}.")
        return Iteration(
            check_integer(self.n_clusters, "n_clusters", 1, _MOST_CLUSTERS),
            check_integer(self.max_iter, "max_iter", 1),
            tol,
            check_choice(self.stop, "stop", ("centers", "memberships")),
            bool(self.accelerate),
            check_n_jobs(self.n_jobs),
            bool(self.verbose),
        )

    def _fuzzifier(self) -> float | None:
        if _is_auto(self.m, "m"):
            return None
        m = check_number(self.m, "m")
        if m <= 1:
            raise ValueError(
                f"m must be greater than 1, got {m}. Try m=1.1 for nearly crisp clusters."
            )
        return m

    def _n_init(self) -> int | None:
        if _is_auto(self.n_init, "n_init"):
            return None
        return check_integer(self.n_init, "n_init", 1, _MOST_STARTS)

    def _init(self, rows: Rows) -> str | Doubles:
        if isinstance(self.init, str):
            return check_choice(self.init, "init", ("k-means++", "random"))
        centers = as_floats(self.init, "init")
        shape = (self.n_clusters, rows.values.shape[1])
        if centers.shape != shape:
            raise ValueError(
                f"init must have one row a centre, shape {shape}; got {centers.shape}."
            )
        if not np.abs(centers).max() <= np.finfo(rows.values.dtype).max:
            raise ValueError(f"init must hold finite {rows.values.dtype} values.")
        if rows.space.row_scaling:
            # Raw profiles are standardised. Centres of standardised ones, which have mean 0 and
            # deviation at most 1, are left as they are.
            mean, deviation = centers.mean(axis=1), centers.std(axis=1)
            raw = (np.abs(mean) > 1e-4 * deviation) | (deviation > 1.001)
            standard = Rows.of(centers).within(rows.space).embed()
            centers = np.where(raw[:, None], standard, centers)
        return _placed(centers, rows).embed()


def _is_auto(value: Any, name: str) -> bool:
    if isinstance(value, str) and value != "auto":
        raise ValueError(f"{name} must be a number or 'auto', got {value!r}.")
    return isinstance(value, str)


def _placed(centers: Floats, rows: Rows) -> Rows:
    """The centres by the rows' own arithmetic, so that a row on one is at distance exactly 0."""
    return rows.space.place(np.require(centers, rows.values.dtype, ["C", "A"]))


def _assign(
    rows: Rows,
    centers: Floats,
    m: float,
    memberships: Floats | None,
    labels: Integers | None,
    n_jobs: int | None,
) -> float:
    """Fill the outputs that are given, and return J."""
    cost = _core.assign(rows, _placed(centers, rows).embed(), m, memberships, labels, n_jobs)
    return cost * rows.space.unit * rows.space.unit * rows.weight_unit
