"""Training rows with their weights, and the parts of them that are held out."""

from typing import Any, NamedTuple, Self

import numpy as np

from .._utils.batches import batches
from .._utils.indices import order_by
from .._utils.types import Doubles, Floats, Indices, Integers
from .inputs import as_weights

# Above this, every float is soon a whole number.
_LARGEST_COUNT = 1e9


class Examples(NamedTuple):
    """The rows of positive weight. For a numeric target, all have the label 0.

    Weights that are whole numbers count as copies of their rows. Other weights, and those that
    only differ between classes, say how much a row matters: it is still one observation.
    """

    rows: Indices | slice
    labels: Indices
    # The observations that each row stands for.
    counts: Doubles
    # Each row's weight, in units of `class_factors`: the mean weight of a class's observations.
    weights: Doubles
    class_factors: Doubles

    @classmethod
    def of(cls, labels: Indices, n_classes: int, sample_weight: Any) -> Self:
        given, factors = as_weights(sample_weight, len(labels)), np.ones(n_classes)
        if given is None:
            ones = np.ones(len(labels))
            return cls(slice(None), labels, ones, ones, factors)
        scaled = given / (largest := given.max())
        rows = slice(None) if scaled.all() else np.flatnonzero(scaled)
        given, scaled, labels = given[rows], scaled[rows], labels[rows]
        factors[labels] = given
        if (
            given.max() <= _LARGEST_COUNT
            and not (given % 1).any()
            and (factors[labels] != given).any()
        ):
            return cls(rows, labels, given, given, np.ones(n_classes))
        sizes = np.bincount(labels, minlength=n_classes)
        means = sum_by(labels, scaled, n_classes) / np.maximum(sizes, 1)
        return cls(rows, labels, np.ones(len(labels)), scaled / means[labels], means * largest)

    @property
    def class_totals(self) -> Doubles:
        return sum_by(self.labels, self.weights, len(self.class_factors))

    def copies(self, most: int = 100_000) -> Indices | slice:
        """Rows for a method that takes no weights: repeated by their counts, or thinned."""
        wanted = np.minimum(self.weights, self.counts)
        if (wanted == 1).all():
            return slice(None)
        return _repeated(wanted * min(1, max(most, len(wanted)) / wanted.sum()))

    def thinned(self) -> tuple[Indices | slice, Self]:
        """Of the rows lighter than one observation, keeps a share, at the weight of one."""
        if (self.weights >= 1).all():
            return slice(None), self
        kept = _repeated(np.minimum(self.weights, 1))
        weights = np.maximum(self.weights[kept], 1)
        return kept, self._replace(
            labels=self.labels[kept], counts=self.counts[kept], weights=weights
        )

    def fold(self, order: Indices, n_folds: int, fold: int) -> Doubles:
        """The weight that one of `n_folds` folds holds out of each row.

        Each class's observations are dealt out in turn, in `order`, which must be by class first.
        The only observation of a class is in no fold.
        """
        labels, counts = self.labels[order], self.counts[order].astype(np.int64)
        sizes = np.bincount(labels, counts).astype(np.int64)
        ends = counts.cumsum() - (sizes.cumsum() - sizes)[labels] - fold - 1
        held = np.empty(len(order))
        held[order] = (ends // n_folds - (ends - counts) // n_folds) * (sizes > 1)[labels]
        return held * self.weights / self.counts

    def sorted_by(self, values: Floats) -> Indices:
        """An `order` that depends neither on the order of the rows nor on the columns' units."""
        keys = np.zeros(len(values))
        factors = np.random.default_rng(0).random(size=len(values.T))
        for part in batches(values.shape[1], len(values)):
            halves = np.multiply(values.T[part], 0.5, dtype=np.float64, order="C")
            halves -= np.fmin.reduce(halves, axis=1, keepdims=True)
            halves /= np.fmax(np.fmax.reduce(halves, axis=1, keepdims=True), 1e-300)
            keys += np.einsum("i,ij->j", factors[part], np.fmax(halves, -1, out=halves))
        order = np.argsort(keys)
        return order[order_by(self.labels[order])]


def sum_by(groups: Integers, values: Doubles, n_groups: int = 0) -> Doubles:
    return np.asarray(np.bincount(groups.astype(np.intp, copy=False), values, n_groups), np.float64)


def _repeated(times: Doubles) -> Indices:
    """Each row about `times` times: the fractions are carried over to the next row."""
    whole = np.diff(np.floor(times.cumsum() + 0.5), prepend=0).astype(np.intp)
    return np.repeat(np.arange(len(times)), whole)
