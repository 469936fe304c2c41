"""PNG and JPEG, through Pillow and imagecodecs."""

import math
from pathlib import Path

import numpy as np

from .image import Image, ImageOptions, check_values, upright

ORIENTATION = 274


def read_picture(path: Path, options: ImageOptions, is_png: bool) -> Image:
    import imagecodecs
    from PIL import JpegImagePlugin, PngImagePlugin

    # Not Image.open, which has a size limit of its own.
    with (PngImagePlugin.PngImageFile if is_png else JpegImagePlugin.JpegImageFile)(path) as file:
        has_palette = file.mode == "P"
        bands = 4 if has_palette else len(file.getbands())
        check_values(path, math.prod(file.size) * bands, options)
        if is_png:  # Pillow would cut 16-bit colour to 8 bits.
            values = imagecodecs.png_decode(path.read_bytes())
        else:
            values = np.asarray(file if file.mode in ("L", "RGB") else file.convert("RGB"))
        image = Image(path, np.atleast_3d(values))
        if image.bands in (2, 4):
            image.narrow(values[..., -1] > 0)
            image.values = values[..., :-1]
        if options.overlays and file.mode in ("P", "1"):
            image.values = np.atleast_3d(np.asarray(file))
        elif has_palette and (image.values == image.values[..., :1]).all():
            image.values = image.values[..., :1]
        return upright(image, file.getexif().get(ORIENTATION, 1))
