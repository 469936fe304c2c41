"""Users' names on a figure, shown as they are written."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from .._utils.checks import is_frame
from .._utils.require import require, require_at_most, require_type
from .._utils.text import printable

# Text properties under which neither mathtext nor TeX reads a name.
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}
# The most classes that a legend lists.
MOST_LISTED = 20
_LONGEST, _EMS_A_LETTER = 32, 0.62
_LEGEND_ROWS = 23


def short(name: object, longest: int = _LONGEST) -> str:
    """One line, cut in the middle, as names in a series tend to differ at their ends."""
    whole = printable(name)
    for length in range(min(len(whole), longest), 3, -1):
        tail = length // 3
        text = whole if length == len(whole) else f"{whole[: length - tail - 1]}…{whole[-tail:]}"
        # Wide letters, such as capitals, use up the room sooner.
        if length <= longest / 2 or _ems(text) <= _EMS_A_LETTER * longest:
            return text
    return whole


def _ems(text: str) -> float:
    font = FontProperties(size=10)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / 10


def as_names(names: Any, count: int, argument: str, things: str) -> list[Any]:
    require_type(
        np.iterable(names) and not isinstance(names, str), argument, "be a sequence of names", names
    )
    listed, rule = list(names), "name the {count:,} {things}"
    require(len(listed) == count, argument, rule, len(listed), count=count, things=things)
    return listed


def as_class_names(names: Any, count: int, argument: str, things: str) -> list[str]:
    require_at_most(count, MOST_LISTED, argument, f"{things} for a legend", "Leave out {argument}.")
    return [short(name, 24) for name in as_names(names, count, argument, things)]


def frame_columns(table: Any) -> list[Any] | None:
    if not is_frame(table):
        return None
    import narwhals as nw

    # narwhals refuses the repeated names that pandas allows.
    pandas = nw.dependencies.is_pandas_dataframe(table)
    return list(table.columns if pandas else nw.from_native(table).columns)


def name_ticks(
    axis: Axis, names: Sequence[object], most: int, room: int = 0, places: Any = None
) -> None:
    """Label the ticks at `places`, or at 0, 1, 2 and so on; of too many, those far enough apart.

    On an x axis they stand upright unless they fit, side by side, in `room` characters.
    """
    places = np.arange(len(names)) if places is None else places
    span, shown = float(places[-1] - places[0]), [0]
    least = span / max(most - 1, 0.5) * (1 - 1e-9)
    while span and (at := int(np.searchsorted(places, places[shown[-1]] + least))) < len(places):
        shown.append(at)
    across = axis is axis.axes.xaxis
    texts = [short(names[at], 20 if across else _LONGEST) for at in shown]
    slots = 1 + span / np.diff(places[shown].astype(float)).min(initial=span or 1)
    upright = across and (max(map(len, texts)) + 1) * slots > room
    axis.set_ticks(places[shown], texts, rotation=90 * upright, **LITERAL)


def side_legend(ax: Axes, entries: Sequence[tuple[Artist, str]], title: str | None = None) -> None:
    """A legend to the right of the axes, where it hides nothing."""
    legend = ax.legend(
        [handle for handle, _ in entries],
        # Before matplotlib 3.10, a label that starts with an underscore drops its entry.
        ["entry"] * len(entries),
        title=title,
        loc="upper left",
        bbox_to_anchor=(1.01, 1),
        borderaxespad=0,
        ncols=math.ceil(len(entries) / _LEGEND_ROWS),
        alignment="left",
        fontsize="small",
        title_fontsize="small",
        frameon=False,
    )
    for text, (_, label) in zip(legend.get_texts(), entries, strict=True):
        text.set(text=label, **LITERAL)


def note(ax: Axes, *remarks: str) -> None:
    """Say above the axes what the picture leaves out. The middle title stays the user's."""
    if text := "; ".join(filter(None, remarks)):
        ax.set_title(text, loc="right", fontsize="small", color="0.3")


def note_top(ax: Axes, shown: int, count: int) -> None:
    note(ax, f"top {shown} of {count:,}" * (shown < count))


def write_in_cell(ax: Axes, row: int, column: int, text: str, shade: float) -> None:
    """Text on a cell of a matrix whose `shade` runs from 0, which is pale, to 1."""
    ink = "white" if shade > 0.55 else "black"
    ax.text(column, row, text, ha="center", va="center", color=ink, size="small")


def write_at_edge(ax: Axes, row: int, text: str) -> None:
    """Text to the right of the axes, level with a row."""
    place: Any = {"xycoords": ax.get_yaxis_transform(), "textcoords": "offset points"}
    ax.annotate(text, (1, row), (8, 0), va="center", **place, **LITERAL)
