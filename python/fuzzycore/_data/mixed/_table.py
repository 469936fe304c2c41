"""Arrays, lists and frames, as columns that keep their own types."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._utils.checks import as_real_array, eager_frame, is_frame
from ..._utils.require import require, require_type
from ..inputs import check_table_shape
from ._columns import Column


class MixedTable(NamedTuple):
    """A table of checked shape: one `array` if its columns share a type, else `series`."""

    name: str
    shape: tuple[int, int]
    # A frame's column names. Those of pandas need not be text.
    names: tuple[Hashable, ...] | None
    array: NDArray[Any] | None = None
    series: tuple[Column, ...] = ()

    def column(self, index: int) -> Column:
        return self.series[index] if self.array is None else self.array[:, index]

    def fields(self, index: int) -> dict[str, Any]:
        """The fields of a message about one column."""
        return {"argument": self.name, "column": index if self.names is None else self.names[index]}

    def describe(self, index: int) -> str:
        return "Column {column!r} of {argument}".format(**self.fields(index))


def read_table(X: Any, name: str = "X") -> MixedTable:
    """`X` as a table with at least one row and one column. Its values are not looked at."""
    if isinstance(X, MixedTable):
        return X
    if not (is_frame(X) or hasattr(type(X), "collect")):
        array = plain_array(X, name)
        return MixedTable(name, check_table_shape(array.shape, name), None, array)

    import narwhals as nw

    if nw.dependencies.is_pandas_dataframe(X):
        shape, names = check_table_shape(X.shape, name), tuple(X.columns.tolist())
        if all(isinstance(dtype, np.dtype) and dtype.kind == "f" for dtype in X.dtypes):
            return MixedTable(name, shape, names, X.to_numpy())
        return MixedTable(
            name, shape, names, series=tuple(as_column(s, name) for _, s in X.items())
        )
    frame = eager_frame(X, name)
    series = tuple(as_column(column, name) for column in frame.iter_columns())
    return MixedTable(
        name, check_table_shape(frame.shape, name), tuple(frame.columns), series=series
    )


def as_column(series: Any, name: str) -> Column:
    """A series of pandas, polars or Arrow, in the form that is fastest to read."""
    import narwhals as nw

    if isinstance(getattr(series, "dtype", None), np.dtype):
        return plain_array(series.to_numpy(), name)
    column = nw.from_native(series, series_only=True)
    if column.dtype.is_nested():
        rule, remedy = "hold one number or category per cell", "Drop or flatten column {column!r}."
        require(False, name, rule, column.dtype, remedy, "wrong_type", column=column.name)
    if column.dtype in (nw.Object, nw.Unknown, nw.Time):
        return np.fromiter(column.to_list(), object, len(column))
    return column


def plain_array(values: Any, name: str) -> NDArray[Any]:
    """An array in which each entry of a list keeps its type."""
    array = as_real_array(values, name)
    remedy = "Make a data frame of it first."
    require_type(array.dtype.kind != "V", name, "not be a structured array", array.dtype, remedy)
    if isinstance(values, list | tuple) and not np.ma.isMaskedArray(array):
        # numpy turns numbers into strings or durations beside one, and booleans into numbers.
        first = values[0] if array.ndim == 2 else ()
        coerced = "USm" if isinstance(first, list | tuple) else "US"
        if array.dtype.kind in coerced or any(isinstance(item, bool | np.bool_) for item in first):
            return np.array(values, object)
    if isinstance(array, np.ma.MaskedArray):
        return np.ma.array(np.asarray(array.data), mask=array.mask)
    return array
