"""What `segment` hands back, how it prints, and how it classes another image."""

import textwrap
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._data.spacing import as_spacing
from .._utils.messages import InputError
from .._utils.require import require_shape
from .._utils.text import format_table
from .._utils.types import Doubles
from ..operators import DeMorganTriple
from ..selection import Selection, crisp_share, describe_memberships
from ..validity import PartitionQuality, partition_quality
from ._bias import remove_bias
from ._classes import Classes
from ._palette import Palette
from ._pixels import Pixels, as_image
from ._statistics import BandStatistics
from ._window import window_reach

_MOST_SHOWN_CLASSES, _MOST_SHOWN_BANDS = 20, 6


class Reading(NamedTuple):
    """How the image was read, and so how another is."""

    channel_axis: int | None
    nodata: Any
    nodata_in_all: bool
    spatial: float
    spacing: Any

    def pixels(self, image: ArrayLike, mask: ArrayLike | None, ndim: int, bands: int) -> Pixels:
        """Those of another image, which must have `ndim` axes of space and as many `bands`."""
        array, axis = as_image(image), self.channel_axis
        ndim += axis is not None
        fits = array.ndim == ndim and (axis is None or array.shape[axis] == bands)
        where = "none of bands" if axis is None else f"{bands} band(s) on axis {axis}"
        rule = "be like the one segmented, with {ndim} axes and {bands}"
        require_shape(fits, "image", rule, array.shape, ndim=ndim, bands=where)
        # What counts as nodata must not change with this image's dtype.
        return Pixels.of(array, axis, mask, self.nodata)._replace(nodata_in_all=self.nodata_in_all)


class Summary(NamedTuple):
    """What the fit found out about its pixels. A model file holds this in their place."""

    relevance: Doubles
    verdict: str
    crisp_share: float
    n_outliers: int
    notes: list[str]


