"""The test of whether there are clusters at all."""

import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from scipy.special import stdtr
from sklearn.base import BaseEstimator

from .._utils.types import Doubles
from ._null import one_cluster_like, rounding_steps
from ._problem import Problem, prepare
from ._protocol import default_clusterer, geometry_of
from ._sample import SEARCH_ROWS, as_copies, take
from ._valleys import valley_depth

# The p-value comes from a fitted tail, and real clouds are not quite the null. This level leaves
# room for both under a rate of 5% false alarms.
_LEVEL = 0.01
# Null tables: enough for a standard deviation, and for one that is right to about 15%.
_FEW_DRAWS, _DRAWS = 6, 24
# The statistic's deviation on even clouds. On peaked ones it is mostly 0, but has the same tail.
_LEAST_DEVIATION = 0.6
# Rounding explains equal rows only if the rows fill this share of the grid of possible ones,
# or crowd the part of it that the copies are in.
_FILLED = 0.1
# The rows one step away that make a crowd. A line of values, or an imputed mean, gives two at most.
_NEIGHBORS = 3


@dataclass(frozen=True, repr=False)
class StructureTest:
    """What `structure_test` found. It is true if `has_structure` is.

    Attributes
    ----------
    p_value : float
        The chance that a single cluster has valleys so deep. Below 0.001 it is only a rough size.
    statistic : float
        The depth of the valleys, in about standard errors.
    null_statistics : tuple of float
        The same for each table that was drawn with a single cluster.
    """

    p_value: float
    statistic: float
    null_statistics: tuple[float, ...]

    @property
    def has_structure(self) -> bool:
        """Whether `p_value` is under 0.01."""
        return self.p_value < _LEVEL

    @property
    def verdict(self) -> str:
        """The finding in a sentence."""
        p = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.2g}"
        if self.has_structure:
            return f"The data have separate clusters ({p} against a single cluster)."
        return f"The data show no clusters: no gap in them is deeper than one cloud can have ({p})."

    def __bool__(self) -> bool:
        return self.has_structure

    def __repr__(self) -> str:
        return f"StructureTest: {self.verdict}"


def structure_test(
    X: Any,
    *,
    estimator: BaseEstimator | None = None,
    sample_weight: ArrayLike | None = None,
    random_state: int | np.random.Generator | np.random.RandomState | None = None,
) -> StructureTest:
    """Test whether the rows fall into separate clusters, against the null hypothesis of one.

    The statistic is the depth of the valleys in the density between groups of rows. Under the null
    hypothesis each column has a single mode, and the columns keep their skew, tails, correlations,
    rounding and missing values. Copies of a row count once, and outliers are left out.

    Parameters
    ----------
    X : table of shape (n_samples, n_features)
    estimator : a `Clusterer`, or a Pipeline that ends in one, optional
        It says how the data and the null tables are measured, as
        ``FuzzyCMeans(metric="correlation")`` does. The default is the Euclidean distance.
    sample_weight : array of shape (n_samples,), optional
        A weight counts as that many copies of its row.
    random_state : int, Generator, RandomState or None, default=None

    Returns
    -------
    StructureTest
        With `p_value` and `has_structure`.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> structure_test(load_iris().data, random_state=0)
    StructureTest: The data have separate clusters (p < 0.001 against a single cluster).
    >>> structure_test(load_iris().data[:50], random_state=0).has_structure
    False
    """
    estimator = default_clusterer(missing="partial") if estimator is None else estimator
    return compare_with_null(prepare(X, estimator, sample_weight, random_state=random_state))


