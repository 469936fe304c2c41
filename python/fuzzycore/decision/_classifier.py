"""Combining classifiers by fuzzy TOPSIS."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from os import PathLike
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.model_selection import check_cv
from sklearn.utils import Tags, _safe_indexing, get_tags, indexable
from sklearn.utils.validation import check_is_fitted, validate_data

from .._data.classifier import CalibratedClassifier
from .._data.estimator import MixedTableEstimator
from .._data.examples import Examples, sum_by
from .._data.inputs import draw_seed
from .._data.sampling import stratified_sample
from .._utils.batches import batches
from .._utils.checks import allocate, check_choice, check_integer
from .._utils.require import require, require_type
from .._utils.types import Doubles, Indices
from ._cells import WEIGHT_SCALE
from ._criteria import read_weights
from ._members import (
    check_classes,
    count_rows,
    default_panel,
    fit_weighted,
    is_cost,
    name_members,
    outputs,
    seeded_clone,
    triangles,
)
from ._method import IDEALS, Method
from ._table import match_widths

# In rows times classes: members predict a batch at once, and a tile is combined in the cache.
_BATCH = 1 << 18
_TILE = 1 << 13
# Per fold: enough to weigh the members and to calibrate.
_MOST_TESTED = 4096


@dataclass(eq=False, repr=False)
class TOPSISClassifier(CalibratedClassifier, MixedTableEstimator):
    """Combine classifiers by fuzzy TOPSIS, after Guijarro.

    For each row, the classes are the alternatives and the members the criteria. Each member is
    fitted on every fold, and the least, median and greatest of those clones' outputs are a
    triangular rating. Closeness to the ideal, calibrated on the held-out rows, is the
    probability of a class.

    Parameters
    ----------
    estimators : list of classifiers or of (name, classifier) pairs, optional
        `class_distances(X)`, if a member has it, is a cost. Otherwise `predict_proba` is a
        benefit or, failing that, `predict` a vote. They get X as it is given. The default is
        the six of `fuzzycore.classifiers`, which take nominal columns and missing values too.
    weights : one weight per member, or a dict of them by name, optional
        By default 1 / e, with e = (out-of-fold errors + 1) / (rows held out + 2).
    cv : int, splitter or list of (train, test) pairs, default=5
        Stratified folds, at most the size of the largest class. Every clone learns every class.
        Below 2, the members are fitted once, on all rows, and weigh the same.
    ideal : {"componentwise", "extreme", "unit"}, default="componentwise"
        As for `topsis`.
    random_state : int, Generator, RandomState or None, default=0
        With your own `estimators`, it seeds the folds and the members that have no seed.
    nominal, n_jobs
        For the default members, as in `FuzzyCMeansClassifier`.
    class_weight : mapping, "balanced" or None, default=None
    calibrate : bool, default=True
        If False, probabilities are closeness over its sum.

    Attributes
    ----------
    classes_ : array of shape (n_classes,)
    estimators_ : list of lists
        Each member's fitted clones, one per fold.
    named_estimators_ : dict
        The same lists, by name.
    weights_ : array of shape (n_members,)
        They sum to one. Fuzzy weights add an axis of vertices, whose means sum to one.
    oof_scores_ : array of shape (n_members,)
        Out-of-fold accuracy; NaN if there were no folds.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [8], [9], [10]], ["low"] * 3 + ["high"] * 3
    >>> TOPSISClassifier().fit(X, y).predict([[3], [7]]).tolist()
    ['low', 'high']
    """

    estimators: list[Any] | None = None
    _: KW_ONLY
    weights: Any = None
    cv: Any = 5
    nominal: Any = None
    n_jobs: int | None = None
    ideal: str = "componentwise"
    random_state: int | np.random.Generator | np.random.RandomState | None = 0

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit a clone of each member on each fold, and weigh the members by their errors."""
        with self._fitting():
            self._learn(X, y, sample_weight)
        return self

    def _learn(self, X: Any, y: Any, sample_weight: Any) -> None:
        check_choice(self.ideal, "ideal", IDEALS)
        seed, self._own_panel = draw_seed(self.random_state) % 2**32, self.estimators is None
        X = self._learn_table(X) if self._own_panel else self._as_given(X, reset=True)
        members = dict(
            default_panel(self._encoder.nominal, self.n_jobs)
            if self._own_panel
            else name_members(self.estimators)
        )
        weights = read_weights(self.weights, tuple(members), WEIGHT_SCALE, "member")
        examples = self._learn_classes(y, sample_weight, count_rows(X))
        places = np.arange(count_rows(X))[examples.rows]
        # The default members take any labels as their codes; others may need the labels.
        names = np.arange(len(self.classes_)) if self._own_panel else self.classes_
        self._present = examples.class_totals > 0
        self._labels, codes = names[self._present], (self._present.cumsum() - 1)[examples.labels]
        if self._own_panel:
            order = examples.sorted_by(X[places])
        else:
            order = np.lexsort((np.random.default_rng(seed).random(len(codes)), codes))

        clones: dict[str, list[Any]] = {name: [] for name in members}
        errors, tested, held_out = np.zeros(len(members)), 0.0, []
        for trained, held in _folds(self.cv, examples, order, (X, y)):
            train = order[trained[order] > 0] if self._own_panel else np.flatnonzero(trained)
            test, seen = order[held[order] > 0], _safe_indexing(X, places[train])
            part = examples._replace(counts=examples.counts[train], weights=trained[train])
            for name, member in members.items():
                fitted = fit_weighted(
                    seeded_clone(member, seed), seen, self._labels[codes[train]], part
                )
                check_classes(name, fitted, self._labels)
                clones[name].append(fitted)
            if not test.size:
                continue
            drawn, stands_for = stratified_sample(codes[test], _MOST_TESTED)
            test, shares = test[drawn], held[test[drawn]] * stands_for
            new = _safe_indexing(X, places[test])
            scores = [outputs(name, own[-1], new, self._labels) for name, own in clones.items()]
            for index, (own, score) in enumerate(zip(clones.values(), scores, strict=True)):
                choices = score.argmin(axis=1) if is_cost(own[-1]) else score.argmax(axis=1)
                errors[index] += shares[choices != codes[test]].sum()
            tested += shares.sum()
            held_out.append(([[score] for score in scores], examples.labels[test], shares))

        if self.weights is None:
            weights = (tested + 2) / (errors[:, None] + 1)
        weights = weights / weights.mean(axis=1).sum()
        self.weights_ = weights[:, 0] if weights.shape[1] == 1 else weights
        self.oof_scores_ = 1 - errors / tested if tested else errors + np.nan
        self.named_estimators_, self.estimators_ = clones, list(clones.values())
        combined = ((self._combine(own), labels, shares) for own, labels, shares in held_out)
        self._calibrate(examples.class_totals, examples.class_factors, combined)

    def closeness(self, X: Any) -> Doubles:
        """Each class's closeness to the ideal, from 0 to 1, of shape (n_samples, n_classes)."""
        check_is_fitted(self, "classes_")
        X = self._encode_table(X) if self._own_panel else self._as_given(X, reset=False)
        closeness = allocate((count_rows(X), len(self.classes_)), np.float64)
        for rows in batches(len(closeness), closeness.shape[1], _BATCH):
            batch = X if len(closeness[rows]) == len(closeness) else _safe_indexing(X, rows)
            batch = np.asfortranarray(batch) if self._own_panel else batch
            scores = [
                [outputs(name, fitted, batch, self._labels) for fitted in clones]
                for name, clones in self.named_estimators_.items()
            ]
            closeness[rows] = self._combine(scores)
        return closeness

    def _scores(self, X: Any) -> Doubles:
        return self.closeness(X)

    def _combine(self, scores: list[list[Doubles]]) -> Doubles:
        costs = np.array([is_cost(clones[0]) for clones in self.estimators_])
        method = Method(costs, check_choice(self.ideal, "ideal", IDEALS), "ratio")
        closeness = np.zeros((len(self.classes_), len(scores[0][0])))
        closeness[self._present] = combine(scores, self.weights_.reshape(len(costs), -1), method)
        return closeness.T

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """With `deep`, also each member under its name, and its parameters as `name__parameter`."""
        parameters = super().get_params(deep)
        for name, member in self._given_members().items() if deep else ():
            parameters.setdefault(name, member)
            parameters |= {f"{name}__{key}": value for key, value in member.get_params().items()}
        return parameters

    def set_params(self, **parameters: Any) -> Self:
        """Set parameters, members by name, or their parameters as `name__parameter`."""
        self.estimators = parameters.pop("estimators", self.estimators)
        members, own = self._given_members(), self.get_params(deep=False)
        if replaced := (members.keys() - own.keys()) & parameters.keys():
            self.estimators = list((members | {n: parameters.pop(n) for n in replaced}).items())
        return super().set_params(**parameters)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if members := self._given_members().values():
            inputs = [
                get_tags(m).input_tags if isinstance(m, BaseEstimator) else None for m in members
            ]
            tags.input_tags.allow_nan = all(taken and taken.allow_nan for taken in inputs)
            tags.input_tags.sparse = all(taken and taken.sparse for taken in inputs)
        return tags

    def _given_members(self) -> dict[str, Any]:
        with suppress(ValueError):  # Only `fit` may find fault with a parameter.
            return dict(name_members(self.estimators))
        return {}

    def _as_given(self, X: Any, *, reset: bool) -> Any:
        is_path = isinstance(X, str | bytes | PathLike)
        require_type(not is_path, "X", "hold samples", X, "If that is a file, load it first.")
        [X] = indexable(X)
        has_rows = X is not None and getattr(X, "shape", None) != () and count_rows(X)
        require(has_rows, "X", "have at least 1 sample", X, kind="empty")
        # A single axis may be of documents, so it is for the members to judge.
        if reset or getattr(X, "ndim", 2) > 1:
            validate_data(self, X, reset=reset, skip_check_array=True)
        return X


