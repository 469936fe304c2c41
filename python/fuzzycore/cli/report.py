"""What a command found, as text for people and as JSON for scripts."""

import json
import math
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from .._utils.text import format_table, printable

WIDTH = 100
MOST_ROWS = 40
_MOST_NAMES = 30


@dataclass
class Report:
    # What `--json` prints. Arrays may be in it, and NaN becomes null.
    data: dict[str, Any] = field(default_factory=dict)
    # What was skipped or assumed, for standard error.
    notes: list[str] = field(default_factory=list)
    _blocks: list[str] = field(default_factory=list)

    def say(self, *sentences: str) -> None:
        """A paragraph, with a line for each sentence that is not empty."""
        wrap = textwrap.TextWrapper(WIDTH, subsequent_indent="  ", break_on_hyphens=False)
        if lines := [wrap.fill(printable(sentence)) for sentence in sentences if sentence]:
            self._blocks.append("\n".join(lines))

    def table(
        self,
        header: Sequence[object],
        rows: Iterable[Sequence[object]],
        count: int,
        align: str = "<",
    ) -> None:
        """The first of `count` rows. Columns that `align` has no "<" for are set to the right."""
        text = format_table(header, islice(rows, MOST_ROWS), align.ljust(len(header), ">"))
        more = f"\nand {count - MOST_ROWS:,} more; --json has all" * (count > MOST_ROWS)
        self._blocks.append(text + more)

    def show(self, *tables: str) -> None:
        """Tables that the library has laid out."""
        self._blocks += tables

    def as_text(self, written: list[str]) -> str:
        wrote = [printable(f"Wrote {listed(written)}.")] if written else []
        return "\n\n".join(self._blocks + wrote)

    def as_json(self, written: list[str], notes: list[str], warnings: list[str]) -> str:
        rest = {"written": written, "notes": notes, "warnings": warnings}
        return json.dumps(_plain(self.data | rest), allow_nan=False)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        finite = value.dtype.kind in "biuf" and np.isfinite(value).all()
        return value.tolist() if finite else _plain(value.tolist())
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def listed(names: Sequence[object], most: int = _MOST_NAMES) -> str:
    more = f" and {len(names) - most:,} more" * (len(names) > most)
    return ", ".join(map(str, names[:most])) + more


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
