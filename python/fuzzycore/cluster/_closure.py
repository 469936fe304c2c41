"""Clustering by the cuts of a max-min closure."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import ClusterMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from .. import _core
from .._data.base import Estimator
from .._data.dendrogram import Dendrogram, link_relation, linkage_matrix
from .._data.dissimilarities import PRECOMPUTED, holds_distances
from .._data.estimator import check_enough_rows, match_columns
from .._distance.gower import GOWER, as_reach, check_mixed_options
from .._distance.kdtree import RowMetric
from .._distance.pairwise import DISTANCES
from .._utils.checks import (
    check_choice,
    check_integer,
    check_n_jobs,
    check_not_negative,
    check_number,
    nearest_degree,
)
from .._utils.types import Doubles


@dataclass(eq=False, repr=False)
class ClosureClustering(ClusterMixin, Estimator):
    """Clusters as the classes of a cut of the max-min closure (Tamura and others, 1971).

    Two rows share a cluster when a chain of near rows joins them, so clusters may have any
    shape. It equals single linkage, and needs memory linear in the rows.

    Parameters
    ----------
    n_clusters : int, default=2
    level : float or None, default=None
        Overrides `n_clusters`. Rows at most this far apart are joined or, with "similarity" and
        precomputed similarities, rows related by at least this degree.
    metric : str, default="euclidean"
        "euclidean", "sqeuclidean", "manhattan" or "cityblock", "chebyshev", "cosine",
        "correlation", "similarity" or "gower". The last two are `pairwise_similarity` and 1 less
        that, and take categories and missing values.
        With "precomputed_distance" or "precomputed_similarity", X is a square
        matrix, dense or sparse; similarities lie in [0, 1]. "precomputed" means similarities too,
        and refuses a zero diagonal, which distances have.
    feature_weights : array of shape (n_features,), mapping by column name, or None, default=None
        For "similarity" and "gower". None is uniform.
    nominal : column names or indices, default=None
        For "similarity" and "gower": columns of numbers to treat as categories.
    n_jobs : int or None, default=None
        Threads. None uses every core, up to OMP_NUM_THREADS.

    Attributes
    ----------
    labels_ : array of shape (n_samples,)
        Numbered in the order of each cluster's first row.
    n_clusters_ : int

    Examples
    --------
    >>> ClosureClustering(level=1.5).fit_predict([[0], [1], [2], [9], [10]]).tolist()
    [0, 0, 0, 1, 1]
    """

    n_clusters: int | None = 2
    _: KW_ONLY
    level: float | None = None
    metric: str = "euclidean"
    feature_weights: Any = None
    nominal: Any = None
    n_jobs: int | None = None

    # It cannot predict, so its labels are what a model file is for.
    _training_results = ()

    def fit(self, X: Any, y: None = None) -> Self:
        """Find the clusters of `X`. `y` is ignored."""
        metric = check_choice(self.metric, "metric", (*DISTANCES, *GOWER, *PRECOMPUTED))
        check_mixed_options(metric, self.nominal, self.feature_weights)
        n_jobs = check_n_jobs(self.n_jobs)
        level = None if self.level is None else check_number(self.level, "level")
        if level is not None and level < 0:
            level = check_not_negative(nearest_degree(level), "level")
        clusters = check_integer(self.n_clusters, "n_clusters", 1) if level is None else 1

        if metric in PRECOMPUTED:
            degrees = not holds_distances(X, metric, plain=False)
            values, dendrogram = link_relation(X, "X", n_jobs, distances=not degrees)
            distances = degrees - dendrogram.strengths
        else:
            measure, values = RowMetric.learn(X, metric, self.nominal, self.feature_weights, n_jobs)
            dendrogram = Dendrogram(*_core.table_dendrogram(measure.place(values)[0], n_jobs))
            degrees, distances = False, measure.in_units(-dendrogram.strengths)
        check_enough_rows(clusters, values.shape[0])

        if level is None:
            labels = dendrogram.labels(values.shape[0] - clusters)
        elif degrees:
            labels = dendrogram.cut_at_degree(level, values.dtype)
        elif metric in GOWER:
            reach = as_reach(level if metric == "similarity" else max(1 - level, 0), "level")
            labels = dendrogram.labels(int((distances <= reach).sum()))
        else:
            # In the table's own floats: float32 rows 0 and 0.1 are within level=0.1.
            with np.errstate(over="ignore"):
                rounded = distances.astype(np.float32) if values.dtype == np.float32 else distances
                labels = dendrogram.labels(int(np.count_nonzero(rounded <= level)))

        match_columns(self, X, reset=True)
        self.labels_, self.n_clusters_ = labels, int(labels.max()) + 1
        self._merges, self._distances = dendrogram.merges, distances
        return self

    def linkage(self) -> Doubles:
        """Every merge, as scipy's linkage matrix. Degrees of similarity become 1 - degree."""
        check_is_fitted(self)
        return linkage_matrix(self._merges, self._distances)

    def _is_consistent(self) -> bool:
        return self._merges.size == 3 * len(self._distances) == 3 * (len(self.labels_) - 1)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        precomputed = self.metric in PRECOMPUTED
        tags.input_tags.pairwise = tags.input_tags.sparse = precomputed
        tags.input_tags.allow_nan = self.metric in GOWER
        return tags
