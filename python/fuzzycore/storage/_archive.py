"""The container: a ZIP file of one JSON document and plain arrays, without compression."""

import json
import math
import os
import zipfile
from collections.abc import Sequence
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from .. import _core
from .._utils.checks import allocate
from .._utils.messages import InputError, MalformedError
from .._utils.require import require_at_most

FORMAT, VERSION = "fuzzycore-model", 2
_DOCUMENT = "model.json"
_MOST_BYTES, _MOST_JSON_BYTES = 2**34, 2**28
_READ_AT_ONCE = 2**24


def write_archive(file: IO[bytes], content: dict[str, Any], arrays: Sequence[NDArray[Any]]) -> None:
    header = {"format": FORMAT, "version": VERSION, "fuzzycore": _core.__version__}
    document = json.dumps(header | content, allow_nan=False).encode()
    _check_size("The model", len(document) + sum(array.nbytes for array in arrays), _MOST_BYTES)
    _check_size("The model's text", len(document), _MOST_JSON_BYTES)
    with zipfile.ZipFile(file, "w") as archive:
        # A ZipInfo has a fixed date, so the same model always gives the same bytes.
        archive.writestr(zipfile.ZipInfo(_DOCUMENT), document)
        for number, array in enumerate(arrays):
            with archive.open(zipfile.ZipInfo(f"{number}.npy"), "w", force_zip64=True) as member:
                npy.write_array(member, array, (1, 0), allow_pickle=False)


def read_archive(file: IO[bytes], name: str) -> tuple[dict[str, Any], list[NDArray[Any]]]:
    """The document and the arrays. They never take more memory than the file has bytes."""
    _check_size(name, size := os.fstat(file.fileno()).st_size, _MOST_BYTES)
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > size or any(
            member.compress_type != zipfile.ZIP_STORED for member in members
        ):
            raise MalformedError("its parts are compressed, or larger than the file")
        _check_size(f"The text of {name}", archive.getinfo(_DOCUMENT).file_size, _MOST_JSON_BYTES)
        document = json.loads(archive.read(_DOCUMENT))
        if document["format"] != FORMAT:
            raise MalformedError("it has another format")
        if document["version"] > VERSION:
            problem = "{name} has format version {value}, from fuzzycore {release}."
            remedy = "This release reads versions up to {most}. Upgrade fuzzycore."
            facts = {"value": document["version"], "release": document.get("fuzzycore")}
            raise InputError("newer_file", problem, remedy, name=name, most=VERSION, **facts)
        return document, [_read_array(archive, f"{at}.npy") for at in range(len(members) - 1)]


def _read_array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    with archive.open(name) as member:
        npy.read_magic(member)
        shape, fortran, dtype = npy.read_array_header_1_0(member)
        size = math.prod(shape) * dtype.itemsize
        if dtype.kind not in "biufmMSU" or size != archive.getinfo(name).file_size - member.tell():
            raise MalformedError(f"{name} is not a plain array of its stated shape")
        content = allocate((size,), np.uint8)
        for start in range(0, size, _READ_AT_ONCE):
            content[start : start + _READ_AT_ONCE] = memoryview(member.read(_READ_AT_ONCE))
    array = content.view(dtype).reshape(shape, order="F" if fortran else "C")
    return array.astype(dtype.newbyteorder("="), copy=False)


def _check_size(name: str, size: int, limit: int) -> None:
    require_at_most(size, limit, name, "bytes")
