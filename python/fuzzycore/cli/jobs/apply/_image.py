"""A saved segmentation on a new image."""

from typing import Any

from ....image import Segmentation
from ..._progress import doing
from ...commands.applying import Apply
from ...files.paths import FileError
from ...report import Report, counted
from .. import _images, _windows
from ..outputs import save_plot


def label_image(saved: Segmentation, notes: dict[str, Any], options: Apply, report: Report) -> None:
    scene = _images.open_scene(options.files, notes, options, report)
    found, wanted = (len(scene.shape), scene.bands), (saved.labels.ndim, saved.centers.shape[1])
    if found != wanted:
        own, needed = (f"{ndim} axes and {counted(n, 'band')}" for ndim, n in (found, wanted))
        problem = "it has {value}, and the model is for {needed}."
        raise FileError(options.files[0], "wrong_shape", problem, value=own, needed=needed)

    doing("Segmenting")
    model = saved.with_bands_last()
    if _images.goes_by_windows(scene, saved.bias_field is not None, options.output):
        result = _windows.apply(model, scene, options)
    else:
        image = scene.read()
        # Without sizes of pixels at the fit, the radius of smoothing is in pixels.
        spacing = image.spacing if saved.has_spacing else None
        result = model.apply(image.values, mask=image.mask, spacing=spacing)
        _images.write(result, image, options)
    _images.describe(result, scene, f"by {options.model}", True, report)
    save_plot(options.plot, lambda plot: plot.class_map(result))
