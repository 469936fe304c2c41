"""What the Rust engine takes and gives, over rows in memory or in blocks."""

from functools import partial
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .._core import cmeans
from .._data.rows import AffineTransform, Data, Rows
from .._data.sparse import SparseTable
from .._data.statistics import SAMPLE_ROWS
from .._utils.checks import allocate
from .._utils.progress import progress_bar
from .._utils.types import Doubles, Floats, Integers


class Shape(NamedTuple):
    """Clusters with a covariance: of given `volumes`, or a `variety`, or else a mixture."""

    condition: float
    least_variance: float
    volumes: list[float] | None = None
    # The count of axes, and alpha.
    variety: tuple[int, float] | None = None


class Membership(NamedTuple):
    """A membership rule, by its name in `rust/src/cmeans/membership`, and its parameter."""

    name: str
    parameter: float


class Possibilistic(NamedTuple):
    """The memberships of fuzzy c-means, and typicalities beside them."""

    m: float
    eta: float
    a: float
    b: float
    scales: list[float]
    # With these, typicalities sum to one over the rows that were fitted.
    totals: list[float] | None = None
    weight_unit: float = 1.0


class Rule(NamedTuple):
    """A variant of c-means. Lengths are those of the transformed rows."""

    distance: Literal["euclidean", "cosine"] | Shape
    membership: Membership | Possibilistic
    # The distance of the noise class from every row.
    noise: float | None = None

    @classmethod
    def plain(cls, m: float, noise: float | None = None, spherical: bool = False) -> Self:
        """Fuzzy c-means. `spherical` centres have length one."""
        return cls("cosine" if spherical else "euclidean", Membership("power", m), noise)

    @property
    def is_mixture(self) -> bool:
        shape = self.distance
        return isinstance(shape, Shape) and not (shape.volumes or shape.variety)

    @property
    def m(self) -> float:
        """The power of the memberships in J."""
        match self.membership:
            case Possibilistic(m) | Membership("power", m):
                return m
        return 1.0


# Nearly hard clusters, which no width of table makes collapse.
CRISP = Rule.plain(1.05)


class Model(NamedTuple):
    centers: Doubles
    # One row per cluster: its prior, its variances from the greatest, and their directions.
    axes: Doubles | None = None

    def unpack(self) -> tuple[Doubles, Doubles, Doubles]:
        """The priors, the variances, and the directions as (cluster, direction, coordinate)."""
        assert self.axes is not None
        size = self.centers.shape[1]
        priors, variances, directions = np.split(self.axes, [1, 1 + size], axis=1)
        return priors[:, 0], variances, directions.reshape(-1, size, size)

    def covariances(self) -> Doubles:
        _, variances, directions = self.unpack()
        return directions.swapaxes(1, 2) * variances[:, None] @ directions

    def pick(self, clusters: Integers) -> Self:
        return type(self)(
            self.centers[clusters], None if self.axes is None else self.axes[clusters]
        )


class Iteration(NamedTuple):
    n_clusters: int
    max_iter: int
    tol: float
    stop: str
    accelerate: bool
    n_jobs: int | None
    verbose: bool
    # The rows' root mean square distance from their mean, and the rounding of their floats.
    spread: float = 0.0
    epsilon: float = 0.0
    # A start that ends with a smaller cluster loses to any that does not.
    least_prior: float = 0.0
    # Whether starts that fall behind are given up.
    race: bool = False


class Descent(NamedTuple):
    rule: Rule
    model: Model
    radii: Doubles
    passes: int
    converged: bool
    # How many centres nearly coincide with an earlier one, once they are counted.
    merged: int = 0


class Outputs(NamedTuple):
    """Arrays for `assign` to fill."""

    memberships: Floats | None = None
    typicalities: Floats | None = None
    distances: Floats | None = None
    noise: Floats | None = None
    labels: Integers | None = None


