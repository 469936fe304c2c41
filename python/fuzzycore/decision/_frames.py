"""Data frames in and out. narwhals and pandas load only when a frame is met or asked for."""

import sys
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._utils.checks import as_array, eager_frame
from .._utils.require import require_distinct

Names = Sequence[Hashable]

# The column that names the alternatives, for frames that have no index.
LABEL_COLUMN = "alternative"
_SUFFIXES = {3: ("l", "m", "u"), 4: ("l", "m1", "m2", "u")}


class Layout(NamedTuple):
    """A frame's library and axes, which results keep with their names and types.

    `rows` is a pandas index, or another library's column of labels. `columns` is for pandas alone.
    """

    library: str
    rows: Any = None
    columns: Any = None


class Frame(NamedTuple):
    """`cells` is an array of numbers with the frame's shape, or else a list of its columns."""

    cells: Any
    labels: Names | None
    criteria: Names
    layout: Layout

    def columns(self) -> list[list[Any]]:
        return self.cells.T.tolist() if isinstance(self.cells, np.ndarray) else list(self.cells)

    def row(self, at: int) -> list[Any]:
        if isinstance(self.cells, np.ndarray):
            return self.cells[at].tolist()
        return [column[at] for column in self.cells]


def is_pandas(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def read_frame(native: Any) -> Frame:
    if isinstance(native, Frame):
        return native
    return _read_pandas(native) if is_pandas(native) else _read_other(native)


def make_frame(
    columns: dict[Any, Any], labels: Names | None, layout: Layout | None, title: str = LABEL_COLUMN
) -> Any:
    """A frame of the layout's library, or of pandas. `labels` serve if it has no `rows`."""
    library, rows, _ = layout or Layout("pandas")
    if library == "pandas":
        import pandas as pd

        return pd.DataFrame(columns, index=labels if rows is None else rows.copy())
    import narwhals as nw

    named = {} if labels is None else {title: list(labels) if rows is None else rows}
    backend = nw.Implementation(library).to_native_namespace()
    return nw.from_dict(named | columns, backend=backend).to_native()


def criterion_frame(
    columns: dict[Any, Any], names: Names, layout: Layout | None, title: str = "criterion"
) -> Any:
    """A frame of the layout's library whose rows are not the alternatives."""
    return make_frame(columns, names, layout and Layout(layout.library), title)


def vertex_columns(columns: Mapping[Any, Any]) -> dict[Any, Any]:
    """Arrays of shape (vertices, rows) as a column per vertex, or as one if they are crisp."""
    flat = {}
    for name, values in columns.items():
        if getattr(values, "ndim", 1) == 1:
            flat[name] = values
        elif (values == values[0]).all():
            flat[name] = values[0]
        else:
            names = (f"{name}_{suffix}" for suffix in _SUFFIXES[len(values)])
            flat.update(zip(names, values, strict=True))
    return flat


def _read_pandas(frame: Any) -> Frame:
    # Not through narwhals, which takes longer to wrap a small frame than TOPSIS takes to rank it.
    criteria = frame.columns.tolist()
    require_distinct(criteria, "criterion")
    if LABEL_COLUMN in criteria:
        return _read_pandas(frame.set_index(LABEL_COLUMN))
    values = frame.to_numpy()
    if values.dtype.kind not in "biuf":
        values = frame.astype(object).to_numpy() if values.dtype != object else values
        values = values.T.tolist()
    # Views, as an index can be renamed in place.
    layout = Layout("pandas", frame.index.view(), frame.columns.view())
    return Frame(values, tuple(frame.index.tolist()), tuple(criteria), layout)


def _read_other(native: Any) -> Frame:
    frame = eager_frame(native, "matrix")
    labels, layout = None, Layout(frame.implementation.value)
    if LABEL_COLUMN in frame.columns:
        rows = frame.get_column(LABEL_COLUMN)
        labels, layout = tuple(rows.to_list()), layout._replace(rows=rows.to_native())
        frame = frame.drop(LABEL_COLUMN)
    cells: Any
    if not frame.columns:
        cells = np.empty((0, 0))
    elif all(dtype.is_numeric() for dtype in frame.schema.values()):
        cells = as_array(frame.to_native(), "matrix")
    else:
        cells = [column.to_list() for column in frame.iter_columns()]
    return Frame(cells, labels, tuple(frame.columns), layout)
