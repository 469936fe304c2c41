"""Classifying the pixels of an image, after Guijarro."""

import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone

from .._data.sampling import stratified_sample
from .._utils.batches import batches
from .._utils.checks import (
    allocate,
    as_array,
    check_n_jobs,
    refuse_entries,
)
from .._utils.messages import DataWarning, InputError
from .._utils.require import require, require_shape, require_type
from .._utils.text import format_table
from .._utils.types import Indices
from ..decision import TOPSISClassifier
from ._palette import Painting, Palette
from ._pixels import Pixels, as_image, find_channel_axis
from ._segment import segment
from ._segmentation import Reading, Segmentation
from ._statistics import BandStatistics

# More pixels than this tell little more about a few bands.
_MOST_TRAINING_PIXELS = 10_000
_MOST_CLASSES, _MOST_SHOWN_CLASSES = 256, 20
_BATCH = 1 << 22


@dataclass(frozen=True, repr=False, eq=False)
class ImageClassification:
    """What `classify_image` found. Print it for a table of the classes.

    Attributes
    ----------
    labels : int32 array with the image's shape, less its bands
        Each pixel's class, numbered as it was marked. −1 is a pixel that was left out.
    memberships : float32 array of shape labels.shape + (n_classes,)
        Calibrated degrees, in the order of `classes`. NaN for the pixels that were left out.
    classes, sizes : arrays of shape (n_classes,)
        The classes' numbers, and the pixels in each.
    model : classifier
        Fitted to rows of band values.
    segmentation : Segmentation or None
        Without `labels`, the clustering that was learned from, with its `quality` and `verdict`.

    One from `fuzzycore.load` has empty `labels` and `memberships` until you `apply` it.
    """

    labels: NDArray[np.int32]
    memberships: NDArray[np.float32]
    classes: NDArray[np.int32]
    sizes: NDArray[np.int64]
    model: Any
    segmentation: Segmentation | None
    _reading: Reading

    def apply(self, image: ArrayLike, *, mask: ArrayLike | None = None) -> "ImageClassification":
        """These classes on another image with the same axes and bands, and the same `nodata`."""
        pixels = self._reading.pixels(image, mask, self.labels.ndim, self.model.n_features_in_)
        n_jobs = getattr(self.model, "n_jobs", None)
        palette = Palette.of(pixels, BandStatistics.of(pixels, n_jobs), None, n_jobs)
        return replace(self, **_paint(self.model, palette, pixels, n_jobs)._asdict())

    def with_bands_last(self) -> "ImageClassification":
        """The same classes, for images whose last axis holds the bands, even if there is one."""
        return replace(self, _reading=self._reading._replace(channel_axis=-1))

    def _is_consistent(self) -> bool:
        same = np.array_equal(self.classes, self.model.classes_)
        return same and self.sizes.shape == self.classes.shape

    def _saved_state(self) -> dict[str, Any]:
        nothing = (slice(0),) * self.labels.ndim
        empty = {"labels": self.labels[nothing], "memberships": self.memberships[nothing]}
        return vars(self) | empty | {"segmentation": None}

    def __repr__(self) -> str:
        shares = self.sizes / max(self.sizes.sum(), 1)
        rows = zip(self.classes, self.sizes, shares, strict=True)
        cells = [[label, f"{size:,}", f"{share:.1%}"] for label, size, share in rows]
        extent = "×".join(map(str, self.labels.shape)) if self.labels.size else self.sizes.sum()
        lines = [
            f"ImageClassification: {extent} pixels in {len(cells)} class{'es' * (len(cells) > 1)}",
            format_table(["class", "pixels", "share"], cells[:_MOST_SHOWN_CLASSES], ">>>"),
        ]
        return "\n".join(lines + ([self.segmentation.verdict] if self.segmentation else []))


