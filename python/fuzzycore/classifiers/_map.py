"""Kohonen's self-organising map."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags

from .._data.mixed import read_table
from .._distance.principal import principal_axes
from .._utils.checks import check_integer, is_auto
from .._utils.require import require
from .._utils.types import Doubles, Indices
from ._base import Training
from ._prototypes import Codebook, NearestPrototype, assign

_MOST_AUTO_UNITS, _MOST_SIDE = 256, 256
# The neighbourhood's last standard deviation, in steps of the grid.
_LAST_RADIUS = 0.5


@dataclass(eq=False, repr=False)
class SelfOrganizingMap(NearestPrototype):
    """Kohonen's self-organising map, trained in batches, and a classifier on its units.

    The map is a grid of units in which neighbours are alike. It starts on the plane of the first
    two principal axes, so no seed is needed. With `y`, a unit stands for each class that is at
    least as common there as overall. Without `y`, `predict` gives each row's nearest unit.

    Parameters
    ----------
    shape : (int, int) or "auto", default="auto"
        The grid. "auto" takes about 5 √rows units, up to 256, with sides in the ratio of the two
        principal axes (Vesanto and others, 2000).
    max_iter : int, default=20
        The passes over the rows, during which the neighbourhood shrinks.
    nominal, class_weight, calibrate, n_jobs
        As in `FuzzyCMeansClassifier`.

    Attributes
    ----------
    units_ : array of shape (height, width, n_features)
        In the units of X, with NaN in nominal columns.
    hits_ : array of shape (height, width, n_classes)
        The weight of each class's rows at each unit. Without `y`, there is one class.
    classes_, prototypes_, prototype_classes_
        As in `FuzzyCMeansClassifier`. A prototype is the mean of a class's rows at a unit.
    n_iter_ : int

    Examples
    --------
    >>> X = [[0], [1], [5], [6], [10], [11]]
    >>> SelfOrganizingMap((3, 1)).fit(X).locate([[0], [5], [11]]).tolist()
    [[0, 0], [1, 0], [2, 0]]
    >>> SelfOrganizingMap().fit(X, list("aabbaa")).predict([[4], [9]]).tolist()
    ['b', 'a']
    """

    shape: tuple[int, int] | str = "auto"
    _: KW_ONLY
    max_iter: int = 20

    def fit(self, X: Any, y: ArrayLike | None = None, sample_weight: Any = None) -> Self:
        """Train the map and, if `y` is given, label its units."""
        super().fit(X, np.zeros(read_table(X).shape[0], int) if y is None else y, sample_weight)
        self._is_labelled = y is not None
        return self

    def locate(self, X: Any) -> Indices:
        """The place on the grid of each row's nearest unit, of shape (n_samples, 2)."""
        return np.column_stack(np.divmod(self._winners(X), self.units_.shape[1]))

    def predict(self, X: Any) -> Any:
        """Each row's class or, if there was no `y`, its nearest unit, counted row by row."""
        return super().predict(X) if getattr(self, "_is_labelled", True) else self._winners(X)

    def _winners(self, X: Any) -> Indices:
        rows = np.ascontiguousarray(self._points(X))
        return assign(rows, np.ones(len(rows)), self._units, self.n_jobs)[2]

    def _place(self, training: Training) -> Codebook:
        rows, _, weights, _ = training
        self.n_iter_ = check_integer(self.max_iter, "max_iter", 1)
        units = self._start(rows, weights)
        shape = height, width = units.shape[:2]
        units = units.reshape(height * width, -1)
        down, across = (np.subtract.outer(*[np.arange(side)] * 2) ** 2 / -2 for side in shape)
        for radius in np.geomspace(_LAST_RADIUS, max(max(shape) / 4, 1), self.n_iter_)[::-1]:
            sums = np.column_stack(assign(rows, weights, units, self.n_jobs)[:2])
            # A Gaussian neighbourhood is one along each side of the grid.
            vertical, horizontal = (np.exp(np.maximum(x / radius**2, -200)) for x in (down, across))
            sums = horizontal @ (vertical @ sums.reshape(height, -1)).reshape(height, width, -1)
            units = (sums[..., :-1] / sums[..., -1:]).reshape(len(units), -1)
        self._units, self.units_ = units, self._coordinates.restore(units).reshape(*shape, -1)

        by_class = [assign(*own, units, self.n_jobs)[:2] for own in training.by_class()]
        hits = np.array([masses for _, masses in by_class])
        self.hits_ = self._for_all_classes(hits, 0).reshape(*shape, -1)
        # Every class has at least its overall share at some unit.
        shares = hits.sum(axis=1, keepdims=True) / hits.sum()
        kept = (hits > 0) & (hits >= (1 - 1e-9) * shares * hits.sum(axis=0))
        return Codebook.of(
            [(s[own] / m[own, None], m[own]) for (s, m), own in zip(by_class, kept, strict=True)]
        )

    def _start(self, rows: Doubles, weights: Doubles) -> Doubles:
        """A regular grid on the first two principal axes."""
        shares = weights / weights.sum()
        mean = shares @ rows
        axes, variances = principal_axes((rows - mean) * np.sqrt(shares)[:, None])
        plane = np.zeros((2, rows.shape[1]))
        for line, at in zip(plane, variances.argsort()[::-1], strict=False):
            # The sign of an axis is arbitrary, and this sum is seldom 0.
            sign = np.sign(axes[at] @ np.sqrt(np.arange(2, len(line) + 2)))
            line[:] = sign * axes[at] * np.sqrt(variances[at])
        long, short = np.linalg.norm(plane, axis=1) + 1e-9
        if is_auto(self.shape):
            count = min(5 * math.sqrt(weights.sum()), _MOST_AUTO_UNITS)
            width = max(round(math.sqrt(count * short / long)), 1)
            shape = [max(round(count / width), 1), width]
        else:
            require(
                np.shape(self.shape) == (2,), "shape", "be 'auto' or (height, width)", self.shape
            )
            shape = [check_integer(side, "shape", 1, _MOST_SIDE) for side in self.shape]
        first, second = plane if shape[0] >= shape[1] else plane[::-1]
        down, across = (np.linspace(-1.5, 1.5, side) * (side > 1) for side in shape)
        return mean + down[:, None, None] * first + across[:, None] * second

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = False
        return tags
