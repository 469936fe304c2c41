"""Numbers that arrive as text, as they do when a few cells of a file hold something else."""

import math
import re
from collections.abc import Hashable, Sequence

import numpy as np

from ..._utils.types import Doubles, Indices
from ._columns import FEW_VALUES

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
# A decimal comma cannot be told from one between thousands, so such a number is not read.
_WITH_COMMAS = re.compile(r"[-+]?(\d+,\d+|\d{1,3}(,\d{3})+(\.\d+)?)", re.ASCII)
_PADDED_CODE = re.compile(r"0\d")
_LEAST_NUMERIC_SHARE = 0.9


def read_number(label: Hashable) -> float | None:
    """The number that `label` is or spells: NaN for blank text, and None for anything else."""
    if not isinstance(label, str):
        return float(label) if isinstance(label, int | float) else None
    text = label.strip()
    return float(text) if _NUMBER.fullmatch(text) else None if text else math.nan


def holds_numbers(labels: Sequence[Hashable], codes: Indices) -> bool:
    """Whether a column of text is a measurement: many different numbers, and little else.

    Whole numbers alone are codes, since no cell made their reader keep them as text. So are
    numbers with a leading zero.
    """
    if len(labels) <= FEW_VALUES:
        return False
    numbers: Doubles = np.array([read_number(label) for label in labels], np.float64)
    numeric, blank = ~np.isnan(numbers), np.zeros(len(labels), bool)
    if numeric.all() and not (numbers % 1).any():
        return False
    for place, label in enumerate(labels):
        if isinstance(label, str) and numeric[place]:
            if _PADDED_CODE.match(label):
                return False
        elif isinstance(label, str):
            numeric[place], blank[place] = bool(_WITH_COMMAS.fullmatch(label)), not label.strip()
    rows = np.bincount(codes[codes >= 0], minlength=len(labels))
    enough = rows[numeric].sum() >= _LEAST_NUMERIC_SHARE * rows[~blank].sum()
    return bool(enough and numeric.sum() > FEW_VALUES)
