"""The range of each column, and refusals of values that no distance can take."""

import math

import numpy as np

from .. import _core
from .._utils.checks import entry_error, entry_fields, first_place
from .._utils.messages import InputError
from .._utils.types import Doubles
from .rows import Data, Rows


def finite_ranges(data: Data, n_jobs: int | None, advice: str = "") -> tuple[Doubles, Doubles]:
    """Each column's least and greatest value. Refuses infinity and, unless missing values are
    allowed, NaN. `advice` is a template that is added to the remedy for NaN."""

    def ranges_of(rows: Rows, n_jobs: int | None) -> tuple[Doubles, Doubles]:
        if (ranges := _core.ranges(rows, n_jobs)) is None:
            raise _unusable_value(rows, advice)
        return ranges

    return data.reduce(
        ranges_of, lambda a, b: (np.minimum(a[0], b[0]), np.maximum(a[1], b[1])), n_jobs
    )


def _unusable_value(rows: Rows, advice: str) -> InputError:
    values = rows.values
    unusable = np.isinf(values) if rows.transform.partial else ~np.isfinite(values)
    if not unusable.any():
        row = rows.first + int(np.isnan(values).all(axis=1).argmax())
        return InputError(
            "empty_row",
            "Row {row} of {argument} has every value missing, so it cannot be clustered.",
            "Drop that row.",
            argument="X",
            row=row,
        )
    row, column = first_place(unusable)
    place, value = (rows.first + row, column), values[row, column]
    rule, remedy = "values must be finite, or NaN where they are missing", ""
    if not rows.transform.partial:
        rule = "values must be finite, and not masked"
        remedy = "Drop or impute such rows first." + (advice if np.isnan(value) else "")
    return entry_error("X", place, value, rule, remedy, "not_finite")


def check_row_scaling(data: Data, row_scaling: str | None) -> None:
    """Refuse a row that has weight but no direction to compare."""
    if row_scaling is not None:
        data.reduce(lambda rows, _: _check_directions(rows, row_scaling), lambda *_: None, 1)


def _check_directions(rows: Rows, row_scaling: str) -> None:
    values, standard = rows.values, row_scaling == "standard"
    if rows.transform.partial:
        level = np.fmin.reduce(values, axis=1, keepdims=True)
        flat = np.flatnonzero(np.fmax.reduce(values, axis=1) == level[:, 0])
    else:
        level = values[:, :1] if standard else np.zeros((len(values), 1))
        suspects = np.flatnonzero(values[:, -1] == level[:, 0])
        flat = suspects[(values[suspects] == level[suspects]).all(axis=1)]
    flat = flat[rows.relative_weights()[flat] > 0]
    if flat.size:
        raise InputError(
            "constant_row",
            "Row {row} of {argument} is flat: every value is {value}, so it has no {measure} with "
            "other rows.",
            "Drop it, or use another metric.",
            argument="X",
            row=rows.first + int(flat[0]),
            value=level[flat[0], 0],
            measure="correlation" if standard else "angle",
        )


def check_resolution(data: Data, reach: Doubles, ratio: float = 1e23) -> None:
    """Refuse a value so far out that, scaled to fit, the other rows' differences would vanish."""
    # float32 needs this limit. In float64 a value so far out is a fill value too, such as -3.4e38.
    if reach.max() >= math.sqrt(ratio):
        data.reduce(lambda rows, _: _check_gaps(rows, reach, ratio), lambda *_: None, 1)


def _check_gaps(rows: Rows, reach: Doubles, ratio: float) -> None:
    values, weighted = rows.values, np.flatnonzero(rows.relative_weights())
    halves = np.unique(np.nan_to_num(values[weighted[:: 1 + len(weighted) // 2048]]) / 2, axis=0)
    gaps = np.sort(np.abs(np.diff(halves, axis=0)).max(axis=1))
    least = float(reach.max()) / ratio
    if gaps.size and float(gaps[(gaps.size - 1) // 2]) < least:
        column = int(reach.argmax())
        row = int(weighted[np.abs(np.nan_to_num(values[weighted, column])).argmax()])
        # Another block may be the one that holds it.
        if abs(values[row, column]) >= reach[column] / 4:
            raise InputError(
                "too_far",
                "{entry} is {value}, too far from the other {@rows} for {dtype} to tell "
                "them apart.",
                "If it stands for no data, drop such rows.",
                dtype=values.dtype,
                **entry_fields("X", (rows.first + row, column), values[row, column]),
            )
