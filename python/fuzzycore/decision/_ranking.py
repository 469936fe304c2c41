"""What every ranking method returns. A method is a subclass, and a function that makes it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any, ClassVar

import numpy as np

from .._utils.text import format_table, printable
from .._utils.types import Doubles, Flags, Indices
from ._frames import Names
from ._method import TIE
from ._problem import Problem
from ._table import widen

MOST_SHOWN = 30


@dataclass(frozen=True, eq=False, repr=False)
class Ranking(ABC):
    """Ranked alternatives. It prints as a table, best first, and names its method's variant.

    Arrays follow the order of the input.

    Attributes
    ----------
    score : array of shape (n_alternatives,)
        The method's own figure, called `score_name`. Higher is better, unless `lower_is_better`.
    rank : array of shape (n_alternatives,)
        Each alternative's place; 1 is best. Scores within 1e-12 tie, as in 1, 1, 3.
    order : array of shape (n_alternatives,)
        The alternatives' indices, best first, and ties in the order of the input.
    labels, criteria : sequences
        The names of the alternatives and of the criteria; ranges if the input has none.
    benefit : array of shape (n_criteria,)
        False for a cost.
    weights : array of shape (n_criteria, 3 or 4)
        The weights as applied.
    method, variant : str
        The method's name and its options.
    tables : dict of name to data frame
        The ratings, the weights and every intermediate step. The frames are of the input's
        library, or of pandas. Triangles take three columns, such as price_l, price_m and price_u.
    """

    _problem: Problem
    variant: str

    method: ClassVar[str]
    score_name: ClassVar[str]
    lower_is_better: ClassVar[bool] = False

    @abstractmethod
    def rescore(self, factors: Doubles) -> Doubles:
        """The scores when the weights are multiplied by each row of `factors`.

        From shape (n_draws, n_criteria) to (n_draws, n_alternatives).
        """

    @abstractmethod
    def _steps(self) -> dict[str, Any]:
        """The intermediate tables."""

    @abstractmethod
    def _figures(self) -> dict[str, Doubles]:
        """The columns of `to_frame`."""

    @cached_property
    def score(self) -> Doubles:
        return self.rescore(np.ones((1, len(self.criteria))))[0]

    @cached_property
    def rank(self) -> Indices:
        return ranks(self.score if self.lower_is_better else -self.score)

    @cached_property
    def order(self) -> Indices:
        return self.rank.argsort(kind="stable")

    @property
    def labels(self) -> Names:
        return self._problem.table.labels

    @property
    def criteria(self) -> Names:
        return self._problem.table.criteria

    @property
    def benefit(self) -> Flags:
        return ~self._problem.costs

    @property
    def weights(self) -> Doubles:
        return self._widened(self._problem.shares[..., 0])

    @cached_property
    def tables(self) -> dict[str, Any]:
        problem = self._problem
        settings = {"better": np.where(problem.costs, "less", "more"), "weight": self.weights.T}
        given = {"ratings": problem.by_cell(problem.ratings)}
        return given | {"weights": problem.by_criterion(settings)} | self._steps()

    def to_frame(self) -> Any:
        """The score, the figures that it is made of, and the rank, in the order of the input."""
        return self._problem.by_alternative(self._figures() | {"rank": self.rank})

    def describe(self) -> list[str]:
        """Sentences that say how the ranking was made and how to read it."""
        side = "lower" if self.lower_is_better else "higher"
        return [f"{self.method} ({self.variant}); a {side} {self.score_name} is better."]

    def __repr__(self) -> str:
        rows = [
            (self.rank[at], self.labels[at], f"{self.score[at]:z.4f}")
            for at in self.order[:MOST_SHOWN]
        ]
        table = format_table(("rank", "alternative", self.score_name), rows, "><>")
        lines = [*self.describe(), directions(self._problem)]
        return "\n".join([table + omitted(len(self.labels)), *map(printable, lines)])

    def _widened(self, numbers: Doubles) -> Doubles:
        """With the vertices on the last axis, as many as the problem has and at least three."""
        width = max(self._problem.ratings.shape[1], self._problem.weights.shape[1], 3)
        return widen(numbers, width, axis=-1)


def ranks(losses: Doubles) -> Indices:
    """1 for the least."""
    order = losses.argsort()
    ordered, places = losses[order], np.arange(1, len(losses) + 1)
    if (ordered[:-1] >= ordered[1:] - TIE).any():
        places = 1 + ordered.searchsorted(ordered - TIE)
    rank = np.empty_like(order)
    rank[order] = places
    return rank


def directions(problem: Problem) -> str:
    if not problem.directed:
        return "No directions were given, so more counts as better on every criterion."
    costs = list(map(str, compress(problem.table.criteria, problem.costs)))
    return f"Cost criteria: {', '.join(costs) or 'none':.500}."


def omitted(count: int) -> str:
    more = count - MOST_SHOWN
    return f"\nand {more:,} more; to_frame() has all" if more > 0 else ""
