"""Changes to a set's degrees that keep their order: hedges and normalisation."""

import numpy as np
from numpy.typing import ArrayLike

from .._utils.checks import as_degrees, check_positive
from .._utils.types import Floats
from ._inputs import check_heights
from ._membership import s_curve


def hedge(degrees: ArrayLike, power: float) -> Floats:
    """Each degree raised to a power.

    Parameters
    ----------
    degrees : array
    power : float
        Above 1 concentrates the set; between 0 and 1 dilates it.

    Returns
    -------
    array

    Examples
    --------
    >>> hedge([0.5, 1.0], 3)
    array([0.125, 1.   ])
    """
    power = check_positive(power, "power")
    values = as_degrees(degrees, "degrees")
    # A power that float32 rounded to 0 would turn degrees of 0 into 1.
    limits = np.finfo(values.dtype)
    return values ** min(max(power, float(limits.tiny)), float(limits.max))


def very(degrees: ArrayLike) -> Floats:
    """Zadeh's concentration: the square of each degree.

    Examples
    --------
    >>> very([0.5, 1.0])
    array([0.25, 1.  ])
    """
    return hedge(degrees, 2)


def somewhat(degrees: ArrayLike) -> Floats:
    """Zadeh's dilation, or "more or less": the square root of each degree.

    Examples
    --------
    >>> somewhat([0.25, 1.0])
    array([0.5, 1. ])
    """
    return hedge(degrees, 0.5)


def intensify(degrees: ArrayLike) -> Floats:
    """Zadeh's contrast intensification: 2x² up to ½, and 1 − 2(1 − x)² from there.

    Examples
    --------
    >>> intensify([0.25, 0.5, 0.75])
    array([0.125, 0.5  , 0.875])
    """
    return s_curve(as_degrees(degrees, "degrees").copy())[()]


def normalize(degrees: ArrayLike) -> Floats:
    """The set divided by its height, so that its greatest degree is 1.

    Examples
    --------
    >>> normalize([0.1, 0.4])
    array([0.25, 1.  ])
    """
    values = as_degrees(degrees, "degrees")
    return values / float(check_heights(values.max(initial=0)))
