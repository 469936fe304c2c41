"""Tables like a given one, but with a single cluster."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import ndtr, ndtri

from .._distance.principal import principal_scores
from .._utils.checks import is_sparse
from .._utils.types import Doubles, Floats

# The test looks at this many principal components, and the null keeps their correlations. More
# add noise, and a gap that k-means can make in it.
AXES = 8
_GREATEST = np.finfo(float).max


def one_cluster_like(table: Any, random: np.random.Generator) -> Callable[[], Any]:
    """A source of null tables, of the type of `table`."""
    if isinstance(table, np.ndarray) and table.dtype.kind in "biuf":
        copula = Copula.of(table.astype(np.float64, copy=False), random)
        return lambda: copula.draw(random)
    if is_sparse(table):
        return lambda: _deal_entries(table, random)
    return _mixed_like(table, random)


def rounding_steps(values: Doubles, level: float = 0.5) -> Doubles:
    """The median gap between each column's distinct values, or another quantile; 0 for a constant.

    The least gap would be fooled by one value off the grid, such as an imputed mean.
    """
    gaps = np.diff(np.sort(values, axis=0), axis=0, append=np.nan)
    # The same number, reached by two calculations, can differ in its last digits.
    real = gaps > 1e-9 * np.nansum(gaps, axis=0)
    places = (np.maximum(real.sum(axis=0) - 1, 0) * level).astype(np.intp)
    steps = np.take_along_axis(np.sort(np.where(real, gaps, np.inf), axis=0), places[None], 0)
    return np.nan_to_num(steps[0], posinf=0)


class Copula(NamedTuple):
    """A Gaussian copula with unimodal marginals (after Helgeson, Vock and Bair, 2021).

    Arrays have one line per column of the table.
    """

    quantiles: Doubles
    loadings: Floats
    origins: Doubles
    steps: Doubles
    missing: Any
    # The other arrays are in these powers of two, in which no gap overflows.
    exponents: Any

    @classmethod
    def of(cls, values: Doubles, random: np.random.Generator) -> Self:
        exponents = np.frexp(np.fmax.reduce(np.abs(values), initial=0))[1]
        values = np.ldexp(values, -exponents)
        steps, lines = rounding_steps(values)[:, None], np.ascontiguousarray(values.T)
        smooth, missing = lines + steps * (random.random(lines.shape) - 0.5), np.isnan(lines)
        quantiles, normal = np.zeros(lines.shape), np.zeros(lines.shape, np.float32)
        levels = (np.arange(len(values)) + 0.5) / len(values)
        full = ndtri(levels)
        for column, count in enumerate((~missing).sum(axis=1)):
            if count > 1:
                order, own = smooth[column].argsort()[:count], (np.arange(count) + 0.5) / count
                normal[column, order] = full if count == len(full) else ndtri(own)
                quantiles[column] = np.interp(levels, own, _unimodal(smooth[column, order]))
        normal /= np.maximum(np.linalg.norm(normal, axis=1, keepdims=True), 1e-30)
        origins = np.nan_to_num(np.fmin.reduce(lines, axis=1, keepdims=True))
        return cls(quantiles, _loadings(normal), origins, steps, missing, exponents)

    def draw(self, random: np.random.Generator) -> Doubles:
        (columns, rows), factors = self.quantiles.shape, self.loadings.shape[1]
        unique = np.sqrt(np.maximum(1 - np.square(self.loadings).sum(axis=1, keepdims=True), 0))
        normal = self.loadings @ random.standard_normal((factors, rows), np.float32)
        normal += unique * random.standard_normal((columns, rows), np.float32)
        places = ndtr(normal) * (rows - 1.001)
        below = places.astype(np.intp)
        low, high = (np.take_along_axis(self.quantiles, at, 1) for at in (below, below + 1))
        steps = np.where(self.steps > 0, self.steps, np.inf)
        rounded = np.rint((low + (places - below) * (high - low) - self.origins) / steps)
        drawn = np.where(self.missing, np.nan, self.origins + np.maximum(rounded, 0) * self.steps)
        with np.errstate(over="ignore"):
            return np.ldexp(drawn.T, self.exponents).clip(-_GREATEST, _GREATEST)


def _loadings(normal: Floats) -> Floats:
    """Of the leading factors, less what chance adds to them (Marchenko and Pastur, 1967)."""
    (columns, rows), loadings = normal.shape, principal_scores(normal, AXES)
    variances = np.square(loadings).sum(axis=0)
    noise = max(np.square(normal).sum() - variances.sum(), 0) / max(columns - len(variances), 1)
    chance = noise * ((1 + (columns / rows) ** 0.5) ** 2 - 1)
    return loadings * np.sqrt(np.maximum(1 - chance / variances, 0))


def _unimodal(ordered: Doubles) -> Doubles:
    """Sorted values, moved so that their gaps shrink towards the mode and then grow (Grenander)."""
    gaps, span = np.diff(ordered), max(1, len(ordered) // 4)
    widths = ordered[span:] - ordered[:-span]
    mode = int(widths.argmin()) + span // 2
    # The fit alone has a spike at the mode, and so fewer valleys than an even cloud.
    gaps[mode - span // 2 :][:span] = widths.min() / span
    rising, falling = (
        isotonic_regression(gaps[:mode], increasing=False),
        isotonic_regression(gaps[mode:]),
    )
    return np.cumsum(np.concatenate([ordered[:1], rising.x, falling.x]))


def _deal_entries(table: Any, random: np.random.Generator) -> Any:
    """The stored values dealt out among the rows again, each within its own column."""
    table, order = table.tocsr(), random.permutation(table.nnz)
    dealt = type(table)((table.data[order], table.indices[order], table.indptr.copy()), table.shape)
    # A value that meets another in its cell is dropped: a sum could be a value that never occurs.
    entries = dealt.tocoo()
    first = np.unique(
        entries.row.astype(np.int64) * table.shape[1] + entries.col, return_index=True
    )[1]
    return type(table)((entries.data[first], (entries.row[first], entries.col[first])), table.shape)


def _mixed_like(table: Any, random: np.random.Generator) -> Callable[[], Any]:
    """The numbers from a copula, and each other column shuffled."""
    if isinstance(table, np.ndarray):
        return lambda: random.permuted(table, axis=0)
    import narwhals as nw

    frame = nw.maybe_reset_index(nw.from_native(table, eager_only=True))
    names = [name for name, dtype in frame.schema.items() if dtype.is_numeric()]
    numbers = [frame.get_column(name).cast(nw.Float64).to_numpy() for name in names]
    copula = Copula.of(np.column_stack(numbers), random) if names else None

    def draw() -> Any:
        drawn = zip(names, copula.draw(random).T, strict=True) if copula else ()
        null = frame.with_columns(
            nw.new_series(*one, backend=frame.implementation) for one in drawn
        )
        others = (column for column in frame.iter_columns() if column.name not in names)
        shuffled = (nw.maybe_reset_index(one[random.permutation(len(one))]) for one in others)
        return null.with_columns(shuffled).to_native()

    return draw
