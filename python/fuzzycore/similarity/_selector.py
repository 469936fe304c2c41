"""Feature selection by fuzzy-rough sets."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from .. import _core
from .._data.inputs import draw_seed
from .._data.sampling import stratified_sample
from .._distance.gower import GowerSimilarity, Rules, Scales, Target, check_pairs
from .._utils.batches import batches
from .._utils.checks import check_n_jobs, check_optional_integer
from .._utils.types import Doubles, Flags, Floats, Indices
from ._feature_weights import ColumnLearner
from ._interactions import interacting_pairs

# Each chosen column, and the dependency once it is added.
_Path = Iterator[tuple[int, float]]

# What a column takes from the similarity of two rows on average, and the most that it can take.
_MEAN_LOSS, _GREATEST_LOSS = 0.15, 7.5
# A column must raise the dependency beyond chance by this many standard errors.
_STANDARD_ERRORS = 1
_MOST_ROWS = 2048


@dataclass(eq=False, repr=False)
class FuzzyRoughSelector(SelectorMixin, ColumnLearner):
    """Keeps the columns that the target depends on, by fuzzy-rough QuickReduct.

    It adds the column that raises the dependency most, and stops when none helps (Jensen and
    Shen, 2009). Two columns that matter only together are added together. The table
    may hold numbers on any scale, categories and missing values.

    Parameters
    ----------
    max_features : int or None, default=None
        The most columns to keep.
    adjusted : bool, default=True
        Any column of noise raises the dependency. So True counts only the rise beyond that for a
        shuffled target, on at most 2,048 rows. False is the textbook method on all rows: it goes on
        until `fuzzycore.rough.dependency` is that of the whole table.
    nominal, target, random_state, n_jobs
        As in `FeatureWeights`.

    Attributes
    ----------
    selected_ : array of shape (n_selected,)
        The indices of the kept columns, in the order in which they were chosen.
    dependencies_ : array of shape (n_selected,)
        The dependency once each of them was added. It never falls.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True, as_frame=True)
    >>> FuzzyRoughSelector(random_state=0).fit(X, y).get_feature_names_out().tolist()
    ['petal length (cm)', 'petal width (cm)']
    """

    max_features: int | None = None
    _: KW_ONLY
    adjusted: bool = True
    nominal: Any = None
    target: str = "auto"
    random_state: Any = None
    n_jobs: int | None = None

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Choose the columns of X for predicting `y`. At least one is kept."""
        most = check_optional_integer(self.max_features, "max_features", 1)
        seed, n_jobs = draw_seed(self.random_state), check_n_jobs(self.n_jobs)
        with self._fitting():
            values, scales, target = self._learn_columns(X, y)
            path = (
                _beyond_chance(values, scales, target, seed, n_jobs)
                if self.adjusted
                else _textbook(values, scales, target, n_jobs)
            )
            steps = list(islice(path, most)) if scales.informative.any() else []
            self.selected_, self.dependencies_ = map(
                np.array, zip(*steps or [(0, 0.0)], strict=True)
            )
        return self

    def _get_support_mask(self) -> Flags:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.selected_)


class _Trial(NamedTuple):
    """A column added to the reduct, and by how much each row's degree then exceeds chance."""

    column: int
    dependency: float
    excess: Doubles

    def beats(self, other: Self) -> bool:
        gains = self.excess - other.excess
        return bool(gains.mean() > 1e-6 + _STANDARD_ERRORS * gains.std() / len(gains) ** 0.5)


