"""Gaps and contradictions in a rule base."""

import itertools
import math
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .._utils.checks import check_degree
from .._utils.text import printable
from .._utils.types import Flags, Floats
from ._compile import compile_strengths
from ._inputs import run
from ._rules import Condition, Proposition, Rule, propositions
from ._variable import Variable

if TYPE_CHECKING:
    from ._system import RuleSystem

_MOST_POINTS, _MOST_REGIONS = 1_000_000, 10


class Region(NamedTuple):
    """A box in which no rule fires for `output`. Inputs not in `ranges` may be anything."""

    output: str
    ranges: dict[str, tuple[float, float]]


@dataclass(frozen=True, repr=False)
class Findings:
    """What `RuleSystem.check` found.

    Attributes
    ----------
    uncovered : list of Region
        Up to ten for each output. Each has an `output`, and `ranges` of the inputs.
    uncovered_share : dict of float
        For each output, the approximate share of the inputs' ranges in which no rule fires.
    unused_terms : list of (str, str)
        The variables and terms that no rule mentions.
    contradictions : list of (int, int)
        The indices of two rules that have the same condition, and different terms for one output.
    """

    uncovered: list[Region]
    uncovered_share: dict[str, float]
    unused_terms: list[tuple[str, str]]
    contradictions: list[tuple[int, int]]

    @property
    def ok(self) -> bool:
        """Whether nothing was found."""
        return not (self.uncovered or self.unused_terms or self.contradictions)

    def __repr__(self) -> str:
        lines = []
        for output, regions in itertools.groupby(self.uncovered, lambda region: region.output):
            share = self.uncovered_share[output]
            lines.append(f"No rule fires for {output} in {share:.1%} of the input space:")
            for _, ranges in regions:
                spans = [
                    f"{name} = {low:.4g}" if low == high else f"{name} from {low:.4g} to {high:.4g}"
                    for name, (low, high) in ranges.items()
                ]
                lines.append(f"  {', '.join(spans) or 'everywhere'}")
        lines += [f"No rule uses the term {term} of {name}." for name, term in self.unused_terms]
        lines += [
            f"Rules {first + 1} and {second + 1} have one condition but different conclusions."
            for first, second in self.contradictions
        ]
        return "\n".join(map(printable, lines)) or "No gaps, unused terms or contradictions."


def find_problems(system: "RuleSystem", threshold: float) -> Findings:
    rules = system.parsed_rules
    used = {
        (is_output, each.variable, each.term)
        for rule in rules
        for is_output, side in enumerate([propositions(rule.condition), rule.conclusions])
        for each in side
    }
    unused = [
        (variable.name, term)
        for is_output, side in enumerate([system.inputs, system.outputs])
        for variable in side
        for term in variable.terms
        if (is_output, variable.name, term) not in used
    ]
    firsts: dict[Hashable, tuple[int, set[Proposition]]] = {}
    contradictions, by_output = set(), defaultdict(list)
    for at, rule in enumerate(rules):
        condition, concluded = _unordered(rule.condition), defaultdict(set)
        for conclusion in rule.conclusions if rule.weight else ():
            concluded[conclusion.variable].add(conclusion)
        for output, terms in concluded.items():
            by_output[output].append(rule)
            first, earlier = firsts.setdefault((condition, output), (at, terms))
            if terms != earlier:
                contradictions.add((first, at))
    regions, shares = _coverage(system, by_output, check_degree(threshold, "threshold"))
    return Findings(regions, shares, unused, sorted(contradictions))


def _unordered(condition: Condition) -> Hashable:
    if isinstance(condition, Proposition):
        return condition
    return condition.connective, frozenset(map(_unordered, condition.parts))


def _coverage(
    system: "RuleSystem", by_output: dict[str, list[Rule]], threshold: float
) -> tuple[list[Region], dict[str, float]]:
    """Tries a grid of the inputs or, if that is too large, random points of the grid."""
    names = [variable.name for variable in system.inputs]
    # Fewer points for very large systems, so that a check takes seconds.
    most = min(_MOST_POINTS, 10**7 // len(names), 10**11 // sum(map(len, system.rules)))
    count = int(np.clip(most ** (1 / len(names)) / 4, 2, 100)) + 1
    axes = [_axis(variable, count) for variable in system.inputs]
    sizes, random = [len(axis) for axis in axes], np.random.default_rng(0)
    # Each point stands for the stretch of its axis that is nearest to it.
    shares = [np.gradient(np.pad(axis, 1, "edge"))[1:-1] / np.ptp(axis) for axis in axes]
    is_whole = len(sizes) < 32 and math.prod(sizes) <= most
    if is_whole:
        places = np.indices(sizes).reshape(len(sizes), -1)
        weights = math.prod(share[at] for share, at in zip(shares, places, strict=True))
    else:
        places = np.array([random.choice(len(share), most, p=share) for share in shares])
        weights = np.full(most, 1 / most)
    points = {name: axis[at] for name, axis, at in zip(names, axes, places, strict=True)}
    regions, uncovered = [], {}
    for output in system.outputs:
        program = compile_strengths(system, [by_output[output.name]])
        gaps = run(program, points, names, 1)[0][0] <= threshold
        uncovered[output.name] = float(np.dot(gaps, weights))
        if is_whole:
            boxes = _boxes(gaps.reshape(sizes))
        else:
            found = places[:, gaps][:, :_MOST_REGIONS].T
            boxes = [[slice(at, at + 1) for at in place] for place in found]
        for box in boxes:
            ranges = {
                name: (float(axis[side][0]), float(axis[side][-1]))
                for name, axis, side in zip(names, axes, box, strict=True)
                if len(axis[side]) < len(axis)
            }
            regions.append(Region(output.name, ranges))
    return regions, uncovered


def _axis(variable: Variable, count: int) -> Floats:
    """A grid with a point between any two corners, so that no gap between terms is missed."""
    corners = variable.grid(2)
    return np.union1d(variable.grid(count), (corners[:-1] + corners[1:]) / 2)


def _boxes(gaps: Flags) -> list[list[slice]]:
    """Boxes of true entries, each grown from the first entry that is in no earlier box."""
    boxes: list[Any] = []
    left = gaps.copy()
    while left.any() and len(boxes) < _MOST_REGIONS:
        box = [slice(at, at + 1) for at in np.unravel_index(left.argmax(), gaps.shape)]
        for axis, side in enumerate(box):
            strip = np.moveaxis(gaps[*box[:axis], :, *box[axis + 1 :]], axis, 0)
            walls = np.flatnonzero(~strip.reshape(len(strip), -1).all(axis=1))
            start = walls[walls < side.start].max(initial=-1) + 1
            box[axis] = slice(start, walls[walls > side.start].min(initial=len(strip)))
        left[*box] = False
        boxes.append(box)
    return boxes
