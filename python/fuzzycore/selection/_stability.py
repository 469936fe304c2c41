"""Whether the same clusters come back when the rows are resampled."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import squareform
from sklearn.base import BaseEstimator, clone
from sklearn.utils import get_tags

from .._data.blocks import is_dask
from .._data.estimator import last_step
from .._data.inputs import as_weights, draw_seed
from .._utils.checks import check_integer, is_sparse
from .._utils.deferred import holding_warnings
from .._utils.indices import cross_table
from .._utils.messages import InputError
from .._utils.progress import progress_bar
from .._utils.text import format_table
from .._utils.types import Doubles, Integers
from ._protocol import not_a_clusterer
from ._sample import take


@dataclass(frozen=True, repr=False, eq=False)
class Stability:
    """What `stability` found. It prints as a table.

    Attributes
    ----------
    resamples : array of shape (n_resamples, n_clusters)
        Each cluster's Jaccard index in each resample; NaN if none of its rows was drawn.
    sizes : array of shape (n_clusters,)
    """

    resamples: Doubles
    sizes: Integers

    # Hennig's (2007) limits.
    DISSOLVED, STABLE = 0.5, 0.75

    @property
    def jaccard(self) -> Doubles:
        """Each cluster's mean Jaccard index: from 0.75 it is stable, and up to 0.5 it dissolves."""
        return self._mean(self.resamples)

    @property
    def dissolved(self) -> Doubles:
        """The share of the resamples in which each cluster's index is at most 0.5."""
        return self._mean(self.resamples <= self.DISSOLVED)

    def _mean(self, values: Any) -> Doubles:
        drawn = ~np.isnan(self.resamples)
        with np.errstate(invalid="ignore"):
            return np.sum(values, axis=0, where=drawn) / drawn.sum(axis=0)

    def _verdict(self, jaccard: float) -> str:
        if np.isnan(jaccard):
            return "never drawn"
        if jaccard <= self.DISSOLVED:
            return "dissolves"
        return "stable" if jaccard >= self.STABLE else "uncertain"

    def __repr__(self) -> str:
        rows = (
            [at, f"{size:,}", f"{jaccard:.2f}", f"{dissolved:.0%}", self._verdict(jaccard)]
            for at, (size, jaccard, dissolved) in enumerate(
                zip(self.sizes, self.jaccard, self.dissolved, strict=True)
            )
        )
        table = format_table(["cluster", "rows", "Jaccard", "dissolved", ""], rows, ">>>><")
        return f"Stability in {len(self.resamples):,} resamples\n{table}"


def stability(
    estimator: BaseEstimator,
    X: Any,
    *,
    n_resamples: int = 30,
    sample_weight: ArrayLike | None = None,
    random_state: int | np.random.Generator | np.random.RandomState | None = None,
    verbose: bool = False,
) -> Stability:
    """Refit on bootstrap samples, and see how well each cluster comes back (Hennig, 2007).

    A cluster's index in one sample is its greatest Jaccard index with any new cluster, among the
    rows that were drawn. A stable cluster need not be a separate one: see `structure_test`.

    Parameters
    ----------
    estimator : a clusterer, or a Pipeline that ends in one
        If it is fitted, its own clusters are judged, under their numbers. It is not changed.
    X : table of shape (n_samples, n_features)
        Anything that the estimator takes.
    n_resamples : int, default=30
        Each costs one fit to about 63% of the rows.
    sample_weight : array of shape (n_samples,), optional
        Given to each fit, and counted in the index.
    random_state : int, Generator, RandomState or None, default=None
        Draws the samples, and a new start for each.
    verbose : bool, default=False
        Show progress.

    Returns
    -------
    Stability

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from fuzzycore import FuzzyCMeans
    >>> found = stability(FuzzyCMeans(3, random_state=0), load_iris().data, random_state=0)
    >>> bool(found.jaccard.min() > 0.9)
    True
    """
    count = check_integer(n_resamples, "n_resamples", 1, 100_000)
    last = last_step(estimator)
    if not (isinstance(last, BaseEstimator) and hasattr(last, "fit_predict")):
        raise not_a_clusterer(estimator)
    random = np.random.default_rng(draw_seed(random_state))
    pairwise = get_tags(estimator).input_tags.pairwise
    table = X.tocsr() if is_sparse(X) else X
    if pairwise and not is_sparse(X):
        table = squareform(X) if np.ndim(X) == 1 else np.asarray(X)
    weights = as_weights(sample_weight, table.shape[0] if is_sparse(X) else len(table))

    if hasattr(last, "labels_") and hasattr(last, "predict"):
        labels = np.asarray(estimator.predict(X))
    else:
        own_seed = last.get_params().get("random_state")
        labels = _refit(estimator, X, weights, _seed(random) if own_seed is None else own_seed)
    # Outliers were no part of the fit, and would take a cluster in each refit.
    kept = np.flatnonzero((labels >= 0) | (not hasattr(last, "outlier_distance_")))
    clusters = max(labels.max() + 1, len(getattr(last, "cluster_centers_", ())))

    resamples = np.empty((count, clusters))
    with progress_bar(verbose, "resamples", count) as progress, holding_warnings():
        for at in range(count):
            # As in fpc, a row counts once, since its copies would look like a cluster.
            rows = kept[np.bincount(random.integers(len(kept), size=len(kept))).nonzero()]
            sample = table[rows] if is_dask(table) else take(table, rows, pairwise)
            drawn = None if weights is None else weights[rows]
            try:
                found = _refit(estimator, sample, drawn, _seed(random))
            except InputError as error:
                raise error.within("In a resample of {drawn:,} rows, ", drawn=len(rows)) from None
            resamples[at] = _best_jaccard(labels[rows], found, clusters, drawn)
            if progress:
                progress(at + 1)
    return Stability(resamples, np.bincount(labels + 1, minlength=clusters + 1)[1:])


def _seed(random: np.random.Generator) -> int:
    return int(random.integers(2**32))


def _refit(estimator: Any, X: Any, weights: Doubles | None, seed: Any) -> Integers:
    model = clone(estimator)
    last, settings = last_step(model), {"random_state": seed, "verbose": False}
    last.set_params(**{key: settings[key] for key in settings.keys() & last.get_params()})
    prefix = "" if last is model else f"{model.steps[-1][0]}__"
    model.fit(X, **({} if weights is None else {f"{prefix}sample_weight": weights}))
    return np.asarray(last.labels_)


def _best_jaccard(old: Integers, new: Integers, clusters: int, weights: Doubles | None) -> Doubles:
    """For each old cluster. Noise, which is −1, matches none."""
    shared = cross_table(old + 1, new + 1, (clusters + 1, int(new.max()) + 2), weights)
    sizes = shared.sum(axis=1)
    union = sizes[:, None] + shared.sum(axis=0) - shared
    best = (shared / np.where(union > 0, union, 1))[1:, 1:].max(axis=1, initial=0)
    return np.where(sizes[1:] > 0, best, np.nan)
