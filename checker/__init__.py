"""The Interaction Workbook: a statistics helper and an exercise checker.

The public names load on first use, so that the command line starts without NumPy.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from checker import i18n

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


def set_language(code: str) -> None:
    """Show messages, tables, plots and the bundled data's levels in "en" or "ja".

    With "ja", your own Matplotlib figures can show Japanese too.
    """
    i18n.set_language(code)
    if code == "ja" and "checker.plots" in sys.modules:
        import_module("checker.plots").enable_japanese()


def __getattr__(name: str) -> Any:
    if name in ("datasets", "models", "plots"):
        return import_module(f"checker.{name}")
    if name in __all__:
        return getattr(import_module("checker.study"), name)
    raise AttributeError(f"module 'checker' has no attribute {name!r}")
