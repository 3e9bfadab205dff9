"""A two-factor experiment: its cell means, and the measurements behind them."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from checker.i18n import tr
from checker.models import CellSummary, Table, TwoFactorPosterior, cell_summary
from checker.models.tables.fourfold import tail_area
from checker.plots import style
from checker.plots.fonts import with_fonts
from checker.plots.inputs import table_of
from checker.plots.labels import columns, plain, variable, written

MAX_POINTS = 20_000


@with_fonts
def mean_plot(
    means: Any,
    *,
    x: str | int = 0,
    level: float | None = 0.95,
    ylabel: str | None = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """Cell means along the factor `x`, with a line for each level of the other factor.

    `means` is a two-factor posterior (drawn with `level` intervals), a cell summary or a table.
    """
    table, limits, response = _means(means, level)
    if table.axis(x):
        table, limits = table.T, None if limits is None else limits.transpose(0, 2, 1)
    ax = style.canvas(ax, title, _size(table))
    # Intervals stand side by side, so that none hides another.
    shifts = _shifts(table, 0 if limits is None else min(0.06 * table.shape[1], 0.5))
    entries, weight = [], 1 if table.size <= 60 else 0.55
    for k, name in enumerate(table.levels[1]):
        at = np.arange(len(table)) + shifts[k]
        look = style.line(k) | style.marker(k)
        (drawn,) = ax.plot(at, table[:, k], **look, markersize=6 * weight, linewidth=1.6 * weight)
        entries.append((drawn, plain(name)))
        if limits is not None:
            ax.vlines(at, *limits[:, :, k], color=style.colour(k), linewidth=1.2 * weight**2)
    if limits is not None and level:
        response = tr("{name} (EAP, {level:g}% interval)", name=response, level=100 * level)
    _label(ax, table, entries, response if ylabel is None else written(ylabel))
    return ax


@with_fonts
def strip(
    data: Any,
    y: Hashable,
    a: Hashable,
    b: Hashable,
    *,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """Every measurement in column `y` by the factors `a` and `b`, with each cell's mean."""
    cells = cell_summary(data, y, a, b)
    table, rows = cells.mean, pd.DataFrame(data)
    rng = np.random.default_rng(0)
    response = variable(cells.response)
    if len(rows) > MAX_POINTS:
        response = tr(
            "{name} ({n:,} of {total:,} shown)", name=response, n=MAX_POINTS, total=len(rows)
        )
        rows = rows.iloc[rng.choice(len(rows), MAX_POINTS, replace=False)]
    down = pd.Index(table.levels[0]).get_indexer(rows[a])
    across = pd.Index(table.levels[1]).get_indexer(rows[b])
    values = pd.to_numeric(rows[y]).to_numpy(dtype=float)
    shifts, half = _shifts(table, 0.76), 0.3 / table.shape[1]
    at = down + shifts[across] + rng.uniform(-0.7 * half, 0.7 * half, len(rows))

    ax = style.canvas(ax, title, _size(table))
    dots: dict[str, Any] = {"linestyle": "none", "markeredgewidth": 0, "alpha": 0.7}
    dots["markersize"] = 5 if len(rows) < 500 else 2.5
    entries: list[tuple[Any, str]] = []
    for k, name in enumerate(table.levels[1]):
        (drawn,) = ax.plot(at[across == k], values[across == k], **style.marker(k), **dots)
        entries.append((drawn, plain(name)))
    centres = (np.arange(len(table))[:, None] + shifts).ravel()
    means = ax.hlines(table.ravel(), centres - half, centres + half, color=style.INK, zorder=3)
    _label(ax, table, [*entries, (means, tr("mean"))], response)
    return ax


def _means(source: Any, level: float | None) -> tuple[Table, np.ndarray | None, str]:
    if isinstance(source, TwoFactorPosterior):
        draws, limits = source.cell_means, None
        if level is not None:
            tails = [tail_area(level), 1 - tail_area(level)]
            # A cell at a time, so that the draws are never copied whole.
            limits = np.apply_along_axis(np.quantile, 0, draws, tails)
        return source.cells.n.like(draws.mean(axis=0)), limits, variable(source.response)
    if isinstance(source, CellSummary):
        return source.mean, None, tr("{name} (mean)", name=variable(source.response))
    return table_of(source, 2), None, tr("mean")


def _size(table: Table) -> tuple[float, float]:
    wordy = max(columns(str(level)) for levels in table.levels for level in levels) > 18
    return (10, 5.5) if max(table.shape) > 8 else (8.4, 4.4) if wordy else style.SIZE


def _shifts(table: Table, width: float) -> np.ndarray:
    count = table.shape[1]
    return (np.arange(count) - (count - 1) / 2) * width / count


def _label(ax: Axes, table: Table, entries: list[tuple[Any, str]], ylabel: str) -> None:
    each = 0.8 * style.room(ax)[0] / len(table)
    style.level_ticks(ax, range(len(table)), table.levels[0], each)
    ax.set(xlim=(-0.5, len(table) - 0.5), xlabel=variable(table.variables[0]), ylabel=ylabel)
    ax.ticklabel_format(axis="y", useOffset=False)
    ax.grid(axis="y", color=style.FAINT)
    style.legend(ax, entries, variable(table.variables[1], 24))
