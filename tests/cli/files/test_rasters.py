"""Rasters that rasterio wrote, alone, as bands and window by window."""

import numpy as np
import pytest
import rasterio
import tifffile
from numpy.testing import assert_allclose, assert_array_equal

from fuzzycore.cli.files import images
from fuzzycore.cli.jobs import _windows

from .conftest import read_image

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")

RANDOM = np.random.default_rng(0)
PLACE = {"crs": "EPSG:32622", "transform": rasterio.Affine(30, 0, 619_395, 0, -30, -410_205)}
BANDS = RANDOM.integers(1, 200, (4, 20, 30), np.uint8)
INSIDE = BANDS[0] > 60
FEW = "-c", 2, "--max-clusters", 2


def save(path, planes, driver="GTiff", **settings):
    count, height, width = planes.shape
    with rasterio.open(
        path, "w", driver, width, height, count, dtype=planes.dtype, **settings
    ) as file:
        file.write(planes)
    return path


@pytest.mark.parametrize("place", [PLACE, {}])
def test_a_fourth_band_is_alpha_only_if_it_looks_like_it(place, tmp_path):
    assert_array_equal(read_image(save(tmp_path / "a.tif", BANDS, **place)).values.T, BANDS.mT)
    clear = np.concatenate([BANDS[:3], [INSIDE * np.uint8(255)]])
    image = read_image(save(tmp_path / "a.tif", clear, **place))
    assert image.bands == 3
    assert_array_equal(image.mask, INSIDE)


@pytest.mark.parametrize(
    ("name", "driver", "settings"),
    [("a.JP2", "JP2OpenJPEG", {"reversible": "yes", "quality": 100}), ("a.img", "HFA", {})],
)
def test_jpeg_2000_and_erdas_rasters_keep_their_values_and_place(name, driver, settings, run):
    planes = BANDS[:3] + np.uint16(5000) * INSIDE
    image = read_image(save(name, planes, driver, **PLACE, **settings))
    assert_array_equal(image.values, np.moveaxis(planes, 0, -1))
    run.text("segment", name, *FEW, "-o", "classes.tif")
    with rasterio.open("classes.tif") as file:
        assert (file.crs.to_epsg(), file.transform) == (32622, PLACE["transform"])
        assert_array_equal(file.read(1), INSIDE)


def test_scales_masks_and_overviews(tmp_path):
    with rasterio.open(save(path := tmp_path / "a.tif", BANDS[:2], **PLACE), "r+") as file:
        file.scales, file.offsets = (2, 1), (0, -5)
        file.write_mask(INSIDE)
    image = read_image(path)
    assert_array_equal(image.values, np.dstack([2.0 * BANDS[0], BANDS[1] - 5.0]))
    assert_array_equal(image.mask, INSIDE)
    tifffile.imwrite(path := tmp_path / "b.tif", BANDS[0])
    with rasterio.open(path, "r+") as file:
        file.build_overviews([2, 4])
    assert_array_equal(read_image(path).values[..., 0], BANDS[0])


@pytest.mark.parametrize(
    "change",
    [{"crs": "EPSG:32623"}, {"transform": rasterio.Affine(30, 0, 619_425, 0, -30, -410_205)}],
)
def test_a_mask_or_band_from_another_place_is_refused(change, run):
    save("a.tif", BANDS, **PLACE), save("b.tif", BANDS[:1], **PLACE | change)
    assert "another place" in run.error("segment", "a.tif", "--mask", "b.tif")
    assert "another place" in run.error("segment", "a.tif", "b.tif")


def test_files_are_bands_with_their_own_nodata_and_the_result_keeps_their_place(run):
    truth = np.where(INSIDE, BANDS[1] % 2, np.int16(-1))
    save("b1.tif", np.uint8([np.where(INSIDE, 10, 255)]), nodata=255, **PLACE)
    save("b2.tif", np.float32([truth]) * 100, **PLACE)
    found = run.json("segment", "b1.tif", "b2.tif", *FEW, "-o", "l.tif", "--memberships", "u.tif")
    assert_allclose(found["centers"], [[10, 0], [10, 100]], atol=1e-3)
    with rasterio.open("l.tif") as labels, rasterio.open("u.tif") as memberships:
        assert_array_equal(labels.read(1), truth)
        assert_array_equal(memberships.read(2, masked=True).filled(-1).round(), truth)
        assert (labels.nodata, labels.crs, labels.transform) == (-1, *PLACE.values())
    assert "written as .tif" in run.error("segment", "b1.tif", "-o", "l.png")


@pytest.mark.parametrize(("tiled", "spatial"), [(True, 0), (False, 0), (True, 1), (False, 1)])
def test_a_large_raster_is_fitted_on_a_sample_and_written_in_windows(
    tiled, spatial, run, monkeypatch
):
    truth = (np.add.outer(np.arange(300) // 37, np.arange(530) // 41) % 2).astype(np.int16)
    planes = np.int16(100 + 100 * truth + RANDOM.normal(0, 8, (2, *truth.shape)))
    planes[0, :40], truth[:40], truth[:, 500:] = -9, -1, -1
    save("a.tif", planes, nodata=-9, tiled=tiled, **PLACE)
    save("m.tif", np.uint8([np.indices(truth.shape)[1] < 500]), **PLACE)
    monkeypatch.setattr(images, "LARGE_VALUES", 1000)
    monkeypatch.setattr(_windows, "_WINDOW_VALUES", 200_000)
    monkeypatch.setattr(_windows, "_SAMPLE_VALUES", 40_000)
    outputs = "-o", "l.tif", "--memberships", "u.tif"
    found = run.json("segment", "a.tif", "--mask", "m.tif", "--spatial", spatial, *FEW, *outputs)
    assert any("a sample of" in note for note in found["notes"])
    with rasterio.open("l.tif") as file, rasterio.open("u.tif") as memberships:
        labels = file.read(1)
        assert_array_equal(memberships.read().argmax(axis=0), labels.clip(0))
    assert (labels != truth).mean() <= 0.001 * spatial
    assert found["sizes"] == np.bincount(labels[labels >= 0]).tolist()
    assert_allclose(found["centers"], [[100, 100], [200, 200]], atol=2)
