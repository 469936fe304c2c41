"""Libraries that only some features need."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around the imports of an optional library: says which extra installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        if error.__cause__:  # An inner block has named its own extra.
            raise
        raise ModuleNotFoundError(
            f"This needs {error.name}, which comes with fuzzycore's {extra!r} extra. "
            f'In a clone of fuzzycore, run: pip install ".[{extra}]"',
            name=error.name,
        ) from error
