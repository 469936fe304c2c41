"""Errors and warnings. Each has the fields kind, argument, row, column, value and remedy."""

from sklearn.exceptions import ConvergenceWarning

from ._utils.messages import DataWarning, InputError, InputTypeError, Message, OutOfMemoryError

__all__ = [
    "DataWarning",
    "FitWarning",
    "InputError",
    "InputTypeError",
    "Message",
    "OutOfMemoryError",
]


class FitWarning(Message, ConvergenceWarning):
    """A fit ended, but its result should not be taken at face value."""
