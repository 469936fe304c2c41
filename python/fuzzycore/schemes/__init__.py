"""Fuzzy graph-schemes, after Kazakov (1992): what is possible, and what is certain."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._examples import Example
from ._features import Feature, Interval
from ._rules import Rule, Rules
from ._scheme import Classification, GraphScheme
from ._transforms import (
    necessity_from_probability,
    possibility_from_poll,
    possibility_from_probability,
)

if TYPE_CHECKING:
    from ._estimators import GraphSchemeClassifier, GraphSchemeForest

__all__ = [
    "Classification",
    "Example",
    "Feature",
    "GraphScheme",
    "GraphSchemeClassifier",
    "GraphSchemeForest",
    "Interval",
    "Rule",
    "Rules",
    "necessity_from_probability",
    "possibility_from_poll",
    "possibility_from_probability",
]


# The estimators load on first use, so that GraphScheme does not wait for scikit-learn.
def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(import_module("._estimators", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
