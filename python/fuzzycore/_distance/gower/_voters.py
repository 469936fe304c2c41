"""Training rows as voters. Equal rows are merged, and rows that tie share the last votes."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..._utils.batches import batches
from ..._utils.types import Doubles, Flags, Indices
from ._index import Index
from ._measure import Placed

# Distances this close, relative to their size, are sums of the same terms in another order.
_TIE = 1e-12


def merge_equal(*tables: NDArray[np.generic]) -> tuple[Indices, Indices]:
    """The first of each set of equal rows, ascending, and each row's place among those."""
    columns = [line for table in tables for line in np.atleast_2d(table.T)]
    keys = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        keys ^= (column + 0.0).view(np.uint64)
        keys ^= keys >> np.uint64(32)
        keys *= np.uint64(0x9E37_79B9_7F4A_7C15)
    each = np.arange(len(keys))
    if np.diff(np.sort(keys)).all():
        return each, each
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    first = firsts[places]
    for column in columns:
        # Rows that only share a hash stay apart.
        np.copyto(first, each, where=column != column[first])
    return np.flatnonzero(first == each), (first == each).cumsum()[first] - 1


class Ballots(NamedTuple):
    """For some `queries`: their nearest voters, and how many observations of each count."""

    queries: Indices
    distances: Doubles
    voters: Indices
    counts: Doubles


class Voters(NamedTuple):
    """Distinct rows, the observations that each stands for, and the weight of one of those."""

    search: Index
    counts: Doubles
    unit_weights: Doubles

    @classmethod
    def of(cls, search: Index, counts: Doubles, weights: Doubles) -> Self:
        return cls(search, counts, weights / counts)

    def nearest(
        self, queries: Placed, width: int, own: Indices | None, n_jobs: int | None
    ) -> Ballots:
        """The nearest `width` voters. One observation of each query's `own` voter is left out."""
        distances, voters = self.search.nearest(queries, min(width, self.search.size), n_jobs)
        counts = self.counts[voters]
        if own is not None:
            counts -= voters == own[:, None]
        return Ballots(np.arange(len(voters)), distances, voters, counts)

    def poll(
        self, queries: Placed, count: int, own: Indices | None, n_jobs: int | None
    ) -> Iterator[Ballots]:
        """The nearest `count` observations. The search widens until it holds all that tie."""
        waiting, width = np.arange(len(queries.values)), count + 1 + (own is not None)
        while len(waiting):
            unsettled = []
            for part in batches(len(waiting), min(width, self.search.size)):
                rows = waiting[part]
                asked = queries if len(rows) == len(queries.values) else queries.part(rows)
                found = self.nearest(asked, width, own if own is None else own[rows], n_jobs)
                ballots, last_ties = first_places(found._replace(queries=rows), count)
                if width < self.search.size and last_ties.any():
                    unsettled.append(rows[last_ties])
                    ballots = Ballots._make(field[~last_ties] for field in ballots)
                yield ballots
            waiting, width = np.concatenate([waiting[:0], *unsettled]), 4 * width

    def _is_consistent(self) -> bool:
        return self.counts.shape == self.unit_weights.shape == (self.search.size,)


def first_places(ballots: Ballots, count: int) -> tuple[Ballots, Flags]:
    """Ballots with `count` observations each, and where the last one listed ties for a place."""
    distances, counts = (
        np.ascontiguousarray(ballots.distances.T),
        np.array(ballots.counts.T, order="C"),
    )
    if len(counts) > count:
        # Most often each voter is one observation, and none ties for the last place.
        ties = distances[count] <= distances[count - 1] * (1 + _TIE)
        if not np.count_nonzero(ties | (counts[:count] != 1)):
            counts[count:] = 0
            return ballots._replace(counts=counts.T), ties
    last = np.minimum((counts.cumsum(axis=0) < count).sum(axis=0), len(counts) - 1)
    radius = distances[last, np.arange(len(last))]
    inside, within = distances < radius * (1 - _TIE), distances <= radius * (1 + _TIE)
    sure, tied = counts * inside, counts * (within & ~inside)
    portion = np.minimum((count - sure.sum(axis=0)) / np.maximum(tied.sum(axis=0), 1), 1)
    return ballots._replace(counts=(sure + tied * portion).T), within[-1]
