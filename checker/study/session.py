"""The notebook that the student is working in."""

import re
import sys
from typing import Any

from checker.study.worked import outline_with
from checker.syntax import cell_key

_CHECK = re.compile(r"""^[^#\n]*\bcheck\(\s*["']([\w.]+)["']""", re.MULTILINE)


def shell() -> Any:
    """The running IPython, or None in a plain script."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def cells_run() -> list[str]:
    """The text of every cell since the kernel started, ending with the one that is running."""
    return shell().history_manager.input_hist_raw if shell() else []


def running_cell() -> str:
    """The text of the cell that is running, or "" outside a notebook."""
    return cells_run()[-1] if shell() else ""


def lesson_key(cell: str) -> str | None:
    """The cell's key, if it is one of a lesson's own and has not been edited."""
    return key if outline_with(key := cell_key(cell)) else None


def exercise_in(cell: str) -> str | None:
    """The chapter's exercise that this cell answers."""
    return next(filter(outline_with, _CHECK.findall(cell)), None)
