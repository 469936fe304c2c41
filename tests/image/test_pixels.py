"""Axes, types and layouts, and the pixels that are left out."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from fuzzycore.image import segment

smoothing = pytest.mark.parametrize("spatial", [0, 1])


@pytest.mark.parametrize(
    ("shape", "channel_axis", "pixels", "bands"),
    [
        ((5, 3), "auto", (5, 3), 1),
        ((5, 6, 3), "auto", (5, 6), 3),
        ((17, 18, 19), "auto", (17, 18, 19), 1),
        ((5, 6, 3), None, (5, 6, 3), 1),
        ((2, 20, 21), 0, (20, 21), 2),
        ((20, 2, 21), -2, (20, 21), 2),
        ((4, 5, 6, 2), 3, (4, 5, 6), 2),
    ],
)
def test_axes_are_read_as_said(shape, channel_axis, pixels, bands):
    image = np.random.default_rng(0).random(shape)
    result = segment(image, 2, channel_axis=channel_axis, random_state=0)
    assert (result.labels.shape, result.centers.shape) == (pixels, (2, bands))


@pytest.mark.parametrize(
    ("shape", "channel_axis", "message"),
    [
        ((6, 40, 50), "auto", r"40×50 picture of 6 band.*axis=0.*6×40×50 volume.*axis=None"),
        ((40, 50, 4), "auto", r"picture of 4 band.*axis=2.*volume.*alpha"),
        ((16, 40, 50), "auto", "Pass channel_axis"),
        ((20, 30, 40, 2), "auto", "20×30×40 volume of 2 band"),
        ((40, 50), 0, "is 1-D"),
        ((2, 3, 4, 5), None, "is 4-D"),
        ((40, 50, 3), 3, "channel_axis must be at most 2"),
        ((40, 50, 3), "last", "channel_axis must be an axis"),
        ((40,), "auto", "must have 2 or 3 axes"),
        ((0, 40), "auto", "none of them empty"),
        ((2**16, 2**15), "auto", "limit is 2,147,483,647"),
    ],
)
def test_unclear_or_impossible_shapes_are_refused(shape, channel_axis, message):
    with pytest.raises(ValueError, match=message):
        segment(np.broadcast_to(0, shape), 2, channel_axis=channel_axis)


@pytest.mark.parametrize(
    ("image", "message"),
    [("scan.nii", "load it first"), ([["a", "b"]], "must hold numbers"), ([[1j, 2]], "Complex")],
)
def test_what_is_no_image_is_refused(image, message):
    with pytest.raises((TypeError, ValueError), match=message):
        segment(image, 2)


FORMS = {
    "fortran": np.asfortranarray,
    "planar": lambda image: np.moveaxis(np.moveaxis(image, -1, 0).copy(), 0, -1),
    "strided": lambda image: image.repeat(2, axis=1)[:, ::2],
    "reversed": lambda image: image[::-1].copy()[::-1],
    "read-only": lambda image: np.broadcast_to(image, image.shape),
    "big-endian": lambda image: image.astype(">i2"),
    "lists": np.ndarray.tolist,
    "tiny": lambda image: image * 1e-7,
    "huge": lambda image: image * 1e200,
    "offset": lambda image: image + 1e9,
    "large integers": lambda image: image.astype(np.int32) + 2**30,
}


@smoothing
@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_layout_type_and_scale_change_nothing(grey, colour, form, spatial):
    options = {
        "spatial": 2 * spatial,
        "spacing": (2, 1),
        "mask": np.tri(40, 48, 9),
        "random_state": 0,
    }
    # Blended whole colours are rounded to whole colours.
    for image, slack in [(grey, 1e-3), (colour, 0.02 if spatial else 1e-3)]:
        before = image.copy()
        expected, found = (segment(given, 3, **options) for given in (image, form(image)))
        assert_allclose(found.memberships, expected.memberships, atol=slack)
        assert_array_equal(image, before)


def punched(image, missing, value, dtype):
    image = image.astype(dtype)
    image[missing, 1] = value
    return image


WAYS_OUT = {
    "mask": lambda image, missing: (punched(image, missing, np.inf, "f4"), {"mask": ~missing}),
    "mask of NaN": lambda image, missing: (image, {"mask": np.where(missing, np.nan, 0.5)}),
    "masked mask": lambda image, missing: (
        image,
        {"mask": np.ma.array(missing | True, mask=missing)},
    ),
    "masked": lambda image, missing: (
        np.ma.masked_equal(punched(image, missing, -5, "i2"), -5),
        {},
    ),
    "NaN": lambda image, missing: (punched(image, missing, np.nan, "f8"), {}),
    "nodata": lambda image, missing: (punched(image, missing, -9999, "i2"), {"nodata": -9999}),
    "rounded": lambda image, missing: (punched(image, missing, -3.4e38, "f4"), {"nodata": -3.4e38}),
    "colour": lambda image, missing: (
        np.where(missing[..., None], (30, 20, 0), image),
        {"nodata": (30, 20, 0)},
    ),
}


@smoothing
@pytest.mark.parametrize("way", WAYS_OUT.values(), ids=WAYS_OUT)
def test_pixels_left_out_are_as_if_cropped(colour, way, spatial):
    missing = np.zeros((40, 48), bool)
    missing[:, 35:] = True
    image, options = way(colour, missing)
    result = segment(image, 3, spatial=spatial, random_state=0, **options)
    cropped = segment(colour[:, :35], 3, spatial=spatial, random_state=0)
    assert_allclose(result.memberships[:, :35], cropped.memberships, atol=1e-6)
    assert (result.labels[missing] == -1).all()
    assert np.isnan(result.memberships[missing]).all()


def test_nodata_keeps_the_saturated_colours_of_a_photograph(colour):
    colour[0, :2] = (0, 0, 0), (255, 0, 0)
    assert np.argwhere(segment(colour, 3, nodata=0).labels < 0).tolist() == [[0, 0]]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"mask": np.zeros((2, 3))}, ValueError, "the mask is empty"),
        ({"mask": np.eye(2, 3), "nodata": 1}, ValueError, "all are NaN, nodata"),
        ({"mask": np.ones((3, 2))}, ValueError, r"shape \(2, 3\); got shape \(3, 2\)"),
        ({"mask": np.full((2, 3), "y")}, TypeError, "mask must be true or 1"),
        ({"nodata": [0, 1]}, ValueError, "np.isin"),
        ({"nodata": "0"}, TypeError, "nodata must be a number"),
    ],
)
def test_bad_masks_and_nodata_are_refused(options, error, message):
    with pytest.raises(error, match=message):
        segment(np.eye(2, 3), 2, **options)


def test_infinity_is_refused_with_its_place(grey):
    image = np.asfortranarray(grey, float)
    image[0, 0] = image[7, 30] = -np.inf
    with pytest.raises(ValueError, match=r"Pixel \(7, 30\) of the image is -inf"):
        segment(image, 3, mask=np.eye(40, 48) == 0)


@smoothing
@pytest.mark.parametrize("value", [-9999, 65535])
@pytest.mark.parametrize("where", [np.s_[:9], np.s_[3::7, 2::5], np.s_[:9, :, 1], np.s_[5, 5]])
def test_a_far_fill_value_is_pointed_out(colour, where, value, spatial):
    image = colour.astype(np.int32)
    image[where] = value
    with pytest.warns(UserWarning, match=f"use nodata={value} or a mask"):
        segment(image, 3, spatial=spatial)


def test_the_advice_on_a_fill_value_that_cannot_be_fitted_works(grey, truth):
    image = grey + np.float32(0.5)
    image[0] = fill = np.finfo(np.float32).min
    with (
        pytest.warns(UserWarning, match="nodata") as caught,
        pytest.raises(ValueError, match="far"),
    ):
        segment(image, 3)
    advised = float(str(caught[0].message).split("nodata=")[1].split()[0])
    assert advised == fill
    assert_array_equal(segment(image, 3, nodata=advised).labels[1:], truth[1:])


def test_a_background_that_is_a_class_is_pointed_out(grey):
    with pytest.warns(UserWarning, match="100% of class 0 has the extreme value 0.*nodata=0"):
        segment(np.pad(grey, 20), 4, random_state=0)


def test_predict_keeps_the_rule_for_nodata_whatever_the_dtype(colour):
    tile = np.array([[[255, 0, 0], [0, 0, 0]]])
    photo, raster = segment(colour, 3, nodata=0), segment(colour.astype("i2"), 3, nodata=0)
    assert (photo.predict(tile) < 0).tolist() == [[False, True]]
    assert (raster.predict(tile.astype("u1")) < 0).tolist() == [[True, True]]


def test_a_palettes_indices_are_not_taken_for_shades(colour, truth):
    picture = Image.fromarray(colour)
    assert_array_equal(segment(picture, 3).labels, truth)
    with pytest.raises(TypeError, match="convert"):
        segment(picture.convert("P"), 3)


def test_standardized_classes_keep_their_numbers_when_a_band_changes_its_unit():
    truth = np.arange(400).reshape(20, 20) % 2
    image = np.dstack([100 + 50 * truth, 60 - 20 * truth])
    image = image + np.random.default_rng(0).normal(size=image.shape)
    one, other = (
        segment(image * factors, 2, channel_axis=-1, standardize=True, random_state=0).labels
        for factors in ([1, 1], [1, 4])
    )
    np.testing.assert_array_equal(one, other)
