"""Dissimilarities between rows, by the name of a metric."""

from typing import Any, NamedTuple, Self

import numpy as np
from scipy.spatial.distance import cdist

from .._data.dissimilarities import PRECOMPUTED, as_dissimilarities, as_dissimilarity_rows
from .._data.inputs import as_table, as_weights
from .._data.mixed import Encoder
from .._data.ranges import finite_ranges
from .._data.rows import Rows
from .._data.scaling import refuse_fill_values
from .._utils.batches import batches
from .._utils.checks import allocate, check_choice, first_outside
from .._utils.messages import InputError
from .._utils.types import Doubles, Floats, Integers
from .gower import GOWER, GowerSimilarity, check_mixed_options, learn_gower
from .pairwise import DISTANCES, Pairs

_SCIPY = [
    *("braycurtis", "canberra", "dice", "hamming", "jaccard", "jensenshannon", "mahalanobis"),
    *("minkowski", "rogerstanimoto", "russellrao", "seuclidean", "sokalsneath", "yule"),
]
METRICS = [*PRECOMPUTED, *GOWER, "rbf", *DISTANCES, *_SCIPY]
# Their eigenproblem takes milliseconds.
LANDMARKS = 256


class Dissimilarity(NamedTuple):
    """A metric, with what it learnt from the training rows."""

    metric: str
    # For "rbf" the kernel's gamma. For scipy, the variances or the inverse covariance.
    # For "precomputed", whether X holds similarities.
    options: dict[str, Any]
    encoder: Encoder | None = None
    gower: GowerSimilarity | None = None

    @classmethod
    def learn(
        cls,
        X: Any,
        metric: Any,
        nominal: Any,
        feature_weights: Any,
        n_jobs: int | None,
        sample_weight: Any,
    ) -> tuple[Self, Floats]:
        """The metric, and X as numbers."""
        check_choice(metric, "metric", METRICS)
        if metric in GOWER:
            encoder, values = Encoder.learn(X, nominal)
            refuse_fill_values(values, as_weights(sample_weight, len(values)))
            gower = learn_gower(encoder, values, feature_weights, final=True)
            return cls("gower", {}, encoder, gower), values
        check_mixed_options(metric, nominal, feature_weights)
        if metric in PRECOMPUTED:
            options = {"similarities": metric == "precomputed_similarity"}
            return cls("precomputed", options), as_dissimilarities(X, n_jobs, **options)
        values = cls(metric, {}).read(X, n_jobs)
        refuse_fill_values(values, counts := as_weights(sample_weight, len(values)))
        # An outlier that was given no weight must not swell its column's variance.
        counted = values if counts is None else values[counts > 0]
        return cls(metric, _options(metric, counted)), values

    @property
    def power(self) -> int:
        """2 if the dissimilarities are squares of distances, and else 1."""
        return 2 if self.metric in ("sqeuclidean", "rbf", "cosine", "correlation") else 1

    def read(self, X: Any, n_jobs: int | None) -> Floats:
        """New rows as numbers."""
        if self.encoder is not None:
            return self.encoder.encode(X)
        if self.metric == "precomputed":
            return as_dissimilarity_rows(X, n_jobs, **self.options)
        values = as_table(X)
        finite_ranges(Rows.of(values), n_jobs, " Or use metric='gower', which takes NaN.")
        return values

    def among(
        self, values: Floats, rows: Integers, columns: Integers, n_jobs: int | None
    ) -> Floats:
        """Those between some training rows and others."""
        if self.metric == "precomputed":
            whole = np.array_equal(columns, np.arange(len(values)))
            return values.take(rows, axis=0) if whole else values[np.ix_(rows, columns)]
        matrix = self.between(values[rows], values[columns], n_jobs, (rows, columns))
        # Missing values, and some of scipy's metrics, would keep a row apart from itself.
        matrix[rows[:, None] == columns] = 0
        return matrix

    def between(self, x: Floats, y: Floats, n_jobs: int | None, numbers: Any = None) -> Floats:
        """Each row of `x` with each of `y`. `numbers` are their places in X, for a refusal."""
        matrix: Floats
        if self.gower is not None:
            matrix = self.gower.matrix(self.gower.place(x), self.gower.place(y), n_jobs)
            return np.maximum(np.subtract(1, matrix, out=matrix), 0, out=matrix)
        if self.metric in _SCIPY:
            matrix = allocate((len(x), len(y)), np.float64)
            for part in batches(len(x), y.size):  # Ctrl-C waits for scipy.
                cdist(x[part], y, self.metric, out=matrix[part], **self.options)
        else:
            dtype = np.result_type(x, y)
            left, right = (Rows.of(rows.astype(dtype, copy=False)) for rows in (x, y))
            metric = "sqeuclidean" if self.metric == "rbf" else self.metric
            matrix = Pairs.of(left, right, metric, n_jobs).matrix()
        if self.metric == "rbf":
            # The squared distance in the kernel's space, 2 - 2 exp(-gamma d²).
            matrix *= -self.options["gamma"]
            np.expm1(matrix, out=matrix)
            matrix *= -2
        if place := first_outside(matrix, float(np.finfo(matrix.dtype).max), n_jobs):
            row = place[0] if numbers is None else int(numbers[0][place[0]])
            problem = "{@metric:{name!r}} gives {value} for row {row} of {@X}."
            remedy = "Drop rows that are all zero or too large, or use another metric."
            fields = {"argument": "X", "row": row, "value": matrix[place], "name": self.metric}
            raise InputError("no_dissimilarity", problem, remedy, **fields)
        return matrix


def _options(metric: str, values: Floats) -> dict[str, Any]:
    if metric == "mahalanobis":
        return {"VI": np.linalg.pinv(np.atleast_2d(np.cov(values.T, ddof=len(values) > 1)))}
    if metric not in ("rbf", "seuclidean"):
        return {}
    variances = values.var(axis=0, dtype=np.float64, ddof=len(values) > 1)
    if metric == "rbf":  # As gamma="scale" in scikit-learn: one over the total variance.
        return {"gamma": 1 / (float(variances.sum()) or 1.0)}
    return {"V": np.where(variances > 0, variances, 1)}


def principal_coordinates(matrix: Floats, power: int, landmarks: Integers, most: int) -> Doubles:
    """Points whose distances from the landmark rows, to this `power`, are about `matrix`
    (de Silva and Tenenbaum, 2004). What no Euclidean space can hold is left out."""
    unit = float(matrix.max()) or 1.0
    squares = (matrix.astype(np.float64) / unit) ** (2 / power)
    squares -= squares[landmarks].mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(-squares[landmarks] / 2)
    kept = np.flatnonzero(values > max(1e-6 * values[-1], 0))[::-1][:most]
    if not kept.size:
        return np.zeros((len(squares), 1))
    return squares @ (vectors[:, kept] / (-2 * np.sqrt(values[kept]))) * unit ** (1 / power)
