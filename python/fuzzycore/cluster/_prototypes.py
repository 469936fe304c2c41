"""Fuzzy c-means for tables of numbers, categories and missing values."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._data.estimator import MixedTableEstimator
from .._data.frames import as_output
from .._data.inputs import as_weights
from .._data.mixed import write_time
from .._data.scaling import refuse_fill_values
from .._data.tables import as_data
from .._distance.gower import as_feature_weights
from .._distance.indicators import Indicators
from .._utils.types import Doubles, Flags, Floats
from ..selection import Geometry
from ._cmeans import FuzzyCMeans
from ._fitted import CenterPredictions, Fitted

# Selection reduces sparse coordinates to as many dense ones, so fewer may as well be dense.
_DENSE_COORDINATES = 64
_RESULTS = "labels_", "objective_", "n_iter_", "converged_", "n_merged_", "m_"
_NOISE_RESULTS = "noise_membership_", "noise_distance_"


@dataclass(eq=False, repr=False)
class FuzzyKPrototypes(CenterPredictions, MixedTableEstimator):
    """Fuzzy clustering of a table that mixes numbers, categories and missing values.

    A cluster's prototype has a mean for each numeric column and shares for each categorical one
    (Kim, Lee and Lee, 2004). Without numeric columns this is fuzzy k-modes. Columns need no
    scaling. Ordered categories count as their ranks. A row is measured by the values that it has,
    and a category that `fit` did not see counts as missing.

    Parameters
    ----------
    n_clusters : int, default=8
    nominal : column names, indices or mask, optional
        Columns of numbers that are codes for categories. Text, boolean and categorical columns
        need not be listed.
    feature_weights : sequence or mapping, optional
        How much each column counts in the squared distance. A mapping gives no weight to the
        columns that it does not name.
    m, n_init, max_iter, tol, noise, random_state, n_jobs, verbose
        As in `FuzzyCMeans`. Distances are in standard deviations.

    Attributes
    ----------
    cluster_centers_ : array of shape (n_clusters, n_features)
        The mean of a numeric column, the commonest category of a categorical one, and the category
        at the mean rank of an ordered one. None where the cluster has no value. It is an array
        of floats if all columns are numbers, and else of objects.
    category_shares_ : dict
        For each categorical column, by name or position: each category's share of every cluster.
    memberships_, labels_, objective_, n_iter_, converged_, n_merged_, m_
        As in `FuzzyCMeans`, and so are `noise_membership_` and `noise_distance_`.

    Examples
    --------
    >>> rows = [[20, "bus"], [24, "bus"], [None, "bus"], [60, "car"], [64, "car"], [62, None]]
    >>> model = FuzzyKPrototypes(2, random_state=0).fit(rows)
    >>> sorted((round(age), travel) for age, travel in model.cluster_centers_)
    [(22, 'bus'), (62, 'car')]
    >>> model.cluster_centers_[model.predict([[55, "tram"]]), 1].tolist()
    ['car']
    """

    n_clusters: int = 8
    _: KW_ONLY
    nominal: Any = None
    feature_weights: Any = None
    m: float | str = "auto"
    n_init: int | str = "auto"
    max_iter: int = 300
    tol: float = 1e-4
    noise: float | str | None = None
    random_state: int | np.random.Generator | np.random.RandomState | None = None
    n_jobs: int | None = None
    verbose: bool = False

    def fit(self, X: Any, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        """Find the clusters of `X`: a data frame, an array or a list of rows.

        A weight counts as that many copies of its row. `y` is ignored.
        """
        settings = self.get_params(deep=False)
        del settings["nominal"], settings["feature_weights"]
        with self._fitting():
            values = self._learn_table(X)
            weights = as_weights(sample_weight, len(values))
            refuse_fill_values(values, weights)
            shares = as_feature_weights(self.feature_weights, self._encoder, "feature_weights")
            self._indicators = Indicators.learn(
                self._encoder, values, weights, shares / shares.max()
            )
            model = FuzzyCMeans(**settings).fit(self._indicators.table(values), None, weights)
            for name in (*_NOISE_RESULTS, "outlier_distance_"):
                self.__dict__.pop(name, None)
            for name in (*_RESULTS, *(_NOISE_RESULTS if self.noise else ())):
                setattr(self, name, getattr(model, name))
            self._clusters: Fitted = model._fitted()
            self._n_features_out = len(model.cluster_centers_)
            self.memberships_ = as_output(self, model.memberships_, X)
            self._describe(values, model.memberships_, weights)
        return self

    def geometry(self, X: Any) -> Geometry:
        """The rows of `X` as points, for `fuzzycore.selection` and the validity indices."""
        table = self._new_rows(X).values
        if table.shape[1] > _DENSE_COORDINATES:
            return Geometry(table.matrix, self.m_, standardized=True)
        points = np.where(table.observed[:, table.groups], table.matrix.toarray(), np.nan)
        return Geometry(points, self.m_, standardized=True)

    def _new_rows(self, X: Any, sample_weight: Any = None) -> Any:
        values = self._encode_table(X)
        return as_data(self._indicators.table(values), sample_weight)

    def _fitted(self) -> Fitted:
        return self._clusters

    def _describe(self, values: Floats, memberships: Floats, weights: Doubles | None) -> None:
        """The prototypes in the table's own terms, for columns without weight too."""
        encoder, largest = self._encoder, memberships.max(axis=0)
        masses = np.ascontiguousarray(memberships.T / np.maximum(largest, 1e-300)[:, None])
        masses = masses**self.m_ * (1 if weights is None else weights / weights.max())
        self.cluster_centers_ = np.full((len(masses), values.shape[1]), None)
        self.category_shares_ = {}
        for f, (means, present) in enumerate(self._means(values, masses)):
            if labels := encoder.categories[f]:
                name = encoder.names[f] if encoder.names else f
                self.category_shares_[name] = dict(zip(labels, means.T, strict=True))
            for cluster in np.flatnonzero(present):
                if labels:
                    typical: Any = labels[means[cluster].argmax()]
                elif order := encoder.orders.get(f):
                    typical = order[round(means[cluster])]
                elif f in encoder.times:
                    typical = write_time(encoder.times[f], means[cluster])
                else:
                    typical = float(means[cluster])
                self.cluster_centers_[cluster, f] = typical
        if not (encoder.nominal.any() or encoder.times or any(encoder.orders.values())):
            self.cluster_centers_ = self.cluster_centers_.astype(np.float64)

    def _means(self, values: Floats, masses: Doubles) -> Iterator[tuple[Doubles, Doubles]]:
        """For each column, every cluster's mean or category shares, and its observed weight."""
        complete = _shares(masses, np.ones(len(values), bool))
        for column, labels in zip(values.T, self._encoder.categories, strict=True):
            seen = ~np.isnan(column)
            filled = np.where(seen, column, 0)
            present, shares = complete if seen.all() else _shares(masses, seen)
            if labels:
                codes = filled.astype(np.intp)
                yield np.array([np.bincount(codes, one, len(labels)) for one in shares]), present
            else:
                # Shares that sum to just over 1 would carry the greatest float to infinity.
                with np.errstate(over="ignore"):
                    means = (shares @ filled).clip(filled.min(), filled.max())
                yield means, present


def _shares(masses: Doubles, seen: Flags) -> tuple[Doubles, Doubles]:
    """Each cluster's weight in the rows that are seen, and each such row's share of it."""
    present = masses @ seen
    return present, masses * seen / np.maximum(present, 1e-300)[:, None]
