"""A two-way table of counts as bars."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from checker.i18n import tr
from checker.models.tables.counts import as_counts
from checker.plots import style
from checker.plots.fonts import with_fonts
from checker.plots.inputs import table_of
from checker.plots.labels import decimals_for, number, plain, points, variable

HATCHES = ("", "//", "..", "\\\\", "xx")


@with_fonts
def bars(
    table: Any, *, proportions: bool = False, ax: Axes | None = None, title: str | None = None
) -> Axes:
    """A group of bars for each row: its counts, or with `proportions` their share of the row."""
    counts = table_of(as_counts(table), 2)
    heights, (groups, each) = counts.values, counts.shape
    if proportions:
        totals = heights.sum(axis=1, keepdims=True)
        heights = 100 * heights / np.where(totals > 0, totals, np.nan)
    decimals, unit = (0, "%") if proportions else (decimals_for(heights), "")
    texts = np.array([[number(h, decimals) + unit * bool(h >= 0) for h in row] for row in heights])

    ax = style.canvas(ax, title, style.SIZE if counts.size <= 40 else (10, 5))
    width, space = 0.8 / each, 0.85 * style.room(ax)[0] / groups
    entries = []
    for k, name in enumerate(counts.levels[1]):
        at = np.arange(groups) + (k - (each - 1) / 2) * width
        drawn = ax.bar(at, np.nan_to_num(heights[:, k]), width, color=style.colour(k))
        for bar in drawn:
            bar.set(hatch=HATCHES[k % len(HATCHES)], edgecolor="#ffffff90", linewidth=0)
        if max(points(text, 8) for text in texts.flat) < width * space * 1.1:
            ax.bar_label(drawn, texts[:, k], padding=2, fontsize=8)
        entries.append((drawn, plain(name)))
    style.level_ticks(ax, range(groups), counts.levels[0], space)
    ax.set_xlabel(variable(counts.variables[0]))
    ax.set_ylabel(tr("share of the row") if proportions else tr("count"))
    ax.margins(y=0.1)
    if proportions:
        ax.set_ylim(0, 108)
        ax.yaxis.set_major_formatter(PercentFormatter())
    ax.grid(axis="y", color=style.FAINT)
    style.legend(ax, entries, variable(counts.variables[1], 24))
    return ax
