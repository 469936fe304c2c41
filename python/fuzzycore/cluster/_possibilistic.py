"""C-means with typicalities, which say how well a row fits a cluster whatever the others."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core import cmeans
from .._data.rows import Data
from .._utils.checks import check_not_negative, check_positive
from .._utils.types import Floats
from ..exceptions import FitWarning
from ._arguments import Plan, check_exponent
from ._base import PowerCMeans
from ._diagnosis import diagnose
from ._engine import Descent, Possibilistic, total
from ._fitted import Fitted
from ._problem import Problem
from ._screening import descend_unswayed


class _Possibilistic(PowerCMeans):
    _has_typicalities = True
    _takes_sparse = False

    def predict_typicality(self, X: Any) -> Floats:
        """The typicalities of `X`, in [0, 1], of shape (n_samples, n_clusters)."""
        return self._predict(X, "typicalities")

    def _typicality(self, problem: Problem) -> Possibilistic:
        """The rule, with `scales` in units of each cluster's mean squared distance at the start."""
        raise NotImplementedError

    def _plan(self) -> Plan:
        # An outlier that the start gave a centre would be the most typical row of all.
        return super()._plan()._replace(robust=True)

    def _solve(self, problem: Problem) -> tuple[Descent, FitWarning | None]:
        typicality, (start, warning) = self._typicality(problem), super()._solve(problem)
        radii = total(problem.rows, start.rule, start.model, problem.n_jobs).radii()
        if not typicality.totals:
            typicality = typicality._replace(scales=list(typicality.scales * np.square(radii)))
        problem.iteration = problem.iteration._replace(accelerate=False)
        rule = start.rule._replace(membership=typicality)
        descent = descend_unswayed(problem, rule, start.model, max(radii))
        return descent, warning or diagnose(problem, descent)

    def _describe(self, fitted: Fitted, sums: cmeans.Sums, rows: Data) -> None:
        rule, unit = fitted.rule.membership, fitted.transform.unit
        if isinstance(rule, Possibilistic) and not rule.totals:
            with np.errstate(over="ignore"):
                self.gamma_ = np.array(rule.scales) * rule.b * unit * unit


@dataclass(eq=False, repr=False, kw_only=True)
class PossibilisticCMeans(_Possibilistic):
    """Possibilistic c-means (Krishnapuram and Keller, 1993): each cluster seeks a dense spot.

    A row's typicality is t = 1 / (1 + (D / gamma)**(1 / (m - 1))), and centres are means weighted
    by t**m. Clusters do not repel one another, so they can coincide; a warning then says so.

    It also has the parameters and attributes of `FuzzyCMeans`.

    Parameters
    ----------
    gamma_scale : float, default=1.0
        gamma is this times the cluster's mean squared distance in the c-means fit that it
        starts from. Lower values keep neighbouring clusters apart.

    Attributes
    ----------
    typicalities_ : array of shape (n_samples, n_clusters)
        Near zero throughout for an outlier.
    gamma_ : array of shape (n_clusters,)
        The squared distance at which typicality is one half.

    Examples
    --------
    >>> X = [[0], [1], [2], [10], [11], [12]]
    >>> model = PossibilisticCMeans(2, init=[[0], [9]]).fit(X)
    >>> model.predict_typicality([[1], [40]]).round(2).tolist()
    [[1.0, 0.01], [0.0, 0.0]]
    """

    gamma_scale: float = 1.0

    def _typicality(self, problem: Problem) -> Possibilistic:
        scale = check_positive(self.gamma_scale, "gamma_scale")
        return Possibilistic(problem.m, problem.m, 0.0, 1.0, [scale] * problem.n_clusters)


@dataclass(eq=False, repr=False, kw_only=True)
class FuzzyPossibilisticCMeans(_Possibilistic):
    """Fuzzy possibilistic c-means (Pal, Pal and Bezdek, 1997): typicalities share out a cluster.

    A cluster's typicalities are proportional to D**(-1 / (eta - 1)) and sum to one over the rows,
    so they shrink as rows are added. Centres are means weighted by u**m + t**eta.

    It also has the parameters and attributes of `FuzzyCMeans`.

    Parameters
    ----------
    eta : float, default=2.0
        The typicalities' fuzzifier, above 1.

    Attributes
    ----------
    typicalities_ : array of shape (n_samples, n_clusters)
        Each column, times the weights, sums to one.

    Examples
    --------
    >>> X = [[0], [1], [3], [10], [11], [13]]
    >>> model = FuzzyPossibilisticCMeans(2, init=[[0], [9]]).fit(X)
    >>> model.typicalities_.sum(axis=0).round(6).tolist()
    [1.0, 1.0]
    """

    eta: float = 2.0

    def _typicality(self, problem: Problem) -> Possibilistic:
        eta, ones = check_exponent(self.eta, "eta"), [1.0] * problem.n_clusters
        return Possibilistic(problem.m, eta, 1.0, 1.0, ones, ones, problem.rows.weight_unit)


@dataclass(eq=False, repr=False, kw_only=True)
class PossibilisticFuzzyCMeans(_Possibilistic):
    """Possibilistic fuzzy c-means (Pal, Pal, Keller and Bezdek, 2005): both kinds of degree.

    Memberships keep the clusters apart, and typicalities,
    t = 1 / (1 + (b D / gamma)**(1 / (eta - 1))), mark outliers. Centres are means weighted by
    a u**m + b t**eta.

    It also has the parameters and attributes of `FuzzyCMeans`.

    Parameters
    ----------
    eta : float, default=2.0
        The typicalities' fuzzifier, above 1.
    a, b : float, default=1.0
        What memberships and typicalities count in the centres. `a` may be 0.
    gamma_scale : float, default=1.0
        As in `PossibilisticCMeans`.

    Attributes
    ----------
    typicalities_ : array of shape (n_samples, n_clusters)
    gamma_ : array of shape (n_clusters,)

    Examples
    --------
    >>> X = [[0], [1], [2], [10], [11], [12]]
    >>> model = PossibilisticFuzzyCMeans(2, init=[[0], [9]]).fit(X)
    >>> model.predict_proba([[90]]).round(2).tolist()
    [[0.44, 0.56]]
    >>> model.predict_typicality([[90]]).round(2).tolist()
    [[0.0, 0.0]]
    """

    eta: float = 2.0
    a: float = 1.0
    b: float = 1.0
    gamma_scale: float = 1.0

    def _typicality(self, problem: Problem) -> Possibilistic:
        a, b = check_not_negative(self.a, "a"), check_positive(self.b, "b")
        scales = [check_positive(self.gamma_scale, "gamma_scale") / b] * problem.n_clusters
        return Possibilistic(problem.m, check_exponent(self.eta, "eta"), a, b, scales)
