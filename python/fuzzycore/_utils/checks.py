"""Checks of arrays and arguments, free of scikit-learn."""

import math
import numbers
import os
import sys
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .. import _core
from .messages import InputError, InputTypeError, OutOfMemoryError
from .require import require, require_type
from .types import Flags, Floats

DEGREE_RULE = "degrees must lie in [0, 1]"
# What long sums in float32 can leave, as in a cosine similarity, even if it is float64 by now.
_ROUNDING = 1e-5
# Making a union at each call would take longer than the test.
_NUMBERS, _PATHS = float | int | numbers.Real, str | bytes | os.PathLike


def is_sparse(values: object) -> bool:
    # Nobody holds a sparse matrix without having imported scipy.sparse, which is slow to load.
    sparse = sys.modules.get("scipy.sparse")
    return sparse is not None and bool(sparse.issparse(values))


def is_frame(values: object) -> bool:
    return hasattr(type(values), "columns")


def eager_frame(native: Any, name: str) -> Any:
    """A frame of any library as one of narwhals."""
    import narwhals as nw

    if isinstance(frame := nw.from_native(native), nw.LazyFrame):
        problem = "{argument} is a lazy frame."
        raise InputTypeError("wrong_type", problem, "Collect it first.", argument=name)
    return frame


def as_real_array(values: Any, name: str) -> NDArray[Any]:
    """As `as_array`, but refuses complex numbers."""
    array = values if type(values) is np.ndarray else as_array(values, name)
    if array.dtype.kind == "c":
        raise InputError(
            "not_numeric",
            "Complex data not supported: {argument} must hold real numbers.",
            argument=name,
        )
    return array


def as_floats(values: Any, name: str) -> Floats:
    """`values` as native float32 if they are float32, else float64. Masked entries become NaN."""
    array = as_real_array(values, name)
    require_type(array.dtype.kind not in "mMV", name, "hold numbers", array.dtype, "Convert it.")
    single = array.dtype.kind == "f" and array.dtype.itemsize == 4
    try:
        floats: Floats = array.astype(np.float32 if single else np.float64, copy=False)
    except (TypeError, ValueError) as error:
        refusal = InputTypeError if isinstance(error, TypeError) else InputError
        raise refusal(
            "not_numeric",
            "{argument} must hold numbers: {reason}",
            argument=name,
            reason=str(error),
        ) from None
    return floats if type(floats) is np.ndarray else np.asarray(np.ma.filled(floats, np.nan))


def as_array(values: Any, name: str) -> NDArray[Any]:
    """`values` as an array of their own type, masked if they are."""
    if values is None or isinstance(values, _PATHS):
        remedy = "If that is a file, load it first, with pandas.read_csv for example."
        require_type(False, name, "be an array of numbers", values, remedy * (values is not None))
    if is_sparse(values):
        raise InputTypeError(
            "sparse_input",
            "{argument} must be a dense array: sparse input is not supported here.",
            "Use {argument}.toarray().",
            argument=name,
        )
    if hasattr(type(values), "obs_names"):
        raise InputTypeError(
            "wrong_type",
            "{argument} is an AnnData object, not a matrix.",
            "Pass its .X, or an embedding such as .obsm['X_pca'].",
            argument=name,
        )
    if is_frame(values):
        return _frame_values(values, name)
    parts = values if isinstance(values, list | tuple) else [values]
    masked = np.ma.MaskedArray in set(map(type, parts)) or np.ma.isMaskedArray(values)
    try:
        return np.ma.asarray(values) if masked else np.asarray(values)
    except ValueError as error:
        raise InputError(
            "wrong_shape",
            "{argument} must be an array with rows of one length: {reason}",
            argument=name,
            reason=str(error),
        ) from None


def _frame_values(native: Any, name: str) -> NDArray[Any]:
    import narwhals as nw

    # pandas makes an array of numbers only of columns of numbers, and does it fastest itself.
    if nw.dependencies.is_pandas_dataframe(native):
        values = native.to_numpy()
        if values.dtype.kind in "biuf":
            return values
    frame = eager_frame(native, name)
    for column, dtype in frame.schema.items():
        if not (dtype.is_numeric() or dtype in (nw.Boolean, nw.Object)):
            raise InputError(
                "not_numeric",
                "{argument} must hold numbers, but its column {column!r} is {dtype}.",
                "Drop or encode that column.",
                argument=name,
                column=column,
                dtype=str(dtype),
            )
    values = frame.to_numpy()
    if values.dtype.kind in "biuf":
        return values
    typed = [column for column, dtype in frame.schema.items() if dtype != nw.Object]
    return frame.with_columns(
        frame.get_column(column).cast(nw.Float64) for column in typed
    ).to_numpy()


def as_degrees(values: Any, name: str) -> Floats:
    """`values` as floats, of any shape, after checking that all lie in [0, 1]."""
    return within_range(as_floats(values, name), name)


def within_range(
    values: Floats, name: str, top: float = 1.0, rule: str = DEGREE_RULE, n_jobs: int | None = 1
) -> Floats:
    """`values` in [0, top]: rounding is removed, in a copy, and anything more is refused."""
    if not _core.all_within(readable_in_place(values), top, n_jobs):
        values = without_rounding(values, top)
        check_range(values, name, top, rule, n_jobs)
    return values


def without_rounding(values: Floats, top: float = 1.0) -> Floats:
    """A copy, with the values that only rounding has put outside [0, top] moved to its ends."""
    near = (values >= -_ROUNDING) & (values <= top + _ROUNDING)
    return np.where(near, values.clip(0, top), values)


def nearest_degree(number: float) -> float:
    """`without_rounding` for one number."""
    return number if 0 <= number <= 1 else float(without_rounding(np.array(number)))


