"""Checks of the names that users give, and suggestions for misspelled ones."""

import difflib
from collections.abc import Collection
from typing import Any

from .._utils.messages import InputError
from .._utils.require import require


def check_name(name: Any, kind: str) -> str:
    is_text = isinstance(name, str) and name.strip() and name.isprintable()
    require(is_text, f"The name of a {kind}", "be printable text", name, kind="bad_name")
    return name


def check_count(count: int, most: int, things: str, least: int = 1, **fields: Any) -> None:
    rule, name = "be from {least} to {most:,}", f"The number of {things}"
    require(least <= count <= most, name, rule, count, least=least, most=most, **fields)


def nearest_name(word: object, known: Collection[Any]) -> Any:
    """The name that `word` may be a misspelling of, or None."""
    spellings = {str(name).casefold(): name for name in known}
    nearest = difflib.get_close_matches(str(word).casefold()[:200], spellings, 1)
    return spellings[nearest[0]] if nearest else None


def unknown(word: object, kind: str, known: Collection[Any], **fields: Any) -> InputError:
    """The error for a `word` that is not among the `known` names."""
    nearest = nearest_name(word, known)
    return InputError(
        "unknown_name",
        "{value!r:.80} is not {what}.",
        "Did you mean {nearest!r}?" if nearest else "Use one of: {known:.300}.",
        value=word,
        what=kind,
        nearest=nearest,
        known=", ".join(map(str, known)),
        **fields,
    )
