"""Georeferenced rasters, through rasterio. GDAL decides bands, nodata, masks and coordinates."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from .image import MAX_VALUES, WHOLE, Image, ImageOptions, Window, check_values, is_alpha, shades
from .paths import check_size, unpacking

# A raster with more values than this is segmented window by window.
LARGE_VALUES = 2**25
# In all, and per byte of a raster that is mostly nodata.
_MOST_VALUES, _MOST_RATIO = 2**36, 10_000
# GDAL's own is a share of the machine's memory.
_CACHE_BYTES = 2**27


def gdal() -> Any:
    """A context for calls to rasterio."""
    import rasterio

    return rasterio.Env(GDAL_CACHEMAX=_CACHE_BYTES)


class Raster:
    """As `Image`, but read a window at a time."""

    spacing = nifti_header = None

    def __init__(self, path: Path, options: ImageOptions, driver: str) -> None:
        with gdal():
            import rasterio

            # One driver, as others read whatever files or addresses their text names.
            self.file = file = rasterio.open(path.absolute(), driver=driver)
            self.path, self.shape, self.options, self.notes = path, file.shape, options, []
            # Windows bound the memory, unless one block is too large. The time is bound here.
            check_values(path, file.count * math.prod(file.block_shapes[0]), options)
            size = sum(Path(name).stat().st_size for name in file.files)
            most = min(max(_MOST_RATIO * size, MAX_VALUES, 4 * options.overlays), _MOST_VALUES)
            check_size(path, file.count * file.width * file.height, most, "values")
            kinds = [kind.name for kind in file.colorinterp]
            self.alpha = kinds.index("alpha") + 1 if "alpha" in kinds else None
            small = min(file.height, 512), min(file.width, 512)
            if self.alpha and not is_alpha(file.read(self.alpha, out_shape=small)):
                self.notes.append(
                    f"Band {self.alpha} is labelled alpha, but is used: it holds data."
                )
                self.alpha = None
            self.indexes = [band for band in file.indexes if band != self.alpha]
            self.palette = None
            if kinds[0] == "palette" and not options.overlays:
                self.palette = shades(np.array(list(file.colormap(1).values()), np.uint8))
            flags = {flag.name for flag in file.mask_flag_enums[0]}
            self.has_mask = flags == {"per_dataset"} or (options.nodata and "nodata" in flags)
            if self.has_mask and "nodata" in flags:
                self.notes.append(f"Left out the file's own nodata value, {file.nodata:g}.")
            changes = set(file.scales) != {1} or any(file.offsets)
            self.is_scaled, self.block = changes and not options.overlays, file.block_shapes[0]
            points, points_crs = file.gcps
            place = {"crs": file.crs or points_crs, "gcps": points, "rpcs": file.rpcs}
            place["transform"] = None if file.transform.is_identity else file.transform
        self.place = {name: value for name, value in place.items() if value}
        self.bands = len(self.indexes) if self.palette is None else self.palette.shape[1]

    def read(self, window: Window = WHOLE) -> Image:
        spans = tuple(part.indices(side)[:2] for part, side in zip(window, self.shape, strict=True))
        check_values(self.path, self.bands * int(np.prod(np.diff(spans))), self.options)
        with unpacking(self.path, "a raster"), gdal():
            planes = self.file.read(self.indexes, window=spans)
            image = Image(self.path, np.moveaxis(planes, 0, -1), place=self.place)
            if self.alpha:
                image.narrow(self.file.read(self.alpha, window=spans) > 0)
            if self.has_mask:
                # In 8-bit colour every level is in use, so one band at nodata is no sign of a gap.
                combine = np.any if planes.dtype == np.uint8 else np.all
                image.narrow(combine(self.file.read_masks(self.indexes, window=spans), axis=0))
        if self.palette is not None:
            image.values = self.palette[planes[0]]
        elif self.is_scaled:
            factors = np.array([self.file.scales, self.file.offsets], np.float32)
            scales, offsets = factors[:, np.subtract(self.indexes, 1)]
            image.values = image.values * scales + offsets
        return image
