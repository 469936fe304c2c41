"""Names that load on first use, so that nobody waits for scikit-learn without need."""

from collections.abc import Callable, Collection
from importlib import import_module
from typing import Any


def load_on_first_use(
    package: str, names: Collection[str], module: str
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`. Those of `names` that it lacks are in `module`."""

    def load(name: str) -> Any:
        if name not in names:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(module, package), name)

    return load, lambda: list(names)
