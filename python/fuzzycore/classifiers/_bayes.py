"""Bayes classifiers: parametric, and by Parzen windows. Leaving one row out picks their setting."""

from dataclasses import KW_ONLY, dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from .. import _core
from .._data.rows import Rows
from .._data.sampling import stratified_sample
from .._distance.centroids import squares_between
from .._distance.principal import principal_axes
from .._utils.batches import CACHED, batches
from .._utils.checks import allocate, check_integer, check_positive
from .._utils.indices import edges_of
from .._utils.types import Doubles, Indices
from ._base import Member, Training, split_cells

# The least variance in any direction, in units of a column's.
_LEAST_VARIANCE = 1e-8
# How many rows the pooled covariance counts as, per dimension.
_POOLINGS = 2.0 ** np.arange(8, -7, -2)
_BANDWIDTHS = 16
_MOST_LEFT_OUT = 1024


class _Gaussian(NamedTuple):
    """A class in whitened coordinates. Its scatter matrix is `axes` × `scatters` × `axes`ᵀ."""

    mass: float
    mean: Doubles
    axes: Doubles
    scatters: Doubles

    @classmethod
    def of(cls, rows: Doubles, weights: Doubles) -> Self:
        mean = weights @ rows / weights.sum()
        return cls(weights.sum(), mean, *principal_axes((rows - mean) * np.sqrt(weights)[:, None]))

    def logs(self, lines: Doubles, poolings: Doubles, own: Doubles | None = None) -> Doubles:
        """ln(prior × density), with a line per pooling, for rows that come as one line per column.

        `own` is the weight of each row that is to be left out of the class.
        """
        pooling, width, mass = poolings[:, None], len(lines), np.array([self.mass])
        gaps = lines - self.mean[:, None]
        along = np.square(self.axes @ gaps)
        squares = 1 / (self.scatters + pooling) @ along
        if len(along) < width:
            squares += np.maximum(np.square(gaps).sum(axis=0) - along.sum(axis=0), 0) / pooling
        volumes = np.log1p(self.scatters / pooling).sum(axis=1, keepdims=True)
        if own is not None:
            # Sherman and Morrison's formula takes the row out of the scatter matrix.
            left = np.maximum(mass - own, 1e-9 * mass)
            kept = np.maximum(1 - own * mass / left * squares, 1e-12)
            mass, squares, volumes = (
                left,
                (mass / left) ** 2 * squares / kept,
                volumes + np.log(kept),
            )
        squares *= (mass + pooling) / -2
        squares += np.log(mass) + (width * np.log1p(mass / pooling) - volumes) / 2
        return squares


