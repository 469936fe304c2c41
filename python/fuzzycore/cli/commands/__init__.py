"""The commands as they are typed: dataclasses whose fields are options, and docstrings help."""

import re
from dataclasses import MISSING, Field, fields
from functools import partial
from inspect import Parameter, Signature, get_annotations
from typing import Annotated, Any

import typer

from ..._utils.messages import InputError
from .applying import Apply, Infer
from .clustering import Cluster
from .images import ClassifyImage, Segment
from .learning import Classify, Weigh
from .ordering import Closure, Rank
from .shared import Command

_COMMANDS = Cluster, Segment, Weigh, Classify, ClassifyImage, Apply, Rank, Closure, Infer


def _show_version(asked: bool) -> None:
    if asked:
        from ... import __version__

        print(f"fuzzycore {__version__}")
        raise typer.Exit


def _program(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    """Fuzzy pattern recognition, from a file to an answer.

    Tables may be CSV, TSV, xlsx, xls, ods, Parquet or ARFF. Each command has its own --help.

    \b
    Example:
      fuzzycore cluster customers.xlsx --output groups.xlsx --plot groups.png
    """


def _parameter(field: Field[Any]) -> Parameter:
    rules = {name: rule for name, rule in field.metadata.items() if name != "role"}
    short = rules.pop("short", "-o" * (field.name == "output"))
    names = filter(None, ["--" + field.name.rstrip("_").replace("_", "-"), short])
    how = typer.Argument(**rules) if rules.pop("positional", 0) else typer.Option(*names, **rules)
    default = Parameter.empty if field.default is MISSING else field.default
    kind = Annotated[field.type, how]  # type: ignore[name-defined]
    return Parameter(field.name, Parameter.KEYWORD_ONLY, default=default, annotation=kind)


def _as_function(command: type[Command]) -> Any:
    """typer reads the options from a function's signature."""
    # A dataclass has its inherited fields first, and help should have them last.
    order = [name for base in command.__mro__ for name in get_annotations(base)]
    own = list(map(_parameter, sorted(fields(command), key=lambda x: order.index(x.name))))
    function: Any = partial(command)
    function.__doc__, function.__signature__ = command.__doc__, Signature(own)
    function.__annotations__ = {one.name: one.annotation for one in own}
    return function


def parse(arguments: list[str]) -> Command | int:
    """The command with its options; or the exit status, if help was all that was asked for."""
    # Help in rich's boxes would take three times as long to show.
    app = typer.Typer(callback=_program, add_completion=False, rich_markup_mode=None)
    for command in _COMMANDS:
        app.command(re.sub(r"\B(?=[A-Z])", "-", command.__name__).lower())(_as_function(command))
    program: Any = typer.main.get_command(app)
    settings = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
    try:
        return program.main(arguments or ["--help"], "fuzzycore", standalone_mode=False, **settings)
    except typer.TyperException as error:
        name = " ".join(["fuzzycore", *(x for x in arguments[:1] if x in program.commands)])
        reason = " ".join(error.format_message().split())
        reason += "." * (reason[-1] not in ".?)")
        raise InputError(
            "misuse", "{reason}", "See '{name} --help'.", reason=reason, name=name
        ) from None
