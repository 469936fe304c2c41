"""The rows of a wide table in fewer coordinates, where a search costs less."""

from typing import NamedTuple

import numpy as np

from .._core import Deviations
from .._data.rows import Rows
from .._distance.principal import leading_scores
from .._utils.types import Doubles, Floats
from ._engine import Model


class Reduced(NamedTuple):
    # In float32.
    rows: Rows
    deviations: Deviations
    mean: Doubles

    def restore(self, membership_weights: Floats) -> Model:
        """The centres, in all coordinates, that have these weights for the rows."""
        shares = membership_weights * self.rows.relative_weights()[:, None]
        shares /= np.maximum(shares.sum(axis=0), 1e-300)
        return Model(self.mean + self.deviations.sums(shares))


def in_span(rows: Rows, mean: Doubles, n_jobs: int | None) -> Reduced | None:
    """With one coordinate per row, and the same distances. None if float32 would lose some."""
    deviations = Deviations(rows, mean, False, n_jobs)
    span = deviations.span()
    return None if span is None else Reduced(Rows.of(span, rows.weights), deviations, mean)


def on_principal_axes(rows: Rows, mean: Doubles, count: int, n_jobs: int | None) -> Reduced | None:
    """Along `count` leading axes. None if some are lost to rounding, as beside a far outlier."""
    deviations = Deviations(rows, mean, False, n_jobs)
    scores = leading_scores(deviations, count)
    squares = np.einsum("ij,ij->j", scores, scores, dtype=np.float64)
    if len(squares) < count or squares.min() <= 1e-8 * squares.max():
        return None
    return Reduced(Rows.of(scores, rows.weights), deviations, mean)
