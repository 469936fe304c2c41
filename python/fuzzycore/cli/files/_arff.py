"""Weka's ARFF, through liac-arff."""

import re

import arff
import polars as pl

from .paths import CELL_BYTES, check_expansion, unpacking
from .table import Table

# A quoted value, a list in braces, or a word; or else a comment, which is not captured.
_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_WORD = re.compile(rf"({_QUOTED}|{{(?:{_QUOTED}|[^}}])*+}}|[^\s,{{%]+)|%.*")


def read_arff(source: str, text: str) -> Table:
    """The library takes no comments after values and no dates, and rounds numbers. So it gets
    each line's words alone, with every column declared as text unless it lists its values."""
    lines, names, kinds, rows = [], [], {}, []
    for number, line in enumerate(text.split("\n"), 1):
        first, *rest = list(filter(None, _WORD.findall(line))) or [""]
        if first.lower() == "@attribute" and len(rest) > 1:
            names.append(re.sub(r"^['\"]|['\"]$|\\(.)", r"\1", rest[0]))
            is_number = rest[1].lower() in ("numeric", "real", "integer")
            kinds[str(number)] = pl.String() if is_number else pl.Categorical()
            lines.append(f"{first} {number} {rest[1] if rest[1][0] == '{' else 'string'}")
        elif first.lower() in ("", "@relation", "@data"):
            lines.append(first and f"{first} table")
        else:
            lines.append(",".join([first, *rest]))
            rows.append(number)
    check_expansion(source, CELL_BYTES * len(rows) * len(names), len(text))
    with unpacking(source, "valid ARFF"):
        cells = pl.DataFrame(arff.load(lines)["data"], kinds, orient="row")
    return Table(source, names, cells, pl.Series(rows), missing=["NaN"])
