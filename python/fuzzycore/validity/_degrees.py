"""What a De Morgan triple makes of the rows of a partition, summed over them."""

from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from .. import _core
from .._data.partition import Partition
from .._utils.types import Doubles, Floats
from ..operators import DeMorganTriple, Negation, TConorm, maximum, standard_negation

# The pairs among S, T, NS and NT. Each two are one orbit of Klein's group: of the swap of S and T,
# of the negation, and of both.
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
        # The standard negation keeps distances, so two of the pairs repeat two others.
        same = [0, 0, 2, 3, 4, 4] if triple.negation == standard_negation else range(6)
        distinct, places = np.unique(same, return_inverse=True)
        gaps_of = partial(_gaps, [PAIRS[at] for at in distinct], triple.negation)
        means, sums = np.zeros(2), np.zeros((2 + partition.n_clusters, 1 + len(distinct)))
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
            sums[0] += gaps_of(covering, overlap) @ weights
            means += covering @ weights, overlap @ weights
            sums[2:] += leads @ gaps_of(top, shared).T
        sums[1] = sums[2:].sum(axis=0)
        gaps = np.minimum(sums[:, 1 + places] / np.where(sums[:, :1] > 0, sums[:, :1], 1), 1)
        mean_covering, mean_overlap = np.minimum(means / sums[0, 0], 1).tolist()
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


def _gaps(
    pairs: list[tuple[int, int]], negation: Negation, covering: Floats, overlap: Floats
) -> Doubles:
    """A line of ones, and one of absolute differences for each of `pairs`."""
    four = covering, overlap, negation._negate(covering), negation._negate(overlap)
    terms = np.empty((1 + len(pairs), len(covering)))
    terms[0] = 1
    for term, (one, other) in zip(terms[1:], pairs, strict=True):
        np.subtract(four[one], four[other], out=term)
    return np.abs(terms, out=terms)
