"""Write the files that tests/storage/files lacks: python -m tests.storage.write_files

A file that a release has written stays as it is, since every later release must open it.
"""

import io
import json
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import tifffile

import fuzzycore as fc
from fuzzycore.cli.app import main

from .models import KINDS, MIXED, NAMES, PICTURE, answers, example, new_rows

FOLDER = Path(__file__).parent / "files"
# New in version 2, and one of each kind of rule, which it stores in other fields.
CHANGED = {"ImageClassification", "FuzzyCMeans", "GustafsonKessel", "FuzzyPossibilisticCMeans"}
COMMANDS = {
    "cluster": ["-c", "3", "--max-clusters", "3", "--ignore", "species", "--missing", "-1"],
    "classify": ["--target", "species", "--method", "scheme"],
    "segment": ["-c", "3", "--max-clusters", "3"],
}


def run(before, name, after):
    """The JSON of a command line, with the input of the command `name` in its middle."""
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()) as printed:
        source = Path(folder, "in.tif" if name == "segment" else "in.csv")
        if name == "segment":
            tifffile.imwrite(source, PICTURE[..., 2])
        else:
            MIXED.assign(species=NAMES)[::3].to_csv(source, index=False)
        assert main([*map(str, before), str(source), *map(str, after), "--json"]) == 0
    return json.loads(printed.getvalue())


def answers_of_file(path):
    name = path.stem.split("-")[0]
    if name not in COMMANDS:
        return answers(fc.load(path), new_rows(name))
    found = run(["apply", path], name, [])
    return {key: np.array(found[key]) for key in ("labels", "sizes") if key in found}


if __name__ == "__main__":
    for name in [*KINDS, *COMMANDS]:
        if (path := FOLDER / f"{name}-{2 if name in CHANGED else 1}.fuzzy").exists():
            continue
        if name in COMMANDS:
            run([name], name, [*COMMANDS[name], "--save", path])
        else:
            fc.save(example(name), path)
        expected = {key: values.tolist() for key, values in answers_of_file(path).items()}
        path.with_suffix(".json").write_text(json.dumps(expected) + "\n")
