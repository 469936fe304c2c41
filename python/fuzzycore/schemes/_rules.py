"""A scheme as a list of rules."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from .._utils.messages import InputError
from .._utils.text import printable
from ._nodes import Nodes, list_degrees, too_many


@dataclass(frozen=True)
class Rule:
    """Where every condition holds, the classes have these degrees. `str` gives it in words.

    Attributes
    ----------
    conditions : dict
        For each feature that is tested, the tuple of values that it may take. A classifier's
        rules hold an `Interval` for a numeric column, and the categories for a nominal one.
    degrees : dict
        The degree of each class, but for those with 0.
    premise : str
        The conditions in words, as `str` prints them. It is empty if the rule always holds.
    label, support, confidence
        Of a classifier's rule: the class that it predicts, how many training rows meet its
        conditions, and the share of those that have the class. Otherwise None.
    """

    conditions: dict[str, tuple[Any, ...]]
    degrees: dict[Any, float]
    premise: str = field(default="", compare=False, repr=False, kw_only=True)
    label: Any = field(default=None, compare=False, kw_only=True)
    support: float | None = field(default=None, compare=False, kw_only=True)
    confidence: float | None = field(default=None, compare=False, kw_only=True)

    def __str__(self) -> str:
        premise = self.premise or " and ".join(f"{n} in {v}" for n, v in self.conditions.items())
        start = f"if {printable(premise)} then" if premise else "always"
        if self.support is None:
            return f"{start} {list_degrees(self.degrees)}"
        evidence = f"support {round(self.support, 1):.15g}, confidence {self.confidence:.0%}"
        return f"{start} {printable(self.label)} ({evidence})"


class Rules(list[Rule]):
    """A list that prints one rule per line."""

    def __str__(self) -> str:
        return "\n".join(map(str, self))


def too_many_rules(max_rules: int) -> InputError:
    return too_many("rules", max_rules, "max_rules", "Raise max_rules, or use fewer features.")


def diagram_rules(nodes: Nodes, side: int, max_rules: int) -> Rules:
    features = nodes.definition.features
    found = []
    # Paths that die unfinished give no rule, but they must not take for ever either.
    steps_left = 4 * (max_rules + 1) * (len(nodes.definition.order) + 1)
    stack: list[tuple[int, dict[int, Sequence[int]]]] = [(nodes.roots[side], {})]
    while stack:
        node, allowed = stack.pop()
        if (level := nodes.level(node)) is None:
            if degrees := nodes.degrees(node):
                found.append((allowed, degrees))
        else:
            (f, bit), steps_left = level, steps_left - 1
            for child, digits in reversed(nodes.arcs(node).items()):
                if bit is not None:
                    shift = features[f].bits - 1 - bit
                    values = allowed.get(f, range(features[f].size))
                    digits = [value for value in values if value >> shift & 1 == digits[0]]
                if digits:
                    stack.append((child, {**allowed, f: tuple(digits)}))
        if len(found) > max_rules or steps_left < 0:
            raise too_many_rules(max_rules)
    describe = cache(lambda f, values: features[f].describe(values))
    return Rules(
        Rule(
            {features[f].name: tuple(values) for f, values in allowed.items()},
            degrees,
            premise=" and ".join(map(describe, allowed, allowed.values())),
        )
        for allowed, degrees in found
    )
