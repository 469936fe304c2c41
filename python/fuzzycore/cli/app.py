"""The entry point."""

import atexit
import gc
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from .._utils.extras import needs_extra
from .._utils.text import printable
from .glossary import for_command

_FAILED, _MISUSED, _INTERRUPTED, _PIPE_CLOSED = 1, 2, 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command that `arguments` give, by default the process's. Returns the exit status."""
    for stream in "stdout", "stderr":
        if getattr(sys, stream) is None:  # Closed by the caller, who wants only the files.
            setattr(sys, stream, io.StringIO())
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if arguments is None:
        arguments = sys.argv[1:]
        # The process is ours. Imports make many objects and little garbage, so look for it less.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    try:
        with needs_extra("cli"):
            status = _run(list(arguments))
        sys.stdout.flush()
    except KeyboardInterrupt:
        _tell("Interrupted.")
        return _INTERRUPTED
    except BrokenPipeError:
        # Or Python would complain of the pipe again, as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except Exception as error:
        if os.environ.get("FUZZYCORE_TRACEBACK"):
            raise
        _tell(f"Error: {_explain(error)}")
        return _MISUSED if getattr(error, "kind", None) == "misuse" else _FAILED
    return status


def _run(arguments: list[str]) -> int:
    from .commands import parse

    options = parse(arguments)
    if isinstance(options, int):
        return options

    from ._progress import showing_progress
    from .files.paths import check_outputs
    from .jobs.outputs import check_plot
    from .report import Report

    check_outputs(options.paths("output"), options.paths("input"))
    check_plot(vars(options)["plot"])
    with warnings.catch_warnings(record=True) as caught, showing_progress():
        # The library's warnings are UserWarnings. The rest is meant for programmers.
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", UserWarning)
        job = import_module(f".jobs.{type(options).__name__.lower()}", __package__)
        job.run(options, report := Report())
    warned = list(dict.fromkeys(for_command(warning.message) for warning in caught))
    # Only now, so that an error is the one line that a failure prints.
    notes, written = list(dict.fromkeys(report.notes)), options.paths("output")
    for note in notes:
        _tell(f"Note: {note}")
    for warning in warned:
        _tell(f"Warning: {warning}")
    print(report.as_json(written, notes, warned) if options.json else report.as_text(written))
    return 0


def _explain(error: Exception) -> str:
    if isinstance(error, ValueError | OSError | ImportError):
        return for_command(error)
    if isinstance(error, MemoryError):
        return f"There is not enough memory. {error}"
    return (
        f"fuzzycore failed with {type(error).__name__}: {error}. That is a bug; "
        "run it with FUZZYCORE_TRACEBACK=1 for the details to report."
    )


def _tell(line: str) -> None:
    print(printable(" ".join(line.strip().splitlines())), file=sys.stderr)
