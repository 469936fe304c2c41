"""The .fis format of MATLAB's Fuzzy Logic Toolbox, with the hedges of Octave's toolkit."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from ..._utils.messages import MalformedError
from ...operators import Hamacher
from .._names import check_count
from .._rules import Compound, Proposition, Rule, format_rule, joined
from .._system import RuleSystem
from .._variable import MOST_RULES, Term, Variable
from .source import Section, Source, cannot_write, look_up, name_of, number_text, numbers

# Our function, and where the file has each of its parameters.
_SHAPES: dict[str, tuple[str, Sequence[int]]] = {
    "trimf": ("triangular", range(3)),
    "trapmf": ("trapezoidal", range(4)),
    "linsmf": ("trapezoidal", range(2)),
    "linzmf": ("trapezoidal", range(2)),
    "smf": ("s_shaped", range(2)),
    "zmf": ("z_shaped", range(2)),
    "pimf": ("pi_shaped", range(4)),
    "gaussmf": ("gaussian", (1, 0)),
    "gauss2mf": ("two_sided_gaussian", (1, 0, 3, 2)),
    "gbellmf": ("bell", (2, 0, 1)),
    "sigmf": ("sigmoid", (1, 0)),
    "dsigmf": ("sigmoid_difference", (1, 0, 3, 2)),
    "psigmf": ("sigmoid_product", (1, 0, 3, 2)),
    "constant": ("constant", range(1)),
    "linear": ("linear", ()),
}
_T_NORMS = {
    "min": "minimum",
    "prod": "product",
    "algebraic_product": "product",
    "bounded_difference": "lukasiewicz",
    "drastic_product": "drastic",
    "einstein_product": "einstein",
    "hamacher_product": Hamacher(0),
}
_CONORMS = {
    "max": "maximum",
    "probor": "probabilistic_sum",
    "algebraic_sum": "probabilistic_sum",
    **{name: name for name in ("bounded_sum", "drastic_sum", "einstein_sum")},
    "hamacher_sum": Hamacher(0).conorm,
}
_DEFUZZIFIERS = {
    "centroid": "centroid",
    "bisector": "bisector",
    "mom": "mean_of_maxima",
    "som": "smallest_of_maxima",
    "lom": "largest_of_maxima",
}
_WEIGHTED = {"wtaver": "weighted_average", "wtsum": "weighted_sum"}
_METHODS: dict[str, tuple[str, dict[str, Any]]] = {
    "AndMethod": ("conjunction", _T_NORMS),
    "OrMethod": ("disjunction", _CONORMS),
    "ImpMethod": ("implication", _T_NORMS),
    "AggMethod": ("aggregation", _CONORMS | {"sum": "sum"}),
}
# The decimals of a term's number are a hedge. Those not listed are a tenth of a power.
_HEDGES = {0: (), 5: ("somewhat",), 20: ("very",), 40: ("very", "very")}
# Octave accepts no infinite corners.
_FAR = 1e30

_TERM = re.compile(r"'([^']*)'\s*:\s*'([^']*)'\s*,\s*\[([^\]]*)\]")
_RULE = re.compile(r"([^,()]*),([^,()]*)\(([^()]*)\)\s*:\s*([12])")


def parse(source: Source) -> RuleSystem:
    sections = _sections(source)

    def section(title: str) -> Section:
        if title.lower() not in sections:
            raise MalformedError(f"The section [{title}] is missing.")
        found = sections.pop(title.lower())
        source.take(found, "[")
        return found

    head = section("System")
    name = _text(source.take(head, "Name", "")) or "system"
    kind = look_up(_text(source.take(head, "Type")), {"mamdani": 0, "sugeno": 1}, "type of system")
    options = {
        argument: look_up(_text(source.take(head, key)), table, key)
        for key, (argument, table) in _METHODS.items()
    }
    method = _text(source.take(head, "DefuzzMethod"))
    options["defuzzifier"] = look_up(method, _WEIGHTED if kind else _DEFUZZIFIERS, "DefuzzMethod")
    # MATLAB writes "max" for a Takagi-Sugeno system, but always sums.
    if kind and options["aggregation"] == "maximum":
        options["aggregation"] = "sum"
    inputs, outputs = (
        [
            _variable(source, section(f"{side}{at + 1}"))
            for at in range(_count(source, head, f"Num{side}s"))
        ]
        for side in ("Input", "Output")
    )
    # fuzzylite writes its own "extremely" where Octave writes the power 3.
    by_fuzzylite = re.match(r"\s*#Code automatically generated with fuzzylite", source.text)
    hedges = _HEDGES | ({30: ("extremely",)} if by_fuzzylite else {})
    terms = [[(each.name, list(each.terms)) for each in side] for side in (inputs, outputs)]
    body, rules = section("Rules"), list[str]()
    for line in source.every(body, ""):
        rules.append(format_rule(_rule(line, terms, hedges)))
        source.places[len(rules)] = source.line
    if _count(source, head, "NumRules") != len(rules):
        raise MalformedError(f"NumRules does not match the {len(rules):,} rules of the file.")
    source.take(head, "Version", "")
    for rest in (head, body, {f"[{title}]": lines["["] for title, lines in sections.items()}):
        source.finish(rest)
    return RuleSystem(inputs, outputs, rules, name=name, **options)


def _sections(source: Source) -> dict[str, Section]:
    """A section's title line is under the key "[", and the rules are under ""."""
    sections: dict[str, Section] = {}
    title = None
    for line in source.lines():
        if not line or line[0] in "#%":
            continue
        key, equals, value = line.partition("=")
        if line[0] == "[" and line[-1] == "]":
            title, key = line[1:-1].strip().lower(), "["
        elif title == "rules":
            key, value = "", line
        elif title is None or not equals:
            raise MalformedError(f"Expected a [section] or a key=value line, found {line!r:.80}.")
        lines = sections.setdefault(title, {}).setdefault(key.strip().lower(), [])
        lines.append((source.line, value.strip()))
    return sections


