"""Classical, similarity-based and fuzzy rough sets, on tables of numbers, categories and holes."""

from ._approximations import (
    accuracy,
    boundary,
    dependency,
    lower_approximation,
    membership,
    positive_region,
    quality,
    upper_approximation,
)

__all__ = [
    "accuracy",
    "boundary",
    "dependency",
    "lower_approximation",
    "membership",
    "positive_region",
    "quality",
    "upper_approximation",
]
