"""From parsed rules to the kernel's program: steps on numbered registers."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from .._core.inference import Program
from .._utils.require import require
from ..operators import Hamacher, TConorm, in_role
from ._names import check_count
from ._output_sets import check_areas, sampled_cells, straight_cells
from ._rules import Condition, Proposition, Rule
from ._variable import Variable

if TYPE_CHECKING:
    from ._system import RuleSystem

# A name and its parameters.
Function = tuple[str, tuple[float, ...]]
# A function, the register that it writes, and the one or two that it reads.
Step = tuple[Function, int, int, int | None]

_T_NORMS = ("minimum", "product", "lukasiewicz", "drastic", "einstein")
_MOST_SETS = 256
_NO_LIMITS = (-math.inf, math.inf)


class Sugeno(NamedTuple):
    terms: list[tuple[int, Sequence[float], float]]
    average: bool


class Mamdani(NamedTuple):
    implication: Function
    aggregation: Function
    defuzzifier: str
    range: tuple[float, float]
    slots: list[tuple[int, int]]
    edges: list[float]
    starts: list[list[float]]
    ends: list[list[float]] | None


def as_norm(given: Any, argument: str) -> Any:
    """The name of an operator that the kernel has, or a member of Hamacher's family."""
    if argument == "aggregation" and isinstance(given, str) and given == "sum":
        return given
    operator = in_role(given, conjunction=argument in ("conjunction", "implication"))
    t_norm = operator.t_norm if isinstance(operator, TConorm) else operator
    if repr(t_norm) in _T_NORMS:
        return repr(operator)
    rule = "be {names}, a finite Hamacher(gamma), or the conorm of one of these in a rule system"
    is_finite = isinstance(t_norm, Hamacher) and t_norm.gamma < math.inf
    require(is_finite, argument, rule, given, kind="unsupported", names=", ".join(_T_NORMS))
    return operator


def _function(norm: Any) -> Function:
    if isinstance(norm, TConorm):
        return "hamacher_sum", _function(norm.t_norm)[1]
    return ("hamacher", (norm.gamma,)) if isinstance(norm, Hamacher) else (norm, ())


def compile_system(system: "RuleSystem") -> Program:
    builder = _Builder(system)
    outputs = {output.name: _Slots(system, output) for output in system.outputs}
    for rule in system.parsed_rules:
        strength = builder.strength(rule)
        for conclusion in rule.conclusions:
            outputs[conclusion.variable].add(builder, conclusion, strength)
    return builder.program(
        [
            (each.consequents(), each.output.default, _limits(each.output))
            for each in outputs.values()
        ]
    )


def compile_strengths(system: "RuleSystem", groups: Sequence[Sequence[Rule]]) -> Program:
    """A program with one output per group: the greatest firing strength among its rules."""
    builder, outputs = _Builder(system), []
    for rules in groups:
        greatest = builder.add(("constant", (0.0,)), 0)
        for rule in rules:
            builder.add(("maximum", ()), greatest, builder.strength(rule), to=greatest)
        outputs.append((Sugeno([(greatest, (), 1.0)], False), 0.0, _NO_LIMITS))
    return builder.program(outputs)


def _limits(variable: Variable) -> tuple[float, float]:
    return variable.range if variable.clip else _NO_LIMITS


