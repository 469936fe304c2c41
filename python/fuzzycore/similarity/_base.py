"""What the estimators that learn weights inside `fit` share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin, clone

from .._data.classifier import CalibratedClassifier, HeldOut
from .._data.estimator import MixedTableEstimator, as_target
from .._data.examples import Examples
from .._data.mixed import target_numbers
from .._data.sampling import CALIBRATION_ROWS, stratified_sample
from .._distance.gower import Scales, Target, as_feature_weights
from .._utils.checks import check_choice, check_n_jobs
from .._utils.types import Doubles, Floats, Indices
from ._feature_weights import OBJECTIVES, FeatureWeights

# With fewer rows per column, learned weights fit each row so well that leaving it out of the
# neighbours alone would hide their errors.
_ROWS_PER_COLUMN = 30
_FOLDS = 4

# The scores of training rows, each with one of its own observations left out.
LeaveOneOut = Callable[[Indices], Doubles]


class Training(NamedTuple):
    """The rows of `examples`. `targets` holds numbers, or the codes of classes."""

    values: Floats
    targets: Any
    examples: Examples
    scales: Scales


# A dataclass, so that each estimator can add parameters to these without repeating them.
@dataclass(eq=False, repr=False, kw_only=True)
class WeightedEstimator(MixedTableEstimator, ABC):
    feature_weights: Any = "neighborhood"
    nominal: Any = None
    random_state: Any = None
    n_jobs: int | None = None

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn the weights of X's columns, and then the model of `y`.

        Sample weights that are whole numbers count as copies of their rows. Other weights say
        how much each row matters. A row of weight 0 is dropped.
        """
        check_n_jobs(self.n_jobs)
        with self._fitting():
            choice = self.feature_weights
            nominal = choice.nominal if isinstance(choice, FeatureWeights) else None
            values = self._learn_table(X, nominal)
            targets, examples = self._learn_target(y, sample_weight, len(values))
            values = self._learn_missing(values[examples.rows], targets, examples.counts)
            copies = examples.copies()
            scales = Scales.of(values[copies], self._encoder.nominal)
            target = Target.of(targets[copies], classes=targets.dtype.kind != "f")
            self.weights_ = self._learn_weights(values[copies], scales, target)
            self._learn(Training(values, targets, examples, scales))
        return self

    @abstractmethod
    def _learn_target(self, y: Any, sample_weight: Any, n_samples: int) -> tuple[Any, Examples]: ...

    @abstractmethod
    def _learn(self, training: Training) -> None:
        """Fit the model, once `weights_` is set."""

    def _learn_weights(self, values: Floats, scales: Scales, target: Target) -> Doubles:
        choice = self.feature_weights
        if isinstance(choice, str):
            check_choice(choice, "feature_weights", (*OBJECTIVES, "uniform"))
            choice = None if choice == "uniform" else FeatureWeights(choice)
        if not isinstance(choice, FeatureWeights):
            return as_feature_weights(choice, self._encoder, "feature_weights")
        learner = clone(choice)
        for name in ("random_state", "n_jobs"):
            if getattr(learner, name) is None:
                setattr(learner, name, getattr(self, name))
        learner._learn(values, scales, target)
        kept = learner.weights_ * learner.get_support()
        return learner.weights_ if learner.max_features is None else kept / kept.sum()


@dataclass(eq=False, repr=False)
class WeightedClassifier(CalibratedClassifier, WeightedEstimator):
    def _learn_target(self, y: Any, sample_weight: Any, n_samples: int) -> tuple[Any, Examples]:
        examples = self._learn_classes(y, sample_weight, n_samples)
        return examples.labels, examples


class NeighborClassifier(WeightedClassifier):
    """A classifier that is calibrated by leaving out one row at a time."""

    @abstractmethod
    def _learn_rows(self, training: Training) -> LeaveOneOut:
        """Keep the rows, under `weights_`."""

    def _learn(self, training: Training) -> None:
        self._calibrate_by(self._learn_rows(training), training)

    def _calibrate_by(self, scores: LeaveOneOut, training: Training) -> None:
        examples = training.examples
        self._calibrate(
            examples.class_totals, examples.class_factors, self._held_out(scores, training)
        )

    def _held_out(self, scores: LeaveOneOut, training: Training) -> Iterator[HeldOut]:
        values, labels, examples, scales = training
        choice = self.feature_weights
        learned = (
            choice != "uniform" if isinstance(choice, str) else isinstance(choice, FeatureWeights)
        )
        if not learned or examples.counts.sum() >= _ROWS_PER_COLUMN * values.shape[1]:
            rows, factors = stratified_sample(labels)
            yield scores(rows), labels[rows], factors * examples.weights[rows]
            return
        # Each fold's rows are scored under feature weights that were learned without them.
        order, other = examples.sorted_by(values), copy(self)
        for fold in range(_FOLDS):
            if not (held := examples.fold(order, _FOLDS, fold)).any():
                break
            share = 1 - held / examples.weights
            rest = examples._replace(
                counts=share * examples.counts, weights=share * examples.weights
            ).copies()
            target = Target.of(labels[rest], classes=True)
            other.weights_ = self._learn_weights(values[rest], scales, target)
            sample, factors = stratified_sample(labels[held > 0], CALIBRATION_ROWS // _FOLDS)
            rows = np.flatnonzero(held)[sample]
            yield other._learn_rows(training)(rows), labels[rows], factors * held[rows]


class WeightedRegressor(RegressorMixin, WeightedEstimator):
    def _learn_target(self, y: Any, sample_weight: Any, n_samples: int) -> tuple[Any, Examples]:
        targets = target_numbers(as_target(y, n_samples))
        examples = Examples.of(np.zeros(n_samples, np.intp), 1, sample_weight)
        return targets[examples.rows], examples
