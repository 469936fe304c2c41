"""A segmented image, or one slice of a segmented volume."""

import math
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, to_rgba_array
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from .._data.spacing import as_spacing
from .._utils.checks import check_choice, check_integer
from .._utils.messages import InputError
from .._utils.types import Doubles, Integers
from ..image import ImageClassification, Segmentation
from ._canvas import color_bar, one_axes, require_result, show_degrees
from ._labels import MOST_LISTED, as_class_names, note, side_legend
from ._style import color

_MOST_PIXELS_PER_SIDE = 2048
# More steps of one scale look alike, so each class then has a hue of its own.
_MOST_SHADES = 10
_LEFT_OUT: dict[str, Any] = {"facecolor": "white", "edgecolor": "0.6", "hatch": "////"}


def class_map(
    segmentation: Segmentation | ImageClassification,
    *,
    show: str = "classes",
    axis: int | None = None,
    index: int | None = None,
    spacing: ArrayLike | None = None,
    class_names: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """The classes of an image or of a slice, from dark to bright as in the image.

    Pixels that were left out are hatched, and those of the noise class are white.

    Parameters
    ----------
    segmentation : Segmentation or ImageClassification
        From `segment` or `classify_image`.
    show : {"classes", "membership"}, default="classes"
        "membership" shows each pixel's greatest membership, so that uncertain pixels are pale.
    axis : int, default=that of the thickest voxels, and of those the shortest
        The axis across which a volume is cut.
    index : int, default=the slice that halves the segmented voxels
    spacing : number, or one for each axis, default=that given to `segment`
        The size of a pixel, which keeps the picture in proportion.
    class_names : sequence of up to 20, optional
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from fuzzycore.image import segment
    >>> result = segment([[10, 12, 200], [11, 205, -9999]], 2, nodata=-9999)
    >>> class_map(result, ax=Figure().subplots()).images[0].get_array().tolist()
    [[0, 0, 1], [0, 1, None]]
    """
    require_result(segmentation, Segmentation | ImageClassification, "segmentation", "segment")
    check_choice(show, "show", ("classes", "membership"))
    labels, degrees, count = segmentation.labels, segmentation.memberships, len(segmentation.sizes)
    if not labels.size:
        problem = "A loaded segmentation holds no pixels."
        raise InputError("not_saved", problem, "Draw segmentation.apply(image).")
    numbers = getattr(segmentation, "classes", np.arange(count))
    if numbers[-1] >= count:
        labels = np.where(labels < 0, -1, numbers.searchsorted(labels)).astype(np.int32)
    names = [f"class {number}" for number in numbers]
    if class_names is not None:
        names = as_class_names(class_names, count, "class_names", "classes")
    spacing = getattr(segmentation, "spacing", None) if spacing is None else spacing
    steps = as_spacing(spacing, labels.ndim)
    remark = ""
    if labels.ndim == 3:
        axis, index = _cut(labels, steps, axis, index)
        cut = tuple(index if at == axis else slice(None) for at in range(3))
        labels, degrees, steps = labels[cut], degrees[cut], np.delete(steps, axis)
        remark = f"slice {index} on axis {axis}"
    elif axis is not None or index is not None:
        problem = "axis and index choose a slice of a volume, but this has only two dimensions."
        raise InputError("conflict", problem, argument="axis" if index is None else "index")

    rows, columns = labels.shape
    tallness = rows * steps[0] / (columns * steps[1])
    ax = one_axes(ax, (7.2, float(np.clip(5.2 * tallness + 0.6, 3.8, 6.5))))
    thinned = tuple(
        slice(0, None, math.ceil(side / _MOST_PIXELS_PER_SIDE)) for side in labels.shape
    )
    labels, greatest = labels[thinned], degrees[thinned].max(axis=-1)
    left_out = np.isnan(greatest)
    extent = -0.5, columns - 0.5, rows - 0.5, -0.5
    view: dict[str, Any] = {"extent": extent, "aspect": steps[0] / steps[1]}
    if show == "membership":
        show_degrees(ax, greatest, "membership", **view)
    else:
        shades = colormaps["viridis"](np.linspace(0, 0.95, count))
        if _MOST_SHADES < count <= MOST_LISTED:
            shades = to_rgba_array([color(at) for at in range(count)])
        palette = ListedColormap(shades).with_extremes(under="white")
        classes = np.ma.masked_array(labels, left_out)
        # Blending neighbours would paint a class between them that is not there.
        view |= {"origin": "upper", "interpolation": "nearest"}
        image = ax.imshow(classes, cmap=palette, vmin=-0.5, vmax=count - 0.5, **view)
        if count <= MOST_LISTED:
            patches = (Patch(facecolor=shade, edgecolor="0.3") for shade in shades)
            key = list(zip(patches, names, strict=True))
            if (classes < 0).any():
                key.append((Patch(facecolor="white", edgecolor="0.3"), "noise"))
            side_legend(ax, key + [(Patch(**_LEFT_OUT), "left out")] * bool(left_out.any()))
        else:
            color_bar(ax, image, "class", ticks=MaxNLocator(integer=True))
    if left_out.any():
        ax.add_artist(Rectangle((0, 0), 1, 1, transform=ax.transAxes, zorder=-1, **_LEFT_OUT))
    # The legend hangs from the top of the image, and needs the room below a wide one.
    ax.set_anchor("N")
    ax.locator_params(integer=True, min_n_ticks=1)
    note(ax, remark)
    return ax


def _cut(labels: Integers, steps: Doubles, axis: Any, index: Any) -> tuple[int, int]:
    if axis is None:
        # Scans' headers hold sizes such as 1.0000001.
        thickest = np.flatnonzero(steps > 0.999 * steps.max()).tolist()
        axis = min(thickest, key=labels.shape.__getitem__)
    axis = check_integer(axis, "axis", -3, 2) % 3
    side = labels.shape[axis]
    if index is None:
        others = tuple(other for other in range(3) if other != axis)
        classed = np.count_nonzero(labels >= 0, axis=others).cumsum()
        index = classed.searchsorted(classed[-1] / 2)
    return axis, check_integer(index, "index", -side, side - 1) % side
