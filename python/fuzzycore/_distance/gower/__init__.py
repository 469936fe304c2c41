"""The similarity of mixed tables, as rough sets, estimators and clustering share it."""

from ._arguments import (
    GOWER,
    Target,
    as_feature_weights,
    as_ranges,
    as_reach,
    check_mixed_options,
    check_pairs,
    learn_gower,
)
from ._index import Index
from ._measure import GowerSimilarity, Placed, Rules
from ._scales import Scales
from ._voters import Ballots, Voters, first_places, merge_equal

__all__ = [
    "GOWER",
    "Ballots",
    "GowerSimilarity",
    "Index",
    "Placed",
    "Rules",
    "Scales",
    "Target",
    "Voters",
    "as_feature_weights",
    "as_ranges",
    "as_reach",
    "check_mixed_options",
    "check_pairs",
    "first_places",
    "learn_gower",
    "merge_equal",
]
