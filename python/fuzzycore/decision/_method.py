"""The five steps of fuzzy TOPSIS, for every caller.

Arrays have the shape (criteria, vertices, alternatives, ...). Any further axes hold separate
problems, such as a classifier's rows. The long axis comes last, where numpy is fast.
"""

from typing import NamedTuple

import numpy as np

from .._utils.batches import CACHED, batches
from .._utils.types import Doubles, Flags

IDEALS = ("componentwise", "extreme", "unit")
NORMALIZATIONS = ("linear", "ratio", "minmax", "vector")
DISTANCES = ("sum", "euclidean")

TIE = 1e-12


class Separations(NamedTuple):
    """Each criterion's ideals, and the vertex distances to them, in units of `unit`."""

    best: Doubles
    worst: Doubles
    to_best: Doubles
    to_worst: Doubles
    weights: Doubles
    unit: Doubles


class Method(NamedTuple):
    """`costs` has a flag for each criterion, and `bounds` a pair."""

    costs: Flags
    ideal: str
    normalization: str
    distance: str = "sum"
    bounds: Doubles | None = None

    def normalize(self, ratings: Doubles) -> None:
        """Step 1, in place."""
        if self.bounds is None:
            low = ratings[:, :1].min(axis=2, keepdims=True)
            high = ratings[:, -1:].max(axis=2, keepdims=True)
        else:
            low, high = self.bounds.T.reshape(2, -1, *[1] * (ratings.ndim - 1))
        if self._is("vector"):
            _divide(ratings, np.maximum(-low, high))  # Keeps the squares in range.
            squares = _sum_of_squares(ratings).sum(axis=1, keepdims=True)[:, None]
            _divide(ratings, np.sqrt(squares / ratings.shape[1]))
            return
        inverse = _least_over(ratings[self.costs], low[self.costs]) if self._is("ratio") else None
        if self._is("linear") or self._is("ratio"):
            low, high = np.minimum(low, 0), np.maximum(high, 0)
        if low.any():
            ratings -= low
        _divide(ratings, high - low)
        if self.costs.any():
            falling = 1 - ratings[self.costs] if inverse is None else inverse
            ratings[self.costs] = falling[:, ::-1]

    def normalized(self, ratings: Doubles) -> Doubles:
        self.normalize(copy := ratings.copy())
        return copy

    def separate(self, ratings: Doubles, weights: Doubles, is_normalized: bool) -> Separations:
        """Up to the distances of step 4, for a few criteria at a time, which stay in the cache.
        `weights` has one alternative."""
        # Weights of at most one keep the squares in range, whatever unit they came in.
        unit = weights.max(axis=(0, 1, 2))
        if self.ideal == "unit":
            weights, unit = weights / np.maximum(unit, 1), np.ones_like(unit)
        else:
            weights = weights / unit
        shape = np.broadcast(ratings, weights).shape
        distances, ideals = np.empty((2, shape[0], *shape[2:])), []
        for criteria in batches(shape[0], shape[1] * distances[0, 0].size, CACHED):
            bounds = None if self.bounds is None else self.bounds[criteria]
            own = self._replace(costs=self.costs[criteria], bounds=bounds)
            weighted = ratings[criteria] if is_normalized else own.normalized(ratings[criteria])
            best, worst = own._ideals(weighted, weights[criteria])
            ideals.append((best, worst))
            weighted = weighted * weights[criteria]
            _sum_of_squares(weighted - best, out=distances[0, criteria])
            weighted -= worst
            _sum_of_squares(weighted, out=distances[1, criteria])
        distances *= 1 / shape[1]
        to_best, to_worst = np.sqrt(distances, out=distances)
        best, worst = map(np.concatenate, zip(*ideals, strict=True))
        return Separations(best, worst, to_best, to_worst, weights, unit)

    def total(self, distances: Doubles, factors: Doubles | None = None) -> Doubles:
        """The rest of step 4. Each row of `factors` scales the criteria, and gives a row."""
        terms = distances
        if self.distance == "euclidean":
            terms, factors = distances**2, None if factors is None else factors**2
        sums = terms.sum(axis=0) if factors is None else factors @ terms
        return np.sqrt(sums, out=sums) if self.distance == "euclidean" else sums

    def closeness(self, normalized: Doubles, weights: Doubles) -> Doubles:
        """Steps 2 to 5."""
        separations = self.separate(normalized, weights, True)
        return relative_closeness(self.total(separations.to_best), self.total(separations.to_worst))

    def _is(self, normalization: str) -> bool:
        return self.bounds is None and self.normalization == normalization

    def _ideals(self, normalized: Doubles, weights: Doubles) -> tuple[Doubles, Doubles]:
        if self.bounds is None:
            best = normalized.max(axis=2, keepdims=True) * weights
            worst = normalized.min(axis=2, keepdims=True) * weights
        else:
            best, worst = weights, np.zeros_like(weights)
        if self.ideal != "componentwise":
            best, worst = best.max(axis=1, keepdims=True), worst.min(axis=1, keepdims=True)
        if self.ideal == "unit":
            # Only "vector" can leave [0, 1]. A rating beyond an ideal would lose by improving.
            best, worst = np.maximum(best, 1), np.minimum(worst, 0)
        if self._is("vector"):
            best[self.costs], worst[self.costs] = worst[self.costs], best[self.costs]
        return best, worst


def relative_closeness(to_best: Doubles, to_worst: Doubles) -> Doubles:
    """Step 5, from distances in units of the largest weight."""
    span = to_best + to_worst
    if span.min() > TIE:
        return np.divide(to_worst, span, out=span)
    return np.divide(to_worst, span, out=np.full_like(span, 0.5), where=span > TIE)


def _divide(values: Doubles, divisors: Doubles) -> None:
    """In place. A divisor is zero only where its values are, and they stay so."""
    values /= divisors + (divisors == 0)


def _least_over(costs: Doubles, least: Doubles) -> Doubles:
    """`least / costs`, where 0 / 0 is 1. Overwrites `costs`."""
    if least.all():
        return np.divide(least, costs, out=costs)
    return np.divide(least, costs, out=np.ones_like(costs), where=costs > 0)


def _sum_of_squares(vertices: Doubles, out: Doubles | None = None) -> Doubles:
    return np.einsum("kv...,kv...->k...", vertices, vertices, out=out)
