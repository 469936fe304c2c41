"""Graph-schemes as scikit-learn classifiers."""

import sys
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from .._data.inputs import draw_seed
from .._utils.checks import check_choice, check_integer, check_n_jobs, check_optional_integer
from .._utils.require import require
from .._utils.types import Doubles
from ._base import SchemeEstimator
from ._explain import scheme_rules
from ._members import Bounds
from ._novelty import typicality
from ._rules import Rules
from ._scheme import GraphScheme
from ._transforms import greatest_of_others, possibility_from_probability

_MOST_MEMBERS = 100_000


@dataclass(eq=False, repr=False, kw_only=True)
class GraphSchemeClassifier(SchemeEstimator):
    """One graph-scheme learned from a table, after Kazakov (1992). It can be read as rules.

    Each column is cut into 16 bins by class entropy. The scheme then keeps the tests that the
    evidence supports, by the minimum description length principle.

    Parameters
    ----------
    max_rules : int, "auto" or None, default="auto"
        A number is a budget: the weakest tests go until it is met. "auto" has no budget. None
        gives the complete scheme, in which a new row gets the answer of the nearest rows seen.
    class_weight : mapping, "balanced" or None, default=None
        Multiplies each class's probability. "balanced" gives all classes the same total weight.
    calibrate : bool, default=True
        Fit the probabilities to held-out training rows. False gives the leaves' class shares.
    nominal : names, indices or mask, optional
        Columns that are nominal though they hold numbers.
    decay : float in (0, 1] or one per feature, default=1
        Possibility is multiplied by this for each bit in which a row differs from the nearest.
        Below 1, the scheme is complete.
    train_missing : {"fill", "expand"}, default="fill"
        In a complete scheme, a missing training value takes the median of its class. With "expand"
        it counts in all 16 bins, and the scheme is complete.
    max_points : int, default=1_000_000
        How many points "expand" may make.
    max_nodes : int, default=5_000_000
        How many nodes the scheme may have.

    Attributes
    ----------
    classes_ : array of shape (n_classes,)
    scheme_ : GraphScheme
        The scheme, with features that know their bins and categories. It is built on first use.

    Examples
    --------
    >>> X = [[38.9, "dry"], [39.4, "dry"], [37.1, "wet"], [36.7, "none"]] * 10
    >>> model = GraphSchemeClassifier().fit(X, ["flu", "flu", "cold", "cold"] * 10)
    >>> print(model.rules())
    if x0 <= 38 then cold (support 20, confidence 100%)
    if x0 > 38 then flu (support 20, confidence 100%)
    >>> model.predict_necessity([[39.0, "wet"], [None, "wet"]]).round(2)
    array([[0.  , 0.98],
           [0.  , 0.  ]])
    """

    max_rules: int | str | None = "auto"

    def _rule_budget(self, complete: bool) -> int | None:
        if isinstance(self.max_rules, str):
            check_choice(self.max_rules, "max_rules", ("auto",))
            return None if complete else sys.maxsize
        rule = "be None or 'auto', as a decay below 1 and 'expand' need the complete scheme"
        require(
            self.max_rules is None or not complete,
            "max_rules",
            rule,
            self.max_rules,
            kind="conflict",
        )
        return check_optional_integer(self.max_rules, "max_rules", 1)

    def _possibilities(self, shares: Doubles) -> Doubles:
        return possibility_from_probability(self._weighted(self._calibrated(shares)))

    def _calibrated_scores(self, X: Any) -> Doubles:
        # Leaf by leaf, so that a row with a missing value gets the mean of those that it may reach.
        values = self._encode_table(X)
        return self._members.with_leaves(self._calibrated).votes(values, None)

    def _bounds(self, X: Any) -> Bounds:
        values = self._encode_table(X)
        return self._members.with_leaves(self._possibilities).bounds(values, "all", None)

    @property
    def scheme_(self) -> GraphScheme:
        return self._scheme(0)

    def predict_possibility(self, X: Any) -> Doubles:
        """How possible each class is, where a missing value could be any value."""
        return self._bounds(X).possibility

    def predict_necessity(self, X: Any) -> Doubles:
        """How certain each class is: 1 minus the possibility of the others, at most its own."""
        return self._bounds(X).necessity

    def rules(self, *, max_rules: int = 10_000) -> Rules:
        """The scheme as rules in the table's own names, units and categories. Print the list.

        A complete row matches exactly one rule, whose degrees are its possibilities before decay.
        A scheme with more than `max_rules` rules is refused. To prune, give the estimator one.
        """
        self._check_training_rows("Listing the rules")
        limit = check_integer(max_rules, "max_rules", 0)
        members = self._members.with_leaves(self._possibilities)
        return scheme_rules(members, self._encoder, self.classes_, limit)


