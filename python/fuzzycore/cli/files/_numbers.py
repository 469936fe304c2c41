"""Numbers and missing values, as people write them. The patterns suit both `re` and polars."""

import re
from collections import Counter

import polars as pl

# In lower case. The second group can be a category, so it is missing only among numbers.
MISSING = ["", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "null", "?", "\\n", "missing"]
MISSING += [".", "..", "...", "-", "--", "–", "—"]
MISSING_NUMBER = [*MISSING, "none", "nil", "-nan", "n.d.", "k.a.", "#nv"]

_GAPS = " \u00a0\u202f\u2009'\u2019"
_UNITS = "%$€£¥"
_CELLS_FOR_UNIT = 50
_OTHER = {".": ",", ",": "."}


def _pattern(mark: str) -> str:
    group = f"[{_OTHER[mark]}{_GAPS}]"
    whole = f"(?:[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+|[0-9]+)"
    return f"[-+−]?(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?"


NUMBER = {mark: f"^{_pattern(mark)}$" for mark in ".,"}
# What is surely meant as a number, readable or not: 1,5 and $1.5, but also (1.5), 1.5- and <1.5.
NUMBER_LIKE = rf"^[-(<>~{_UNITS} ]*(?:{_pattern('.')}|{_pattern(',')})[-){_UNITS}{_GAPS}]*$"
# A decimal fraction to some, and thousands to others.
AMBIGUOUS = r"^[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}$"
# 4.6 cm, 12kg, 20 °C, 3 mg/dL. Not 3rd, 5 pm or seat 12A.
_MEASURE = re.compile(
    rf"\s*'?([-+−]?[0-9.,][0-9.,{_GAPS}]*(?<=[0-9]))(?!\s*(?i:st|nd|rd|th|[ap]\.?m\.?)\s*$|[^\W\dmgshl]\s*$)"
    r"\s*((?:°|[^\W\d_])(?:[^\W\d_]|[/°·.])*[23]?)\s*"
)


def bare(text: pl.Series) -> pl.Series:
    return text.str.replace(rf"\s*[{_UNITS}]\s*", "").str.strip_chars()


def votes(text: pl.Series) -> dict[str, int]:
    """For each decimal mark, how many `bare` cells are numbers only with that mark."""
    point, comma = (text.str.contains(NUMBER[mark]) for mark in ".,")
    return {".": int((point & ~comma).sum()), ",": int((comma & ~point).sum())}


def written_unit(text: pl.Series) -> str | None:
    """The unit, such as "cm", after most of a column's first numbers, if they differ."""
    cells = text.drop_nulls().head(_CELLS_FOR_UNIT).to_list()
    found = list(filter(None, map(_MEASURE.fullmatch, cells)))
    if len({match[1] for match in found}) < 2:
        return None
    [(unit, count)] = Counter(match[2] for match in found).most_common(1)
    filled = sum(cell.strip().lower() not in MISSING_NUMBER for cell in cells)
    return unit if 2 * count > filled else None


def without_unit(text: pl.Series, unit: str) -> pl.Series:
    # 1 year may stand among 2 years, but m is no singular of ms.
    plural = "?" * (len(unit) > 3 and unit.endswith("s"))
    # Our own CSV has an apostrophe before -3 °C, which a spreadsheet would run.
    text = text.str.strip_prefix("'")
    return text.str.replace(rf"([0-9])\s*{pl.escape_regex(unit)}{plural}\s*$", "${1}")


def parse(text: pl.Series, mark: str) -> pl.Series:
    """A column as floats, null where it has no number."""
    # A currency or percent sign counts if most cells have it. On a few, it is a slip of the hand.
    first = text.filter(text.str.contains("[0-9]")).head(1000)
    sign = next(
        (s for s in _UNITS if 2 * first.str.contains(s, literal=True).sum() > len(first)), ""
    )
    digits = (
        text.str.replace(sign, "", literal=True).str.replace(r"^\s*-\s+", "-") if sign else text
    )
    digits = digits.str.strip_chars()
    marks = {gap: "" for gap in _OTHER[mark] + _GAPS} | {mark: ".", "−": "-"}
    numbers = digits.str.replace_many(marks).cast(pl.Float64, strict=False)
    valid = digits.str.contains(NUMBER[mark])
    if sign == "%":  # 5 among percentages could be 5% or 500%.
        numbers, valid = numbers / 100, valid & text.str.contains("%")
    return numbers.set(~valid.fill_null(False), None)
