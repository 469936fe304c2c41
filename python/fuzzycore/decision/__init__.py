"""Multi-criteria decisions from crisp or vague ratings: weights, rankings and their sensitivity."""

from typing import TYPE_CHECKING

from .._utils.lazy import load_on_first_use
from ._aggregate import aggregate
from ._ahp import ahp
from ._bwm import bwm
from ._cells import fuzzy_number
from ._compare import METHODS, Comparison, compare
from ._edas import edas
from ._frames import LABEL_COLUMN
from ._objective import critic_weights, entropy_weights
from ._promethee import promethee
from ._ranking import Ranking
from ._sensitivity import Sensitivity, WeightChange, weight_sensitivity
from ._sheets import role_of, setting_of
from ._topsis import TOPSISRanking, topsis
from ._vikor import VIKORRanking, vikor
from ._waspas import waspas
from ._weights import JudgedWeights, Judgement, Weights

if TYPE_CHECKING:
    from ._classifier import TOPSISClassifier

__all__ = [
    "LABEL_COLUMN",
    "METHODS",
    "Comparison",
    "JudgedWeights",
    "Judgement",
    "Ranking",
    "Sensitivity",
    "TOPSISClassifier",
    "TOPSISRanking",
    "VIKORRanking",
    "WeightChange",
    "Weights",
    "aggregate",
    "ahp",
    "bwm",
    "compare",
    "critic_weights",
    "edas",
    "entropy_weights",
    "fuzzy_number",
    "promethee",
    "role_of",
    "setting_of",
    "topsis",
    "vikor",
    "waspas",
    "weight_sensitivity",
]


__getattr__, __dir__ = load_on_first_use(__name__, __all__, "._classifier")
