"""Classifiers that keep a few prototypes of each class."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._utils.checks import allocate, check_integer, check_positive, is_auto
from .._utils.deferred import holding_warnings
from .._utils.indices import edges_of
from .._utils.types import Doubles, Indices
from ..cluster import FuzzyCMeans
from ._base import Member, Training, split_cells

_MOST_PER_CLASS = 32
_LLOYD_PASSES = 5
# Over a prototype's weight, this is added to its squared distances: where prototypes coincide,
# the one that stands for more rows is nearer.
_TIE = 1e-18
_TAIL = 4


class Codebook(NamedTuple):
    """Prototypes by class, as the kernels take them."""

    prototypes: Doubles
    offsets: Doubles
    edges: list[int]

    @classmethod
    def of(cls, classes: list[tuple[Doubles, Doubles]]) -> Self:
        """From each class's prototypes and their weights."""
        prototypes, masses = map(np.concatenate, zip(*classes, strict=True))
        offsets = _TIE / np.maximum(masses / masses.max(), 1e-9)
        edges = edges_of([len(own) for own, _ in classes])
        return cls(np.ascontiguousarray(prototypes), offsets, edges)

    def squares(self, rows: Doubles, power: float | None, n_jobs: int | None) -> Doubles:
        """Squared distances to each class, one line per class: the least, or with `power` p the
        soft minimum (Σ square⁻ᵖ)^(−1/p)."""
        out = allocate((len(self.edges) - 1, len(rows)), np.float64)
        _core.decision.class_squares(rows, self, power, out, n_jobs)
        return out

    def shares(self, rows: Doubles, power: float, n_jobs: int | None) -> Doubles:
        """Each class's Σ square⁻ᵖ, over the greatest."""
        squares = self.squares(rows, power, n_jobs)
        return np.divide(squares.min(axis=0), squares, out=squares) ** power


def assign(
    rows: Doubles, weights: Doubles, prototypes: Doubles, n_jobs: int | None
) -> tuple[Doubles, Doubles, Indices]:
    """The weighted sum and the weight of the rows nearest each prototype, and each row's."""
    codebook = Codebook(prototypes, np.zeros(len(prototypes)), [0, len(prototypes)])
    sums, winners = _core.decision.winner_pass(rows, weights, codebook, n_jobs)
    return sums[:, :-2], sums[:, -1], winners.view(np.intp)


@dataclass(eq=False, repr=False)
class PrototypeClassifier(Member):
    """A subclass gives `_place`."""

    @property
    def prototypes_(self) -> Doubles:
        """In the units of X, with NaN in nominal columns."""
        return self._coordinates.restore(self._codebook.prototypes)

    @property
    def prototype_classes_(self) -> NDArray[Any]:
        return self.classes_[self._present].repeat(np.diff(self._codebook.edges))

    def _place(self, training: Training) -> Codebook:
        raise NotImplementedError

    def _learn(self, training: Training) -> None:
        self._codebook = self._place(training)
        if self.calibrate:
            rows, labels, weights, _ = training
            errors = self._codebook.squares(rows, None, self.n_jobs)[labels, np.arange(len(rows))]
            self._spread = float(errors @ weights / weights.sum())

    def _class_scores(self, rows: Doubles) -> Doubles:
        if not self.calibrate:
            return self._plain_scores(rows)
        # A heavy-tailed kernel on each prototype, as wide as the rows lie from their prototypes.
        # One that stands for fewer rows is lower.
        lightness = self._codebook.offsets / self._codebook.offsets.mean()
        offsets = max(self._spread, _TIE) * np.sqrt(lightness)
        return self._codebook._replace(offsets=offsets).shares(rows, _TAIL, self.n_jobs)

    def _plain_scores(self, rows: Doubles) -> Doubles:
        squares = self._codebook.squares(rows, None, self.n_jobs)
        return np.divide(squares.min(axis=0), squares, out=squares)


class NearestPrototype(PrototypeClassifier):
    def class_distances(self, X: Any) -> Doubles:
        """The distance to each class's nearest prototype, in standard deviations of the columns."""
        rows = self._points(X)
        squares = self._codebook.squares(rows, None, self.n_jobs)
        return self._for_all_classes(np.sqrt(squares, out=squares), np.inf)


def _cells(training: Training, per_class: Any, name: str) -> list[tuple[Doubles, Doubles]]:
    """Each class's first prototypes and their weights. "auto" takes √rows of them."""
    return [
        split_cells(
            rows,
            weights,
            min(math.ceil(math.sqrt(weights.sum()) - 1e-9), _MOST_PER_CLASS)
            if is_auto(per_class)
            else check_integer(per_class, name, 1),
        )[:2]
        for rows, weights in training.by_class()
    ]


@dataclass(eq=False, repr=False)
class VectorQuantizer(NearestPrototype):
    """The nearest of each class's k-means centres, found by splitting and Lloyd's algorithm.

    Parameters
    ----------
    n_prototypes : int or "auto", default="auto"
        Per class. "auto" takes the square root of its rows, up to 32.
    nominal, class_weight, calibrate, n_jobs
        As in `FuzzyCMeansClassifier`, and so are the attributes.

    Examples
    --------
    >>> VectorQuantizer(1).fit([[0], [2], [8], [10]], list("aabb")).prototypes_.tolist()
    [[1.0], [9.0]]
    """

    n_prototypes: int | str = "auto"

    def _place(self, training: Training) -> Codebook:
        classes = _cells(training, self.n_prototypes, "n_prototypes")
        for label, (rows, weights) in enumerate(training.by_class()):
            for _ in range(_LLOYD_PASSES):
                sums, masses, _ = assign(rows, weights, classes[label][0], self.n_jobs)
                classes[label] = sums[masses > 0] / masses[masses > 0, None], masses[masses > 0]
        return Codebook.of(classes)


