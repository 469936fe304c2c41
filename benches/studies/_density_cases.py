"""Shapes and tables on which no constant of `FuzzyDensityClustering` was set. Label 0 is noise."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn import datasets

from ..accuracy._data import labelled_points, r_frame, r_table, standardized
from ._shared import class_tables

Case = tuple[str, np.ndarray, np.ndarray]


def public_sets(data: Path) -> Iterator[Case]:
    """These were used to set the constants."""
    for path in sorted([*data.glob("fcps/*.csv"), *data.glob("shapes/*.csv")]):
        yield path.stem, *labelled_points(data, f"{path.parent.name}/{path.stem}")


def shapes() -> Iterator[Case]:
    random = np.random.default_rng(19)

    def normal(rows: int, *center: float, scale: object = 1) -> np.ndarray:
        return random.normal(center, scale, (rows, len(center)))

    def arc(rows: int, radius: object, start: float, end: float, scale: float) -> np.ndarray:
        turns = random.uniform(start, end, rows)
        radii = radius(turns) if callable(radius) else np.full(rows, radius)
        return radii[:, None] * np.c_[np.cos(turns), np.sin(turns)] + normal(rows, 0, 0) * scale

    def box(rows: int, low: list[float], high: list[float]) -> np.ndarray:
        return random.uniform(low, high, (rows, len(low)))

    def wave(rows: int, height: float) -> np.ndarray:
        x = random.uniform(0, 12, rows)
        return np.c_[x, np.sin(x) + height + random.uniform(-0.3, 0.3, rows)]

    def case(name: str, *parts: np.ndarray, noise: float = 0) -> Case:
        X = np.vstack(parts)
        extra = box(round(noise * len(X)), X.min(axis=0) - 0.5, X.max(axis=0) + 0.5)
        y = np.repeat([*range(1, len(parts) + 1), 0], [*map(len, parts), len(extra)])
        return name, np.vstack([X, extra]), y

    eyes = normal(100, -1, 1, scale=0.15), normal(100, 1, 1, scale=0.15)
    yield case("smile", *eyes, arc(200, 1.6, 3.7, 5.7, 0.08), arc(500, 3, 0, 6.28, 0.06))
    spiral = [arc(700, lambda turns: turns / 3, 2, 13, 0.07) * sign for sign in (1, -1)]
    yield case("two spirals", *spiral)
    yield case("waves in noise", *(wave(1500, 1.6 * at) for at in range(4)), noise=0.1)
    yield case("mouse", normal(500, 0, 0), *(normal(100, x, 3, scale=0.35) for x in (-2.6, 2.6)))
    yield case(
        "unequal boxes",
        box(1500, [0, 0], [4, 4]),
        box(150, [5, 0], [9, 4]),
        box(300, [0, 5], [9, 5.5]),
    )
    yield case("blobs in noise", *(normal(200, *at) for at in box(7, [0, 0], [40, 40])), noise=0.3)
    yield case("ring round a blob", arc(400, 4, 0, 6.28, 0.35), normal(200, 0, 0, scale=0.8))
    yield case(
        "crossed cigars", normal(300, 0, 0, scale=[4, 0.3]), normal(300, 0, 9, scale=[0.3, 2.5])
    )
    yield case("skewed", *(np.exp(normal(400, 0, 0, 0, scale=0.6)) + at for at in 5 * np.eye(3)))
    yield case("five scales", *(normal(80, 6 * 2**at, 0, scale=2**at / 2) for at in range(5)))
    turned = np.linalg.qr(random.normal(size=(20, 20)))[0][:2]
    moons, moon = datasets.make_moons(900, noise=0.05, random_state=19)
    wide = moons @ turned + random.normal(0, 0.03, (900, 20))
    yield case("moons in 20 columns", wide[moon == 0], wide[moon == 1])
    for columns in (12, 40):
        centers = random.normal(0, 5 / columns**0.5, (5, columns))
        parts = (normal(60 * (at + 1), *center) for at, center in enumerate(centers))
        yield case(f"blobs in {columns} columns", *parts)


def single_clouds() -> Iterator[np.ndarray]:
    random = np.random.default_rng(19)
    for rows in (50, 200, 500, 1000, 3000):
        for columns in (2, 3, 10):
            yield random.normal(size=(rows, columns))
            yield random.random((rows, columns))
            yield random.standard_t(4, (rows, columns))
            yield random.exponential(size=(rows, columns))


def thin_pairs() -> Iterator[np.ndarray]:
    """Two rings, bars or helices, which are far longer than they are wide."""
    random = np.random.default_rng(25)
    for rows in (1000, 5000, 20_000):
        for width in (0.003, 0.01, 0.03) * 4:
            turn, side = random.uniform(0, 2 * np.pi, rows), np.arange(rows)[:, None] % 2
            circle = np.c_[np.cos(turn), np.sin(turn)]
            yield random.normal(circle / (1 + side), width)
            yield random.normal(np.c_[turn, side] / 2, width)
            yield random.normal(np.c_[circle * (1 - 2 * side), turn / 3], width)


def tables(data: Path | None) -> Iterator[Case]:
    """The numeric columns, standardised."""
    labelled = [
        r_table("dslabs", "olive", "area", "region"),
        r_table("dslabs", "olive", "region", "area")._replace(name="olive regions"),
        r_table("modeldata", "leaf_id_flavia", "species", "apex", "base", "shape"),
        r_table("DAAG", "ais", "sex", "sport"),
        r_table("modeldata", "cells", "class", "case"),
        *(table for table in class_tables(data) if table.name in ("glass", "sonar")),
    ]
    penguins = r_frame("palmerpenguins", "penguins").dropna().drop(columns="year")
    labelled.append(labelled[0]._replace(name="penguins", X=penguins, y=penguins["species"]))
    for name, X, y in labelled:
        yield (
            name,
            standardized(X.select_dtypes("number")),
            1 + np.unique(y, return_inverse=True)[1],
        )
