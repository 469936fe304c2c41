import imagecodecs
import nibabel
import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageOps

from fuzzycore.cli.files.image import ImageOptions
from fuzzycore.cli.files.image_writer import write_image

from .conftest import read_image

RNG = np.random.default_rng(0)
RGB = RNG.integers(0, 256, (20, 30, 3), np.uint8)
GREY = RGB[..., 0]
BANDS = RNG.integers(0, 2**16, (20, 30, 5), np.uint16)
VOLUME = RNG.integers(0, 999, (18, 20, 30), np.int16)
INSIDE = GREY > 80
AFFINE = np.array([[0, -0.5, 0, 10], [2, 0, 0, -20], [0, 0, 3, 5], [0, 0, 0, 1]])


def check(path, values, mask=None):
    image = read_image(path)
    assert_array_equal(image.values, values.reshape(*image.shape, -1))
    assert values.ndim == len(image.shape) + (image.bands > 1)
    assert_array_equal(image.mask, mask)


@pytest.mark.parametrize("name", ["a.PNG", "a.tif"])
def test_kinds_of_picture(name, tmp_path):
    path, alpha = tmp_path / name, INSIDE.astype(np.uint8) * 200
    for stored, *expected in [
        (GREY, GREY),
        (BANDS[..., 0], BANDS[..., 0]),
        (RGB, RGB),
        (np.dstack([RGB, alpha]), RGB, INSIDE),
        (np.dstack([GREY, alpha]), GREY, INSIDE),
        (np.dstack([RGB, alpha | 1]), RGB),
    ]:
        Image.fromarray(stored).save(path)
        check(path, *expected)
    paletted = Image.fromarray(RGB).quantize(7)
    paletted.save(path)
    check(path, np.asarray(paletted.convert("RGB")))
    Image.fromarray(INSIDE).save(path)
    assert_array_equal(read_image(path).values[..., 0] > 0, INSIDE)


def test_png_keeps_sixteen_bit_colour_and_a_clear_shade(tmp_path):
    (tmp_path / "a.png").write_bytes(imagecodecs.png_encode(BANDS[..., :3].copy()))
    check(tmp_path / "a.png", BANDS[..., :3])
    Image.fromarray(GREY).save(tmp_path / "a.png", transparency=int(GREY[0, 0]))
    check(tmp_path / "a.png", GREY, GREY[0, 0] != GREY)


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_pictures_are_upright(name, orientation, tmp_path):
    exif = Image.Exif()
    exif[274] = orientation
    Image.fromarray(RGB).save(tmp_path / name, exif=exif)
    with Image.open(tmp_path / name) as file:
        check(tmp_path / name, np.asarray(ImageOps.exif_transpose(file)))


def test_tiff_layouts(tmp_path):
    path, planes = tmp_path / "a.tiff", np.moveaxis(BANDS, -1, 0)
    for stored, options in [
        (BANDS, {"planarconfig": "contig", "compression": "lzw", "metadata": None}),
        (planes, {"planarconfig": "separate", "byteorder": ">", "metadata": None}),
        (planes, {"imagej": True, "metadata": {"axes": "CYX"}}),
    ]:
        tifffile.imwrite(path, stored, photometric="minisblack", **options)
        check(path, BANDS)
    tifffile.imwrite(path, GREY, photometric="miniswhite")
    check(path, 255 - GREY)
    with tifffile.TiffWriter(path) as file:
        for plane in VOLUME:
            file.write(plane)
    check(path, VOLUME)
    with tifffile.TiffWriter(path) as file:
        file.write(GREY, metadata=None)
        file.write(INSIDE, subfiletype=4, photometric="mask", metadata=None)
        file.write(GREY[::2, ::2], subfiletype=1, metadata=None)
    check(path, GREY, INSIDE)
    metadata = {"axes": "ZYX", "spacing": 3.0}
    tifffile.imwrite(path, planes, imagej=True, resolution=(2, 4), metadata=metadata)
    check(path, planes)
    assert read_image(path).spacing == (3, 0.25, 0.5)


