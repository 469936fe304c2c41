"""A real brain, and a chest phantom."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from benches.studies.scans import brain, dice, with_noise
from examples.chest_phantom import PADDING, TISSUES, chest_phantom
from fuzzycore.image import segment


def test_white_matter_of_the_mni152_template_is_found_with_and_without_noise():
    template, white = brain()
    options = {"mask": template > 0, "random_state": 0}
    assert dice(segment(template, 3, **options).labels == 2, white) > 0.93
    noisy = with_noise(template, white, 0.09)
    assert dice(segment(noisy, 3, spatial=1, **options).labels == 2, white) > 0.92


def test_a_noisy_chest_gets_its_four_tissues_in_hounsfield_units():
    scan, truth, spacing = chest_phantom(noise=90)
    result = segment(scan, nodata=PADDING, spatial=2, spacing=spacing, random_state=0)
    assert_allclose(result.centers[:, 0], list(TISSUES.values()), atol=15)
    assert_array_equal(result.labels < 0, truth < 0)
    assert min(dice(result.labels == label, truth == label) for label in range(4)) > 0.99


def test_smoothing_draws_no_rim_of_lung_around_the_body():
    scan, truth, _ = chest_phantom(noise=10)
    labels = segment(scan, 4, nodata=PADDING, spatial=1, random_state=0).labels
    assert_array_equal(labels == 0, truth == 0)
    assert (labels == truth).mean() > 0.9995  # The vote rounds off a few sharp corners.


def test_thick_slices_do_not_reach_each_other():
    scan, _, spacing = chest_phantom(18, 64)
    order = np.random.default_rng(0).permutation(18)
    scan, options = scan[:, 20:44, 15:49], {"spatial": 6, "spacing": spacing, "random_state": 0}
    result = segment(scan, 2, **options)
    assert_array_equal(result.predict_proba(scan[order]), result.memberships[order])
    thin = (spacing[1],) * 3
    across = result.predict_proba(scan[order], spacing=thin)
    assert np.abs(across - result.predict_proba(scan, spacing=thin)[order]).max() > 0.1


@pytest.mark.parametrize("classes", [2, 5])
def test_a_scanners_padding_is_pointed_out(classes):
    with pytest.warns(UserWarning, match="nodata=-2000"):
        segment(chest_phantom(17, 64, noise=20).scan, classes, random_state=0)


@pytest.mark.parametrize("spatial", [0, 1])
def test_arrays_take_under_twice_the_outputs(spatial):
    scan, truth, _ = chest_phantom(48, 192)
    scan, mask = np.asfortranarray(scan), truth >= 0
    tracemalloc.start()
    result = segment(scan, 2, mask=mask, spatial=spatial)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2 * (result.labels.nbytes + result.memberships.nbytes)


def test_a_brain_gets_three_classes_that_the_verdict_does_not_dismiss():
    template = brain()[0][::2, ::2, ::2]
    result = segment(template, mask=template > 0, candidates=range(2, 6), random_state=0)
    assert result.n_clusters == 3
    assert result.selection.has_structure or "may still be real" in result.verdict
    assert "rows" not in repr(result)
