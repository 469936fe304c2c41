"""The searches for weights: gradient steps on the neighborhood objective, and the swarm."""

import math
from typing import NamedTuple, Self

import numpy as np

from .. import _core
from .._distance.gower import GowerSimilarity, Rules, Scales, Target
from .._utils.types import Doubles, Floats, Indices
from ..optimize import Settings
from ._quality import with_target

_SHARPNESS = 5
# Without a floor, a nearly constant column would take most of the weight.
_LEAST_MEAN_DISTANCE = 0.01
_PENALTY = 0.04
_STEPS = 30
_BLOCK_ROWS = 512
_NEIGHBORHOOD_ROWS = 2048
_SWARM_ROWS = 1024
# The fuzzy quality is a mean over pairs, so a sample of pairs serves better than one of rows.
_PAIRS, _PAIRED_ROWS, _MOST_GAPS = 2**14, 2**13, 2**25
# The greatest weights make rows this many times as far apart as their targets. On a wide table,
# weights up to 1 would make nearly every similarity 0, and leave the swarm nothing to follow.
_REACH = 6
# The share of a sample that a rare class is raised to. All such together take at most half.
_RARE_SHARE = 1 / 16


class Problem(NamedTuple):
    """A table with at least one informative column, and its target."""

    values: Floats
    scales: Scales
    target: Target
    n_jobs: int | None

    def sample(self, rows: slice | Indices) -> tuple[Doubles, Rules]:
        """The informative columns of `rows`, each of weight 1, and the target."""
        gower = GowerSimilarity.of(self.scales, self.scales.informative.astype(np.float64))
        return with_target(gower, self.values, self.target, rows)

    def draw(self, above: int, most: int, seed: int) -> tuple[slice | Indices, Target]:
        """All rows in order if they are at most `above`, else at most `most` in a random order.

        With them comes the target that they are a fair sample of.
        """
        n, random = len(self.values), np.random.default_rng(seed)
        if n <= above:
            return slice(None), self.target
        rows = random.choice(n, min(n, most), replace=False)
        if not self.target.has_classes:
            return rows, self.target
        codes = self.target.values[:, 0].astype(np.intp)
        sizes = np.bincount(codes)
        quota = int(most * min(_RARE_SHARE, 0.5 / len(sizes)))
        if (np.bincount(codes[rows], minlength=len(sizes)) >= np.minimum(sizes, quota)).all():
            return rows, self.target
        kept = np.concatenate([random.permutation(own)[:quota] for own in self.target.members()])
        rows = random.permutation(np.concatenate([kept, rows[~np.isin(rows, kept)]])[:most])
        return rows, Target.of(codes[rows], classes=True)


def starting_weights(scales: Scales) -> Doubles:
    """Weights under which each informative column adds the same to the mean distance."""
    means = scales.mean_distance[scales.informative]
    return _SHARPNESS / (len(means) * np.maximum(means, _LEAST_MEAN_DISTANCE))


class Neighborhood(NamedTuple):
    """The default objective, as a function of the logarithms of weights over their start."""

    table: Doubles
    rules: Rules
    edges: list[int]
    start: Doubles
    chance_miss: float
    n_jobs: int | None

    @classmethod
    def of(cls, problem: Problem, seed: int) -> Self:
        rows, target = problem.draw(_BLOCK_ROWS, _NEIGHBORHOOD_ROWS, seed)
        table, rules = problem.sample(rows)
        blocks = math.ceil(len(table) / _BLOCK_ROWS)
        edges = [len(table) * block // blocks for block in range(blocks + 1)]
        chance_miss = float(target.scales.mean_distance[0])
        return cls(
            table, rules, edges, starting_weights(problem.scales), chance_miss, problem.n_jobs
        )

    def evaluate(self, logs: Doubles) -> tuple[float, Doubles]:
        """The objective and its gradient."""
        factors = np.exp(logs)
        weights = self.start * factors
        miss, slopes = _core.similarity.expected_miss(
            self.table, self.rules, self.edges, weights, self.n_jobs
        )
        penalty = _PENALTY * float((factors * logs - factors + 1).sum()) / len(logs)
        gradient = -weights * slopes / self.chance_miss - _PENALTY * factors * logs / len(logs)
        return 1 - miss / self.chance_miss - penalty, gradient

    def climb(self) -> tuple[Doubles, list[float]]:
        """The weights after steps of iRprop- (Igel and Hüsken, 2000), and the history."""
        logs, previous = np.zeros((2, len(self.start)))
        steps, history = np.full(len(logs), 0.2), []
        for _ in range(_STEPS):
            value, gradient = self.evaluate(logs)
            history.append(value)
            signs = np.sign(gradient) * (np.abs(gradient) >= 1e-12)
            kept, turned = signs * previous > 0, signs * previous < 0
            steps = np.where(kept, np.minimum(1.2 * steps, 1), steps)
            steps = np.where(turned, np.maximum(0.5 * steps, 1e-6), steps)
            previous = np.where(turned, 0, signs)
            logs += previous * steps
        return self.start * np.exp(logs), [*history, self.evaluate(logs)[0]]


def swarm(
    problem: Problem, reaches: tuple[float, float] | None, settings: Settings
) -> tuple[Doubles, list[float]]:
    """The swarm's weights and history for the crisp quality or, without `reaches`, the fuzzy."""
    if reaches is not None:
        table, rules = problem.sample(problem.draw(_SWARM_ROWS, _SWARM_ROWS, settings.seed)[0])
        found = _core.similarity.search_crisp(table, rules, reaches, settings, problem.n_jobs)
    else:
        rows, target = problem.draw(math.isqrt(2 * _PAIRS), _PAIRED_ROWS, settings.seed)
        table, rules = problem.sample(rows)
        pairs = min(_PAIRS, max(_MOST_GAPS // table.shape[1], 1024))
        distance = problem.scales.mean_distance[problem.scales.informative].sum()
        highest = min(1, _REACH * target.scales.mean_distance[0] / distance)
        found = _core.similarity.search_fuzzy(
            table, rules, pairs, highest, settings, problem.n_jobs
        )
    return np.array(found[0]), found[1]
