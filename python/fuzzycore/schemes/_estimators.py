"""Graph-schemes as scikit-learn classifiers."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from .._checks import Floats, check_choice, check_integer, check_n_jobs
from .._estimator import MixedTableEstimator, as_classes, as_weights, draw_seed
from .._space import Doubles
from ._definition import as_list, check_limit, read_decay
from ._explain import member_rules, member_scheme
from ._members import Labelled, Members, Settings
from ._rules import Rules
from ._scheme import GraphScheme
from ._transforms import greatest_of_others, possibility_from_probability

_MOST_MEMBERS = 100_000
# A tree keeps a feature's index in 24 bits.
_MOST_FEATURES = 2**24


class _SchemeEstimator(ClassifierMixin, MixedTableEstimator):
    train_missing: str
    decay: Any
    max_points: int
    max_nodes: int
    classes_: NDArray[Any]

    def _draw_members(self) -> tuple[int, int | None]:
        """How many schemes there are, and the seed that makes them differ."""
        return 1, None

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
            A weight of 2 counts as two rows, and a row of weight 0 is dropped.
        """
        with self._unchanged_on_error():
            self._start(X, y, None, sample_weight)
        return self

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Add rows to the class counts and rebuild, forgetting nothing.

        The first call, or `fit`, freezes the classes, bins and plans, so its rows should be
        representative. That call needs `classes`: all that will ever occur.
        """
        with self._unchanged_on_error():
            if hasattr(self, "_members"):
                self._go_on(X, y, classes, sample_weight)
            elif classes is None:
                raise ValueError("classes must be passed on the first call to partial_fit.")
            else:
                self._start(X, y, _read_classes(classes), sample_weight)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The first class with the highest `predict_proba`."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: Any) -> Doubles:
        """The schemes' mean answer, normalised. It is not calibrated.

        At a test of a missing value both branches count, each by its share of the training rows.
        """
        values = self._encode_table(X)
        votes = self._members.votes(values, self._threads())
        votes /= np.einsum("ij->i", votes)[:, None]
        return votes

    @contextmanager
    def _unchanged_on_error(self) -> Iterator[None]:
        before = dict(vars(self))
        try:
            yield
        except BaseException:
            self.__dict__ = before
            raise

    def _start(self, X: Any, y: Any, classes: NDArray[Any] | None, sample_weight: Any) -> None:
        missing = check_choice(self.train_missing, "train_missing", ("fill", "expand"))
        count, seed = self._draw_members()
        values = self._learn_table(X)
        decay = read_decay(
            self.decay, check_integer(values.shape[1], "n_features", 1, _MOST_FEATURES)
        )
        settings = Settings(seed, missing == "expand", decay * (min(decay) < 1), *self._limits())
        present, labels = as_classes(y, len(values))
        self.classes_ = present if classes is None else classes
        weights = as_weights(sample_weight, len(values))
        heaviest = 1.0 if weights is None else float(weights.max())
        # Ordinary weights stay as they are, since whole ones add up exactly.
        self._weight_unit = 1.0 if 1e-30 < heaviest < 1e30 else heaviest
        rows = self._labelled(values, present, labels, weights)
        shape = count, len(self.classes_)
        self._keep(Members.learn(rows, self._encoder, shape, settings, self._threads()))

    def _go_on(self, X: Any, y: Any, classes: Any, sample_weight: Any) -> None:
        if classes is not None and _read_classes(classes).tolist() != self.classes_.tolist():
            raise ValueError(
                f"classes={classes!r:.200} is not the same as on the last call to partial_fit, "
                f"which was {self.classes_!r:.200}."
            )
        values = self._encode_table(X)
        present, labels = as_classes(y, len(values))
        rows = self._labelled(values, present, labels, as_weights(sample_weight, len(values)))
        max_points, max_nodes = self._limits()
        settings = self._members.settings._replace(max_points=max_points, max_nodes=max_nodes)
        self._keep(self._members.extend(rows, settings, self._threads()))

    def _limits(self) -> tuple[int, int]:
        return check_limit(self.max_points, "max_points"), check_limit(self.max_nodes, "max_nodes")

    def _labelled(
        self,
        values: Floats,
        present: NDArray[Any],
        labels: NDArray[np.intp],
        weights: Doubles | None,
    ) -> Labelled:
        places = {label: place for place, label in enumerate(self.classes_.tolist())}
        if unknown := [label for label in present.tolist() if label not in places]:
            raise ValueError(
                f"y holds {unknown[0]!r:.80}, which is not among the classes {list(places)!r:.200}."
                " List every class on the first call to partial_fit."
            )
        codes = np.array([places[label] for label in present.tolist()], np.uint32)[labels]
        weights = np.ones(len(values)) if weights is None else weights
        if not 1e-200 < float(weights.max()) / self._weight_unit < 1e200:
            raise ValueError("sample_weight is out of all proportion to that of the first batch.")
        weights = weights / self._weight_unit
        if weights.all():
            return Labelled(values, codes, weights)
        return Labelled(values[weights > 0], codes[weights > 0], weights[weights > 0])

    def _keep(self, members: Members) -> None:
        self._members = members
        self._built: dict[int, GraphScheme] = {}

    def _scheme(self, member: int) -> GraphScheme:
        check_is_fitted(self, "_members")
        if member not in self._built:
            # The limit may have been raised since, as its error suggests.
            settings = self._members.settings._replace(max_nodes=self._limits()[1])
            members = self._members._replace(settings=settings)
            self._built[member] = member_scheme(members, member, self._encoder, self.classes_)
        return self._built[member]

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        return {**state, "_built": {}} if "_built" in state else state


def _read_classes(classes: Any) -> NDArray[Any]:
    listed = classes if isinstance(classes, np.ndarray) else as_list(classes, "classes")
    return as_classes(listed, len(listed))[0]


class GraphSchemeClassifier(_SchemeEstimator):
    """One graph-scheme learned from a table, after Kazakov (1992). It can be read as rules.

    Each column is cut into 16 bins by class entropy, the bits of the bins are ordered by
    what they tell of the class, and a new row gets the answer of the nearest rows seen.

    Parameters
    ----------
    train_missing : {"fill", "expand"}, default="fill"
        A missing training value takes the median of its class, or counts in all 16 bins.
    nominal : names, indices or mask, optional
        Columns that are nominal though they hold numbers.
    decay : float in (0, 1] or one a feature, default=1
        Possibility is multiplied by this for each bit in which a row differs from the nearest.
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
    >>> X = [[38.9, "dry"], [39.4, "dry"], [37.1, "wet"], [36.7, "none"]]
    >>> model = GraphSchemeClassifier().fit(X, ["flu", "flu", "cold", "cold"])
    >>> print(model.rules())
    if x0 <= 38 then cold: 1
    if x0 > 38 then flu: 1
    >>> model.predict_necessity([[39.0, "wet"], [None, "wet"]])
    array([[0., 1.],
           [0., 0.]])
    """

    def __init__(
        self,
        *,
        train_missing: str = "fill",
        nominal: Any = None,
        decay: Any = 1.0,
        max_points: int = 1_000_000,
        max_nodes: int = 5_000_000,
    ) -> None:
        self.train_missing = train_missing
        self.nominal = nominal
        self.decay = decay
        self.max_points = max_points
        self.max_nodes = max_nodes

    @property
    def scheme_(self) -> GraphScheme:
        return self._scheme(0)

    def predict_possibility(self, X: Any) -> Doubles:
        """How possible each class is, where a missing value could be any value."""
        values = self._encode_table(X)
        return self._members.bounds(values, "all", self._threads()).possibility

    def predict_necessity(self, X: Any) -> Doubles:
        """How certain each class is: 1 minus the possibility of the others, at most its own."""
        values = self._encode_table(X)
        return self._members.bounds(values, "all", self._threads()).necessity

    def rules(self, *, max_rules: int = 10_000) -> Rules:
        """The scheme as rules in the table's own names, units and categories. Print the list.

        A complete row matches exactly one rule, whose degrees are its possibilities before decay.
        """
        check_is_fitted(self, "_members")
        limit = check_integer(max_rules, "max_rules", 0)
        return member_rules(self._members, 0, self._encoder, self.classes_, limit)


class GraphSchemeForest(_SchemeEstimator):
    """Many graph-schemes that vote, each with its own random bins and plan, on all rows.

    Parameters
    ----------
    n_estimators : int, default=50
    random_state : int, Generator or RandomState, optional
    n_jobs : int, optional
        Threads; every core by default. It does not change the result.
    train_missing, nominal, decay, max_points, max_nodes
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
    >>> forest.predict_necessity([[5.0, 3.4, 1.5, 0.2]])
    array([[1., 0., 0.]])
    """

    def __init__(
        self,
        n_estimators: int = 50,
        random_state: Any = None,
        n_jobs: int | None = None,
        *,
        train_missing: str = "fill",
        nominal: Any = None,
        decay: Any = 1.0,
        max_points: int = 1_000_000,
        max_nodes: int = 5_000_000,
    ) -> None:
        self.n_estimators = n_estimators
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.train_missing = train_missing
        self.nominal = nominal
        self.decay = decay
        self.max_points = max_points
        self.max_nodes = max_nodes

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
        """`possibility_from_probability` of `predict_proba`, times the schemes' mean decay.

        For a row with missing values it is at least the schemes' mean possibility.
        """
        return self._degrees(X)[0]

    def predict_necessity(self, X: Any) -> Doubles:
        """`necessity_from_probability` of `predict_proba`, and at most the possibility.

        For a row with missing values it is at most the schemes' mean necessity.
        """
        return self._degrees(X)[1]

    def _degrees(self, X: Any) -> tuple[Doubles, Doubles]:
        values = self._encode_table(X)
        fades = bool(self._members.settings.decay)
        means = self._members.bounds(values, "all" if fades else "incomplete", self._threads())
        possibility = possibility_from_probability(means.votes)
        necessity = 1.0 - greatest_of_others(possibility)
        if fades:
            possibility *= means.height
        np.maximum(possibility, means.possibility, out=possibility, where=means.incomplete)
        np.minimum(necessity, means.necessity, out=necessity, where=means.incomplete)
        return possibility, np.minimum(necessity, possibility)
