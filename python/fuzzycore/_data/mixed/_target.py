"""The column to predict, as classes or as numbers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._utils.checks import is_frame
from ..._utils.messages import InputError
from ..._utils.require import require, require_shape
from ..._utils.types import Doubles, Flags, Indices
from ._columns import Column, as_numbers, factorize, is_nominal
from ._table import as_column, plain_array, read_table


def read_target(y: Any, n_samples: int) -> Column:
    """`y` as one column of `n_samples` entries."""
    if y is None:
        raise InputError(
            "no_target", "This requires y to be passed, but the target y is None.", argument="y"
        )
    shape: tuple[int, ...]
    if is_frame(y):
        table = read_table(y, "y")
        column, shape = table.column(0), table.shape
    elif _is_series(y):
        column = as_column(y, "y")
        shape = len(column), 1
    else:
        array = plain_array(y, "y")
        column, shape = array.reshape(-1), (*array.shape, 1) if array.ndim == 1 else array.shape
    require_shape(shape[1:] == (1,), "y", "be a 1d array with one target per row", shape)
    if shape[0] != n_samples:
        raise InputError(
            "wrong_shape",
            "{@X} and {argument} have inconsistent numbers of samples: {rows} and {value}.",
            argument="y",
            value=shape[0],
            rows=n_samples,
        )
    return column


def _is_series(y: Any) -> bool:
    if not hasattr(type(y), "to_numpy"):
        return False
    import narwhals as nw

    return nw.dependencies.is_into_series(y)


def target_classes(column: Column) -> tuple[NDArray[Any], Indices]:
    """The sorted classes, and each row's place among them."""
    labels, codes = factorize(column, "y")
    _refuse(codes < 0, "missing (NaN)")
    if np.inf in labels[-1:] or -np.inf in labels[:1]:
        raise InputError(
            "not_finite", "{argument} holds infinity, which is not a class.", argument="y"
        )
    if isinstance(column, np.ndarray) and column.dtype.kind != "O":
        return np.array(labels, column.dtype), codes
    if all(isinstance(label, int | float) for label in labels):
        return np.array(labels), codes
    return np.fromiter(labels, object, len(labels)), codes


def target_numbers(column: Column) -> Doubles:
    if is_nominal(column):
        labels, codes = target_classes(column)
        require(
            labels.dtype.kind in "biuf",
            "y",
            "hold numbers",
            labels.tolist()[-1],
            kind="not_numeric",
        )
        return labels.astype(np.float64)[codes]
    values = as_numbers(column)
    _refuse(np.isnan(values), "missing (NaN)")
    _refuse(np.isinf(values), "infinity")
    return values


def _refuse(rows: Flags, what: str) -> None:
    if rows.any():
        raise InputError(
            "missing_target",
            "{entry} is {what}.",
            "Drop the rows that have no target.",
            argument="y",
            row=int(rows.argmax()),
            what=what,
        )
