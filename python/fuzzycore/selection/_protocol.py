"""All that this package knows of a clusterer."""

from typing import Any, NamedTuple, Protocol, Self, runtime_checkable

from sklearn.base import BaseEstimator, clone
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import row_norms

from .._data.frames import as_plain
from .._distance.principal import as_dense_points
from .._utils.checks import as_floats
from .._utils.deferred import holding_warnings
from .._utils.messages import InputTypeError
from .._utils.types import Floats, Integers


class Clusterer(Protocol):
    """What `fuzzycore.selection` needs: a scikit-learn estimator with these members.

    Selection sets the parameter `n_clusters`. Where the estimator has them, it also reads or sets
    `random_state`, `n_jobs`, `verbose`, `m` (with `m_`), `n_init`, `max_iter`, `tol`, `noise` and
    `init` (with `cluster_centers_`). Outliers get the weight 0.

    X reaches `fit` as an array of floats, but for a sparse matrix, a matrix of dissimilarities
    (scikit-learn's `pairwise` tag) and the table of an estimator with a parameter `nominal`.
    Rows are measured by Euclidean distance, unless the fitted estimator has a method
    ``geometry(X)`` that returns a `Geometry`. If it has `transform` and there are outliers, it is
    given `outlier_distance_`, beyond which `predict` should give -1. One whose clusters
    are not compact has a method ``score_count()``, and the count with the highest score wins.
    """

    n_clusters: int
    memberships_: Floats
    labels_: Integers

    def fit(self, X: Any, y: None = None, sample_weight: Any = None) -> Self: ...


class Geometry(NamedTuple):
    """How a fitted clusterer measures rows.

    Attributes
    ----------
    coordinates : array or sparse matrix of shape (n_samples, any)
        Euclidean distances between these rows are the clusterer's own. NaN is a missing value.
        Of a sparse matrix, selection keeps 64 principal components.
    m : float, default=1
        The power of the memberships in its objective function.
    elliptical : bool, default=False
        Whether each cluster has a covariance of its own.
    standardized : bool, default=False
        Whether the scale of each column was learnt from the rows, so that an outlier changes it.
    reduced : bool, default=False
        Whether the coordinates are only the leading principal components of the clusterer's own.
    """

    coordinates: Any
    m: float = 1.0
    elliptical: bool = False
    standardized: bool = False
    reduced: bool = False


@runtime_checkable
class _Measures(Protocol):
    def geometry(self, X: Any) -> Geometry: ...


def geometry_of(model: Any, X: Any) -> Geometry:
    """With dense coordinates."""
    geometry = model.geometry(X) if isinstance(model, _Measures) else Geometry(X)
    rows = as_dense_points(geometry.coordinates)
    reduced = geometry.reduced or rows is not geometry.coordinates
    return geometry._replace(coordinates=as_floats(rows, "X"), reduced=reduced)


def latent_geometry_of(model: Any, X: Any) -> Geometry:
    """Of sparse rows: their leading components, with each row as long as it was.

    Rows of rare terms would else shrink towards the origin, and seem a cluster there.
    """
    geometry = model.geometry(X) if isinstance(model, _Measures) else Geometry(X)
    rows = geometry.coordinates.astype(float)
    rows = rows / (unit := abs(rows).max() or 1.0)
    latent = normalize(as_dense_points(rows)) * (unit * row_norms(rows)[:, None])
    return geometry._replace(coordinates=as_floats(latent, "X"), reduced=True)


class Fit(NamedTuple):
    """A fitted model, and the warnings that matter only if it wins."""

    model: Any
    warnings: list[Warning]


def fit_copy(estimator: Any, X: Any, weights: Any, **settings: Any) -> Fit:
    model = clone(estimator).set_params(**settings)
    with holding_warnings() as held:
        model.fit(X, **({} if weights is None else {"sample_weight": weights}))
    if not hasattr(model, "memberships_"):
        raise not_a_clusterer(estimator)
    model.memberships_ = as_plain(model.memberships_)
    return Fit(model, held)


def with_settings(estimator: Any, **settings: Any) -> Any:
    """An unfitted copy, with those of the settings that it has."""
    known = estimator.get_params(deep=False)
    return clone(estimator).set_params(**{key: settings[key] for key in settings if key in known})


def default_clusterer(**settings: Any) -> Any:
    # Imported late, because the estimators' "auto" values call this package.
    from ..cluster import FuzzyCMeans

    return FuzzyCMeans(**settings)


def copy_clusterer(estimator: Any, random_state: Any = None, n_jobs: int | None = None) -> Any:
    """An unfitted copy, or a `FuzzyCMeans` for None, with the settings that are not None."""
    estimator = default_clusterer() if estimator is None else estimator
    if not (isinstance(estimator, BaseEstimator) and "n_clusters" in estimator.get_params()):
        raise not_a_clusterer(estimator)
    settings = {"random_state": random_state, "n_jobs": n_jobs}
    return with_settings(estimator, **{k: v for k, v in settings.items() if v is not None})


def not_a_clusterer(estimator: Any) -> InputTypeError:
    return InputTypeError(
        "not_a_clusterer",
        "{argument} must be a fuzzy clusterer, with n_clusters and memberships_; got {value:.80}.",
        "Use FuzzyCMeans(...), for example.",
        argument="estimator",
        value=repr(estimator),
    )
