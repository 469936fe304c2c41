"""The .fll format: the FuzzyLite Language."""

import math
import re
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

from ..._utils.messages import DataWarning, MalformedError
from ..._utils.require import require_distinct
from ...operators import Hamacher
from ...sets import DEFUZZIFIERS
from .._names import check_count
from .._rules import (
    KEYWORDS,
    Compound,
    Condition,
    Proposition,
    Rule,
    format_rule,
    parse_rule,
    propositions,
)
from .._system import MOST_SAMPLES, RuleSystem
from .._variable import MOST_RULES, Term, Variable
from .source import Section, Source, cannot_write, look_up, name_of, number_text, numbers

# Our function, and where the file has each of its parameters.
_SHAPES: dict[str, tuple[str, Sequence[int]]] = {
    "Triangle": ("triangular", range(3)),
    "Trapezoid": ("trapezoidal", range(4)),
    "Rectangle": ("trapezoidal", (0, 0, 1, 1)),
    "Ramp": ("trapezoidal", range(2)),
    "Binary": ("trapezoidal", range(2)),
    "Discrete": ("piecewise_linear", ()),
    "SShape": ("s_shaped", range(2)),
    "ZShape": ("z_shaped", range(2)),
    "PiShape": ("pi_shaped", range(4)),
    "Gaussian": ("gaussian", range(2)),
    "GaussianProduct": ("two_sided_gaussian", range(4)),
    "Bell": ("bell", range(3)),
    "Sigmoid": ("sigmoid", range(2)),
    "SigmoidDifference": ("sigmoid_difference", (0, 1, 3, 2)),
    "SigmoidProduct": ("sigmoid_product", (0, 1, 3, 2)),
    "Constant": ("constant", range(1)),
    "Linear": ("linear", ()),
}
_T_NORMS = {
    "none": None,
    "Minimum": "minimum",
    "AlgebraicProduct": "product",
    "BoundedDifference": "lukasiewicz",
    "DrasticProduct": "drastic",
    "EinsteinProduct": "einstein",
    "HamacherProduct": Hamacher(0),
}
_CONORMS = {
    "none": None,
    "Maximum": "maximum",
    "AlgebraicSum": "probabilistic_sum",
    "BoundedSum": "bounded_sum",
    "DrasticSum": "drastic_sum",
    "EinsteinSum": "einstein_sum",
    "HamacherSum": Hamacher(0).conorm,
}
_AGGREGATIONS = _CONORMS | {"UnboundedSum": "sum"}
_OPERATORS: dict[str, dict[str, Any]] = {
    "conjunction": _T_NORMS,
    "disjunction": _CONORMS,
    "implication": _T_NORMS,
}
_DEFUZZIFIERS = {
    method.title().replace("_", "").replace("Maxima", "Maximum"): method
    for method in (*DEFUZZIFIERS, "weighted_average", "weighted_sum")
}
_BLOCKS = ("engine", "inputvariable", "outputvariable", "ruleblock")


def parse(source: Source) -> RuleSystem:
    blocks = _blocks(source)
    options: dict[str, Any] = {"aggregation": {}, "defuzzifier": {}}
    for block in blocks["engine"]:
        if name := source.take(block, "Engine"):
            _agree(options, "name", name)
        source.finish(block)
    count = len(blocks["inputvariable"])
    inputs = [_variable(source, block, count) for block in blocks["inputvariable"]]
    outputs = [_variable(source, block, count, options) for block in blocks["outputvariable"]]
    sides = [{each.name: each for each in side} for side in (inputs, outputs)]
    rules: list[str] = []
    for block in blocks["ruleblock"]:
        source.take(block, "RuleBlock")
        _require(source, block, "enabled", "true")
        _require(source, block, "activation", "General", "none")
        for key, table in _OPERATORS.items():
            if norm := look_up(source.take(block, key, "none"), table, key):
                _agree(options, key, norm)
        for text in source.every(block, "rule"):
            check_count(len(rules) + 1, MOST_RULES, "rules")
            rules.append(
                _rule(parse_rule(text, sides[0], sides[1], len(rules) + 1), text, sides[1])
            )
        source.finish(block)
    return RuleSystem(inputs, outputs, rules, **options)


