"""Segmenting an image by the values of its pixels."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from .._data.rows import Rows
from .._data.scaling import Standardizer
from .._data.statistics import distinct_rows
from .._utils.checks import check_flag, check_integer, check_n_jobs
from .._utils.messages import InputError, InputTypeError, Note
from .._utils.require import require_type
from .._utils.types import Doubles
from ..cluster import GathGeva, GustafsonKessel, Selection, select_n_clusters
from ..operators import as_triple
from ..selection import copy_clusterer, fit_without_outliers, gross_outliers
from ._bias import remove_bias
from ._classes import Classes, check_spectra
from ._glossary import in_image_terms
from ._palette import Palette
from ._pixels import Pixels, as_image, find_channel_axis
from ._segmentation import Reading, Segmentation
from ._statistics import BandStatistics
from ._window import window_reach

_MOST_CLASSES = 1_000
_FEW_VALUES = 10


def segment(
    image: ArrayLike,
    n_clusters: int | None = None,
    *,
    mask: ArrayLike | None = None,
    nodata: ArrayLike | None = None,
    channel_axis: int | str | None = "auto",
    standardize: bool = False,
    outliers: bool = True,
    spatial: float = 0,
    spacing: ArrayLike | None = None,
    bias_field: bool = False,
    estimator: BaseEstimator | None = None,
    random_state: int | np.random.Generator | np.random.RandomState | None = None,
    n_jobs: int | None = None,
    **selection_options: Any,
) -> Segmentation:
    """Cluster the pixels of a picture, raster or scan by their values, dark classes first.

    Parameters
    ----------
    image : array with 2 or 3 axes, and perhaps one more of bands
        A pixel that is NaN or masked in any band is left out.
    n_clusters : int, optional
        At most 1,000. By default `select_n_clusters` chooses.
    mask : array with the image's shape, less its bands, optional
        True, or not zero, for the pixels to use.
    nodata : number, or one for each band, optional
        A number leaves out the pixels that have it in any band; in uint8 images, in every band.
        A sequence leaves out the pixels of exactly that colour.
    channel_axis : int, None or "auto", default="auto"
        The axis of the bands, or None if there is none. "auto" knows (H, W), colour as
        (H, W, 3), and volumes with no side under 17, unless one axis looks like bands.
    standardize : bool, default=False
        Divide each band by its standard deviation, for bands in different units.
    outliers : bool, default=True
        Set apart the values that `selection.find_outliers` names, such as hot pixels, as -1.
    spatial : float, default=0
        Against noise: the radius of a box whose pixels are blended with the one at its middle,
        and then vote on its class (after Chuang and others, 2006). Both follow the noise level.
    spacing : number, or one for each axis but that of the bands, optional
        The size of a pixel. `spatial` is then in the same unit, such as millimetres.
    bias_field : bool, default=False
        Estimate a smooth field that multiplies each band, such as an MRI coil's or a lamp's, and
        cluster the image divided by it. The result's `bias_field` holds the field.
    estimator : FuzzyCMeans or one of its variants, optional
        A copy of it is fitted, with all its settings but `n_clusters`.
    random_state : int, Generator, RandomState or None, default=None
    n_jobs : int or None, default=None
        Threads. For both, None leaves the estimator's own setting.
    **selection_options
        `candidates`, `index` and `triple`, as in `select_n_clusters`. The triple also serves
        `quality`.

    Returns
    -------
    Segmentation
        With `labels`, `memberships`, `centers`, `quality` and `predict`.

    Examples
    --------
    >>> result = segment([[10, 12, 200], [11, 205, -9999]], 2, nodata=-9999)
    >>> result.labels.tolist()
    [[0, 0, 1], [0, 1, -1]]
    >>> result.centers.round(1).tolist()
    [[11.0], [202.5]]
    """
    if n_clusters is not None:
        n_clusters = check_integer(n_clusters, "n_clusters", 1, _MOST_CLASSES)
    standardize, outliers = check_flag(standardize, "standardize"), check_flag(outliers, "outliers")
    bias_field = check_flag(bias_field, "bias_field")
    _check_options(selection_options, n_clusters)
    triple = as_triple(selection_options.get("triple"))
    model = copy_clusterer(estimator, random_state, n_jobs)
    rule = "be FuzzyCMeans or one of its variants"
    require_type(hasattr(model, "predict_proba"), "estimator", rule, estimator)
    array, n_jobs = as_image(image), check_n_jobs(model.n_jobs)
    axis = find_channel_axis(array, channel_axis)
    pixels = Pixels.of(array, axis, mask, nodata)
    reading = Reading(axis, nodata, pixels.nodata_in_all, spatial, spacing)
    reach = window_reach(pixels, spatial, spacing)

    statistics = BandStatistics.of(pixels, n_jobs)
    if not statistics.pixels:
        raise _no_pixels(pixels)
    # Before the fit, which refuses a value that lies too far out.
    if far := statistics.far_value():
        warnings.warn(far, stacklevel=2)
    field = None
    if bias_field:
        pixels, field = remove_bias(pixels, n_clusters)
        statistics = BandStatistics.of(pixels, n_jobs)
    palette = Palette.of(pixels, statistics, reach, n_jobs)
    palette = palette.in_image_order(pixels).at_least(n_clusters or 1)
    units = _band_deviations(palette, outliers) if standardize else None
    if units is not None:
        np.divide(palette.rows, units, out=palette.rows)
    check_spectra(model, palette, pixels)

    selection = None
    with in_image_terms(palette, pixels):
        # In a drawing of a few flat colours, each is a class.
        values = n_clusters or len(distinct_rows(Rows.of(palette.rows), _FEW_VALUES + 1))
        if n_clusters is None and values > (
            1 if selection_options.get("candidates") is not None else _FEW_VALUES
        ):
            options = {**selection_options, "outliers": outliers}
            selection = _select(model, palette, reach is not None, options)
            model = selection.model
        else:
            model = _fit(model.set_params(n_clusters=values), palette, outliers)
    classes = Classes.of(model, palette, units)
    palette = palette._replace(rows=np.empty(0))  # They may be as large as the image.

    memberships, labels, sizes = classes.paint(model.memberships_, palette, pixels)
    if not far and (flat := statistics.flat_class(pixels, labels, sizes)):
        warnings.warn(flat, stacklevel=2)
    return Segmentation(
        labels, memberships, sizes, selection, classes, reading, palette.counts, triple, field
    )


def _band_deviations(palette: Palette, outliers: bool) -> Doubles:
    """Without the outliers, one of which could silence its band."""
    rows, weights = palette.rows, palette.counts
    if outliers and (found := gross_outliers(rows, weights, standardize=True)).any():
        weights = np.where(found, 0.0, 1.0 if weights is None else weights)
    return Standardizer.learn(rows, weights).deviation


def _fit(model: Any, palette: Palette, outliers: bool) -> Any:
    if outliers:
        return fit_without_outliers(model, palette.rows, palette.counts)
    return model.fit(palette.rows, sample_weight=palette.counts)


def _select(model: Any, palette: Palette, blended: bool, options: dict[str, Any]) -> Selection:
    rows, counts = palette.rows, palette.counts
    if not (blended and isinstance(model, GathGeva)):
        return select_n_clusters(rows, estimator=model, sample_weight=counts, **options)
    # Edges keep their noise, and a likelihood would spend wide classes on them.
    judge = GustafsonKessel(**model.get_params())
    selection = select_n_clusters(rows, estimator=judge, sample_weight=counts, **options)
    model = _fit(model.set_params(n_clusters=selection.n_clusters), palette, options["outliers"])
    note = Note(
        "other_judge", "Scored with {@GustafsonKessel}, as smoothing leaves no class Gaussian."
    )
    return replace(selection, model=model, notes=(*selection.notes, note))


def _check_options(options: dict[str, Any], n_clusters: int | None) -> None:
    for name in options:
        if name not in ("candidates", "index", "triple"):
            raise InputTypeError(
                "unknown_argument",
                "segment() got an unexpected keyword argument {value!r}.",
                "Settings of the fit go in the estimator, as in estimator=FuzzyCMeans(m=1.5).",
                value=name,
            )
        if name != "triple" and n_clusters is not None:
            raise InputTypeError(
                "conflicting_arguments",
                "{argument} is for choosing the number of classes, and {@n_clusters:{value}} "
                "is given.",
                "Leave out one of them.",
                argument=name,
                value=n_clusters,
            )


def _no_pixels(pixels: Pixels) -> InputError:
    problem = "No pixel is left to segment: "
    if pixels.mask is not None and not pixels.mask.any():
        problem += "the mask is empty, or the image is masked wherever it is true."
        remedy = "A mask is true for the pixels to use."
        return InputError("empty_input", problem, remedy, argument="mask")
    problem += "all are NaN, nodata, masked or outside the mask."
    return InputError("empty_input", problem, argument="image")
