"""Options that list a value for each criterion, term or band."""

import re
from collections.abc import Sequence

from ..._utils.messages import InputError
from ..files.table import find_name
from ..report import listed


def items(typed: str) -> list[str]:
    """Split at the commas, or else the semicolons, that are outside brackets."""
    outside = r"(?![^(\[]*[)\]])"
    if re.search(";" + outside, typed):
        parts = re.split(";" + outside, typed)
        return [re.sub(r"(?<=\d),(?=\d)" + outside, ".", part).strip() for part in parts]
    return [part.strip() for part in re.split("," + outside, typed)]


def named(typed: str | None, option: str) -> dict[str, str] | None:
    if typed is None:
        return None
    pairs = [item.rpartition("=") for item in items(typed)]
    values = {name.strip(): value.strip() for name, _, value in pairs}
    if len(values) < len(pairs) or not all(values) or not all(values.values()):
        raise wrong_option(option, typed, "must list name=value, with each name once")
    return values


def by_criterion(
    typed: str, option: str, source: str, criteria: Sequence[str], partial: bool = False
) -> dict[str, str]:
    """From a list in the order of the criteria, or one by their names.

    If `partial`, names may be left out, and a single value is for all criteria.
    """
    if "=" in typed:
        given = named(typed, option) or {}
        values = {find_name(source, name, criteria): value for name, value in given.items()}
        fits = len(given) == len(values) and (partial or len(values) == len(criteria))
    else:
        parts = items(typed)
        parts *= len(criteria) if partial and len(parts) == 1 else 1
        values, fits = dict(zip(criteria, parts, strict=False)), len(parts) == len(criteria)
    if not fits:
        raise wrong_option(option, typed, f"needs one value for each of {listed(criteria)}")
    return values


def number(text: str, option: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise wrong_option(option, text, "takes numbers") from None


def numbers(typed: str | None, option: str) -> list[float] | None:
    return None if typed is None else [number(item, option) for item in items(typed)]


def wrong_option(option: str, typed: str, rule: str) -> InputError:
    problem = "{argument} {rule}; got {value!r}."
    return InputError("wrong_option", problem, argument=option, rule=rule, value=typed)
