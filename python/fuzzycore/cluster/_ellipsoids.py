"""C-means whose clusters are ellipsoids."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .._core import cmeans
from .._data.rows import Data
from .._utils.checks import as_floats
from .._utils.messages import InputError
from .._utils.require import require
from ._arguments import Plan
from ._engine import Shape
from ._fitted import Fitted
from ._problem import Problem
from ._shaped import ShapedCMeans


@dataclass(eq=False, repr=False, kw_only=True)
class GustafsonKessel(ShapedCMeans):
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

    def _shape(self, problem: Problem) -> Shape:
        given = np.ones(self.n_clusters) if self.volumes is None else self.volumes
        volumes = as_floats(given, "volumes")
        sound = volumes.shape == (self.n_clusters,) and ((volumes > 0) & (volumes < np.inf)).all()
        rule = "be {count} positive, finite numbers, one per cluster"
        require(sound, "volumes", rule, self.volumes, count=self.n_clusters)
        return super()._shape(problem)._replace(volumes=volumes.tolist())


@dataclass(eq=False, repr=False, kw_only=True)
class GathGeva(ShapedCMeans):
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
            raise InputError(
                "unsupported",
                "{@GathGeva} cannot take {argument}: its distance is an inverse density, not a "
                "length.",
                "Use {@GustafsonKessel}.",
                argument="noise",
            )
        return plan._replace(m=plan.m or 2.0)

    def _describe(self, fitted: Fitted, sums: cmeans.Sums, rows: Data) -> None:
        super()._describe(fitted, sums, rows)
        self.priors_ = fitted.model(rows.dtype).unpack()[0].copy()