def _blocks(source: Source) -> dict[str, list[Section]]:
    blocks: dict[str, list[Section]] = {kind: [] for kind in _BLOCKS}
    block: Section | None = None
    for line in source.lines():
        key, colon, value = line.partition("#")[0].partition(":")
        key = key.strip().lower()
        if key in blocks:
            blocks[key].append(block := {})
        if not (key or colon) or key == "description":
            continue
        if block is None or not colon:
            raise MalformedError(f"Expected a 'key: value' line in a block, found {line!r:.80}.")
        block.setdefault(key, []).append((source.line, value.strip()))
    return blocks


def _agree(options: dict[str, Any], key: str, value: Any) -> None:
    if options.setdefault(key, value) != value:
        raise MalformedError(f"Blocks that differ in their {key} are not supported.")


def _require(source: Source, block: Section, key: str, *values: str) -> None:
    look_up(source.take(block, key, values[0]), dict.fromkeys(values), f"setting {key}:")


def _variable(
    source: Source, block: Section, n_inputs: int, options: dict[str, Any] | None = None
) -> Variable:
    """For an output, this adds its methods to `options`."""
    name = source.take(block, "InputVariable" if options is None else "OutputVariable")
    _require(source, block, "enabled", "true")
    limits: Any = numbers(source.take(block, "range"))
    source.places[name, None] = source.line
    clip = look_up(
        source.take(block, "lock-range", "false"), {"true": True, "false": False}, "value"
    )
    terms: dict[str, Term] = {}
    repeated: set[str] = set()
    for text in source.every(block, "term"):
        term, shape, values = [*text.split(maxsplit=2), "", "", ""][:3]
        repeated |= {term} & terms.keys()
        terms[term] = _term(shape, values, n_inputs)
        source.places[name, term] = source.line
    if repeated:
        problem = "{variable!r} has several terms named {value!r}, and only the last is used."
        warnings.warn(
            DataWarning("repeated_name", problem, variable=name, value=min(repeated)), stacklevel=6
        )
    default = [math.nan]
    if options is not None and len(default := numbers(source.take(block, "default", "nan"))) != 1:
        raise MalformedError("default must be one number.")
    variable = Variable(name, limits, terms, default=default[0], clip=clip)
    if options is not None:
        _require(source, block, "lock-previous", "false")
        aggregation = source.take(block, "aggregation", "none")
        options["aggregation"][name] = look_up(aggregation, _AGGREGATIONS, "aggregation")
        method, _, detail = source.take(block, "defuzzifier").partition(" ")
        options["defuzzifier"][name] = look_up(method, _DEFUZZIFIERS, "defuzzifier")
        weighted, detail = method.lower().startswith("weighted"), detail.strip()
        if weighted != variable.is_sugeno or detail == "Tsukamoto":
            raise MalformedError(
                f"{method} of such terms, as in a Tsukamoto system, is not supported."
            )
        if detail.isdecimal():
            options["resolution"] = max(
                min(int(detail), MOST_SAMPLES), options.get("resolution", 1000)
            )
        elif detail:
            look_up(detail, dict.fromkeys(["Automatic", "TakagiSugeno"]), "defuzzifier option")
    source.finish(block)
    return variable


def _term(shape: str, text: str, n_inputs: int) -> Term:
    function, order = look_up(shape, _SHAPES, "term type")
    shape, values = shape.lower(), numbers(text)
    if function == "linear":
        return function, *values, *[0.0] * (len(values) == n_inputs)
    count = max(order) + 1 if order else len(values) // 2 * 2
    if len(values) < count or values[count:] not in ([], [1.0]):
        raise MalformedError(
            f"{shape} takes {count} parameters. A height other than 1 is not supported."
        )
    values = [values[at] for at in order or range(count)]
    if shape in ("ramp", "binary"):
        start, end = values
        if start == end:
            raise MalformedError(f"The two parameters of a {shape} must differ.")
        top = start if shape == "binary" else end
        values = (
            [start, top, math.inf, math.inf] if start < end else [-math.inf, -math.inf, top, start]
        )
    return function, *values


