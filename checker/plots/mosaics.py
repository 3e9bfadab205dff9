"""The mosaic plot: a tile for each cell, with its count as area and its residual as colour."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import BoundaryNorm, ListedColormap

from checker.i18n import tr
from checker.models import LogLinearFit, Table, loglinear
from checker.models.counts import as_counts
from checker.models.notation import format_term
from checker.plots import style
from checker.plots.inputs import table_of
from checker.plots.labels import decimals_for, number, plain, points, variable

MAX_TILES = 2500
GAPS = (0.035, 0.035, 0.01, 0.01)
SHADES = ListedColormap([style.ORANGE, "#f2bf98", "#ececec", "#a3cbe5", style.BLUE])
STEPS = BoundaryNorm([-6, -4, -2, 2, 4, 6], SHADES.N, clip=True)
SIDES = ("left", "top", "right", "bottom")


def mosaic(
    source: Any,
    model: Any = None,
    *,
    expected: bool = False,
    residuals: str = "pearson",
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """A table of 2 to 4 variables, shaded by the residuals of `model` (independence), or a fit.

    The variables split the square in turn: down, across, down, across. With `expected`, the areas
    are the fitted counts.
    """
    fit = source if isinstance(source, LogLinearFit) else None
    table = table_of(as_counts(source) if fit is None else fit.observed, 2, 3, 4)
    if table.size > MAX_TILES:
        raise ValueError(tr("A mosaic can show at most {limit:,} cells.", limit=MAX_TILES))
    if fit is None or model is not None:
        model = [[axis] for axis in range(table.ndim)] if model is None else model
        fit = loglinear(table, model, None if fit is None else ~fit.allowed)
    counts = (fit.fitted if expected else table).values
    misfit = fit.residuals(residuals).values.ravel()
    if title is None:
        title = f"{fit.model}   G² = {fit.g2:.2f}, df = {fit.df}"

    ax = style.canvas(ax, title, (6.4, 4.4) if table.size <= 12 else (8.4, 6))
    start, size = tiles(counts)
    shades = ScalarMappable(STEPS, SHADES)
    _draw(ax, start.reshape(-1, 2), size.reshape(-1, 2), counts.ravel(), misfit, shades)
    ax.set(xlim=(-0.01, 1.01), ylim=(1.01, -0.01), xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    for axis in range(table.ndim):
        _label(ax, table, axis, start, size)
    key = ax.figure.colorbar(shades, ax=ax, ticks=[-4, -2, 2, 4], shrink=0.6, aspect=14, pad=0.03)
    key.set_label(tr("residual (dashed if negative)"), size=style.SMALL)
    key.ax.minorticks_off()
    key.ax.tick_params(labelsize=style.SMALL, length=0)
    key.ax.spines[:].set_visible(False)
    return ax


def tiles(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The corner and the size, as (x, y), of each cell's tile in the unit square."""
    # The tiles are cut first and moved apart afterwards, so that the gaps take no area from them.
    start, size, shift = np.zeros(2), np.ones(2), np.zeros((*counts.shape, 2))
    for axis, levels in enumerate(counts.shape):
        along = 1 - axis % 2
        margin = counts.sum(axis=tuple(range(axis + 1, counts.ndim)))
        totals = margin.sum(axis=-1, keepdims=True)
        shares = np.divide(margin, totals, out=np.full(margin.shape, 1 / levels), where=totals > 0)
        start, size = (np.repeat(each[..., None, :], levels, axis=-2) for each in (start, size))
        start[..., along] += size[..., along] * (shares.cumsum(axis=-1) - shares)
        size[..., along] *= shares
    index = np.indices(counts.shape)
    for axis in reversed(range(counts.ndim)):
        along = 1 - axis % 2
        gap = GAPS[axis] * min(1, 4 / counts.shape[axis])
        shift[..., along] += index[axis] * (gap + shift[..., along].max())
    extent = 1 + shift.reshape(-1, 2).max(axis=0)
    return (start + shift) / extent, size / extent


def _draw(
    ax: Axes,
    start: np.ndarray,
    size: np.ndarray,
    counts: np.ndarray,
    misfit: np.ndarray,
    shades: ScalarMappable,
) -> None:
    corners = start[:, None] + size[:, None] * np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    fills, dashes = shades.to_rgba(misfit), ["--" if r < -1e-6 else "-" for r in misfit]
    ax.add_collection(
        PolyCollection(
            list(corners), facecolors=fills, edgecolors="#555555", linestyles=dashes, linewidths=0.7
        )
    )
    centres, empty = start + size / 2, counts == 0
    ax.plot(*centres[empty].T, "o", color=style.GREY, markerfacecolor="white", markersize=3.5)
    inks = np.where(abs(misfit) >= 4, "white", style.INK)
    decimals, spaces = decimals_for(counts), size * style.room(ax) * (0.85, 1)
    for (x, y), (width, height), count, ink in zip(centres, spaces, counts, inks, strict=True):
        text = number(count, decimals)
        font = min(10, 0.9 * width / points(text, 1), height)
        if font >= 6:
            look: dict[str, Any] = {"ha": "center", "va": "center_baseline", "in_layout": False}
            ax.text(x, y, text, size=font, color=ink, **look)


def _label(ax: Axes, table: Table, axis: int, start: np.ndarray, size: np.ndarray) -> None:
    """Name a variable's levels on its own side, beside the tiles that touch that side."""
    along, side = 1 - axis % 2, SIDES[axis]
    edge = 0 if axis < 2 else -1
    touching = tuple(slice(None) if i % 2 == axis % 2 else edge for i in range(table.ndim))
    low, high = (each[touching][..., along] for each in (start, start + size))
    levels = list(table.levels[axis]) * (1 if axis < 2 else len(low))
    low, high = (each.reshape(len(levels), -1) for each in (low, high))
    length = style.room(ax)[along] * 0.85
    labels = [plain(level, 16) for level in levels]
    upright = not along and sum(points(text, style.SMALL) + 4 for text in labels) > length
    if along or upright:
        needs = np.array([(text.count("\n") + 1.2) * style.SMALL for text in labels])
    else:
        needs = np.array([points(text, style.SMALL) + 4 for text in labels])
    shrink = min(1, length / needs.sum())
    at = _apart((low.min(axis=1) + high.max(axis=1)) / 2, needs * shrink / length)

    holder: Any = ax
    if side in ("top", "right"):
        holder = ax.secondary_xaxis("top") if side == "top" else ax.secondary_yaxis("right")
        holder.spines[:].set_visible(False)
    ticks = holder.yaxis if along else holder.xaxis
    ticks.set_ticks(at, labels)
    ticks.set_tick_params(length=0, labelsize=style.SMALL * shrink, labelrotation=90 * upright)
    name, letter = table.variables[axis], format_term((axis,), table.variables)
    ticks.set_label_text(variable(name) if name == letter else f"{letter}: {variable(name)}")


def _apart(centres: np.ndarray, needs: np.ndarray) -> np.ndarray:
    """Move labels, each needing so much room, so that they neither overlap nor leave 0 to 1."""
    packed = needs.cumsum() - needs / 2
    slack = centres - packed
    rising = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    return packed + rising.clip(0, max(0, 1 - needs.sum()))
