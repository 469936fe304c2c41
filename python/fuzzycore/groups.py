"""Fuzzy subgroups of a finite group, and the similarities that they stand for."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._checks import Floats, as_array, as_degrees, check_choice, check_integer, first_place
from ._text import format_table, printable

__all__ = [
    "FiniteGroup",
    "cyclic_group",
    "is_fuzzy_subgroup",
    "is_invariant",
    "is_normal",
    "klein_group",
    "similarity_to_subgroup",
    "subgroup_to_similarity",
    "symmetric_group",
]

_Elements = NDArray[np.intp]

_MOST_ELEMENTS = 4096
_MOST_PRINTED = 12
# Degrees this near count as equal, so that no verdict hangs on the order of a sum.
_ROUNDING = 1e-12


@dataclass(frozen=True, init=False, repr=False, eq=False)
class FiniteGroup:
    """A group of at most 4,096 elements, numbered from 0, given by its Cayley table.

    Parameters
    ----------
    table : array of shape (n, n)
        ``table[x, y]`` is the number of the product xy. The group laws are checked.
    names : n strings, optional
        What messages and the printed table call the elements.

    Attributes
    ----------
    identity : int
    inverses : array of shape (n,)

    Examples
    --------
    >>> FiniteGroup([[0, 1], [1, 0]], names=["even", "odd"])
    FiniteGroup of order 2
          even  odd
    even  even  odd
    odd   odd   even
    """

    table: _Elements
    names: tuple[str, ...]
    identity: int = field(init=False)
    inverses: _Elements = field(init=False)

    def __init__(self, table: ArrayLike, names: Iterable[str] | None = None) -> None:
        products = _as_table(table)
        labels = tuple(map(str, range(len(products)) if names is None else names))
        if len(labels) != len(products):
            raise ValueError(f"names must name {len(products)} elements, got {len(labels)}.")
        identity, inverses = _check_laws(products, [printable(label) for label in labels])
        products.flags.writeable = inverses.flags.writeable = False
        vars(self).update(table=products, names=labels, identity=identity, inverses=inverses)

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        title, names = f"FiniteGroup of order {len(self)}", np.array(self.names)
        if len(self) > _MOST_PRINTED:
            return title
        rows = np.column_stack([names, names[self.table]]).tolist()
        return f"{title}\n{format_table(['', *self.names], rows, '<' * (len(self) + 1))}"


def _as_table(table: ArrayLike) -> _Elements:
    products = as_array(table, "table")
    if products.ndim != 2 or len(products) != products.shape[1] or not products.size:
        raise ValueError(f"table must be a square Cayley table, got shape {products.shape}.")
    order = check_integer(len(products), "The order of a group", 1, _MOST_ELEMENTS)
    if products.dtype.kind not in "iu" or np.ma.is_masked(products):
        raise TypeError(
            f"table must hold a whole number in every cell, got dtype {products.dtype}. "
            "Number the elements from 0, and pass their names as names."
        )
    if (outside := (products < 0) | (products >= order)).any():
        x, y = first_place(outside)
        raise ValueError(
            f"table[{x}, {y}] is {products[x, y]}; the elements are numbered 0 to {order - 1}."
        )
    return np.array(products, np.intp)


def _check_laws(table: _Elements, names: list[str]) -> tuple[int, _Elements]:
    """The identity and the inverses of a table that is a group's."""
    elements = np.arange(len(table))
    neutral = (table == elements).all(axis=1) & (table == elements[:, None]).all(axis=0)
    if not neutral.any():
        raise ValueError("table is not a group's: no element e has ex = xe = x for every x.")
    identity = int(neutral.argmax())
    inverses = (table == identity).argmax(axis=1)
    if (lacking := table[elements, inverses] != identity).any():
        raise ValueError(f"table is not a group's: {names[lacking.argmax()]} has no inverse.")
    # Light's test: it is enough that (xg)y = x(gy) for generators g, and log n of them do.
    reached = elements == identity
    while not reached.all():
        generator = int(reached.argmin())
        if (broken := table[table[:, generator]] != table.take(table[generator], axis=1)).any():
            x, y = first_place(broken)
            raise ValueError(
                "table is not a group's: (xy)z differs from x(yz) for "
                f"x={names[x]}, y={names[generator]}, z={names[y]}."
            )
        reached[generator] = True
        while not reached[products := table[np.ix_(reached, reached)]].all():
            reached[products] = True
    return identity, inverses


