"""Finite groups, as Cayley tables."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._data.relations import check_square
from .._utils.checks import as_array, check_integer, first_place, refuse_entries
from .._utils.messages import InputError
from .._utils.require import require_one_per, require_type
from .._utils.text import format_table, printable
from .._utils.types import Indices

_MOST_ELEMENTS = 4096
_MOST_PRINTED = 12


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

    table: Indices
    names: tuple[str, ...]
    identity: int = field(init=False)
    inverses: Indices = field(init=False)

    def __init__(self, table: ArrayLike, names: Iterable[str] | None = None) -> None:
        products = _as_table(table)
        labels = tuple(map(str, range(len(products)) if names is None else names))
        require_one_per("element", np.array(labels), "names", len(products))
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


def _as_table(table: ArrayLike) -> Indices:
    products = as_array(table, "table")
    order = check_integer(
        check_square(products.shape, "table"), "The order of a group", 1, _MOST_ELEMENTS
    )
    if np.ma.is_masked(products):
        problem = "{argument} has a masked cell; a group needs every product."
        raise InputError("missing_value", problem, argument="table")
    require_type(
        products.dtype.kind in "iu",
        "table",
        "hold a whole number in every cell",
        products.dtype,
        "Number the elements from 0, and pass their names as names.",
    )
    outside, rule = (products < 0) | (products >= order), "the elements are numbered 0 to {last}"
    refuse_entries(outside, products, "table", rule, last=order - 1)
    return np.array(products, np.intp)


def _check_laws(table: Indices, names: list[str]) -> tuple[int, Indices]:
    """The identity and the inverses of a table that is a group's."""
    elements = np.arange(len(table))
    neutral = (table == elements).all(axis=1) & (table == elements[:, None]).all(axis=0)
    if not neutral.any():
        raise _not_a_group("no element e has ex = xe = x for every x.")
    identity = int(neutral.argmax())
    inverses = (table == identity).argmax(axis=1)
    if (lacking := table[elements, inverses] != identity).any():
        raise _not_a_group("{value} has no inverse.", value=names[lacking.argmax()])
    # Light's test: it is enough that (xg)y = x(gy) for generators g, and log n of them do.
    reached = elements == identity
    while not reached.all():
        generator = int(reached.argmin())
        if (broken := table[table[:, generator]] != table.take(table[generator], axis=1)).any():
            x, y = first_place(broken)
            raise _not_a_group(
                "(xy)z differs from x(yz) for x={x}, y={y}, z={z}.",
                x=names[x],
                y=names[generator],
                z=names[y],
            )
        reached[generator] = True
        while not reached[products := table[np.ix_(reached, reached)]].all():
            reached[products] = True
    return identity, inverses


def _not_a_group(reason: str, **fields: Any) -> InputError:
    return InputError(
        "not_a_group", "table is not a group's: " + reason, argument="table", **fields
    )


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
