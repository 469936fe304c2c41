"""Particle swarm optimisation of any function."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._data.inputs import draw_seed
from ._utils.checks import (
    as_floats,
    check_flag,
    check_integer,
    check_not_negative,
    check_optional_integer,
    entry_error,
)
from ._utils.require import require, require_shape, require_type
from ._utils.types import Doubles

__all__ = ["SwarmResult", "particle_swarm"]


@dataclass(frozen=True, eq=False)
class SwarmResult:
    """The best point that a swarm evaluated.

    Attributes
    ----------
    x : array of shape (n_dimensions,)
    fun : float
        The fitness at `x`. It is NaN only if the fitness was NaN everywhere.
    n_iter : int
    history : array of shape (n_iter + 1,)
        The best fitness at the start and after each iteration.
    """

    x: Doubles
    fun: float
    n_iter: int
    history: Doubles = field(repr=False)


class Settings(NamedTuple):
    """A swarm as the kernels take it."""

    n_particles: int
    max_iter: int
    accelerations: tuple[float, float]
    inertia: tuple[float, float]
    patience: int | None
    seed: int

    @classmethod
    def checked(
        cls,
        n_particles: Any,
        max_iter: Any,
        c1: Any,
        c2: Any,
        inertia: Any,
        patience: Any,
        seed: int,
    ) -> Self:
        ends = list(inertia) if np.ndim(inertia) else [inertia, inertia]
        require(len(ends) == 2, "inertia", "be a number or a pair (first, last)", inertia)
        return cls(
            check_integer(n_particles, "n_particles", 1),
            check_integer(max_iter, "max_iter", 0),
            (check_not_negative(c1, "c1"), check_not_negative(c2, "c2")),
            (check_not_negative(ends[0], "inertia"), check_not_negative(ends[1], "inertia")),
            check_optional_integer(patience, "patience", 1),
            seed,
        )


def particle_swarm(
    fitness: Callable[[Doubles], ArrayLike],
    bounds: ArrayLike,
    *,
    maximize: bool = True,
    n_particles: int = 40,
    max_iter: int = 100,
    c1: float = 2,
    c2: float = 2,
    inertia: float | tuple[float, float] = (0.9, 0.4),
    patience: int | None = None,
    random_state: Any = None,
) -> SwarmResult:
    """Search a box for the best point of a function, with a swarm (Kennedy and Eberhart, 1995).

    Each iteration moves every particle by ``v = inertia * v + c1 * r1 * (own best - x) +
    c2 * r2 * (swarm's best - x)``, with r1 and r2 uniform on [0, 1] for each coordinate. A speed
    stops at half the box's width, and a particle at the box's wall.

    Parameters
    ----------
    fitness : callable
        Maps an array of shape (n_particles, n_dimensions) to one number per particle. It is called
        at the start and once per iteration. NaN ranks worst, so it can mark forbidden points.
    bounds : array of shape (n_dimensions, 2)
        A finite (low, high) for each dimension.
    maximize : bool, default=True
    n_particles : int, default=40
    max_iter : int, default=100
    c1, c2 : float, default=2
        The acceleration coefficients, towards a particle's own best point and towards the swarm's.
    inertia : float or (float, float), default=(0.9, 0.4)
        A pair falls linearly from the first to the last over `max_iter` iterations.
    patience : int or None, default=None
        Stop after this many iterations in a row without a better point.
    random_state : int, numpy generator or None, default=None

    Returns
    -------
    SwarmResult

    Examples
    --------
    >>> def bowl(points):
    ...     return ((points - [1, -2]) ** 2).sum(axis=1)
    >>> particle_swarm(bowl, [(-5, 5), (-5, 5)], maximize=False, random_state=0).x.round(3)
    array([ 1., -2.])
    """
    require_type(callable(fitness), "fitness", "be a function of an array of points", fitness)
    box, sign = _as_box(bounds), 1.0 if check_flag(maximize, "maximize") else -1.0
    seed = draw_seed(random_state)
    settings = Settings.checked(n_particles, max_iter, c1, c2, inertia, patience, seed)

    def gains(points: Doubles) -> Doubles:
        scores = as_floats(fitness(points), "The result of fitness")
        require_shape(
            scores.shape == (settings.n_particles,),
            "fitness",
            "return one number per particle",
            scores.shape,
            "For a function of one point, use np.apply_along_axis.",
        )
        return sign * scores.astype(np.float64)

    position, best = _core.similarity.maximize(gains, box, settings)
    return SwarmResult(np.array(position), sign * best[-1], len(best) - 1, sign * np.array(best))


def _as_box(bounds: ArrayLike) -> list[tuple[float, float]]:
    values = as_floats(bounds, "bounds")
    rule = "hold a (low, high) pair for each dimension"
    require_shape(values.shape[1:] == (2,) and len(values), "bounds", rule, values.shape)
    box = [(low, high) for low, high in values.tolist()]
    for index, (low, high) in enumerate(box):
        if not 0 <= high - low < np.inf:
            raise entry_error(
                "bounds", (index,), box[index], "it must be (low, high) with a finite width"
            )
    return box
