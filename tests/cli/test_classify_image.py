import numpy as np
import pytest
import tifffile
from numpy.testing import assert_array_equal
from PIL import Image

TRUTH = np.repeat([[1, 3]], 8, axis=1).repeat(12, axis=0)


@pytest.fixture
def run(run):
    noise = np.random.default_rng(0).normal(0, 3, (12, 16, 3))
    Image.fromarray(np.uint8(60 * TRUTH[..., None] + noise)).save("photo.png")
    return run


@pytest.mark.parametrize(
    ("first", "blank", "options"), [(1, 0, []), (0, -1, []), (0, 9, ["--unlabelled", 9])]
)
def test_marked_pixels_teach_the_classes(run, first, blank, options):
    truth = TRUTH - 1 + first
    tifffile.imwrite("marks.tif", np.int16(np.where(np.arange(12)[:, None] == 2, truth, blank)))
    outputs = "-o", "classes.tif", "--memberships", "degrees.tif", "--plot", "map.png"
    found = run.json("classify-image", "photo.png", "--labels", "marks.tif", *options, *outputs)
    assert (found["classes"], found["sizes"]) == ([first, first + 2], [96, 96])
    assert_array_equal(tifffile.imread("classes.tif"), truth)
    assert tifffile.imread("degrees.tif").size == 2 * truth.size


def test_without_labels_it_learns_from_the_clusters(run):
    assert "2 classes, learned from its clusters" in run.text("classify-image", "photo.png")


def test_colours_are_not_labels_and_the_labels_are_not_overwritten(run):
    assert "one band" in run.error("classify-image", "photo.png", "--labels", "photo.png")
    tifffile.imwrite("marks.tif", np.uint8(TRUTH))
    command = "classify-image", "photo.png", "--labels", "marks.tif"
    assert "an input" in run.error(*command, "-o", "marks.tif")


@pytest.mark.parametrize("in_windows", [False, True])
def test_a_saved_model_classifies_another_image(run, monkeypatch, in_windows):
    tifffile.imwrite("marks.tif", np.int16(np.where(np.arange(12)[:, None] == 2, TRUTH, 0)))
    run.text("classify-image", "photo.png", "--labels", "marks.tif", "--nodata", 0, "--save", "m")
    other = np.array(Image.open("photo.png"))[:, ::-1]
    other[:4] = 0
    tifffile.imwrite("other.tif", other)
    if in_windows:
        for name in "images", "_tiff":
            monkeypatch.setattr(f"fuzzycore.cli.files.{name}.LARGE_VALUES", 10)
        monkeypatch.setattr("fuzzycore.cli.jobs._windows._WINDOW_VALUES", 300)
    found = run.json("apply", "m", "other.tif", "-o", "classes.tif", "--plot", "map.png")
    assert (found["classes"], found["sizes"]) == ([1, 3], [64, 64])
    assert_array_equal(tifffile.imread("classes.tif"), np.where(other[..., 0], TRUTH[:, ::-1], -1))
    assert "is for 2 axes and 3 bands" in run.error("apply", "m", "marks.tif")
