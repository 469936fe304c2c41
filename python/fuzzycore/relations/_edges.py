"""Relations from lists of pairs."""

from typing import Any, NamedTuple

import numpy as np

from .._data.mixed import is_missing, read_table
from .._data.relations import checked_values
from .._utils.checks import as_floats
from .._utils.indices import number_items
from .._utils.messages import InputError
from .._utils.require import require_shape
from .._utils.types import Indices


class LabelledRelation(NamedTuple):
    """A scipy sparse `matrix`, and the names of its `nodes` in the order of its rows."""

    matrix: Any
    nodes: list[Any]


def from_edges(edges: Any, *, directed: bool = False, distances: bool = False) -> LabelledRelation:
    """A sparse relation from an edge list. Nodes are numbered as they first appear.

    Of repeated pairs, the strongest counts. Each node is fully related to itself.

    Parameters
    ----------
    edges : data frame, array or list of rows (id1, id2, score)
        An id is any name or number. A score is a degree in [0, 1].
    directed : bool, default=False
        Whether a row relates id1 to id2 only, and not also id2 to id1.
    distances : bool, default=False
        Whether the scores are distances, of which the least is the strongest.

    Examples
    --------
    >>> from fuzzycore.relations import similarity_tree
    >>> R, names = from_edges([("ash", "elm", 0.9), ("fir", "elm", 0.4), ("fir", "yew", 0.8)])
    >>> dict(zip(names, similarity_tree(R).cut(0.5).tolist()))
    {'ash': 0, 'elm': 0, 'fir': 1, 'yew': 1}
    """
    from scipy.sparse import csr_array

    if isinstance(edges, list | tuple) or hasattr(edges, "__next__"):
        # As objects, so that whole numbers do not become floats beside the scores.
        edges = np.array(list(edges), object)
    table = read_table(edges, "edges")
    require_shape(
        table.shape[1] == 3, "edges", "have three columns, (id1, id2, score)", table.shape
    )
    one, other, scores = (table.column(at) for at in range(3))
    scores = as_floats(np.asarray(scores), "The scores of edges")
    scores = checked_values(scores, "scores", "min-max" if distances else "max-min", 1)
    nodes, ends = _number_nodes(one, other)

    own = np.arange(len(nodes))
    rows, columns = np.hstack([ends, *([] if directed else [ends[::-1]]), [own, own]])
    values = np.hstack([np.tile(scores, 2 - directed), np.full(len(own), not distances)])
    order = (pairs := rows * len(nodes) + columns).argsort()
    starts = np.flatnonzero(np.diff(pairs[order], prepend=-1))
    strongest = (np.minimum if distances else np.maximum).reduceat(values[order], starts)
    places = rows[order[starts]], columns[order[starts]]
    return LabelledRelation(csr_array((strongest, places), (len(nodes),) * 2), nodes)


def _number_nodes(one: Any, other: Any) -> tuple[list[Any], Indices]:
    """The distinct ids, and the numbers of each column's."""
    columns = (x.tolist() if isinstance(x, np.ndarray) else x.to_list() for x in (one, other))
    nodes, ends = number_items([name for pair in zip(*columns, strict=True) for name in pair])
    for number, name in enumerate(nodes):
        if is_missing(name):
            row = int((ends == number).argmax()) // 2
            raise InputError(
                "missing_value", "Row {row} of {argument} lacks an id.", argument="edges", row=row
            )
    return nodes, ends.reshape(-1, 2).T