@dataclass(eq=False, repr=False)
class LearningVectorQuantization(VectorQuantizer):
    """Generalised learning vector quantisation (Kohonen, 1990; Sato and Yamada, 1996).

    Starting from each class's k-means centres, every row attracts the nearest prototype of its own
    class and repels the nearest of another. Rows near the boundary count most.

    Parameters
    ----------
    n_prototypes : int or "auto", default="auto"
        Per class. "auto" takes the square root of its rows, up to 32.
    steepness : float, default=10
        Of the sigmoid on (d₁² − d₂²) / (d₁² + d₂²). Higher heeds only the boundary.
    max_iter : int, default=20
        The passes over the rows.
    nominal, class_weight, calibrate, n_jobs
        As in `FuzzyCMeansClassifier`.

    Attributes
    ----------
    classes_, prototypes_, prototype_classes_
        As in `FuzzyCMeansClassifier`.
    cost_ : float
        The mean of that sigmoid on the training rows; lower is better.
    n_iter_ : int

    Examples
    --------
    >>> model = LearningVectorQuantization().fit([[0], [1], [2], [8], [9], [10]], list("aaabbb"))
    >>> model.predict([[3], [7]]).tolist()
    ['a', 'b']
    """

    _: KW_ONLY
    steepness: float = 10
    max_iter: int = 20

    def _place(self, training: Training) -> Codebook:
        rows, labels, weights, edges = training
        if self.calibrate:
            # A large class would drive off a small one's prototypes. Calibration restores shares.
            weights = weights / np.bincount(labels, weights)[labels]
        steepness = check_positive(self.steepness, "steepness")
        self.n_iter_, self.cost_ = check_integer(self.max_iter, "max_iter", 1), 0.0
        best = trial = super()._place(training)
        least, rate = math.inf, 0.5
        for _ in range(self.n_iter_ if len(edges) > 2 else 0):
            sums, cost = _core.decision.glvq_pass(
                rows, labels.view(np.uintp), weights, trial, steepness, self.n_jobs
            )
            if cost <= least * (1 + 1e-12):
                best, self.cost_, least = trial, cost / weights.sum(), cost
                forces = sums[:, :-2] - sums[:, -2:-1] * trial.prototypes
                step = forces / np.maximum(sums[:, -1:], 1e-300)
            else:
                rate /= 2
            trial = trial._replace(prototypes=best.prototypes + rate * step)
        return best


@dataclass(eq=False, repr=False)
class FuzzyCMeansClassifier(PrototypeClassifier):
    """Supervised soft classification: fuzzy c-means finds centres in each class.

    A row's membership in a class is the sum of its c-means memberships in that class's centres.
    Columns are standardised, and the table may hold categories and missing values.

    Parameters
    ----------
    n_clusters : int or "auto", default="auto"
        Centres per class. "auto" takes the square root of its rows, up to 32.
    m : float or "auto", default="auto"
        The fuzzifier. "auto" takes 1 + 2 / max(2, d), for rows that spread in d dimensions.
    nominal : column names or indices, default=None
        Columns of numbers to treat as categories.
    class_weight : mapping, "balanced" or None, default=None
    calibrate : bool, default=True
        Fit `predict_proba` to held-out rows, which takes up to three more fits. If False, it is
        the plain rule: the memberships here, and the nearest prototype in the other classifiers.
    n_jobs : int or None, default=None

    Attributes
    ----------
    classes_ : array of shape (n_classes,)
    prototypes_ : array of shape (n_prototypes, n_features)
        The centres, in the units of X, with NaN in nominal columns.
    prototype_classes_ : array of shape (n_prototypes,)
    m_ : float

    Examples
    --------
    >>> model = FuzzyCMeansClassifier(1).fit([[0], [2], [8], [10]], list("aabb"))
    >>> model.memberships([[3]]).round(2).tolist()
    [[0.9, 0.1]]
    """

    n_clusters: int | str = "auto"
    _: KW_ONLY
    m: float | str = "auto"

    def memberships(self, X: Any) -> Doubles:
        """Of shape (n_samples, n_classes). Unlike `predict_proba`, they are never calibrated."""
        scores = self._for_all_classes(self._plain_scores(self._points(X)), 0)
        return scores / scores.sum(axis=1, keepdims=True)

    def _place(self, training: Training) -> Codebook:
        m = 1 + 2 / max(2, _dimensions(training)) if self.m == "auto" else self.m
        self.m_ = check_positive(m, "m")
        classes = _cells(training, self.n_clusters, "n_clusters")
        for label, (rows, weights) in enumerate(training.by_class()):
            start, masses = classes[label]
            model = FuzzyCMeans(
                len(start),
                m=m,
                init=start,
                max_iter=10,
                tol=0,
                accelerate=False,
                random_state=0,  # None would draw from the global generator.
                n_jobs=self.n_jobs,
            )
            with holding_warnings():  # A class need not hold clusters.
                model.fit(rows, sample_weight=weights)
            classes[label] = np.asarray(model.cluster_centers_, np.float64), masses
        return Codebook.of(classes)

    def _plain_scores(self, rows: Doubles) -> Doubles:
        return self._codebook.shares(rows, 1 / (self.m_ - 1), self.n_jobs)


def _dimensions(training: Training) -> float:
    """The participation ratio (Σ λ)² / Σ λ² of the covariance within the classes."""
    deviations = np.vstack(
        [
            (rows - own @ rows / own.sum()) * np.sqrt(own)[:, None]
            for rows, own in training.by_class()
        ]
    )
    tall = deviations if len(deviations) >= deviations.shape[1] else deviations.T
    products = tall.T @ tall
    return float(products.trace() ** 2 / max(np.square(products).sum(), 1e-300))
