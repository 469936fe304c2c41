"""`fuzzycore apply`."""

from ....storage import load_with_notes
from ..._progress import doing
from ...commands.applying import Apply
from ...files.paths import FileError
from ...report import Report, listed

_FOR_IMAGES = "memberships", "mask", "series", "plot"
_FOR_TABLES = "ignore", "sheet", "header_row", "separator", "decimal", "missing", "encoding"


def run(options: Apply, report: Report) -> None:
    doing(f"Reading {options.model}")
    model, notes = load_with_notes(options.model)
    for_images = hasattr(model, "with_bands_last")
    if not (for_images or hasattr(model, "predict")):
        problem = "it holds a {value}, which cannot label new rows."
        raise FileError(options.model, "wrong_model", problem, value=type(model).__name__)

    unsuited = _FOR_TABLES if for_images else _FOR_IMAGES
    given = [f"--{one.replace('_', '-')}" for one in unsuited if getattr(options, one) is not None]
    if given or (len(options.files) > 1 and not for_images):
        kind, extra = "images" if for_images else "tables", listed(given) or "more than one file"
        problem = "it is a model for {inputs}, and cannot take {value}."
        raise FileError(options.model, "wrong_model", problem, inputs=kind, value=extra)
    # Each kind needs libraries of its own.
    if for_images:
        from ._image import label_image

        label_image(model, notes, options, report)
    else:
        from ._table import label_table

        label_table(model, notes, options, report)
