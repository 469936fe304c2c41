"""What each column adds to the distances between the clusters, as the model measures them."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, get_tags

from ..._data.estimator import last_step
from ..._data.mixed import Encoder
from ..._data.sampling import some_of
from ..._utils.checks import as_floats, is_frame, is_sparse
from ..._utils.types import Doubles, Floats, Integers
from ._columns import Groups, Moments

_SAMPLE_ROWS, _FEWEST_ROWS, _SAMPLE_CELLS = 2_000, 100, 2**18
# A column that drives the clusters differs between them, so it is among the first.
_MOST_COLUMNS = 30
# Below this share of equal labels, the model was fitted to another form of the table.
_SAME_LABELS = 0.9


class Measure(NamedTuple):
    """A fitted model, and the part of the described table that it was fitted to."""

    model: Any
    table: Any
    # The places of that part's columns, and a sample of the clustered rows.
    columns: list[int]
    rows: Integers

    @classmethod
    def of(cls, model: Any, X: Any, names: Sequence[Hashable], groups: Groups) -> Self | None:
        """None unless the model gives the rows of `X` the labels that they have."""
        if not hasattr(model, "predict") or get_tags(model).input_tags.pairwise:
            return None
        columns, known = list(range(len(names))), getattr(model, "feature_names_in_", None)
        if is_frame(X) and known is not None:
            places = {name: at for at, name in enumerate(names)}
            if not places.keys() >= set(known):
                return None
            columns = [places[name] for name in known]
            X = _safe_indexing(X, columns, axis=1)
        elif known is not None or getattr(model, "n_features_in_", None) != len(names):
            return None
        elif not is_sparse(X):
            X = np.asarray(X, None if hasattr(X, "shape") else object)
        size = int(np.clip(_SAMPLE_CELLS // len(columns), _FEWEST_ROWS, _SAMPLE_ROWS))
        rows = some_of(np.flatnonzero(groups.weights), size)
        try:
            labels = model.predict(_safe_indexing(X, rows))
        except ValueError:  # Such as text or missing values, which were dealt with before the fit.
            return None
        same = np.mean(labels == groups.labels[rows]) >= _SAME_LABELS
        return cls(model, X, columns, rows) if same else None

    def distances(self) -> Floats | None:
        """From each row to each cluster, if the model has them."""
        has = hasattr(self.model, "transform")
        return np.asarray(self.model.transform(self.table)) if has else None

    def influence(self, values: Any, explained: Doubles, groups: Groups) -> Doubles:
        """The share of the sum of squares between clusters that goes if a column is constant."""
        influence = np.full(len(explained), np.nan)
        if not self._has_coordinates(values):
            return influence
        if is_sparse(self.table):
            between = self._between(self.table, groups)
            return between / between.sum() if len(between) == len(influence) else influence
        sample, groups = _safe_indexing(self.table, self.rows), groups.only(self.rows)
        whole = self._between(sample, groups).sum()
        for at in np.argsort(-explained[self.columns], kind="stable")[:_MOST_COLUMNS].tolist():
            column = values[self.rows, self.columns[at]]
            median = int(column.argsort()[np.count_nonzero(column == column) // 2])
            try:
                left = self._between(_held_constant(sample, at, median), groups).sum()
            except ValueError:  # A row may have become flat, which a correlation refuses.
                continue
            influence[self.columns[at]] = np.clip(1 - left / whole, 0, 1)
        # Under a correlation, one column moves the others too, and the losses can sum to over 1.
        return influence / max(np.nansum(influence), 1)

    def _has_coordinates(self, values: Any) -> bool:
        """Without `geometry`, only the Euclidean distance between complete numbers is known."""
        model = last_step(self.model)
        if hasattr(model, "geometry"):
            return True
        if is_sparse(values) or getattr(model, "metric", "auto") not in ("auto", "euclidean"):
            return False
        encoder, sample = Encoder.learn(self._input_of(self.table), getattr(model, "nominal", None))
        return not (encoder.nominal.any() or encoder.orders or np.isnan(sample).any())

    def _input_of(self, rows: Any) -> Any:
        """The rows as the clusterer gets them."""
        has_steps = isinstance(self.model, Pipeline) and len(self.model) > 1
        return self.model[:-1].transform(rows) if has_steps else rows

    def _between(self, rows: Any, groups: Groups) -> Doubles:
        model, rows = last_step(self.model), self._input_of(rows)
        points = model.geometry(rows).coordinates if hasattr(model, "geometry") else rows
        return Moments.of(points if is_sparse(points) else as_floats(points, "X"), groups).between()


def _held_constant(table: Any, column: int, row: int) -> Any:
    """A copy in which a column has this row's value throughout."""
    if isinstance(table, np.ndarray):
        table = table.copy()
        table[:, column] = table[row, column]
        return table
    import narwhals as nw

    frame = nw.from_native(table)
    series = frame[:, column]
    return frame.with_columns(
        series.scatter(range(len(frame)), series[[row] * len(frame)])
    ).to_native()
