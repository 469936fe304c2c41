"""Errors and warnings that carry fields, so that each interface can word them its own way."""

import numbers
import string
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Self

from .text import printable

# An interface's words for terms: "m", "noise='auto'", "FuzzyCMeans", or "X[]" for an entry of X.
Glossary = Mapping[str, str]

_AMBIENT: ContextVar[Glossary] = ContextVar("glossary")


class Message(Exception):
    """The fields that fuzzycore's errors and warnings share.

    `problem` and `remedy` are templates, and must be literals: a user's text enters only as a
    field, so it is never rewritten. ``{value}`` is a field or a detail. ``{@m}`` is a term that
    another interface may have its own word for, and ``{@m:1.1}`` is that argument with a value.
    ``{entry}`` is the argument at its row and column, as in X[3, 7].

    Attributes
    ----------
    kind : str
        A short, stable name for what is wrong, such as "out_of_range".
    argument : str or None
        The argument that it concerns.
    row, column, value
        The place and the value, or None.
    remedy : str
        What to do about it, or "".
    details : dict
        Any other facts that the message names.

    Examples
    --------
    >>> error = InputError(
    ...     "out_of_range", "{argument} is {value}.", "Try {@m:1.1}.", argument="m", value=0.8
    ... )
    >>> str(error), error.worded({"m": "--fuzzifier"})
    ('m is 0.8. Try m=1.1.', '--fuzzifier is 0.8. Try --fuzzifier 1.1.')
    """

    def __init__(
        self,
        kind: str,
        problem: str,
        remedy: str = "",
        *,
        argument: str | None = None,
        row: Any = None,
        column: Any = None,
        value: Any = None,
        **details: Any,
    ) -> None:
        self.kind, self.argument, self.details = kind, argument, details
        self.row, self.column, self.value = row, column, value
        self._problem, self._remedy = problem, remedy
        self._terms = _AMBIENT.get({})
        super().__init__(self.worded({}))

    @property
    def remedy(self) -> str:
        return self.fill(self._remedy, {})

    def worded(self, glossary: Glossary, remedies: Mapping[str, str] | None = None) -> str:
        """The message in an interface's own terms, and with its own remedy for this kind."""
        remedy = (remedies or {}).get(self.kind, self._remedy)
        return f"{self.fill(self._problem, glossary)} {self.fill(remedy, glossary)}".strip(" ")

    def fill(self, template: str, glossary: Glossary) -> str:
        """`template`, with this message's fields."""
        words, fields = {**glossary, **self._terms}, self._fields
        place = fields.get("place") or [at for at in (self.row, self.column) if at is not None]
        entry = entry_name(words.get(self.argument or "", str(self.argument)), place)
        fields.setdefault("entry", words.get(f"{self.argument}[]", entry))
        return _Formatter(words).fill(template, fields | {"argument": _Term(self.argument)})

    def advising(self, remedy: str) -> Self:
        """The same message, with one more remedy."""
        remedies = f"{self._remedy} {remedy}".strip()
        return type(self)(self.kind, self._problem, remedies, **self._fields)

    def within(self, place: str, **fields: Any) -> Self:
        """The same message after `place`, a template that says where the problem arose."""
        problem = place + self._problem[0].lower() + self._problem[1:]
        return type(self)(self.kind, problem, self._remedy, **self._fields | fields)

    @property
    def _fields(self) -> dict[str, Any]:
        place = {"argument": self.argument, "row": self.row, "column": self.column}
        return {**place, "value": self.value, **self.details}

    def __reduce__(self) -> tuple[Any, ...]:
        # Dask and joblib send errors between processes.
        return type(self).__new__, (type(self), *self.args), vars(self)


class InputError(Message, ValueError):
    """An argument or a value in the data cannot be used."""

    __module__ = "fuzzycore.exceptions"


class InputTypeError(Message, TypeError):
    """An argument is of a type that cannot be used."""

    __module__ = "fuzzycore.exceptions"


class DataWarning(Message, UserWarning):
    """The data can be used, but may not mean what they seem to."""

    __module__ = "fuzzycore.exceptions"


class OutOfMemoryError(Message, MemoryError):
    """A result would not fit in this machine's memory."""

    __module__ = "fuzzycore.exceptions"


class MalformedError(ValueError):
    """What is wrong with a part of a file or a rule. The reader turns it into an `InputError`
    that says where, so users never meet it."""


class Note(str):
    """A remark that a result keeps. It is text, and has its fields in `message`."""

    message: Message

    def __new__(cls, kind: str, problem: str, remedy: str = "", **fields: Any) -> Self:
        return cls.of(Message(kind, problem, remedy, **fields))

    @classmethod
    def of(cls, message: Message) -> Self:
        note = super().__new__(cls, message)
        note.message = message
        return note

    def __reduce__(self) -> tuple[Any, ...]:
        return self.of, (self.message,)


@contextmanager
def worded_as(glossary: Glossary) -> Iterator[None]:
    """Messages made inside the block keep these terms.

    Unlike catching and repeating warnings, this does not affect other threads.
    """
    token = _AMBIENT.set(glossary)
    try:
        yield
    finally:
        _AMBIENT.reset(token)


@contextmanager
def located(place: str, **fields: Any) -> Iterator[None]:
    """An error in the block is raised `within` this place."""
    try:
        yield
    except Message as error:
        raise error.within(place, **fields) from None


def entry_name(name: str, place: Any) -> str:
    return f"{name}[{', '.join(map(str, place))}]" if place else name


class _Term(str):
    """A word that a glossary may replace."""


class _Formatter(string.Formatter):
    def __init__(self, glossary: Glossary) -> None:
        self.glossary = glossary

    def fill(self, template: str, fields: Mapping[str, Any]) -> str:
        text = ""
        for literal, name, spec, conversion in self.parse(template):
            text += literal
            if name is not None:
                value = self.convert_field(self.get_field(name, (), fields)[0], conversion)
                shown = self.format_field(value, self.vformat(spec or "", (), fields))
                is_ours = isinstance(value, _Term) and value in self.glossary
                if is_ours and (not text or text.endswith(". ")):
                    shown = shown[:1].upper() + shown[1:]
                text += shown
        return text

    def convert_field(self, value: Any, conversion: str | None) -> Any:
        # The repr of a numpy number names its type.
        is_number = conversion == "r" and isinstance(value, numbers.Number)
        return super().convert_field(value, "s" if is_number else conversion)

    def get_field(self, field_name: str, args: Any, kwargs: Any) -> Any:
        if field_name.startswith("@"):
            return _Term(field_name[1:]), field_name
        return super().get_field(field_name, args, kwargs)

    def format_field(self, value: Any, format_spec: str) -> str:
        if not isinstance(value, _Term):
            # str() prints a float32 with its own few digits, and format() does not.
            if isinstance(value, numbers.Real) and value != value:
                return "NaN"
            return printable(format(value, format_spec) if format_spec else value)
        if not format_spec:
            return self.glossary.get(value, str(value))
        setting = f"{value!s}={format_spec}"
        if value in self.glossary:
            option = f"{self.glossary[value]} {format_spec.strip(chr(39))}"
            return self.glossary.get(setting, option)
        return self.glossary.get(setting, setting)