@dataclass(eq=False, repr=False)
class GraphSchemeForest(SchemeEstimator):
    """Many graph-schemes that vote, each with its own random bins and plan.

    Parameters
    ----------
    n_estimators : int, default=50
    random_state : int, Generator or RandomState, optional
    n_jobs : int, optional
        Threads; every core by default. It does not change the result.
    novelty : bool, default=True
        Lower the possibility of every class for a row that is far from all training rows.
    calibrate : bool, default=True
        Each scheme lacks a part of the rows, and the probabilities are fitted to the schemes'
        votes on those. With False all schemes see all rows, and give the shares of the votes.
    class_weight, train_missing, nominal, decay, max_points, max_nodes
        As in `GraphSchemeClassifier`. The limits hold for each scheme.

    Attributes
    ----------
    classes_ : array of shape (n_classes,)
    schemes_ : list of GraphScheme
        They are built on first use, and take far more memory than the forest itself.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> forest = GraphSchemeForest(random_state=0).fit(X, y)
    >>> forest.predict_necessity([[5.0, 3.4, 1.5, 0.2], [9.0, 1.0, 1.5, 3.0]]).round(1)
    array([[1., 0., 0.],
           [0., 0., 0.]])
    """

    n_estimators: int = 50
    random_state: Any = None
    n_jobs: int | None = None
    _: KW_ONLY
    novelty: bool = True

    def _draw_members(self) -> tuple[int, int | None]:
        count = check_integer(self.n_estimators, "n_estimators", 1, _MOST_MEMBERS)
        return count, draw_seed(self.random_state)

    def _threads(self) -> int | None:
        return check_n_jobs(self.n_jobs)

    @property
    def schemes_(self) -> list[GraphScheme]:
        check_is_fitted(self, "_members")
        return [self._scheme(member) for member in range(len(self._members.trees))]

    def predict_possibility(self, X: Any) -> Doubles:
        """`possibility_from_probability` of `predict_proba`, times how typical the row is.

        So a low maximum marks a novel row. For a row with missing values it is at least the
        schemes' mean possibility.
        """
        return self._degrees(X)[0]

    def predict_necessity(self, X: Any) -> Doubles:
        """`necessity_from_probability` of `predict_proba`, and at most the possibility.

        For a row with missing values it is at most the schemes' mean necessity.
        """
        return self._degrees(X)[1]

    def _saved_state(self) -> dict[str, Any]:
        state = super()._saved_state()
        if self.novelty and (sample := getattr(self, "_sample", None)):
            state["_sample"] = sample._replace(labels=None, weights=None, held=None)
        return state

    def _degrees(self, X: Any) -> tuple[Doubles, Doubles]:
        values = self._encode_table(X)
        members, n_jobs = self._members, self._threads()
        possibility = possibility_from_probability(
            self._weighted(self._calibrated(members.votes(values, n_jobs)))
        )
        necessity = 1.0 - greatest_of_others(possibility)
        fades = bool(members.settings.decay)
        means = members.with_leaves(self._possibilities).bounds(
            values, "all" if fades else "incomplete", n_jobs
        )
        if fades:
            possibility *= means.height
        if self.novelty:
            if self._sample is None:
                self._check_training_rows("novelty=True")
            possibility *= typicality(self._sample.values, self._encoder.nominal, values, n_jobs)[
                :, None
            ]
        np.maximum(possibility, means.possibility, out=possibility, where=means.incomplete)
        np.minimum(necessity, means.necessity, out=necessity, where=means.incomplete)
        return possibility, np.minimum(necessity, possibility)
