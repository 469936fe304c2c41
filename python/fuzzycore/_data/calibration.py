"""From a classifier's scores to probabilities, by three numbers fitted on held-out rows."""

from typing import NamedTuple, Self

import numpy as np

from .._utils.types import Doubles, Indices

# The normal priors of the parameters. They leave the scores nearly as they are when only a few
# rows were held out.
_MEANS, _DEVIATIONS = np.array([0.0, -3.0, 1.0]), np.array([1.0, 2.0, 1.0])
_MOST_STEPS, _MOST_HALVINGS = 30, 12
# Of the loss.
_LEAST_GAIN = 1e-4


class Calibration(NamedTuple):
    """p ∝ prior ** b × ((1 − e) × score / prior + e) ** t, with scores that sum to 1.

    `parameters` are log t, the logit of e, and b. So the scores are shrunk toward the class
    shares and given a temperature, and b corrects their bias toward large or small classes.
    """

    prior: Doubles
    parameters: Doubles

    @classmethod
    def learn(
        cls, scores: Doubles, labels: Indices, weights: Doubles, class_totals: Doubles
    ) -> Self:
        """By Fisher scoring. `scores` of shape (n, n_classes) come from models without that row."""
        best = cls(class_totals / class_totals.sum(), _MEANS)
        if not len(labels) or np.count_nonzero(class_totals) < 2:
            return best
        # As in Platt (1999), one observation is spread over the classes: no error among n rows
        # shows only that errors are rarer than 1 in n.
        spread = 1 / (weights.sum() + 1)
        targets = np.outer(best.prior, spread * weights)
        targets[labels, np.arange(len(labels))] += (1 - spread) * weights
        problem = _Problem(best._ratios(scores), targets, weights)
        loss, probabilities = problem.evaluate(best)
        for _ in range(_MOST_STEPS):
            step = problem.step(best, probabilities)
            for _ in range(_MOST_HALVINGS):
                trial = best._replace(parameters=best.parameters - step)
                trial_loss, probabilities = problem.evaluate(trial)
                if trial_loss <= loss:
                    break
                step /= 2
            else:
                break
            gain, loss, best = loss - trial_loss, trial_loss, trial
            if gain < _LEAST_GAIN * loss:
                break
        return best

    def apply(self, scores: Doubles) -> Doubles:
        """Probabilities, in the shape of `scores`."""
        return self._probabilities(self._ratios(scores)).T

    @property
    def _settings(self) -> tuple[float, float, float]:
        log_sharpness, logit_shrinkage, prior_power = self.parameters
        return np.exp(log_sharpness), 1 / (1 + np.exp(-logit_shrinkage)), prior_power

    @property
    def _prior_column(self) -> Doubles:
        return np.where(self.prior > 0, self.prior, 1)[:, None]

    def _ratios(self, scores: Doubles) -> Doubles:
        """Scores over class shares, with one line per class: numpy is slow on short rows."""
        lines = np.array(scores.T, np.float64, order="C")
        totals = lines.sum(axis=0)
        lines /= np.where(totals > 0, totals, 1)
        lines /= self._prior_column
        return lines

    def _probabilities(self, ratios: Doubles) -> Doubles:
        sharpness, shrinkage, prior_power = self._settings
        logits = np.log((1 - shrinkage) * ratios + shrinkage)
        logits *= sharpness
        logits += np.where(
            self.prior[:, None] > 0, prior_power * np.log(self._prior_column), -np.inf
        )
        logits -= logits.max(axis=0)
        np.exp(logits, out=logits)
        return np.divide(logits, logits.sum(axis=0), out=logits)


class _Problem(NamedTuple):
    """`ratios` and the weighted `targets` have one line per class."""

    ratios: Doubles
    targets: Doubles
    weights: Doubles

    def evaluate(self, calibration: Calibration) -> tuple[float, Doubles]:
        """The log loss plus the priors' penalty, and the probabilities."""
        probabilities = calibration._probabilities(self.ratios)
        penalty = (((calibration.parameters - _MEANS) / _DEVIATIONS) ** 2).sum() / 2
        return penalty - (self.targets * np.log(probabilities + 1e-300)).sum(), probabilities

    def step(self, calibration: Calibration, probabilities: Doubles) -> Doubles:
        sharpness, shrinkage, _ = calibration._settings
        shrunk = (1 - shrinkage) * self.ratios + shrinkage
        # The logits' derivatives by each parameter, less their means over the classes.
        slopes = np.empty((3, *shrunk.shape))
        slopes[0] = sharpness * np.log(shrunk)
        slopes[1] = sharpness * shrinkage * (1 - shrinkage) * (1 - self.ratios) / shrunk
        slopes[2] = np.log(calibration._prior_column)
        slopes -= (slopes * probabilities).sum(axis=1, keepdims=True)
        gradient = (calibration.parameters - _MEANS) / _DEVIATIONS**2
        gradient -= np.einsum("pkn,kn->p", slopes, self.targets)
        information = np.einsum("pkn,qkn->pq", slopes * (probabilities * self.weights), slopes)
        step = np.linalg.solve(information + np.diag(_DEVIATIONS**-2), gradient)
        return step / max(1, np.abs(step).max() / 2)
