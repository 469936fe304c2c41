"""Rasters larger than memory: a sample to fit to, and the classes written window by window."""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from ..._data.sampling import some_of
from ...image import Segmentation
from .._progress import doing
from ..commands.images import Imaging
from ..files.image import Image, Window
from ..files.image_writer import raster_writer
from ..files.images import Scene
from ..files.paths import FileError

# Bands and memberships in one window, and bands in the sample.
_WINDOW_VALUES, _SAMPLE_VALUES = 2**24, 2**22
_PLOT_SIDE = 1024
# The side of the output's tiles, which windows should not cut.
_TILE = 256


def _windows(scene: Scene, depth: int, step: str) -> Iterator[Window]:
    """Windows of whole blocks, for work that holds `depth` numbers per pixel."""
    (height, width), pixels = scene.shape, _WINDOW_VALUES // depth
    rows, columns = max(pixels // width, 1), width
    if scene.first.block[1] < width:
        rows = columns = max(2 ** int(math.log2(pixels) / 2), _TILE)
    corners = list(product(range(0, height, rows), range(0, width, columns)))
    for at, (top, left) in enumerate(corners, 1):
        doing(f"{step} window {at:,} of {len(corners):,}")
        yield slice(top, min(top + rows, height)), slice(left, min(left + columns, width))


def sample(scene: Scene, spatial: float, seed: int) -> Image:
    """Random pixels that count, each with the same chance. For smoothing they are square patches,
    one below the other, with left-out rows between them."""
    gap = min(math.ceil(max(spatial, 0)), 50)
    side = max(16, 6 * gap) if gap else 1
    random = np.random.default_rng(seed)
    wanted = _SAMPLE_VALUES // (max(scene.bands, 4) * side**2) + 1
    rate = 1.0
    values: list[Any] = []
    masks: list[Any] = []
    for window in _windows(scene, 2 * scene.bands, "Sampling"):
        part = scene.read(window)
        inside = np.ones(part.shape, bool) if part.mask is None else part.mask
        if part.values.dtype.kind == "f":
            inside = inside & ~np.isnan(part.values[..., 0])
        places = np.flatnonzero(inside)
        count = random.binomial(len(places), rate)
        # The rate falls as more of the scene proves to count, and earlier draws are thinned alike.
        if (total := count + sum(map(len, values))) > 1.5 * wanted:
            kept = [random.random(len(earlier)) < wanted / total for earlier in values]
            values, masks = (
                [x[keep] for x, keep in zip(each, kept, strict=True)] for each in (values, masks)
            )
            rate, count = rate * wanted / total, random.binomial(count, wanted / total)
        rows, columns = np.divmod(some_of(places, count, random), part.shape[1])
        rows = rows[:, None, None] + np.arange(side + gap)[:, None] - side // 2
        columns = columns[:, None, None] + np.arange(side) - side // 2
        patch = rows.clip(0, part.shape[0] - 1), columns.clip(0, part.shape[1] - 1)
        mask = inside[patch] & (patch[0] == rows) & (patch[1] == columns)
        mask[:, side:] = False
        values.append(part.values[patch])
        masks.append(mask)
    if not sum(map(len, values)):
        problem = "all its pixels are nodata, or outside the mask."
        raise FileError(scene.first.path, "empty_input", problem)
    stacked = np.concatenate(values).reshape(-1, side, scene.bands)
    return Image(scene.first.path, stacked, np.concatenate(masks).reshape(-1, side))


def apply(fitted: Any, scene: Scene, options: Imaging) -> Any:
    """Write the outputs. The result has the scene's class sizes, and every few pixels of it."""
    # Blending reaches as far as the radius, and the vote as far again.
    radius = fitted.spatial / fitted.spacing.min() if isinstance(fitted, Segmentation) else 0
    margin, count = 2 * math.ceil(radius), len(fitted.sizes)
    step = math.ceil(max(scene.shape) / _PLOT_SIDE)
    shape = [math.ceil(side / step) for side in scene.shape]
    kind = np.int16 if max(getattr(fitted, "classes", [0])) < 2**15 else np.int32
    labels, sizes = np.empty(shape, kind), np.zeros_like(fitted.sizes)
    memberships = np.empty((*shape, count), np.float32)
    with ExitStack() as files:
        writers = [
            path and files.enter_context(raster_writer(path, scene.first, like))
            for path, like in ((options.output, labels), (options.memberships, memberships))
        ]
        for window in _windows(scene, scene.bands + 2 * count, "Segmenting"):
            rows, columns = (slice(max(x.start - margin, 0), x.stop + margin) for x in window)
            part = scene.read((rows, columns))
            found = fitted.apply(part.values, mask=part.mask)
            inner = tuple(
                slice(min(x.start, margin), min(x.start, margin) + x.stop - x.start) for x in window
            )
            own = found.labels[inner], found.memberships[inner]
            sizes += (
                np.bincount(own[0][own[0] >= 0], minlength=len(sizes)) if margin else found.sizes
            )
            shown = tuple(slice(-(-x.start // step), -(-x.stop // step)) for x in window)
            for write, values, small in zip(writers, own, (labels, memberships), strict=True):
                small[shown] = values[tuple(slice(-x.start % step, None, step) for x in window)]
                if write:
                    write(values, window)
    return replace(fitted, labels=labels.astype(np.int32), memberships=memberships, sizes=sizes)
