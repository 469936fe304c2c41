"""C-means whose clusters are lines or planes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core import cmeans
from .._data.rows import Data
from .._utils.checks import check_degree, check_integer
from .._utils.require import require
from ..exceptions import FitWarning
from ._arguments import unless_auto
from ._covariance_search import likelihood, search_covariances
from ._diagnosis import diagnose
from ._engine import Descent, Model, Shape
from ._fitted import Fitted
from ._problem import Problem
from ._shaped import ShapedCMeans, spans_of

# The alphas that "auto" tries, and what the second must gain, in nats per row.
_SEGMENTS, _LINES, _CLEAR_GAIN = 0.9, 0.99, 0.1


@dataclass(eq=False, repr=False, kw_only=True)
class FuzzyCVarieties(ShapedCMeans):
    """Fuzzy c-varieties (Bezdek, Coray, Gunderson and Watson, 1981): clusters are lines or planes.

    Along a cluster's first principal axes, squared distance counts only 1 - alpha.

    It also has the parameters and attributes of `FuzzyCMeans`, but for `missing="partial"`.

    Parameters
    ----------
    n_components : int, default=1
        The axes of each cluster: 1 for lines, 2 for planes. At most the count of columns.
    alpha : float or "auto", default="auto"
        From 0, which is c-means, to 1, which gives lines without ends. "auto" is 0.9, or 0.99
        where that gives clearly likelier clusters, as for lines that are long and close.

    Attributes
    ----------
    alpha_ : float
        The alpha used.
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
    alpha: float | str = "auto"

    _whitened = False

    def _shape(self, problem: Problem) -> Shape:
        axes, columns = check_integer(self.n_components, "n_components", 1), problem.rows.shape[1]
        alpha = unless_auto(self.alpha, "alpha", check_degree)
        require(axes <= columns, "n_components", "be at most n_features={most}", axes, most=columns)
        rule = "be below 1 where n_components equals n_features, or every distance is zero"
        require(alpha != 1 or axes < columns, "alpha", rule, alpha)
        variety = axes, _SEGMENTS if alpha is None else alpha
        return super()._shape(problem)._replace(variety=variety)

    def _reconsider(
        self, problem: Problem, starts: list[Model], descent: Descent
    ) -> tuple[Descent, FitWarning | None]:
        if isinstance(self.alpha, str) and self.n_components < problem.rows.transform.dimensions:
            shape = self._shape(problem)._replace(variety=(self.n_components, _LINES))
            lines = search_covariances(problem, shape, starts)
            likelier = likelihood(problem, lines) > likelihood(problem, descent) + _CLEAR_GAIN
            if likelier and not diagnose(problem, lines):
                return lines, None
        return descent, None

    def _describe(self, fitted: Fitted, sums: cmeans.Sums, rows: Data) -> None:
        super()._describe(fitted, sums, rows)
        shape: Any = fitted.rule.distance
        self.alpha_, spans = shape.variety[1], spans_of(fitted.transform)
        directions = fitted.model(rows.dtype).unpack()[2][:, : self.n_components]
        axes = directions @ (spans / np.abs(spans).max()).T
        # The sign of an eigenvector is arbitrary: make its largest entry positive.
        largest = np.take_along_axis(axes, np.abs(axes).argmax(axis=2, keepdims=True), axis=2)
        axes /= largest
        self.components_ = axes / np.linalg.norm(axes, axis=2, keepdims=True)
