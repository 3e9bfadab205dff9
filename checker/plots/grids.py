"""Tables drawn as grids of coloured, numbered cells."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize

from checker import i18n
from checker.i18n import tr
from checker.models import Table, TwoFactorPosterior, decompose
from checker.plots import style
from checker.plots.fonts import with_fonts
from checker.plots.inputs import table_of
from checker.plots.labels import (
    columns,
    decimals_for,
    joined,
    number,
    plain,
    points,
    short,
    variable,
)

GAP = 0.5  # between the blocks of a decomposition, in cells


@with_fonts
def heatmap(
    table: Any,
    *,
    decimals: int | None = None,
    limit: float | None = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """A one- or two-way table with its numbers. If any is negative, colours diverge from 0.

    `limit` is the size of value that gets the strongest colour; fix it to compare several tables.
    """
    table = table_of(table, 1, 2)
    values = np.atleast_2d(table.values)
    scale = _scale(values, limit)
    ax = style.canvas(ax, title, _size(table))
    _grid(ax, values, scale, decimals)
    _label(ax, table)
    return ax


@with_fonts
def probability_matrix(
    source: Any, of: str = "a", c: float = 0, *, ax: Axes | None = None, title: str | None = None
) -> Axes:
    """P(row − column > c) among the levels `of` a posterior's factor, or such a matrix itself."""
    if isinstance(source, TwoFactorPosterior):
        source = source.pairwise(of, c)
        default = tr("P(row − column > {c})", c=short(c)) if c else tr("P(row > column)")
        title = default if title is None else title
    names = ["", ""]
    if isinstance(source, pd.DataFrame):
        sides = [source.index.to_frame(), source.columns.to_frame()]
        names = [joined(filter(None, side.names)) for side in (source.index, source.columns)]
        source = Table(source, levels=[list(map(joined, side.to_numpy())) for side in sides])
    table = table_of(source, 2)
    values = table.values
    if len(set(values.shape)) > 1 or (values < 0).any() or (values > 1).any():
        raise ValueError(tr("This plot needs a square matrix of probabilities from 0 to 1."))
    np.fill_diagonal(values, np.nan)
    ax = style.canvas(ax, title, _size(table))
    _grid(ax, values, ScalarMappable(Normalize(0, 1), style.DIVERGING), 3)
    _label(ax, table)
    ax.set(ylabel=variable(names[0]), xlabel=variable(names[1]))
    return ax


