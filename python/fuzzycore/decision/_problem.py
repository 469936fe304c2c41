"""The decision problem that every method works on, and its labelled tables.

Fuzzy numbers are arrays of shape (criteria, vertices, alternatives), with 1, 3 or 4 vertices.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from .._utils.types import Doubles, Flags
from ._cells import RATING_SCALE, WEIGHT_SCALE, read_scale
from ._criteria import read_costs, read_weights
from ._frames import criterion_frame, make_frame, vertex_columns
from ._table import CENTROID, RatingTable, centroid, match_widths, read_table


class Problem(NamedTuple):
    """`weights` has one alternative, and `shares` are the same, scaled so that their centroids sum
    to one. `directed` says whether the user gave any direction."""

    table: RatingTable
    ratings: Doubles
    weights: Doubles
    shares: Doubles
    costs: Flags
    directed: bool

    def with_weights(self, weights: Doubles) -> "Problem":
        return self._replace(weights=weights, shares=_shares(weights))

    @property
    def is_fuzzy(self) -> bool:
        wide = [part for part in (self.ratings, self.weights) if part.shape[1] > 1]
        return any((part[:, 0] < part[:, -1]).any() for part in wide)

    def as_benefits(self) -> Doubles:
        """A copy of the ratings with the costs negated, so that more is always better."""
        if self.ratings.shape[1] == 1:
            return self.ratings * np.where(self.costs, -1.0, 1.0)[:, None, None]
        ratings = np.empty_like(self.ratings)
        for own, given, cost in zip(ratings, self.ratings, self.costs, strict=True):
            np.multiply(given[::-1] if cost else given, -1 if cost else 1, out=own)
        return ratings

    def by_alternative(self, columns: Mapping[Any, Any]) -> Any:
        return make_frame(vertex_columns(columns), self.table.labels, self.table.layout)

    def by_criterion(self, columns: Mapping[Any, Any]) -> Any:
        return criterion_frame(vertex_columns(columns), self.table.criteria, self.table.layout)

    def by_cell(self, values: Doubles) -> Any:
        return self.by_alternative(dict(zip(self.table.criteria, values, strict=True)))


def read_problem(
    matrix: Any, weights: Any, benefit: Any, scale: Any = None, weight_scale: Any = None
) -> Problem:
    """Check the arguments that all methods share. A `Problem` passes as it is."""
    if isinstance(matrix, Problem):
        return matrix
    table = read_table(matrix, read_scale(scale, "scale", RATING_SCALE))
    terms = read_scale(weight_scale, "weight_scale", WEIGHT_SCALE)
    importance = read_weights(table.weights if weights is None else weights, table.criteria, terms)
    ratings, weights = match_widths(table.vertices, importance[..., None])
    return Problem(
        table,
        ratings,
        weights,
        _shares(weights),
        read_costs(benefit, table),
        benefit is not None or table.costs is not None,
    )


def _shares(weights: Doubles) -> Doubles:
    return weights / centroid(weights).sum()


def contributions(values: Doubles, shares: Doubles) -> Doubles:
    """The centroids of `values` times `shares`, of shape (criteria, alternatives)."""
    if values.shape[1] == 1:
        return values[:, 0] * centroid(shares)
    return ((shares[..., 0] * CENTROID[values.shape[1]])[:, None] @ values)[:, 0]


def quotient(values: Any, divisors: Any, least: float = 0.0) -> Doubles:
    """`values / divisors`, or 0 where a divisor is not above `least`."""
    return values / np.where(divisors > least, divisors, np.inf)
