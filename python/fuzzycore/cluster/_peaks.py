"""The peaks of a density, and the memberships that they give to any point."""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from .. import _core
from .._distance.neighbors import Edges, Neighborhoods
from .._utils.indices import all_below, rows_by_label
from .._utils.types import Doubles, Integers

Numbers = NDArray[np.uint32]

# Depths below a cluster's median log density are measured in its *spread*, from that median to the
# upper quartile. In a normal cloud, about exp(-_TAIL_RATE * z) / 2 of the rows lie deeper than z.
_LEAST_SPREAD, _TAIL_RATE = 1 / 3, 0.45
# The share of the rows marked as noise that the clusters' own tails may account for.
_FALSE_DISCOVERIES = 0.4
_DEPTHS = np.arange(3, 10.01, 0.25)
# Rows further than this per dimension below a cluster's top decile do not set its median.
_BODY_DEPTH = 1.75
# The log odds against noise at the median: there, a row is 99.75% in its clusters.
_ODDS_AT_MEDIAN = 6


def neighborhood_size(rows: int) -> int:
    """A row and its neighbours. A multiple of log n keeps the graph of one cloud connected."""
    return min(rows, 1 + math.ceil(1.5 * math.log2(rows)))


class Assignment(NamedTuple):
    """Points' log densities and labels, and the arrays of their sparse memberships."""

    levels: Doubles
    labels: Integers
    degrees: Doubles
    clusters: Numbers
    starts: Integers

    def memberships(self, points: Integers, n_clusters: int) -> Doubles:
        shape = len(self.labels), n_clusters
        return csr_array((self.degrees, self.clusters, self.starts), shape)[points].toarray()


class Peaks(NamedTuple):
    """What is kept of the distinct rows, and of the clusters, which are numbered by size."""

    weights: Doubles
    dimension: float
    labels: Numbers
    peaks: Numbers
    # For each cluster, its median log density and how far below that noise begins.
    medians: Doubles
    margins: Doubles

    @classmethod
    def find(
        cls,
        near: Neighborhoods,
        weights: Doubles,
        bridges: Edges,
        count: int | None,
        n_jobs: int | None,
    ) -> tuple[Self, Doubles]:
        """The peaks, and the saddles at which they meet."""
        dimension, labels, peaks, saddles, levels = _core.density.find_peaks(
            near, weights, bridges, count, n_jobs
        )
        by_size = np.argsort(-np.bincount(labels, weights), kind="stable")
        numbers = by_size.argsort().astype(np.uint32)
        labels, saddles[:, :2] = numbers[labels], numbers[saddles[:, :2].astype(int)]

        groups = (levels[rows] for rows in rows_by_label(labels))
        depth = _BODY_DEPTH * max(dimension, 2)
        ranked = (x[x >= x[9 * len(x) // 10] - depth] for x in map(np.sort, groups))
        medians, upper = np.array([(x[len(x) // 2], x[3 * len(x) // 4]) for x in ranked]).T
        spreads = np.maximum(upper - medians, _LEAST_SPREAD)
        margins = _noise_depth((medians[labels] - levels) / spreads[labels]) * spreads
        return cls(weights, dimension, labels, peaks[by_size], medians, margins), saddles

    def assign(self, near: Neighborhoods, n_jobs: int | None) -> Assignment:
        levels, shares, (winners, counts, clusters) = _core.density.vote(
            near, self.weights, self.dimension, self.labels, self.peaks, n_jobs
        )
        heights = 1 + (levels - self.medians[winners]) / self.margins[winners]
        typicality = 0.5 + 0.5 * np.tanh(_ODDS_AT_MEDIAN / 2 * heights)
        degrees = shares * typicality.repeat(counts)
        starts = np.concatenate([[0], counts.cumsum(dtype=np.intp)])
        noise = np.maximum.reduceat(degrees, starts[:-1]) < 1 - typicality
        return Assignment(
            levels, np.where(noise, -1, winners.astype(np.intp)), degrees, clusters, starts
        )

    def _is_consistent(self) -> bool:
        return (
            self.labels.shape == self.weights.shape
            and self.peaks.shape == self.medians.shape == self.margins.shape
            and all_below(self.labels, len(self.peaks))
        )


def _noise_depth(depths: Doubles) -> float:
    """Benjamini and Hochberg's threshold: the least depth beyond which most rows are no tail."""
    deep = np.sort(depths[depths > _DEPTHS[0]])
    found = len(deep) - deep.searchsorted(_DEPTHS)
    expected = len(depths) * np.exp(-_TAIL_RATE * _DEPTHS) / 2
    return float(_DEPTHS.min(where=expected + 1 <= _FALSE_DISCOVERIES * found, initial=_DEPTHS[-1]))