def _rule(rule: Rule, text: str, outputs: dict[str, Variable]) -> str:
    """fuzzylite applies a conclusion's hedges to the firing strength, for the later ones too."""
    conclusions, hedges = [], tuple[str, ...]()
    for conclusion in rule.conclusions:
        hedges = conclusion.hedges + hedges
        if hedges and not outputs[conclusion.variable].is_sugeno:
            raise MalformedError("Hedges in the conclusion for a Mamdani output are not supported.")
        conclusions.append(conclusion._replace(hedges=hedges))
    return format_rule(rule._replace(conclusions=tuple(conclusions))) if hedges else text


def lines(system: RuleSystem) -> Iterator[str]:
    variables = [*system.inputs, *system.outputs]
    require_distinct([_word(each.name) for each in variables], "In the .fll file, variable")
    yield f"Engine: {_word(system.name)}"
    for at, variable in enumerate(variables):
        is_output = at >= len(system.inputs)
        yield f"{'Output' if is_output else 'Input'}Variable: {_word(variable.name)}"
        yield from ("  enabled: true", f"  range: {number_text(*variable.range)}")
        yield f"  lock-range: {'true' if variable.clip else 'false'}"
        if is_output:
            aggregation, method = system.methods(variable)
            detail = "TakagiSugeno" if variable.is_sugeno else system.resolution
            yield f"  aggregation: {name_of(aggregation, _AGGREGATIONS, '.fll')}"
            yield f"  defuzzifier: {name_of(method, _DEFUZZIFIERS, '.fll')} {detail}"
            yield from (f"  default: {number_text(variable.default)}", "  lock-previous: false")
        require_distinct([*map(_word, variable.terms)], "In the .fll file, term")
        for name, (function, *values) in variable.terms.items():
            shape = name_of(function, _SHAPES, ".fll")
            # Each order is its own inverse.
            values = [values[at] for at in _SHAPES[shape][1]] or values
            yield f"  term: {_word(name)} {shape} {number_text(*values)}"
    yield from ("RuleBlock: rules", "  enabled: true")
    for key, table in _OPERATORS.items():
        yield f"  {key}: {name_of(getattr(system, key), table, '.fll')}"
    yield "  activation: General"
    mamdani = {each.name for each in system.outputs if not each.is_sugeno}
    for text, (condition, conclusions, weight) in zip(
        system.rules, system.parsed_rules, strict=True
    ):
        hedged = {each.variable for each in conclusions if each.hedges}
        if hedged & mamdani or any(
            each.power != 1 for each in (*propositions(condition), *conclusions)
        ):
            raise cannot_write(f"the power or the hedged conclusion in {text!r}", ".fll")
        # A rule for each conclusion keeps the hedges of one from reaching the next.
        for group in [(each,) for each in conclusions] if hedged else [conclusions]:
            rule = Rule(_renamed(condition), tuple(_renamed(each) for each in group), weight)
            yield f"  rule: {format_rule(rule)}"


def _word(name: str) -> str:
    """fuzzylite's names are identifiers."""
    word = re.sub(r"\W+", "_", name)
    return f"_{word}" if word[0].isdigit() or word.lower() in {*KEYWORDS, "seldom"} else word


def _renamed(condition: Condition) -> Any:
    if isinstance(condition, Proposition):
        term = condition.term and _word(condition.term)
        return condition._replace(variable=_word(condition.variable), term=term)
    parts = tuple(_renamed(part) for part in condition.parts)
    if condition.connective == "not":
        raise cannot_write("'not' before a condition, but only before a term", ".fll")
    return Compound(condition.connective, parts)
