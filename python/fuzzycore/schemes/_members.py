"""The fitted state of the estimators: bins, plans, the rows seen, and a tree for each scheme."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .._core import schemes as kernel
from .._data.examples import sum_by
from .._data.mixed import Encoder
from .._data.sampling import stratified_sample
from .._utils.checks import allocate
from .._utils.indices import all_below
from .._utils.messages import InputError
from .._utils.types import Doubles, Flags, Floats
from ._decimals import neighbours, round_cuts

BITS = 4
CODES = 2**BITS
# `TOP_LEVELS` in rust/src/scheme/trees/walk.rs.
_TOP_LEVELS = 14


class Bins(NamedTuple):
    """How each member turns values into codes.

    A numeric feature's span of `edges` holds the merged cuts of all members, and a value's slot
    is the count of those below it. `cuts[feature, member]` are that member's own, as slots.
    A nominal feature's slot is its category; its span of `groups`, times the count of members,
    holds each member's codes of the categories. A missing value has the slot -1, and in training
    the code `fills[feature, member, class]`; an entry after the classes serves for planning.
    """

    nominal: Flags
    spans: NDArray[np.uintp]
    edges: Doubles
    cuts: NDArray[np.int32]
    groups: NDArray[np.uint8]
    fills: NDArray[np.uint8]

    @property
    def classes(self) -> int:
        return self.fills.shape[2] - 1

    def own_edges(self, feature: int, member: int) -> Doubles:
        return self.edges[int(self.spans[feature, 0]) + self.cuts[feature, member]]

    def own_groups(self, feature: int, member: int) -> NDArray[np.uint8]:
        members = self.cuts.shape[1]
        start, end = self.spans[feature].tolist()
        return self.groups[start * members : end * members].reshape(members, end - start)[member]

    def _is_consistent(self) -> bool:
        (features, members, _), (start, end) = self.fills.shape, self.spans.astype(np.int64).T
        lengths = np.where(self.nominal, len(self.groups) // members, len(self.edges))
        return (
            self.nominal.shape == start.shape == (features,)
            and self.cuts.shape == (features, members, CODES - 1)
            and ((start >= 0) & (start + ~self.nominal <= end) & (end <= lengths)).all()
            and all_below(self.cuts, len(self.edges) + 1)
            and all_below(self.groups, CODES + 1)
        )


class Labelled(NamedTuple):
    """Encoded rows, their positive weights, and the weight that each fold holds out of each."""

    values: Floats
    labels: NDArray[np.uint32]
    weights: Doubles
    held: Doubles

    def sample(self) -> "Labelled":
        """A copy of enough rows to calibrate on, weighted to stand for all."""
        rows, factors = stratified_sample(self.labels.astype(np.intp))
        return Labelled(
            self.values[rows],
            self.labels[rows],
            self.weights[rows] * factors,
            self.held[:, rows] * factors,
        )

    def join(self, other: "Labelled") -> "Labelled":
        pairs: Any = zip(self[1:], other[1:], strict=True)
        return Labelled(np.vstack([self.values, other.values]), *map(np.hstack, pairs))


class Training(NamedTuple):
    """Rows as slots, of shape (features, rows). They stand for every member's class counts.

    A line of `weights` has those of the rows. Members take the lines in turn.
    """

    slots: NDArray[np.signedinteger[Any]]
    labels: NDArray[np.uint32]
    weights: Doubles

    def with_weights(self, weights: Doubles) -> Self:
        """As kernels take it."""
        return self._replace(
            slots=np.ascontiguousarray(self.slots, np.int32), weights=np.ascontiguousarray(weights)
        )


class Tree(NamedTuple):
    """A scheme as threshold tests. rust/src/scheme/trees says why that is the same.

    A row of `nodes` is the lower child, which the upper one follows, and 256 * the feature + the
    least code that goes up. A leaf is its own child, and `ends` gives its row of `leaves`, which
    hold class shares, and with decay of `points`.
    `shares` has the share of a node's training weight that went up.
    `tested` lists the features that the tree needs, and `top` is the start of the plan.
    """

    nodes: NDArray[np.uint32]
    shares: NDArray[np.float32]
    ends: NDArray[np.uint32]
    leaves: Doubles
    points: NDArray[np.uint8]
    tested: NDArray[np.uint32]
    top: NDArray[np.uint32]

    def fits(self, features: int, classes: int, fades: bool) -> bool:
        """Whether the kernels can walk it on so many features, and read its leaves."""
        (lower, test), own = self.nodes.astype(np.int64).T, np.arange(len(self.nodes))
        is_leaf = (lower == own) & (test == 255)
        return bool(
            # Each node but the root has one parent, which comes before it.
            np.array_equal(np.sort(lower[~is_leaf]) + 1, own[2::2])
            and len(own) % 2 == 1
            and (is_leaf | (own < lower)).all()
            and all_below(np.concatenate([test // 256, self.tested, self.top]), features)
            and len(self.top) <= _TOP_LEVELS
            and np.bincount(self.top).max(initial=0) <= BITS
            and self.shares.shape == self.ends.shape == own.shape
            and ((self.shares >= 0) & (self.shares <= 1)).all()
            and all_below(self.ends, len(self.leaves))
            and self.leaves.shape[1:] == (classes,)
            and self.points.size == len(self.leaves) * features * fades
        )


class Settings(NamedTuple):
    """`seed` is None for a single scheme, and `decay` is empty if nothing fades.

    With `max_rules` the one tree is pruned, and follows no plan.
    """

    seed: int | None
    expand: bool
    decay: tuple[float, ...]
    max_points: int
    max_nodes: int
    max_rules: int | None


class Members(NamedTuple):
    """A row of `plans` lists the feature of each level.

    The first line of `training.weights` has the rows' whole weights, and each other line lacks one
    fold. The members of a forest take those lines, so that each row is new to some of them.
    """

    settings: Settings
    bins: Bins
    training: Training
    plans: NDArray[np.uint32]
    trees: list[Tree]

    @classmethod
    def learn(
        cls,
        rows: Labelled,
        encoder: Encoder,
        shape: tuple[int, int],
        settings: Settings,
        n_jobs: int | None,
    ) -> Self:
        """`shape` counts the members and the classes."""
        bins = _cut(rows, encoder, shape, settings.seed, n_jobs)
        if settings.seed is None:
            bins = _with_round_cuts(bins, rows.values, encoder)
        return cls._grow(settings, bins, _place(rows, bins, n_jobs), None, n_jobs)

    def extend(self, rows: Labelled, settings: Settings, n_jobs: int | None) -> Self:
        parts: Any = zip(self.training, _place(rows, self.bins, n_jobs), strict=True)
        both = Training(*map(np.hstack, parts))
        sets = kernel.distinct_slots(both.with_weights(both.weights)).astype(np.intp)
        kept = np.unique(sets, return_index=True)[1]
        weights = np.array([sum_by(sets, line) for line in both.weights])
        merged = Training(both.slots.take(kept, axis=1), both.labels[kept], weights)
        return self._grow(settings, self.bins, merged, self.plans, n_jobs)

    @classmethod
    def _grow(
        cls,
        settings: Settings,
        bins: Bins,
        training: Training,
        plans: NDArray[np.uint32] | None,
        n_jobs: int | None,
    ) -> Self:
        if settings.expand:
            _check_expansion(training, settings.max_points)
        own = training.with_weights(_lines(training.weights, bins.cuts.shape[1]))
        grown = kernel.grow_trees(bins, own, plans, settings, n_jobs)
        narrow = training.slots.astype(np.min_scalar_type(-1 - int(np.diff(bins.spans).max())))
        plans, trees = (
            np.array([parts[0] for parts in grown]),
            [Tree(*parts[1:]) for parts in grown],
        )
        return cls(settings, bins, training._replace(slots=narrow), plans, trees)

    def rows_of(self, member: int) -> Training:
        """The rows that one member was grown on."""
        lines = _lines(self.training.weights, len(self.trees))
        own = lines[member % len(lines)]
        rows = Training(self.training.slots[:, own > 0], self.training.labels[own > 0], own)
        return rows.with_weights(own[None, own > 0])

    def votes_without(self, fold: int, values: Floats, n_jobs: int | None) -> Doubles:
        """The votes of members that lack one fold. If there are none, they are grown for this."""
        weights, folds = self.training.weights, len(self.training.weights) - 1
        if len(self.trees) >= folds:
            return self.votes(values, n_jobs, slice(fold, None, folds))
        lacking = self.training._replace(weights=weights[None, 1 + fold])
        return self._grow(self.settings, self.bins, lacking, None, n_jobs).votes(values, n_jobs)

    def votes(self, values: Floats, n_jobs: int | None, members: slice = slice(None)) -> Doubles:
        """The sum of the members' class shares."""
        out = allocate((len(values), self.bins.classes), np.float64)
        trees = list(enumerate(self.trees))[members]
        kernel.vote(values, self.bins, trees, self.settings.decay, "none", out, n_jobs)
        return out

    def with_leaves(self, change: Callable[[Doubles], Doubles]) -> Self:
        """The same members, with possibilities in place of class shares, for example."""
        leaves = np.concatenate([tree.leaves for tree in self.trees])
        # In blocks, since a change needs several times its input.
        for block in np.array_split(leaves, 1 + (leaves.size >> 18)):
            block[:] = change(block)
        each = np.split(
            leaves, np.cumsum([len(tree.leaves) for tree in self.trees[:-1]], dtype=int)
        )
        return self._replace(
            trees=[tree._replace(leaves=own) for tree, own in zip(self.trees, each, strict=True)]
        )

    def bounds(self, values: Floats, rows: str, n_jobs: int | None) -> "Bounds":
        """Of members that hold possibilities: their means for "all" or the "incomplete" `rows`."""
        classes, trees = self.bins.classes, list(enumerate(self.trees))
        out = allocate((len(values), 3 * classes + 2), np.float64)
        kernel.vote(values, self.bins, trees, self.settings.decay, rows, out, n_jobs)
        _, *sums, flags = np.hsplit(out, np.cumsum([classes, classes, classes, 1]))
        possibility, necessity, height = (part / len(trees) for part in sums)
        return Bounds(possibility, necessity, height, flags > 0)

    def _is_consistent(self) -> bool:
        (features, members, _), decay = self.bins.cuts.shape, self.settings.decay
        return (
            self.training is None
            and len(self.trees) == members
            and len(decay) in (0, features)
            and all(tree.fits(features, self.bins.classes, bool(decay)) for tree in self.trees)
        )


