"""A table and an estimator, checked and made ready to be judged."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import squareform
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from .._data.blocks import Blocks, is_dask
from .._data.inputs import as_weights, draw_seed
from .._data.tables import as_values
from .._utils.checks import as_floats, is_sparse
from .._utils.types import Doubles, Floats
from ._gross import gross_outliers
from ._protocol import Geometry, copy_clusterer, fit_copy, geometry_of, with_settings
from ._sample import SEARCH_ROWS, as_counts, spread_evenly, take


class Problem(NamedTuple):
    # With a whole number for a seed, so that every fit has the same.
    estimator: Any
    # As given, and as rows are drawn from it.
    X: Any
    table: Any
    # How many rows each stands for. An outlier stands for none.
    counts: Doubles
    # As given, but 0 for an outlier.
    weights: Doubles | None
    outliers: NDArray[np.bool_]
    # If the estimator ends a pipeline: that, with its other steps fitted, and their input.
    pipeline: Any = None
    source: Any = None

    @classmethod
    def of(cls, X: Any, estimator: Any, sample_weight: Any, screen: bool = True) -> Self:
        seed = draw_seed(estimator.get_params().get("random_state"))
        estimator, table = with_settings(estimator, random_state=seed), _as_table(X, estimator)
        size = table.shape[0]
        weights = as_weights(sample_weight, size)
        counts = np.broadcast_to(1.0, size) if weights is None else as_counts(weights)
        problem = cls(estimator, X, table, counts, weights, np.zeros(size, bool))
        if not (screen and (outliers := problem._find_outliers()).any()):
            return problem
        weights = (counts if weights is None else weights) * ~outliers
        return problem._replace(counts=counts * ~outliers, weights=weights, outliers=outliers)

    @property
    def settings(self) -> dict[str, Any]:
        return self.estimator.get_params()

    @property
    def is_pairwise(self) -> bool:
        return bool(get_tags(self.estimator).input_tags.pairwise)

    def rows(self, picks: NDArray[np.intp]) -> Any:
        return take(self.table, picks, self.is_pairwise)

    def fit_to(self, rows: Any, weights: Doubles | None, **settings: Any) -> Any:
        """The estimator fitted to some of the rows, in silence."""
        estimator = with_settings(self.estimator, verbose=False, **settings)
        try:
            return fit_copy(estimator, rows, weights).model
        except ValueError:
            fit_copy(estimator, self.X, self.weights)  # The same refusal, by the rows' own numbers.
            raise

    def gauge(self, rows: Any, weights: Doubles | None = None) -> Any:
        """The quickest fit, which learns no clusters but knows how the estimator measures rows."""
        quick: dict[str, Any] = {"n_init": 1, "max_iter": 1, "tol": 0, "noise": None, "m": 2}
        if not isinstance(self.settings.get("init", ""), str):
            quick["init"] = "k-means++"
        return self.fit_to(rows, weights, n_clusters=min(2, rows.shape[0]), **quick)

    def _find_outliers(self) -> NDArray[np.bool_]:
        size = len(self.counts)
        picks, weights = spread_evenly(self.counts, size if self.is_pairwise else SEARCH_ROWS)
        rows = self.rows(picks)
        model, counts = self.gauge(rows, weights), None if self.weights is None else self.counts
        if self.is_pairwise:
            outliers = np.zeros(size, bool)
            outliers[picks] = gross_outliers(geometry_of(model, rows).coordinates, weights)
            return outliers
        kind = geometry_of(model, take(rows, np.zeros(1, np.intp)))
        if not is_dask(self.table):
            return _outliers_of(model, self.table, counts, kind)
        blocks = Blocks.of(self.table).values
        parts = np.split(self.counts, np.cumsum(blocks.chunks[0])[:-1])
        return np.concatenate(
            [
                _outliers_of(model, as_floats(block.compute(), "X"), part, kind)
                for block, part in zip(blocks.blocks, parts, strict=True)
            ]
        )


def _outliers_of(model: Any, table: Any, counts: Doubles | None, kind: Geometry) -> Any:
    if counts is not None and not counts.any():
        return np.zeros(len(counts), bool)
    # An outlier swells a scale that was learnt from the rows, and so hides in their coordinates.
    raw = kind.standardized and isinstance(table, np.ndarray) and table.dtype.kind == "f"
    values: Floats = table if raw else geometry_of(model, table).coordinates
    if np.isinf(values).any():
        return np.zeros(len(values), bool)  # The fit will refuse it by name.
    return gross_outliers(values, counts, kind.standardized)


def _as_table(X: Any, estimator: Any) -> Any:
    if is_sparse(X):
        return X.tocsr()
    if get_tags(estimator).input_tags.pairwise and np.ndim(X) == 1:
        return squareform(X)
    if "nominal" in estimator.get_params() and not get_tags(estimator).input_tags.pairwise:
        return X if hasattr(X, "shape") else np.array(X, object)
    return as_values(X)


def prepare(
    X: Any, estimator: Any, sample_weight: Any, screen: bool = True, **settings: Any
) -> Problem:
    """The problem of a clusterer, of the default one for None, or of a pipeline's last step."""
    if not isinstance(estimator, Pipeline):
        return Problem.of(X, copy_clusterer(estimator, **settings), sample_weight, screen)
    pipeline = with_settings(estimator)
    clusterer, steps = copy_clusterer(pipeline[-1], **settings), pipeline[:-1]
    problem = Problem.of(
        steps.fit_transform(X) if len(steps) else X, clusterer, sample_weight, screen
    )
    if len(steps) and problem.outliers.any():
        # A scaler that has seen an outlier silences its column.
        table = steps.fit(take(X, np.flatnonzero(~problem.outliers))).transform(X)
        problem = problem._replace(X=table, table=_as_table(table, clusterer))
    return problem._replace(pipeline=pipeline, source=X)
