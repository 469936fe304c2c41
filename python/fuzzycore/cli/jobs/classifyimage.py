"""`fuzzycore classify-image`."""

from typing import Any

import numpy as np

from ...image import classify_image
from .._progress import doing
from ..commands.images import ClassifyImage
from ..files.image import Image
from ..files.images import open_overlay
from ..files.paths import FileError
from ..report import Report, counted
from . import _images
from .outputs import save_model, save_plot


def run(options: ClassifyImage, report: Report) -> None:
    notes = _images.reading_notes(options)
    scene = _images.open_scene(options.images, notes, options, report)
    image = scene.read()
    marks = None if options.labels is None else _marks(options.labels, image, options, report)
    doing("Classifying")
    result = classify_image(
        image.values,
        marks,
        n_clusters=options.clusters,
        mask=image.mask,
        nodata=_images.nodata(options),
        channel_axis=-1,
        random_state=options.seed,
    )
    _images.write(result, image, options)
    if options.save:
        save_model(options.save, result, notes)
    source = "its clusters" if marks is None else counted((marks >= 0).sum(), "marked pixel")
    _images.describe(result, scene, f"learned from {source}", False, report)
    report.say(result.segmentation.verdict if result.segmentation else "")
    model = result.model
    members = dict(zip(model.named_estimators_, model.oof_scores_.tolist(), strict=True))
    if marks is not None and not np.isnan(model.oof_scores_).any():
        scores = ", ".join(f"{name} {score:.1%}" for name, score in members.items())
        report.say(f"Each classifier on held-out marked pixels: {scores}.")
        report.data["accuracy"] = members
    save_plot(options.plot, lambda plot: plot.class_map(result))


def _marks(path: str, image: Image, options: ClassifyImage, report: Report) -> Any:
    drawn = open_overlay(path, image).read()
    if drawn.values.shape[-1] != 1:
        problem = "labels must be one band of class numbers, or a palette image."
        raise FileError(path, "wrong_shape", problem)
    marks = drawn.values[..., 0].astype(np.float64)
    blank = ~(marks >= 0) if drawn.mask is None else ~((marks >= 0) & drawn.mask)
    if options.unlabelled is not None:
        blank |= marks == options.unlabelled
    elif not blank.any() and (blank := marks == 0).any():
        report.notes.append("Label 0 was taken as no label. If it is a class, add --unlabelled -1.")
    return np.where(blank, -1, marks)
