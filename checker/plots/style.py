"""The look that all the figures share."""

from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator
from matplotlib.transforms import Bbox, ScaledTranslation

from checker.plots.fonts import supply_font
from checker.plots.labels import plain, points, short, written

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444")
BLUE, ORANGE = COLOURS[:2]
INK, GREY, FAINT = "#222222", "#777777", "#e8e8e8"
MARKERS = "os^DvPX<>*h"
DASHES: tuple[Any, ...] = ("-", "--", "-.", ":", (0, (6, 1.5, 1, 1.5, 1, 1.5)))
# Light enough at their ends for dark numbers to be read on them.
DIVERGING = LinearSegmentedColormap.from_list("signed", ["#e98a45", "#f5f5f5", "#5aa5d6"], N=255)
SEQUENTIAL = LinearSegmentedColormap.from_list("amount", ["#f4f8fb", "#5aa5d6"])
SIZE = (6.4, 3.8)
SMALL = 9


def new_figure(size: tuple[float, float]) -> Figure:
    # Opaque, or dark text would vanish on a dark page.
    background = to_rgb(mpl.rcParams["figure.facecolor"])
    return plt.figure(figsize=size, layout="constrained", facecolor=background)


def canvas(ax: Axes | None, title: str | None, size: tuple[float, float] = SIZE) -> Axes:
    """The Axes to draw on, with its title and a light frame."""
    ax = new_figure(size).add_subplot() if ax is None else ax
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(GREY)
    ax.tick_params(color=GREY, labelsize=SMALL)
    ax.set_axisbelow(True)
    if title:
        ax.set_title(written(title, max(24, int(room(ax)[0] / 6))), fontsize=11)
    return ax


def room(ax: Axes) -> tuple[float, float]:
    """The Axes' width and height in points, before the layout adjusts them."""
    scale = 72 / ax.figure.dpi
    return ax.bbox.width * scale, ax.bbox.height * scale


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def line(index: int) -> dict[str, Any]:
    return {"color": colour(index), "linestyle": DASHES[index % len(DASHES)]}


def marker(index: int) -> dict[str, Any]:
    return {"color": colour(index), "marker": MARKERS[index % len(MARKERS)]}


def legend(
    ax: Axes,
    entries: Sequence[tuple[Any, str]],
    title: str | None = None,
    clear_of: Sequence[Artist] = (),
) -> None:
    """A legend beside the plot, where it hides nothing; under it if the plot is one of a row."""
    supply_font(ax)  # before its texts are measured
    handles, labels = zip(*entries, strict=True)
    (width, height), place = room(ax), ax.get_subplotspec()
    taken = Bbox.union([ax.bbox, *(artist.get_window_extent() for artist in clear_of)])
    handle = 1.2 if isinstance(handles[0], Patch) else 2.6
    options: dict[str, Any] = {"frameon": False, "fontsize": SMALL, "title_fontsize": SMALL}
    if width < 200 or (place is not None and place.get_gridspec().ncols > 1):
        widest = max(points(label, SMALL) for label in labels) + (handle + 1) * SMALL
        shift = 0.0, min(taken.y0, (ax.xaxis.get_tightbbox() or taken).y0) - ax.bbox.y0
        options |= {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": 0.2}
        options |= {"ncols": max(1, int(1.25 * width / widest)), "columnspacing": 1}
    else:
        lines = sum(label.count("\n") + 1.5 for label in labels)
        shift = taken.x1 - ax.bbox.x1, 0.0
        options |= {"loc": "upper left", "bbox_to_anchor": (1, 1), "alignment": "left"}
        options |= {"ncols": int(np.ceil(lines * SMALL / height))}
    right, up = np.divide(shift, ax.figure.dpi)
    options["bbox_transform"] = ax.transAxes + ScaledTranslation(
        right, up, ax.figure.dpi_scale_trans
    )
    ax.legend(handles, labels, title=title, handlelength=handle, handletextpad=0.5, **options)


def level_ticks(ax: Axes, positions: Any, levels: Sequence[object], each: float) -> None:
    """Levels along the x axis, `each` points apart: wrapped if that is enough, else slanted."""
    labels = [plain(level, max(4, int(each / 5.4)), max_lines=4) for level in levels]
    if all(points(label, SMALL) <= each * 1.1 and "…" not in label for label in labels):
        ax.set_xticks(positions, labels)
        return
    every = int(np.ceil(SMALL / each))
    labels = [plain(level, 24 if each > 36 else 40) for level in levels[::every]]
    angle = 40 if each > 18 else 90
    anchor: dict[str, Any] = {"va": "center"} if angle == 90 else {}
    ax.set_xticks(
        positions[::every], labels, rotation=angle, ha="right", rotation_mode="anchor", **anchor
    )


def padded(values: np.ndarray) -> np.ndarray:
    """Axis limits a little beyond these values."""
    return np.array([values.min(), values.max()]) + np.array([-1, 1]) * (0.06 * np.ptp(values) or 1)


def ratio_axis(ax: Axes, low: float, high: float) -> None:
    """A logarithmic x axis labelled 0.5, 1, 2, in place of powers of ten."""
    ax.set_xscale("log")
    ax.set_xlim(low, high)
    decades = np.log10(high / low)
    if decades < 0.7:
        ax.xaxis.set_major_locator(MaxNLocator(6))
    else:
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if decades < 2.7 else (1,)))
    ax.xaxis.set_major_formatter(FuncFormatter(lambda x, _: short(x)))
    ax.xaxis.set_minor_locator(NullLocator())
