"""Model files that were edited and given valid checksums."""

import io
import json
import zipfile

import numpy as np

ARRAY_EDITS = {
    "halved": lambda array: array[: len(array) // 2],
    "one short": lambda array: array[..., :-1],
    "doubled": lambda array: np.concatenate([array, array]),
    "reversed": lambda array: array[::-1].copy(),
    "zeros": np.zeros_like,
    "raised": lambda array: array + np.array(100).astype(array.dtype),
    "last extreme": lambda array: _with_last(array, np.nan if array.dtype.kind == "f" else -1),
    "flat": np.ravel,
}


def _with_last(array, value):
    array = array.copy()
    array.flat[-1:] = np.array(value).astype(array.dtype)
    return array


def _edited_numbers(value, place="model"):
    """Copies of a JSON value in which one whole number is changed, or one list is cut short."""
    if type(value) is int:
        yield from ((f"{place} = {new}", new) for new in (0, value + 1000))
    elif isinstance(value, dict) and "array" not in value:
        for key, own in value.items():
            for name, new in _edited_numbers(own, f"{place}.{key}"):
                yield name, value | {key: new}
    elif isinstance(value, list) and value:
        yield f"{place} cut short", value[:-1]
        for at in {0, len(value) - 1}:
            for name, new in _edited_numbers(value[at], f"{place}[{at}]"):
                yield name, [*value[:at], new, *value[at + 1 :]]


def edited_files(source, target):
    """Writes one edit of `source` after another to `target`, and yields the name of each."""
    with zipfile.ZipFile(source) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}

    def write(name, content):
        with zipfile.ZipFile(target, "w") as archive:
            for member in (members | {name: content}).items():
                archive.writestr(*member)

    document = json.loads(members["model.json"])
    for name, model in _edited_numbers(document["model"]):
        write("model.json", json.dumps(document | {"model": model}))
        yield name
    for name in list(members)[1:]:
        array = np.load(io.BytesIO(members[name]))
        for how, edit in ARRAY_EDITS.items() if array.dtype.kind in "biuf" and array.ndim else ():
            np.save(stream := io.BytesIO(), edit(array))
            write(name, stream.getvalue())
            yield f"{name} {how}"
