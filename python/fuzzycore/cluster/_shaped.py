"""C-means in which each cluster measures distance by its own covariance."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._checks import as_floats, check_integer, check_number
from .._core import cmeans
from .._space import Data, Space
from ._arguments import Plan
from ._base import CMeansBase
from ._doubt import find_doubt, find_shapeless
from ._engine import Shape
from ._fitted import Fitted
from ._metric import whitened_space
from ._search import Descent, Search
from ._shape_search import ShapeSearch

# Each pass solves an eigenproblem a cluster, and each thread sums every covariance.
_MOST_COLUMNS = 500
_MOST_ENTRIES = 10_000_000


class _Shaped(CMeansBase):
    _whitened = True
    _missing_advice = ""

    def _options(self, columns: int) -> dict[str, Any]:
        """The variant's fields of `Shape`."""
        return {}

    def _plan(self) -> Plan:
        plan = super()._plan()
        if plan.partial:
            raise ValueError(
                f"{type(self).__name__} cannot take missing='partial': a covariance needs whole "
                "rows. Impute the missing values, or use FuzzyCMeans."
            )
        return plan

    def _search(self, given: Data, plan: Plan) -> tuple[Search, Descent, str | None]:
        columns, n_jobs = given.shape[1], plan.iteration.n_jobs
        if columns > _MOST_COLUMNS or plan.iteration.n_clusters * columns**2 > _MOST_ENTRIES:
            raise ValueError(
                f"{type(self).__name__} takes at most {_MOST_COLUMNS} columns, and "
                f"{_MOST_ENTRIES:,} covariance entries over all clusters; X has {columns:,} "
                "columns. Reduce it by PCA, or use FuzzyCMeans."
            )
        kind = partial(Shape, **self._options(columns))
        rows = self._in_metric(given, plan)
        drawn = isinstance(plan.init, str)
        white = whitened_space(rows, n_jobs) if self._whitened or drawn else rows.space
        noisy, earlier = drawn and plan.noise is not None, None
        if noisy or (self._whitened and _rank(white) < columns):
            # Outliers stretch the axes, and can make the others look like rounding.
            earlier = Search(
                rows, plan._replace(init="k-means++", noise="auto", seed=plan.seed * drawn)
            )
        if earlier and earlier.has_outliers:
            robust = whitened_space(earlier.inliers, n_jobs)
            white = robust if _rank(robust) + noisy > _rank(white) else white
        guides, rows = [rows.space, white], rows.within(white) if self._whitened else rows
        search = ShapeSearch(rows, plan, earlier if noisy else None, kind, guides)
        descent = search.best()
        doubt = find_doubt(search, descent, None)
        if self._whitened and drawn and plan.iteration.tol and not doubt:
            doubt = find_shapeless(search, descent)
            if doubt and plan.n_init is None:
                # With few rows a column, the best of many starts is one that fits chance.
                first = self._search(given, plan._replace(n_init=1))
                if first[2] is None:
                    return first
        return search, descent, doubt

    def _describe(self, fitted: Fitted, sums: cmeans.Sums, rows: Data) -> None:
        spans = _spans(fitted.space)
        with np.errstate(over="ignore", invalid="ignore"):
            self.covariances_ = spans @ fitted.model(rows.dtype).covariances() @ spans.T


def _rank(space: Space) -> int:
    return len(space.shift if space.matrix is None else space.matrix)


def _spans(space: Space) -> Any:
    """The matrix that takes a step in the space's coordinates to one in X's."""
    inverse = np.eye(len(space.scale)) if space.inverse is None else space.inverse
    return inverse / space.scale[:, None]


@dataclass(eq=False, repr=False, kw_only=True)
class GustafsonKessel(_Shaped):
    """Gustafson and Kessel's c-means (1979): clusters are ellipsoids of any shape and fixed volume.

    With F a cluster's fuzzy covariance over d columns, its squared distance is
    (volume × det F)**(1 / d) × (x - v) @ inv(F) @ (x - v).
    From the same start, the columns' units do not matter.

    It also has the parameters and attributes of `FuzzyCMeans`, but for `missing="partial"`.
    `metric` serves the first start; "correlation" standardises the rows throughout.

    Parameters
    ----------
    volumes : array of shape (n_clusters,) or None, default=None
        The determinant of each cluster's norm; a greater one makes the cluster smaller.
        None is all ones.

    Attributes
    ----------
    covariances_ : array of shape (n_clusters, n_features, n_features)

    Examples
    --------
    >>> X = [[x, y + 0.1 * (x % 2)] for y in (0, 2) for x in range(40)]
    >>> labels = GustafsonKessel(2, random_state=0).fit_predict(X)
    >>> len(set(labels[:40])), len(set(labels[40:])), len(set(labels))
    (1, 1, 2)
    """

    volumes: ArrayLike | None = None

    def _options(self, columns: int) -> dict[str, Any]:
        if self.volumes is None:
            return {"volumes": [1.0] * self.n_clusters}
        volumes = as_floats(self.volumes, "volumes")
        if volumes.shape != (self.n_clusters,) or not ((volumes > 0) & (volumes < np.inf)).all():
            raise ValueError(
                f"volumes must be {self.n_clusters} positive, finite numbers, one a cluster; "
                f"got {self.volumes!r:.80}."
            )
        return {"volumes": volumes.tolist()}


