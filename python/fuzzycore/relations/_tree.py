"""The max-min closure of a symmetric relation, held in linear memory."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._data.dendrogram import Dendrogram, link_relation, linkage_matrix
from .._data.relations import as_nodes
from .._utils.checks import allocate, as_floats, check_n_jobs
from .._utils.types import Doubles, Floats, Integers


@dataclass(frozen=True, eq=False, repr=False)
class SimilarityTree:
    """What `similarity_tree` returns. It answers as ``closure(R)`` would."""

    _dendrogram: Dendrogram
    _diagonal: Floats
    _n_jobs: int | None

    @property
    def n_nodes(self) -> int:
        return len(self._diagonal)

    def __repr__(self) -> str:
        parts = 1 + np.count_nonzero(self._dendrogram.strengths == 0)
        return f"SimilarityTree({self.n_nodes:,} nodes in {parts:,} connected part(s))"

    def strength(self, i: ArrayLike, j: ArrayLike) -> Floats:
        """The closure's entries at nodes `i` and `j`, which broadcast as in ``closed[i, j]``."""
        one, other = as_nodes(i, "i", self.n_nodes), as_nodes(j, "j", self.n_nodes)
        steps = allocate(np.broadcast_shapes(one.shape, other.shape), np.intp)
        one, other = (nodes.ravel() for nodes in np.broadcast_arrays(one, other))
        flat = steps.reshape(-1)
        _core.meeting_steps(self._dendrogram.forest, one, other, flat, self._n_jobs)
        strengths = self._diagonal[one]
        apart = flat >= 0
        strengths[apart] = self._dendrogram.strengths[flat[apart]]
        return strengths.reshape(steps.shape)[()]

    def cut(self, level: float) -> Integers:
        """Tamura's classes: two nodes share a label when their strength is at least `level`.

        Labels count from 0, in the order of each class's first node.
        """
        return self._dendrogram.cut_at_degree(level, self._diagonal.dtype)

    def linkage(self) -> Doubles:
        """The merges as scipy's linkage matrix, at the distances 1 - strength."""
        return linkage_matrix(self._dendrogram.merges, 1 - self._dendrogram.strengths)

    def to_array(self) -> Floats:
        """The whole closure, n × n."""
        out = allocate((self.n_nodes, self.n_nodes), self._diagonal.dtype)
        tree, diagonal = self._dendrogram, self._diagonal.astype(np.float64)
        _core.fill_closure(tree.order, tree.strengths[tree.joins], diagonal, out, self._n_jobs)
        return out


def similarity_tree(R: Any, *, n_jobs: int | None = None) -> SimilarityTree:
    """The max-min closure of a symmetric relation as a tree, in memory linear in its nodes.

    Parameters
    ----------
    R : array or scipy sparse matrix of shape (n, n)
        Degrees in [0, 1], symmetric but for rounding. A sparse one is never made dense, and its
        repeated entries add up, as everywhere in scipy.
    n_jobs : int or None, default=None
        Threads. None uses every core, up to OMP_NUM_THREADS.

    Examples
    --------
    >>> tree = similarity_tree([[1, 0.8, 0.1], [0.8, 1, 0.5], [0.1, 0.5, 1]])
    >>> float(tree.strength(0, 2))
    0.5
    >>> tree.cut(0.6).tolist()
    [0, 0, 1]
    """
    n_jobs = check_n_jobs(n_jobs)
    matrix, dendrogram = link_relation(R, "R", n_jobs)
    # The strongest cycle through a node is its loop, or its strongest arc there and back.
    diagonal = as_floats(matrix.diagonal(), "R").copy()
    joins = np.concatenate([[0], dendrogram.strengths[dendrogram.joins], [0]])
    strongest = np.maximum(joins[:-1], joins[1:])
    diagonal[dendrogram.order] = np.maximum(diagonal[dendrogram.order], strongest)
    return SimilarityTree(dendrogram, diagonal, n_jobs)
