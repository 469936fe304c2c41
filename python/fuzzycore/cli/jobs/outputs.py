"""--plot and --save."""

import warnings
from collections.abc import Callable
from importlib import import_module
from typing import Any

from ..._utils.extras import needs_extra
from ..._utils.messages import DataWarning
from .._progress import doing
from ..files.paths import check_extension, replacing


def check_plot(path: str | None) -> None:
    if path is not None:
        check_extension(path, "a plot", ".png", ".svg", ".pdf")
        with needs_extra("plot"):
            import_module("matplotlib")


def save_plot(path: str | None, draw: Callable[[Any], object]) -> None:
    """Draw and write the picture, if one was asked for. `draw` is given `fuzzycore.plot`."""
    if path is None:
        return
    doing(f"Drawing {path}")
    from matplotlib import pyplot

    pyplot.switch_backend("agg")  # Or it would look for a screen.
    try:
        # matplotlib warns of each letter that the font lacks, each time that it lays text out.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")
            draw(import_module("...plot", __package__))
        with warnings.catch_warnings(record=True, action="ignore") as lacking:
            warnings.filterwarnings("always", "Glyph")
            with replacing(path) as draft:
                pyplot.savefig(draft, dpi=150, bbox_inches="tight")
    finally:
        pyplot.close()
    if lacking:
        problem, remedy = "The plot's font lacks some letters.", "Set font.family in matplotlibrc."
        warnings.warn(DataWarning("missing_glyphs", problem, remedy), stacklevel=1)


def save_model(path: str, model: Any, notes: dict[str, Any]) -> None:
    """`notes` are what `apply` needs to read a new file as this one was read."""
    from ...storage import save_with_notes

    doing(f"Writing {path}")
    save_with_notes(model, path, notes)
