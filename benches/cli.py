"""Whole processes, start-up included: the command beside a pandas and scikit-fuzzy script."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from numpy.testing import assert_allclose

from fuzzycore.cli.files.features import features
from fuzzycore.cli.files.reader import read_table

from .harness import Case, Contest

CLUSTERS = 5
# It stops as scikit-fuzzy's own examples do, makes one start, and gives no verdict.
SCRIPT = """
import sys
import pandas as pd
import skfuzzy

source, target, clusters = sys.argv[1:]
table = pd.read_csv(source)
X = table.drop(columns="id").select_dtypes("number")
X = (X - X.mean()) / X.std()
U = skfuzzy.cmeans(X.to_numpy().T, int(clusters), 2, error=0.005, maxiter=1000, seed=0)[1]
table["cluster"] = U.argmax(axis=0)
for cluster, degrees in enumerate(U):
    table[f"membership_{cluster}"] = degrees
table.to_csv(target, index=False)
"""


def python(*arguments: object, threads: int | None = None) -> None:
    limits = dict.fromkeys(
        ["OMP_NUM_THREADS", "POLARS_MAX_THREADS"] if threads else [], str(threads)
    )
    command = [sys.executable, *map(str, arguments)]
    subprocess.run(command, env=os.environ | limits, check=True, stdout=subprocess.DEVNULL)


def write_customers(path: Path, rows: int, columns: int) -> None:
    """An ID, a word, and blobs in columns of very different units."""
    random = np.random.default_rng(0)
    means = 3 * random.normal(size=(CLUSTERS, columns))
    X = means[random.integers(CLUSTERS, size=rows)] + random.normal(size=(rows, columns))
    numbers = pl.DataFrame((X * np.geomspace(1, 1000, columns)).round(4))
    regions = random.choice(["north", "south", "east", "west"], rows)
    pl.DataFrame({"id": np.arange(rows) + 1, "region": regions}).hstack(numbers).write_csv(path)


def cluster(rows: int, columns: int) -> Contest:
    folder = TemporaryDirectory()  # It lasts as long as `path` does.

    def path(name: str) -> Path:
        return Path(folder.name, f"{name}.csv")

    write_customers(path("in"), rows, columns)

    def ours(n_jobs: int | None) -> Path:
        as_script = "--fuzzifier", 2, "--ignore", "region"
        options = "--clusters", CLUSTERS, *as_script, "--output", path("ours")
        python("-m", "fuzzycore", "cluster", path("in"), *options, threads=n_jobs)
        return path("ours")

    def script() -> Path:
        python("-c", SCRIPT, path("in"), path("theirs"), CLUSTERS)
        return path("theirs")

    def agree(*outputs: Path) -> None:
        one, other = (pl.read_csv(x).select("^membership.*$").to_numpy() for x in outputs)
        assert_allclose(one, other[:, (one.T @ other).argmax(axis=1)], atol=0.01)

    def reader() -> object:
        return features(read_table(path("in")), numbers_only=True)[0].to_numpy()

    return Contest(ours, {"pandas + scikit-fuzzy": script}, agree, {"our reader": reader})


def show_help() -> Contest:
    def ours(_: int | None) -> None:
        python("-m", "fuzzycore", "cluster", "--help")

    return Contest(ours, {}, assert_allclose, {"Python alone": partial(python, "-c", "")})


CASES = [
    Case("command: cluster a CSV, 1,000,000×8, c=5", 5, partial(cluster, 1_000_000, 8)),
    Case("command: --help", None, show_help),
]
