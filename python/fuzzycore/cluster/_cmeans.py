"""The fuzzy c-means estimator."""

from typing import Any, Self

from numpy.typing import ArrayLike

from .._core import cmeans
from .._data.frames import as_output
from .._data.rows import Data
from .._data.statistics import gather
from .._utils.deferred import warn
from .._utils.require import require
from .._utils.types import Doubles
from ._base import PowerCMeans
from ._diagnosis import not_converged
from ._fitted import Fitted
from ._stream import center_weights, fold_in


class FuzzyCMeans(PowerCMeans):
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
        "cosine" is spherical c-means: rows and centres get length 1, and the squared distance is
        2 - 2 cos. A sparse X takes "euclidean" and "cosine", and is never made dense.
        A positive definite matrix A gives the squared distance (x - v) @ A @ (x - v).
    init : {"k-means++", "random"} or array of shape (n_clusters, n_features), default="k-means++"
        "k-means++" is repaired by splitting and merging clusters. "random" starts from random
        memberships. An array is the one start.
    n_init : int or "auto", default="auto"
        "auto" tries up to ten starts on a sample, or one if the clusters are clear, and refines
        the best on all rows. A number, at most 1,000, runs that many starts on all rows.
    max_iter : int, default=300
        The most passes over the rows that one start may take.
    tol : float, default=1e-4
        See `stop`. With 0, exactly `max_iter` passes are made.
    stop : {"centers", "memberships"}, default="centers"
        Stop when no centre moves more than `tol` times the spread of the rows, or when no
        membership changes by `tol`.
    accelerate : bool, default=True
        Anderson acceleration. False gives the textbook iterates.
    noise : float, "auto" or None, default=None
        Adds a class at this distance from every row (Davé, 1991), which takes the outliers.
        "auto" puts it well beyond the widest cluster.
    missing : {"error", "partial"}, default="error"
        "partial" takes NaN and masked values as missing, and measures each row by the values that
        it has (Hathaway and Bezdek, 2001). Not with a matrix or "mahalanobis" for `metric`.
    random_state : int, Generator, RandomState or None, default=None
    n_jobs : int or None, default=None
        Threads. None uses every core, up to OMP_NUM_THREADS. Results do not depend on it.
    verbose : bool, default=False
        Show a progress bar.

    Attributes
    ----------
    cluster_centers_ : array of shape (n_clusters, n_features)
    memberships_ : array of shape (n_samples, n_clusters)
        Rows sum to one, less any membership in the noise class. Lazy for a Dask array.
    labels_ : array of shape (n_samples,)
        The cluster of greatest membership, or -1 for noise.
    noise_membership_ : array of shape (n_samples,)
        Only with `noise`, as is `noise_distance_`, the distance used.
    objective_ : float
        J at `cluster_centers_`; lower is better.
    n_iter_ : int
        The passes over all rows that the kept start took.
    converged_ : bool
        Whether it met `tol` within `max_iter` passes.
    n_merged_ : int
        How many centres nearly coincide with an earlier one.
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

    _masses: Doubles

    def partial_fit(self, X: Any, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        """Fold one more batch of rows into the fit, the past standing in as weighted centres.

        The first call is `fit`, and fixes m, the metric and the noise distance. Clusters keep
        their numbers. `memberships_`, `labels_` and `objective_` are those of the latest batch.
        """
        if not hasattr(self, "_transform"):
            return self.fit(X, sample_weight=sample_weight)
        plan, fitted = self._plan(), self._fitted()
        count, rule = len(fitted.centers), "stay {count}, as in the batches so far"
        same, remedy = plan.iteration.n_clusters == count, "Call fit to start again."
        require(same, "n_clusters", rule, self.n_clusters, remedy, count=count)
        batch = fitted.admit(gather(self._new_rows(X, sample_weight)), plan.iteration.n_jobs)
        outputs = self._allocate(batch.values, plan._replace(noise=fitted.rule.noise))
        descent, masses = fold_in(fitted, self._masses, batch, plan)
        self._keep(batch, descent, outputs, None)
        self._masses, self.memberships_ = masses, as_output(self, self.memberships_, X)
        if plan.iteration.tol and not descent.converged:
            warn(not_converged(plan.iteration.max_iter))
        return self

    def _describe(self, fitted: Fitted, sums: cmeans.Sums, rows: Data) -> None:
        self._masses = center_weights(sums, fitted.rule, rows)
