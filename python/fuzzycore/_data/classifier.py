"""What every classifier does the same way: class and sample weights, calibration, prediction."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin

from .._utils.checks import check_choice, check_flag, check_not_negative
from .._utils.messages import InputError
from .._utils.operands import quotient
from .._utils.types import Doubles, Indices
from .calibration import Calibration
from .estimator import as_classes
from .examples import Examples
from .inputs import unknown_class

# Scores of rows from models that did not see them, and those rows' labels and weights.
HeldOut = tuple[Doubles, Indices, Doubles]


@dataclass(eq=False, repr=False, kw_only=True)
class CalibratedClassifier(ClassifierMixin):
    """A subclass gives `_scores`. Its `fit` calls `_learn_classes` first and `_calibrate` last.

    The model itself is trained with `Examples.weights`, and never sees the class weights. They
    multiply its probabilities, which is what training with them would ideally do.
    """

    class_weight: Mapping[Any, float] | str | None = None
    calibrate: bool = True

    def _scores(self, X: Any) -> Doubles:
        """Of shape (n_samples, n_classes), not negative, and roughly in proportion to chances."""
        raise NotImplementedError

    def _learn_classes(self, y: Any, sample_weight: Any, n_samples: int) -> Examples:
        self.classes_, labels = as_classes(y, n_samples)
        return Examples.of(labels, len(self.classes_), sample_weight)

    def _calibrate(
        self, class_totals: Doubles, class_factors: Doubles, held_out: Iterable[HeldOut]
    ) -> None:
        """The first two are those of `Examples`. `held_out` is read only if it is needed."""
        factors = class_factors / class_factors.max()
        factors *= _class_weights(self.class_weight, self.classes_, class_totals * factors)
        if not factors[class_totals > 0].any():
            problem = "{argument} leaves no class with any weight."
            raise InputError("zero_weights", problem, argument="class_weight")
        self._class_factors, self._calibration = factors / factors.max(), None
        if check_flag(self.calibrate, "calibrate"):
            none = np.empty((0, len(self.classes_))), np.empty(0, np.intp), np.empty(0)
            scores, labels, weights = map(np.concatenate, zip(none, *held_out, strict=True))
            self._calibration = Calibration.learn(scores, labels, weights, class_totals)

    def _calibrated(self, scores: Doubles) -> Doubles:
        return scores if self._calibration is None else self._calibration.apply(scores)

    def _calibrated_scores(self, X: Any) -> Doubles:
        scores = self._scores(X)  # First, since it checks that there was a fit.
        return self._calibrated(scores)

    def _weighted(self, scores: Doubles) -> Doubles:
        """Times the class weights, and scaled so that rows sum to 1."""
        factors = self._class_factors[:, None]
        # With one line per class: numpy is slow on short rows.
        lines = np.multiply(scores.T, factors, order="C")
        totals = lines.sum(axis=0)
        if not totals.all():
            lines[:, totals == 0], totals[totals == 0] = factors, factors.sum()
        return np.divide(lines, totals, out=lines).T

    def predict_proba(self, X: Any) -> Doubles:
        """Each class's probability, in an array of shape (n_samples, n_classes).

        It is calibrated on held-out training rows, and then multiplied by any class weights.
        """
        return np.ascontiguousarray(self._weighted(self._calibrated_scores(X)))

    def predict(self, X: Any) -> NDArray[Any]:
        """The most probable class of each row. Ties go to the first of `classes_`."""
        shares = self._weighted(self._calibrated_scores(X))
        # numpy's argmax is slow on such short rows.
        best = shares[:, 1] > shares[:, 0] if shares.shape[1] == 2 else shares.argmax(axis=1)
        return self.classes_.take(best)


def _class_weights(class_weight: Any, classes: NDArray[Any], totals: Doubles) -> Doubles:
    if class_weight is None:
        return np.ones(len(classes))
    if not isinstance(class_weight, Mapping):
        check_choice(class_weight, "class_weight", ("balanced",))
        return quotient(totals[totals > 0].min(), totals)
    labels = classes.tolist()
    # A fold of a cross-validation may lack a class, but a class without a weight suggests a typo.
    unknown = [label for label in class_weight if label not in labels]
    if unknown and any(label not in class_weight for label in labels):
        raise unknown_class("class_weight", unknown[0], labels)
    return np.array(
        [check_not_negative(class_weight.get(label, 1), "class_weight") for label in labels]
    )
