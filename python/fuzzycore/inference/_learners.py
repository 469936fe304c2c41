"""Estimators that learn a small Takagi-Sugeno system."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax, softmax
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from .._data.base import Estimator
from .._data.estimator import as_classes, as_target, match_columns
from .._data.inputs import as_table, draw_seed
from .._data.sampling import some_of
from .._data.scaling import Standardizer
from .._utils.checks import as_floats, check_integer, refuse_entries
from .._utils.text import printable
from .._utils.types import Doubles, Indices
from ..similarity import FeatureWeights
from ._identify import BELL_SLOPE, cluster_conditions, cross_validate, fit_consequents
from ._names import check_count
from ._rules import Proposition, Rule, format_rule, joined
from ._system import MOST_VARIABLES, RuleSystem
from ._variable import Variable

# The conditions and the penalty are chosen on a sample of this many rows.
_SAMPLE = 4000
_LARGEST = 1e70


@dataclass(eq=False, repr=False)
class _RuleLearner(Estimator):
    n_rules: int = 6
    _: KW_ONLY
    max_conditions: int = 4
    random_state: Any = None
    n_jobs: int | None = None

    def _learn(
        self, given: Any, X: Doubles, y: NDArray[Any], Y: Doubles, names: list[str], kind: str
    ) -> tuple[Indices, Doubles]:
        """Sets `system_`, with an output per column of Y. Returns the sampled rows, and their
        leave-one-out predictions."""
        n_rules = check_integer(self.n_rules, "n_rules", 1, 100)
        most = check_integer(self.max_conditions, "max_conditions", 1, 10)
        check_count(X.shape[1], MOST_VARIABLES, "columns")
        random = np.random.default_rng(draw_seed(self.random_state))
        options: dict[str, Any] = {
            "random_state": int(random.integers(2**31)),
            "n_jobs": self.n_jobs,
        }
        rows = some_of(np.arange(len(X)), _SAMPLE, random)
        weights = FeatureWeights(target=kind, **options).fit(X[rows], y[rows])
        varies = np.ptp(X, axis=0) > 1 / _LARGEST
        order = np.lexsort([-weights.feature_importances_, ~varies])
        standardizer = Standardizer.learn(X)
        mean, scale = standardizer.mean[order], np.where(varies, standardizer.deviation, 1)[order]
        Z = standardizer.apply(X)[:, order] * varies[order]
        offset, spread = Y.mean(axis=0), math.sqrt(Y.var(axis=0).sum()) or 1
        targets = (Y - offset) / spread

        sample, wanted = Z[rows], targets[rows]
        candidates = (
            cross_validate(
                cluster_conditions(sample[:, :count], wanted, n_rules, **options), sample, wanted
            )
            for count in range(1, min(most, max(varies.sum(), 1)) + 1)
        )
        best = min(candidates, key=lambda candidate: candidate.error)
        slopes, constants = fit_consequents(best, Z, targets)

        slopes *= (spread * varies[order] / scale)[:, None]
        constants = offset + spread * constants - mean @ slopes
        linear = np.hstack([slopes[:, np.argsort(order)], constants[:, None]])
        count = best.conditions.centers.shape[1]
        centers = mean[:count] + scale[:count] * best.conditions.centers
        bells = np.dstack([centers, scale[:count] * best.conditions.widths])
        ranked = np.argsort(centers[:, 0])
        match_columns(self, given, X, reset=True)
        features = getattr(self, "feature_names_in_", [f"x{at}" for at in range(X.shape[1])])
        self.system_ = _as_system(
            _ranges(features, X), _ranges(names, Y), order[:count], bells[ranked], linear[ranked]
        )
        return rows, offset + spread * best.held_out

    def _outputs(self, X: Any) -> list[Doubles]:
        check_is_fitted(self, "system_")
        values = _finite(as_table(X), "X")
        match_columns(self, X, values, reset=False)
        return list(self.system_.evaluate(values, n_jobs=self.n_jobs).values())


def _finite(values: Any, name: str) -> Doubles:
    values = values.astype(np.float64, copy=False)
    if not -_LARGEST < values.min() <= values.max() < _LARGEST:
        rule, remedy = "rules need finite values below 1e70", "Drop or impute such rows."
        refuse_entries(~(np.abs(values) < _LARGEST), values, name, rule, remedy, kind="not_finite")
    return values


def _ranges(names: Any, table: Doubles) -> list[tuple[str, tuple[float, float]]]:
    return [
        (
            printable(name if name.strip() else repr(name)),
            (low, high if low < high else low + abs(low) + 1),
        )
        for name, low, high in zip(names, table.min(axis=0), table.max(axis=0), strict=True)
    ]


def _as_system(
    inputs: list[Any], outputs: list[Any], columns: Any, bells: Doubles, linear: Doubles
) -> RuleSystem:
    """`bells` has a centre and a width per rule and column, and `linear` is as its terms are."""
    terms: list[dict[str, Any]] = [{} for _ in inputs]
    rules = []
    for number, shapes in enumerate(bells.tolist(), 1):
        parts: list[Any] = []
        for column, (center, width) in zip(columns, shapes, strict=True):
            name = f"near_{round(center, 1 - math.floor(math.log10(width))) + 0:.12g}"
            name += f"_rule{number}" * (name in terms[column])
            terms[column][name] = ("bell", center, width, BELL_SLOPE)
            parts.append(Proposition(inputs[column][0], name))
        conclusions = tuple(Proposition(name, f"f{number}") for name, _ in outputs)
        rules.append(format_rule(Rule(joined("and", parts), conclusions)))
    functions = [
        {f"f{number}": ("linear", *values) for number, values in enumerate(output, 1)}
        for output in linear.transpose(2, 0, 1).tolist()
    ]
    return RuleSystem(
        [Variable(name, limits, own) for (name, limits), own in zip(inputs, terms, strict=True)],
        [
            Variable(name, limits, own)
            for (name, limits), own in zip(outputs, functions, strict=True)
        ],
        rules,
        conjunction="product",
        name="learned",
    )


class FuzzyRuleRegressor(RegressorMixin, _RuleLearner):
    """Regression by a few Takagi-Sugeno rules, one per fuzzy c-means cluster.

    Each rule has a linear model, and the prediction is their mean, weighted by firing strength.
    X must hold numbers, with no missing values, and needs no scaling.

    Parameters
    ----------
    n_rules : int, default=6
        At most 100. There are fewer if X has fewer distinct rows.
    max_conditions : int, default=4
        The most columns in a rule's condition, up to 10. Cross-validation chooses the number.
    random_state : int, RandomState or None
    n_jobs : int, optional

    Attributes
    ----------
    system_ : RuleSystem
        The rules, in the units of X. It makes the predictions.

    Examples
    --------
    >>> x = np.linspace(0, 6, 200)
    >>> FuzzyRuleRegressor(random_state=0).fit(x[:, None], np.sin(x)).predict([[1.57]]).round(1)
    array([1.])
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Learn the rules from a table and its numeric target."""
        name = y.name if isinstance(getattr(y, "name", None), str) and y.name else "y"
        values = _finite(as_table(X), "X")
        as_target(y, len(values))
        y = _finite(as_floats(y, "y").ravel(), "y")
        self._learn(X, values, y, y[:, None], [name], "numeric")
        return self

    def predict(self, X: Any) -> Doubles:
        """The output of `system_` for each row."""
        return self._outputs(X)[0]


class FuzzyRuleClassifier(ClassifierMixin, _RuleLearner):
    """Classification by a few Takagi-Sugeno rules, with one output per class.

    The parameters are those of `FuzzyRuleRegressor`. An output is fitted to 1 for the rows of its
    class and to 0 for the others, and the greatest output gives the prediction.

    Attributes
    ----------
    system_ : RuleSystem
        Its outputs are named after `classes_`, and are in that order.
    classes_ : array of shape (n_classes,)
    sharpness_ : float
        `predict_proba` is the softmax of the outputs times this number, which is chosen by
        leave-one-out log loss.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> FuzzyRuleClassifier(3, random_state=0).fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.9
    True
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Learn the rules from a table and its classes."""
        values = _finite(as_table(X), "X")
        classes, codes = as_classes(y, len(values))
        check_count(len(classes), MOST_VARIABLES, "classes")
        Y = np.eye(len(classes))[codes]
        rows, scores = self._learn(X, values, codes, Y, list(map(str, classes)), "class")
        # One extra row, shared by all classes, keeps the probabilities below 1.
        wanted = (len(rows) * Y[rows] + 1 / len(classes)) / (len(rows) + 1)
        self.classes_, self.sharpness_ = (
            classes,
            max(
                np.geomspace(0.5, 100, 40).tolist(),
                key=lambda factor: (wanted * log_softmax(factor * scores, axis=1)).sum(),
            ),
        )
        return self

    def predict_proba(self, X: Any) -> Doubles:
        """The probability of each class, for each row."""
        scores = np.column_stack(self._outputs(X))
        return softmax(self.sharpness_ * scores, axis=1)

    def predict(self, X: Any) -> NDArray[Any]:
        """The class with the greatest output, for each row."""
        best = np.argmax(self._outputs(X), axis=0)
        return self.classes_[best]