@dataclass(frozen=True, repr=False, eq=False)
class Segmentation:
    """What `segment` found. Print it for the classes and the verdict.

    Attributes
    ----------
    labels : int32 array with the image's shape, less its bands
        Classes run from dark to bright. −1 is a pixel that was left out, or is an outlier or noise.
    memberships : float32 array of shape labels.shape + (n_clusters,)
        NaN for the pixels that were left out, and 0 for outliers.
    sizes : array of shape (n_clusters,)
        The pixels in each class.
    selection : Selection or None
        How the number of classes was chosen, if it was.

    A segmentation from `fuzzycore.load` holds no pixels: `labels`, `memberships` and `bias_field`
    are empty until you `apply` it, `selection` is None, and it has no `quality`.
    """

    labels: NDArray[np.int32]
    memberships: NDArray[np.float32]
    sizes: NDArray[np.int64]
    selection: Selection | None
    _classes: Classes
    _reading: Reading
    _counts: Doubles | None
    _triple: DeMorganTriple
    _field: NDArray[np.float32] | None
    _saved: Summary | None = None

    @property
    def n_clusters(self) -> int:
        return len(self.sizes)

    @property
    def centers(self) -> Doubles:
        """Of shape (n_clusters, n_bands), in the image's units. A grey image has one band."""
        return self._classes.centers

    @property
    def bias_field(self) -> NDArray[np.float32] | None:
        """The estimated field, with the image's own shape, or None if it was not asked for.

        `image / bias_field` is the corrected image, to which the centres refer.
        """
        axis = self._reading.channel_axis
        if self._field is None:
            return None
        return self._field[..., 0] if axis is None else np.moveaxis(self._field, -1, axis)

    @property
    def spacing(self) -> Doubles:
        """The size of a pixel along each axis of `labels`: as given to `segment`, or 1."""
        return as_spacing(self._reading.spacing, self.labels.ndim)

    @property
    def has_spacing(self) -> bool:
        """Whether `segment` was given the size of a pixel, so that `spatial` is in its unit."""
        return self._reading.spacing is not None

    @property
    def spatial(self) -> float:
        """The radius of smoothing, as given to `segment`."""
        return self._reading.spatial

    @property
    def model(self) -> Any:
        """The estimator, fitted to the image's values. Class k is its cluster `order[k]`."""
        return self._classes.model

    @property
    def order(self) -> list[int]:
        """Each class's cluster in `model`."""
        return list(self._classes.order)

    @cached_property
    def quality(self) -> PartitionQuality:
        """Of the pixels' memberships before any vote, which would make even noise crisp."""
        if self._saved:
            problem = "The quality needs the fitted pixels, which a model file does not hold."
            raise InputError("not_saved", problem, "Use partition_quality on the memberships.")
        memberships = self.model.memberships_.take(self.order, axis=1)
        return partition_quality(memberships, triple=self._triple, sample_weight=self._counts)

    @property
    def verdict(self) -> str:
        """How far to trust the classes, in a sentence or two."""
        if self._saved:
            return self._saved.verdict
        if self.n_clusters == 1:
            return "There is one class, so nothing to judge."
        if self.selection is not None and not self.selection.has_structure:
            return (
                "The values show no clusters that stand apart. Classes that overlap, as a brain's "
                "tissues do, may still be real: their labels then form regions, not speckle."
            )
        if self.selection is not None:
            return self.selection.verdict
        untested = "Whether the values have clusters at all is tested under n_clusters=None."
        return f"{untested} {describe_memberships(self.crisp_share)}"

    @property
    def crisp_share(self) -> float:
        """The share of the pixels with three quarters of their membership in one class."""
        if self._saved:
            return self._saved.crisp_share
        return crisp_share(self.model.memberships_, self._counts)

    @property
    def n_outliers(self) -> int:
        """How many of the pixels that were fitted are outliers or noise."""
        if self._saved:
            return self._saved.n_outliers
        found = self.model.labels_ < 0
        return int(found.sum() if self._counts is None else self._counts[found].sum())

    def describe_outliers(self) -> str:
        """How many pixels were set apart, in a sentence."""
        unit = "pixel" if self.labels.ndim == 2 else "voxel"
        return f"{self.n_outliers:,} {unit}(s) are set apart as outliers, far from every class."

    def predict(
        self, image: ArrayLike, *, mask: ArrayLike | None = None, spacing: ArrayLike | None = None
    ) -> NDArray[np.int32]:
        """The labels of another image with the same axes and bands, of any size.

        It is read with the same `nodata` and `spatial`, and the same `spacing` unless one is given.
        """
        return self.apply(image, mask=mask, spacing=spacing).labels

    def predict_proba(
        self, image: ArrayLike, *, mask: ArrayLike | None = None, spacing: ArrayLike | None = None
    ) -> NDArray[np.float32]:
        """The memberships of another image, read as by `predict`."""
        return self.apply(image, mask=mask, spacing=spacing).memberships

    def apply(
        self, image: ArrayLike, *, mask: ArrayLike | None = None, spacing: ArrayLike | None = None
    ) -> "Segmentation":
        """These classes on another image: its labels, memberships and sizes at once.

        If a bias field was estimated, the image gets its own, so it should not be a tile.
        """
        pixels = self._reading.pixels(image, mask, self.labels.ndim, self.centers.shape[1])
        n_jobs = self.model.n_jobs
        spacing = self._reading.spacing if spacing is None else spacing
        reach = window_reach(pixels, self.spatial, spacing)
        field, statistics = None, BandStatistics.of(pixels, n_jobs)
        if self._field is not None:
            pixels, field = remove_bias(pixels, self.n_clusters)
            statistics = BandStatistics.of(pixels, n_jobs)
        palette = Palette.of(pixels, statistics, reach, n_jobs)
        memberships = self._classes.memberships_of(palette, pixels)
        painting = self._classes.paint(memberships, palette, pixels)
        return replace(self, **painting._asdict(), _field=field)

    def with_bands_last(self) -> "Segmentation":
        """The same classes, for images whose last axis holds the bands, even if there is one."""
        return replace(self, _reading=self._reading._replace(channel_axis=-1))

    def _summary(self) -> Summary:
        if self._saved:
            return self._saved
        notes = self.selection.notes if self.selection else ()
        notes_shown = [str(note) for note in notes if note.message.kind != "outliers"]
        relevance = np.asarray(self.quality.relevance)
        return Summary(relevance, self.verdict, self.crisp_share, self.n_outliers, notes_shown)

    def _saved_state(self) -> dict[str, Any]:
        """All but the pixels, for `fuzzycore.save`. Empty arrays keep the number of axes."""
        nothing = (slice(0),) * self.labels.ndim
        return vars(replace(self)) | {
            "labels": self.labels[nothing],
            "memberships": self.memberships[nothing],
            "_field": None if self._field is None else self._field[nothing],
            "_saved": self._summary(),
            **dict.fromkeys(["selection", "_counts", "_triple"]),
        }

    def __repr__(self) -> str:
        total, summary = max(int(self.sizes.sum()), 1), self._summary()
        rows = [
            [label, f"{size:,}", f"{size / total:.1%}", f"{relevance:.2f}", _listed(center)]
            for label, size, relevance, center in zip(
                range(_MOST_SHOWN_CLASSES),
                self.sizes,
                summary.relevance,
                self.centers,
                strict=False,
            )
        ]
        unit = "pixels" if self.labels.ndim == 2 else "voxels"
        extent = "×".join(map(str, self.labels.shape)) if self.labels.size else f"{total:,}"
        title = (
            f"Segmentation: {extent} {unit} in "
            f"{self.n_clusters} class{'es' * (self.n_clusters > 1)}"
        )
        if (outside := self.labels.size - self.sizes.sum()) > 0:
            title += f", and {outside:,} in none"
        table = format_table(["class", unit, "share", "relevance", "centre"], rows, ">>>><")
        more = [f"and {self.n_clusters - len(rows)} more"] * (self.n_clusters > len(rows))
        notes = [self.verdict, *[self.describe_outliers()] * (self.n_outliers > 0), *summary.notes]
        return "\n".join([title, table, *more, *(textwrap.fill(note, 88) for note in notes)])


def _listed(center: Doubles) -> str:
    shown = [f"{value:.5g}" for value in center[:_MOST_SHOWN_BANDS]]
    return ", ".join(shown + ["..."] * (len(center) > len(shown)))
