"""The text of rules, and their parsed form."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from .._utils.messages import InputError, MalformedError
from ._names import unknown
from ._variable import Variable

# Each hedge's function in `sets`, and its parameters.
HEDGES = {
    "not": ("complement", ()),
    "very": ("hedge", (2.0,)),
    "somewhat": ("hedge", (0.5,)),
    "extremely": ("intensify", ()),
}
_STRUCTURE = {"if", "then", "is", "and", "or", "with", "(", ")", "^"}
KEYWORDS = {*_STRUCTURE, *HEDGES, "any"}
MOST_NESTING, LONGEST_RULE = 32, 100_000

_PLAIN = r"""[^\s()^"'][^\s()^]*"""
_TOKEN = re.compile(rf""""(?:[^"]|"")*"|'[^']*'|{_PLAIN}|\S""")


class Proposition(NamedTuple):
    """A variable is a term, or anything if `term` is None. The last hedge applies first."""

    variable: str
    term: str | None
    hedges: tuple[str, ...] = ()
    power: float = 1.0

    def functions(self) -> list[tuple[str, tuple[float, ...]]]:
        """The functions of `sets` that modify the term's degree, in order."""
        powers = [("hedge", (self.power,))] * (self.power != 1)
        return [*powers, *(HEDGES[hedge] for hedge in reversed(self.hedges))]


class Compound(NamedTuple):
    """The "and" or the "or" of several conditions, or the "not" of one."""

    connective: str
    parts: tuple["Condition", ...]


Condition = Proposition | Compound


class Rule(NamedTuple):
    condition: Condition
    conclusions: tuple[Proposition, ...]
    weight: float = 1.0


def propositions(condition: Condition) -> Iterator[Proposition]:
    if isinstance(condition, Proposition):
        yield condition
    else:
        for part in condition.parts:
            yield from propositions(part)


def joined(connective: str, parts: list[Condition]) -> Condition:
    return parts[0] if len(parts) == 1 else Compound(connective, tuple(parts))


def format_rule(rule: Rule) -> str:
    conclusions = " and ".join(map(_format, rule.conclusions))
    weight = f" with {rule.weight!r}" if rule.weight != 1 else ""
    return f"if {_format(rule.condition)} then {conclusions}{weight}"


def _format(condition: Condition) -> str:
    if isinstance(condition, Proposition):
        variable, term, hedges, power = condition
        words = " ".join([*hedges, "any" if term is None else _quoted(term)])
        return f"{_quoted(variable)} is {words}" + (f"^{power:g}" if power != 1 else "")
    parts = [
        f"({_format(part)})" if isinstance(part, Compound) else _format(part)
        for part in condition.parts
    ]
    return f"not {parts[0]}" if len(parts) == 1 else f" {condition.connective} ".join(parts)


def _quoted(name: str) -> str:
    plain = re.fullmatch(_PLAIN, name) and name.lower() not in KEYWORDS
    return name if plain else '"' + name.replace('"', '""') + '"'


def parse_rule(
    text: str, inputs: Mapping[str, Variable], outputs: Mapping[str, Variable], number: int
) -> Rule:
    """`number` counts from 1, for the error message."""
    try:
        if not isinstance(text, str) or len(text) > LONGEST_RULE:
            raise MalformedError(f"A rule must be text of at most {LONGEST_RULE:,} characters.")
        return _Parser(text, inputs, outputs).rule()
    except ValueError as error:
        raise InputError(
            "bad_rule",
            "Rule {row}, {text!r:.200}: {reason}",
            argument="rules",
            row=number,
            value=getattr(error, "value", None),
            text=text,
            reason=str(error),
        ) from None


class _Parser:
    """Recursive descent: "not" binds more tightly than "and", and "and" more than "or"."""

    def __init__(
        self, text: str, inputs: Mapping[str, Variable], outputs: Mapping[str, Variable]
    ) -> None:
        self.inputs, self.outputs = inputs, outputs
        # A stack, with the empty token for the end.
        self.tokens = ["", *reversed(_TOKEN.findall(text))]

    def rule(self) -> Rule:
        self.expect("if")
        condition = self.condition(0)
        self.expect("then")
        conclusions = [self.proposition(self.outputs, "an output")]
        while self.accept("and"):
            conclusions.append(self.proposition(self.outputs, "an output"))
        weight = self.number("a weight from 0 to 1", 0, 1) if self.accept("with") else 1.0
        if self.tokens[-1]:
            raise self.unexpected("the end of the rule")
        return Rule(condition, tuple(conclusions), weight)

    def condition(self, depth: int) -> Condition:
        alternatives = [[self.factor(depth)]]
        while (word := self.tokens[-1].lower()) in ("and", "or"):
            self.tokens.pop()
            alternatives += [[]] * (word == "or")
            alternatives[-1].append(self.factor(depth))
        return joined("or", [joined("and", parts) for parts in alternatives])

    def factor(self, depth: int) -> Condition:
        if depth > MOST_NESTING:
            raise MalformedError(f"Conditions may be nested at most {MOST_NESTING} deep.")
        if self.accept("not"):
            return Compound("not", (self.factor(depth + 1),))
        if self.accept("("):
            inner = self.condition(depth + 1)
            self.expect(")")
            return inner
        return self.proposition(self.inputs, "an input")

    def proposition(self, variables: Mapping[str, Variable], role: str) -> Proposition:
        words = self.phrase(role)
        if (name := _name(words)) not in variables:
            if _name(words[:1]) in variables:
                raise MalformedError(f"Expected 'is' after {words[0]!r}, found {words[1]!r:.80}.")
            raise unknown(name, role, variables)
        self.expect("is")
        terms, words = variables[name].terms, self.phrase("a term")
        # A term called "very low" comes before the hedge "very" on the term "low".
        hedges: list[str] = []
        while words[1:] and words[0].lower() in HEDGES:
            if words[-1][0] not in "\"'" and _name(words) in terms:
                break
            hedges.append(words.pop(0).lower())
            if len(hedges) > MOST_NESTING:
                raise MalformedError(f"A term may have at most {MOST_NESTING} hedges.")
        term: str | None = _name(words)
        if words == ["any"] and term not in terms and variables is self.inputs:
            term = None
        elif term not in terms:
            raise unknown(term, f"a term of {name!r}", terms)
        power = self.number("a power from 0.01 to 100", 0.01, 100) if self.accept("^") else 1.0
        return Proposition(name, term, tuple(hedges), power)

    def phrase(self, expected: str) -> list[str]:
        words = []
        while self.tokens[-1] and self.tokens[-1].lower() not in _STRUCTURE:
            words.append(self.tokens.pop())
        if not words:
            raise self.unexpected(expected)
        if {'"', "'"} & set(words):
            raise MalformedError("A quotation mark is not closed.")
        return words

    def number(self, expected: str, low: float, high: float) -> float:
        token = self.tokens[-1]
        if not (
            re.fullmatch(r"(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", token)
            and low <= float(token) <= high
        ):
            raise self.unexpected(expected)
        return float(self.tokens.pop())

    def accept(self, keyword: str) -> bool:
        return self.tokens[-1].lower() == keyword and bool(self.tokens.pop())

    def expect(self, keyword: str) -> None:
        if not self.accept(keyword):
            raise self.unexpected(repr(keyword))

    def unexpected(self, expected: str) -> InputError:
        found = self.tokens[-1]
        problem = (
            "Expected {what}, found {value!r:.80}." if found else "Expected {what} at the end."
        )
        return InputError("syntax", problem, what=expected, value=found)


def _name(words: list[str]) -> str:
    return " ".join(
        word[1:-1].replace(word[0] * 2, word[0]) if word[0] in "\"'" else word for word in words
    )
