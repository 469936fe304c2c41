"""`segment` and `classify-image`."""

from dataclasses import dataclass

from .clustering import CMEANS_HELP, CMeans, Fitting
from .shared import Command, Saving, Seeded, argument, flag, option, output_file, plot_file


@dataclass(kw_only=True)
class Imaging(Command):
    """A command that sorts pixels into classes."""

    series: int | None = option("N", "Which image of an OME-TIFF or a DICOM folder.", min=1)
    mask: str | None = option("FILE", "An image that is not zero where pixels count.", role="input")
    plot: str | None = plot_file("a map of the classes")
    output: str | None = output_file(
        "Write each pixel's class, as .tif or .png; for a scan, .nii.gz or .nii."
    )
    memberships: str | None = output_file(
        "Write a band for each class, as .tif; for a scan, NIfTI."
    )


@dataclass(kw_only=True)
class ImageReading(Imaging):
    images: list[str] = argument(
        "IMAGE...", "A PNG, JPEG, TIFF or NIfTI file, or a DICOM folder. Several are bands."
    )
    nodata: str | None = option(
        "VALUE",
        "Leave out pixels of this value, or of a colour such as 255,0,255. "
        "By default the file's own; 'none' overrules that.",
    )
    channel_axis: str | None = option(
        "AXIS", "A TIFF's axis of bands, from 0, or 'none' for a volume."
    )


@dataclass(kw_only=True)
class Segment(Fitting, ImageReading):
    """Sort the pixels of an image or scan into classes.

    Classes run from 0, the darkest, and -1 is left out. A scan's results keep its affine, and a
    GeoTIFF's its georeferencing.

    \b
    Examples:
      fuzzycore segment photo.jpg --output classes.png --plot map.png
      fuzzycore segment t1.nii.gz --clusters 3 --mask brain.nii.gz --output tissues.nii.gz
    """

    method: CMeans = option("NAME", CMEANS_HELP, "fcm")
    standardize: bool = flag("Scale each band, if their units differ.")
    bias_field: bool = flag("Correct smooth uneven intensity, as in MRI.")
    field_output: str | None = output_file("Write that field, as .tif; for a scan, NIfTI.")
    spatial: float = option(
        "RADIUS", "Smooth away noise: in pixels, or in a scan's own units, such as mm.", 0
    )


@dataclass(kw_only=True)
class ClassifyImage(Saving, Seeded, ImageReading):
    """Classify every pixel, from a few marked ones.

    Six classifiers learn from the marked pixels, and fuzzy TOPSIS combines them. Without --labels
    they learn from the image's clusters.

    \b
    Example:
      fuzzycore classify-image B1.tif B2.tif B3.tif --labels training.tif --output cover.tif
    """

    labels: str | None = option(
        "FILE", "An image on the same grid, with a class number at some pixels.", role="input"
    )
    unlabelled: int | None = option(
        "N", "The number for no class. By default nodata or a negative one, or else 0."
    )
    clusters: int | None = option("N", "Without --labels: how many classes.", min=2, max=256)
