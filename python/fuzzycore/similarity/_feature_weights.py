"""Which columns matter."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from .._data.estimator import MixedTableEstimator, as_target
from .._data.inputs import draw_seed
from .._distance.gower import Scales, Target
from .._utils.checks import check_choice, check_n_jobs, check_optional_integer
from .._utils.types import Doubles, Floats
from ..optimize import Settings
from ._inputs import Inputs
from ._quality import as_reaches
from ._search import Neighborhood, Problem, starting_weights, swarm

OBJECTIVES = "neighborhood", "fuzzy", "crisp"


class ColumnLearner(MixedTableEstimator):
    """Learns from a target, of either kind, which columns matter."""

    def _learn_columns(self, X: Any, y: ArrayLike) -> tuple[Floats, Scales, Target]:
        values = self._learn_table(X)
        target = Target.read(as_target(y, len(values)), self.target)
        values = self._learn_missing(values, target.column)
        return values, Scales.of(values, self._encoder.nominal), target

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


@dataclass(eq=False, repr=False)
class FeatureWeights(TransformerMixin, ColumnLearner):
    """Learns the weights under which similar rows have similar targets.

    The table may hold numbers on any scale, categories and missing values.

    Parameters
    ----------
    objective : {"neighborhood", "fuzzy", "crisp"}, default="neighborhood"
        "neighborhood" makes each row's near rows share its target, by gradient steps. The others
        maximise `similarity_quality` with a particle swarm, after Coello (2015).
    random_state : int, numpy generator or None, default=None
        Seeds the swarm, and the sample of a table of over 512 rows.
    n_jobs : int or None, default=None
        Threads. None uses every core, up to OMP_NUM_THREADS.
    nominal : column names or indices, default=None
        Columns of numbers to treat as categories.
    target : {"auto", "class", "numeric"}, default="auto"
        "auto" takes floats as numbers, integers too if over 20 are distinct, and all else as
        classes.
    max_features : int or None, default=None
        How many of the most important columns `get_support` and `transform` keep. None is all.
    threshold, target_threshold : float, default=0.8
        For "crisp", as in `similarity_quality`.
    n_particles, max_iter, c1, c2, inertia, patience
        The swarm's settings, as in `fuzzycore.optimize.particle_swarm`, but with a patience of 5.

    Attributes
    ----------
    weights_ : array of shape (n_features,)
        The weights of the similarity; they sum to 1. A constant column gets 0, and so does a
        nominal one whose values, over 20 of them, all differ.
    weight_total_ : float
        The sum of the weights that the search found. The fuzzy quality depends on it.
    feature_importances_ : array of shape (n_features,)
        Each column's share of the mean distance between rows. Rank columns by this: a nearly
        constant column can have a large weight and yet seldom count.
    history_ : array of shape (n_iter_ + 1,)
        The objective at the start and after each iteration. Empty if there was nothing to learn.
    n_iter_ : int

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True, as_frame=True)
    >>> FeatureWeights(max_features=2).fit(X, y).get_feature_names_out().tolist()
    ['petal length (cm)', 'petal width (cm)']
    """

    objective: str = "neighborhood"
    random_state: Any = None
    n_jobs: int | None = None
    _: KW_ONLY
    nominal: Any = None
    target: str = "auto"
    max_features: int | None = None
    threshold: float = 0.8
    target_threshold: float = 0.8
    n_particles: int = 40
    max_iter: int = 100
    c1: float = 2
    c2: float = 2
    inertia: float | tuple[float, float] = (0.9, 0.4)
    patience: int | None = 5

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Learn the weights of X's columns for predicting `y`."""
        with self._fitting():
            values, scales, target = self._learn_columns(X, y)
            self._inputs = Inputs.of(self._encoder, scales, values)
            self._learn(values, scales, target)
        return self

    def _learn(self, values: Floats, scales: Scales, target: Target) -> None:
        """The part of `fit` that needs no table of the user's."""
        most = check_optional_integer(self.max_features, "max_features", 1)
        informative = scales.informative
        found, history = self._search(Problem(values, scales, target, check_n_jobs(self.n_jobs)))
        weights = np.zeros(len(informative))
        weights[informative] = found
        importances = weights * scales.mean_distance
        if not informative.any():
            weights = importances = np.ones(len(informative))
        self.weight_total_ = float(weights.sum())
        self.weights_ = weights / self.weight_total_
        self.feature_importances_ = importances / importances.sum()
        self.history_, self.n_iter_ = np.array(history), max(len(history) - 1, 0)
        self._support = np.zeros(len(weights), bool)
        self._support[np.argsort(-self.feature_importances_, kind="stable")[:most]] = True

    def _search(self, problem: Problem) -> tuple[Doubles, list[float]]:
        objective = check_choice(self.objective, "objective", OBJECTIVES)
        reaches = as_reaches(self.threshold, self.target_threshold, problem.target)
        seed = draw_seed(self.random_state)
        settings = Settings.checked(
            self.n_particles, self.max_iter, self.c1, self.c2, self.inertia, self.patience, seed
        )
        start = starting_weights(problem.scales)
        if not (start.size and problem.target.scales.varying[0]):
            return start if objective == "neighborhood" else np.ones(start.size), []
        if objective == "neighborhood":
            return Neighborhood.of(problem, seed).climb()
        return swarm(problem, reaches if objective == "crisp" else None, settings)

    def get_support(self, indices: bool = False) -> NDArray[Any]:
        """A mask, or the indices, of the `max_features` most important columns."""
        check_is_fitted(self)
        return np.flatnonzero(self._support) if indices else self._support.copy()

    def transform(self, X: Any) -> Doubles:
        """The kept columns as numbers whose Manhattan distance is 1 less the similarity.

        A number becomes weight × (value − min) / range, and a category an indicator of height
        weight / 2. A missing value becomes the training mean of these, and an unseen category
        zeros. So the distance is exact for complete rows within the training ranges.
        """
        values = self._encode_table(X)
        encoded = self._inputs.encode(values, self._support)
        encoded *= np.repeat(self.weights_, self._inputs.widths * self._support)
        return encoded

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[Any]:
        """The names of `transform`'s columns: a feature's own, or feature_category."""
        features = OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        return np.array(self._inputs.names(features.tolist(), self._support), object)