class Bounds(NamedTuple):
    """`height`, the mean of the members' greatest possibilities, and `incomplete` are columns."""

    possibility: Doubles
    necessity: Doubles
    height: Doubles
    incomplete: Flags


def _all_lines(rows: Labelled) -> Doubles:
    return np.vstack([rows.weights, rows.weights - rows.held])


def _lines(weights: Doubles, members: int) -> Doubles:
    """Those of `Training.weights` that the members take."""
    return weights[1:] if members >= len(weights) - 1 > 0 else weights[:1]


def _cut(
    rows: Labelled, encoder: Encoder, shape: tuple[int, int], seed: int | None, n_jobs: int | None
) -> Bins:
    counts = [-1 if labels is None else len(labels) for labels in encoder.categories]
    weights = rows.weights, _lines(_all_lines(rows), shape[0])
    columns = kernel.cut_columns(rows.values, counts, rows.labels, weights, shape, seed, n_jobs)
    edges, cuts, groups, fills = (np.concatenate(part) for part in zip(*columns, strict=True))
    nominal = encoder.nominal
    lengths = np.where(nominal, counts, [len(column[0]) for column in columns])
    ends = np.where(nominal, (lengths * nominal).cumsum(), (lengths * ~nominal).cumsum())
    spans = np.column_stack([ends - lengths, ends]).astype(np.uintp)
    each = len(counts), shape[0], -1
    return Bins(nominal, spans, edges, cuts.reshape(each), groups, fills.reshape(each))


