"""Numbers and missing values, as people write them. The patterns suit both `re` and polars."""

import re
from collections import Counter

import polars as pl

from .paths import FileError

# In lower case. The second group can be a category, so it is missing only among numbers.
MISSING = ["", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "null", "?", "\\n", "missing"]
MISSING += [".", "..", "...", "-", "--", "–", "—"]
MISSING_NUMBER = [*MISSING, "none", "nil", "-nan", "n.d.", "k.a.", "#nv"]

_GAPS = " \u00a0\u202f\u2009'\u2019"
_SIGNS = "%$€£¥"
_OTHER = {".": ",", ",": "."}


def _pattern(mark: str) -> str:
    group = f"[{_OTHER[mark]}{_GAPS}]"
    whole = f"(?:[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+|[0-9]+)"
    return f"[-+−]?(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?"


NUMBER = {mark: f"^{_pattern(mark)}$" for mark in ".,"}
# What is surely meant as a number, readable or not: 1,5 and $1.5, but also (1.5), 1.5- and <1.5.
NUMBER_LIKE = rf"^[-(<>~{_SIGNS} ]*(?:{_pattern('.')}|{_pattern(',')})[-){_SIGNS}{_GAPS}]*$"
# 4.6 cm, 12kg, 20 °C, 3 mg/dL. Not 3rd, 5 pm or seat 12A.
_MEASURE = re.compile(
    rf"\s*'?([-+−]?[0-9.,][0-9.,{_GAPS}]*(?<=[0-9]))(?!\s*(?i:st|nd|rd|th|[ap]\.?m\.?)\s*$|[^\W\dmgshl]\s*$)"
    r"\s*((?:°|[^\W\d_])(?:[^\W\d_]|[/°·.])*[23]?)\s*"
)


def find_mark(source: str, cells: pl.DataFrame, point_is_usual: bool = True) -> str:
    """The decimal mark that most numbers show. If only the likes of 1,234 do, the user must say."""
    for count in 20_000 // (cells.width + 1) + 1, None:
        columns = cells[:count].select(pl.col(pl.String))
        text = pl.concat([pl.Series(dtype=pl.String), *columns], rechunk=True)
        text = bare(text.filter(text.str.contains("[.,][0-9]")))
        point, comma = (text.str.contains(NUMBER[mark]) for mark in ".,")
        open_cases = text.filter(point & comma & (text.str.contains(",") | (not point_is_usual)))
        if (point ^ comma).any():
            # One slip of a comma must not turn every 1.234 into thousands.
            return "." if point.sum() - len(open_cases) >= (comma & ~point).sum() else ","
    if len(open_cases):
        problem = "{value!r} has a decimal or a thousands mark. Give --decimal . or --decimal ,"
        raise FileError(source, "ambiguous_number", problem, value=open_cases[0])
    return "."


def bare(text: pl.Series) -> pl.Series:
    """Without a sign or unit."""
    text = text.str.replace_all(rf"[{_SIGNS}]|[°\pL][\pL/°·²³]*\s*$", "")
    return text.str.strip_chars().str.strip_prefix("'")


def written_unit(text: pl.Series) -> str | None:
    """The unit, such as "cm", after most of a column's first numbers, if they differ."""
    cells = [x for x in text.drop_nulls().head(50) if x.strip().lower() not in MISSING_NUMBER]
    found = list(filter(None, map(_MEASURE.fullmatch, cells)))
    usual = [unit for unit, n in Counter(x[2] for x in found).items() if 2 * n > len(cells)]
    return usual[0] if usual and len({match[1] for match in found}) > 1 else None


def parse(text: pl.Series, mark: str) -> pl.Series:
    """A column as floats, null where it has no number."""
    # Most cells need only a cast, which is many times quicker than the full grammar.
    plain = text if mark == "." else text.str.replace_many({".": "_", ",": "."})
    numbers = plain.cast(pl.Float64, strict=False)
    if numbers.null_count() == text.null_count():
        return numbers
    # A currency or percent sign counts if most cells have it. On a few, it is a slip of the hand.
    first = [cell for cell in text.drop_nulls().head(1000) if re.search("[0-9]", cell)]
    sign = next((x for x in _SIGNS if 2 * sum(x in cell for cell in first) > len(first)), "")
    places = (numbers.is_null() & text.str.contains("%" if sign == "%" else "[0-9]")).arg_true()
    digits = text[places].str.replace(sign, "", literal=True).str.replace(r"^\s*-\s+", "-")
    if unit := written_unit(text):
        # 1 year may stand among 2 years, but m is no singular of ms. Our own CSV has '-3 °C.
        unit = pl.escape_regex(unit) + "?" * (len(unit) > 3 and unit.endswith("s"))
        digits = digits.str.replace_all(rf"^'|([0-9])\s*{unit}\s*$", "${1}")
    digits = digits.str.strip_chars()
    marks = {gap: "" for gap in _OTHER[mark] + _GAPS} | {mark: ".", "−": "-"}
    found = digits.str.replace_many(marks).cast(pl.Float64, strict=False)
    found = found.set(~digits.str.contains(NUMBER[mark]), None)
    if sign == "%":  # 5 among percentages could be 5% or 500%.
        numbers, found = numbers.clear(len(numbers)), found / 100
    return numbers.scatter(places, found)
