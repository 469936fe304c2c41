"""A saved segmentation or classification on a new image."""

from typing import Any

from ..._progress import doing
from ...commands.applying import Apply
from ...files.paths import FileError
from ...report import Report, counted
from .. import _images, _windows
from ..outputs import save_plot


def label_image(saved: Any, notes: dict[str, Any], options: Apply, report: Report) -> None:
    scene = _images.open_scene(options.files, notes, options, report)
    found, wanted = (len(scene.shape), scene.bands), (saved.labels.ndim, saved.model.n_features_in_)
    if found != wanted:
        own, needed = (f"{ndim} axes and {counted(n, 'band')}" for ndim, n in (found, wanted))
        problem = "it has {value}, and the model is for {needed}."
        raise FileError(options.files[0], "wrong_shape", problem, value=own, needed=needed)

    doing("Segmenting")
    model = saved.with_bands_last()
    has_field = getattr(saved, "bias_field", None) is not None
    if _images.goes_by_windows(scene, has_field, options.output):
        result = _windows.apply(model, scene, options)
    else:
        image = scene.read()
        # Without sizes of pixels at the fit, the radius of smoothing is in pixels.
        sizes = {"spacing": image.spacing} if getattr(saved, "has_spacing", False) else {}
        result = model.apply(image.values, mask=image.mask, **sizes)
        _images.write(result, image, options)
    _images.describe(result, scene, f"by {options.model}", True, report)
    save_plot(options.plot, lambda plot: plot.class_map(result))
