"""Orders and groups of row numbers."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np

from .batches import CACHED, batches
from .types import Indices, Integers


def order_by(labels: Integers) -> Indices:
    """The rows in the order of their labels, which are not negative. Ties keep their order."""
    # numpy sorts short integers by radix, in linear time.
    return labels.astype(np.min_scalar_type(labels.max(initial=0))).argsort(kind="stable")


def rows_by_label(labels: Integers, least: int = 0) -> list[Indices]:
    """The rows of each label, for at `least` so many labels."""
    return np.split(order_by(labels), np.bincount(labels, minlength=least).cumsum()[:-1])


def cross_table(one: Integers, other: Integers, shape: tuple[int, int], weights: Any = None) -> Any:
    """How many rows have each pair of labels, which are not negative; or their total weight."""
    cells = one.astype(np.intp, copy=False) * shape[1] + other
    return np.bincount(cells, weights, shape[0] * shape[1]).reshape(shape)


def inverse(order: Integers) -> Indices:
    """Each row's place in `order`."""
    places = np.empty(len(order), np.intp)
    places[order] = np.arange(len(order))
    return places


def edges_of(sizes: Any) -> list[int]:
    """Where each of several runs starts, and where the last one ends."""
    return [0, *np.cumsum(sizes).tolist()]


def number_items(items: Sequence[Any]) -> tuple[list[Any], Indices]:
    """The distinct items in their order of appearance, and each item's place among them."""
    places: dict[Any, int] = defaultdict(count().__next__)
    numbers, found = np.empty(len(items), np.intp), map(places.__getitem__, items)
    # Ctrl-C is seen only between the batches.
    for part in batches(len(items), 1, CACHED):
        numbers[part] = np.fromiter(found, np.intp, part.stop - part.start)
    return list(places), numbers


def all_below(places: Any, count: int) -> bool:
    """Whether `places` are positions among `count` things."""
    return places.dtype.kind in "iu" and bool(((places >= 0) & (places < count)).all())
