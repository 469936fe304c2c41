"""VIKOR: a compromise between the total regret and the worst single regret."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .._utils.batches import CACHED
from .._utils.checks import check_degree
from .._utils.types import Doubles
from ._method import TIE
from ._problem import quotient, read_problem
from ._ranking import MOST_SHOWN, Ranking


def vikor(
    matrix: Any,
    weights: Any = None,
    *,
    benefit: Any = None,
    v: float = 0.5,
    scale: Mapping[str, Any] | None = None,
    weight_scale: Mapping[str, Any] | None = None,
) -> "VIKORRanking":
    """Rank alternatives by VIKOR (Opricovic and Tzeng, 2004; fuzzy: Opricovic, 2007).

    S is an alternative's weighted distance from the best rating, summed over the criteria, and R
    is its largest term. The score Q mixes the two. **Lower is better.**

    Parameters
    ----------
    matrix, weights, benefit, scale, weight_scale
        As for `topsis`.
    v : float, default=0.5
        The share of S in Q, from 0 to 1.

    Returns
    -------
    VIKORRanking

    Examples
    --------
    >>> result = vikor([[1, 3000], [2, 3750], [5, 4500]], benefit=["min", "max"])
    >>> result.score.tolist(), result.compromise
    ([1.0, 0.0, 1.0], (1,))
    """
    v = check_degree(v, "v")
    problem = read_problem(matrix, weights, benefit, scale, weight_scale)
    ratings = problem.as_benefits()
    best = ratings.max(axis=2, keepdims=True)
    span = best[:, -1:] - ratings[:, :1].min(axis=2, keepdims=True)
    # A span of rounding errors must not be stretched to 1.
    span[span <= TIE * abs(best[:, -1:])] = np.inf
    distances = np.subtract(best[:, ::-1], ratings, out=ratings)[:, ::-1]
    distances /= span
    return VIKORRanking(problem, f"v={v:g}", v, distances)


@dataclass(frozen=True, eq=False, repr=False)
class VIKORRanking(Ranking):
    """A `Ranking` by Q, with Opricovic's two conditions for a single winner.

    Attributes
    ----------
    acceptable_advantage : bool
        Whether the first alternative leads the second by at least 1 / (n_alternatives - 1).
    acceptable_stability : bool
        Whether it is also the best by S or by R.
    compromise : tuple
        The names of the alternatives to propose, best first: one if both conditions hold.
    """

    v: float
    _distances: Doubles

    method, score_name, lower_is_better = "VIKOR", "Q", True

    def rescore(self, factors: Doubles) -> Doubles:
        return _defuzzified(self._measures(factors)["Q"])

    @property
    def acceptable_advantage(self) -> bool:
        return len(self._close_to_first) == 1

    @property
    def acceptable_stability(self) -> bool:
        figures, first = self._figures(), self.rank == 1
        return any(figures[name][first].min() <= figures[name].min() + TIE for name in "SR")

    @property
    def compromise(self) -> tuple[Hashable, ...]:
        chosen = self._close_to_first
        if self.acceptable_advantage and not self.acceptable_stability:
            chosen = self.order[: np.count_nonzero(self.rank <= 2)]
        return tuple(self.labels[at] for at in chosen)

    def describe(self) -> list[str]:
        names = ", ".join(map(str, self.compromise[:MOST_SHOWN]))
        names += ", …" * (len(self.compromise) > MOST_SHOWN)
        advantage, stability = (
            "yes" if holds else "no"
            for holds in (self.acceptable_advantage, self.acceptable_stability)
        )
        conditions = f"acceptable advantage: {advantage}; acceptable stability: {stability}"
        return [*super().describe(), f"Compromise: {names} ({conditions})."]

    @cached_property
    def _close_to_first(self) -> Any:
        gaps = self.score[self.order] - self.score.min()
        # Fuzzy subtraction narrows the range of Q, so the lead is measured against that range.
        span = gaps[-1] if self._problem.is_fuzzy else 1
        needed = span / max(len(gaps) - 1, 1)
        return self.order[gaps <= max(needed - TIE, TIE)]

    def _measures(self, factors: Doubles) -> dict[str, Doubles]:
        """S, R and Q, of shape (draws, vertices, alternatives)."""
        weights = factors.T[..., None, None] * self._problem.shares[:, None]
        if weights.size * self._distances[0].size <= CACHED:
            terms = weights * self._distances[:, None]
            both = np.array([terms.sum(axis=0), terms.max(axis=0)])
        else:
            both = np.array([weights[0] * self._distances[0]] * 2)
            for term in map(np.multiply, weights[1:], self._distances[1:]):
                both[0] += term
                np.maximum(both[1], term, out=both[1])
        total, largest = _relative(both)
        return {"Q": self.v * total + (1 - self.v) * largest, "S": both[0], "R": both[1]}

    def _given_measures(self) -> dict[str, Doubles]:
        measures = self._measures(np.ones((1, len(self.criteria))))
        return {name: values[0] for name, values in measures.items()}

    def _figures(self) -> dict[str, Doubles]:
        return {name: _defuzzified(values) for name, values in self._given_measures().items()}

    def _steps(self) -> dict[str, Any]:
        problem = self._problem
        ends = problem.ratings.max(axis=2).T, problem.ratings.min(axis=2).T
        best, worst = np.where(problem.costs, ends[::-1], ends)
        return {
            "ideals": problem.by_criterion({"best": best, "worst": worst}),
            "normalized": problem.by_cell(self._distances),
            "weighted": problem.by_cell(self._distances * problem.shares),
            "distances": problem.by_alternative(self._given_measures()),
        }


def _relative(values: Doubles) -> Doubles:
    """The fuzzy difference from the least value, as a share of the range."""
    least = values.min(axis=-1, keepdims=True)
    span = values[..., -1:, :].max(axis=-1, keepdims=True) - least[..., :1, :]
    return quotient(values - least[..., ::-1, :], span, TIE)


def _defuzzified(numbers: Doubles) -> Doubles:
    """Opricovic's (l + 2m + u) / 4."""
    width = numbers.shape[-2]
    return np.array([0.25, 0.5, 0.25] if width == 3 else [1 / width] * width) @ numbers
