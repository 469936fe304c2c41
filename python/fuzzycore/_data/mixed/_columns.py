"""One column of any library, as numbers or as categories."""

import numbers
from collections.abc import Hashable
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._utils.indices import number_items
from ..._utils.messages import InputTypeError
from ..._utils.types import Doubles, Indices
from ._times import Time, TimeKind, array_seconds, kind_of_time, seconds

# A numpy array, masked or not, or a narwhals series.
Column: TypeAlias = Any

# Up to this many values can all differ by chance, or be the labels of classes.
FEW_VALUES = 20
_MISSING_TYPES = {"NoneType", "NAType", "NaTType", "MaskedConstant"}


def is_nominal(column: Column) -> bool:
    """Whether the column's type makes it nominal: anything but numbers, dates and durations."""
    if not isinstance(column, np.ndarray):
        return not (column.dtype.is_numeric() or column.dtype.is_temporal())
    if column.dtype.kind != "O":
        return column.dtype.kind not in "iufmM"
    kinds = set(map(type, column.tolist()))
    return bool in kinds or not all(
        kind.__name__ in _MISSING_TYPES or issubclass(kind, numbers.Real | Decimal | Time)
        for kind in kinds
    )


def is_categorical(column: Column) -> bool:
    """Whether the column's type declares categories, where text merely may hold them."""
    if isinstance(column, np.ndarray):
        return False
    import narwhals as nw

    return column.dtype in (nw.Categorical, nw.Enum)


def declared_order(column: Column) -> list[Hashable] | None:
    """The categories of an ordered categorical column, from the least to the greatest."""
    if not is_categorical(column):
        return None
    native = column.to_native()
    if column.implementation.is_polars():
        return list(getattr(column.dtype, "categories", ())) or None
    if column.implementation.is_pyarrow():
        return native.combine_chunks().dictionary.to_pylist() if native.type.ordered else None
    return native.cat.categories.tolist() if hasattr(native, "cat") and native.cat.ordered else None


def as_numbers(column: Column) -> Doubles:
    """A column that is not nominal, with NaN where it is missing. Times are in seconds."""
    if not isinstance(column, np.ndarray):
        import narwhals as nw

        if column.dtype == nw.Duration:
            return as_numbers(column.to_numpy())
        if column.dtype.is_temporal():
            return as_numbers(column.dt.timestamp("us")) / 1e6
        return column.cast(nw.Float64).to_numpy()
    if column.dtype.kind == "O":
        items = column.tolist()
        kinds = set(map(type, items))
        markers = {kind for kind in kinds if kind.__name__ in _MISSING_TYPES}
        items = [np.nan if type(item) in markers else item for item in items]
        if any(issubclass(kind, Time) for kind in kinds - markers):
            items = [seconds(item) if isinstance(item, Time) else item for item in items]
        return np.array(items, np.float64)
    if column.dtype.kind in "mM":
        column = array_seconds(column)
    return np.ma.filled(column.astype(np.float64, copy=False), np.nan)


def time_kind(column: Column) -> TimeKind | None:
    """What the numbers of a column that is not nominal stand for, if they are times."""
    if not isinstance(column, np.ndarray):
        import narwhals as nw

        if not column.dtype.is_temporal():
            return None
        if column.dtype == nw.Duration:
            return "duration"
        return "zoned" if getattr(column.dtype, "time_zone", None) else "date"
    if column.dtype.kind not in "mMO":
        return None
    return kind_of_time(next((item for item in column if not is_missing(item)), None))


def factorize(column: Column, name: str) -> tuple[list[Hashable], Indices]:
    """The distinct values in ascending order, and each row's place among them: -1 if missing."""
    try:
        values, codes = _distinct(column)
        present = [place for place, value in enumerate(values) if not is_missing(value)]
    except TypeError as error:
        raise InputTypeError(
            "wrong_type",
            "{where} holds something that is not a category ({reason}): "
            "each entry of the argument must be a string or a number.",
            where=name,
            reason=str(error),
        ) from None
    labels = [as_python(value) for value in values]
    try:
        present.sort(key=labels.__getitem__)
    except TypeError:
        present.sort(key=lambda place: (str(labels[place]), type(labels[place]).__name__))
    # The extra place at the end is the one that -1 reads.
    ranks = np.full(len(values) + 1, -1, np.intp)
    ranks[present] = np.arange(len(present))
    return [labels[place] for place in present], ranks[codes]


def is_missing(value: Any) -> bool:
    """Whether `value` is any library's mark of a missing value. An array of them is not."""
    if type(value).__name__ in _MISSING_TYPES:
        return True
    return (unequal := value != value) is True or unequal is np.True_


def as_python(value: Any) -> Any:
    """A numpy scalar as Python's own. Anything else as it is."""
    return value.item() if isinstance(value, np.generic) else value


def _distinct(column: Column) -> tuple[list[Any], NDArray[Any]]:
    """Values in any order, missing ones perhaps among them, by each library's own hashing."""
    if isinstance(column, np.ndarray):
        return _distinct_in_array(column)
    native = column.to_native()
    if column.implementation.is_polars():
        values = native.drop_nulls().unique()
        if values.is_empty():
            return [], np.full(len(native), -1)
        codes = native.replace_strict(values, np.arange(len(values)), default=-1)
        return values.to_list(), codes.to_numpy()
    if column.implementation.is_pyarrow():
        plain = native.cast(getattr(native.type, "value_type", native.type))
        coded = plain.dictionary_encode().combine_chunks()
        return coded.dictionary.to_pylist(), coded.indices.fill_null(-1).to_numpy()
    codes, values = native.factorize()
    return values.tolist(), codes


def _distinct_in_array(column: NDArray[Any]) -> tuple[list[Any], NDArray[Any]]:
    if column.dtype.kind in "biufmM":
        if not np.ma.isMaskedArray(column):
            values, codes = np.unique(column, return_inverse=True)
        else:
            seen, codes = ~np.ma.getmaskarray(column), np.full(len(column), -1)
            values, codes[seen] = np.unique(np.ma.getdata(column)[seen], return_inverse=True)
        return _as_labels(values), codes
    return number_items(column.tolist())


def _as_labels(values: NDArray[Any]) -> list[Any]:
    if values.dtype.kind in "mM" and np.datetime_data(values.dtype)[0] == "ns":
        # numpy lists these as integers, which the same times in another unit would not equal.
        coarse = values.astype(f"{values.dtype.kind}8[us]")
        values = np.where(coarse == values, coarse.astype(object), values.astype(object))
    return values.tolist()