class _Builder:
    def __init__(self, system: "RuleSystem") -> None:
        self.inputs = system.inputs
        self.columns = {variable.name: at for at, variable in enumerate(system.inputs)}
        self.norms = {"and": _function(system.conjunction), "or": _function(system.disjunction)}
        self.steps: list[Step] = []
        self.count = len(system.inputs)
        # The registers of propositions, which are computed once, and of each depth of nesting.
        self.known: dict[Proposition | int, int] = {}

    def add(self, function: Function, a: int, b: int | None = None, to: int | None = None) -> int:
        if to is None:
            to, self.count = self.count, self.count + 1
        self.steps.append((function, to, a, b))
        return to

    def strength(self, rule: Rule) -> int:
        """The register of a rule's firing strength, which the next rule may overwrite."""
        degree = self.degree(rule.condition, 0)
        if rule.weight == 1:
            return degree
        return self.add(("scaled", (rule.weight,)), degree, to=self.scratch(0))

    def degree(self, condition: Condition, depth: int) -> int:
        if isinstance(condition, Proposition):
            if condition not in self.known:
                at = self.columns[condition.variable]
                name, *parameters = self.inputs[at].terms.get(condition.term or "", ("constant", 1))
                self.known[condition] = self.hedged(condition, self.add((name, (*parameters,)), at))
            return self.known[condition]
        result, to = self.degree(condition.parts[0], depth), self.scratch(depth)
        if condition.connective == "not":
            return self.add(("complement", ()), result, to=to)
        for part in condition.parts[1:]:
            norm = self.norms[condition.connective]
            result = self.add(norm, result, self.degree(part, depth + 1), to=to)
        return result

    def hedged(self, proposition: Proposition, register: int) -> int:
        to = None
        for function in proposition.functions():
            register = to = self.add(function, register, to=to)
        return register

    def scratch(self, depth: int) -> int:
        if depth not in self.known:
            self.known[depth], self.count = self.count, self.count + 1
        return self.known[depth]

    def program(self, outputs: Sequence[Any]) -> Program:
        return Program(list(map(_limits, self.inputs)), self.count, self.steps, outputs)


class _Slots:
    """The registers that hold the strengths of one output's conclusions."""

    def __init__(self, system: "RuleSystem", output: Variable) -> None:
        self.system, self.output = system, output
        self.aggregation, self.defuzzifier = system.methods(output)
        self.slots: list[tuple[int, Proposition]] = []
        self.shared: dict[Proposition, int] = {}
        # Rules with one conclusion can share a slot if implication distributes over aggregation.
        self.can_share = (
            output.is_sugeno
            or self.aggregation == "maximum"
            or (system.implication, self.aggregation) == ("product", "sum")
        )

    def add(self, builder: _Builder, conclusion: Proposition, strength: int) -> None:
        if self.output.is_sugeno:
            strength = builder.hedged(conclusion, strength)
            conclusion = Proposition(conclusion.variable, conclusion.term)
        if self.can_share and (slot := self.shared.get(conclusion)) is not None:
            builder.add(_function(self.aggregation), slot, strength, to=slot)
        else:
            self.shared[conclusion] = builder.add(("scaled", (1.0,)), strength)
            self.slots.append((self.shared[conclusion], conclusion))

    def consequents(self) -> Mamdani | Sugeno:
        system, output = self.system, self.output
        if output.is_sugeno:
            terms = [(slot, output.terms[each.term or ""]) for slot, each in self.slots]
            levels = [(slot, term[1:-1], term[-1]) for slot, term in terms]
            return Sugeno(levels, self.defuzzifier == "weighted_average")
        counts = Counter(conclusion for _, conclusion in self.slots)
        sets, places = list(counts), {each: at for at, each in enumerate(counts)}
        count = max(len(sets), len(output.terms))
        check_count(count, _MOST_SETS, "sets of a Mamdani output", variable=output.name)
        cells = None
        if system.implication in ("minimum", "product") and self.aggregation in ("maximum", "sum"):
            cells = straight_cells(output, sets, list(counts.values()))
        peaks = self.defuzzifier.endswith("maxima")
        edges, starts, ends = cells or sampled_cells(output, sets, system.resolution, peaks)
        check_areas(output, sets, (edges, starts, ends))
        low, high = output.range
        return Mamdani(
            _function(system.implication),
            _function(self.aggregation),
            self.defuzzifier,
            output.range,
            [(slot, places[conclusion]) for slot, conclusion in self.slots],
            ((edges - low) / (high - low)).tolist(),
            starts.tolist(),
            None if ends is None else ends.tolist(),
        )
