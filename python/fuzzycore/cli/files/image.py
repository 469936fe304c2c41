"""An image in memory, and what the readers of its formats share."""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ..._utils.messages import MalformedError
from ..._utils.types import Flags
from .paths import FileError, check_expansion, check_size, unpacking

# Pixels times bands, in memory.
MAX_VALUES = 2**30

# Rows and columns.
Window = tuple[slice, slice]
WHOLE: Window = slice(None), slice(None)


@dataclass(frozen=True)
class ImageOptions:
    # For a TIFF that does not say what its axes are.
    channel_axis: int | Literal["auto"] | None = "auto"
    # From 1, for a file or folder that holds several images.
    series: int | None = None
    # Whether the file's own nodata value is left out.
    nodata: bool = True
    # Of a mask or labels: their image's pixels. They are read as numbers, and not as colours.
    overlays: int = 0


@dataclass
class Image:
    """A picture or volume, with what `segment` and the writers need to know about it."""

    path: Path
    # Two or three axes of space, then one of bands.
    values: NDArray[Any]
    # True inside; from alpha, nodata or the file's own mask.
    mask: Flags | None = None
    # The size of a voxel along each axis of space.
    spacing: tuple[float, ...] | None = None
    # Where it lies: a scan's NIfTI header, or a raster's settings for rasterio.
    nifti_header: Any = None
    place: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    # The rows and columns that the file stores together, if it can be read in parts.
    block = (math.inf, math.inf)

    @property
    def shape(self) -> tuple[int, ...]:
        """Of the axes of space."""
        return self.values.shape[:-1]

    @property
    def bands(self) -> int:
        return self.values.shape[-1]

    def read(self, window: Window = WHOLE) -> "Image":
        mask = None if self.mask is None else self.mask[window]
        return replace(self, values=self.values[window], mask=mask)

    def narrow(self, inside: Flags | None) -> None:
        if inside is not None and not inside.all():
            self.mask = inside if self.mask is None else self.mask & inside


def check_values(path: Path, count: int, options: ImageOptions, stored: int | None = None) -> None:
    """Before `count` values are read at once from `stored` bytes, by default those of the file."""
    check_size(path, count, MAX_VALUES, "values")
    # A mask shrinks to almost nothing, and its image has been checked.
    if count > 4 * options.overlays:
        remedy = "If it is not damaged, but only very uniform, save it without compression."
        check_expansion(path, count, stored or path.stat().st_size, remedy)


def choose_series(path: Path, names: list[str], chosen: int | None) -> int:
    if len(names) == 1 and chosen is None:
        return 0
    if chosen is None or not 1 <= chosen <= len(names):
        listed = "; ".join(f"{at}: {name}" for at, name in enumerate(names[:20], 1))
        problem, remedy = "it holds {value} image(s).", "Give --series for one of {names}."
        raise FileError(path, "several_images", problem, remedy, value=len(names), names=listed)
    return chosen - 1


def is_alpha(band: NDArray[Any]) -> bool:
    """GDAL labels the fourth of four 8-bit bands as alpha by default, even if it is infrared.

    Where true alpha is not clear, it is mostly at its greatest value.
    """
    return bool(2 * np.count_nonzero(band == band.max()) > np.count_nonzero(band))


def shades(palette: NDArray[Any], used: Any = slice(None)) -> NDArray[Any]:
    """One band if the palette's colours are all grey, else three."""
    return palette[:, : 1 if (palette[used, :3] == palette[used, :1]).all() else 3]


def upright(image: Image, orientation: int) -> Image:
    """As a viewer shows it, by the orientation that EXIF and TIFF number from 1 to 8."""
    if orientation in (5, 6, 7, 8):
        image.values = image.values.swapaxes(0, 1)
        image.mask = None if image.mask is None else image.mask.T
        image.spacing = image.spacing and image.spacing[::-1]
    rows, columns = (-1 if orientation in way else 1 for way in ((3, 4, 7, 8), (2, 3, 6, 7)))
    return image.read((slice(None, None, rows), slice(None, None, columns)))


@contextmanager
def decoding(path: Path, expected: str, library: str) -> Iterator[None]:
    """`unpacking`, with a library's log kept off the terminal. tifffile logs damage, and returns
    what is left."""
    records: list[logging.LogRecord] = []
    # A filter that returns None stops the record.
    keep: Any = records.append
    logging.getLogger(library).addFilter(keep)
    with unpacking(path, expected):
        try:
            yield
        finally:
            logging.getLogger(library).removeFilter(keep)
        for record in records:
            if record.levelno >= logging.ERROR:
                raise MalformedError(record.getMessage())
