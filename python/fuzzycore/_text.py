"""Users' text on a terminal."""

from collections.abc import Iterable, Sequence


def printable(value: object) -> str:
    """`value` as one line that a terminal shows and does not obey."""
    text = str(value)
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def format_table(header: Sequence[object], rows: Iterable[Sequence[object]], align: str) -> str:
    """Cells in columns. `align` has a "<" or a ">" for each."""
    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    specs = [f"{side}{width}" for side, width in zip(align, widths, strict=True)]
    return "\n".join("  ".join(map(format, line, specs)).rstrip() for line in lines)
