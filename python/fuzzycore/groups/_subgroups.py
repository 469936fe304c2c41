"""Fuzzy subgroups, and the way to and from similarities."""

import numpy as np
from numpy.typing import ArrayLike

from .._data.relations import (
    as_square_degrees,
    axis_labels,
    check_label_order,
    rounding,
)
from .._utils.checks import (
    as_degrees,
    check_choice,
    check_degree,
    entry_error,
    first_place,
)
from .._utils.messages import InputError
from .._utils.require import require_shape
from .._utils.types import Floats, Indices
from ._finite import FiniteGroup, cyclic_group


def is_fuzzy_subgroup(group: FiniteGroup | ArrayLike, mu: ArrayLike) -> bool:
    """Whether μ(xy) ≥ min(μ(x), μ(y)) and μ(x⁻¹) ≥ μ(x) for all x and y (Rosenfeld, 1971).

    Parameters
    ----------
    group : FiniteGroup or Cayley table
    mu : array of shape (n,)
        The degree of each element, in [0, 1].

    Examples
    --------
    >>> from fuzzycore.groups import klein_group
    >>> is_fuzzy_subgroup(klein_group(), [0.7, 0.2, 0.2, 0.7])
    True
    >>> is_fuzzy_subgroup(klein_group(), [0.7, 0.7, 0.7, 0.2])
    False
    """
    return _find_breach(*_group_and_degrees(group, mu, "mu", 1)) is None


def is_normal(group: FiniteGroup | ArrayLike, mu: ArrayLike) -> bool:
    """Whether `mu`, of shape (n,), is a fuzzy subgroup with μ(xy) = μ(yx) for all x and y.

    Examples
    --------
    >>> from fuzzycore.groups import symmetric_group
    >>> rotations, one_swap = [1, 0.3, 0.3, 0.8, 0.8, 0.3], [1, 0.8, 0.3, 0.3, 0.3, 0.3]
    >>> is_normal(symmetric_group(3), rotations), is_normal(symmetric_group(3), one_swap)
    (True, False)
    """
    group, degrees = _group_and_degrees(group, mu, "mu", 1)
    of_products = degrees[group.table]
    return _find_breach(group, degrees) is None and _equal(of_products, of_products.T)


def is_invariant(
    group: FiniteGroup | ArrayLike, similarity: ArrayLike, *, side: str = "right"
) -> bool:
    """Whether translation leaves a relation on the group's elements as it is.

    Parameters
    ----------
    group : FiniteGroup or Cayley table
    similarity : array of shape (n, n)
        Degrees v in [0, 1].
    side : {"right", "left"}, default="right"
        Whether to ask for v(xz, yz) = v(x, y), or for v(zx, zy) = v(x, y), for all x, y and z.

    Examples
    --------
    >>> from fuzzycore.groups import cyclic_group
    >>> is_invariant(cyclic_group(3), [[1, 0.4, 0.4], [0.4, 1, 0.4], [0.4, 0.4, 1]])
    True
    >>> is_invariant(cyclic_group(3), [[1, 0.9, 0.4], [0.9, 1, 0.4], [0.4, 0.4, 1]])
    False
    """
    group, degrees = _group_and_degrees(group, similarity, "similarity", 2)
    check_choice(side, "side", ("right", "left"))
    table = group.table if side == "right" else group.table.T
    # Translating by y⁻¹ takes every pair to one that ends in the identity.
    return _equal(degrees, degrees[:, group.identity][table[:, group.inverses]])


def subgroup_to_similarity(group: FiniteGroup | ArrayLike, mu: ArrayLike) -> Floats:
    """The similarity v(x, y) = μ(xy⁻¹) of a fuzzy subgroup with μ(e) = 1.

    Parameters
    ----------
    group : FiniteGroup or Cayley table
    mu : array of shape (n,)

    Returns
    -------
    array of shape (n, n)
        Reflexive, symmetric, max-min transitive and invariant on the right. It is invariant on
        the left too exactly when `mu` is normal.

    Examples
    --------
    >>> from fuzzycore.groups import cyclic_group
    >>> subgroup_to_similarity(cyclic_group(2), [1, 0.4]).tolist()
    [[1.0, 0.4], [0.4, 1.0]]
    """
    group, degrees = _group_and_degrees(group, mu, "mu", 1)
    _require_unit_subgroup(group, degrees, "mu gives no similarity: ")
    return degrees[group.table[:, group.inverses]]


def similarity_to_subgroup(group: FiniteGroup | ArrayLike, similarity: ArrayLike) -> Floats:
    """The fuzzy subgroup μ(x) = v(e, x) of a similarity that is invariant on either side.

    Parameters
    ----------
    group : FiniteGroup or Cayley table
    similarity : array of shape (n, n)
        Reflexive, symmetric and max-min transitive.

    Returns
    -------
    array of shape (n,)

    Examples
    --------
    >>> from fuzzycore.groups import cyclic_group
    >>> similarity_to_subgroup(cyclic_group(2), [[1, 0.4], [0.4, 1]]).tolist()
    [1.0, 0.4]
    """
    group, degrees = _group_and_degrees(group, similarity, "similarity", 2)
    if not any(is_invariant(group, degrees, side=side) for side in ("right", "left")):
        raise InputError(
            "not_invariant",
            "similarity is not invariant under translation, so no fuzzy subgroup stands for it.",
            argument="similarity",
        )
    mu = degrees[group.identity].copy()
    place = "similarity is not reflexive, symmetric and transitive. With mu its identity's row: "
    _require_unit_subgroup(group, mu, place)
    return mu


