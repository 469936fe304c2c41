"""A fit speaks of X and its rows, which whoever gave an image never saw."""

from collections.abc import Iterator
from contextlib import contextmanager

from .._utils.messages import InputError, worded_as
from ._palette import Palette
from ._pixels import Pixels
from ._statistics import NODATA_REMEDY, literal

_TERMS = {"X": "the image", "row": "value", "rows": "values", "columns": "bands"}


@contextmanager
def in_image_terms(palette: Palette, pixels: Pixels) -> Iterator[None]:
    """Around a fit to the rows of `palette`."""
    try:
        with worded_as(_TERMS):
            yield
    except InputError as error:
        if error.kind != "too_far":
            raise
        found = palette.codes == error.row
        value = pixels.values[found.argmax(), error.column]
        raise InputError(
            "pixel_too_far",
            "Pixel {place} of the image is {value}, too far from the other values for {dtype} to "
            "tell them apart.",
            NODATA_REMEDY,
            argument="image",
            place=pixels.first(found),
            value=value,
            literal=literal(value),
            dtype=pixels.precision,
        ) from None
