"""A table with its weights, in memory or in Dask blocks, from what the user gave."""

import sys
from typing import Any

import numpy as np

from .._utils.checks import DEGREE_RULE, as_degrees, entry_error, without_rounding
from .._utils.require import require_one_per
from .blocks import Blocks, is_dask, with_known_chunks
from .inputs import WEIGHT_RULE, as_dense_or_sparse, as_weights, check_table_shape
from .rows import Data, Rows


def as_values(X: Any) -> Any:
    """A matrix that is not empty: of floats, a `SparseTable` or a Dask array."""
    frames = sys.modules.get("dask.dataframe")
    if frames is not None and isinstance(X, frames.DataFrame):
        X = X.to_dask_array(lengths=True)
    if not is_dask(X):
        return as_dense_or_sparse(X)
    X = with_known_chunks(X)
    check_table_shape(X.shape)
    return X


def as_data(values: Any, sample_weight: Any) -> Data:
    if is_dask(values):
        return weighted(Blocks.of(values), sample_weight)
    return Rows.of(values, as_weights(sample_weight, len(values)))


def weighted(data: Data, weights: Any) -> Data:
    """`data` with these weights in place of its own."""
    if isinstance(data, Rows):
        return Rows.of(data.values, as_weights(weights, len(data.values))).within(data.transform)
    if weights is None:
        return data
    if is_dask(weights):
        weights, unit = _lazy_column(weights, "sample_weight", data, np.inf, WEIGHT_RULE)
        as_weights(unit, 1)
    else:
        weights = as_weights(weights, data.shape[0])
        unit = float(weights.max())
    return data._replace(weights=data.column(weights), weight_unit=unit)


def as_condition(condition: Any, data: Data) -> Any:
    """One degree per row; lazy if both it and the rows are."""
    if isinstance(data, Blocks) and is_dask(condition):
        degrees, _ = _lazy_column(condition, "condition", data, 1.0, DEGREE_RULE)
    else:
        degrees = as_degrees(condition, "condition")
        require_one_per("row", degrees, "condition", data.shape[0])
    return degrees.astype(np.float64)


def _lazy_column(values: Any, name: str, data: Data, top: float, rule: str) -> tuple[Any, float]:
    """Checked values, and the greatest."""
    import dask.array as da

    values = with_known_chunks(values)
    require_one_per("row", values, name, data.shape[0])
    values = da.ma.filled(values.astype(np.float64), np.nan)
    if np.isfinite(top):
        values = values.map_blocks(without_rounding, top, dtype=np.float64)
    least, greatest = da.compute(values.min(), values.max())
    for value in least, greatest:
        if not (0 <= value <= top and np.isfinite(value)):
            raise entry_error(name, (), value, rule, entry=f"A value of {name}")
    return values, float(greatest)
