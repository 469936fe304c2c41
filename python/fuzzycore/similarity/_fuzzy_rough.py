"""Classification by the fuzzy-rough approximations of each class."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .._data.examples import sum_by
from .._data.sampling import stratified_sample
from .._distance.gower import (
    Ballots,
    GowerSimilarity,
    Index,
    Placed,
    Voters,
    first_places,
    merge_equal,
)
from .._utils.batches import batches
from .._utils.checks import check_integer, check_n_jobs
from .._utils.indices import rows_by_label
from .._utils.operands import quotient
from .._utils.types import Doubles, Indices
from ._base import LeaveOneOut, NeighborClassifier, Training
from ._neighbors import count_votes

# A class that lags by the mean margin of a winner loses this much of its log odds.
_SHARPNESS = 4
# Enough rows to measure that margin.
_MARGIN_ROWS = 256


class _Degrees(NamedTuple):
    """Each of shape (n_samples, n_classes). `votes` are those of the nearest rows of any class."""

    lower: Doubles
    upper: Doubles
    votes: Doubles

    @property
    def lags(self) -> Doubles:
        """How far each class's mean approximation is below the best."""
        means = (self.lower + self.upper) / 2
        return means.max(axis=1, keepdims=True) - means


@dataclass(eq=False, repr=False)
class FuzzyRoughClassifier(NeighborClassifier):
    """The class whose lower and upper approximations hold a row best (Jensen and Cornelis, 2011).

    A class's upper approximation is the similarity of its nearest rows, and its lower one is 1
    less that of the nearest rows of other classes. Both are means of `n_neighbors` rows, weighted
    from `n_neighbors` for the nearest down to 1. The mean of the two is the textbook score.

    The approximations cannot tell many equal rows from few. So the probabilities also rest on the
    rough membership: each class's share of the nearest `n_neighbors` rows and all that tie.

    Parameters
    ----------
    n_neighbors : int, default=20
    calibrate : bool, default=True
        False gives the textbook scores over their sum or, where the best tie, the rough membership.
    class_weight, feature_weights, nominal, random_state, n_jobs
        As in `WeightedKNeighborsClassifier`.

    Attributes
    ----------
    weights_ : array of shape (n_features,)
    classes_ : array of shape (n_classes,)

    Examples
    --------
    >>> model = FuzzyRoughClassifier(1, calibrate=False).fit([[0], [2], [6], [10]], list("AABB"))
    >>> model.approximations([[3]])
    (array([[0.3, 0.1]]), array([[0.9, 0.7]]))
    >>> model.predict_proba([[3]])
    array([[0.6, 0.4]])
    """

    n_neighbors: int = 20

    def _learn(self, training: Training) -> None:
        degrees, examples = self._learn_members(training), training.examples
        rows, factors = stratified_sample(examples.labels, _MARGIN_ROWS)
        margins = np.sort(degrees(rows).lags, axis=1)[:, min(1, len(self.classes_) - 1)]
        self._margin = max(
            float(np.average(margins, weights=factors * examples.weights[rows])), 1e-12
        )
        self._prior = examples.class_totals / examples.class_totals.sum()
        self._calibrate_by(lambda rows: self._combine(degrees(rows)), training)

    def _learn_rows(self, training: Training) -> LeaveOneOut:
        degrees = self._learn_members(training)
        return lambda rows: self._combine(degrees(rows))

    def _learn_members(self, training: Training) -> Callable[[Indices], _Degrees]:
        count, n_jobs = check_integer(self.n_neighbors, "n_neighbors", 1), check_n_jobs(self.n_jobs)
        # An approximation is a mean of the nearest rows, however little they weigh.
        kept, examples = training.examples.thinned()
        self._gower = GowerSimilarity.of(training.scales, self.weights_)
        placed = self._gower.place(training.values[kept])
        firsts, places = merge_equal(placed.values, examples.labels)
        labels = examples.labels[firsts]
        counts, weights = (sum_by(places, each) for each in (examples.counts, examples.weights))
        self._members, within = {}, np.empty(len(firsts), np.intp)
        for label, own in enumerate(rows_by_label(labels)):
            if len(own):
                index = Index.of(self._gower, placed.part(firsts[own]), count, n_jobs)
                self._members[label] = Voters.of(index, counts[own], weights[own])
                within[own] = np.arange(len(own))
        # Each training row's place in its class, or -1 if it was thinned out.
        in_class = np.full(len(training.values), -1)
        in_class[kept] = within[places]
        return lambda rows: self._degrees(
            self._gower.place(training.values[rows]), (training.targets[rows], in_class[rows])
        )

    def approximations(self, X: Any) -> tuple[Doubles, Doubles]:
        """Each row's degrees in the lower and in the upper approximation of each class.

        Returns
        -------
        lower, upper : arrays of shape (n_samples, n_classes)
        """
        values = self._encode_table(X)
        return self._degrees(self._gower.place(values))[:2]

    def _scores(self, X: Any) -> Doubles:
        values = self._encode_table(X)
        degrees = self._degrees(self._gower.place(values))
        if self._calibration is not None:
            return self._combine(degrees)
        tied = np.count_nonzero(degrees.lags < 1e-12, axis=1, keepdims=True) > 1
        return np.where(tied, degrees.votes, degrees.lower + degrees.upper)

    def _combine(self, degrees: _Degrees) -> Doubles:
        """The votes, and one more that is spread over the classes, lowered by each class's lag."""
        return (degrees.votes + self._prior) * np.exp(-_SHARPNESS * degrees.lags / self._margin)

    def _degrees(self, queries: Placed, own: tuple[Indices, Indices] | None = None) -> _Degrees:
        """`own` has each query's class and place in it, if the queries are training rows."""
        count, n_jobs = check_integer(self.n_neighbors, "n_neighbors", 1), check_n_jobs(self.n_jobs)
        width = count + (own is not None)
        widths = [min(width, voters.search.size) for voters in self._members.values()]
        labels, parts = np.repeat(list(self._members), widths), []
        for rows in batches(len(queries.values), len(labels), 2**20):
            found, unit_weights = [], []
            for label, voters in self._members.items():
                left_out = (
                    None if own is None else np.where(own[0][rows] == label, own[1][rows], -1)
                )
                found.append(voters.nearest(queries.part(rows), width, left_out, n_jobs))
                unit_weights.append(voters.unit_weights[found[-1].voters])
            parts.append(self._from_neighbors(found, np.hstack(unit_weights), labels, count))
        return _Degrees(*map(np.concatenate, zip(*parts, strict=True)))

    def _from_neighbors(
        self, found: list[Ballots], unit_weights: Doubles, labels: Indices, count: int
    ) -> _Degrees:
        """`found` has each class's nearest rows, and `labels` their classes side by side."""
        lower, upper = np.zeros((2, len(unit_weights), len(self.classes_)))
        distances = np.hstack([own.distances for own in found])
        order = np.argsort(distances, axis=1, kind="stable")
        distances, counts, unit_weights = (
            np.take_along_axis(part, order, axis=1)
            for part in (distances, np.hstack([own.counts for own in found]), unit_weights)
        )
        owners = labels[order]
        chosen = first_places(Ballots(labels, distances, owners, counts), count)[0]
        votes = count_votes(owners, chosen.counts * unit_weights, len(self.classes_))
        # A class holds at most half of these places, which leaves enough to the others.
        places = np.s_[:, : 2 * count + 2]
        distances, counts, owners = distances[places], counts[places], owners[places]
        lower[:, list(self._members)] = _ordered_mean(distances, counts, count)[:, None]
        for label, own in zip(self._members, found, strict=True):
            upper[:, label] = 1 - _ordered_mean(own.distances, own.counts, count)
            # Only where the class is among the nearest does leaving it out change them.
            rows = np.flatnonzero((owners[:, : count + 1] == label).any(axis=1))
            others = counts[rows] * (owners[rows] != label)
            lower[rows, label] = _ordered_mean(distances[rows], others, count)
        return _Degrees(lower, upper, votes)


def _ordered_mean(distances: Doubles, counts: Doubles, most: int) -> Doubles:
    """The mean of the first k ≤ `most` observations, weighted from k down to 1; 1 if k is 0."""
    ends = np.minimum(counts.cumsum(axis=1), most)
    k = ends[:, -1:]
    weights = np.diff(ends * (2 * k + 1 - ends), prepend=0)
    return quotient(np.einsum("ij,ij->i", distances, weights), (k * (k + 1))[:, 0], otherwise=1)
