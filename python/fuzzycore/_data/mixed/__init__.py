"""The one encoder of mixed tables: numbers, categories and missing values, as a float matrix."""

from ._columns import FEW_VALUES, Column, as_python, factorize, is_missing, is_nominal
from ._encoder import Encoder
from ._missing import keep_informative_missing
from ._table import MixedTable, read_table
from ._target import read_target, target_classes, target_numbers
from ._times import write_time

__all__ = [
    "FEW_VALUES",
    "Column",
    "Encoder",
    "MixedTable",
    "as_python",
    "factorize",
    "is_missing",
    "is_nominal",
    "keep_informative_missing",
    "read_table",
    "read_target",
    "target_classes",
    "target_numbers",
    "write_time",
]
