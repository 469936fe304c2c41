"""The relation between a table's rows, read a part at a time, and its extremes under operators."""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from .. import _core, operators
from .._data.mixed import Encoder
from .._data.relations import as_square_degrees
from .._data.rows import Rows
from .._distance.gower import (
    GowerSimilarity,
    Rules,
    Scales,
    Target,
    as_feature_weights,
    as_reach,
    check_pairs,
)
from .._utils.batches import batches
from .._utils.checks import as_degrees, check_choice, check_integer, check_n_jobs
from .._utils.require import require, require_one_per
from .._utils.types import Doubles, Floats
from ..operators import Implicator, Operator, OperatorLike, TConorm, as_implicator, as_operator

# What the kernel inlines. Any other operator is applied to blocks of the relation.
_INLINED = (
    operators.lukasiewicz_implicator,
    operators.kleene_dienes,
    operators.reichenbach,
    operators.lukasiewicz,
    operators.minimum,
    operators.product,
)


class Options(TypedDict, total=False):
    weights: Any
    nominal: Any
    combine: str
    threshold: float | None
    t_norm: OperatorLike
    implicator: Implicator | str
    owa: int | None
    precomputed: bool
    n_jobs: int | None


class Grading(NamedTuple):
    """`Graded` in rust/src/similarity explains the fields."""

    connective: str
    reach: float | None
    target: Rules | None


class Relation:
    """The similarity of X's rows, or X itself, with the operators that approximate under it."""

    def __init__(
        self,
        X: Any,
        *,
        weights: Any = None,
        nominal: Any = None,
        combine: str = "lukasiewicz",
        threshold: float | None = None,
        t_norm: OperatorLike = "lukasiewicz",
        implicator: Implicator | str = "lukasiewicz",
        owa: int | None = None,
        precomputed: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.t_norm, self.implicator = as_operator(t_norm, "t_norm"), as_implicator(implicator)
        require(not isinstance(self.t_norm, TConorm), "t_norm", "be a t-norm, not a conorm", t_norm)
        self.reach = None if threshold is None else as_reach(threshold, "threshold")
        if threshold is not None and threshold <= 0:
            # A sum of distances can exceed 1.
            self.reach = np.inf
        self.n_jobs = check_n_jobs(n_jobs)
        by_mean = check_choice(combine, "combine", ("lukasiewicz", "mean")) == "mean"
        self.given: Floats | None = None
        if precomputed:
            for name, value in {"weights": weights, "nominal": nominal}.items():
                require(
                    value is None,
                    name,
                    "be None for a precomputed relation",
                    value,
                    kind="conflict",
                )
            self.given = values = as_square_degrees(X, "X")
        else:
            encoder, values = Encoder.learn(X, nominal)
            check_pairs(len(values))
            scales = Scales.of(values, encoder.nominal, final=True)
            shares = as_feature_weights(weights, encoder)
            # The kernel's 1 − Σ w d, cut off at 0, is the Łukasiewicz t-norm of each 1 − w d.
            self.gower = GowerSimilarity.of(scales, shares if by_mean else shares / shares.max())
            self.placed = self.gower.place(values)
        self.n_rows = len(values)
        self.count = 1 if owa is None else min(check_integer(owa, "owa", 1), self.n_rows)

    def as_concept(self, concept: Any) -> Doubles:
        degrees = as_degrees(concept, "concept").astype(np.float64, copy=False)
        require_one_per("row", degrees, "concept", self.n_rows)
        return degrees

    def lower(self, concept: Doubles | Target) -> Doubles:
        """With a target, each row's concept is the similarity of the other targets to its own."""
        return self._least(self.implicator, concept)

    def upper(self, concept: Doubles) -> Doubles:
        return np.abs(self._least(self.t_norm, concept))

    def blocks(self) -> Iterator[tuple[slice, Doubles]]:
        """Every row of the relation, a few at a time."""
        block: NDArray[Any]
        for rows in batches(self.n_rows, self.n_rows):
            if self.given is None:
                block = self.gower.matrix(self.placed.part(rows), self.placed, self.n_jobs)
                np.fill_diagonal(block[:, rows], 1)
            else:
                block = self.given[rows]
            if self.reach is not None:
                # In the relation's own floats: 0.7 in float32 meets a threshold of 0.7.
                block = block >= 1 - self.reach
            yield rows, block.astype(np.float64, copy=False)

    def _least(self, connective: Implicator | Operator, concept: Doubles | Target) -> Doubles:
        """Each row's least degree, or the OWA of the least few. A t-norm's degrees are negated."""
        inlined = self.given is None and connective in _INLINED
        parts = (self._from_kernel if inlined else self._from_blocks)(connective, concept)
        weights = np.arange(self.count, 0, -1.0)
        return np.concatenate([(part * weights).sum(axis=1) for part in parts]) / weights.sum()

    def _from_kernel(
        self, connective: Implicator | Operator, concept: Doubles | Target
    ) -> Iterator[Doubles]:
        target_rules = None
        if isinstance(concept, Target):
            placed = concept.gower.place(concept.values)
            target_rules = concept.gower.rules(placed)
            concept = placed.values
        table = np.column_stack([self.placed.values, np.arange(self.n_rows), concept])
        rules = self.gower.rules(self.placed)
        grading = Grading(repr(connective), self.reach, target_rules)
        for rows in batches(self.n_rows, self.count):
            yield _core.similarity.least_degrees(
                Rows.of(table[rows]), Rows.of(table), rules, grading, self.count, self.n_jobs
            )[0]

    def _from_blocks(
        self, connective: Implicator | Operator, concept: Doubles | Target
    ) -> Iterator[Doubles]:
        if isinstance(concept, Target):
            placed = concept.gower.place(concept.values)
        for rows, block in self.blocks():
            if isinstance(concept, Target):
                others = concept.gower.matrix(placed.part(rows), placed, self.n_jobs)
            else:
                others = concept
            degrees = connective(block, others)
            degrees = degrees if isinstance(connective, Implicator) else -degrees
            if self.count == 1:
                yield degrees.min(axis=1, keepdims=True)
            else:
                yield np.sort(np.partition(degrees, self.count - 1)[:, : self.count])
