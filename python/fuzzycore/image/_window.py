"""The window of `spatial`, and the blend of each value with its window's mean."""

import math
from typing import Any

import numpy as np
from scipy.special import chdtri

from .. import _core
from .._data.spacing import as_spacing
from .._utils.checks import allocate, check_not_negative
from .._utils.messages import InputError
from .._utils.types import Doubles
from ._pixels import Pixels
from ._statistics import BandStatistics

_MOST_REACH = 50
# The windows from which the noise is estimated: about this many, and if possible no fewer.
_WINDOWS, _FEWEST_WINDOWS = 16_384, 1024
# This share of the windows is taken to hold no edge, so that their variance is all noise.
_QUIET = 0.1
# Where less of a typical window's variance is noise, a vote removes more detail than specks.
_NOISY = 2 / 3


def window_reach(pixels: Pixels, spatial: Any, spacing: Any) -> list[int] | None:
    """How many pixels the window reaches along each of `pixels.axes`. None without `spatial`."""
    radius, ndim = check_not_negative(spatial, "spatial"), len(pixels.shape)
    steps = as_spacing(spacing, ndim)
    if radius == 0:
        return None
    # Scans' headers hold sizes such as 1.0000001.
    reach = [radius / step + 1e-3 for step in steps.tolist()]
    if max(reach) < 1:
        raise InputError(
            "radius_too_small",
            "{@spatial:{value}} reaches no neighbour, as the nearest is {nearest:g} away.",
            "Give a radius of at least that, in the units of spacing, or 0 for no smoothing.",
            argument="spatial",
            value=spatial,
            nearest=steps.min(),
        )
    sides = zip(pixels.axes, pixels.shape, strict=True)
    reach = [min(reach[axis], side - 1) for axis, side in sides]
    if max(reach) >= _MOST_REACH + 1:
        raise InputError(
            "out_of_range",
            "{@spatial:{value}} reaches {reach:,} pixels, and may reach {most}.",
            "For smoothing so wide, shrink the image first.",
            argument="spatial",
            value=spatial,
            reach=int(max(reach)),
            most=_MOST_REACH,
        )
    return [int(far) for far in reach]


def blended(
    pixels: Pixels, statistics: BandStatistics, reach: list[int], n_jobs: int | None
) -> tuple[Pixels, bool]:
    """Each value moved towards its window's mean, the less the more that window is an edge; and
    whether the image is noisy enough for a vote."""
    low, high = statistics.ends
    shift = np.clip(0.0, low, high)
    exponents = np.frexp(np.maximum(high - shift, shift - low))[1]
    view = reach, shift, np.ldexp(1.0, -np.clip(exponents, -1000, 1000))
    # Odd, so as not to fall in with the blocks of a compressed or enlarged picture.
    step = math.ceil((statistics.pixels / _WINDOWS) ** (1 / len(reach))) | 1
    windows = _core.image.sample_windows(pixels, view, step, n_jobs)
    if len(windows) < _FEWEST_WINDOWS * pixels.bands and step > 1:
        windows = _core.image.sample_windows(pixels, view, 1, n_jobs)
    size, bands = math.prod(2 * far + 1 for far in reach), range(pixels.bands)
    noise, shares = np.transpose([_noise(windows[band :: len(bands)], size) for band in bands])
    values = allocate(pixels.values.shape, pixels.precision)
    _core.image.blend(pixels, view, noise.tolist(), values, n_jobs)
    return Pixels(values, pixels.axes, pixels.shape), bool(shares.mean() > _NOISY)


def _noise(windows: Doubles, size: int) -> tuple[float, float]:
    """The variance to smooth away, and the share of a typical window's variance that is noise.

    The windows, of `size` pixels, do not include those of a flat background, which may be most.
    """
    values, variances = windows.T
    flat = variances == 0
    if flat.any():
        levels, counts = np.unique(values[flat], return_counts=True)
        variances = variances[~flat | (values != levels[counts.argmax()])]
    quiet, typical = np.quantile(variances, [_QUIET, 0.5]) if variances.size else (0.0, 0.0)
    # Between flat regions, all that varies is specks and edges.
    if not quiet:
        return float(typical), 1.0
    of_noise = chdtri(size - 1, 1 - _QUIET) / chdtri(size - 1, 0.5)
    share = min(1.0, quiet / typical / of_noise)
    return typical * share**3, share
