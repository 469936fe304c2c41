"""What the single scheme and the forest share: fitting, incremental fitting, and voting."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from .._data.classifier import CalibratedClassifier, HeldOut
from .._data.estimator import MixedTableEstimator, as_classes
from .._data.examples import Examples, sum_by
from .._data.inputs import unknown_class
from .._utils.checks import check_choice, check_integer
from .._utils.messages import InputError
from .._utils.require import require
from .._utils.types import Doubles, Floats
from ._arguments import as_list
from ._definition import check_limit, read_decay
from ._explain import member_scheme
from ._members import Labelled, Members, Settings
from ._scheme import GraphScheme
from ._transforms import possibility_from_probability

# A tree keeps a feature's index in 24 bits.
_MOST_FEATURES = 2**24
_FOLDS = 4


@dataclass(eq=False, repr=False, kw_only=True)
class SchemeEstimator(CalibratedClassifier, MixedTableEstimator):
    train_missing: str = "fill"
    nominal: Any = None
    decay: Any = 1.0
    max_points: int = 1_000_000
    max_nodes: int = 5_000_000

    def _draw_members(self) -> tuple[int, int | None]:
        """How many schemes there are, and the seed that makes them differ."""
        return 1, None

    def _rule_budget(self, complete: bool) -> int | None:
        """The most leaves of a pruned scheme, or None for complete ones."""
        return None

    def _possibilities(self, shares: Doubles) -> Doubles:
        """What a scheme's leaves hold, given their class shares."""
        return possibility_from_probability(shares)

    def _threads(self) -> int | None:
        return None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn the bins, the plan and the leaves. An error leaves the estimator as it was.

        Parameters
        ----------
        X : array or frame of shape (n_samples, n_features)
            Numbers and categories, with missing values if need be.
        y : array of shape (n_samples,)
        sample_weight : array of shape (n_samples,), optional
            Whole numbers count as copies of their rows. Other weights say how much each row
            matters. A row of weight 0 is dropped.
        """
        with self._fitting():
            self._start(X, y, None, sample_weight)
        return self

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Add rows to the class counts and rebuild, forgetting nothing.

        The first call, or `fit`, freezes the classes, bins and plans, so its rows should be
        representative. That call needs `classes`: all that will ever occur.
        """
        with self._fitting():
            if hasattr(self, "_members"):
                self._extend(X, y, classes, sample_weight)
            else:
                require(
                    classes is not None,
                    "classes",
                    "be passed on the first call to partial_fit",
                    None,
                )
                self._start(X, y, _read_classes(classes), sample_weight)
        return self

    def _scores(self, X: Any) -> Doubles:
        values = self._encode_table(X)
        return self._members.votes(values, self._threads())

    def _start(self, X: Any, y: Any, classes: NDArray[Any] | None, sample_weight: Any) -> None:
        missing = check_choice(self.train_missing, "train_missing", ("fill", "expand"))
        count, seed = self._draw_members()
        values = self._learn_table(X)
        decay = read_decay(
            self.decay, check_integer(values.shape[1], "n_features", 1, _MOST_FEATURES)
        )
        fades, expand = min(decay) < 1, missing == "expand"
        budget = self._rule_budget(fades or expand)
        settings = Settings(seed, expand, decay * fades, *self._limits(), budget)
        examples = self._examples(y, sample_weight, len(values), classes)
        values = self._learn_missing(values[examples.rows], examples.labels, examples.counts)
        self._weight_units = examples.class_factors
        rows = _in_folds(values, examples, _FOLDS if self.calibrate is not False else 0)
        shape = count, len(self.classes_)
        self._keep(Members.learn(rows, self._encoder, shape, settings, self._threads()), rows)

    def _extend(self, X: Any, y: Any, classes: Any, sample_weight: Any) -> None:
        self._check_training_rows("partial_fit")
        is_same = classes is None or _read_classes(classes).tolist() == self.classes_.tolist()
        rule = "be the same as on the last call to partial_fit, {expected!r:.200}"
        require(is_same, "classes", rule, classes, expected=self.classes_)
        values = self._encode_table(X)
        examples = self._examples(y, sample_weight, len(values), self.classes_)
        # A class keeps the unit of weight that it had in the first batch that held it.
        seen = sum_by(self._sample.labels, self._sample.weights, len(self.classes_)) > 0
        self._weight_units = np.where(seen, self._weight_units, examples.class_factors)
        weights = examples.weights * (
            examples.class_factors[examples.labels] / self._weight_units[examples.labels]
        )
        rule = "be in proportion to that of the first batch"
        require(1e-100 < weights.max() < 1e100, "sample_weight", rule, sample_weight)
        rows = _in_folds(
            values[examples.rows], examples._replace(weights=weights), len(self._sample.held)
        )
        max_points, max_nodes = self._limits()
        settings = self._members.settings._replace(max_points=max_points, max_nodes=max_nodes)
        self._keep(self._members.extend(rows, settings, self._threads()), self._sample.join(rows))

    def _limits(self) -> tuple[int, int]:
        return check_limit(self.max_points, "max_points"), check_limit(self.max_nodes, "max_nodes")

    def _examples(
        self, y: Any, sample_weight: Any, n_samples: int, classes: NDArray[Any] | None
    ) -> Examples:
        """Sets `classes_`: to `classes`, or else to those of `y`."""
        present, labels = as_classes(y, n_samples)
        self.classes_ = present if classes is None else classes
        places = {label: place for place, label in enumerate(self.classes_.tolist())}
        if unknown := [label for label in present.tolist() if label not in places]:
            remedy = "List every class on the first call to partial_fit."
            raise unknown_class("y", unknown[0], list(places), remedy)
        codes = np.array([places[label] for label in present.tolist()], np.intp)
        return Examples.of(codes[labels], len(places), sample_weight)

    def _keep(self, members: Members, rows: Labelled) -> None:
        self._members, self._sample = members, rows.sample()
        self._built: dict[int, GraphScheme] = {}
        totals = sum_by(members.training.labels, members.training.weights[0], len(self.classes_))
        self._calibrate(totals, self._weight_units, self._out_of_fold())

    def _out_of_fold(self) -> Iterator[HeldOut]:
        values, labels, _, held = self._sample
        for fold, weights in enumerate(held):
            if (rows := np.flatnonzero(weights)).size:
                scores = self._members.votes_without(fold, values[rows], self._threads())
                yield scores, labels[rows].astype(np.intp), weights[rows]

    def _scheme(self, member: int) -> GraphScheme:
        self._check_training_rows("Building a scheme")
        if member not in self._built:
            # The limit may have been raised since, as its error suggests.
            settings = self._members.settings._replace(max_nodes=self._limits()[1])
            members = self._members._replace(settings=settings).with_leaves(self._possibilities)
            self._built[member] = member_scheme(members, member, self._encoder, self.classes_)
        return self._built[member]

    def __dir__(self) -> list[str]:
        # scikit-learn reads all that is listed here, to show a model in a notebook for example,
        # and reading these two builds diagrams that may be far larger than the model.
        names = set(object.__dir__(self)) - {"scheme_", "schemes_"}
        return [name for name in names if hasattr(self, name)]

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        return {**state, "_built": {}} if "_built" in state else state

    def _saved_state(self) -> dict[str, Any]:
        state = super()._saved_state()
        if "_members" in state:
            state["_members"], state["_sample"] = state["_members"]._replace(training=None), None
        return state

    def _is_consistent(self) -> bool:
        if not hasattr(self, "_members"):
            return True
        return np.array_equal(self._members.bins.nominal, self._encoder.nominal)

    def _check_training_rows(self, purpose: str) -> None:
        check_is_fitted(self, "_members")
        if self._members.training is None:
            raise InputError(
                "not_saved",
                "{purpose} needs the training rows, which a model file does not hold.",
                "Use the model that was fitted, or a pickle of it.",
                purpose=purpose,
            )


def _in_folds(values: Floats, examples: Examples, n_folds: int) -> Labelled:
    held = np.empty((n_folds, len(values)))
    if n_folds:
        order = examples.sorted_by(values)
        held[:] = [examples.fold(order, n_folds, fold) for fold in range(n_folds)]
    return Labelled(values, examples.labels.astype(np.uint32), examples.weights, held)


def _read_classes(classes: Any) -> NDArray[Any]:
    listed = classes if isinstance(classes, np.ndarray) else as_list(classes, "classes")
    return as_classes(listed, len(listed))[0]
