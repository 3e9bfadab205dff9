"""Inline figures, as in a kernel, but drawn once where a kernel draws them twice."""

from io import BytesIO
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
from IPython.core.pylabtools import print_figure
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib_inline.backend_inline import configure_inline_support
from PIL import Image

BACKEND = "module://matplotlib_inline.backend_inline"


def show_figures_inline(shell: Any) -> None:
    plt.switch_backend(BACKEND)
    matplotlib.interactive(True)
    configure_inline_support(shell, BACKEND)
    shell.display_formatter.formatters["image/png"].for_type(Figure, _picture)


def discard_figures() -> None:
    plt.close("all")


def _picture(figure: Figure) -> bytes | None:
    if not figure.axes or not isinstance(figure.canvas, FigureCanvasAgg):
        return print_figure(figure)
    figure.canvas.draw()
    pixels = np.asarray(figure.canvas.buffer_rgba())
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    if (border != border[0]).any() or _has_text_outside(figure):
        return print_figure(figure)  # It widens the picture to fit.
    saved = BytesIO()
    image = Image.fromarray(pixels)
    (image.convert("RGB") if border[0, 3] == 255 else image).save(saved, "png", compress_level=2)
    return saved.getvalue()


def _has_text_outside(figure: Figure) -> bool:
    texts: list[Any] = [*figure.texts]
    for ax in figure.axes:
        texts += [*ax.texts, ax.title, ax.xaxis.label, ax.yaxis.label]
    legends = filter(None, [*figure.legends, *(ax.get_legend() for ax in figure.axes)])
    texts += [text for legend in legends for text in legend.get_texts()[:1]]
    shown = (text for text in texts if text.get_visible() and text.get_text())
    return not all(figure.bbox.overlaps(text.get_window_extent()) for text in shown)
