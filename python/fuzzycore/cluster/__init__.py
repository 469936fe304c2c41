"""Clustering estimators."""

from ._closure import ClosureClustering
from ._cmeans import FuzzyCMeans

__all__ = ["ClosureClustering", "FuzzyCMeans"]
