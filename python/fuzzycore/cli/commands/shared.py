"""How options are declared, and those that several commands have."""

from dataclasses import MISSING, dataclass, field, fields
from typing import Any, Literal

_Separator = Literal[",", ";", "|", "tab", "\t", "\\t", " ", ":", "~", "^"]


def option(metavar: str | None, help: str, default: Any = None, **rules: Any) -> Any:
    """`rules` are typer's, a `short` name, and a file's `role`: "input" or "output"."""
    return field(default=default, metadata={"metavar": metavar, "help": help, **rules})


def flag(help: str) -> Any:
    return option(None, help, False)


def argument(metavar: str, help: str) -> Any:
    return option(metavar, help, MISSING, role="input", positional=True)


def output_file(help: str) -> Any:
    return option("FILE", help, role="output")


def plot_file(what: str) -> Any:
    return output_file(f"Draw {what}, as .png, .svg or .pdf.")


@dataclass(kw_only=True)
class Command:
    json: bool = flag("Print the result as JSON.")

    def paths(self, role: str) -> list[str]:
        """The files that were given as inputs, or as outputs."""
        given = (getattr(self, x.name) for x in fields(self) if x.metadata.get("role") == role)
        lists = ([paths] if isinstance(paths, str) else paths or [] for paths in given)
        return [path for paths in lists for path in paths]


@dataclass(kw_only=True)
class Seeded:
    seed: int = option("S", "The same seed gives the same result.", 0, min=0, max=2**32 - 1)


@dataclass(kw_only=True)
class Saving:
    save: str | None = output_file("Keep the model, for 'fuzzycore apply'.")


@dataclass(kw_only=True)
class Reading(Command):
    """A command that reads tables. What is not given is found from the file."""

    sheet: str | None = option("NAME", "The workbook's sheet, by name or number.")
    header_row: int | None = option("N", "The row with the columns' names, or 0 for none.", min=0)
    separator: _Separator | None = option("MARK", "Between cells: ',' ';' '|' or tab.")
    decimal: Literal[".", ","] | None = option("MARK", "The decimal mark: '.' or ','.")
    missing: list[str] | None = option(
        "LIST", "What stands for a missing value, such as 'NA,-999'; '' for nothing."
    )
    encoding: str | None = option("NAME", "Of a text file, such as cp1251.")


@dataclass(kw_only=True)
class Ignoring(Reading):
    ignore: list[str] | None = option(
        "COLUMN", "Leave this column out. Repeat the option, or list columns with commas."
    )


@dataclass(kw_only=True)
class Learning(Seeded, Ignoring):
    """A command that learns from the columns of a table."""

    table: str = argument("TABLE", "A CSV, TSV, workbook, Parquet or ARFF file.")
    nominal: list[str] | None = option(
        "COLUMN", "Take this column's numbers as codes of categories."
    )
    use: list[str] | None = option(
        "COLUMN", "Keep this column, though it looks like an ID or a label."
    )
