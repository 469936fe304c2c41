"""Samples of rows: even, by weight, by class, or one that keeps the far rows too."""

from functools import partial

import numpy as np

from .. import _core
from .._utils.indices import order_by
from .._utils.types import Doubles, Floats, Indices
from .rows import Data, Rows
from .statistics import Columns, ColumnStatistics, column_statistics, gather, join_columns

# Enough to fit a calibration's three numbers, and few enough to score quickly.
CALIBRATION_ROWS = 2048


def some_of(rows: Indices, most: int, random: np.random.Generator | int = 0) -> Indices:
    """At most `most` of the rows, drawn evenly. By default it is the same sample every time."""
    if len(rows) <= most:
        return rows
    return np.sort(np.random.default_rng(random).choice(rows, most, replace=False))


def weighted_sample(
    weights: Doubles, most: int, random: np.random.Generator
) -> tuple[Indices, Doubles]:
    """At most `most` rows that have weight, and weights that make them stand for all."""
    rows = np.flatnonzero(weights)
    if len(rows) <= most:
        return rows, weights[rows]
    # Priority sampling (Duffield, Lund and Thorup, 2007).
    priorities = weights[rows] / (1 - random.random(len(rows)))
    order = np.argpartition(-priorities, most)
    drawn = np.sort(rows[order[:most]])
    raised = np.maximum(weights[drawn], priorities[order[most]])
    return drawn, raised / raised.max()


def stratified_sample(labels: Indices, most: int = CALIBRATION_ROWS) -> tuple[Indices, Doubles]:
    """About `most` evenly spaced rows, rare classes whole, and the rows that each stands for."""
    if len(labels) <= most:
        return np.arange(len(labels)), np.ones(len(labels))
    sizes = np.bincount(labels)
    # The quota per class at which the sample is full.
    ascending = np.sort(sizes)
    quota = ((most - ascending.cumsum() + ascending) / np.arange(len(sizes), 0, -1)).max()
    taken = np.minimum(sizes, max(int(quota), 1))
    own = np.repeat(np.arange(len(sizes)), taken)
    steps, places = sizes[own] / taken[own], np.arange(len(own)) - (taken.cumsum() - taken)[own]
    return order_by(labels)[
        (sizes.cumsum() - sizes)[own] + ((places + 0.5) * steps).astype(np.intp)
    ], steps


def spaced_values(data: Data, count: int) -> Floats:
    """About `count` rows at even steps, less those without weight."""
    step = 1 + data.shape[0] // count

    def pick(rows: Rows, _: int | None) -> Columns:
        picked = slice(-rows.first % step, None, step)
        return (rows.values[picked][rows.relative_weights()[picked] > 0],)

    return data.reduce(pick, join_columns, 1)[0]


def sample(
    data: Data,
    size: int,
    seed: int,
    n_jobs: int | None,
    certain: list[int] | None = None,
    known: ColumnStatistics | None = None,
) -> Rows:
    """About `size` rows, weighted to stand in for all; every row if there are not many more.

    A third of the chance is spread evenly, a third by weight and a third by weighted squared
    distance from the mean, so that a few far or heavy rows are not missed. The rows in `certain`
    are always drawn. `known` is the data's `column_statistics`, if that is at hand.
    """
    if data.shape[0] <= 1.25 * size:
        return gather(data)
    weight, mean, variance, count = known or column_statistics(data, n_jobs)
    third, squares = size / 3, float(np.sum(weight * variance))
    rates = third / count, third / weight.max(), third / squares if squares else 0.0
    values, weights = data.reduce(
        partial(_draw, rates, mean, certain or [], seed), join_columns, n_jobs
    )
    return Rows.of(values, weights).within(data.transform)


def _draw(
    rates: tuple[float, float, float],
    mean: Doubles,
    certain: list[int],
    seed: int,
    rows: Rows,
    n_jobs: int | None,
) -> Columns:
    points = rows
    if rows.is_sparse:
        # The draw needs only each row's distance from the mean.
        distances = np.sqrt(rows.sparse_coordinates.squares_to(mean[None])).T
        points, mean = Rows.of(distances, rows.weights), np.zeros(1)
    drawn, weights = _core.draw_sample(points, rows.first, rates, mean, certain, seed, n_jobs)
    values = rows.values
    by_rows = not rows.is_sparse and values.flags.c_contiguous
    return values.take(drawn.view(np.intp), axis=0) if by_rows else values[drawn], weights