def _text(value: str) -> str:
    return value.removeprefix("'").removesuffix("'")


def _count(source: Source, section: Section, key: str) -> int:
    if not (text := source.take(section, key)).isdecimal():
        raise MalformedError(f"{key} must be a whole number, got {text!r:.80}.")
    check_count(int(text[:20]), MOST_RULES, key.removeprefix("Num"), least=int(key != "NumMFs"))
    return int(text)


def _variable(source: Source, section: Section) -> Variable:
    name = _text(source.take(section, "Name"))
    limits: Any = numbers(source.take(section, "Range").strip("[]").replace(",", " "))
    source.places[name, None] = source.line
    terms: dict[str, Term] = {}
    for at in range(1, _count(source, section, "NumMFs") + 1):
        if not (match := _TERM.fullmatch(source.take(section, f"MF{at}"))):
            raise MalformedError("A membership function must look like MF1='low':'trimf',[0 1 2].")
        # Rules refer to terms by number, so names may repeat.
        term = match[1] or f"mf{at}"
        while term in terms:
            term = f"{term}_{at}"
        terms[term] = _term(match[2], numbers(match[3].replace(",", " ")))
        source.places[name, term] = source.line
    source.finish(section)
    return Variable(name, limits, terms)


def _term(shape: str, values: list[float]) -> Term:
    function, order = look_up(shape, _SHAPES, "membership function")
    order = order or range(len(values))
    # Early versions of MATLAB pad the parameters with zeros.
    if len(values) < len(order) or any(values[len(order) :]):
        raise MalformedError(f"{shape} takes {len(order)} parameters, got {len(values)}.")
    values = [values[at] for at in order]
    if function in ("gaussian", "bell", "two_sided_gaussian"):
        # The formulas square a width, and training can leave it negative.
        values[1::2] = map(abs, values[1::2])
    before, after = (
        [side * math.inf] * 2 * (shape.lower() == name)
        for side, name in ((-1, "linzmf"), (1, "linsmf"))
    )
    return function, *before, *values, *after


def _rule(
    line: str, terms: list[list[tuple[str, list[str]]]], hedges: dict[int, tuple[str, ...]]
) -> Rule:
    if not (match := _RULE.fullmatch(line)) or len(weight := numbers(match[3])) != 1:
        raise MalformedError(f"A rule must look like '1 2, 1 (1) : 1', got {line!r:.80}.")
    sides: list[list[Any]] = [[], []]
    for side, text, variables in zip(sides, match.groups(), terms, strict=False):
        if len(codes := numbers(text)) != len(variables):
            raise MalformedError("A rule needs one number for each input and for each output.")
        for code, (variable, names) in zip(codes, variables, strict=True):
            if code == 0:
                continue
            if not 1 <= abs(code) < len(names) + 0.995:
                raise MalformedError(f"{variable!r} has no term number {code:g}.")
            index, decimals = divmod(round(abs(code) * 100), 100)
            words = ("not",) * (code < 0) + hedges.get(decimals, ())
            power = 1.0 if decimals in hedges else decimals / 10
            side.append(Proposition(variable, names[index - 1], words, power))
    if not all(sides):
        raise MalformedError("A rule must name at least one input term and one output term.")
    return Rule(joined("and" if match[4] == "1" else "or", sides[0]), tuple(sides[1]), weight[0])


