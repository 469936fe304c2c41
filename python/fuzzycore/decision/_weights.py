"""Criteria weights as results, which any ranking method takes as its `weights`."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .._utils.messages import DataWarning
from .._utils.text import format_table, printable
from .._utils.types import Doubles
from ._frames import Layout, Names, criterion_frame, vertex_columns
from ._table import centroid

if TYPE_CHECKING:
    from ._comparisons import Comparisons


@dataclass(frozen=True, eq=False, repr=False)
class Weights:
    """Criteria weights. Pass it as `weights`; `numpy.asarray` gives the numbers.

    Attributes
    ----------
    weights : array of shape (n_criteria,), or (n_criteria, 3 or 4) if they are fuzzy
    crisp : array of shape (n_criteria,)
        The weights, or their centroids, scaled to sum to one.
    criteria : sequence
        Their names; a range if the input has none.
    method : str
    tables : dict of name to data frame
        The weights with the figures that they are made of, and any table of comparisons.
    """

    weights: Doubles
    criteria: Names
    method: str
    _layout: Layout | None
    _figures: dict[str, Any]

    @property
    def crisp(self) -> Doubles:
        if self.weights.ndim == 1:
            return self.weights
        centroids = centroid(self.weights.T)
        return centroids / centroids.sum()

    @property
    def tables(self) -> dict[str, Any]:
        return {"weighting": self.to_frame()}

    def to_frame(self) -> Any:
        """The weights by criterion, with the figures that they are made of."""
        return self._frame(self._figures | self._columns())

    def describe(self) -> list[str]:
        """Sentences that say how the weights were found."""
        return [f"Weights by {self.method}."]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Doubles:
        return np.array(self.weights, dtype, copy=copy)

    def __len__(self) -> int:
        return len(self.weights)

    def __getitem__(self, position: Any) -> Any:
        return self.weights[position]

    def __repr__(self) -> str:
        columns = vertex_columns(self._columns())
        cells = ([f"{value:.4f}" for value in column] for column in columns.values())
        rows = zip(self.criteria, *cells, strict=True)
        table = format_table(["criterion", *columns], rows, "<" + ">" * len(columns))
        return "\n".join([table, *map(printable, self.describe())])

    def _columns(self) -> dict[str, Doubles]:
        return {"weight": self.weights.T} | ({"crisp": self.crisp} if self.weights.ndim > 1 else {})

    def _frame(self, columns: dict[Any, Any]) -> Any:
        return criterion_frame(vertex_columns(columns), self.criteria, self._layout)


class Judgement(NamedTuple):
    """How many times `first` outweighs `second`: as it was given, and as the others imply."""

    first: Hashable
    second: Hashable
    given: float
    implied: float


class Consistency(NamedTuple):
    """What is known of some judgements. AHP's `Comparisons` have the same attributes."""

    ratio: float
    least_consistent: Judgement | None
    columns: dict[Hashable, Doubles]


@dataclass(frozen=True, eq=False, repr=False)
class JudgedWeights(Weights):
    """`Weights` from pairwise judgements, with their consistency.

    Attributes
    ----------
    consistency_ratio : float
        0 if the judgements agree with each other perfectly.
    threshold : float
        The greatest ratio that is acceptable.
    consistent : bool
    least_consistent : Judgement or None
        The judgement to revisit first. None if the judgements agree perfectly.
    expert_ratios : dict
        Each expert's own ratio, if there are several.
    """

    threshold: float
    expert_ratios: dict[Hashable, float]
    _judgements: "Consistency | Comparisons"

    @property
    def consistency_ratio(self) -> float:
        return self._judgements.ratio

    @property
    def least_consistent(self) -> Judgement | None:
        return self._judgements.least_consistent

    @property
    def consistent(self) -> bool:
        return self.consistency_ratio <= self.threshold

    @property
    def tables(self) -> dict[str, Any]:
        columns = self._judgements.columns
        return ({"pairwise": self._frame(columns)} if columns else {}) | super().tables

    def describe(self) -> list[str]:
        ratios = ", ".join(f"{name} {ratio:.3f}" for name, ratio in self.expert_ratios.items())
        lines = [
            f"Weights by {self.method}. The consistency ratio is {self.consistency_ratio:.3f}; "
            f"up to {self.threshold:.3g} is acceptable."
        ]
        if ratios:
            lines.append(f"The experts' own ratios: {ratios}.")
        if not self.consistent and self.least_consistent:
            lines.append(
                str(inconsistency(self.consistency_ratio, self.threshold, self.least_consistent))
            )
        return lines


def inconsistency(ratio: float, threshold: float, judgement: Judgement) -> DataWarning:
    return DataWarning(
        "inconsistent_judgements",
        "The comparisons are inconsistent: their consistency ratio is {ratio:.3f}, above "
        "{threshold:.3g}.",
        "Revisit {row!r} against {column!r}: it is {value:.3g}, and the other judgements imply "
        "about {implied:.2g}.",
        row=judgement.first,
        column=judgement.second,
        value=judgement.given,
        implied=judgement.implied,
        ratio=ratio,
        threshold=threshold,
    )
