"""A mixed table as numbers that any estimator can take."""

from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from .._data.mixed import Encoder
from .._distance.gower import Scales
from .._utils.checks import allocate
from .._utils.require import require_at_most
from .._utils.types import Doubles, Flags, Floats, Indices

_MOST_CATEGORIES = 10_000


class Inputs(NamedTuple):
    """Numbers as shares of their range, and categories as indicators of height 1/2.

    A missing value becomes the mean. A constant or identifier column becomes one column of zeros.
    """

    encoder: Encoder
    scales: Scales
    # The training mean of the columns that each feature becomes.
    means: tuple[Doubles, ...]

    @classmethod
    def of(cls, encoder: Encoder, scales: Scales, values: Floats) -> Self:
        means = []
        for f, informative in enumerate(scales.informative):
            seen = values[:, f][~np.isnan(values[:, f])]
            if not informative:
                means.append(np.zeros(1))
            elif scales.nominal[f]:
                means.append(np.bincount(seen.astype(np.intp)) / (2 * len(seen)))
            else:
                means.append(scales.shares(seen, f).mean(keepdims=True))
        return cls(encoder, scales, tuple(means))

    @property
    def widths(self) -> Indices:
        return np.array([len(mean) for mean in self.means])

    def names(self, features: list[str], support: Flags) -> list[str]:
        names = []
        for f in np.flatnonzero(support).tolist():
            labels = self.encoder.categories[f] if len(self.means[f]) > 1 else None
            shown = ["missing" if label is None else label for label in labels or ()]
            names += [f"{features[f]}_{label}" for label in shown] or [features[f]]
        return names

    def encode(self, values: Floats, support: Flags) -> Doubles:
        widths = self.widths * support
        name = f"Column {self.encoder.column_names[widths.argmax()]!r}"
        remedy = "Each becomes a column, so drop it, or merge its rare categories."
        require_at_most(widths.max(), _MOST_CATEGORIES, name, "categories", remedy)
        out = allocate((int(widths.sum()), len(values)), np.float64).T
        parts, informative = np.split(out, widths.cumsum()[:-1], axis=1), self.scales.informative
        for f in np.flatnonzero(support).tolist():
            part, column = parts[f], values[:, f]
            if not informative[f]:
                part[:] = 0
            elif self.scales.nominal[f]:
                known = np.flatnonzero(column < widths[f])
                part[:] = 0
                part[known, column[known].astype(np.intp)] = 0.5
            else:
                part[:, 0] = self.scales.shares(column, f)
            part[np.isnan(column)] = self.means[f]
        return out

    def indicators(self, values: Floats, f: int) -> Any:
        """A nominal column as a sparse matrix, in which a missing value has no entry."""
        width = len(self.means[f])
        known = values[:, f] < width
        entries = (
            np.full(known.sum(), 0.5),
            values[known, f].astype(np.intp),
            np.append(0, known.cumsum()),
        )
        return sparse.csr_array(entries, shape=(len(values), width))
