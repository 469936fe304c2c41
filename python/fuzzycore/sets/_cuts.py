"""Alpha-cuts: crisp sets derived from a fuzzy set."""

from numpy.typing import ArrayLike

from .._utils.checks import as_degrees, check_degree
from .._utils.types import Flags


def alpha_cut(degrees: ArrayLike, alpha: float, *, strong: bool = False) -> Flags:
    """Which elements have a degree of at least `alpha`.

    Parameters
    ----------
    degrees : array
    alpha : float
        In [0, 1].
    strong : bool
        Ask for a degree above `alpha` instead.

    Returns
    -------
    bool array of the shape of `degrees`

    Examples
    --------
    >>> alpha_cut([0.2, 0.5, 0.9], 0.5)
    array([False,  True,  True])
    >>> alpha_cut([0.2, 0.5, 0.9], 0.5, strong=True)
    array([False, False,  True])
    """
    alpha = check_degree(alpha, "alpha")
    values = as_degrees(degrees, "degrees")
    return values > alpha if strong else values >= alpha


def support(degrees: ArrayLike) -> Flags:
    """Which elements have a degree above 0.

    Examples
    --------
    >>> support([0.0, 0.5, 1.0])
    array([False,  True,  True])
    """
    return alpha_cut(degrees, 0, strong=True)


def core(degrees: ArrayLike) -> Flags:
    """Which elements have a degree of exactly 1.

    Examples
    --------
    >>> core([0.0, 0.5, 1.0])
    array([False, False,  True])
    """
    return alpha_cut(degrees, 1)
