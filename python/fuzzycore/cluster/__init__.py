"""Clustering estimators."""

from ._cmeans import FuzzyCMeans

__all__ = ["FuzzyCMeans"]
