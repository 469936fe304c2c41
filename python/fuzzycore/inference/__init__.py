"""Fuzzy rule systems (Mamdani and Takagi-Sugeno): write them, load them, or learn them."""

from typing import TYPE_CHECKING

from .._utils.lazy import load_on_first_use
from ._check import Findings
from ._explain import Explanation
from ._system import RuleSystem
from ._variable import Variable

if TYPE_CHECKING:
    from ._learners import FuzzyRuleClassifier, FuzzyRuleRegressor

__all__ = [
    "Explanation",
    "Findings",
    "FuzzyRuleClassifier",
    "FuzzyRuleRegressor",
    "RuleSystem",
    "Variable",
]


__getattr__, __dir__ = load_on_first_use(__name__, __all__, "._learners")