def check_range(
    values: Floats, name: str, top: float = 1.0, rule: str = DEGREE_RULE, n_jobs: int | None = 1
) -> None:
    """Refuse NaN and anything outside [0, top], naming the first such entry."""
    if (place := first_outside(values, top, n_jobs)) is not None:
        raise entry_error(name, place, values[place], rule)


def first_outside(values: Floats, top: float, n_jobs: int | None) -> tuple[int, ...] | None:
    """The place of the first entry that is NaN or outside [0, top]."""
    if _core.all_within(readable_in_place(values), top, n_jobs):
        return None
    return first_place(~((values >= 0) & (values <= top)))


def first_place(mask: Flags) -> tuple[int, ...]:
    return tuple(int(index) for index in np.unravel_index(mask.argmax(), mask.shape))


def entry_fields(name: str, place: tuple[int, ...], value: Any) -> dict[str, Any]:
    """The fields of a message about one entry of an array, which "{entry} is {value}" names."""
    row, column = (*place, None, None)[:2]
    return {"argument": name, "row": row, "column": column, "place": place, "value": value}


def entry_error(
    name: str,
    place: tuple[int, ...],
    value: Any,
    rule: str,
    remedy: str = "",
    kind: str = "out_of_range",
    **fields: Any,
) -> InputError:
    """The error "<name>[3, 7] is <value>; <rule>". `rule` and `remedy` are templates."""
    # A value that is not finite is hard to spot in a table, so its place is spelled out.
    where = " (row {row}, column {column!r})" * (kind == "not_finite" and len(place) == 2)
    problem = "{entry} is {value}" + where + "; " + rule + "."
    return InputError(kind, problem, remedy, **entry_fields(name, place, value) | fields)


def refuse_entries(
    wrong: Flags, values: Any, name: str, rule: str, remedy: str = "", **fields: Any
) -> None:
    """Raise the `entry_error` of the first of `values` that is `wrong`."""
    if wrong.any():
        place = first_place(wrong)
        raise entry_error(name, place, values[place], rule, remedy, **fields)


def refuse_infinity(table: Floats, name: str, columns: Sequence[Any] | None = None) -> None:
    """`columns` are the names of the table's columns, if it has any."""
    if (infinite := np.isinf(table)).any():
        place = first_place(infinite)
        rule, remedy = "infinity is not allowed", "Use NaN for a missing value."
        column = columns[place[1]] if columns else place[1]
        raise entry_error(name, place, table[place], rule, remedy, "not_finite", column=column)


def readable_in_place(values: Floats) -> Floats:
    """`values` itself if a kernel can read it, in C or Fortran order, else a copy."""
    flags = values.flags
    return values if flags.forc and flags.aligned else np.array(values, order="C")


def is_integer(value: Any) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def check_integer(value: Any, name: str, least: int, most: int = sys.maxsize) -> int:
    if type(value) is int and least <= value <= most:
        return value
    require_type(is_integer(value), name, "be a whole number", value)
    require(value >= least, name, "be at least {least}", value, least=least)
    require(value <= most, name, "be at most {most:,}", value, most=most)
    return int(value)


def check_optional_integer(value: Any, name: str, least: int) -> int | None:
    return None if value is None else check_integer(value, name, least)


def is_auto(value: Any) -> bool:
    """For an argument that may be an array, which == would compare entry by entry."""
    return isinstance(value, str) and value == "auto"


def check_flag(value: Any, name: str) -> bool:
    require_type(isinstance(value, bool | np.bool_), name, "be True or False", value)
    return bool(value)


def check_number(value: Any, name: str) -> float:
    """`value` as a finite float."""
    is_number = isinstance(value, _NUMBERS) and not isinstance(value, bool)
    require_type(is_number, name, "be a number", value)
    is_finite = abs(value) < 2**1023 if isinstance(value, int) else math.isfinite(value)
    require(is_finite, name, "be finite", value, kind="not_finite")
    return float(value)


def check_degree(value: Any, name: str) -> float:
    """`value` as a float in [0, 1]: rounding is removed, and anything more is refused."""
    degree = nearest_degree(check_number(value, name))
    require(0 <= degree <= 1, name, "lie in [0, 1]", value)
    return degree


def check_positive(value: Any, name: str) -> float:
    require(check_number(value, name) > 0, name, "be greater than 0", value)
    return float(value)


def check_not_negative(value: Any, name: str, remedy: str = "") -> float:
    require(check_number(value, name) >= 0, name, "not be negative", value, remedy)
    return float(value)


def check_choice(value: Any, name: str, choices: Collection[str]) -> str:
    if not (isinstance(value, str) and value in choices):
        raise InputError(
            "unknown_choice",
            "{argument} must be one of {choices}; got {value!r}.",
            argument=name,
            value=value,
            choices=", ".join(map(repr, choices)),
        )
    return value


def check_n_jobs(n_jobs: Any) -> int | None:
    if (threads := check_optional_integer(n_jobs, "n_jobs", -sys.maxsize)) == 0:
        remedy = "Use 1 for one thread, or None or -1 for every core."
        raise InputError(
            "out_of_range", "{argument} cannot be 0.", remedy, argument="n_jobs", value=0
        )
    return threads


def allocate(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """An untouched array for a kernel to fill."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    # A system that overcommits grants any size, and kills the process once it is filled.
    if size > _MEMORY:
        problem = (
            "A result of shape {value} needs {size:,.1f} GiB, and this machine has {most:,.1f} GiB."
        )
        raise OutOfMemoryError(
            "too_large", problem, value=shape, size=size / 2**30, most=_MEMORY / 2**30
        )
    return np.empty(shape, dtype)


_MEMORY = (
    math.inf
    if sys.platform == "win32"  # which does not overcommit
    else os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
)
