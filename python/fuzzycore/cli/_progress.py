"""A line on the terminal that says what is being done, and goes when it is."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .._utils.text import printable

_displays: list[Callable[[str], None]] = []


def doing(step: str) -> None:
    for show in _displays:
        show(printable(step))


@contextmanager
def showing_progress() -> Iterator[None]:
    """Around work that calls `doing`. Nothing is shown unless standard error is a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = (
        SpinnerColumn("line"),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Starting", total=None)
        _displays.append(lambda step: progress.update(task, description=step, refresh=True))
        try:
            yield
        finally:
            _displays.pop()
