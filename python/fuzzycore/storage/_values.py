"""Python values as JSON and back. Every JSON object is one tagged value."""

import datetime
import decimal
import math
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._utils.messages import InputTypeError, MalformedError
from ._checks import check_part
from ._parts import assemble, fields_of, name_of

# By the identity of each array: its number in the file, and itself.
Arrays = dict[int, tuple[int, NDArray[Any]]]

# Labels of categories, columns and classes: each type, its text, and the way back.
_LABELS: dict[str, tuple[type, Callable[[Any], str], Callable[[str], Any]]] = {
    "datetime": (datetime.datetime, datetime.datetime.isoformat, datetime.datetime.fromisoformat),
    "date": (datetime.date, datetime.date.isoformat, datetime.date.fromisoformat),
    "time": (datetime.time, datetime.time.isoformat, datetime.time.fromisoformat),
    "microseconds": (
        datetime.timedelta,
        lambda span: str(span // datetime.timedelta.resolution),
        lambda text: int(text) * datetime.timedelta.resolution,
    ),
    "decimal": (decimal.Decimal, str, decimal.Decimal),
    "bytes": (bytes, bytes.hex, bytes.fromhex),
}


def encode(value: Any, arrays: Arrays, place: str) -> Any:
    """`value` as JSON. Its arrays go into `arrays`, each once. `place` names it in a refusal."""
    kind, pandas = type(value), sys.modules.get("pandas")

    def each(items: Any) -> list[Any]:
        return [encode(item, arrays, place) for item in items]

    if value is None or kind in (bool, int, str):
        return value
    if kind is float:
        return value if math.isfinite(value) else {"float": repr(value)}
    if kind in (list, range):
        return each(value)
    if kind is tuple:
        return {"tuple": each(value)}
    if kind in (set, frozenset):
        return {"set": each(sorted(value, key=repr))}
    if name := name_of(kind):
        fields = fields_of(value).items()
        return {"part": [name, {key: encode(one, arrays, f"{place}.{key}") for key, one in fields}]}
    if isinstance(value, dict) or (pandas and isinstance(value, pandas.Series)):
        return {"dict": [each(pair) for pair in value.items()]}
    if isinstance(value, np.generic):
        if value.dtype.kind in "biufmM":
            return {"scalar": [value.dtype.str, value.tobytes().hex()]}
        return encode(value.item(), arrays, place)
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufmMSU":
        return {"array": arrays.setdefault(id(value), (len(arrays), value))[0]}
    if isinstance(value, np.ndarray):
        return {"objects": [list(value.shape), *each(value.ravel().tolist())]}
    if pandas and isinstance(value, pandas.Interval):
        return {"interval": each([value.left, value.right, value.closed])}
    if pandas and isinstance(value, pandas.Period):
        return {"period": [value.ordinal, value.freqstr]}
    for tag, (label, write, _) in _LABELS.items():
        if isinstance(value, label):
            return {tag: write(value)}
    if hasattr(kind, "__array__"):
        return encode(np.asarray(value), arrays, place)
    problem = "{place} is a {value}, which is no part of fuzzycore that a model file can hold."
    remedy = "Save each fuzzycore estimator by itself, and give operators by their names."
    value = f"{kind.__module__}.{kind.__qualname__}"
    raise InputTypeError(
        "foreign_part", problem, remedy, argument="model", value=value, place=place
    )


def decode(stored: Any, arrays: list[NDArray[Any]]) -> Any:
    """The value that `encode` wrote."""
    if isinstance(stored, list):
        return [decode(item, arrays) for item in stored]
    if not isinstance(stored, dict):
        return stored
    ((tag, content),) = stored.items()
    if tag == "part":
        name, fields = content
        part = assemble(name, {key: decode(one, arrays) for key, one in fields.items()})
        check_part(name, part)
        return part
    if isinstance(content, dict):  # One large array could otherwise be unpacked many times.
        raise MalformedError(f"{tag!r} holds another tagged value")
    content = decode(content, arrays)
    match tag:
        case "array":
            return arrays[content]
        case "scalar":
            return np.frombuffer(bytes.fromhex(content[1]), content[0])[0]
        case "objects":
            return np.fromiter(content[1:], object, len(content) - 1).reshape(content[0])
        case "float" | "tuple" | "set" | "dict":
            return {"float": float, "tuple": tuple, "set": frozenset, "dict": dict}[tag](content)
        case "interval" | "period":
            import pandas as pd

            is_period = tag == "period"
            return (
                pd.Period(ordinal=content[0], freq=content[1])
                if is_period
                else pd.Interval(*content)
            )
    return _LABELS[tag][2](content)
