"""Fuzzy pattern recognition: clustering, sets and relations."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import cluster, operators, relations, sets
    from .cluster import ClosureClustering, FuzzyCMeans
    from .relations import closure, compose

__all__ = [
    "ClosureClustering",
    "FuzzyCMeans",
    "closure",
    "cluster",
    "compose",
    "operators",
    "relations",
    "sets",
]

# Names load on first use, so that those who need no estimator never wait for scikit-learn.
_HOMES = {
    "ClosureClustering": "cluster",
    "FuzzyCMeans": "cluster",
    "closure": "relations",
    "compose": "relations",
    "__version__": "_core",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        globals()[name] = getattr(import_module(f".{_HOMES[name]}", __name__), name)
        return globals()[name]
    if name in __all__:
        return import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
