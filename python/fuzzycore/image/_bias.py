"""A smooth field that multiplies an image, estimated together with its classes.

The objective is Σ u² (x − b v)² over pixels and classes, where b is the field and v a centre
(Pham and Prince, 1999). Here log b is a polynomial, as b itself is in Li and others (2014).
"""

import itertools
import warnings
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.polynomial.legendre import legvander
from numpy.typing import NDArray

from .._data.sampling import some_of
from .._utils.messages import InputError
from .._utils.types import Doubles
from ..cluster import FuzzyCMeans
from ..selection import select_n_clusters
from ._pixels import Pixels

# A higher degree follows the anatomy, and a lower one misses the field of a surface coil.
_DEGREE = 3
_SAMPLE = 8_000
_MOST_PASSES, _TOLERANCE = 100, 3e-4
# A field that only follows the anatomy leaves over 70% of the objective. Below this share, the
# true field is about as strong as that error, and correcting it does more good than harm.
_MOST_LEFT = 2 / 3
# The classes of a first estimate, from which their number is then chosen.
_FIRST_CLASSES = 3


class _Sample(NamedTuple):
    """Windows of 3 pixels per axis. Noise and edges would make the field follow the classes, so
    a window gives its median, and weighs less the more it varies."""

    values: Doubles
    weights: Doubles
    # The polynomial's terms at each window.
    terms: Doubles

    @classmethod
    def of(cls, pixels: Pixels, usable: NDArray[np.bool_], axes: list[Doubles]) -> Self:
        places = np.array(np.unravel_index(some_of(np.flatnonzero(usable), _SAMPLE), pixels.shape))
        offsets = np.array(list(itertools.product((0, -1, 1), repeat=len(places)))).T
        around = np.ravel_multi_index(
            tuple(places[:, :, None] + offsets[:, None]), pixels.shape, mode="clip"
        )
        windows = pixels.values[np.where(usable[around], around, around[:, :1])].astype(np.float64)
        # The field has no unit, and sums of values near the greatest float would overflow.
        windows = np.ldexp(windows, -np.frexp(np.abs(windows).max())[1])
        values = np.sort(windows, axis=1)[:, windows.shape[1] // 2]
        unit = np.quantile(np.abs(values), 0.99, axis=0)
        scale = np.where(unit > 0, unit, 1)
        variance = (windows.clip(-1e6 * scale, 1e6 * scale) / scale).var(axis=1).sum(axis=1)
        # A black background shows no field, and is flatter than any tissue.
        lit = (np.abs(values) >= unit / 10).any(axis=1)
        weights = 1 / (variance + np.median(variance[lit]) + 1e-6)
        # A few very bright windows would take a class.
        weights[(np.abs(values) > 2 * unit).any(axis=1) & unit.all()] = 0
        terms = [
            np.prod([axis[at, k] for axis, at, k in zip(axes, places, powers, strict=True)], axis=0)
            for powers in _powers(len(axes))
        ]
        return cls(values, weights / weights.max(), np.array(terms))


def remove_bias(pixels: Pixels, n_clusters: int | None) -> tuple[Pixels, NDArray[np.float32]]:
    """The pixels divided by the field, and the field with the image's axes and then its bands."""
    usable = pixels.usable()
    axes = [_polynomials(usable.reshape(pixels.shape), axis) for axis in range(len(pixels.shape))]
    field = np.ones(pixels.values.shape, np.float32)
    if usable.any():
        sample = _Sample.of(pixels, usable, axes)
        coefficients = _fit(sample, n_clusters or _FIRST_CLASSES)
        if n_clusters is None and len(np.unique(sample.values, axis=0)) > _FIRST_CLASSES:
            corrected = sample.values / np.exp(coefficients @ sample.terms).T
            chosen = select_n_clusters(corrected[sample.weights > 0], random_state=0).n_clusters
            coefficients = _fit(sample, chosen)
        for band, own in enumerate(coefficients):
            field[:, band] = _evaluate(own, axes, own @ sample.terms).ravel()
    with np.errstate(over="ignore"):
        values = np.divide(pixels.values, field, dtype=pixels.precision, order="C")
    greatest = np.finfo(values.dtype).max
    values.clip(-greatest, greatest, out=values)
    corrected_pixels = Pixels(values, pixels.axes, pixels.shape, usable.view(np.uint8))
    return corrected_pixels, pixels.in_image_order(field.reshape(*pixels.shape, -1))


def _powers(ndim: int) -> list[tuple[int, ...]]:
    every = itertools.product(range(_DEGREE + 1), repeat=ndim)
    return [powers for powers in every if sum(powers) <= _DEGREE]


def _polynomials(usable: NDArray[np.bool_], axis: int) -> Doubles:
    """Legendre's along one axis, over the span of the pixels that count, and constant beyond."""
    span = np.flatnonzero(usable.any(axis=tuple(at for at in range(usable.ndim) if at != axis)))
    ends = (span[0], span[-1]) if len(span) else (0, 0)
    places = np.interp(np.arange(usable.shape[axis]), ends, (-1, 1))
    return np.asarray(legvander(places, _DEGREE), np.float64)


def _fit(sample: _Sample, n_clusters: int) -> Doubles:
    """Each band's coefficients, by alternating memberships, centres and a Gauss-Newton step.

    They are 0 unless the field explains much of the variation within the classes.
    """
    x, weights, terms = sample.values.T, sample.weights, sample.terms
    if (np.quantile(x, 0.1, axis=1) < -0.5 * np.quantile(x, 0.9, axis=1)).any():
        raise InputError(
            "negative_image",
            "{argument} needs intensities that start from 0, and many pixels are negative.",
            "Leave it out for CT scans and standardised images.",
            argument="bias_field",
        )
    coefficients, field = np.zeros((len(x), len(terms))), np.ones_like(x)
    if len(np.unique(x[0, weights > 0])) <= n_clusters:
        return coefficients
    unit = np.abs(x).mean(axis=1, keepdims=True) + np.finfo(float).tiny
    x = x / unit
    start = FuzzyCMeans(n_clusters, n_init=1, tol=1e-2, random_state=0, n_jobs=1)
    with warnings.catch_warnings(action="ignore"):  # About classes that nobody sees.
        v = start.fit(x.T, sample_weight=weights).cluster_centers_
    objectives = []
    for _ in range(_MOST_PASSES):
        closeness = 1 / (np.square(x - field * v[:, :, None]).sum(axis=1) + 1e-12)
        objectives.append(weights @ (1 / closeness.sum(axis=0)))
        shares = np.square(closeness / closeness.sum(axis=0)) * weights
        v = shares @ (x * field).T / (shares @ np.square(field).T)
        slopes = field * (x * (v.T @ shares) - field * (np.square(v).T @ shares))
        curvatures = np.square(field) * (np.square(v).T @ shares)
        for own, slope, curvature in zip(coefficients, slopes, curvatures, strict=True):
            # A ridge, for terms that a thin image or a black background leaves undetermined.
            ridge = 1e-6 * curvature.sum() + 1e-300
            system = (terms * curvature) @ terms.T + ridge * np.eye(len(own))
            step = np.linalg.solve(system, terms @ slope - ridge * own)
            own += step / max(1, np.abs(step @ terms).max())
            # Field and centres could otherwise trade any factor.
            own[0] -= np.average(own @ terms, weights=curvature + 1e-300)
        field, before = np.exp(coefficients @ terms), field
        if np.average(np.abs(field / before - 1).max(axis=0), weights=weights) < _TOLERANCE:
            break
    return coefficients * (objectives[-1] < _MOST_LEFT * objectives[0])


def _evaluate(coefficients: Doubles, axes: list[Doubles], fitted: Doubles) -> NDArray[np.float32]:
    """The field at every pixel, kept near the range that it has where it was fitted."""
    grid: Any = np.zeros((_DEGREE + 1,) * len(axes), np.float32)
    grid[tuple(np.array(_powers(len(axes))).T)] = coefficients
    for axis in axes:
        grid = np.tensordot(grid, axis.astype(np.float32), (0, 1))
    return np.exp(grid.clip(fitted.min() - 0.1, fitted.max() + 0.1, out=grid), out=grid)