class _Table(NamedTuple):
    """The columns that count and two targets, as `Step` in rust/src/similarity takes them."""

    columns: Indices
    lines: Doubles
    rules: Rules
    soft: bool
    n_jobs: int | None

    @classmethod
    def of(
        cls, parts: list[tuple[Scales, Doubles, Floats]], soft: bool, n_jobs: int | None
    ) -> Self:
        """Each part has its columns' scales, their weights, and the rows."""
        gowers = [GowerSimilarity.of(scales, weights) for scales, weights, _ in parts]
        placed = [(gower, gower.place(part[2])) for gower, part in zip(gowers, parts, strict=True)]
        lines = np.vstack([own.values.T for _, own in placed])
        if soft:
            # That kernel works in float32, where only the mark of a missing value may overflow.
            lows = [part[0].low[gower.columns] for gower, part in zip(gowers, parts, strict=True)]
            lines -= np.concatenate(lows)[:, None]
            np.clip(lines, -1e30, 1e30, out=lines, where=lines < 1e220)
        rules = zip(*(gower.rules(own) for gower, own in placed), strict=True)
        return cls(gowers[0].columns, lines, Rules(*map(np.concatenate, rules)), soft, n_jobs)

    def best(self, chosen: list[int], candidates: list[int]) -> _Trial:
        best, merit = None, -np.inf
        for part in batches(len(candidates), 2 * self.lines.shape[1]):
            found = _core.similarity.positive_regions(
                self.lines, self.rules, chosen, candidates[part], self.soft, self.n_jobs
            ).reshape(self.lines.shape[1], -1, 2)
            real, shuffled = found.mean(axis=0).T
            merits = real - shuffled * self.soft
            at = int(np.argmax(merits >= merits.max() - 1e-12))
            if merits[at] > merit + 1e-12:
                excess = found[:, at, 0] - found[:, at, 1]
                best, merit = _Trial(candidates[part][at], real[at], excess), merits[at]
        assert best is not None
        return best

    def best_step(
        self, chosen: list[int], left: list[int], pairs: list[tuple[int, int]], last: _Trial
    ) -> tuple[list[int], _Trial]:
        """The column or the pair that gains most, and its trial with the gain per column. A pair
        counts twice, as its gain shows only under a sharper similarity."""
        best = self.best(chosen, left)
        columns = [best.column]
        for pair in (list(pair) * 2 for pair in pairs if set(pair) <= set(left)):
            trial = self.best(chosen + pair[:-1], pair[-1:])
            excess = last.excess + (trial.excess - last.excess) / len(pair)
            if excess.mean() > best.excess.mean():
                columns, best = pair, trial._replace(excess=excess)
        return columns, best


def _textbook(values: Floats, scales: Scales, target: Target, n_jobs: int | None) -> _Path:
    check_pairs(len(values))
    targets = [(target.scales, np.ones(1), target.values)] * 2
    table = _Table.of(
        [(scales, scales.informative.astype(np.float64), values), *targets], False, n_jobs
    )
    chosen: list[int] = []
    left = list(range(len(table.columns)))
    whole, reached = table.best(left[1:], left[:1]).dependency, -1.0
    while left and reached < whole - 1e-12:
        column, reached, _ = table.best(chosen, left)
        chosen.append(left.pop(left.index(column)))
        yield int(table.columns[column]), reached


def _beyond_chance(
    values: Floats, scales: Scales, target: Target, seed: int, n_jobs: int | None
) -> _Path:
    random = np.random.default_rng(seed)
    rows = random.permutation(len(values))
    strata = target.column[rows] if target.has_classes else np.zeros(len(rows), np.intp)
    rows = rows[stratified_sample(strata, _MOST_ROWS)[0]]
    weights = _MEAN_LOSS / np.maximum(scales.mean_distance, _MEAN_LOSS / _GREATEST_LOSS)
    orders = rows, random.permutation(rows)
    targets = [(target.scales, np.ones(1), target.values[order]) for order in orders]
    table = _Table.of(
        [(scales, weights * scales.informative, values[rows]), *targets], True, n_jobs
    )

    pairs = interacting_pairs(
        values[np.ix_(rows, table.columns)], target.column[rows], target.has_classes
    )
    chosen: list[int] = []
    left = list(range(len(table.columns)))
    last = again = _Trial(0, 0.0, np.zeros(len(rows)))
    while left:
        columns, new = table.best_step(chosen, left, pairs, last)
        # A copy of a chosen column would help too, by sharpening the similarity. So a new column
        # must do better than counting an old one again.
        again = table.best(chosen, sorted(set(chosen))) if chosen else again
        if not chosen or (new.beats(again) and new.beats(last)):
            for column in columns:
                last = table.best(chosen, [column]) if len(columns) > 1 else new
                chosen.append(column)
                if column in left:
                    left.remove(column)
                    yield int(table.columns[column]), last.dependency
        elif not again.beats(last):
            return
        else:
            for _ in range(max(1, len(chosen) // 2)):
                if again.beats(last):
                    chosen.append((last := again).column)
                    again = table.best(chosen, sorted(set(chosen)))
