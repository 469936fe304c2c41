"""Prediction from the most similar training rows."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from .._data.examples import sum_by
from .._distance.gower import Ballots, GowerSimilarity, Index, Placed, Voters, merge_equal
from .._utils.batches import batches
from .._utils.checks import check_choice, check_integer, check_n_jobs
from .._utils.indices import all_below
from .._utils.types import Doubles, Indices
from ._base import LeaveOneOut, NeighborClassifier, Training, WeightedEstimator, WeightedRegressor


@dataclass(eq=False, repr=False)
class _Neighbors(WeightedEstimator):
    n_neighbors: int = 5
    _: KW_ONLY
    weights: str = "uniform"

    def _learn_voters(self, training: Training) -> tuple[Placed, Indices, Indices]:
        """Returns the voters' rows, their places in `training`, and each training row's voter."""
        check_choice(self.weights, "weights", ("uniform", "distance"))
        gower, examples = GowerSimilarity.of(training.scales, self.weights_), training.examples
        placed = gower.place(training.values)
        firsts, places = merge_equal(placed.values, examples.labels)
        placed = placed if len(firsts) == len(places) else placed.part(firsts)
        # The training rows of one voter after another, for `kneighbors`.
        numbers = np.arange(len(places)) if isinstance(examples.rows, slice) else examples.rows
        self._rows = numbers[np.argsort(places, kind="stable")]
        self._row_starts = np.append(0, np.bincount(places).cumsum())
        search = Index.of(gower, placed, self._count() + 1, check_n_jobs(self.n_jobs))
        counts, weights = (sum_by(places, each) for each in (examples.counts, examples.weights))
        self._voters = Voters.of(search, counts, weights)
        return placed, firsts, places

    def _count(self) -> int:
        return check_integer(self.n_neighbors, "n_neighbors", 1)

    def _place(self, X: Any) -> Iterator[Placed]:
        values = self._encode_table(X)
        for rows in batches(len(values), max(min(self._count(), len(self._rows)), values.shape[1])):
            yield self._voters.search.gower.place(values[rows])

    def _poll(
        self, queries: Placed, own: Indices | None = None
    ) -> Iterator[tuple[Ballots, Doubles]]:
        """Ballots, and each voter's weight in them."""
        for ballots in self._voters.poll(queries, self._count(), own, check_n_jobs(self.n_jobs)):
            votes = ballots.counts * self._voters.unit_weights[ballots.voters]
            if check_choice(self.weights, "weights", ("uniform", "distance")) == "distance":
                # Rows at no distance outvote all others.
                votes /= np.maximum(ballots.distances, 1e-100)
            yield ballots, votes

    def kneighbors(self, X: Any) -> tuple[Doubles, Indices]:
        """Each row's `n_neighbors` most similar training rows. Ties go to the lowest index.

        Returns
        -------
        distances : array of shape (n_samples, n_neighbors)
            1 less the similarity, in ascending order.
        indices : array of shape (n_samples, n_neighbors)
        """
        distances, indices = zip(*map(self._nearest_rows, self._place(X)), strict=True)
        return np.concatenate(distances), np.concatenate(indices)

    def _nearest_rows(self, queries: Placed) -> tuple[Doubles, Indices]:
        count, search = min(self._count(), len(self._rows)), self._voters.search
        distances, voters = search.nearest(
            queries, min(count, search.size), check_n_jobs(self.n_jobs)
        )
        if search.size == len(self._rows):
            return distances, self._rows[voters]
        starts = self._row_starts[voters]
        # Each voter before this one has a row that comes first.
        sizes = np.minimum(
            self._row_starts[voters + 1] - starts, count - np.arange(voters.shape[1])
        )
        owners = np.repeat(np.arange(sizes.size), sizes.ravel())
        offsets = np.arange(len(owners)) - (sizes.cumsum() - sizes.ravel())[owners]
        rows, distances = self._rows[starts.ravel()[owners] + offsets], distances.ravel()[owners]
        order, totals = np.lexsort((rows, distances, owners // sizes.shape[1])), sizes.sum(axis=1)
        chosen = order[(totals.cumsum() - totals)[:, None] + np.arange(count)]
        return distances[chosen], rows[chosen]

    def _is_consistent(self) -> bool:
        if not hasattr(self, "_voters"):
            return True
        answers = self._labels if hasattr(self, "_labels") else self._targets
        return (
            len(answers) == len(self._row_starts) - 1 == self._voters.search.size
            and all_below(self._row_starts, len(self._rows) + 1)
            and (not hasattr(self, "_labels") or all_below(answers, len(self.classes_)))
        )


@dataclass(eq=False, repr=False)
class WeightedKNeighborsClassifier(NeighborClassifier, _Neighbors):
    """A vote of the most similar rows, under feature weights learned in `fit`.

    The similarity is that of `pairwise_similarity`, with the training table's ranges. The table
    may hold numbers on any scale, categories and missing values.

    Parameters
    ----------
    n_neighbors : int, default=5
        Rows that tie for the last places share those votes.
    weights : {"uniform", "distance"}, default="uniform"
        "distance" divides each neighbour's vote by its distance, as in scikit-learn.
    class_weight : mapping, "balanced" or None, default=None
        Multiplies each class's probability. "balanced" gives all classes the same total weight.
    calibrate : bool, default=True
        Fit the probabilities to held-out training rows. False gives the shares of the votes.
    feature_weights : str, array, mapping or FeatureWeights, default="neighborhood"
        An objective of `FeatureWeights`; "uniform"; the weights themselves, in order or by
        column name; or a `FeatureWeights`, whose clone is fitted.
    nominal : column names or indices, default=None
        Columns of numbers to treat as categories.
    random_state : int, numpy generator or None, default=None
    n_jobs : int or None, default=None
        Threads. None uses every core, up to OMP_NUM_THREADS.

    Attributes
    ----------
    weights_ : array of shape (n_features,)
    classes_ : array of shape (n_classes,)

    Examples
    --------
    >>> X = [[0, "red"], [2, "red"], [None, "red"], [6, "blue"], [10, "blue"]]
    >>> model = WeightedKNeighborsClassifier(3).fit(X, ["A", "A", "A", "B", "B"])
    >>> model.predict([[1, "green"], [8, "blue"]]).tolist()
    ['A', 'B']
    """

    def _learn_rows(self, training: Training) -> LeaveOneOut:
        placed, firsts, places = self._learn_voters(training)
        self._labels = training.targets[firsts]
        return lambda rows: self._tally(placed.part(places[rows]), places[rows])

    def _scores(self, X: Any) -> Doubles:
        return np.concatenate([self._tally(queries) for queries in self._place(X)])

    def _tally(self, queries: Placed, own: Indices | None = None) -> Doubles:
        scores = np.empty((len(queries.values), len(self.classes_)))
        for ballots, votes in self._poll(queries, own):
            scores[ballots.queries] = count_votes(
                self._labels[ballots.voters], votes, scores.shape[1]
            )
        return scores


def count_votes(labels: Indices, votes: Doubles, n_classes: int) -> Doubles:
    """For each line of `votes`, their sum in each class."""
    cells = labels + n_classes * np.arange(len(labels))[:, None]
    return sum_by(cells.ravel(), votes.ravel(), n_classes * len(labels)).reshape(-1, n_classes)


class WeightedKNeighborsRegressor(WeightedRegressor, _Neighbors):
    """The mean target of the most similar rows, under feature weights learned in `fit`.

    The parameters and `weights_` are those of `WeightedKNeighborsClassifier`, without the two
    that concern classes.

    Examples
    --------
    >>> X = [[0, "red"], [2, "red"], [6, "blue"], [10, "blue"]]
    >>> WeightedKNeighborsRegressor(2).fit(X, [1, 2, 7, 11]).predict([[1, "red"], [99, "blue"]])
    array([1.5, 9. ])
    """

    def _learn(self, training: Training) -> None:
        _, _, places = self._learn_voters(training)
        weights, targets = training.examples.weights, training.targets
        self._range = float(targets.min()), float(targets.max())
        shares = weights / np.bincount(places, weights)[places]
        self._targets = np.bincount(places, shares * targets).clip(*self._range)

    def predict(self, X: Any) -> Doubles:
        """One number per row, within the range of the training targets."""
        return np.concatenate([self._average(queries) for queries in self._place(X)])

    def _average(self, queries: Placed) -> Doubles:
        means = np.empty(len(queries.values))
        for ballots, votes in self._poll(queries):
            # Dividing first cannot overflow.
            shares = votes / votes.sum(axis=1, keepdims=True)
            means[ballots.queries] = (shares * self._targets[ballots.voters]).sum(axis=1)
        return means.clip(*self._range)
