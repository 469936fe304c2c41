"""Which laws an operator obeys on a grid, with a counterexample for each that it breaks."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .._utils.checks import as_degrees, check_integer, check_not_negative
from .._utils.types import Floats
from ._averages import OWA, WeightedAverage
from ._base import Operator
from ._custom import Custom
from ._duality import _Dual
from ._names import OperatorLike, as_operator
from ._negations import Negation, as_negation

_MOST_POINTS = 20_000
_FLAGS = (
    "boundary",
    "monotone",
    "symmetric",
    "associative",
    "idempotent",
    "compensative",
    "self_dual",
)


@dataclass(frozen=True, repr=False)
class Counterexample:
    """A place where an operator breaks a law.

    Attributes
    ----------
    point : tuple of float
        The degrees that show it.
    found, expected : float
        What the operator gave, and the value or bound that the law asks for.
    explanation : str
        The same in words, with A for the operator.

    Examples
    --------
    >>> check_operator("product").counterexamples["idempotent"]
    A(0.5, 0.5) = 0.25, not 0.5
    """

    point: tuple[float, ...]
    found: float
    expected: float
    explanation: str

    @property
    def _gap(self) -> float:
        return abs(self.found - self.expected)

    def __repr__(self) -> str:
        return self.explanation


@dataclass(frozen=True, repr=False)
class OperatorProperties:
    """What `check_operator` found. True means that the grid held no counterexample.

    Attributes
    ----------
    boundary : bool
        A(0, 0) = 0 and A(1, 1) = 1.
    monotone : bool
        Raising an operand never lowers the result.
    symmetric : bool
        A(x, y) = A(y, x).
    associative : bool
        A(A(x, y), z) = A(x, A(y, z)).
    idempotent : bool
        A(x, x) = x.
    compensative : bool
        min(x, y) ≤ A(x, y) ≤ max(x, y).
    self_dual : bool
        A(N(x), N(y)) = N(A(x, y)).
    neutral_element : float or None
        The e of the grid for which A(x, e) = A(e, x) = x.
    counterexamples : dict
        The worst `Counterexample` to each property that fails, under the attribute's name.

    Examples
    --------
    >>> found = check_operator(max)
    >>> found.idempotent, found.neutral_element, found.is_t_conorm
    (True, 0.0, True)
    """

    boundary: bool
    monotone: bool
    symmetric: bool
    associative: bool
    idempotent: bool
    compensative: bool
    self_dual: bool
    neutral_element: float | None
    counterexamples: dict[str, Counterexample]

    @property
    def is_t_norm(self) -> bool:
        """Whether it is monotone, symmetric and associative, with 1 neutral."""
        return self._is_uninorm_with(1)

    @property
    def is_t_conorm(self) -> bool:
        """Whether it is monotone, symmetric and associative, with 0 neutral."""
        return self._is_uninorm_with(0)

    def _is_uninorm_with(self, neutral: float) -> bool:
        laws = self.monotone and self.symmetric and self.associative
        return laws and self.neutral_element == neutral

    def __repr__(self) -> str:
        verdicts = dict.fromkeys(_FLAGS, "yes") | {"neutral_element": f"{self.neutral_element}"}
        verdicts |= {law: f"no: {example}" for law, example in self.counterexamples.items()}
        return "\n".join(f"{law:<16} {verdict}" for law, verdict in verdicts.items())


def check_operator(
    operator: OperatorLike,
    *,
    n_operands: int | None = None,
    negation: Negation | str = "standard",
    grid: ArrayLike | None = None,
    tolerance: float = 1e-9,
) -> OperatorProperties:
    """Try an operator against the laws of aggregation, as listed by Castiblanco (2020).

    A counterexample disproves a law; finding none does not prove it. Where the grid gives more
    than 20,000 combinations, a fixed sample of that many is tried.

    Parameters
    ----------
    operator : Operator, str or callable
        A function is called with `n_operands` numbers, and must return a degree.
    n_operands : int, optional
        By default 2, or the number of weights of an average.
    negation : Negation or "standard"
        The negation under which to test self-duality.
    grid : array, optional
        The degrees to try, beside 0 and 1. By default the multiples of 0.05.
    tolerance : float
        Differences up to this count as rounding errors.

    Returns
    -------
    OperatorProperties

    Examples
    --------
    >>> found = check_operator(lambda a, b: (a + b) / 2)
    >>> found.compensative, found.self_dual, found.associative
    (True, True, False)
    >>> found.counterexamples["associative"]
    A(A(0, 0), 1) = 0.5, but A(0, A(0, 1)) = 0.25
    """
    resolved = as_operator(operator)
    if n_operands is None:
        inner = resolved
        while isinstance(inner, _Dual):
            inner = inner.operator
        n_operands = len(inner.weights) if isinstance(inner, WeightedAverage | OWA) else 2
    n_operands = check_integer(n_operands, "n_operands", 2)
    if isinstance(resolved, Custom) and resolved is not operator and not resolved.vectorized:
        resolved = Custom(resolved.function, variadic=True)
    check_not_negative(tolerance, "tolerance")
    levels = np.arange(21) / 20 if grid is None else np.union1d(as_degrees(grid, "grid"), [0, 1])
    trial = _Trial(resolved, n_operands, levels, as_negation(negation))

    worst = {law: _worst(getattr(trial, law)()) for law in _FLAGS}
    # No one point rules out every candidate, so the evidence is against the best of them.
    against = {level: _worst(trial.neutral(level)) for level in levels.tolist()}
    neutral = min(against, key=lambda level: against[level]._gap)
    worst["neutral_element"] = against[neutral]
    failed = {law: example for law, example in worst.items() if example._gap > tolerance}
    return OperatorProperties(
        **{law: law not in failed for law in _FLAGS},
        neutral_element=None if "neutral_element" in failed else neutral,
        counterexamples=failed,
    )


class _Trial:
    """One method per law. Each yields the places where the operator is furthest from obeying it."""

    def __init__(self, operator: Operator, count: int, levels: Floats, negation: Negation) -> None:
        self.apply = operator.reduce
        self.count = count
        self.levels = levels
        self.negation = negation
        self.diagonal = np.repeat(levels[:, None], count, axis=1)
        self.points = _combinations(levels, count)
        self.values = self.apply(self.points)

    def boundary(self) -> Iterator[Counterexample]:
        yield self._gives(self.diagonal[[0, -1]], self.levels[[0, -1]])

    def idempotent(self) -> Iterator[Counterexample]:
        yield self._gives(self.diagonal, self.levels)

    def neutral(self, level: float) -> Iterator[Counterexample]:
        for kept in np.eye(self.count, dtype=bool):
            points = np.where(kept, self.diagonal, level)
            yield self._gives(points, self.levels, f" (the best candidate is {_show(level)})")

    def monotone(self) -> Iterator[Counterexample]:
        steps = np.searchsorted(self.levels, self.points)
        for step in np.eye(self.count, dtype=int):
            raised = self.levels.take(steps + step, mode="clip")
            yield self._differs(raised, np.minimum(self.apply(raised), self.values))

    def symmetric(self) -> Iterator[Counterexample]:
        # One swap and one rotation generate every permutation.
        for order in ([1, 0, *range(2, self.count)], [*range(1, self.count), 0]):
            moved = self.points[:, order]
            yield self._differs(moved, self.apply(moved))

    def compensative(self) -> Iterator[Counterexample]:
        bound = np.clip(self.values, self.points.min(axis=1), self.points.max(axis=1))
        text = "{call} = {found}, beyond the nearest operand, {expected}"
        yield _furthest(self.points, self.values, bound, text)

    def self_dual(self) -> Iterator[Counterexample]:
        negated = self.negation(self.points)
        text = "N({call}) = {found}, but {other} = {expected}"
        yield _furthest(self.points, self.negation(self.values), self.apply(negated), text, negated)

    def associative(self) -> Iterator[Counterexample]:
        points = _combinations(self.levels, 2 * self.count - 1)
        results = []
        for start in range(self.count):
            before, inner, after = np.split(points, [start, start + self.count], axis=1)
            results.append(self.apply(np.column_stack([before, self.apply(inner), after])))
        for start in range(1, self.count):
            text = f"{self._nested(0)} = {{found}}, but {self._nested(start)} = {{expected}}"
            yield _furthest(points, results[0], results[start], text)

    def _nested(self, start: int) -> str:
        slots = [f"{{{index}}}" for index in range(2 * self.count - 1)]
        slots[start : start + self.count] = [_call(slots[start : start + self.count])]
        return _call(slots)

    def _gives(self, points: Floats, expected: Floats, note: str = "") -> Counterexample:
        text = "{call} = {found}, not {expected}" + note
        return _furthest(points, self.apply(points), expected, text)

    def _differs(self, others: Floats, expected: Floats) -> Counterexample:
        text = "{call} = {found}, but {other} = {expected}"
        return _furthest(self.points, self.values, expected, text, others)


def _combinations(levels: Floats, count: int) -> Floats:
    if len(levels) ** count <= _MOST_POINTS:
        return np.array(list(itertools.product(levels, repeat=count)))
    return np.random.default_rng(0).choice(levels, (_MOST_POINTS, count))


def _furthest(
    points: Floats, found: Floats, expected: Floats, text: str, others: Floats | None = None
) -> Counterexample:
    gaps = np.abs(found - expected)
    # The first of those that are equal up to rounding, so that every machine names the same point.
    row = np.argmax(gaps >= gaps.max() * (1 - 1e-9))
    operands = list(map(_show, points[row]))
    explanation = text.format(
        *operands,
        call=_call(operands),
        other="" if others is None else _call(map(_show, others[row])),
        found=_show(found[row]),
        expected=_show(expected[row]),
    )
    point = tuple(points[row].tolist())
    return Counterexample(point, float(found[row]), float(expected[row]), explanation)


def _worst(examples: Iterable[Counterexample]) -> Counterexample:
    return max(examples, key=lambda example: example._gap)


def _call(operands: Iterable[str]) -> str:
    return f"A({', '.join(operands)})"


def _show(degree: float) -> str:
    return f"{degree:.10g}"
