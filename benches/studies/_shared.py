"""The labelled tables that the studies share, and how they print."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.io import arff
from sklearn import datasets


class Labelled(NamedTuple):
    """Nominal columns are categorical, and missing values NaN."""

    name: str
    X: pd.DataFrame
    y: np.ndarray


def class_tables(data: Path | None) -> list[Labelled]:
    bundled = [_bundled(name) for name in ("iris", "wine", "breast_cancer", "digits")]
    return bundled + [table for table in _arff_tables(data) if table.y.dtype.kind != "f"]


def numeric_tables(data: Path | None) -> list[Labelled]:
    others = [table for table in _arff_tables(data) if table.y.dtype.kind == "f"]
    return [_bundled("diabetes"), *others]


def print_table(header: list[str], rows: Iterable[Iterable[object]]) -> None:
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()


def _bundled(name: str) -> Labelled:
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True)
    return Labelled(name, X, y.to_numpy())


def _arff_tables(data: Path | None) -> list[Labelled]:
    return [_read_arff(path) for path in sorted(data.glob("tables/*.arff"))] if data else []


def _read_arff(path: Path) -> Labelled:
    frame = pd.DataFrame(arff.loadarff(path)[0])
    for name in frame.select_dtypes(exclude="number"):
        text = frame[name].str.decode("utf-8")
        frame[name] = text.mask(text == "?").astype("category")
    return Labelled(path.stem, frame.iloc[:, :-1], np.array(frame.iloc[:, -1].tolist()))