def lines(system: RuleSystem) -> Iterator[str]:
    is_sugeno = system.outputs[0].is_sugeno
    aggregation, defuzzifier = system.methods(system.outputs[0])
    if any(system.methods(each) != (aggregation, defuzzifier) for each in system.outputs):
        raise cannot_write("outputs with different aggregations or defuzzifiers", ".fis")
    if is_sugeno and aggregation == "maximum":
        raise cannot_write("a Takagi-Sugeno output that is aggregated by the maximum", ".fis")
    yield from ("[System]", f"Name={_quoted(system.name)}")
    yield from (f"Type='{'sugeno' if is_sugeno else 'mamdani'}'", "Version=2.0")
    yield from (f"NumInputs={len(system.inputs)}", f"NumOutputs={len(system.outputs)}")
    yield f"NumRules={len(system.rules)}"
    options = vars(system) | {"aggregation": aggregation}
    options |= {"implication": "product"} if is_sugeno else {}
    for key, (argument, table) in _METHODS.items():
        yield f"{key}='{name_of(options[argument], table, '.fis')}'"
    yield f"DefuzzMethod='{name_of(defuzzifier, _DEFUZZIFIERS | _WEIGHTED, '.fis')}'"
    for side, variables in (("Input", system.inputs), ("Output", system.outputs)):
        for at, variable in enumerate(variables, 1):
            yield from ("", f"[{side}{at}]", *_variable_lines(variable))
    yield from ("", "[Rules]")
    inputs, outputs = (
        {each.name: {term: at for at, term in enumerate(each.terms, 1)} for each in side}
        for side in (system.inputs, system.outputs)
    )
    for text, (condition, conclusions, weight) in zip(
        system.rules, system.parsed_rules, strict=True
    ):
        connective, parts = condition if isinstance(condition, Compound) else ("and", (condition,))
        given, concluded = _codes(parts, inputs), _codes(conclusions, outputs)
        if connective == "not" or not given or not concluded:
            raise cannot_write(
                f"the rule {text!r}. Its rules join by one kind of connective, name each variable "
                "at most once, and have only the hedges not, very, somewhat and powers",
                ".fis",
            )
        yield f"{given}, {concluded} ({number_text(weight)}) : {1 + (connective == 'or')}"


def _quoted(name: str) -> str:
    if "'" in name:
        raise cannot_write(f"the apostrophe in {name!r}", ".fis")
    return f"'{name}'"


def _variable_lines(variable: Variable) -> Iterator[str]:
    if variable.clip or not math.isnan(variable.default):
        raise cannot_write(f"the clip or default setting of {variable.name!r}", ".fis")
    yield from (f"Name={_quoted(variable.name)}", f"Range=[{number_text(*variable.range)}]")
    yield f"NumMFs={len(variable.terms)}"
    for at, (name, (function, *values)) in enumerate(variable.terms.items(), 1):
        shape = name_of(function, _SHAPES, ".fis")
        if math.isinf(values[0]):
            values[:2] = -2 * _FAR, -_FAR
        if math.isinf(values[-1]):
            values[-2:] = _FAR, 2 * _FAR
        order = _SHAPES[shape][1] or range(len(values))
        text = number_text(*(value for _, value in sorted(zip(order, values, strict=True))))
        yield f"MF{at}={_quoted(name)}:'{shape}',[{text}]"


def _codes(parts: Sequence[Any], terms: dict[str, dict[str, int]]) -> str | None:
    """A number for each variable, or None if the format has none."""
    codes: dict[str, str] = {}
    for part in parts:
        if not isinstance(part, Proposition) or part.term is None or part.variable in codes:
            return None
        negated = part.hedges[:1] == ("not",)
        powers = [{"very": 2, "somewhat": 0.5}.get(word, 0) for word in part.hedges[negated:]]
        tenths = 10 * math.prod(powers, start=part.power)
        if not (0 < round(tenths) < 100 and math.isclose(tenths, round(tenths))):
            return None
        decimals = "" if tenths == 10 else f".{round(tenths):02}"
        codes[part.variable] = f"{'-' * negated}{terms[part.variable][part.term]}{decimals}"
    return " ".join(codes.get(name, "0") for name in terms)