@dataclass(eq=False, repr=False)
class GaussianBayes(Member):
    """A Gaussian for each class, whose covariance is shrunk toward that of all classes.

    This is regularised discriminant analysis (Friedman, 1989), between linear and quadratic.

    Parameters
    ----------
    pooling : float or "auto", default="auto"
        How many rows the pooled covariance counts as, beside a class's own. "auto" takes the
        value that best predicts rows that are left out.
    nominal, class_weight, calibrate, n_jobs
        As in `FuzzyCMeansClassifier`.

    Attributes
    ----------
    classes_ : array of shape (n_classes,)
    pooling_ : float

    Examples
    --------
    >>> GaussianBayes().fit([[0], [1], [2], [8], [9], [10]], list("aaabbb")).predict([[3]]).tolist()
    ['a']
    """

    pooling: float | str = "auto"

    def _learn(self, training: Training) -> None:
        rows, labels, weights, _ = training
        means = np.array([own @ part / own.sum() for part, own in training.by_class()])
        self._whitening = _whitening(rows - means[labels], means, weights)
        training = training._replace(rows=rows @ self._whitening.T)
        self._gaussians = [_Gaussian.of(*part) for part in training.by_class()]
        if self.pooling != "auto":
            self.pooling_ = check_positive(self.pooling, "pooling")
            return
        poolings = _POOLINGS * min(rows.shape[1], weights.sum())
        drawn, stands_for = stratified_sample(labels, _MOST_LEFT_OUT)
        lines, one = training.rows[drawn].T, np.minimum(weights[drawn], 1)
        logs = [
            gaussian.logs(lines, poolings, one * (labels[drawn] == label))
            for label, gaussian in enumerate(self._gaussians)
        ]
        shares = _exponentials(np.array(logs))
        self.pooling_ = float(poolings[_best(shares, labels[drawn], weights[drawn] * stands_for)])

    def _class_scores(self, rows: Doubles) -> Doubles:
        logs, pooling = np.empty((len(self._gaussians), len(rows))), np.array([self.pooling_])
        for batch in batches(len(rows), min(rows.shape[1], CACHED // 512), CACHED):
            lines = self._whitening @ rows[batch].T
            for log, gaussian in zip(logs, self._gaussians, strict=True):
                log[batch] = gaussian.logs(lines, pooling)[0]
        return _exponentials(logs)


def _whitening(residuals: Doubles, means: Doubles, weights: Doubles) -> Doubles:
    """The matrix that makes the pooled covariance the identity, once it is shrunk toward a sphere
    by the rule of Chen, Wiesel, Eldar and Hero (2010)."""
    mass, width = weights.sum(), residuals.shape[1]
    deviations = residuals * np.sqrt(weights / mass)[:, None]
    # Directions in which no row differs from another say nothing of the classes.
    basis, spans = principal_axes(np.vstack([deviations, means]))
    basis = basis[spans >= 1e-12 * spans.max()]
    axes, variances = principal_axes(deviations @ basis.T)
    trace, squares = variances.sum(), variances @ variances
    spread = (mass + 1) * (squares - trace**2 / width)
    shrinkage = min(1, (squares + trace**2) / spread) if spread > 0 else 1
    variances += shrinkage * (trace / width - variances) + _LEAST_VARIANCE
    return axes @ basis / np.sqrt(variances)[:, None]


@dataclass(eq=False, repr=False)
class ParzenBayes(Member):
    """Each class's share of Gaussian kernels on the training rows (Parzen, 1962).

    Parameters
    ----------
    bandwidth : float or "auto", default="auto"
        The kernels' standard deviation, in those of the columns. "auto" takes the value that
        best predicts rows that are left out.
    max_kernels : int or "auto", default="auto"
        Beyond this many rows, neighbouring ones of a class share a kernel. "auto" takes 64 × 2ᵈ for
        d columns, up to 4,096, and at least 32 per class.
    nominal, class_weight, calibrate, n_jobs
        As in `FuzzyCMeansClassifier`.

    Attributes
    ----------
    classes_ : array of shape (n_classes,)
    bandwidth_ : float

    Examples
    --------
    >>> ParzenBayes().fit([[0], [1], [5], [6], [10], [11]], list("aabbaa")).predict([[4]]).tolist()
    ['b']
    """

    bandwidth: float | str = "auto"
    _: KW_ONLY
    max_kernels: int | str = "auto"

    def _learn(self, training: Training) -> None:
        rows, labels, weights, edges = training
        most = max(64 << min(rows.shape[1], 6), 32 * (len(edges) - 1))
        if self.max_kernels != "auto":
            most = check_integer(self.max_kernels, "max_kernels", 1)
        quotas = np.bincount(labels[stratified_sample(labels, most)[0]])
        cells = [split_cells(*own, n) for own, n in zip(training.by_class(), quotas, strict=True)]
        centers, masses, homes = map(np.concatenate, zip(*cells, strict=True))
        groups = edges_of([len(cell[0]) for cell in cells])
        if self.bandwidth != "auto":
            self.bandwidth_ = check_positive(self.bandwidth, "bandwidth")
        else:
            homes += np.array(groups)[labels]
            drawn, stands_for = stratified_sample(labels, min(most, _MOST_LEFT_OUT))
            left_out = rows[drawn], homes[drawn], np.minimum(weights[drawn], 1)
            bandwidths, shares = _left_out_densities(centers, masses, groups, *left_out)
            best = _best(shares, labels[drawn], weights[drawn] * stands_for)
            self.bandwidth_ = float(bandwidths[best])
        self._kernels = Kernels.on(centers, masses, groups, self.bandwidth_)

    def _class_scores(self, rows: Doubles) -> Doubles:
        return _exponentials(self._kernels.log_sums(rows, self.n_jobs).T.copy())


class Kernels(NamedTuple):
    """Gaussians in groups. Up to a factor of x's own, each is 2 ** (x · slope + offset)."""

    slopes: Doubles
    offsets: Doubles
    edges: list[int]

    @classmethod
    def on(cls, centers: Doubles, masses: Doubles, edges: list[int], bandwidth: float) -> Self:
        """The centres should lie about the origin, or the two terms cancel."""
        slopes = centers / (bandwidth**2 * np.log(2))
        return cls(slopes, np.log2(masses) - np.einsum("ij,ij->i", centers, slopes) / 2, edges)

    def log_sums(self, rows: Doubles, n_jobs: int | None = None) -> Doubles:
        """The logarithm of each group's sum at each row, plus a term of the row's own."""
        logs = allocate((len(rows), len(self.edges) - 1), np.float64)
        _core.decision.log_densities(Rows.of(rows), Rows.of(self.slopes), *self[1:], logs, n_jobs)
        return logs


def _left_out_densities(
    centers: Doubles, masses: Doubles, edges: list[int], rows: Doubles, homes: Indices, own: Doubles
) -> tuple[Doubles, Doubles]:
    """Bandwidths, and the sums by class, bandwidth and row, with `own` weight out of `homes`."""
    squares, home = squares_between(centers, rows), (homes, np.arange(len(rows)))
    left = masses[homes] - own
    # A kernel's centre moves away from a row that leaves it.
    moved = squares[home] * (masses[homes] / np.maximum(left, 1e-100)) ** 2
    squares[home] = np.where(left > 1e-9 * own, moved, 1e300)
    squares -= squares.min(axis=0)
    widest = np.sqrt(max(np.square(centers).sum(axis=1) @ masses / masses.sum(), 1e-6))
    kernels = np.exp(np.maximum(squares / (-2 * widest**2), -100))
    sums = np.empty((len(edges) - 1, _BANDWIDTHS, len(rows)))
    classes = np.searchsorted(edges, homes, "right") - 1
    for step in range(_BANDWIDTHS):
        for label, (start, end) in enumerate(pairwise(edges)):
            sums[label, step] = masses[start:end] @ kernels[start:end]
        sums[classes, step, home[1]] -= own * kernels[home]
        # Squaring divides the bandwidth by √2. The floor keeps slow subnormal numbers away.
        np.square(np.maximum(kernels, 1e-100, out=kernels), out=kernels)
    return widest * 0.5 ** (np.arange(_BANDWIDTHS) / 2), np.maximum(sums, 1e-300)


def _exponentials(logs: Doubles) -> Doubles:
    """In place, scaled so that the greatest along the first axis is 1."""
    logs -= logs.max(axis=0)
    return np.exp(np.maximum(logs, -600, out=logs), out=logs)


def _best(scores: Doubles, labels: Indices, weights: Doubles) -> int:
    """The first setting of least Brier score, from `scores` by class, setting and row."""
    errors = scores / scores.sum(axis=0)
    errors[labels, :, np.arange(len(labels))] -= 1
    return int((np.square(errors).sum(axis=0) @ weights / weights.sum()).round(9).argmin())
