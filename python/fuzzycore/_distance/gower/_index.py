"""Rows kept for many searches, and the choice of the fastest kernel. All give the same bits."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._data.rows import Rows
from ..._utils.types import Doubles, Indices
from ._measure import GowerSimilarity, Placed

Neighbors = tuple[Doubles, Indices]

# With fewer rows or more columns, a k-d tree does not repay the time to build it.
_FEWEST_ROWS, _MOST_COLUMNS = 512, 15
# The tree is kept if a trial measures at most this share of the pairs: each then costs more.
_TRIAL_QUERIES, _MOST_MEASURED = 32, 0.125
# Up to this many queries would leave most lanes of the pairwise kernel empty.
_FEW_QUERIES = 4


class Index(NamedTuple):
    """With a `kd_tree`, which holds row numbers and bounding boxes, `rows` are in its order."""

    gower: GowerSimilarity
    rows: Placed
    kd_tree: tuple[NDArray[np.uintp], Doubles] | None = None

    @classmethod
    def of(cls, gower: GowerSimilarity, rows: Placed, count: int, n_jobs: int | None) -> Self:
        """An index that suits searches for about `count` neighbours."""
        plain = cls(gower, rows._replace(values=np.asfortranarray(rows.values)))
        lines = plain.rows.values.T
        if plain.size < _FEWEST_ROWS or len(lines) > _MOST_COLUMNS:
            return plain
        # The trial's queries find themselves too.
        if (count := count + 1) > _MOST_MEASURED * plain.size:
            return plain
        kd_tree = _core.similarity.arrange(lines, gower.rules(rows), n_jobs)
        arranged = lines.take(kd_tree[0].view(np.intp), axis=1).T
        with_tree = cls(gower, rows._replace(values=arranged), kd_tree)
        trial = with_tree.rows.part(
            np.linspace(0, plain.size, 2 * _TRIAL_QUERIES + 1, dtype=int)[1::2]
        )
        measured = with_tree._one_by_one(trial, count, n_jobs)[1]
        return with_tree if measured <= _MOST_MEASURED * _TRIAL_QUERIES * plain.size else plain

    @property
    def size(self) -> int:
        return len(self.rows.values)

    def nearest(self, queries: Placed, count: int, n_jobs: int | None) -> Neighbors:
        """One less the similarity of the most similar rows, and their numbers. Ties go lowest."""
        few = len(queries.values) <= _FEW_QUERIES and self.size >= _FEWEST_ROWS
        if few or self.kd_tree is not None:
            distances, rows = self._one_by_one(queries, count, n_jobs)[0]
        else:
            rules = self.gower.rules(queries, self.rows)
            x, y = Rows.of(queries.values), Rows.of(self.rows.values)
            distances, rows = _core.similarity.nearest(x, y, rules, count, n_jobs)
        return np.minimum(distances, 1, out=distances), rows

    def _one_by_one(self, queries: Placed, count: int, n_jobs: int | None) -> tuple[Neighbors, int]:
        x, y = np.ascontiguousarray(queries.values.T), self.rows.values.T
        rules = self.gower.rules(queries, self.rows)
        return _core.similarity.search_index(x, y, self.kd_tree, rules, count, n_jobs)

    def _is_consistent(self) -> bool:
        if self.kd_tree is None:
            return True
        return np.array_equal(np.sort(self.kd_tree[0]), np.arange(self.size))
