"""Numbers that describe one set, or compare two."""

import numpy as np
from numpy.typing import ArrayLike

from .._utils.checks import as_degrees, check_choice
from .._utils.operands import quotient
from .._utils.require import require_shape
from .._utils.types import Floats
from ..operators import Implicator, as_implicator
from ._inputs import as_sets


def height(degrees: ArrayLike) -> float:
    """The greatest degree, which is 0 for an empty set.

    Examples
    --------
    >>> height([0.2, 0.7, 0.4])
    0.7
    """
    return float(as_degrees(degrees, "degrees").max(initial=0))


def cardinality(degrees: ArrayLike, *, relative: bool = False) -> float:
    """The sum of the degrees, also called the sigma-count.

    Parameters
    ----------
    degrees : array
    relative : bool
        Divide by the number of elements.

    Examples
    --------
    >>> cardinality([0.5, 1.0, 0.0]), cardinality([0.5, 1.0, 0.0], relative=True)
    (1.5, 0.5)
    """
    values = as_degrees(degrees, "degrees")
    return _mean(values, "degrees") if relative else _total(values)


def inclusion(a: ArrayLike, b: ArrayLike, *, implicator: Implicator | str | None = None) -> float:
    """The degree to which `a` is a subset of `b`: Kosko's Σ min(a, b) / Σ a.

    Parameters
    ----------
    a, b : array
        Sets of one shape.
    implicator : Implicator or str, optional
        Judge by the worst element instead, as the least I(a, b).

    Returns
    -------
    float
        From 0 to 1. An empty set is a subset of every set.

    Examples
    --------
    >>> inclusion([1.0, 0.5, 0.5], [0.5, 1.0, 0.5])
    0.75
    >>> inclusion([1.0, 0.5, 0.5], [0.5, 1.0, 0.5], implicator="lukasiewicz")
    0.5
    """
    a, b = as_sets(a, b)
    if implicator is not None:
        return float(as_implicator(implicator)._imply(a, b).min(initial=1))
    shared = np.minimum(a, b)
    return _share(shared, a - shared)


def similarity(a: ArrayLike, b: ArrayLike, *, kind: str = "jaccard") -> float:
    """How alike two sets are.

    Parameters
    ----------
    a, b : array
        Sets of one shape.
    kind : {"jaccard", "ratio", "difference"}
        Σ min(a, b) / Σ max(a, b); the mean of min(a, b) / max(a, b); or the mean of
        1 − abs(a − b). 0 / 0 counts as 1. The last two are Wang's (1997), equations 1.27 and
        1.28 in Coello (2015).

    Returns
    -------
    float
        From 0 to 1, which equal sets reach.

    Examples
    --------
    >>> a, b = [1.0, 0.5, 0.0, 0.0], [0.5, 1.0, 0.0, 0.0]
    >>> [similarity(a, b, kind=kind) for kind in ("jaccard", "ratio", "difference")]
    [0.5, 0.75, 0.75]
    """
    check_choice(kind, "kind", ("jaccard", "ratio", "difference"))
    a, b = as_sets(a, b)
    if kind == "ratio":
        return _mean(quotient(np.minimum(a, b), np.maximum(a, b), otherwise=1), "a")
    gaps = np.abs(a - b)
    return _share(np.minimum(a, b), gaps) if kind == "jaccard" else 1 - _mean(gaps, "a")


def _total(values: Floats) -> float:
    return float(values.sum(dtype=np.float64))


def _mean(values: Floats, name: str) -> float:
    require_shape(values.size, name, "have at least one element for a mean", values.shape)
    return _total(values) / values.size


def _share(part: Floats, rest: Floats) -> float:
    """Σ part / (Σ part + Σ rest). In this form, rounding can neither pass 1 nor miss it."""
    inside, outside = _total(part), _total(rest)
    return inside / (inside + outside) if outside else 1.0
