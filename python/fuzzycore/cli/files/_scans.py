"""Medical scans: NIfTI through nibabel, and DICOM through pydicom."""

import gzip
import math
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from .._progress import doing
from .image import Image, ImageOptions, check_values, choose_series
from .paths import FileError, extension


def read_nifti(path: Path, options: ImageOptions) -> Image:
    import nibabel

    # Not nibabel.load, which looks for another file if the extension is in mixed case.
    with (gzip.open if extension(path) == ".nii.gz" else open)(path, "rb") as file:
        is_second = file.read(8)[4:] == b"n+2\0"
        file.seek(0)
        scan: Any = (nibabel.Nifti2Image if is_second else nibabel.Nifti1Image).from_stream(file)
        check_values(path, math.prod(scan.shape), options)
        # nibabel sets memory aside for the shape before it reads.
        size = scan.dataobj.offset + math.prod(scan.shape) * scan.get_data_dtype().itemsize
        file.seek(size - 1)
        if not file.read(1):
            problem = "its header promises {value:,} bytes, and it holds fewer."
            raise FileError(path, "damaged", problem, value=size)
        values = np.array(scan.dataobj)
    if values.dtype.names:
        values = np.stack([values[band] for band in "RGB"], axis=-1)
    return _scan(path, values.reshape(*scan.shape[:3], -1), scan.header)


def _scan(path: Path, values: Any, header: Any) -> Image:
    spacing = tuple(float(size) for size in header.get_zooms()[:3])
    known = all(0 < size < math.inf for size in spacing)
    return Image(path, values, spacing=spacing if known else None, nifti_header=header)


def oriented_like(scan: Image, header: Any) -> Image:
    """A scan with its axes flipped and swapped into the order that `header` has."""
    from nibabel import orientations as axes

    own, other = scan.nifti_header.get_best_affine(), header.get_best_affine()
    if len(scan.shape) != 3 or np.allclose(own, other):
        return scan
    change = axes.ornt_transform(axes.io_orientation(own), axes.io_orientation(other))
    values = axes.apply_orientation(scan.values, change)
    image = _scan(scan.path, values, _header(values, own @ axes.inv_ornt_aff(change, scan.shape)))
    image.mask = None if scan.mask is None else axes.apply_orientation(scan.mask, change)
    return image


def _header(values: Any, affine: Any) -> Any:
    import nibabel

    scan = nibabel.Nifti1Image(np.broadcast_to(np.uint8(0), values.shape[:3]), affine)
    scan.set_sform(affine, "scanner")
    scan.set_qform(affine, "scanner")
    scan.header.set_xyzt_units("mm")
    return scan.header


def read_dicom(path: Path, options: ImageOptions) -> Image:
    """A series from a folder, or one file, in real units. The axes are columns, rows, slices."""
    import pydicom.pixels
    from pydicom.misc import is_dicom

    pixels: Any = pydicom.pixels
    found: dict[Any, list[Any]] = defaultdict(list)
    for name in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if name.is_file() and is_dicom(name):
            header: Any = pydicom.dcmread(name, stop_before_pixels=True)
            if "Rows" in header:  # Reports and indexes have none.
                series = str(header.get("SeriesInstanceUID"))
                found[series, header.Rows, header.Columns].append(header)
    if not found:
        raise FileError(path, "wrong_format", "it holds no DICOM image.")
    every = sorted(found.values(), key=lambda files: int(files[0].get("SeriesNumber") or 0))
    names = [f"{one[0].get('SeriesDescription', '')} ({len(one)} files)".strip() for one in every]
    files = every[choose_series(path, names, options.series)]
    if not pixels.get_decoder(syntax := files[0].file_meta.TransferSyntaxUID).is_available:
        problem = "its compression, {value}, needs: pip install python-gdcm"
        raise FileError(path, "no_decoder", problem, value=syntax.name)
    counts = [int(header.get("NumberOfFrames") or 1) for header in files]
    count = sum(counts) * files[0].Rows * files[0].Columns * files[0].SamplesPerPixel
    check_values(path, count, options, sum(Path(one.filename).stat().st_size for one in files))
    frames, planes, masks = [], [], []
    for header in files:
        doing(f"Reading {header.filename}")
        for at, stored in enumerate(pixels.iter_pixels(header.filename)):
            frames.append(frame := _frame_tags(header, at))
            real = stored if options.overlays else pixels.apply_modality_lut(stored, frame)
            planes.append(np.atleast_3d(real.astype(np.float32) if real.dtype == float else real))
            padding = header.get("PixelPaddingValue")
            low, high = 1, 0
            if padding is not None and options.nodata and stored.ndim == 2:
                low, high = sorted([padding, header.get("PixelPaddingRangeLimit", padding)])
            masks.append(np.atleast_3d((stored < low) | (stored > high))[..., 0])
    order, affine = _geometry(path, frames)
    values = np.stack([planes[at] for at in order]).transpose(2, 1, 0, 3)
    image = _scan(path, values, _header(values, affine))
    image.narrow(np.stack([masks[at] for at in order]).T)
    if image.mask is not None:
        image.notes.append("Left out the pixels that the scanner marks as padding.")
    return image


def _frame_tags(header: Any, frame: int) -> Any:
    """A file's tags, with those that an enhanced file keeps for all its frames and for this one."""
    groups = [
        *header.get("SharedFunctionalGroupsSequence", []),
        *header.get("PerFrameFunctionalGroupsSequence", [])[frame : frame + 1],
    ]
    tags = type(header)(header.filename, dict(header), file_meta=header.file_meta)
    for group in groups:
        for sequence in group:
            if sequence.VR == "SQ" and sequence.value:
                tags.update(sequence.value[0])
    return tags


def _geometry(path: Path, frames: list[Any]) -> tuple[Any, Any]:
    """The order of the slices in space, and the affine from their voxels to RAS millimetres."""
    directions = np.array(
        [x.get("ImageOrientationPatient") or (1, 0, 0, 0, 1, 0) for x in frames], float
    )
    places = np.array([x.get("ImagePositionPatient") or (0, 0, 0) for x in frames], float)
    across, down = directions[0].reshape(2, 3)
    normal = np.cross(across, down)
    order = np.argsort(places @ normal, kind="stable")
    steps = np.diff(places[order], axis=0)
    step = (
        steps.mean(axis=0) if len(steps) else normal * float(frames[0].get("SliceThickness") or 1)
    )
    gaps = steps @ normal
    if np.ptp(directions, axis=0).max() > 1e-3:
        remedy = "Take any localiser out of the folder."
        raise FileError(path, "not_a_volume", "its slices are not parallel.", remedy)
    if (gaps < 1e-4).any():
        problem = "several slices have the same position, or none, as with several echoes or times."
        raise FileError(path, "not_a_volume", problem, "Give a folder with one volume.")
    if (np.abs(gaps - step @ normal) > 0.1 * step @ normal).any():
        problem = "its slices are from {least:g} to {most:g} mm apart, so some may be missing."
        remedy = "A volume needs even steps."
        raise FileError(path, "missing_slices", problem, remedy, least=gaps.min(), most=gaps.max())
    height, width = map(float, frames[0].get("PixelSpacing") or (1, 1))
    affine = np.eye(4)
    affine[:3] = np.column_stack([across * width, down * height, step, places[order[0]]])
    return order, np.diag([-1, -1, 1, 1]) @ affine  # DICOM's x and y point left and back.
