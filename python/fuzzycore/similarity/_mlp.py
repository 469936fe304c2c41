"""scikit-learn's multilayer perceptron, started from the feature weights."""

import warnings
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor

from .._data.classifier import HeldOut
from .._data.inputs import draw_seed
from .._data.sampling import CALIBRATION_ROWS
from .._data.scaling import Standardizer
from .._utils.types import Doubles, Floats
from ._base import Training, WeightedClassifier, WeightedEstimator, WeightedRegressor
from ._inputs import Inputs

# A column with more categories than this is held as a sparse matrix.
_MOST_DENSE = 64
_FOLDS = 4
_INTERRUPTED = "Training interrupted by user"


class _ScaledStart:
    """Multiplies each input's row of the first layer's random start by its factor.

    scikit-learn has no public way to set the start, so `fit` checks that this one was taken.
    """

    coefs_: list[Floats]
    input_factors: Doubles
    start_was_scaled = False

    def _init_coef(self, fan_in: int, fan_out: int, dtype: Any) -> tuple[Floats, Floats]:
        weights, biases = super()._init_coef(fan_in, fan_out, dtype)  # type: ignore[misc]
        if not self.coefs_:
            weights *= self.input_factors[:, None]
            self.start_was_scaled = True
        return weights, biases


class _Classifier(_ScaledStart, MLPClassifier):
    pass


class _Regressor(_ScaledStart, MLPRegressor):
    pass


@dataclass(eq=False, repr=False)
class _Perceptron(WeightedEstimator):
    hidden_layer_sizes: Any = (100,)
    activation: str = "relu"
    _: KW_ONLY
    solver: str = "adam"
    alpha: float = 0.0001
    batch_size: int | str = "auto"
    learning_rate: str = "constant"
    learning_rate_init: float = 0.001
    power_t: float = 0.5
    max_iter: int = 200
    shuffle: bool = True
    tol: float = 0.0001
    verbose: bool = False
    momentum: float = 0.9
    nesterovs_momentum: bool = True
    early_stopping: bool = False
    validation_fraction: float = 0.1
    beta_1: float = 0.9
    beta_2: float = 0.999
    epsilon: float = 1e-8
    n_iter_no_change: int = 10
    max_fun: int = 15000

    def _learn_inputs(self, training: Training) -> Any:
        """The network's inputs for the training rows."""
        scales, values = training.scales, training.values[training.examples.copies()]
        self._inputs = Inputs.of(self._encoder, scales, values)
        dense = self._inputs.widths <= _MOST_DENSE
        encoded = self._inputs.encode(values, dense)
        numeric = np.repeat(scales.varying & ~scales.nominal, self._inputs.widths * dense)
        mean, deviation, varies = Standardizer.learn(encoded)
        self._standardizer = Standardizer(mean * numeric, np.where(numeric, deviation, 1), varies)
        return self._as_inputs(training.values)

    def _as_inputs(self, values: Floats) -> Any:
        """Any sparse columns come last."""
        dense = self._inputs.widths <= _MOST_DENSE
        encoded = self._inputs.encode(values, dense)
        encoded = np.ascontiguousarray(self._standardizer.apply(encoded, out=encoded))
        wide = [self._inputs.indicators(values, f) for f in np.flatnonzero(~dense).tolist()]
        return sparse.hstack([sparse.csr_array(encoded), *wide], "csr") if wide else encoded

    def _train(self, network: Any, inputs: Any, y: Any, weights: Doubles) -> Any:
        shared = self.get_params(deep=False).keys() & network.get_params().keys()
        network.set_params(**{name: getattr(self, name) for name in shared})
        network.set_params(random_state=draw_seed(self.random_state) % 2**32)
        order = np.argsort(self._inputs.widths > _MOST_DENSE, kind="stable")
        factors = np.repeat(self.weights_[order] / self.weights_.max(), self._inputs.widths[order])
        network.input_factors = factors / np.sqrt(np.mean(factors**2))
        if not weights.all():
            inputs, y, weights = (part[weights > 0] for part in (inputs, y, weights))
        # scikit-learn turns Ctrl-C into a warning, and returns the half-trained network.
        with warnings.catch_warnings():
            warnings.filterwarnings("error", _INTERRUPTED)
            try:
                network.fit(inputs, y, None if (weights == 1).all() else weights)
            except UserWarning as warning:
                raise KeyboardInterrupt if _INTERRUPTED in str(warning) else warning from None
        if not network.start_was_scaled:
            raise RuntimeError(
                "This version of scikit-learn starts its MLP in another way, so the feature "
                "weights were not applied. Install scikit-learn 1.9, or upgrade fuzzycore."
            )
        return network


