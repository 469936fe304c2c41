"""The nearest rows of each row, from coordinates or from a matrix that the user computed."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._data.relations import row_blocks
from .._utils.checks import allocate, is_sparse
from .._utils.types import Doubles
from .kdtree import Coordinates

# The two ends and the length of each edge.
Edges = tuple[NDArray[np.uint32], Doubles]


class Neighborhoods(NamedTuple):
    """For each point its nearest rows, nearest first."""

    distances: NDArray[np.float32]
    rows: NDArray[np.uint32]

    @classmethod
    def empty(cls, points: int, count: int) -> Self:
        return cls(allocate((points, count), np.float32), allocate((points, count), np.uint32))

    @classmethod
    def search(cls, points: Coordinates, rows: Coordinates, count: int, n_jobs: int | None) -> Self:
        found = cls.empty(points.lines.shape[1], count)
        _core.density.nearest(points.lines, rows, found.distances, found.rows, n_jobs)
        return found

    @classmethod
    def of_matrix(cls, distances: Any, count: int, unit: float) -> Self:
        """From each point's distances to the rows, which are divided by `unit`. Where a sparse
        matrix has too few, the nearest row stands in for the rest, at the distance `unit`."""
        found = cls.empty(distances.shape[0], count)
        for part in row_blocks(distances.shape[0]):
            block, rows = _padded(distances[part], count)
            chosen = np.argpartition(block, count - 1)[:, :count]
            chosen = np.take_along_axis(chosen, np.take_along_axis(block, chosen, 1).argsort(), 1)
            near, rows = np.take_along_axis(block, chosen, 1), np.take_along_axis(rows, chosen, 1)
            found.rows[part] = np.where(near < np.inf, rows, rows[:, :1])
            found.distances[part] = np.where(near < np.inf, np.minimum(near / unit, 1e30), 1)
        return found

    def bridges(self, distances: Any, unit: float) -> Edges:
        """Edges that connect the rows of a square matrix as far as it does: all of a sparse one's,
        and in a dense one each row's edge to the nearest row that is denser."""
        if is_sparse(distances):
            stored = distances.tocoo()
            ends, lengths = np.column_stack([stored.row, stored.col]), stored.data
        else:
            ranks = self.distances.sum(axis=1).argsort(kind="stable").argsort()
            denser = [
                np.where(ranks < ranks[part, None], distances[part], np.inf).argmin(1)
                for part in row_blocks(len(ranks))
            ]
            ends = np.column_stack([np.arange(len(ranks)), np.concatenate(denser)])[ranks > 0]
            lengths = distances[ends[:, 0], ends[:, 1]]
        return ends.astype(np.uint32), lengths.astype(np.float64) / unit


def _padded(block: Any, least: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """The stored values of each row of a dense or CSR matrix, and their columns."""
    if not is_sparse(block):
        return block, np.arange(block.shape[1])[None]
    counts = np.diff(block.indptr)
    stored = np.arange(max(least, counts.max())) < counts[:, None]
    values, columns = np.full(stored.shape, np.inf), np.zeros(stored.shape, np.uint32)
    values[stored], columns[stored] = block.data, block.indices
    return values, columns
