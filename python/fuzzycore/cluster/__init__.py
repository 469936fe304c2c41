"""Clustering estimators, and the choice of their number of clusters."""

from ._closure import ClosureClustering
from ._cmeans import FuzzyCMeans
from ._selection import Selection, select_n_clusters

__all__ = ["ClosureClustering", "FuzzyCMeans", "Selection", "select_n_clusters"]
