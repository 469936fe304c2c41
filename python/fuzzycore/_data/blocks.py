"""The rows of a Dask array, which kernels take a block at a time."""

import sys
import uuid
from collections.abc import Callable
from functools import partial, reduce
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .._utils.checks import as_floats, readable_in_place
from .rows import AffineTransform, Result, Rows

# How many blocks' results one task adds up.
_FAN_IN = 16


def is_dask(values: object) -> bool:
    # Nobody holds a Dask array without having imported dask.array.
    arrays = sys.modules.get("dask.array")
    return arrays is not None and isinstance(values, arrays.Array)


def with_known_chunks(values: Any) -> Any:
    """A Dask array that knows its shape, which one made by a filter or from a frame does not."""
    return values.copy().compute_chunk_sizes() if np.isnan(values.size) else values


class Blocks(NamedTuple):
    """As `Rows`. `values` has whole rows in each block, and `weights` is a column cut alike."""

    values: Any
    transform: AffineTransform
    weights: Any = None
    weight_unit: float = 1.0
    # The rows of each block as given, if some were empty: results are cut the same way.
    given_chunks: tuple[int, ...] | None = None

    @classmethod
    def of(cls, values: Any) -> Self:
        if len(values.chunks[1]) > 1:
            values = values.rechunk({0: "auto", 1: -1})
        given = values.chunks[0] if 0 in values.chunks[0] else None
        if given:
            values = values.rechunk({0: tuple(filter(None, given))})
        return cls(values, AffineTransform.identity(values.shape[1]), given_chunks=given)

    @property
    def is_sparse(self) -> bool:
        return False

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return as_floats(np.empty(0, self.values.dtype), "X").dtype

    def within(self, transform: AffineTransform) -> "Blocks":
        return self._replace(transform=transform)

    def total_weight(self) -> float:
        if self.weights is None:
            return self.shape[0]
        return float((self.weights / self.weight_unit).sum())

    def column(self, values: Any) -> Any:
        """One number per row, as a column that is cut as the rows are."""
        import dask.array as da

        return da.asarray(values)[:, None].rechunk((self.values.chunks[0], 1))

    def map(
        self,
        task: Callable[[Rows, int | None], NDArray[Any]],
        width: int | None,
        dtype: DTypeLike,
        n_jobs: int | None,
    ) -> Any:
        """The lazy array of `task`'s results, which have `width` columns or are flat."""
        chunks = self.values.chunks[0], (width or 1,)
        table = self._each(partial(_as_table, task), chunks, dtype, n_jobs)
        if self.given_chunks:
            table = table.rechunk({0: self.given_chunks})
        return table if width else table[:, 0]

    def reduce(
        self,
        task: Callable[[Rows, int | None], Result],
        merge: Callable[[Result, Result], Result],
        n_jobs: int | None,
    ) -> Result:
        """`task` of each block, merged on the workers and in the blocks' order."""
        import dask.array as da

        chunks = (1,) * self.values.numblocks[0], (1,)
        parts = self._each(
            lambda rows, n_jobs: _as_cell(task(rows, n_jobs)), chunks, object, n_jobs
        )

        def merge_cells(cells: NDArray[Any], axis: Any, keepdims: bool) -> NDArray[Any]:
            return _as_cell(reduce(merge, cells.flat)) if cells.size else cells

        total = da.reduction(
            parts,
            lambda cell, axis, keepdims: cell,
            merge_cells,
            axis=0,
            keepdims=True,
            dtype=object,
            split_every=_FAN_IN,
            meta=np.empty((0, 0), object),
        )
        return total.compute()[0, 0]

    def _each(
        self,
        task: Callable[[Rows, int | None], NDArray[Any]],
        chunks: tuple[tuple[int, ...], ...],
        dtype: DTypeLike,
        n_jobs: int | None,
    ) -> Any:
        import dask.array as da

        lengths = self.values.chunks[0]
        # Dask already gives each of its threads a block.
        threads = 1 if n_jobs is None and len(lengths) > 1 else n_jobs
        firsts = np.cumsum((0, *lengths[:-1]))[:, None]
        return da.map_blocks(
            partial(_on_block, task, threads, self.transform, self.weight_unit),
            self.values,
            da.from_array(firsts, chunks=1, inline_array=True),
            self.weights,
            name=f"fuzzycore-{uuid.uuid4().hex}",
            chunks=chunks,
            dtype=dtype,
            meta=np.empty((0, 0), dtype),
        )


def _on_block(
    task: Callable[[Rows, int | None], NDArray[Any]],
    n_jobs: int | None,
    transform: AffineTransform,
    weight_unit: float,
    block: Any,
    first: NDArray[Any],
    weights: NDArray[Any] | None,
) -> NDArray[Any]:
    values = readable_in_place(as_floats(block, "X"))
    column = None if weights is None else np.require(weights[:, 0], np.float64, ["C", "A"])
    return task(Rows(values, transform, column, weight_unit, int(first[0, 0])), n_jobs)


def _as_table(
    task: Callable[[Rows, int | None], NDArray[Any]], rows: Rows, n_jobs: int | None
) -> NDArray[Any]:
    return task(rows, n_jobs).reshape(len(rows.values), -1)


def _as_cell(result: object) -> NDArray[Any]:
    cell = np.empty((1, 1), object)
    cell[0, 0] = result
    return cell
