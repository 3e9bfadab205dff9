"""The notebook that the student is working in."""

import sys
from typing import Any


def shell() -> Any:
    """The running IPython, or None in a plain script."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def running_cell() -> str:
    """The text of the cell that is running, or "" outside a notebook."""
    return shell().history_manager.input_hist_raw[-1] if shell() else ""
