"""A scheme's nodes as arrays, and the views of them: statistics, DOT and the fuzzy graph."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .._core import schemes as kernel
from .._utils.messages import InputError
from .._utils.text import printable
from .._utils.types import Doubles
from ._definition import Class, Definition, Level
from ._examples import Sets
from ._features import list_numbers

LEAF = 2**32 - 1
MOST_VERTICES = 5_000


class Nodes:
    """Children come before their parents. Side 0 is PRO, and 1 CONTRA."""

    def __init__(self, definition: Definition, diagram: kernel.Diagram) -> None:
        self.definition, self.roots = definition, diagram.roots
        self.levels, self._children, self._leaves = diagram.arrays()
        is_leaf = self.levels == LEAF
        widths = np.array([*map(definition.width, definition.order), 0])
        self._widths = widths[np.minimum(self.levels, len(definition.order))]
        # Where a node's children start; for a leaf, its row.
        self._starts = np.where(is_leaf, is_leaf.cumsum() - 1, self._widths.cumsum() - self._widths)

    def level(self, node: int) -> Level | None:
        """None for a leaf."""
        level = self.levels[node]
        return None if level == LEAF else self.definition.order[level]

    def children(self, node: int) -> list[int]:
        start = self._starts[node]
        return self._children[start : start + self._widths[node]].tolist()

    def arcs(self, node: int) -> dict[int, list[int]]:
        """Each distinct child, with the digits that lead to it."""
        arcs: dict[int, list[int]] = {}
        for digit, child in enumerate(self.children(node)):
            arcs.setdefault(child, []).append(digit)
        return arcs

    def leaf(self, node: int) -> list[float]:
        return self._leaves[self._starts[node]].tolist()

    def degrees(self, node: int) -> dict[Class, float]:
        return nonzero_degrees(self.definition.classes, self.leaf(node))

    def name(self, node: int) -> str:
        level = self.level(node)
        if level is None:
            return list_degrees(self.degrees(node)) or "none"
        return printable(self.definition.level_name(level))

    def reach(self, side: int) -> Iterator[tuple[int, int]]:
        """The nodes under one root, parents first, each with the most tests above it."""
        depths = {self.roots[side]: 0}
        for node in range(self.roots[side], -1, -1):
            if (depth := depths.pop(node, None)) is not None:
                yield node, depth
                for child in self.children(node):
                    depths[child] = max(depths.get(child, 0), depth + 1)

    def stats(self, side: int) -> dict[str, Any]:
        reached = dict(self.reach(side))
        levels = self.levels[list(reached)]
        per_level = np.bincount(levels[levels != LEAF], minlength=len(self.definition.order))
        count = int(per_level.sum())
        arcs = sum(len(set(self.children(node))) for node in reached)
        return {
            "nodes": count,
            "nodes_per_level": per_level.tolist(),
            "saturation": arcs / count if count else 0.0,
            "leaves": len(reached) - count,
            "depth": max(reached.values()),
        }

    def to_dot(self, side: int) -> str:
        lines = ["digraph scheme {"]
        for node, _ in self.reach(side):
            shape = ", shape=box" if self.level(node) is None else ""
            lines.append(f"  n{node} [label={_quoted(self.name(node))}{shape}];")
            lines += [
                f"  n{node} -> n{child} [label={_quoted(list_numbers(digits))}];"
                for child, digits in self.arcs(node).items()
            ]
        return "\n".join([*lines, "}\n"])


def nonzero_degrees(classes: Any, degrees: list[float]) -> dict[Any, float]:
    return {label: degree for label, degree in zip(classes, degrees, strict=True) if degree}


def list_degrees(degrees: dict[Any, float]) -> str:
    """The most possible class first."""
    ranked = sorted(degrees.items(), key=lambda item: -item[1])
    return ", ".join(f"{printable(label)}: {degree:.3g}" for label, degree in ranked)


def _quoted(text: str) -> str:
    # Graphviz reads HTML entities in every label, and backslashes as its own escapes.
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'


def too_many(things: str, most: int, argument: str, remedy: str) -> InputError:
    problem = "The result has more than {value:,} {things}, which is the limit."
    return InputError("too_large", problem, remedy, argument=argument, value=most, things=things)


def fuzzy_graph(
    nodes: Nodes, diagram: kernel.Diagram, side: int, query: Sets
) -> tuple[Doubles, list[str]]:
    classes = nodes.definition.classes
    graph = diagram.graph(side, query, max(0, MOST_VERTICES - len(classes)))
    if graph is None:
        raise too_many(
            "vertices",
            MOST_VERTICES,
            "x",
            "Give a crisper x, or use classify, which needs no matrix.",
        )
    states, arcs, ends = graph
    relation = np.zeros((len(states) + len(classes),) * 2)
    for source, target, weight in arcs:
        relation[source, target] = max(weight, relation[source, target])
    for source, place, weight in ends:
        relation[source, len(states) + place] = weight
    names = [f"{nodes.name(node)} #{state}" for state, node in enumerate(states)]
    return relation, [*names, *map(str, classes)]
