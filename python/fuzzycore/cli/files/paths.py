"""Opening inputs, and writing outputs whole or not at all."""

import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from ..._utils.drafts import naming_file, replacing_file
from ..._utils.messages import InputError
from .._progress import doing

AnyPath = str | os.PathLike[str]

MAX_BYTES, MAX_CELLS = 2**31, 200_000_000
# The memory of a cell of text, short or empty.
CELL_BYTES = 16
# Any file may expand to this size. Beyond it, only as far as real data do, and to the maximum.
_SAFE_BYTES, _MOST_RATIO, _MOST_EXPANDED = 2**27, 200, 2**32
_FAR_CELL = "Look for a very long row or a far-off cell."


class FileError(InputError):
    """What is wrong with a user's file, or with a sheet of it: the `source`."""

    def __init__(
        self, source: object, kind: str, problem: str, remedy: str = "", /, **fields: Any
    ) -> None:
        super().__init__(kind, "{source}: " + problem, remedy, source=source, **fields)


def read_bytes(path: AnyPath, count: int) -> bytes:
    """Up to `count` bytes of a file, which must have some."""
    with naming_file(path, "read"), open(path, "rb") as file:
        # Reading sets aside all that is asked for. A pipe has no size.
        data = file.read(min(count, os.fstat(file.fileno()).st_size or count))
    if not data:
        raise FileError(path, "empty_file", "the file is empty.")
    return data


@contextmanager
def unpacking(path: AnyPath, expected: str) -> Iterator[None]:
    """Around a library that parses a file: libraries fail on damage in any way they like."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (FileError, ImportError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in Rust is no Exception.
        reason = str(error).strip().partition("\n")[0][:120] or type(error).__name__
        problem = "it is damaged, or is not {expected} ({reason})."
        raise FileError(path, "damaged", problem, expected=expected, reason=reason) from error


def check_size(path: AnyPath, size: int, limit: int, unit: str) -> None:
    if size > limit:
        problem = "it holds {value:,} {unit}, and the limit is {limit:,}."
        raise FileError(path, "too_large", problem, value=size, unit=unit, limit=limit)


def check_expansion(path: AnyPath, expanded: int, stored: int, remedy: str = _FAR_CELL) -> None:
    """Refuse a file that would take far more memory than its size on disk suggests."""
    if expanded > (limit := min(max(_SAFE_BYTES, _MOST_RATIO * stored), _MOST_EXPANDED)):
        problem = "it expands to {value:,} MiB or more, and a file of its size may reach {limit:,}."
        raise FileError(path, "too_large", problem, remedy, value=expanded >> 20, limit=limit >> 20)


def _same(first: AnyPath, second: AnyPath) -> bool:
    if os.path.exists(first) and os.path.exists(second):
        return os.path.samefile(first, second)
    return os.path.realpath(first) == os.path.realpath(second)


def check_outputs(outputs: Iterable[AnyPath], inputs: Iterable[AnyPath]) -> None:
    """Refuse outputs that are an input, or each other, or cannot be written."""
    taken = dict.fromkeys(inputs, "an input")
    for path in outputs:
        target = Path(os.path.realpath(path))
        for other, role in taken.items():
            if _same(target, other):
                remedy = "Choose another name for the output."
                raise FileError(path, "output_taken", "that is {role}.", remedy, role=role)
        if target.exists() and not target.is_file():
            remedy = "Give the output a file name."
            raise FileError(path, "cannot_write", "that is a folder or a device.", remedy)
        if not target.parent.is_dir():
            raise FileError(path, "cannot_write", "its folder does not exist.")
        if not all(os.access(at, os.W_OK) for at in (target, target.parent) if at.exists()):
            raise FileError(path, "cannot_write", "it is read-only, or its folder is.")
        taken[path] = "already an output"


def check_extension(path: AnyPath, what: str, *allowed: str) -> None:
    if extension(path) not in allowed:
        problem, endings = "{what} must be written as {endings}.", " or ".join(allowed)
        raise FileError(path, "wrong_format", problem, what=what, endings=endings)


def replacing(path: AnyPath) -> AbstractContextManager[Path]:
    """A draft to write, with the extension of `path`. It becomes `path` if the block succeeds."""
    doing(f"Writing {path}")
    return replacing_file(path, extension(path))


def extension(path: AnyPath) -> str:
    """In lower case, with the dot."""
    name = Path(Path(path).name.lower())
    return ".nii.gz" if name.name.endswith(".nii.gz") else name.suffix
