"""A mixed table as points of a Euclidean space, in which each column has variance 1."""

from typing import NamedTuple, Self

import numpy as np

from .._data.examples import sum_by
from .._data.scaling import Standardizer
from .._distance.gower import Scales
from .._utils.checks import allocate
from .._utils.types import Doubles, Flags, Floats, Indices

# A column of more categories has one coordinate per class, and not one per category.
_MOST_INDICATORS = 32
# In standard deviations. Squares of rows farther out would overflow.
_FARTHEST = 1e100


class Coordinates(NamedTuple):
    """Missing values, unseen categories and constant columns say nothing, so they become 0."""

    numeric: Flags
    # For each numeric column with far outliers, the bounds that values are clipped to.
    bounds: dict[int, tuple[float, float]]
    standardizer: Standardizer
    # For each nominal column, a row of coordinates per code, and a last row of zeros.
    codings: dict[int, Doubles]

    @classmethod
    def learn(
        cls, values: Floats, nominal: Flags, labels: Indices, weights: Doubles
    ) -> tuple[Self, Doubles]:
        """The coordinates, and the training rows in them."""
        numbers, bounds = values[:, ~nominal].astype(np.float64, copy=False), {}
        if numbers.size:
            scales = Scales.of(numbers, nominal[~nominal], final=True)
            for f in np.flatnonzero(scales.trimmed).tolist():
                low, span = scales.low[f] / scales.unit[f], scales.span[f] / scales.unit[f]
                bounds[f] = float(low - span), float(low + 2 * span)
                # They must not set the scale either.
                numbers[np.abs(numbers[:, f] - (low + span / 2)) > span, f] = np.nan
        standardizer, codings = Standardizer.learn(numbers, weights), {}
        del numbers
        parts = [cls(~nominal, bounds, standardizer, {}).apply(values)]
        for f in np.flatnonzero(nominal).tolist():
            seen = ~np.isnan(values[:, f])
            codes = values[seen, f].astype(np.intp)
            if np.count_nonzero(np.bincount(codes)) > _MOST_INDICATORS:
                coding, own = _class_shares(codes, labels[seen], weights[seen])
            else:
                own = (coding := _indicators(sum_by(codes, weights[seen])))[codes]
            codings[f] = np.vstack([coding, np.zeros(coding.shape[1])])
            parts.append(np.zeros((len(values), coding.shape[1])))
            parts[-1][seen] = own
        rows = allocate((len(values), sum(part.shape[1] for part in parts)), np.float64)
        return cls(~nominal, bounds, standardizer, codings), np.concatenate(parts, 1, out=rows)

    def apply(self, values: Floats) -> Doubles:
        """In Fortran order, in which numpy is fast on few columns."""
        start = len(self.standardizer.mean)
        width = start + sum(coding.shape[1] for coding in self.codings.values())
        points = allocate((width, len(values)), np.float64).T
        numbers = points[:, :start]
        numbers[:] = values if self.numeric.all() else values[:, self.numeric]
        for f, bounds in self.bounds.items():
            numbers[:, f] = numbers[:, f].clip(*bounds)
        with np.errstate(over="ignore", invalid="ignore"):
            self.standardizer.apply(numbers, numbers)
        numbers[:, ~self.standardizer.varies] = 0
        if start and not -_FARTHEST <= numbers.min() <= numbers.max() <= _FARTHEST:
            np.clip(np.nan_to_num(numbers, copy=False), -_FARTHEST, _FARTHEST, out=numbers)
        for f, coding in self.codings.items():
            codes = np.fmin(values[:, f], len(coding) - 1).astype(np.intp)
            points[:, start : start + coding.shape[1]] = coding[codes]
            start += coding.shape[1]
        return points

    def restore(self, points: Doubles) -> Doubles:
        """Points in the table's own units, with NaN in the nominal columns."""
        values = np.full((len(points), len(self.numeric)), np.nan)
        values[:, self.numeric] = self.standardizer.restore(points[:, : self.numeric.sum()])
        return values


def _indicators(masses: Doubles) -> Doubles:
    present = np.flatnonzero(masses)
    if len(present) < 2:
        return np.zeros((len(masses), 1))
    shares = masses / masses.sum()
    centered = (np.arange(len(masses))[:, None] == present) - shares[present]
    return centered * (masses > 0)[:, None] / np.sqrt(max(1 - shares @ shares, 1e-12))


def _class_shares(codes: Indices, labels: Indices, weights: Doubles) -> tuple[Doubles, Doubles]:
    """Each category's class shares, shrunk toward all rows' by one row; and each training row's,
    without that row, or a column of identifiers would seem to tell every class."""
    classes = labels.max() + 1
    masses = sum_by(codes * classes + labels, weights, (codes.max() + 1) * classes)
    masses = masses.reshape(-1, classes)
    prior, totals = masses.sum(axis=0) / masses.sum(), masses.sum(axis=1, keepdims=True)
    one, others = np.minimum(weights, 1), masses[codes]
    others[np.arange(len(codes)), labels] -= one
    own = (others + prior) / (totals[codes] - one[:, None] + 1) - prior
    # Pure categories then have variance 1, and those that say little have less.
    scale = np.sqrt(max(1 - prior @ prior, 1e-12))
    return ((masses + prior) / (totals + 1) - prior) / scale, own / scale
