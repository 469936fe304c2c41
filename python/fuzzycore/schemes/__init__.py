"""Fuzzy graph-schemes, after Kazakov (1992): what is possible, and what is certain."""

from typing import TYPE_CHECKING

from .._utils.lazy import load_on_first_use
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


__getattr__, __dir__ = load_on_first_use(__name__, __all__, "._estimators")
