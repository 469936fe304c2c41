"""The arguments that the c-means family shares, checked."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np

from .._data.inputs import draw_seed
from .._data.rows import AffineTransform, Data, Rows
from .._utils.checks import (
    as_floats,
    check_choice,
    check_flag,
    check_integer,
    check_n_jobs,
    check_not_negative,
    check_number,
    check_positive,
)
from .._utils.require import require, require_shape
from .._utils.types import Floats
from ._engine import Iteration, Model

_MOST_CLUSTERS = 10_000
Number = TypeVar("Number", int, float)


class Plan(NamedTuple):
    """`m` and `n_init` are None for "auto"."""

    iteration: Iteration
    m: float | None
    metric: Any
    init: str | Floats
    n_init: int | None
    noise: float | Literal["auto"] | None
    partial: bool
    seed: int
    # The last words of a refusal of NaN.
    missing_advice: str = " Or use missing='partial', which goes by the values that there are."
    # Whether the starts are kept from outliers even without a noise class.
    robust: bool = False


def make_plan(estimator: Any) -> Plan:
    init, noise = estimator.init, estimator.noise
    return Plan(
        _iteration(estimator),
        unless_auto(estimator.m, "m", check_exponent) if hasattr(estimator, "m") else 1.0,
        estimator.metric,
        check_choice(init, "init", ("k-means++", "random"))
        if isinstance(init, str)
        else as_floats(init, "init"),
        unless_auto(estimator.n_init, "n_init", check_starts),
        None if noise is None else unless_auto(noise, "noise", check_positive) or "auto",
        check_choice(estimator.missing, "missing", ("error", "partial")) == "partial",
        draw_seed(estimator.random_state),
    )


def unless_auto(value: Any, name: str, check: Callable[[Any, str], Number]) -> Number | None:
    """The checked number, or None for "auto"."""
    require(not isinstance(value, str) or value == "auto", name, "be a number or 'auto'", value)
    return None if isinstance(value, str) else check(value, name)


def check_starts(value: Any, name: str) -> int:
    return check_integer(value, name, 1, 1_000)


def check_exponent(value: Any, name: str) -> float:
    exponent = check_number(value, name)
    remedy = "Try {argument:1.1} for nearly crisp clusters."
    require(exponent > 1, name, "be greater than 1", exponent, remedy)
    return exponent


def _iteration(estimator: Any) -> Iteration:
    return Iteration(
        check_integer(estimator.n_clusters, "n_clusters", 1, _MOST_CLUSTERS),
        check_integer(estimator.max_iter, "max_iter", 1),
        check_not_negative(estimator.tol, "tol", "Use 0 to run max_iter passes."),
        check_choice(estimator.stop, "stop", ("centers", "memberships")),
        check_flag(estimator.accelerate, "accelerate"),
        check_n_jobs(estimator.n_jobs),
        bool(estimator.verbose),
    )


def place_start(centers: Floats, clusters: int, rows: Data) -> Model:
    """Given centres, in the coordinates of the rows."""
    shape, transform = (clusters, rows.shape[1]), rows.transform
    rule = "have one row per centre, shape {expected}"
    require_shape(centers.shape == shape, "init", rule, centers.shape, expected=shape)
    largest = float(np.abs(centers).max())
    finite = largest <= float(np.finfo(rows.dtype).max)
    require(finite, "init", "hold finite {dtype} values", largest, dtype=rows.dtype)
    if transform.row_scaling:
        # Raw profiles are standardised. Centres of standardised ones, which have mean 0 and
        # deviation at most 1, are left as they are.
        mean, deviation = centers.mean(axis=1), centers.std(axis=1)
        slack = 0.5 if transform.partial else 1e-4  # Missing values loosen that.
        raw = (np.abs(mean) > slack * deviation) | (deviation > 1.001 + slack)
        standard = (
            Rows.of(centers)
            .within(AffineTransform.identity(shape[1], transform.row_scaling))
            .embed()
        )
        centers = np.where(raw[:, None], standard, centers)
    return Model(transform.place(centers, rows.dtype).embed())
