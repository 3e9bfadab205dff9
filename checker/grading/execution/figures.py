"""Inline figures, as in a kernel."""

from typing import Any

import matplotlib
import matplotlib.pyplot as plt
from matplotlib_inline.backend_inline import configure_inline_support

BACKEND = "module://matplotlib_inline.backend_inline"


def show_figures_inline(shell: Any) -> None:
    plt.switch_backend(BACKEND)
    matplotlib.interactive(True)
    configure_inline_support(shell, BACKEND)
