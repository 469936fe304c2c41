"""DICOM series that pydicom wrote."""

from pathlib import Path

import nibabel
import numpy as np
import pydicom
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from .conftest import read_image

# By slice, row and column.
TRUTH = np.random.default_rng(0).integers(2, size=(4, 6, 5))
HOUNSFIELD = 1040 * TRUTH - 1000
# Columns run to the patient's left and rows to the back, which is −x and −y in NIfTI.
AFFINE = np.array([[-0.5, 0, 0, -10], [0, -2, 0, -20], [0, 0, 3, 30], [0, 0, 0, 1]])
FEW = "-c", 2, "--max-clusters", 2


def dataset(**tags):
    found = pydicom.Dataset()
    found.update(tags)
    return found


def save(path, stored, series=1, **tags):
    file = dataset(SOPClassUID=pydicom.uid.CTImageStorage, PatientName="Secret", **tags)
    file.SeriesNumber, file.SeriesInstanceUID = series, f"1.2.{series}"
    file.set_pixel_data(stored.astype(np.int16), "MONOCHROME2", 16)
    file.save_as(path, enforce_file_format=True)


def save_series(folder, series=1):
    """With names out of order, and a scaling of its own for each slice."""
    Path(folder).mkdir(exist_ok=True)
    for at, name in enumerate("cadb"):
        stored = (HOUNSFIELD[at] + 1000 + 2 * at) // 2
        stored[0, 0] = -2000
        save(
            f"{folder}/{name}{series}",
            stored,
            series,
            ImagePositionPatient=[10, 20, 30 + 3 * at],
            ImageOrientationPatient=[1, 0, 0, 0, 1, 0],
            PixelSpacing=[2, 0.5],
            RescaleSlope=2,
            RescaleIntercept=-1000 - 2 * at,
            PixelPaddingValue=-2000,
        )


def test_a_folder_is_a_volume_in_real_units(run):
    save_series("ct")
    Path("ct/README.txt").write_text("Not a slice")
    truth = TRUTH.T.copy()
    truth[0, 0] = truth[4] = -1
    # A mask from another converter, which flips the rows.
    mask = nibabel.Nifti1Image(np.uint8(np.indices(truth.shape)[0] < 4), AFFINE)
    mask.as_reoriented(np.array([[0, -1], [1, -1], [2, 1]])).to_filename("mask.nii")
    found = run.json("segment", "ct", "--mask", "mask.nii", *FEW, "-o", "out.nii")
    assert_allclose(found["centers"], [[-1000], [40]], atol=1e-3)
    labels = nibabel.load("out.nii", mmap=False)
    assert_array_equal(labels.get_fdata(), truth)
    assert_allclose(labels.affine, AFFINE)
    assert b"Secret" not in Path("out.nii").read_bytes()


def test_the_user_picks_a_series_and_a_missing_slice_is_refused(run):
    save_series("ct", 1), save_series("ct", 2)
    assert "--series" in run.error("segment", "ct")
    Path("ct/a1").unlink()
    assert "3 to 6 mm apart" in run.error("segment", "ct", "--series", 1)
    assert run.json("segment", "ct", "--series", 2, *FEW)["shape"] == [5, 6, 4]
    Path("ct/copy").write_bytes(Path("ct/a2").read_bytes())
    assert "same position" in run.error("segment", "ct", "--series", 2)


def test_an_enhanced_file_holds_all_the_slices(tmp_path):
    shared = dataset(
        PixelMeasuresSequence=[dataset(PixelSpacing=[2, 0.5])],
        PixelValueTransformationSequence=[dataset(RescaleSlope=1040, RescaleIntercept=-1000)],
    )
    places = [dataset(ImagePositionPatient=[10, 20, 39 - 3 * at]) for at in range(4)]
    frames = [dataset(PlanePositionSequence=[place]) for place in places]
    save(
        tmp_path / "a.dcm",
        TRUTH[::-1],
        SharedFunctionalGroupsSequence=[shared],
        PerFrameFunctionalGroupsSequence=frames,
    )
    image = read_image(tmp_path / "a.dcm")
    assert_array_equal(image.values[..., 0], HOUNSFIELD.T)
    assert_allclose(image.nifti_header.get_best_affine(), AFFINE)
    (tmp_path / "a.dcm").unlink()
    with pytest.raises(ValueError, match="no DICOM image"):
        read_image(tmp_path)