@dataclass(eq=False, repr=False)
class WeightedMLPClassifier(WeightedClassifier, _Perceptron):
    """scikit-learn's `MLPClassifier` on a mixed table, started from learned feature weights.

    Columns are encoded as by `FeatureWeights.transform` without the weights, and numeric ones are
    standardised. Each input's row of the first layer's random start is multiplied by its weight
    over the root mean square of the inputs' weights (after Coello, 2015). Training may undo that.

    Parameters
    ----------
    class_weight, feature_weights, nominal, random_state, n_jobs
        As in `WeightedKNeighborsClassifier`. `n_jobs` applies to learning the weights.
    calibrate : bool, default=True
        Fit the probabilities to rows held out of a second network. False gives the network's own.
    hidden_layer_sizes, activation, solver, max_iter and the rest
        As in `sklearn.neural_network.MLPClassifier`, except that there is no `warm_start`.

    Attributes
    ----------
    weights_ : array of shape (n_features,)
    classes_ : array of shape (n_classes,)
    network_ : MLPClassifier
        The fitted network, with its `coefs_` and `loss_curve_`. Its classes are 0, 1, 2 and so on.
    n_iter_ : int

    Examples
    --------
    >>> X = [[0, "red"], [2, "red"], [None, "red"], [6, "blue"], [10, "blue"]]
    >>> model = WeightedMLPClassifier((4,), solver="lbfgs", random_state=0)
    >>> model.fit(X, ["A", "A", "A", "B", "B"]).predict([[1, "red"], [8, "blue"]]).tolist()
    ['A', 'B']
    """

    def _learn(self, training: Training) -> None:
        inputs, examples = self._learn_inputs(training), training.examples
        self.network_ = self._train(_Classifier(), inputs, examples.labels, examples.weights)
        self.n_iter_ = self.network_.n_iter_

        self._calibrate(
            examples.class_totals, examples.class_factors, self._held_out(inputs, training)
        )

    def _held_out(self, inputs: Any, training: Training) -> Iterator[HeldOut]:
        """The scores of a second network, which lacks a part of the rows."""
        values, labels, examples, _ = training
        n_folds = max(_FOLDS, min(int(examples.counts.sum()), len(labels)) // CALIBRATION_ROWS)
        held = examples.fold(examples.sorted_by(values), n_folds, 0)
        if (rows := np.flatnonzero(held)).size:
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                second = self._train(_Classifier(), inputs, labels, examples.weights - held)
            yield self._outputs(second, inputs[rows]), labels[rows], held[rows]

    def _scores(self, X: Any) -> Doubles:
        values = self._encode_table(X)
        return self._outputs(self.network_, self._as_inputs(values))

    def _outputs(self, network: Any, inputs: Any) -> Doubles:
        scores = np.zeros((inputs.shape[0], len(self.classes_)))
        # scikit-learn gives two columns for one class.
        single = len(network.classes_) == 1
        scores[:, network.classes_] = 1 if single else network.predict_proba(inputs)
        return scores


@dataclass(eq=False, repr=False, kw_only=True)
class WeightedMLPRegressor(WeightedRegressor, _Perceptron):
    """scikit-learn's `MLPRegressor` on a mixed table, started from learned feature weights.

    The method, parameters and attributes are those of `WeightedMLPClassifier`, with these two in
    place of `class_weight` and `calibrate`.

    Parameters
    ----------
    loss : {"squared_error", "poisson"}, default="squared_error"
    scale_target : bool, default=True
        Under the squared error, train on the standardised target and predict in its own units.
        A network cannot reach targets in the thousands in its usual number of steps.

    Examples
    --------
    >>> X, price = [[0, "red"], [2, "red"], [6, "blue"], [10, "blue"]], [1e5, 2e5, 7e5, 9e5]
    >>> model = WeightedMLPRegressor((8,), solver="lbfgs", random_state=0).fit(X, price)
    >>> model.predict([[6, "blue"]]).round(-4)
    array([700000.])
    """

    loss: str = "squared_error"
    scale_target: bool = True

    def _learn(self, training: Training) -> None:
        y, weights = training.targets[:, None], training.examples.weights
        self._target_scale = Standardizer(np.zeros(1), np.ones(1), np.ones(1, bool))
        if self.scale_target and self.loss == "squared_error":
            self._target_scale = Standardizer.learn(y, weights)
        inputs, y = self._learn_inputs(training), self._target_scale.apply(y)[:, 0]
        self.network_ = self._train(_Regressor(), inputs, y, weights)
        self.n_iter_ = self.network_.n_iter_

    def predict(self, X: Any) -> Doubles:
        """One number per row."""
        inputs = self._as_inputs(self._encode_table(X))
        return self._target_scale.restore(self.network_.predict(inputs))