def compare_with_null(problem: Problem) -> StructureTest:
    random = np.random.default_rng(problem.settings.get("random_state", 0))
    picks = as_copies(problem.counts, problem.counts.sum(), SEARCH_ROWS)
    rows = problem.rows(picks)
    if len(picks) < 2:
        return StructureTest(1.0, 0.0, ())
    model = problem.gauge(rows)
    points = geometry_of(model, rows).coordinates
    if problem.is_pairwise:
        # No table lies behind dissimilarities, so their coordinates stand in for one.
        rows = points
    numeric = isinstance(rows, np.ndarray) and rows.dtype.kind == "f"
    kept = _without_copies(rows if numeric else points)
    draw = _through_pipeline(problem, picks[kept], random) or one_cluster_like(
        take(rows, kept), random
    )
    points = points[kept]
    # In quarters, so that no gap or sum overflows.
    rounding, distinct = rounding_steps(points / 4), _first_of_each(points.T)

    def statistic(points: Doubles) -> float:
        # The gaps between rounded values are no valleys.
        if points.shape[1] == len(rounding):
            points = points / 4 + rounding * random.random(points.shape)
            # Equal columns, as in a grey picture saved as RGB, share their gaps.
            points = points if len(distinct) == len(rounding) else points[:, distinct]
        return valley_depth(points, int(random.integers(2**63)))

    observed = statistic(points)
    null: list[float] = []
    while len(null) < _DRAWS:
        table = draw()
        null.append(
            statistic(table if problem.is_pairwise else geometry_of(model, table).coordinates)
        )
        if len(null) >= _FEW_DRAWS:
            # Student's prediction interval for one more draw.
            error = max(statistics.stdev(null), _LEAST_DEVIATION) * math.sqrt(1 + 1 / len(null))
            p_value = float(stdtr(len(null) - 1, (np.mean(null) - observed) / error))
            # Far from the level, more tables would not change the verdict.
            if not _LEVEL**2 < p_value < math.sqrt(_LEVEL):
                break
    return StructureTest(p_value, observed, tuple(null))


def _through_pipeline(
    problem: Problem, picks: Any, random: np.random.Generator
) -> Callable[[], Any] | None:
    """Null tables like the pipeline's input, transformed by its steps; None if they cannot be."""
    if (
        problem.is_pairwise
        or len(getattr(problem.source, "shape", ())) != 2
        or len(problem.pipeline) < 2
    ):
        return None
    draw, steps = one_cluster_like(take(problem.source, picks), random), problem.pipeline[:-1]
    try:
        tables = [steps.transform(draw()) for _ in range(_DRAWS)]
    except ValueError:  # An encoder knows only the codes that it has seen.
        return None
    return tables.pop


def _without_copies(values: Doubles) -> Any:
    """All the rows if rounding explains the equal ones, and else the first of each."""
    if len(first := _first_of_each(values)) == len(values):
        return first
    values = values[:, _first_of_each(values.T)] / 4
    steps, spans = rounding_steps(values, 0), np.fmax.reduce(values) - np.fmin.reduce(values)
    cells = np.log1p(spans[steps > 0] / steps[steps > 0]).sum()
    if math.log(len(first) / _FILLED) >= cells or _are_crowded(values, first, steps):
        return np.arange(len(values))
    return first


def _first_of_each(values: Doubles) -> Any:
    """The places of the distinct rows."""
    # By their bytes, as a sum would lose small columns beside a huge one. Adding 0 turns -0 into 0.
    rows = np.ascontiguousarray(np.nan_to_num(values) + 0.0)
    return np.sort(np.unique(rows.view(f"V{rows[0].nbytes}"), return_index=True)[1])


def _are_crowded(values: Doubles, first: Any, steps: Doubles) -> bool:
    """Whether most copies have other rows next to them on the grid, as in a peak of density."""
    grid = np.nan_to_num(values - np.fmin.reduce(values)) / np.where(steps > 0, steps, 1)
    copies = np.delete(np.arange(len(values)), first)
    gaps = cdist(grid[copies[:: math.isqrt(len(copies))]], grid[first], "cityblock")
    return bool(np.median((np.rint(gaps) == 1).sum(axis=1)) >= _NEIGHBORS)
