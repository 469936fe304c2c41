"""A fitted model's clusters as an image's classes, and their memberships spread over its pixels."""

from typing import Any, NamedTuple, Self

import numpy as np

from .._utils.messages import InputError
from .._utils.types import Doubles, Floats
from ._palette import Painting, Palette
from ._pixels import Pixels


class Classes(NamedTuple):
    model: Any
    # What each band is divided by for the model.
    units: Doubles | None
    # Each class's cluster, and its centre in the image's units.
    order: list[int]
    centers: Doubles

    @classmethod
    def of(cls, model: Any, palette: Palette, units: Doubles | None) -> Self:
        """Dark to bright."""
        centers = np.asarray(model.cluster_centers_, np.float64)
        if _correlates(model):
            centers = _weighted_means(model, palette)  # Its own are standardised profiles.
        order = np.argsort(centers.mean(axis=1), kind="stable")
        if units is not None:
            centers = centers * units
        return cls(model, units, order.tolist(), centers[order])

    def memberships_of(self, palette: Palette, pixels: Pixels) -> Floats:
        """By cluster, of a new image's rows, which this may overwrite."""
        if not len(rows := palette.rows):
            return np.zeros((1, len(self.order)))
        if self.units is not None:
            rows /= self.units
        check_spectra(self.model, palette, pixels)
        return self.model.predict_proba(rows)

    def paint(self, memberships: Floats, palette: Palette, pixels: Pixels) -> Painting:
        """The pixels' memberships by class, from those of their rows by cluster."""
        noise = self.model.noise is not None or hasattr(self.model, "outlier_distance_")
        return palette.paint(memberships, self.order, noise, pixels, self.model.n_jobs)


def check_spectra(model: Any, palette: Palette, pixels: Pixels) -> None:
    """Refuse by its pixel what correlation would refuse by a row that the user never saw."""
    if _correlates(model) and (flat := (palette.rows == palette.rows[:, :1]).all(axis=1)).any():
        place = pixels.first(flat[palette.codes] & (palette.codes >= 0))
        raise InputError(
            "constant_pixel",
            "Pixel {place} of the image is alike in all its {bands} band(s), so it has no "
            "correlation with others.",
            "Leave such pixels out with a {@mask}, or use another metric.",
            argument="image",
            place=place,
            bands=pixels.bands,
        )


def _correlates(model: Any) -> bool:
    metric = getattr(model, "metric", None)
    return isinstance(metric, str) and metric == "correlation"


def _weighted_means(model: Any, palette: Palette) -> Doubles:
    weights = np.power(model.memberships_.T, getattr(model, "m_", 1), dtype=np.float64)
    if palette.counts is not None:
        weights *= palette.counts
    return weights @ palette.rows / np.maximum(weights.sum(axis=1, keepdims=True), 1e-300)
