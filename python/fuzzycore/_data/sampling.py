"""Samples of row numbers: even, by weight, or by class."""

import numpy as np

from .._utils.indices import order_by
from .._utils.types import Doubles, Indices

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
