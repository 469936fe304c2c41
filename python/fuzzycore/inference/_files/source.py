"""What the two file formats share: their lines, numbers and tables of names."""

import io
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from ..._utils.messages import InputError, MalformedError

T = TypeVar("T")
# The lines of one section: each key, with the number and the value of each line that has it.
Section = dict[str, list[tuple[int, str]]]


class Source:
    """A file's text. It remembers where things were read, so that an error can name the line."""

    def __init__(self, text: str) -> None:
        self.text, self.line = text, 1
        # By a rule's number, or by the names of a variable and of a term or None.
        self.places: dict[int | tuple[str, str | None], int] = {}

    def lines(self) -> Iterator[str]:
        for number, text in enumerate(io.StringIO(self.text, newline=None), 1):
            self.line = number
            yield text.strip()

    def every(self, section: Section, key: str) -> Iterator[str]:
        """Removes a key from a section, and gives its values."""
        for number, value in section.pop(key.lower(), []):
            self.line = number
            yield value

    def take(self, section: Section, key: str, default: str | None = None) -> str:
        values = list(self.every(section, key))
        if len(values) > 1 or (not values and default is None):
            raise MalformedError(f"This section needs one line {key!r}, and has {len(values)}.")
        return values[0] if values else default or ""

    def finish(self, section: Section) -> None:
        """Refuses whatever was not taken from a section."""
        for key, lines in section.items():
            self.line = lines[0][0]
            raise MalformedError(f"{key!r:.80} is not expected here, or is not supported.")

    def line_of(self, error: ValueError) -> int:
        if not isinstance(error, InputError):
            return self.line
        place: Any = error.details.get("variable"), error.details.get("term")
        return self.places.get(error.row if error.kind == "bad_rule" else place, self.line)


def numbers(text: str) -> list[float]:
    found = []
    for word in text.split():
        try:
            found.append(float(word))
        except ValueError:
            raise MalformedError(f"{word!r:.80} is not a number.") from None
    return found


def look_up(word: str, table: Mapping[str, T], kind: str) -> T:
    """The entry for a name, in any letter case."""
    for name, entry in table.items():
        if name.lower() == word.lower():
            return entry
    raise InputError(
        "unsupported",
        "The {what} {value!r:.80} is not supported.",
        "Use one of: {names}.",
        what=kind,
        value=word,
        names=", ".join(table),
    )


def name_of(entry: Any, table: Mapping[str, Any], suffix: str) -> str:
    """The first name of an entry. In a table of shapes, the function stands for its entry."""
    for name, other in table.items():
        if (other[0] if isinstance(other, tuple) else other) == entry:
            return name
    raise cannot_write(repr(entry), suffix)


def cannot_write(what: str, suffix: str) -> InputError:
    return InputError(
        "unsupported", "A {suffix} file cannot hold {what}.", what=what, suffix=suffix
    )


def number_text(*values: float) -> str:
    return " ".join(repr(float(value)).removesuffix(".0") for value in values)