def combine(scores: list[list[Doubles]], weights: Doubles, method: Method) -> Doubles:
    """Closeness, with one line per class, from the outputs of each member's clones."""
    lines: Doubles = np.empty(scores[0][0].T.shape)
    for rows in batches(lines.shape[1], len(lines), _TILE):
        ratings, importance = match_widths(triangles(scores, rows), weights[..., None, None])
        method.normalize(ratings)
        lines[:, rows] = method.closeness(ratings, importance)
    return lines


def _folds(
    cv: Any, examples: Examples, order: Indices, data: tuple[Any, Any]
) -> Iterator[tuple[Doubles, Doubles]]:
    """The weight of each example that a fold trains on, and that it is tested on."""
    labels, weights = examples.labels, examples.weights
    if not isinstance(cv, str) and (hasattr(cv, "split") or isinstance(cv, Iterable)):
        for split in check_cv(cv).split(*data):
            every = np.arange(count_rows(data[0]))[examples.rows]
            train, test = (np.isin(every, part) for part in split)
            train |= sum_by(labels, weights * train)[labels] == 0
            yield weights * train, weights * (test & ~train)
        return
    count = min(check_integer(cv, "cv", 1), int(sum_by(labels, examples.counts).max()))
    for fold in range(count):
        held = examples.fold(order, count, fold) * (count > 1)
        yield weights - held, held