def klein_group() -> FiniteGroup:
    """Klein's four-group {e, a, b, ab}, in which every element is its own inverse.

    Examples
    --------
    >>> klein_group().table[1].tolist()
    [1, 0, 3, 2]
    """
    elements = np.arange(4)
    return FiniteGroup(elements[:, None] ^ elements, ["e", "a", "b", "ab"])


def cyclic_group(n: int) -> FiniteGroup:
    """The numbers 0 to n − 1 under addition modulo n.

    Examples
    --------
    >>> cyclic_group(4).inverses.tolist()
    [0, 3, 2, 1]
    """
    elements = np.arange(check_integer(n, "n", 1, _MOST_ELEMENTS))
    return FiniteGroup((elements[:, None] + elements) % n)


def symmetric_group(n: int) -> FiniteGroup:
    """The permutations of n things, n at most 6. The product xy applies y first.

    Examples
    --------
    >>> symmetric_group(3).names
    ('012', '021', '102', '120', '201', '210')
    """
    orders = np.array(list(itertools.permutations(range(check_integer(n, "n", 1, 6)))))
    digits = n ** np.arange(n)[::-1]
    table = np.searchsorted(orders @ digits, orders[:, orders] @ digits)
    return FiniteGroup(table, ["".join(map(str, order)) for order in orders])


def is_fuzzy_subgroup(group: FiniteGroup | ArrayLike, mu: ArrayLike) -> bool:
    """Whether μ(xy) ≥ min(μ(x), μ(y)) and μ(x⁻¹) ≥ μ(x) for all x and y (Rosenfeld, 1971).

    Parameters
    ----------
    group : FiniteGroup or Cayley table
    mu : array of shape (n,)
        The degree of each element, in [0, 1].

    Examples
    --------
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
    >>> is_invariant(cyclic_group(3), [[1, 0.4, 0.4], [0.4, 1, 0.4], [0.4, 0.4, 1]])
    True
    >>> is_invariant(cyclic_group(3), [[1, 0.9, 0.4], [0.9, 1, 0.4], [0.4, 0.4, 1]])
    False
    """
    group, degrees = _group_and_degrees(group, similarity, "similarity", 2)
    table = (
        group.table if check_choice(side, "side", ("right", "left")) == "right" else group.table.T
    )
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
    >>> subgroup_to_similarity(cyclic_group(2), [1, 0.4]).tolist()
    [[1.0, 0.4], [0.4, 1.0]]
    """
    group, degrees = _group_and_degrees(group, mu, "mu", 1)
    _require_unit_subgroup(group, degrees, "mu gives no similarity")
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
    >>> similarity_to_subgroup(cyclic_group(2), [[1, 0.4], [0.4, 1]]).tolist()
    [1.0, 0.4]
    """
    group, degrees = _group_and_degrees(group, similarity, "similarity", 2)
    if not any(is_invariant(group, degrees, side=side) for side in ("right", "left")):
        raise ValueError(
            "similarity is not invariant under translation, so no fuzzy subgroup stands for it."
        )
    mu = degrees[group.identity].copy()
    _require_unit_subgroup(
        group, mu, "similarity is not reflexive and max-min transitive. With mu its identity's row"
    )
    return mu


def _group_and_degrees(
    group: FiniteGroup | ArrayLike, values: ArrayLike, name: str, axes: int
) -> tuple[FiniteGroup, Floats]:
    group = group if isinstance(group, FiniteGroup) else FiniteGroup(group)
    degrees, shape = as_degrees(values, name), (len(group),) * axes
    if degrees.shape != shape:
        raise ValueError(
            f"{name} must have shape {shape} for a group of {len(group)} elements, "
            f"got {degrees.shape}."
        )
    return group, degrees


def _find_breach(group: FiniteGroup, mu: Floats) -> tuple[int, ...] | None:
    """Two elements whose product has less than both. The law of inverses follows from this one,
    as an inverse in a finite group is a power."""
    broken = mu[group.table] < np.minimum(mu[:, None], mu) - _ROUNDING
    return first_place(broken) if broken.any() else None


def _require_unit_subgroup(group: FiniteGroup, mu: Floats, complaint: str) -> None:
    if breach := _find_breach(group, mu):
        x, y = breach
        product = group.table[x, y]
        raise ValueError(
            f"{complaint}: mu[{product}] is {mu[product]}, under both mu[{x}] and mu[{y}], whose "
            "product it is. That is no fuzzy subgroup."
        )
    if mu[group.identity] < 1 - _ROUNDING:
        raise ValueError(
            f"{complaint}: mu[{group.identity}] is {mu[group.identity]}, and the identity's "
            "degree must be 1."
        )


def _equal(one: Floats, other: Floats) -> bool:
    return bool(np.abs(one - other).max() <= _ROUNDING)
