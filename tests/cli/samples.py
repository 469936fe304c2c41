"""Small tables whose answers are known, and their way to and from files."""

import csv

import numpy as np

CENTERS = [[150.0, 1200.0], [170.0, 5200.0], [190.0, 2200.0]]
SIZES = [14, 12, 10]
GROUPS = np.repeat(range(3), SIZES).tolist()


def people():
    """Three tight groups in units far apart. Row 5 has no income."""
    random = np.random.default_rng(0)
    values = np.array(CENTERS)[GROUPS] + random.normal(size=(len(GROUPS), 2)) * [1, 60]
    rows = [
        [at + 1, f"Zoë {at}", *pair, ["Köln", "Graz", "Bern"][group]]
        for at, (pair, group) in enumerate(zip(values.round(2).tolist(), GROUPS, strict=True))
    ]
    rows[3][3] = None
    return [["ID", "name", "Größe", "income", "town"], *rows]


RATINGS = [
    ["Café", "price", "taste", "room"],
    ["Zoë's", 1250.5, "good", "(5, 7, 9)"],
    ["Bar", 500.0, "fair", "(1, 3, 5)"],
    ["Nest", 650.25, "very good", "(3, 5, 7)"],
    ["weight", 0.5, "high", "low"],
]
RELATION = [
    ["item", "Zoë", "Bob", "Cy"],
    ["Zoë", 1, 0.8, 0.1],
    ["Bob", 0.8, 1, 0.5],
    ["Cy", 0.1, 0.5, 1],
]
CLOSED = [[1, 0.8, 0.5], [0.8, 1, 0.5], [0.5, 0.5, 1]]


def write(path, rows):
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def read(path):
    """A CSV file's columns, as text."""
    with open(path, encoding="utf-8", newline="") as file:
        return {name: cells for name, *cells in zip(*csv.reader(file), strict=True)}
