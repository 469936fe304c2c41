"""A fitted member as a GraphScheme, and as rules in the table's own terms."""

import math
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core import schemes as kernel
from .._data.examples import sum_by
from .._data.mixed import Encoder, write_time
from .._utils.types import Indices
from ._definition import Definition, Level
from ._examples import Support, crisp_batch
from ._features import Feature, is_category
from ._members import BITS, CODES, Members, Tree
from ._nodes import nonzero_degrees
from ._rules import Rule, Rules, too_many_rules
from ._scheme import GraphScheme, build
from ._transforms import greatest_of_others
from ._tree_diagram import tree_diagram

_MISSING = "(missing)"


def member_scheme(
    members: Members, member: int, encoder: Encoder, classes: NDArray[Any]
) -> GraphScheme:
    settings, tree = members.settings, members.trees[member]
    features = _features(members, member, encoder)
    labels = classes.tolist()
    whole = all(isinstance(label, int | float) for label in labels)
    definition = Definition.read(
        features,
        [int(label) if whole else str(label) for label in labels],
        threshold=0.5,
        fill=True,
        decay=settings.decay or 1.0,
        plan=_plan(members, member, len(features)),
        max_points=settings.max_points,
        max_nodes=settings.max_nodes,
    )
    training = members.rows_of(member)
    codes, ends = kernel.member_support(members.bins, training, member, tree, settings.expand)
    sides = [tree.leaves, greatest_of_others(tree.leaves)]
    batch = crisp_batch(definition, codes.reshape(len(features), -1).T, np.hstack(sides)[ends])
    support = Support.empty(definition).merge(batch)
    if settings.max_rules is None:
        return GraphScheme(definition, support, build(definition, support))
    return GraphScheme(definition, support, tree_diagram(definition, tree, sides))


def _plan(members: Members, member: int, n_features: int) -> list[Level]:
    if members.settings.max_rules is None:
        next_bits = [iter(range(BITS)) for _ in range(n_features)]
        return [(f, next(next_bits[f])) for f in members.plans[member].tolist()]
    nodes = enumerate(members.trees[member].nodes.tolist())
    tested = [test // 256 for node, (lower, test) in nodes if lower != node]
    return [(f, None) for f in dict.fromkeys([*tested, *range(n_features)])]


def _features(members: Members, member: int, encoder: Encoder) -> list[Feature]:
    features = []
    for f, (name, labels) in enumerate(zip(encoder.column_names, encoder.categories, strict=True)):
        edges = members.bins.own_edges(f, member) if labels is None else np.empty(0)
        if labels is not None:
            codes = members.bins.own_groups(f, member).tolist()
        elif order := encoder.orders.get(f):
            placeholder = [encoder.placeholders[f].value] if f in encoder.placeholders else []
            labels = (*order, *[None] * len(placeholder))
            codes = edges.searchsorted([*range(len(order)), *placeholder]).tolist()
        else:
            features.append(Feature.from_edges(name, [-math.inf, *edges, math.inf]))
            continue
        # The last group takes the categories whose rows had no weight, which count as unseen.
        groups: list[list[Any]] = [[] for _ in range(CODES + 1)]
        for label, code in zip(labels, codes, strict=True):
            groups[code].append(
                _MISSING if label is None else label if is_category(label) else str(label)
            )
        features.append(Feature.from_categories(name, groups[:CODES], ordered=True))
    return features


def scheme_rules(
    members: Members, encoder: Encoder, classes: NDArray[Any], max_rules: int
) -> Rules:
    """The rules of a single scheme, each with the training rows that meet its conditions."""
    features, tree = _features(members, 0, encoder), members.trees[0]
    nodes, answers, labels = tree.nodes.tolist(), _sole_answers(tree), classes.tolist()
    meaning = cache(lambda f, codes: features[f].meaning(codes))
    words = cache(lambda f, codes: _in_words(features[f], codes, encoder, f))
    row_codes, training = cache(partial(_row_codes, members)), members.training

    def rule(allowed: dict[int, range], answer: list[float], rows: Indices) -> Rule:
        counts = sum_by(training.labels[rows], training.weights[0, rows], len(labels))
        best, support = int(np.argmax(answer)), float(counts.sum())
        return Rule(
            {
                features[f].name: meaning(f, codes)[0] if features[f].edges else meaning(f, codes)
                for f, codes in allowed.items()
            },
            nonzero_degrees(labels, answer),
            premise=" and ".join(map(words, allowed, allowed.values())),
            label=labels[best],
            support=support,
            confidence=float(counts[best]) / support if support else 0.0,
        )

    found = Rules()
    stack: list[tuple[int, dict[int, range], Indices]] = [(0, {}, np.arange(len(training.labels)))]
    while stack:
        node, allowed, rows = stack.pop()
        if (answer := answers[node]) is not None:
            found.append(rule(allowed, answer, rows))
            if len(found) > max_rules:
                raise too_many_rules(max_rules)
            continue
        lower, (f, least_upper) = nodes[node][0], divmod(nodes[node][1], 256)
        codes, own = allowed.get(f, range(CODES)), row_codes(f)[rows]
        halves = range(codes.start, least_upper), range(least_upper, codes.stop)
        # Expanded rows reach bins that no value can.
        stack += [
            (
                lower + digit,
                {**allowed, f: halves[digit]},
                rows[(own < CODES) & ((own >= least_upper) == digit)],
            )
            for digit in (1, 0)
            if meaning(f, halves[digit])
        ]
    return found


def _row_codes(members: Members, f: int) -> NDArray[Any]:
    """The training rows' codes of one feature, with `CODES` where it is missing."""
    bins, slots = members.bins, members.training.slots[f]
    codes = bins.own_groups(f, 0)[slots] if bins.nominal[f] else bins.cuts[f, 0].searchsorted(slots)
    return np.where(slots < 0, CODES, codes)


def _in_words(feature: Feature, codes: range, encoder: Encoder, f: int) -> str:
    write = partial(write_time, encoder.times[f]) if f in encoder.times else None
    if feature.edges is None or f not in encoder.placeholders:
        return feature.describe(codes, write)
    # A missing value stands below all others, so a cut below the least of them only parts the two.
    (low, high), (placeholder, least) = feature.meaning(codes)[0], encoder.placeholders[f]
    if high < least:
        return f"{feature.name} is missing"
    if low < least and high == math.inf:
        return f"{feature.name} is not missing"
    known = feature.describe(range(codes.stop) if low < least else codes, write)
    return f"({known} or missing)" if low < placeholder else known


def _sole_answers(tree: Tree) -> list[list[float] | None]:
    """For each node, the answer of all leaves below it if they agree."""
    leaves = tree.leaves.tolist()
    answers = [leaves[end] for end in tree.ends.tolist()]
    for node, lower in reversed(list(enumerate(tree.nodes[:, 0].tolist()))):
        if lower != node:
            answers[node] = answers[lower] if answers[lower] == answers[lower + 1] else None
    return answers