def cut_classes(similarity: ArrayLike, alpha: float) -> list[list[int]]:
    """The classes of elements whose `similarity`, of shape (n, n), reaches `alpha`.

    Examples
    --------
    >>> cut_classes([[1, 0.2, 0.7], [0.2, 1, 0.2], [0.7, 0.2, 1]], 0.5)
    [[0, 2], [1]]
    """
    firsts = _cut(as_square_degrees(similarity, "similarity"), check_degree(alpha, "alpha"))
    return [np.flatnonzero(firsts == first).tolist() for first in np.unique(firsts)]


def group_from_similarity(similarity: ArrayLike) -> tuple[FiniteGroup, Floats]:
    """A group on a similarity's elements, and a normal fuzzy subgroup with v(x, y) = μ(xy⁻¹).

    They exist exactly when the classes of each α-cut are of one size (Theorem 1 in Castiblanco,
    2020). The group returned is cyclic, and its identity is element 0.

    Parameters
    ----------
    similarity : array of shape (n, n)
        Reflexive, symmetric and max-min transitive.

    Returns
    -------
    group : FiniteGroup
    mu : array of shape (n,)

    Examples
    --------
    >>> pairs = [[1, 0.8, 0.3, 0.3], [0.8, 1, 0.3, 0.3], [0.3, 0.3, 1, 0.8], [0.3, 0.3, 0.8, 1]]
    >>> group, mu = group_from_similarity(pairs)
    >>> subgroup_to_similarity(group, mu).tolist() == pairs
    True
    """
    degrees = as_square_degrees(similarity, "similarity")
    n = len(degrees)
    # Each element gets a residue modulo n. The classes of a cut are those modulo their count.
    residues, count = np.zeros(n, np.intp), 1
    for alpha in np.union1d(degrees, [1]).tolist():
        firsts, classes, sizes = np.unique(
            _cut(degrees, alpha), return_inverse=True, return_counts=True
        )
        if sizes.min() < sizes.max():
            raise InputError(
                "unequal_classes",
                "No group has this similarity: its cut at {value:g} has classes of {least} and of "
                "{most} elements, and cosets are of one size.",
                argument="similarity",
                value=alpha,
                least=sizes.min(),
                most=sizes.max(),
            )
        places = residues[firsts].argsort(kind="stable").argsort() % (len(firsts) // count)
        residues, count = residues + count * places[classes], len(firsts)
    residues += count * (residues.argsort(kind="stable").argsort() % (n // count))
    table = residues.argsort()[cyclic_group(n).table[np.ix_(residues, residues)]]
    return FiniteGroup(table, next(iter(axis_labels(similarity)), None)), degrees[0].copy()


def _cut(similarity: Floats, alpha: float) -> Indices:
    """The first element of each element's class."""
    related = similarity >= alpha - rounding(similarity.dtype)
    firsts = related.argmax(axis=1)
    if (related != (firsts[:, None] == firsts)).any():
        raise InputError(
            "not_a_similarity",
            "{argument} is not reflexive, symmetric and transitive at the level {value:g}.",
            "fuzzycore.closure makes a proximity transitive.",
            argument="similarity",
            value=alpha,
        )
    return firsts


def _group_and_degrees(
    group: FiniteGroup | ArrayLike, values: ArrayLike, name: str, axes: int
) -> tuple[FiniteGroup, Floats]:
    group = group if isinstance(group, FiniteGroup) else FiniteGroup(group)
    degrees, shape = as_degrees(values, name), (len(group),) * axes
    require_shape(degrees.shape == shape, name, "have shape {own}", degrees.shape, own=shape)
    for labels in axis_labels(values):
        check_label_order(map(str, labels), group.names, f"{name} and the group's names")
    return group, degrees


def _find_breach(group: FiniteGroup, mu: Floats) -> tuple[int, ...] | None:
    """Two elements whose product has less than both. The law of inverses follows from this one,
    as an inverse in a finite group is a power."""
    broken = mu[group.table] < np.minimum(mu[:, None], mu) - rounding(mu.dtype)
    return first_place(broken) if broken.any() else None


def _require_unit_subgroup(group: FiniteGroup, mu: Floats, place: str) -> None:
    if breach := _find_breach(group, mu):
        at, (x, y) = group.table[breach], breach
        rule = (
            "it is under both mu[{x}] and mu[{y}], whose product it is. That is no fuzzy subgroup"
        )
        raise entry_error("mu", (at,), mu[at], rule, kind="not_a_subgroup", x=x, y=y).within(place)
    if mu[at := group.identity] < 1 - rounding(mu.dtype):
        rule = "the identity's degree must be 1"
        raise entry_error("mu", (at,), mu[at], rule, kind="not_a_subgroup").within(place)


def _equal(one: Floats, other: Floats) -> bool:
    return bool(np.abs(one - other).max() <= rounding(one.dtype))
