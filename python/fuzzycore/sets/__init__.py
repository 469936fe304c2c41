"""Fuzzy sets, as plain arrays of degrees in [0, 1]."""

from fuzzycore.sets._algebra import complement, intersection, union
from fuzzycore.sets._cuts import alpha_cut, core, support
from fuzzycore.sets._defuzzify import defuzzify
from fuzzycore.sets._hedges import hedge, intensify, normalize, somewhat, very
from fuzzycore.sets._measures import cardinality, height, inclusion, similarity
from fuzzycore.sets._membership import (
    bell,
    gaussian,
    s_shaped,
    sigmoid,
    trapezoidal,
    triangular,
    z_shaped,
)

__all__ = [
    "alpha_cut",
    "bell",
    "cardinality",
    "complement",
    "core",
    "defuzzify",
    "gaussian",
    "hedge",
    "height",
    "inclusion",
    "intensify",
    "intersection",
    "normalize",
    "s_shaped",
    "sigmoid",
    "similarity",
    "somewhat",
    "support",
    "trapezoidal",
    "triangular",
    "union",
    "very",
    "z_shaped",
]
