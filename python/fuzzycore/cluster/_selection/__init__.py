"""Choosing the number of clusters."""

from ._result import Scores, Selection
from ._select import select_n_clusters

__all__ = ["Scores", "Selection", "select_n_clusters"]
