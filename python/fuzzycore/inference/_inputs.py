"""The values of a system's inputs, from a dict, a frame or an array, and the kernel's call."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._core.inference import Program
from .._utils.checks import allocate, as_floats, check_n_jobs, first_place, is_frame
from .._utils.messages import InputError
from .._utils.require import require_shape
from .._utils.types import Doubles
from ._names import nearest_name

_NUMBERS = {float, int, np.float64}


class Columns(NamedTuple):
    """For each input, a flat array and the step between rows; and the shape of a result."""

    columns: list[tuple[Doubles, int]]
    shape: tuple[int, ...]


def as_row(given: Any, names: Sequence[str]) -> list[float] | None:
    """One row of plain numbers, which needs no arrays. None for anything else."""
    if type(given) is dict:
        row: list[Any] = list(map(given.get, names))
    elif len(names) > 1 and type(given) in (list, tuple, np.ndarray):
        if getattr(given, "ndim", 1) != 1 or len(given) != len(names):
            return None
        row = list(given)
    else:
        return None
    return row if _NUMBERS.issuperset(map(type, row)) else None


def as_columns(given: Any, names: Sequence[str]) -> Columns:
    if is_frame(given):
        import narwhals as nw

        frame = nw.from_native(given, eager_only=True)
        # As for any array, columns that have only pandas' numbers are taken in order.
        if frame.columns != list(range(len(names))):
            _check_keys(frame.columns, names)
            given = {name: frame.get_column(name).to_numpy() for name in names}
    elif hasattr(given, "to_dict") and any(name in given for name in names):
        given = given.to_dict()
    elif isinstance(given, np.ndarray) and given.dtype.names:
        given = {name: given[name] for name in given.dtype.names}
    if isinstance(given, Mapping):
        _check_keys(given, names)
        return _broadcast({name: as_floats(given[name], name) for name in names})
    table = as_floats(given, "X")
    if len(names) == 1 and table.ndim < 2:
        table = table[..., None]
    rule = "have one column for each of the inputs: {names:.300}"
    require_shape(table.shape[-1:] == (len(names),), "X", rule, table.shape, names=", ".join(names))
    if table.flags.f_contiguous or table.size == 0:
        return _broadcast({name: table[..., at] for at, name in enumerate(names)})
    flat = np.ascontiguousarray(table, np.float64).ravel()
    return Columns([(flat[at:], len(names)) for at in range(len(names))], table.shape[:-1])


def _check_keys(keys: Any, names: Sequence[str]) -> None:
    for name in names:
        if name not in keys:
            nearest = nearest_name(name, [key for key in keys if key not in names])
            raise InputError(
                "missing_column",
                "{@X} has no values for the input {column!r}.",
                "Is it the one named {nearest!r}?" if nearest else "The inputs are: {names:.300}.",
                column=name,
                nearest=nearest,
                names=", ".join(names),
            )


def _broadcast(arrays: dict[str, Any]) -> Columns:
    try:
        shape = np.broadcast_shapes(*{values.shape for values in arrays.values()})
    except ValueError:
        shapes = ", ".join(f"{name} has {values.shape}" for name, values in arrays.items())
        raise InputError(
            "wrong_shape", "The inputs' shapes do not match: {shapes:.300}.", shapes=shapes
        ) from None
    columns = []
    for values in arrays.values():
        whole = values if values.size == 1 else np.broadcast_to(values, shape)
        columns.append((np.ascontiguousarray(whole, np.float64).ravel(), int(values.size != 1)))
    return Columns(columns, shape)


def run(
    program: Program, given: Any, names: Sequence[str], n_outputs: int, n_jobs: int | None = None
) -> tuple[Doubles, int]:
    """The results, with the outputs in the first axis, and the number of rows without a rule."""
    columns, shape = as_columns(given, names)
    rows = math.prod(shape)
    out = allocate((n_outputs, rows), np.float64)
    unfired, infinite = program.evaluate(columns, rows, out, check_n_jobs(n_jobs))
    if infinite:
        for at, (values, step) in enumerate(columns):
            if (is_infinite := np.isinf(values[:: step or 1])).any():
                raise InputError(
                    "not_finite",
                    "Row {row} has an infinite value in column {at}, the input {column!r}.",
                    "Use NaN for a missing value.",
                    column=names[at],
                    at=at,
                    row=first_place(is_infinite)[0],
                )
    return out.reshape(n_outputs, *shape), unfired
