"""The size of an image's pixels."""

from typing import Any

import numpy as np

from .._utils.checks import as_floats
from .._utils.require import require
from .._utils.types import Doubles


def as_spacing(spacing: Any, ndim: int) -> Doubles:
    """The size of a pixel along each spatial axis."""
    steps = np.ones(ndim) if spacing is None else as_floats(spacing, "spacing").astype(np.float64)
    is_valid = steps.shape in ((), (ndim,)) and (np.isfinite(steps) & (steps > 0)).all()
    rule = "be a positive number, or one for each of the {ndim} axes that are not bands"
    require(is_valid, "spacing", rule, spacing, ndim=ndim)
    return np.broadcast_to(steps, ndim)