@with_fonts
def decomposition(
    table: Any,
    *,
    decimals: int | None = None,
    limit: float | None = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """A two-way table = constant + row effects + column effects + interaction.

    The three effects share one colour scale, whose end `limit` fixes.
    """
    table = table_of(table, 2)
    terms, (down, across) = decompose(table), table.shape
    parts = [terms[()], terms[(0,)].values[:, None], terms[(1,)].values, terms[(0, 1)].values]
    constant, *effects = (np.broadcast_to(part, table.shape) for part in parts)
    # Rounding error must not be painted as an effect.
    limit = limit or max(np.abs(effects).max(), 1e-9 * abs(table.values).max()) or 1
    signed, mean = _scale(np.array([-1]), limit), constant[0, 0]
    reach = max(abs(table.values - mean).max(), limit)
    whole = ScalarMappable(Normalize(mean - 1.4 * reach, mean + 4 * reach), "Greys")
    if decimals is None:
        decimals = min(decimals_for([table.values, constant, *effects]) + 1, decimals_for(effects))
        decimals = max(decimals, decimals_for([table.values, constant]))

    ax = style.canvas(ax, None, _size(table, blocks=5))
    step = across + GAP * max(1, across / 3)
    ax.set(xlim=(0, 4 * step + across), ylim=(down, 0))
    width, height = style.room(ax)
    cell = (1.1 * width / (4 * step + across), height / down)
    blocks = [(table.values, whole), (constant, whole), *((each, signed) for each in effects)]
    font = _font_size(np.array([values for values, _ in blocks]), decimals, cell)
    headings = [
        tr("table"),
        tr("constant") + ("" if font else f" {number(mean, decimals)}"),
        *(tr("effect of {name}", name=i18n.title(name)) for name in table.variables),
        tr("interaction"),
    ]
    headings = [plain(heading, int(step * cell[0] / 5.6)) for heading in headings]
    tallest = max(heading.count("\n") + 1 for heading in headings)
    for i, ((values, scale), text) in enumerate(zip(blocks, headings, strict=True)):
        _cells(ax, values, scale, decimals, font, left=i * step)
        at = (i * step + across / 2, 0)
        ax.annotate(text, at, (0, 4), textcoords="offset points", ha="center", size=style.SMALL)
        if i:
            sign = "=" if i == 1 else "+"
            ax.text(i * step - (step - across) / 2, down / 2, sign, ha="center", va="center")
    if not font:
        ax.figure.colorbar(signed, ax=ax, pad=0.02)
    _label_rows(ax, table)
    style.level_ticks(ax, np.arange(across) + 0.5, table.levels[1], cell[0])
    ax.set_xlabel(variable(table.variables[1]), x=across / 2 / (4 * step + across))
    if title:
        style.canvas(ax, title)
        ax.set_title(ax.get_title(), fontsize=11, pad=14 + 11 * tallest)
    return ax


def _size(table: Table, blocks: int = 1) -> tuple[float, float]:
    """A figure in which the cells keep their size however long the labels are."""
    down, across = np.atleast_2d(table.values).shape
    beside, below = (max(columns(str(x)) for x in table.levels[i]) for i in (0, -1))
    cell = np.clip(0.075 * below, 0.75, 1.15) if blocks == 1 else 0.66
    width = 1.2 + 0.075 * min(beside, 20) + blocks * across * cell
    height = 1.2 + 0.03 * min(below, 30) + down * (0.42 if beside <= 20 else 0.6)
    return min(width, 11.5), min(height, 8 if blocks == 1 else 5)


def _scale(values: np.ndarray, limit: float | None) -> ScalarMappable:
    finite = values[np.isfinite(values)]
    if limit is not None and not 0 < limit < np.inf:
        raise ValueError(tr("limit must be a number above 0."))
    high = limit or max(abs(finite).max(initial=0), 1e-12)
    low = finite.min(initial=high)
    if low < 0:
        return ScalarMappable(Normalize(-high, high), style.DIVERGING)
    # Counted from 0, means near 30 or 5,000 would all be one colour.
    crowded = limit is None and 0.5 * high < low < (1 - 1e-9) * high
    return ScalarMappable(Normalize(low if crowded else 0, high), style.SEQUENTIAL)


def _font_size(values: np.ndarray, decimals: int, cell: tuple[float, float]) -> float:
    """The size at which every number fits its cell, or 0 if that is too small to read."""
    finite = values[np.isfinite(values)]
    ends = [finite.min(initial=0), finite.max(initial=0)]
    widest = max(points(number(x, decimals), 1) for x in ends)
    size = min(10, 0.88 * cell[0] / widest, 0.75 * cell[1])
    return size if size >= 6 else 0


def _grid(ax: Axes, values: np.ndarray, scale: ScalarMappable, decimals: int | None) -> None:
    decimals = decimals_for(values) if decimals is None else decimals
    (down, across), (width, height) = values.shape, style.room(ax)
    font = _font_size(values, decimals, (width / across, height / down))
    _cells(ax, values, scale, decimals, font)
    ax.set(xlim=(0, across), ylim=(down, 0))
    if not font:
        ax.figure.colorbar(scale, ax=ax)


def _cells(
    ax: Axes, values: np.ndarray, scale: ScalarMappable, decimals: int, font: float, left: float = 0
) -> None:
    down, across = values.shape
    edges = left + np.arange(across + 1), np.arange(down + 1)
    border = {"edgecolor": "white", "linewidth": 1} if font else {}
    ax.pcolormesh(*edges, values, cmap=scale.cmap, norm=scale.norm, **border)  # type: ignore[arg-type]
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    for (j, k), value in np.ndenumerate(values) if font else ():
        ink = style.INK if np.isfinite(value) else style.GREY
        look: dict[str, Any] = {"ha": "center", "va": "center_baseline", "in_layout": False}
        ax.text(left + k + 0.5, j + 0.5, number(value, decimals), size=font, color=ink, **look)


def _label(ax: Axes, table: Table) -> None:
    across = table.shape[-1]
    style.level_ticks(ax, np.arange(across) + 0.5, table.levels[-1], style.room(ax)[0] / across)
    ax.set_xlabel(variable(table.variables[-1]))
    if table.ndim == 2:
        _label_rows(ax, table)
    else:
        ax.set_yticks([])


def _label_rows(ax: Axes, table: Table) -> None:
    each = style.room(ax)[1] / len(table)
    every = int(np.ceil(style.SMALL / each))
    labels = [plain(level, 20 if each > 24 else 40) for level in table.levels[0][::every]]
    ax.set_yticks(np.arange(0, len(table), every) + 0.5, labels)
    ax.set_ylabel(variable(table.variables[0], 24))
