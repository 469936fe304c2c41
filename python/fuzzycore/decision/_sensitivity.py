"""How far a ranking depends on the weights."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .._data.inputs import draw_seed
from .._utils.batches import CACHED, batches
from .._utils.checks import check_integer, check_number
from .._utils.require import require
from .._utils.text import format_table
from .._utils.types import Doubles
from ._compare import Ranker, read_method
from ._frames import Names
from ._method import TIE
from ._problem import Problem, read_problem
from ._ranking import MOST_SHOWN, Ranking, omitted
from ._table import centroid

_MOST_DRAWS, _MOST_RANKS = 10_000_000, 50
# The steps of the search for a change of winner: one scan, then four that refine it.
_SCANS = (100, 16, 16, 16, 16)


def weight_sensitivity(
    matrix: Any,
    weights: Any = None,
    *,
    method: str | Ranker = "topsis",
    spread: float = 0.2,
    n_draws: int = 1000,
    random_state: int | np.random.Generator | np.random.RandomState | None = 0,
    benefit: Any = None,
    scale: Mapping[str, Any] | None = None,
    weight_scale: Mapping[str, Any] | None = None,
    **options: Any,
) -> "Sensitivity":
    """How the ranks vary when the weights are slightly off, and what would change the winner.

    Each draw multiplies every criterion's weight by its own factor, uniform on
    [1 - spread, 1 + spread], and ranks the alternatives again.

    Parameters
    ----------
    matrix, weights, benefit, scale, weight_scale
        As for `topsis`.
    method : {"topsis", "vikor", "waspas", "edas", "promethee"} or that function, default="topsis"
    spread : float, default=0.2
        At least 0 and below 1.
    n_draws : int, default=1000
        At most 10,000,000. A share's standard error is at most 0.5 / sqrt(n_draws).
    random_state : int, Generator, RandomState or None, default=0
    **options
        The method's other arguments.

    Returns
    -------
    Sensitivity

    Examples
    --------
    >>> result = weight_sensitivity([[9, 1], [1, 9], [2, 2]], [3, 1])
    >>> result.first_share.tolist()
    [1.0, 0.0, 0.0]
    >>> change = result.changes[0]
    >>> change.weight, round(change.new_weight, 4), change.new_winner
    (0.75, 0.5, 1)
    """
    spread = check_number(spread, "spread")
    require(0 <= spread < 1, "spread", "be at least 0 and below 1", spread)
    n_draws = check_integer(n_draws, "n_draws", 1, _MOST_DRAWS)
    random = np.random.default_rng(draw_seed(random_state))
    problem = read_problem(matrix, weights, benefit, scale, weight_scale)
    # No factor can raise a weight of zero. So it gets a stand-in, and a factor of zero.
    active = problem.weights[:, -1, 0] > 0
    filled = np.where(active[:, None, None], problem.weights, centroid(problem.weights).max())
    ranking = read_method(method)(problem.with_weights(filled), **options)

    n_criteria, count = len(active), len(ranking.labels)
    steps = np.zeros((count, min(count, _MOST_RANKS) + 1))
    for draws in batches(n_draws, n_criteria, 8 * CACHED):
        factors = random.uniform(1 - spread, 1 + spread, (draws.stop - draws.start, n_criteria))
        for merits in _merits(ranking, factors * active):
            _count_ranks(merits, steps)
    shares = (steps[:, :-1].cumsum(axis=1) / n_draws).round(14).clip(0, 1) + 0.0
    return Sensitivity(shares, spread, n_draws, ranking, problem)


class WeightChange(NamedTuple):
    """The nearest weight of a criterion at which the winner changes.

    Weights are shares of their total, and the other criteria keep their proportions.
    `new_weight` is NaN, and `new_winner` None, if no weight from 0 to 1 changes the winner.
    """

    criterion: Hashable
    weight: float
    new_weight: float
    new_winner: Hashable | None


@dataclass(frozen=True, eq=False, repr=False)
class Sensitivity:
    """How the ranks vary with the weights. It prints the share of wins, the greatest first.

    Attributes
    ----------
    rank_share : array of shape (n_alternatives, n_ranks)
        The share of draws at each of the first 50 ranks. Tied alternatives split their ranks.
    first_share : array of shape (n_alternatives,)
        Its first column: the share of draws won.
    changes : list of WeightChange
        For each criterion, the smallest change of its weight that changes the winner.
    tables : dict of name to data frame
        The shares and the changes, labelled.
    labels : sequence
    order : array of shape (n_alternatives,)
        The alternatives' indices, by their mean rank over the draws.
    method : str
    spread : float
    n_draws : int
    """

    rank_share: Doubles
    spread: float
    n_draws: int
    _ranking: Ranking
    _problem: Problem

    @property
    def first_share(self) -> Doubles:
        return self.rank_share[:, 0]

    @property
    def labels(self) -> Names:
        return self._ranking.labels

    @property
    def method(self) -> str:
        return self._ranking.method

    @property
    def order(self) -> Any:
        return (self.rank_share @ np.arange(-self.rank_share.shape[1], 0)).argsort(kind="stable")

    @cached_property
    def changes(self) -> list[WeightChange]:
        sizes = centroid(self._problem.weights)[:, 0]
        shares, active = sizes / sizes.sum(), np.sign(sizes)
        [[given]] = _merits(self._ranking, active[None])
        winners = given >= given.max() - TIE
        # The factor that gives a criterion the whole weight.
        whole = sizes.sum() / np.where(sizes > 0, sizes, sizes.max())
        changes = []
        for at, (name, share) in enumerate(zip(self._ranking.criteria, shares, strict=True)):
            weight, winner = np.nan, None
            if share < 1:  # Otherwise no other criterion can take its weight.
                ends = np.zeros((2, len(shares)))
                ends[0], ends[:, at] = active / (1 - share), (0, whole[at])
                found = [_first_change(self._ranking, ends, winners, share, end) for end in (0, 1)]
                new, row = found[np.argmin([abs(new - share) for new, _ in found])]
                if row is not None:
                    weight, winner = new, self.labels[row]
            changes.append(WeightChange(name, float(share), weight, winner))
        return changes

    @property
    def tables(self) -> dict[str, Any]:
        shares = {f"rank {rank}": column for rank, column in enumerate(self.rank_share.T, 1)}
        _, old, new, winners = zip(*self.changes, strict=True)
        changes = {"weight": old, "new_weight": new, "change": np.subtract(new, old)}
        return {
            "sensitivity": self._problem.by_alternative(shares),
            "weight changes": self._problem.by_criterion(changes | {"new_winner": list(winners)}),
        }

    def to_frame(self) -> Any:
        """`first_share` by label, in a frame like that of `Ranking.to_frame`."""
        return self._problem.by_alternative({"first_share": self.first_share})

    def __repr__(self) -> str:
        order = np.argsort(-self.first_share, kind="stable")[:MOST_SHOWN]
        rows = [(self.labels[at], f"{self.first_share[at]:.3f}") for at in order]
        return format_table(("alternative", "first_share"), rows, "<>") + omitted(len(self.labels))


def _merits(ranking: Ranking, factors: Doubles) -> Iterator[Doubles]:
    """The scores under blocks of the rows of `factors`, with the best the highest."""
    for rows in batches(len(factors), max(len(ranking.labels), factors.shape[1]), 2 * CACHED):
        scores = ranking.rescore(factors[rows])
        yield -scores if ranking.lower_is_better else scores


def _count_ranks(merits: Doubles, steps: Doubles) -> None:
    """Add the draws to `steps`, whose running sum along a row counts the draws at each rank."""
    n_ranks, rows = steps.shape[1] - 1, np.arange(len(steps))
    if len(rows) > n_ranks:  # Sort only those that reach a counted rank.
        bar = np.partition(merits, -n_ranks, axis=1)[:, -n_ranks, None]
        rows = np.flatnonzero((merits >= bar - TIE).any(axis=0))
        merits = merits[:, rows]
    order = (-merits).argsort(axis=1)
    ordered = np.take_along_axis(merits, order, axis=1)
    opens_tie = np.diff(ordered, axis=1, prepend=np.inf).ravel() < -TIE
    starts, tie = np.flatnonzero(opens_tie), opens_tie.cumsum() - 1
    size = np.diff(starts, append=len(tie))[tie]
    first, cells = starts[tie] % len(rows), rows[order.ravel()] * steps.shape[1]
    np.add.at(steps.ravel(), cells + np.minimum(first, n_ranks), 1 / size)
    np.add.at(steps.ravel(), cells + np.minimum(first + size, n_ranks), -1 / size)


def _first_change(
    ranking: Ranking, ends: Doubles, winners: Any, start: float, stop: float
) -> tuple[float, int | None]:
    """The first share on the way to `stop` at which a winner is beaten, and by whom.

    `ends` are the factors that give the criterion a share of 0 and of 1.
    """
    found: tuple[float, int | None] = (np.inf, None)
    for count in _SCANS:
        shares = np.linspace(start, stop, count + 1)
        factors = np.outer(1 - shares[1:], ends[0]) + np.outer(shares[1:], ends[1])
        done = 0
        for merits in _merits(ranking, factors):
            beaten = merits[:, winners].min(axis=1) < merits.max(axis=1) - TIE
            if beaten.any():
                at = int(beaten.argmax())
                start, stop = shares[done + at], shares[done + at + 1]
                found = float(stop), int(merits[at].argmax())
                break
            done += len(merits)
        else:
            break
    return found
