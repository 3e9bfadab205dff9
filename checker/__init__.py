"""The Interaction Workbook: a statistics helper and an exercise checker.

The public names load on first use, so that the command line starts without NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from checker.i18n import set_language

if TYPE_CHECKING:
    from checker import datasets, models, plots
    from checker.study import check, check_all, drill, hint, progress, solution

__all__ = [
    "check",
    "check_all",
    "datasets",
    "drill",
    "hint",
    "models",
    "plots",
    "progress",
    "set_language",
    "solution",
]


def __getattr__(name: str) -> Any:
    if name in ("datasets", "models", "plots"):
        return import_module(f"checker.{name}")
    if name in __all__:
        return getattr(import_module("checker.study"), name)
    raise AttributeError(f"module 'checker' has no attribute {name!r}")
