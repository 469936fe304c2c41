"""Checks of the lists and plain values that schemes are made of."""

import numbers
from collections.abc import Iterable, Mapping
from typing import Any

from .._utils.checks import nearest_degree
from .._utils.require import require, require_type


def as_list(items: Any, name: str) -> list[Any]:
    unordered = isinstance(items, str | bytes | Mapping | set | frozenset)
    require_type(isinstance(items, Iterable) and not unordered, name, "be a list", items)
    return list(items)


def as_degree(value: Any, name: str) -> float:
    """As `check_degree`, but True is 1, and what is no number is out of range."""
    degree = nearest_degree(float(value)) if isinstance(value, float | int | numbers.Real) else -1
    require(0 <= degree <= 1, name, "be a degree in [0, 1]", value)
    return degree
