"""A made-up chest CT in Hounsfield units, with a scanner's padding and thick slices."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

TISSUES = {"air": -1000, "lung": -780, "soft tissue": 40, "bone": 700}
PADDING = -2000


class Phantom(NamedTuple):
    scan: NDArray[np.int16]
    # Each voxel's place in TISSUES, or −1 outside the scanner's field of view.
    truth: NDArray[np.int8]
    # In millimetres.
    spacing: tuple[float, float, float]


def chest_phantom(slices: int = 24, side: int = 192, noise: float = 60) -> Phantom:
    """`noise` is a standard deviation, in Hounsfield units."""
    random, units = np.random.default_rng(0), np.array([*TISSUES.values(), PADDING], np.float32)
    y, x = np.ogrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j]
    body = np.hypot(x / 0.88, y / 0.66)
    scan, truth = (np.empty((slices, side, side), dtype) for dtype in (np.int16, np.int8))
    for values, tissues, z in zip(scan, truth, np.linspace(-1, 1, slices), strict=True):
        tissues[:] = np.where(body < 1, 2, 0)
        tissues[np.hypot((abs(x) - 0.36) / 0.29, y / 0.44) < np.sqrt(1 - 0.8 * z**2)] = 1
        heart = np.hypot(x - 0.1, y + 0.12) ** 2 + (0.3 * z) ** 2 < 0.05
        vessels = np.hypot(abs(x) - 0.42 - 0.08 * z, abs(y) - 0.15) < 0.025
        tissues[heart | vessels] = 2
        spine = np.hypot(x, y - 0.42) < 0.11
        ribs = (abs(body - 0.87) < 0.045) & (np.sin(14 * np.arctan2(y, abs(x)) + 9 * z) > 0)
        tissues[spine | ribs] = 3
        tissues[np.hypot(x, y) > 1] = -1
        grain = noise * random.standard_normal(tissues.shape, np.float32)
        values[:] = np.rint(units[tissues] + grain * (tissues >= 0))
    return Phantom(scan, truth, (240 / slices, 360 / side, 360 / side))
