"""Fuzzy relations: composition, transitive closure, paths, trees and properties."""

from ._closure import closure, compose
from ._path import StrongestPath, strongest_path
from ._properties import RelationProperties, properties
from ._tree import SimilarityTree, similarity_tree

__all__ = [
    "RelationProperties",
    "SimilarityTree",
    "StrongestPath",
    "closure",
    "compose",
    "properties",
    "similarity_tree",
    "strongest_path",
]
