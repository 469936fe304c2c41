"""Small files that expand to gigabytes are refused before memory or time is spent."""

import gzip
import subprocess
import sys

import nibabel
import numpy as np
import openpyxl
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import rasterio
import tifffile
import xlsxwriter
import xlwt
from PIL import Image

from .test_workbooks import number, save_ods

# RLIMIT_DATA counts what is allocated, and not the address space that libraries only reserve.
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from fuzzycore.cli.files.images import ImageOptions, Scene
from fuzzycore.cli.files.reader import read_table
for path in sys.argv[1:]:
    try:
        Scene([path], ImageOptions()).read() if "/image" in path else read_table(path)
    except ValueError as error:
        print(error)
"""


def write_files(folder):
    long = "x" * 32_000
    with xlsxwriter.Workbook(folder / "shared.xlsx") as book:
        book.add_worksheet().write_column("A1", [long] * 40_000)
    sheet = (book := xlwt.Workbook()).add_sheet("S")
    for at in range(40_000):
        sheet.write(at // 200, at % 200, long)
    book.save(folder / "shared.xls")
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = 1, 2
    book.save(folder / "far.xlsx")
    row = [{"numberrowsrepeated": 90_000}, number(1, numbercolumnsrepeated=1000)]
    save_ods(folder / "repeated.ods", [row])
    (folder / "ragged.csv").write_text(",".join(map("c{}".format, range(5000))) + "\n1" * 100_000)
    (folder / "zeros.csv.gz").write_bytes(gzip.compress(b"0,0\n" * 2**20) * 400)
    zeros = pl.repeat(0, 10**7, dtype=pl.Int8)
    pl.select(**dict.fromkeys("abcdefgh", zeros)).write_parquet(folder / "zeros.parquet")
    texts = pa.DictionaryArray.from_arrays(np.zeros(100_000, np.int32), [long])
    listed = pa.ListArray.from_arrays([0, len(texts)], texts)
    pq.write_table(pa.table({"a": texts}), folder / "categories.parquet")
    for name, column in ("texts", texts), ("listed", listed):
        pq.write_table(pa.table({"a": column}), folder / f"{name}.parquet", store_schema=False)
    plain = pa.table({"a": pa.chunked_array([pa.array(["a" * 2**23])] * 150)})
    options = {"use_dictionary": False, "compression": "zstd", "row_group_size": 1}
    pq.write_table(plain, folder / "plain.parquet", **options)
    lists = pa.ListArray.from_arrays([0, 10**6], np.zeros(10**6, np.int8))
    pq.write_table(pa.table({"a": pa.chunked_array([lists] * 70)}), folder / "lists.parquet")
    Image.new("1", (16_000, 16_000)).save(folder / "image.png")
    for name, side, block in ("sparse", 200_000, 4096), ("tile", 32_000, 32_000):
        layout = {"tiled": True, "blockxsize": block, "blockysize": block, "sparse_ok": True}
        place = {"transform": rasterio.Affine(30, 0, 0, 0, -30, 0), "dtype": "uint8"}
        path = folder / f"image {name}.tif"
        rasterio.open(path, "w", "GTiff", side, side, 1, **layout, **place).close()
    tifffile.imwrite(folder / "image stack.tif", np.zeros((20, 8, 8), np.uint8), metadata=None)
    with tifffile.TiffFile(folder / "image stack.tif", mode="r+") as file:
        for page in file.pages:
            for tag in "ImageWidth", "ImageLength", "RowsPerStrip":
                page.tags[tag].overwrite(7000)
    header = nibabel.Nifti1Header()
    header.set_data_shape((1000, 1000, 1000))
    header.set_data_offset(352)
    (folder / "image.nii").write_bytes(header.binaryblock + bytes(100))
    (folder / "image.nii.gz").write_bytes(gzip.compress(header.binaryblock + bytes(100)))


@pytest.mark.skipif(sys.platform != "linux", reason="needs limits on a process")
def test_expanding_files_are_refused_under_a_cap_of_1_gb(tmp_path):
    write_files(tmp_path)
    paths = list(tmp_path.iterdir())
    done = subprocess.run([sys.executable, "-c", CAPPED, *paths], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    for path, line in zip(paths, done.stdout.splitlines(), strict=True):
        assert line.startswith(str(path))
        assert "expands to" in line or "and the limit is" in line
