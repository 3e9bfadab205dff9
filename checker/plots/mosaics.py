"""The mosaic plot: a tile for each cell, with its count as area and its residual as colour."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from checker.i18n import tr
from checker.models import LogLinearFit, Table, loglinear
from checker.models.notation import format_term
from checker.models.tables.counts import as_counts
from checker.plots import style
from checker.plots.fonts import with_fonts
from checker.plots.inputs import table_of
from checker.plots.labels import decimals_for, number, plain, points, variable

MAX_TILES = 2500
GAPS = (0.035, 0.035, 0.01, 0.01)
SHADES = {
    "< −4": style.ORANGE,
    "< −2": "#f2bf98",
    "±2": "#ececec",
    "> 2": "#a3cbe5",
    "> 4": style.BLUE,
}
EDGE: dict[str, Any] = {"edgecolor": "#555555", "linewidth": 0.7}


@with_fonts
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
    _draw(ax, start.reshape(-1, 2), size.reshape(-1, 2), counts.ravel(), misfit)
    ax.set(xlim=(-0.01, 1.01), ylim=(1.01, -0.01), xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    ax.xaxis.tick_top()
    ax.xaxis.set_label_position("top")
    names = [name for axis in range(table.ndim) for name in _label(ax, table, axis, start, size)]
    key = [
        (Patch(facecolor=fill, linestyle="--" if "−" in label else "-", **EDGE), label)
        for label, fill in reversed(SHADES.items())
    ]
    style.legend(ax, key, tr("residual"), clear_of=names)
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
) -> None:
    corners = start[:, None] + size[:, None] * np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    fills = np.array(list(SHADES.values()))[np.digitize(misfit, [-4, -2, 2, 4])]
    dashes = ["--" if r < -1e-6 else "-" for r in misfit]
    ax.add_collection(PolyCollection(list(corners), facecolors=fills, linestyles=dashes, **EDGE))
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


def _label(ax: Axes, table: Table, axis: int, start: np.ndarray, size: np.ndarray) -> list[Text]:
    """Name the levels beside the tiles at the left, top, right or bottom. Returns loose texts."""
    along = 1 - axis % 2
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

    name, letter = table.variables[axis], format_term((axis,), table.variables)
    heading = variable(name) if name == letter else f"{letter}: {variable(name)}"
    font, angle = style.SMALL * shrink, 90 * upright
    if axis >= 2:
        return _far_side(ax, along, dict(zip(at, labels, strict=True)), heading, font, angle)
    ticks = ax.yaxis if along else ax.xaxis
    ticks.set_ticks(at, labels)
    ticks.set_tick_params(length=0, labelsize=font, labelrotation=angle)
    ticks.set_label_text(heading)
    return []


def _far_side(
    ax: Axes, right: int, labels: dict[float, str], heading: str, font: float, angle: float
) -> list[Text]:
    """Plain texts, because a secondary axis would slow a slider down."""
    look: dict[str, Any] = (
        {"ha": "left", "va": "center"} if right else {"ha": "center", "va": "top"}
    )
    places = {(1.02, at) if right else (at, 1.02): label for at, label in labels.items()}
    texts = [ax.text(x, y, s, size=font, rotation=angle, **look) for (x, y), s in places.items()]

    def extent(renderer: Any) -> Bbox:
        return Bbox.union([ax.bbox, *(text.get_window_extent(renderer) for text in texts)])

    anchor, offset = ((1, 0.5), (4, 0)) if right else ((0.5, 0), (0, -4))
    return [
        ax.annotate(heading, anchor, offset, extent, "offset points", rotation=90 * right, **look)
    ]


def _apart(centres: np.ndarray, needs: np.ndarray) -> np.ndarray:
    """Move labels, each needing so much room, so that they neither overlap nor leave 0 to 1."""
    packed = needs.cumsum() - needs / 2
    slack = centres - packed
    rising = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    return packed + rising.clip(0, max(0, 1 - needs.sum()))
