"""What a De Morgan triple makes of the rows of a partition, summed over them."""

from typing import Any, NamedTuple, Self

import numpy as np

from .. import _core
from .._data.partition import Partition
from .._utils.types import Doubles, Floats
from ..operators import DeMorganTriple, Negation, TConorm, maximum

# The pairs among S, T, NS and NT. Each two are one orbit of Klein's group: of the swap of S and T,
# of the negation, and of both. `gap_sums` in Rust keeps this order.
PAIRS = (0, 1), (2, 3), (0, 2), (1, 3), (0, 3), (1, 2)


class Degrees(NamedTuple):
    """Means over rows. A row of gaps has the mean absolute difference of each of `PAIRS`."""

    covering: float
    overlap: float
    gaps: Doubles
    # Of the greatest membership of each row, and the part of it that other classes cover too.
    leading_gaps: Doubles
    # The same, over the rows that each class leads.
    class_gaps: Doubles

    @classmethod
    def of(cls, partition: Partition, triple: DeMorganTriple, family: list[int]) -> Self:
        """The classes of `family` count as one, in the place of the first."""
        sums = np.zeros((2 + partition.n_clusters, 3 + len(PAIRS)))
        for _, lines, weights in partition.blocks():
            if family:
                union = np.minimum(lines[family].sum(axis=0), 1)
                lines[family], lines[family[0]] = 0, union
            found = np.empty((2 + len(lines), len(weights)))
            _core.validity.find_leaders(lines, weights, found)
            top, second, leads = found[0], found[1], found[2:]
            if triple.disjunction == maximum:
                covering, shared = top, second
            else:
                covering = triple.disjunction._reduce(lines)
                shared = _shared(lines, top, triple.disjunction)
            overlap = triple.conjunction._reduce(lines)
            sums[:1] += _gap_sums(triple.negation, covering, overlap, weights[None])
            sums[2:] += _gap_sums(triple.negation, top, shared, leads)
        sums[1] = sums[2:].sum(axis=0)
        means = np.minimum(sums[:, 1:] / np.where(sums[:, :1] > 0, sums[:, :1], 1), 1)
        (mean_covering, mean_overlap), gaps = means[0, :2].tolist(), means[:, 2:]
        return cls(mean_covering, mean_overlap, gaps[0], gaps[1], gaps[2:])


def _shared(lines: Doubles, top: Doubles, disjunction: Any) -> Doubles:
    """The part of each row's `top` membership that the other classes cover too."""
    leads = lines == top
    # Emptied, not removed: an average keeps its count of operands.
    others = lines * ~leads
    rival = disjunction._reduce(others)
    if not isinstance(disjunction, TConorm):
        rival = np.maximum(rival, others.max(axis=0))
    return np.minimum(top, np.maximum(rival, leads.sum(axis=0) - 1))


def _gap_sums(
    negation: Negation, covering: Floats, overlap: Floats, weights: Doubles
) -> list[list[float]]:
    """For each line of `weights`, its sum, and the sums by it of both degrees and of each gap."""
    four = covering, overlap, negation._negate(covering), negation._negate(overlap)
    return _core.validity.gap_sums(tuple(np.ascontiguousarray(one, float) for one in four), weights)
