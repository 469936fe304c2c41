"""Weka's ARFF, through liac-arff."""

import re
from collections.abc import Iterator
from typing import Any

import polars as pl

from .paths import CELL_BYTES, FileError, check_expansion
from .table import Table

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""


def read_arff(source: str, text: str) -> Table:
    import arff

    names, kinds, numbers = [], [], []

    def lines() -> Iterator[str]:
        """Without what Weka takes and the library does not: comments after values, dates, and
        spaces for commas. Numbers are declared as text, so that their digits are kept."""
        for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
            words = re.findall(rf"({_QUOTED}|[{{}}]|[^\s,{{}}%]+)|%.*", line)
            first, *rest = list(filter(None, words)) or [""]
            if first.lower() == "@attribute" and len(rest) > 1:
                names.append(re.sub(r"\\(.)", r"\1", re.sub(r"^(['\"])(.*)\1$", r"\2", rest[0])))
                kinds.append(rest[1].lower() in ("numeric", "real", "integer"))
                values = "{" + ",".join(rest[2:-1]) + "}" if rest[1] == "{" else "string"
                yield f"{first} {number} {values}"
            elif first.lower() in ("", "@relation", "@data"):
                yield first and f"{first} table"
            else:
                numbers.append(number)
                check_expansion(source, CELL_BYTES * len(numbers) * len(names), len(text))
                yield line[: line.rfind("}") + 1] if first == "{" else ",".join([first, *rest])

    try:
        rows: Any = arff.load(lines())["data"]
    except (arff.ArffException, ValueError) as error:
        raise FileError(source, "damaged", "it is not valid ARFF. {reason}", reason=error) from None
    cells = pl.DataFrame(rows, {str(at): pl.String for at in range(len(names))}, orient="row")
    table = Table(source, names, cells, pl.Series(numbers), mark=".", missing=["NaN"])
    table.declared = {
        n: "number" if k else "nominal" for n, k in zip(table.names, kinds, strict=True)
    }
    return table