def _with_round_cuts(bins: Bins, values: Floats, encoder: Encoder) -> Bins:
    """The same bins of `values`, as rules will print them. Times are not printed as decimals."""
    sides = np.full((2, len(bins.edges)), np.nan)
    for f, (start, end) in enumerate(bins.spans.tolist()):
        if not bins.nominal[f] and f not in encoder.times:
            # The last edge is infinity.
            sides[:, start : end - 1] = neighbours(values[:, f], bins.edges[start : end - 1])
    return bins._replace(edges=round_cuts(bins.edges, sides))


def _place(rows: Labelled, bins: Bins, n_jobs: int | None) -> Training:
    slots = allocate(rows.values.shape[::-1], np.int32)
    kernel.place_values(rows.values, bins, slots, n_jobs)
    return Training(slots, rows.labels, _all_lines(rows))


def _check_expansion(training: Training, max_points: int) -> None:
    missing = (training.slots < 0).sum(axis=0)
    if (total := (float(CODES) ** np.minimum(missing[missing > 0], 200)).sum()) > max_points:
        raise InputError(
            "too_large",
            "The missing values expand into {value:,.15g} points, over max_points={most}; "
            "one row has {count} of them.",
            "Use train_missing='fill', or raise max_points.",
            argument="max_points",
            value=total,
            most=max_points,
            count=missing.max(),
        )