def classify_image(
    image: ArrayLike,
    labels: ArrayLike | None = None,
    *,
    n_clusters: int | None = None,
    mask: ArrayLike | None = None,
    nodata: ArrayLike | None = None,
    channel_axis: int | str | None = "auto",
    estimator: Any = None,
    random_state: Any = None,
    n_jobs: int | None = None,
) -> ImageClassification:
    """Classify every pixel by its values, with six classifiers combined by fuzzy TOPSIS.

    With `labels`, they learn from the marked pixels. Without, the method is Guijarro's: cluster the
    pixels, validate the partition, train on it, and classify.

    Parameters
    ----------
    image, mask, nodata, channel_axis, random_state, n_jobs
        As in `segment`. Only the clustering is random.
    labels : array of whole numbers with the image's shape, less its bands, optional
        A class from 0 for a few pixels, and −1 for the rest. NaN and masked entries count as −1.
    n_clusters : int, optional
        Without `labels`, the number of classes. By default `select_n_clusters` chooses.
    estimator : classifier with `predict_proba`, default=TOPSISClassifier(cv=3)
        A copy of it is fitted.

    Returns
    -------
    ImageClassification

    Examples
    --------
    >>> image, marks = [[10, 12, 200], [11, 205, 190]], [[4, -1, 7], [-1, -1, -1]]
    >>> classify_image(image, marks).labels.tolist()
    [[4, 4, 7], [4, 7, 7]]
    """
    array, n_jobs = as_image(image), check_n_jobs(n_jobs)
    axis = find_channel_axis(array, channel_axis)
    has_scores = estimator is None or hasattr(estimator, "predict_proba")
    require_type(has_scores, "estimator", "be a classifier with predict_proba", estimator)
    if labels is not None and n_clusters is not None:
        raise InputError(
            "conflicting_arguments",
            "{argument} is for an image without {@labels}, which already say the classes.",
            "Leave out one of them.",
            argument="n_clusters",
        )
    pixels, clusters = Pixels.of(array, axis, mask, nodata), None
    if labels is None:
        reading: Any = {"mask": mask, "nodata": nodata, "channel_axis": axis, "n_jobs": n_jobs}
        clusters = segment(array, n_clusters, random_state=random_state, **reading)
        if not clusters.quality.is_quality:
            warning = DataWarning(
                "poor_partition",
                "The pixels do not belong clearly to the clusters that the classes come from.",
                "Try another {@n_clusters}, or mark some pixels with {@labels}.",
            )
            warnings.warn(warning, stacklevel=2)
        labels = clusters.labels
    palette = Palette.of(pixels, BandStatistics.of(pixels, n_jobs), None, n_jobs)
    marks = _as_marks(labels, pixels)
    marked = np.flatnonzero((marks >= 0) & (palette.codes >= 0))
    classes, codes = _classes(marks[marked], 1 if clusters else 2)
    model = TOPSISClassifier(cv=3, n_jobs=n_jobs) if estimator is None else clone(estimator)
    drawn, weights = stratified_sample(codes, _MOST_TRAINING_PIXELS)
    options = {"sample_weight": weights} if estimator is None else {}
    model.fit(palette.rows[palette.codes[marked[drawn]]], classes[codes[drawn]], **options)
    memberships, found, sizes = _paint(model, palette, pixels, n_jobs)
    how = Reading(axis, nodata, pixels.nodata_in_all, 0, None)
    return ImageClassification(found, memberships, classes, sizes, model, clusters, how)


def _paint(model: Any, palette: Palette, pixels: Pixels, n_jobs: int | None) -> Painting:
    count = len(model.classes_)
    degrees = allocate((max(len(palette.rows), 1), count), np.float32)
    for rows in batches(len(palette.rows), count, _BATCH):
        degrees[rows] = model.predict_proba(palette.rows[rows])
    painting = palette.paint(degrees, list(range(count)), False, pixels, n_jobs)
    return painting._replace(labels=np.append(model.classes_, -1).astype(np.int32)[painting.labels])


def _as_marks(labels: ArrayLike, pixels: Pixels) -> NDArray[np.int32]:
    """One label per row of `pixels.values`."""
    given = as_array(labels, "labels")
    shape = tuple(pixels.shape[pixels.axes.index(axis)] for axis in range(len(pixels.axes)))
    rule = "have a whole number for each pixel, shape {wanted}"
    require_shape(given.shape == shape, "labels", rule, given.shape, wanted=shape)
    require(given.dtype.kind in "iuf", "labels", "hold whole numbers", given.dtype)
    marks = np.nan_to_num(np.ma.filled(given.astype(np.float64), -1), nan=-1)
    wrong = (marks < -1) | (marks >= 2**31) | (marks != np.trunc(marks))
    refuse_entries(wrong, given, "labels", "a label is a whole number from 0, or -1 for none")
    return marks.astype(np.int32).transpose(pixels.axes).ravel()


def _classes(marks: NDArray[np.int32], least: int) -> tuple[NDArray[np.int32], Indices]:
    classes, most = np.unique(marks), _MOST_CLASSES
    rule = "mark from 2 to {most} classes on pixels that are not left out"
    require(least <= len(classes) <= most, "labels", rule, len(classes), most=most)
    return classes, classes.searchsorted(marks)
