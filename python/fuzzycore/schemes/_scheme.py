"""GraphScheme: learning from fuzzy examples, and answering fuzzy queries."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import Any, Self

import numpy as np

from .._core import schemes as kernel
from .._utils.checks import check_choice, check_integer, check_n_jobs
from .._utils.messages import InputTypeError
from .._utils.types import Doubles
from . import _json
from ._definition import Class, Definition, Fill, Level, read_order, read_plan
from ._examples import Example, Sets, Support, read_examples, read_queries, read_query
from ._features import Feature
from ._nodes import Nodes, fuzzy_graph
from ._rules import Rules, diagram_rules

_SIDES = ("pro", "contra")


@dataclass(frozen=True, eq=False)
class Classification:
    """How possible and how certain each class is, in the order of `classes`.

    From `classify_many`, the arrays have one row per query.
    """

    possibility: Doubles
    necessity: Doubles
    classes: tuple[Class, ...]


@dataclass(frozen=True, eq=False, repr=False)
class GraphScheme:
    """A fuzzy graph-scheme, after Kazakov (1992). Make one with `learn` or `from_json`.

    It is two reduced, ordered decision diagrams whose leaves hold one degree per class: PRO has
    the evidence for each class, and CONTRA the evidence against it. It never changes; `update`
    and `reorder` return new schemes. Two schemes are equal if their JSON is.

    Attributes
    ----------
    features, classes, threshold, fill, decay, plan, max_points, max_nodes
        As given to `learn`, with one threshold and one decay per feature.
    order : tuple of levels
        The sequence of the tests. It is the plan until `reorder` changes it.

    Examples
    --------
    >>> examples = [Example([(1, 0.6, 0.3, 0)], "A"), Example([(0, 0.5, 1, 0)], "B", weight=0.8)]
    >>> scheme = GraphScheme.learn([Feature("x", 4)], ["A", "B"], examples)
    >>> answer = scheme.classify([(0.3, 0, 0, 1)])
    >>> answer.possibility, answer.necessity
    (array([0.3, 0.8]), array([0., 0.]))
    >>> scheme.classify([0]).necessity
    array([1., 0.])
    """

    _definition: Definition
    _support: Support
    _diagram: kernel.Diagram

    features = property(attrgetter("_definition.features"))
    classes = property(attrgetter("_definition.classes"))
    threshold = property(attrgetter("_definition.threshold"))
    fill = property(attrgetter("_definition.fill"))
    decay = property(attrgetter("_definition.decay"))
    plan = property(attrgetter("_definition.plan"))
    order = property(attrgetter("_definition.order"))
    max_points = property(attrgetter("_definition.max_points"))
    max_nodes = property(attrgetter("_definition.max_nodes"))

    def __post_init__(self) -> None:
        if not isinstance(self._definition, Definition):
            raise InputTypeError(
                "wrong_type", "Make a scheme with GraphScheme.learn(features, classes, examples)."
            )

    @classmethod
    def learn(
        cls,
        features: Sequence[Feature],
        classes: Sequence[Class],
        examples: Iterable[Example],
        *,
        plan: str | Sequence[Level] = "interleaved",
        threshold: float | Sequence[float] = 0.5,
        fill: Fill = "possibility",
        decay: float | Callable[[int], float] | Sequence[Any] = 1.0,
        max_points: int = 1_000_000,
        max_nodes: int = 5_000_000,
    ) -> Self:
        """A scheme that answers with the examples where it has some, else with the nearest.

        Parameters
        ----------
        features : sequence of Feature
        classes : sequence of distinct strings or integers
        examples : iterable of Example
        plan : "interleaved", "whole" or a sequence of levels
            The tests, from the root. Level ``(f, None)`` tests feature f whole, and ``(f, k)``
            its bit k, 0 being the highest. Earlier levels count for more in what is nearest.
        threshold : float or one per feature, default=0.5
            An example stands for the values whose degrees reach this, and are above 0.
        fill : "possibility", bool or "pro", default="possibility"
            What a point without examples gets. By default, the possibility of the nearest one
            and no necessity. True copies the necessity too, False nothing, and "pro" takes the
            copied possibility as necessary.
        decay : float in (0, 1], function, or a list with one per feature, default=1
            A factor on possibility for each step away from the examples; or a decreasing function
            of the distance, 1 at 0. The list may hold such a function's values instead. A feature
            with a function is tested whole.
        max_points : int, default=1_000_000
            How many points the fuzzy and missing entries of one call may expand into.
        max_nodes : int, default=5_000_000
            How many nodes building may make, and how many states a query may visit.
        """
        definition = Definition.read(
            features,
            classes,
            threshold=threshold,
            fill=fill,
            decay=decay,
            plan=plan,
            max_points=max_points,
            max_nodes=max_nodes,
        )
        support = Support.empty(definition).merge(read_examples(examples, definition))
        return cls(definition, support, build(definition, support))

    def classify(self, x: Sequence[Any]) -> Classification:
        """The possibility and necessity of each class.

        Possibility is the greatest, over all points, of the least of the point's degrees in `x`
        and in PRO. Necessity is the possibility minus the same for CONTRA, and at least 0. Under
        another `fill` than the default, it is 1 minus the latter, and at most the possibility.

        Parameters
        ----------
        x : sequence
            For each feature: its value, a sequence of one degree per value, or None.
        """
        (possibility,), (necessity,) = self._answers(read_query(x, self._definition), 1)
        return Classification(possibility, necessity, self.classes)

    def classify_many(self, X: Any, *, n_jobs: int | None = None) -> Classification:
        """`classify` for each row of `X`, in parallel.

        Parameters
        ----------
        X : sequence of queries, or array of shape (n_queries, n_features)
            An array or data frame of values, with NaN for missing ones, is read fastest.
        n_jobs : int or None, default=None
        """
        queries = read_queries(X, self._definition)
        return Classification(*self._answers(queries, check_n_jobs(n_jobs)), self.classes)

    def _answers(self, queries: Sets, n_jobs: int | None) -> tuple[Doubles, Doubles]:
        degrees, count = self._diagram.classify(queries, n_jobs), len(self.classes)
        pro, contra = degrees[:, :count].copy(), degrees[:, count:]
        if self.fill == "possibility":
            return pro, np.maximum(pro - contra, 0)
        return pro, np.minimum(pro, 1 - contra)

    def update(self, examples: Iterable[Example]) -> Self:
        """The scheme that `learn` would give for the old examples and these together."""
        support = self._support.merge(read_examples(examples, self._definition))
        return type(self)(self._definition, support, build(self._definition, support))

    def reorder(self, order: str | Sequence[Level], *, relearn: bool = False) -> Self:
        """The scheme with its tests in another order, which changes its size but no answer.

        Parameters
        ----------
        order : sequence of levels
            Any permutation of the plan's levels.
        relearn : bool, default=False
            Take `order`, which may then be any plan, as the new plan. Answers at points without
            examples can change.
        """
        old = self._definition
        if relearn:
            plan = read_plan(order, old.features, old.decay)
            new = replace(old, plan=plan, order=plan)
            return type(self)(new, self._support, build(new, self._support))
        new = replace(old, order=read_order(order, old, "To test other levels, pass relearn=True."))
        return type(self)(new, self._support, _reordered(self._diagram, old.order, new.order))

    def minimize(self, *, which: str = "both") -> Self:
        """The scheme in the order of tests that leaves the fewest nodes. No answer changes.

        The search is exhaustive for small schemes of up to about 12 levels. Larger ones are
        improved by sifting, one test at a time, which may miss the very smallest.

        Parameters
        ----------
        which : {"both", "pro", "contra"}, default="both"
            Whose nodes count. "pro" gives the smallest drawing from `to_dot`.
        """
        roots = self._diagram.roots
        if check_choice(which, "which", ("both", *_SIDES)) != "both":
            roots = [roots[_side(which)]]
        return self.reorder([self.order[level] for level in self._diagram.smallest_order(roots)])

    def to_relation(
        self, x: Sequence[Any] | None = None, *, which: str = "pro"
    ) -> tuple[Doubles, list[str]]:
        """The fuzzy graph of a query, as a matrix and its vertices' names.

        The root comes first and the classes last. In the max-min closure, the entries from the
        root to the classes are the answer of PRO or CONTRA. Without `x`, all is missing.
        """
        query = read_query([None] * len(self.features) if x is None else x, self._definition)
        return fuzzy_graph(self._nodes, self._diagram, _side(which), query)

    def to_dot(self, *, which: str = "pro") -> str:
        """PRO or CONTRA in the DOT language of Graphviz."""
        return self._nodes.to_dot(_side(which))

    def rules(self, *, which: str = "pro", max_rules: int = 10_000) -> Rules:
        """One `Rule` for each path to a leaf that is not all zero. No two hold at one point."""
        return diagram_rules(self._nodes, _side(which), check_integer(max_rules, "max_rules", 0))

    def stats(self, *, which: str = "pro") -> dict[str, Any]:
        """The size of PRO or CONTRA.

        `nodes` counts the tests, and `nodes_per_level` those at each level of `order`.
        `saturation` is the mean count of a node's distinct children, and `depth` the most tests
        on a path. `leaves` counts the distinct answers, and `points` the represented points.
        """
        return {**self._nodes.stats(_side(which)), "points": len(self._support.points)}

    def to_json(self) -> str:
        """The scheme in a versioned format that later releases will read."""
        return _json.write(self._nodes, self._support)

    @classmethod
    def from_json(cls, text: str | bytes, *, max_length: int = 500_000_000) -> Self:
        """The scheme that `to_json` wrote. Text that is damaged or too long is a ValueError."""
        return cls(*_json.read(text, max_length))

    @cached_property
    def _nodes(self) -> Nodes:
        return Nodes(self._definition, self._diagram)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, GraphScheme):
            return NotImplemented
        same = map(np.array_equal, self._arrays(), other._arrays())
        return self._definition == other._definition and all(same)

    def _arrays(self) -> list[Any]:
        return [*self._support, self._diagram.roots, *self._diagram.arrays()]

    def __hash__(self) -> int:
        return hash((self._definition, len(self._support.points)))

    def __reduce__(self) -> tuple[Any, ...]:
        diagram = self._diagram
        return _restore, (self._definition, self._support, diagram.arrays(), diagram.roots)

    def __repr__(self) -> str:
        return (
            f"<GraphScheme: features={len(self.features)}, classes={len(self.classes)}, "
            f"points={len(self._support.points)}>"
        )


def build(definition: Definition, support: Support) -> kernel.Diagram:
    diagram = kernel.Diagram.build(
        definition.sizes,
        definition.for_kernel(definition.plan),
        support,
        str(definition.fill),
        definition.decay,
        definition.max_nodes,
    )
    return _reordered(diagram, definition.plan, definition.order)


def _reordered(
    diagram: kernel.Diagram, old: tuple[Level, ...], new: tuple[Level, ...]
) -> kernel.Diagram:
    places = {level: place for place, level in enumerate(old)}
    return diagram if old == new else diagram.reorder([places[level] for level in new])


def _side(which: Any) -> int:
    return _SIDES.index(check_choice(which, "which", _SIDES))


def _restore(definition: Definition, support: Support, arrays: Any, roots: Any) -> GraphScheme:
    levels = definition.for_kernel(definition.order)
    diagram = kernel.Diagram.load(definition.sizes, levels, arrays, roots, definition.max_nodes)
    return GraphScheme(definition, support, diagram)
