"""Every error and warning that the package makes has fields, and a template that is a literal."""

import ast
import builtins
from pathlib import Path

import pytest

import fuzzycore

PACKAGE = Path(fuzzycore.__file__).parent
# Python's protocols ask for these, or they report the machine's state and not the input's.
STANDARD = {
    *("AttributeError", "NotImplementedError", "KeyboardInterrupt", "SystemExit"),
    *("OSError", "PermissionError", "ModuleNotFoundError", "RuntimeError"),
}
BARE = {name for name in dir(builtins) if name.endswith(("Error", "Warning", "Exception"))}
# Which of each function's arguments are templates.
TEMPLATES = {
    **dict.fromkeys(["InputError", "InputTypeError", "DataWarning", "FitWarning", "Note"], (1, 2)),
    **dict.fromkeys(["require", "require_type", "require_shape"], (2, 4)),
    **dict.fromkeys(["entry_error", "refuse_entries"], (3, 4)),
    **dict.fromkeys(["within", "located", "advising"], (0,)),
}


def faults(source):
    for call in ast.walk(ast.parse(source)):
        if not isinstance(call, ast.Call):
            continue
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
        if name in BARE - STANDARD:
            yield call.lineno, f"{name} has no fields"
        if name == "warn" and isinstance(call.args[0], ast.Constant | ast.JoinedStr):
            yield call.lineno, "the warning has no fields"
        templates = [one for at, one in enumerate(call.args) if at in TEMPLATES.get(name, ())]
        if any(isinstance(part, ast.JoinedStr) for one in templates for part in ast.walk(one)):
            yield call.lineno, "the template is an f-string"


def test_no_error_or_warning_of_the_package_lacks_fields():
    found = [
        f"{path.relative_to(PACKAGE)}:{line}: {fault}"
        for path in sorted(PACKAGE.rglob("*.py"))
        for line, fault in faults(path.read_text(encoding="utf-8"))
    ]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    "source",
    [
        "raise ValueError('no')",
        "error = TypeError(f'{x}')",
        "warnings.warn('careful')",
        "raise InputError('kind', f'{x} is wrong')",
        "require(x, 'x', 'be ' + f'{y}', x)",
    ],
)
def test_the_scan_finds_each_kind_of_fault(source):
    assert len(list(faults(source))) == 1
