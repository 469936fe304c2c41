"""Memberships as data frames, for estimators on which `set_output` asked for them."""

from importlib import import_module
from typing import Any

from sklearn import get_config

from .._utils.checks import is_frame
from .blocks import is_dask


def frame_library(estimator: Any, X: Any) -> str | None:
    """The name of pandas or polars, if `X` is a frame in memory and frame output is set."""
    if not is_frame(X) or is_dask(X):
        return None
    # `set_output` keeps its choice here, and `clone` copies it.
    own = getattr(estimator, "_sklearn_output_config", {})
    library = own.get("transform", get_config()["transform_output"])
    return library if library in ("pandas", "polars") else None


def as_output(estimator: Any, memberships: Any, X: Any) -> Any:
    """The memberships of the rows of `X`: as they are, or as a frame with the index of `X`."""
    if (library := frame_library(estimator, X)) is None or is_dask(memberships):
        return memberships
    frame = import_module(library).DataFrame
    names = [f"membership_{at}" for at in range(memberships.shape[1])]
    if library == "polars":
        return frame(memberships, names, orient="row")
    return frame(memberships, getattr(X, "index", None), names, copy=False)


def as_plain(memberships: Any) -> Any:
    """Undoes `as_output`."""
    return memberships.to_numpy() if is_frame(memberships) else memberships
