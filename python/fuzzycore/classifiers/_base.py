"""What the six classifiers share: coordinates, weights, and calibration by cross-validation."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._data.classifier import CalibratedClassifier, HeldOut
from .._data.estimator import MixedTableEstimator
from .._data.examples import Examples
from .._data.sampling import CALIBRATION_ROWS
from .._utils.checks import check_n_jobs
from .._utils.indices import edges_of
from .._utils.types import Doubles, Floats, Indices
from ._coordinates import Coordinates

_FOLDS = 3


class Training(NamedTuple):
    """Rows in coordinates, by class. Those of class k run from `edges[k]` to `edges[k + 1]`."""

    rows: Doubles
    labels: Indices
    weights: Doubles
    edges: list[int]

    def by_class(self) -> list[tuple[Doubles, Doubles]]:
        """Each class's rows and weights."""
        return [(self.rows[a:b], self.weights[a:b]) for a, b in pairwise(self.edges)]


@dataclass(eq=False, repr=False, kw_only=True)
class Member(CalibratedClassifier, MixedTableEstimator):
    """A subclass gives `_learn` and `_class_scores`, which know only the classes with weight."""

    nominal: Any = None
    n_jobs: int | None = None

    def _learn(self, training: Training) -> None:
        raise NotImplementedError

    def _class_scores(self, rows: Doubles) -> Doubles:
        """As `_scores`, from rows in coordinates, and with one line per class."""
        raise NotImplementedError

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from a table, which may hold categories and missing values."""
        with self._fitting():
            check_n_jobs(self.n_jobs)
            values = self._learn_table(X)
            examples = self._learn_classes(y, sample_weight, len(values))
            values = self._learn_missing(values[examples.rows], examples.labels, examples.counts)
            self._train(values, examples.labels, examples.weights)
            self._calibrate(
                examples.class_totals, examples.class_factors, self._held_out(values, examples)
            )
        return self

    def _train(self, values: Floats, labels: Indices, weights: Doubles) -> None:
        order = np.argsort(labels, kind="stable")
        order = order[weights[order] > 0]
        self._present = np.bincount(labels[order], minlength=len(self.classes_)) > 0
        labels, weights = (self._present.cumsum() - 1)[labels[order]], weights[order]
        self._coordinates, rows = Coordinates.learn(
            values[order], self._encoder.nominal, labels, weights
        )
        self._learn(Training(rows, labels, weights, edges_of(np.bincount(labels))))

    def _held_out(self, values: Floats, examples: Examples) -> Iterator[HeldOut]:
        order = examples.sorted_by(values)
        values, labels, weights = values[order], examples.labels[order], examples.weights[order]
        for fold in range(_FOLDS if len(self.classes_) > 1 else 0):
            held, model = examples.fold(order, _FOLDS, fold)[order], copy(self)
            if not (rows := np.flatnonzero(held)).size:
                break
            model._train(values, labels, weights - held)
            yield model._scores_of(model._coordinates.apply(values[rows])), labels[rows], held[rows]
            if len(rows) >= CALIBRATION_ROWS:
                break

    def _points(self, X: Any) -> Doubles:
        """New rows in coordinates."""
        values = self._encode_table(X)
        return self._coordinates.apply(values)

    def _scores(self, X: Any) -> Doubles:
        return self._scores_of(self._points(X))

    def _scores_of(self, rows: Doubles) -> Doubles:
        return self._for_all_classes(self._class_scores(rows), 0)

    def _for_all_classes(self, lines: Doubles, absent: float) -> Doubles:
        """Of shape (n_samples, n_classes), from a line for each class that has weight."""
        if self._present.all():
            return lines.T
        table = np.full((lines.shape[1], len(self._present)), absent, np.float64)
        table[:, self._present] = lines.T
        return table


def split_cells(rows: Doubles, weights: Doubles, count: int) -> tuple[Doubles, Doubles, Indices]:
    """At most `count` compact cells of rows: their means, their weights, and each row's cell."""
    cells, homes = _core.decision.split_cells(rows, weights, count)
    return cells[:, :-1].copy(), cells[:, -1].copy(), homes.view(np.intp)
