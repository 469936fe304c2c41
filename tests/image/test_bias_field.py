"""A known field is found again, whatever the layout of the image."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nilearn.datasets import load_mni152_template
from numpy.testing import assert_allclose, assert_array_equal

from fuzzycore import segment

from ..reference import bias_field as reference

ROWS, COLUMNS = np.ogrid[:60, :72]
TRUTH = (ROWS // 6 + COLUMNS // 6) % 3
FIELD = 1 + 0.4 * np.cos(ROWS / 40) * np.linspace(-1, 1, 72)
NOISE = np.random.default_rng(0).normal(0, 1.5, TRUTH.shape)
IMAGE = np.array([50, 100, 150])[TRUTH] * FIELD + NOISE


def assert_proportional(found, true):
    assert_allclose(found / found.mean(), true / true.mean(), rtol=0.04)


@pytest.mark.parametrize("count", [3, None])
def test_the_field_and_the_classes_are_recovered(count):
    assert (segment(IMAGE, 3, random_state=0).labels != TRUTH).mean() > 0.1
    result = segment(IMAGE, count, bias_field=True, random_state=0)
    assert_array_equal(result.labels, TRUTH)
    assert_proportional(result.bias_field, FIELD)
    assert_allclose((IMAGE / result.bias_field)[TRUTH == 2].mean(), result.centers[2], rtol=0.01)
    assert_array_equal(result.predict(IMAGE[::-1]), TRUTH[::-1])


def test_each_band_has_its_own_field_on_the_images_own_axes():
    second = (np.array([900, 500, 700])[TRUTH] * FIELD[::-1, ::-1]).round()
    image = np.asfortranarray(np.stack([IMAGE, second]))
    field = segment(image, 3, channel_axis=0, bias_field=True).bias_field
    assert_proportional(field[0], FIELD)
    assert_proportional(field[1], FIELD[::-1, ::-1])


def test_pixels_that_are_left_out_do_not_bend_the_field():
    image = IMAGE.copy()
    image[:10], image[20, 5] = -9999, np.nan
    result = segment(image, 3, nodata=-9999, bias_field=True)
    assert_array_equal(result.labels, np.where(image > 0, TRUTH, -1))
    assert_proportional(result.bias_field[10:], FIELD[10:])


def test_images_without_a_field_to_find():
    assert segment(IMAGE, 3).bias_field is None
    assert_array_equal(segment(np.full((5, 5), 7), bias_field=True).bias_field, 1)
    with pytest.raises(ValueError, match="bias_field needs intensities that start from 0"):
        segment(IMAGE - 120, 3, bias_field=True)


def test_a_scan_without_a_field_is_left_as_it_is():
    scan = load_mni152_template(resolution=2).get_fdata(dtype=np.float32)
    assert_array_equal(segment(scan, 3, mask=scan > 0.05, bias_field=True).bias_field, 1)
    assert_array_equal(segment(scan, 4, bias_field=True).bias_field, 1)
    uneven = scan * np.linspace(0.8, 1.2, scan.shape[1])[:, None]
    assert np.ptp(segment(uneven, 3, mask=scan > 0.05, bias_field=True).bias_field) > 0.3


@settings(max_examples=5)
@given(st.floats(-0.3, 0.3), st.floats(-0.2, 0.2))
def test_the_field_is_the_plain_estimate(slope, bend):
    place = np.linspace(-1, 1, 96)
    line = np.array([60, 140])[np.arange(96) // 8 % 2] * np.exp(slope * place + bend * place**2)
    line += np.random.default_rng(0).normal(0, 0.5, 96)
    found = segment(np.tile(line, (4, 1)), 2, bias_field=True).bias_field[0]
    assert_proportional(found, np.array(reference.estimate(line.tolist(), [60.0, 140.0])))
