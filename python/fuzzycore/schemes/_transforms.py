"""From counts and probabilities to possibility and necessity."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._utils.checks import as_floats, check_range, refuse_entries
from .._utils.require import require_shape
from .._utils.types import Doubles

_POSITIVE = "at least one count must be positive"


def possibility_from_probability(p: ArrayLike) -> Doubles:
    """The possibility of each outcome: π(v) = Σᵤ min(p(v), p(u)).

    This is the transform of Dubois and Prade (1983). It keeps the order of `p`, is nowhere below
    it, and gives the likeliest outcome exactly 1.

    Parameters
    ----------
    p : array of shape (..., n_outcomes)
        Probabilities or counts. Each distribution is normalised first.

    Returns
    -------
    array of the shape of `p`

    Examples
    --------
    >>> possibility_from_probability([0, 0.2, 0.5, 0.3])
    array([0. , 0.6, 1. , 0.8])
    """
    counts = _as_counts(p, "p")
    require_shape(counts.ndim and counts.shape[-1], "p", "have one entry per outcome", counts.shape)
    order = counts.argsort(axis=-1)
    ascending = np.take_along_axis(counts, order, axis=-1)
    refuse_entries(ascending[..., -1] == 0, ascending[..., -1], "The total of p", _POSITIVE)
    # A sum of steps gives equal counts equal possibilities, whatever the rounding.
    steps = np.diff(ascending / ascending[..., -1:], prepend=0.0)
    sums = (steps * np.arange(counts.shape[-1], 0, -1)).cumsum(axis=-1)
    possibility = np.empty(counts.shape)
    np.put_along_axis(possibility, order, sums / sums[..., -1:], axis=-1)
    return possibility


def necessity_from_probability(p: ArrayLike) -> Doubles:
    """The necessity of each outcome: 1 minus the greatest possibility of the others.

    Parameters
    ----------
    p : array of shape (..., n_outcomes)
        Probabilities or counts. Each distribution is normalised first.

    Returns
    -------
    array of the shape of `p`
        At most one outcome of a distribution is above 0.

    Examples
    --------
    >>> necessity_from_probability([0, 0.2, 0.5, 0.3])
    array([0. , 0. , 0.2, 0. ])
    """
    return 1.0 - greatest_of_others(possibility_from_probability(p))


def possibility_from_poll(yes: ArrayLike, no: ArrayLike) -> Doubles:
    """The share of those asked who call each value possible: yes / (yes + no).

    Parameters
    ----------
    yes, no : arrays of one shape
        Counts of answers.

    Returns
    -------
    array of that shape

    Examples
    --------
    >>> possibility_from_poll([8, 2, 0], [0, 6, 8])
    array([1.  , 0.25, 0.  ])
    """
    ayes, noes = _as_counts(yes, "yes"), _as_counts(no, "no")
    require_shape(
        ayes.shape == noes.shape, "no", "have the shape of yes, {yes}", noes.shape, yes=ayes.shape
    )
    larger = np.maximum(ayes, noes)
    refuse_entries(larger == 0, larger, "The total of yes + no", _POSITIVE)
    scale = np.where(larger > 1, 0.5, 1.0)  # or the sum could overflow
    return ayes * scale / (ayes * scale + noes * scale)


def greatest_of_others(degrees: Doubles) -> Doubles:
    """For each class, the greatest degree of the other classes; 0 if there are none."""
    top = degrees.argmax(axis=-1, keepdims=True)
    others = degrees.copy()
    np.put_along_axis(others, top, 0.0, axis=-1)
    second = others.max(axis=-1, keepdims=True)
    others[...] = np.take_along_axis(degrees, top, axis=-1)
    np.put_along_axis(others, top, second, axis=-1)
    return others


def _as_counts(values: Any, name: str) -> Doubles:
    counts = as_floats(values, name).astype(np.float64, copy=False)
    check_range(counts, name, np.finfo(float).max.item(), "counts must be finite and not negative")
    return counts