def test_a_few_pages_could_be_bands_or_slices(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", np.moveaxis(BANDS, -1, 0))
    with pytest.raises(ValueError, match="--channel-axis 0 for bands"):
        read_image(tmp_path / "a.tif")
    assert_array_equal(read_image(tmp_path / "a.tif", ImageOptions(0)).values, BANDS)
    assert read_image(tmp_path / "a.tif", ImageOptions(None)).shape == (5, 20, 30)


@pytest.mark.parametrize(
    ("tag", "value"), [("-9999", -9999), ("-99.9", -99.9), ("-3.40282e+38", np.finfo("f4").min)]
)
def test_nodata_equals_the_stored_value(tag, value, tmp_path):
    stored = np.where(INSIDE, 1, value).astype(np.float32)
    tifffile.imwrite(tmp_path / "a.tif", stored, extratags=[(42113, "s", 0, tag, True)])
    image = read_image(tmp_path / "a.tif")
    assert_array_equal(image.mask, INSIDE)


def test_ome_says_what_its_axes_and_sizes_are(tmp_path):
    path, planes = tmp_path / "a.ome.tif", np.moveaxis(BANDS, -1, 0)
    tifffile.imwrite(path, planes, metadata={"axes": "EYX"})
    check(path, BANDS)
    sizes = {"PhysicalSizeX": 0.5, "PhysicalSizeY": 0.25, "PhysicalSizeZ": 2000}
    tifffile.imwrite(path, planes, metadata={"axes": "ZYX", "PhysicalSizeZUnit": "nm", **sizes})
    image = read_image(path)
    assert image.spacing == (2, 0.25, 0.5)
    write_image(tmp_path / "l.tif", planes % 2, image)
    assert read_image(tmp_path / "l.tif").spacing == image.spacing
    with tifffile.TiffWriter(path) as file:
        file.write(GREY, metadata={"Name": "left"})
        file.write(GREY[::-1], metadata={"Name": "right"})
    with pytest.raises(ValueError, match="--series for one of 1: left .*; 2: right"):
        read_image(path)
    assert_array_equal(read_image(path, ImageOptions(series=2)).values[::-1, :, 0], GREY)


def test_an_ome_set_needs_all_its_files(tmp_path):
    parts = "".join(
        f'<TiffData FirstZ="{z}" PlaneCount="1"><UUID FileName="{z}.ome.tif">{z}</UUID></TiffData>'
        for z in (0, 1)
    )
    sizes = 'SizeX="30" SizeY="20" SizeZ="2" SizeC="1" SizeT="1"'
    pixels = f'<Pixels DimensionOrder="XYZCT" Type="uint8" {sizes}>{parts}</Pixels>'
    for z in 0, 1:
        notes = f'<?xml version="1.0"?><OME UUID="{z}"><Image>{pixels}</Image></OME>'
        tifffile.imwrite(tmp_path / f"{z}.ome.tif", RGB[..., z], description=notes, metadata=None)
    check(tmp_path / "0.ome.tif", np.moveaxis(RGB, -1, 0)[:2])
    (tmp_path / "1.ome.tif").unlink()
    with pytest.raises(ValueError, match="planes are missing"):
        read_image(tmp_path / "0.ome.tif")


def test_cmyk_is_colour_and_imagej_leaves_out_a_spacing_of_one(tmp_path):
    Image.fromarray(RGB).convert("CMYK").save(path := tmp_path / "a.tif")
    check(path, RGB)
    metadata = {"axes": "ZYX", "unit": "um"}
    tifffile.imwrite(path, VOLUME, imagej=True, resolution=(2, 2), metadata=metadata)
    assert read_image(path).spacing == (1, 0.5, 0.5)


def test_png_labels_are_indices_and_clear_outside(tmp_path):
    Image.fromarray(GREY).save(tmp_path / "a.jpg")
    labels = np.where(INSIDE, GREY % 3, np.int64(-1))
    write_image(tmp_path / "l.png", labels, read_image(tmp_path / "a.jpg"))
    with Image.open(tmp_path / "l.png") as file:
        assert_array_equal(np.asarray(file).astype(np.int8), labels)
    check(tmp_path / "l.png", np.array([0, 128, 255, 0])[labels], INSIDE)


@pytest.mark.parametrize("kind", [nibabel.Nifti1Image, nibabel.Nifti2Image])
@pytest.mark.parametrize("name", ["a.nii", "a.NII.GZ"])
def test_a_scan_keeps_its_affine(kind, name, tmp_path):
    scan = kind(VOLUME[..., None], AFFINE)
    scan.header.set_slope_inter(2, 10)
    scan.set_qform(AFFINE, code="scanner")
    scan.to_filename(tmp_path / name)
    check(tmp_path / name, VOLUME * 2 + 10)
    image = read_image(tmp_path / name)
    assert image.spacing == (2, 0.5, 3)
    memberships = RNG.random((*VOLUME.shape, 2), np.float32)
    write_image(tmp_path / "l.nii.gz", VOLUME % 3 - 1, image)
    write_image(tmp_path / "u.nii", memberships, image)
    for out, values in [("l.nii.gz", VOLUME % 3 - 1), ("u.nii", memberships)]:
        result = nibabel.load(tmp_path / out, mmap=False)
        assert_array_equal(np.asarray(result.dataobj), values, strict=True)
        assert_allclose([result.affine, result.get_qform()], [AFFINE] * 2, atol=1e-6)
        assert result.header["qform_code"] == 1
    check(tmp_path / "u.nii", memberships)


def read_mask(path, image):
    return read_image(image, mask=path).mask


def test_masks(tmp_path):
    Image.fromarray(RGB).save(tmp_path / "a.png")
    image = tmp_path / "a.png"
    black_on_clear = np.dstack([0 * GREY, INSIDE * np.uint8(255)])
    for drawn in (INSIDE, INSIDE[..., None] * np.uint8([255, 0, 0]), black_on_clear):
        Image.fromarray(drawn).save(tmp_path / "m.png")
        assert_array_equal(read_mask(tmp_path / "m.png", image), INSIDE)
    tifffile.imwrite(tmp_path / "m.tif", INSIDE)
    assert_array_equal(read_mask(tmp_path / "m.tif", image), INSIDE)
    for colours in [255, 255, 255, 0, 0, 0], [9, 0, 0, 0, 9, 0]:
        drawn = Image.fromarray(np.uint8(INSIDE))
        drawn.putpalette(colours)
        drawn.save(tmp_path / "m.png")
        assert_array_equal(read_mask(tmp_path / "m.png", image), INSIDE)
    half = np.broadcast_to(np.arange(30) > 12, GREY.shape)
    Image.fromarray(half).convert("CMYK").save(tmp_path / "m.jpg")
    assert_array_equal(read_mask(tmp_path / "m.jpg", image), half)
    for drawn, message in [(INSIDE.T, r"\(30, 20\).*\(20, 30\)"), (0 * GREY, "leaves nothing")]:
        Image.fromarray(drawn).save(tmp_path / "m.png")
        with pytest.raises(ValueError, match=message):
            read_mask(tmp_path / "m.png", image)
    nibabel.Nifti1Image(VOLUME, AFFINE).to_filename(tmp_path / "a.nii")
    nibabel.Nifti1Image(VOLUME, AFFINE * [1, 1, 1.5, 1]).to_filename(tmp_path / "m.nii")
    with pytest.raises(ValueError, match="affine"):
        read_mask(tmp_path / "m.nii", tmp_path / "a.nii")


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.tif", "a.nii", "a.nii.gz"])
def test_broken_and_oversized_files_get_one_line(name, tmp_path, monkeypatch, capfd):
    path = tmp_path / name
    if ".nii" in name:
        nibabel.Nifti1Image(VOLUME, AFFINE).to_filename(path)
    elif ".tif" in name:
        tifffile.imwrite(path, VOLUME, metadata=None, compression="zlib")
    else:
        Image.fromarray(RGB).save(path)
    whole = path.read_bytes()
    for content in (b"", whole[:20], whole[: len(whole) * 3 // 4], RGB.tobytes()):
        path.write_bytes(content)
        with pytest.raises(ValueError, match=name) as error:
            read_image(path)
        assert str(error.value).isprintable()
    assert capfd.readouterr() == ("", "")
    # With the end cut off, unpacking first would give another error.
    path.write_bytes(whole[:-30])
    monkeypatch.setattr("fuzzycore.cli.files.image.MAX_VALUES", 100)
    with pytest.raises(ValueError, match="the limit is 100"):
        read_image(path)