@dataclass(eq=False, repr=False, kw_only=True)
class GathGeva(_Shaped):
    """Gath and Geva's c-means (1989): clusters differ in shape, size and share of the rows.

    The squared distance is the inverse of the cluster's prior times its Gaussian density, so at
    m = 2 memberships are posterior probabilities. `objective_` is the mixture's negative
    log-likelihood, and `transform` gives Mahalanobis distances.

    The parameters and attributes are those of `FuzzyCMeans`, but for `noise` and
    `missing="partial"`. `m="auto"` is 2. `metric` is as in `GustafsonKessel`.

    Attributes
    ----------
    covariances_ : array of shape (n_clusters, n_features, n_features)
    priors_ : array of shape (n_clusters,)
        The mean memberships.

    Examples
    --------
    >>> X = [[x / 10] for x in range(10)] + [[x] for x in range(10, 40)]
    >>> GathGeva(2, init=[[0], [25]]).fit(X).priors_.round(2).tolist()
    [0.25, 0.75]
    """

    def _plan(self) -> Plan:
        plan = super()._plan()
        if plan.noise is not None:
            raise ValueError(
                "GathGeva cannot take noise: its distance is an inverse density, not a length. "
                "Use GustafsonKessel."
            )
        return plan._replace(m=plan.m or 2.0)

    def _describe(self, fitted: Fitted, sums: cmeans.Sums, rows: Data) -> None:
        super()._describe(fitted, sums, rows)
        self.priors_ = fitted.model(rows.dtype).unpack()[0].copy()


@dataclass(eq=False, repr=False, kw_only=True)
class FuzzyCVarieties(_Shaped):
    """Fuzzy c-varieties (Bezdek, Coray, Gunderson and Watson, 1981): clusters are lines or planes.

    Along a cluster's first principal axes, squared distance counts only 1 - alpha.

    It also has the parameters and attributes of `FuzzyCMeans`, but for `missing="partial"`.

    Parameters
    ----------
    n_components : int, default=1
        The axes of each cluster: 1 for lines, 2 for planes. At most the count of columns.
    alpha : float, default=0.9
        From 0, which is c-means, to 1, which gives lines without ends.

    Attributes
    ----------
    components_ : array of shape (n_clusters, n_components, n_features)
        Each cluster's axes, of length one; fewer if "mahalanobis" finds fewer directions.
    covariances_ : array of shape (n_clusters, n_features, n_features)

    Examples
    --------
    >>> cross = [[x, 0] for x in range(-20, 21)] + [[0, y] for y in range(-20, 21)]
    >>> model = FuzzyCVarieties(2, random_state=0).fit(cross)
    >>> sorted(abs(model.components_[:, 0]).round(2).tolist())
    [[0.0, 1.0], [1.0, 0.0]]
    """

    n_components: int = 1
    alpha: float = 0.9

    _whitened = False

    def _options(self, columns: int) -> dict[str, Any]:
        axes, alpha = check_integer(self.n_components, "n_components", 1), self.alpha
        if axes > columns:
            raise ValueError(f"n_components={axes} must be at most n_features={columns}.")
        if not 0 <= check_number(alpha, "alpha") <= 1:
            raise ValueError(f"alpha must lie in [0, 1], got {alpha}.")
        if alpha == 1 and axes == columns:
            raise ValueError(
                f"With alpha=1 and n_components=n_features={columns}, every distance is zero. "
                "Lower one of them."
            )
        return {"variety": (axes, float(alpha))}

    def _describe(self, fitted: Fitted, sums: cmeans.Sums, rows: Data) -> None:
        super()._describe(fitted, sums, rows)
        spans = _spans(fitted.space)
        directions = fitted.model(rows.dtype).unpack()[2][:, : self.n_components]
        axes = directions @ (spans / np.abs(spans).max()).T
        # The sign of an eigenvector is arbitrary: make its largest entry positive.
        largest = np.take_along_axis(axes, np.abs(axes).argmax(axis=2, keepdims=True), axis=2)
        axes /= largest
        self.components_ = axes / np.linalg.norm(axes, axis=2, keepdims=True)
