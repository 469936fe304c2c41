"""The common refusals. Each fills in the fields of its error.

A `rule` or a `remedy` is a template, as in `Message`. It is a literal, and `fields` fill it.
"""

from collections import Counter
from collections.abc import Collection, Hashable
from typing import Any

from .messages import InputError, InputTypeError


def require(
    holds: object,
    name: str,
    rule: str,
    value: Any,
    remedy: str = "",
    kind: str = "out_of_range",
    **fields: Any,
) -> None:
    """Unless the rule `holds`, refuse with "<name> must <rule>, got <value>"."""
    if not holds:
        error = InputTypeError if kind == "wrong_type" else InputError
        problem = "{argument} must " + rule + ", got {value!r:.80}."
        raise error(kind, problem, remedy, argument=name, value=value, **fields)


def require_type(holds: object, name: str, rule: str, value: Any, remedy: str = "") -> None:
    require(holds, name, rule, value, remedy, "wrong_type")


def require_shape(
    holds: object, name: str, rule: str, shape: tuple[int, ...], remedy: str = "", **fields: Any
) -> None:
    """Unless the rule `holds`, refuse with "<name> must <rule>; got shape <shape>"."""
    if not holds:
        problem = "{argument} must " + rule + "; got shape {value}."
        raise InputError("wrong_shape", problem, remedy, argument=name, value=shape, **fields)


def require_one_per(thing: str, values: Any, name: str, count: int) -> None:
    """`values` must be flat, with one entry per row, column or other `thing`."""
    rule = "have one value per {thing}, shape ({count},)"
    require_shape(values.shape == (count,), name, rule, values.shape, thing=thing, count=count)


def require_at_most(count: int, most: int, name: str, things: str, remedy: str = "") -> None:
    if count > most:
        problem = "{argument} has {value:,} {things}; the limit is {most:,}."
        raise InputError(
            "too_large", problem, remedy, argument=name, value=count, most=most, things=things
        )


def require_distinct(names: Collection[Hashable], noun: str) -> None:
    if len(set(names)) < len(names):
        [(name, count)] = Counter(names).most_common(1)
        problem = "{noun} {value!r:.80} appears {count} times; names must be distinct."
        raise InputError("repeated_name", problem, value=name, noun=noun, count=count)