def descend(data: Data, rule: Rule, starts: list[Model], iteration: Iteration) -> Descent:
    """The best descent from `starts`."""
    if isinstance(data, Rows) and (narrow := _without_empty_columns(data, starts)):
        rows, used = narrow
        starts = [Model(start.centers.compress(used, 1)) for start in starts]
        found = descend(rows, rule, starts, iteration)
        return found._replace(model=_widened(found.model, used))
    title = f"m={rule.m:.3g}, " * (rule.m > 1) + f"{data.shape[0]:,} rows"
    with progress_bar(iteration.verbose, title, iteration.max_iter) as progress:
        if isinstance(data, Rows):
            model, radii, passes, converged = cmeans.descend(
                data, rule, starts, iteration, progress
            )
        else:
            driver, passes = cmeans.Driver(rule, starts, iteration), 0
            while requests := driver.requests():
                task = partial(_sum_passes, rule, requests)
                driver.advance(data.reduce(task, _add_each, iteration.n_jobs))
                passes += 1
                if progress:
                    progress(passes)
            model, radii, passes, converged = driver.take_best()
    return Descent(rule, Model(*model), radii, passes, converged)


def total(data: Data, rule: Rule, model: Model, n_jobs: int | None) -> cmeans.Sums:
    """The sums that J is made of."""
    return data.reduce(partial(_total, rule, model), add_sums, n_jobs)


def assign(rows: Rows, rule: Rule, model: Model, kind: str, n_jobs: int | None) -> NDArray[Any]:
    """One of the `Outputs`."""
    out = allocate_output(kind, rows.values, len(model.centers))
    cmeans.assign(rows, rule, model, Outputs(**{kind: out}), n_jobs)
    return out


def allocate_output(kind: str, values: Floats, clusters: int) -> NDArray[Any]:
    shape = (len(values),) if kind in ("noise", "labels") else (len(values), clusters)
    return allocate(shape, np.int32 if kind == "labels" else values.dtype)


def sample_size(n_clusters: int) -> int:
    """How many rows stand in for a large table. With 64, a centre is known to an eighth of its
    cluster's radius."""
    return max(SAMPLE_ROWS, 64 * n_clusters)


def seed_starts(
    rows: Rows,
    n_clusters: int,
    count: int,
    noise: float | None,
    seed: int,
    n_jobs: int | None,
    repaired: int = 1,
) -> list[Model]:
    """`count` starts by k-means++, in which no row is farther than `noise`. The first `repaired`
    are then improved by splitting and merging clusters, and so tend to be alike. The others are
    left out if those find clear clusters."""
    if narrow := _without_empty_columns(rows, []):
        starts = seed_starts(narrow[0], n_clusters, count, noise, seed, n_jobs, repaired)
        return [_widened(start, narrow[1]) for start in starts]
    centers = cmeans.seed_centers(rows, n_clusters, (count, repaired), noise, seed, n_jobs)
    return [Model(start) for start in centers.reshape(-1, n_clusters, centers.shape[1])]


def _without_empty_columns(
    rows: Rows, starts: list[Model]
) -> tuple[Rows, NDArray[np.bool_]] | None:
    """If most columns of sparse rows and of `starts` are empty, as hashing leaves them: the rows'
    coordinates in the other columns, and which those are."""
    if not rows.is_sparse or len(rows.values.bounds) > 2:
        return None
    table, used = rows.sparse_coordinates, np.zeros(rows.shape[1], bool)
    used[table.matrix.indices] = True
    for start in starts:
        used |= start.centers.any(axis=0)
    if not 0 < (count := int(used.sum())) < len(used) / 2:
        return None
    narrow = SparseTable(table.matrix[:, used], [0, count], table.missing)
    transform = AffineTransform.identity(count, rows.transform.row_scaling)
    return rows._replace(values=narrow, transform=transform), used


def _widened(model: Model, used: NDArray[np.bool_]) -> Model:
    centers = np.zeros((len(model.centers), len(used)))
    centers[:, used] = model.centers
    return Model(centers)


# Dask pickles these functions, which it cannot do with those of the extension.
def _sum_passes(rule: Rule, requests: Any, rows: Rows, n_jobs: int | None) -> list[cmeans.Sums]:
    return cmeans.sum_passes(rows, rule, requests, n_jobs)


def _total(rule: Rule, model: Model, rows: Rows, n_jobs: int | None) -> cmeans.Sums:
    return cmeans.assign(rows, rule, model, Outputs(), n_jobs)


def _add_each(one: list[cmeans.Sums], other: list[cmeans.Sums]) -> list[cmeans.Sums]:
    return list(map(add_sums, one, other))


def add_sums(one: cmeans.Sums, other: cmeans.Sums) -> cmeans.Sums:
    return one.plus(other)
