"""Everything about a scheme but what it has learned, checked."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from .._utils.checks import as_floats, check_choice, check_integer, is_integer, within_range
from .._utils.require import require, require_distinct, require_shape, require_type
from ._arguments import as_list
from ._features import Feature

Class = str | int
# A feature's index, and its bit from the most significant, or None to test it whole.
Level = tuple[int, int | None]
Fill = bool | Literal["possibility", "pro"]
# A factor per step, or what is left at each distance from 0.
Decay = float | tuple[float, ...]

# Nodes and points are numbered in 32 bits, and reordering needs room for four times the nodes.
_HIGHEST_LIMIT = 1_000_000_000


@dataclass(frozen=True)
class Definition:
    features: tuple[Feature, ...]
    classes: tuple[Class, ...]
    threshold: tuple[float, ...]
    fill: Fill
    decay: tuple[Decay, ...]
    plan: tuple[Level, ...]
    order: tuple[Level, ...]
    max_points: int
    max_nodes: int

    @classmethod
    def read(
        cls,
        features: Any,
        classes: Any,
        *,
        threshold: Any,
        fill: Any,
        decay: Any,
        plan: Any,
        max_points: Any,
        max_nodes: Any,
    ) -> Self:
        features = _read_features(features)
        is_fill = isinstance(fill, bool | np.bool_) or str(fill) in ("possibility", "pro")
        require(
            is_fill, "fill", "be 'possibility', True, False or 'pro'", fill, kind="unknown_choice"
        )
        decays = _read_decays(decay, features)
        levels = read_plan(plan, features, decays)
        return cls(
            features,
            _read_classes(classes),
            _degree_per_feature(threshold, "threshold", len(features)),
            bool(fill) if isinstance(fill, np.bool_) else fill,
            decays,
            levels,
            levels,
            check_limit(max_points, "max_points"),
            check_limit(max_nodes, "max_nodes"),
        )

    @cached_property
    def sizes(self) -> list[int]:
        return [feature.size for feature in self.features]

    def for_kernel(self, levels: Iterable[Level]) -> list[tuple[int, int | None, bool]]:
        """Kernels count bits from the lowest."""
        return [
            (f, None if bit is None else self.features[f].bits - 1 - bit, self.features[f].ordered)
            for f, bit in levels
        ]

    def width(self, level: Level) -> int:
        """How many children a node has at `level`."""
        return self.sizes[level[0]] if level[1] is None else 2

    def level_name(self, level: Level) -> str:
        name = self.features[level[0]].name
        return name if level[1] is None else f"{name} bit {level[1]}"


def check_limit(value: Any, name: str) -> int:
    return check_integer(value, name, 1, _HIGHEST_LIMIT)


def _read_features(features: Any) -> tuple[Feature, ...]:
    listed = as_list(features, "features")
    for index, feature in enumerate(listed):
        require_type(isinstance(feature, Feature), f"features[{index}]", "be a Feature", feature)
    require(listed, "features", "not be empty", listed, kind="empty")
    require_distinct([feature.name for feature in listed], "Feature")
    return tuple(listed)


def _read_classes(classes: Any) -> tuple[Class, ...]:
    listed = as_list(classes, "classes")
    for index, label in enumerate(listed):
        is_label = isinstance(label, str) or is_integer(label)
        require(is_label, f"classes[{index}]", "be a string or an integer", label)
    require(listed, "classes", "not be empty", listed, kind="empty")
    require_distinct(listed, "Class")
    # str() of an enumeration's member is its name, which does not equal it.
    return tuple(str.__str__(label) if isinstance(label, str) else int(label) for label in listed)


def _degree_per_feature(value: Any, name: str, features: int) -> tuple[float, ...]:
    degrees = as_floats(value, name)
    rule = "be one number, or one for each of the {count} features"
    require_shape(degrees.shape in ((), (features,)), name, rule, degrees.shape, count=features)
    degrees = within_range(degrees, name, rule="it must lie in [0, 1]")
    return tuple(np.broadcast_to(degrees + 0.0, features).tolist())


def read_decay(decay: Any, features: int) -> tuple[float, ...]:
    factors = _degree_per_feature(decay, "decay", features)
    require(0 not in factors, "decay", "lie in (0, 1]", 0, "Use 1 for no decay.")
    return factors


def _read_decays(decay: Any, features: tuple[Feature, ...]) -> tuple[Decay, ...]:
    given = [decay] * len(features) if callable(decay) else decay
    if not isinstance(given, list | tuple):
        return read_decay(decay, len(features))
    is_factor = [not (callable(own) or np.ndim(own)) for own in given]
    factors = [own if plain else 1 for own, plain in zip(given, is_factor, strict=True)]
    return tuple(
        factor if is_factor[f] else _decay_table(given[f], features[f])
        for f, factor in enumerate(read_decay(factors, len(features)))
    )


def _decay_table(decay: Any, feature: Feature) -> tuple[float, ...]:
    distances = range(feature.size if feature.ordered else 2)
    table = as_floats(list(map(decay, distances)) if callable(decay) else decay, "decay")
    falls = table.ndim == 1 and table[:1].tolist() == [1] and (np.diff(table, append=0) <= 0).all()
    rule = "be 1 at distance 0, and never rise or fall below 0, for feature {column!r:.80}"
    require(falls, "decay", rule, table.tolist(), column=feature.name)
    return tuple((table + 0.0).tolist())


def read_plan(
    plan: Any, features: tuple[Feature, ...], decays: tuple[Decay, ...]
) -> tuple[Level, ...]:
    # A test of one bit does not know the distance, which a table of decays needs.
    tabled = [isinstance(decay, tuple) for decay in decays]
    if isinstance(plan, str):
        whole = check_choice(plan, "plan", ("whole", "interleaved")) == "whole"
        named: list[Level] = [
            (f, bit)
            for f, feature in enumerate(features)
            for bit in ([None] if whole or tabled[f] else range(feature.bits))
        ]
        return tuple(sorted(named, key=lambda level: level[1] or 0))
    levels = _read_levels(plan, "plan")
    tests: list[list[int | None]] = [[] for _ in features]
    for f, bit in levels:
        require(
            0 <= f < len(features), "plan", "test features 0 to {last}", f, last=len(features) - 1
        )
        tests[f].append(bit)
    for f, (feature, own) in enumerate(zip(features, tests, strict=True)):
        require(
            own == [None] or (not tabled[f] and own == list(range(feature.bits))),
            "plan",
            "test feature {feature} ({column!r:.80}) once whole, as ({feature}, None), or, if it "
            "has no decay function, by its bits 0 to {last} in order",
            own,
            feature=f,
            column=feature.name,
            last=feature.bits - 1,
        )
    return levels


def read_order(order: Any, definition: Definition, advice: str = "") -> tuple[Level, ...]:
    """Any permutation of the plan's levels."""
    if isinstance(order, str):
        levels = read_plan(order, definition.features, definition.decay)
    else:
        levels = _read_levels(order, "order")
    rule, plan = "list each level of the plan once: {plan!r:.200}", list(definition.plan)
    require(Counter(levels) == Counter(plan), "order", rule, list(levels), advice, plan=plan)
    return levels


def _read_levels(levels: Any, name: str) -> tuple[Level, ...]:
    read: list[Level] = []
    for index, level in enumerate(as_list(levels, name)):
        match level.tolist() if isinstance(level, np.ndarray) else level:
            case (f, bit) if is_integer(f) and (bit is None or is_integer(bit)):
                read.append((int(f), None if bit is None else int(bit)))
            case _:
                require(False, f"{name}[{index}]", "be (feature, bit) or (feature, None)", level)
    return tuple(read)
