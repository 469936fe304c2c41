"""WASPAS: a mix of the weighted sum and the weighted product."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from .._utils.checks import check_degree
from .._utils.types import Doubles
from ._problem import quotient, read_problem
from ._ranking import Ranking
from ._table import centroid

# Stands for the logarithm of 0: a weight of 0 cancels it, where infinity would give NaN.
_LOG_ZERO = -1e200


def waspas(
    matrix: Any,
    weights: Any = None,
    *,
    benefit: Any = None,
    lambda_: float | Literal["auto"] = 0.5,
    scale: Mapping[str, Any] | None = None,
    weight_scale: Mapping[str, Any] | None = None,
) -> Ranking:
    """Rank alternatives by WASPAS (Zavadskas et al., 2012; fuzzy: Turskis et al., 2015).

    Ratings become x / max, or min / x for a cost. Those ratios have no meaning for a negative
    rating or a cost of zero, so such a criterion takes the "linear" normalization of `topsis`.
    Higher scores are better.

    Parameters
    ----------
    matrix, weights, benefit, scale, weight_scale
        As for `topsis`.
    lambda_ : float or "auto", default=0.5
        1 gives the weighted sum and 0 the weighted product. With "auto", the two add equally to
        the total score of all alternatives, as in Turskis et al.

    Returns
    -------
    Ranking

    Examples
    --------
    >>> waspas([[4, 1], [1, 1]], lambda_=0).score.tolist()
    [1.0, 0.5]
    """
    share = None if lambda_ == "auto" else check_degree(lambda_, "lambda_")
    problem = read_problem(matrix, weights, benefit, scale, weight_scale)
    normalized, linear = np.empty_like(problem.ratings), []
    for name, own, ratings, cost in zip(
        problem.table.criteria, normalized, problem.ratings, problem.costs, strict=True
    ):
        low, high = ratings[0].min(), max(ratings[-1].max(), 0)
        if cost and low > 0:
            np.divide(low, ratings[::-1], out=own)
        elif cost or low < 0:
            own[:] = quotient(high - ratings[::-1] if cost else ratings - low, high - low)
            own += high == low
            linear.append(str(name))
        elif high:
            np.divide(ratings, high, out=own)
        else:
            own.fill(1)  # Zeros throughout would cancel the other criteria in the product.
    variant = "lambda=auto" if share is None else f"lambda={share:g}"
    if linear:
        variant += f", linear normalization for {', '.join(linear):.200}"
    return WASPASRanking(problem, variant, share, normalized)


@dataclass(frozen=True, eq=False, repr=False)
class WASPASRanking(Ranking):
    _lambda: float | None
    _normalized: Doubles

    method, score_name = "WASPAS", "score"

    def rescore(self, factors: Doubles) -> Doubles:
        sums, products = self._parts(factors)
        share: Any = self._lambda
        if share is None:
            share = quotient(products.sum(axis=1), (sums + products).sum(axis=1))[:, None]
        return share * sums + (1 - share) * products

    @cached_property
    def _terms(self) -> tuple[Doubles, Doubles]:
        """Each criterion's part in the sum, and the logarithms of the ratings."""
        with np.errstate(divide="ignore"):
            logs = np.log(self._normalized)
        if not self._normalized[:, 0].all():
            np.maximum(logs, _LOG_ZERO, out=logs)
        return self._problem.contributions(self._normalized), logs

    def _parts(self, factors: Doubles) -> tuple[Doubles, Doubles]:
        shares, (terms, logs) = self._problem.shares, self._terms
        factors = factors / (factors @ centroid(shares))
        # A base below 1 is least under the greatest exponent.
        powers = np.exp((shares[:, ::-1].transpose(1, 2, 0) * factors) @ logs.swapaxes(0, 1))
        return factors @ terms, centroid(powers.swapaxes(0, 1))

    def _figures(self) -> dict[str, Doubles]:
        sums, products = self._parts(np.ones((1, len(self.criteria))))
        return {"score": self.score, "weighted_sum": sums[0], "weighted_product": products[0]}

    def _steps(self) -> dict[str, Any]:
        problem, normalized = self._problem, self._normalized
        return {
            "normalized": problem.by_cell(normalized),
            "weighted": problem.by_cell(normalized * problem.shares),
            "powers": problem.by_cell(normalized ** problem.shares[:, ::-1]),
        }
