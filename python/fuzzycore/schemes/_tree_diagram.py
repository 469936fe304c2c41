"""A tree of thresholds that follows no plan, as an ordered decision diagram."""

from functools import cache
from typing import Any

import numpy as np

from .._core import schemes as kernel
from .._utils.types import Doubles
from ._definition import Definition
from ._members import CODES, Tree
from ._nodes import LEAF, too_many


def tree_diagram(definition: Definition, tree: Tree, sides: list[Doubles]) -> kernel.Diagram:
    """`definition` tests each feature whole. `sides` has the leaves of PRO and of CONTRA."""
    level_of = {f: level for level, (f, _) in enumerate(definition.plan)}
    # Subtrees as (first level tested, level, least upper code, lower, upper), or (LEAF, leaf).
    subtrees: list[tuple[int, ...]] = []
    nodes: dict[tuple[int, tuple[Any, ...]], int] = {}

    @cache
    def subtree(*parts: int) -> int:
        subtrees.append(parts)
        if len(subtrees) + len(nodes) > definition.max_nodes:
            raise too_many(
                "nodes", definition.max_nodes, "max_nodes", "Raise max_nodes, or lower max_rules."
            )
        return len(subtrees) - 1

    def test(level: int, cut: int, lower: int, upper: int) -> int:
        first = min(level, subtrees[lower][0], subtrees[upper][0])
        return lower if lower == upper else subtree(first, level, cut, lower, upper)

    @cache
    def given(at: int, level: int, code: int) -> int:
        """What is left of a subtree once `level` has `code`."""
        if subtrees[at][0] > level:
            return at
        _, own, cut, lower, upper = subtrees[at]
        if own == level:
            return given(upper if code >= cut else lower, level, code)
        return test(own, cut, given(lower, level, code), given(upper, level, code))

    @cache
    def node(at: int, side: int) -> int:
        level = subtrees[at][0]
        if level == LEAF:
            entries = tuple(sides[side][subtrees[at][1]].tolist())
        else:
            entries = tuple(node(given(at, level, code), side) for code in range(CODES))
            if len(set(entries)) == 1:
                return entries[0]
        return nodes.setdefault((level, entries), len(nodes))

    made = [0] * len(tree.nodes)
    for at, (lower, packed) in reversed(list(enumerate(tree.nodes.tolist()))):
        f, cut = divmod(packed, 256)
        leaf = lower == at
        made[at] = (
            subtree(LEAF, int(tree.ends[at]))
            if leaf
            else test(level_of[f], cut, *made[lower : lower + 2])
        )
    roots = [node(made[0], side) for side in range(2)]
    arrays = (
        np.array([level for level, _ in nodes], np.uint32),
        np.array([entries for level, entries in nodes if level != LEAF], np.uint32).ravel(),
        np.array([entries for level, entries in nodes if level == LEAF]),
    )
    levels = definition.for_kernel(definition.plan)
    return kernel.Diagram.load(definition.sizes, levels, arrays, roots, definition.max_nodes)
