"""WASPAS: a mix of the weighted sum and the weighted product."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from .._utils.batches import CACHED, batches
from .._utils.checks import check_degree
from .._utils.types import Doubles
from ._problem import contributions, quotient, read_problem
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
    lows, highs = problem.ratings[:, 0].min(axis=1), problem.ratings[:, -1].max(axis=1, initial=0)
    scales = [*map(_Scale, lows.tolist(), highs.tolist(), problem.costs.tolist())]
    names = zip(problem.table.criteria, scales, strict=True)
    linear = [str(name) for name, own in names if own.is_linear]
    variant = "lambda=auto" if share is None else f"lambda={share:g}"
    if linear:
        variant += f", linear normalization for {', '.join(linear):.200}"
    return WASPASRanking(problem, variant, share, scales)


class _Scale(NamedTuple):
    """The range of a criterion, which reaches up to zero at least."""

    low: float
    high: float
    is_cost: bool

    @property
    def is_linear(self) -> bool:
        return self.low <= 0 if self.is_cost else self.low < 0

    def normalize(self, ratings: Doubles, out: Doubles) -> None:
        low, high, is_cost = self
        if high == low == 0:
            out.fill(1)  # Zeros throughout would cancel the other criteria in the product.
        elif self.is_linear:
            np.divide(high - ratings[::-1] if is_cost else ratings - low, high - low, out=out)
        elif is_cost:
            np.divide(low, ratings[::-1], out=out)
        else:
            np.divide(ratings, high, out=out)


@dataclass(frozen=True, eq=False, repr=False)
class WASPASRanking(Ranking):
    _lambda: float | None
    _scales: list[_Scale]

    method, score_name = "WASPAS", "score"

    def rescore(self, factors: Doubles) -> Doubles:
        sums, products = self._parts(factors)
        share: Any = self._lambda
        if share is None:
            share = quotient(products.sum(axis=1), (sums + products).sum(axis=1))[:, None]
        return share * sums + (1 - share) * products

    def _normalized(self, criteria: slice) -> Doubles:
        ratings = self._problem.ratings[criteria]
        normalized = np.empty_like(ratings)
        for scale, given, out in zip(self._scales[criteria], ratings, normalized, strict=True):
            scale.normalize(given, out)
        return normalized

    @np.errstate(divide="ignore")
    def _parts(self, factors: Doubles) -> tuple[Doubles, Doubles]:
        """The weighted sums and products, from a few criteria at a time, to stay in the cache."""
        shares, size = self._problem.shares, self._problem.ratings[0].size
        factors = factors / (factors @ centroid(shares))
        # A base below 1 is least under the greatest exponent.
        exponents = shares[:, ::-1].transpose(1, 2, 0) * factors
        sums: Any = 0
        log_products: Any = 0
        for criteria in batches(len(shares), size, 3 * CACHED * len(factors)):
            values = self._normalized(criteria)
            sums += factors[:, criteria] @ contributions(values, shares[criteria])
            has_zeros = not values[:, 0].min()
            np.log(values, out=values)
            if has_zeros:
                np.maximum(values, _LOG_ZERO, out=values)
            log_products += exponents[..., criteria] @ values.swapaxes(0, 1)
        return sums, centroid(np.exp(log_products).swapaxes(0, 1))

    def _figures(self) -> dict[str, Doubles]:
        sums, products = self._parts(np.ones((1, len(self.criteria))))
        return {"score": self.score, "weighted_sum": sums[0], "weighted_product": products[0]}

    def _steps(self) -> dict[str, Any]:
        problem, normalized = self._problem, self._normalized(slice(None))
        return {
            "normalized": problem.by_cell(normalized),
            "weighted": problem.by_cell(normalized * problem.shares),
            "powers": problem.by_cell(normalized ** problem.shares[:, ::-1]),
        }
