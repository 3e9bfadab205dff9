"""A model's graph: a node for each variable, and a line for each pair that shares a term."""

from itertools import combinations, permutations
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, Polygon

from checker.i18n import tr
from checker.models import LogLinearFit, Model
from checker.models.notation import format_term, parse_term
from checker.plots import style
from checker.plots.fonts import with_fonts
from checker.plots.labels import plain, variable

MAX_SEARCHED = 7  # nodes, past which their order is left as it is


@with_fonts
def model_graph(
    model: Any,
    variables: Any = None,
    *,
    given: Any = "",
    removed: Any = "",
    cliques: bool = False,
    order: Any = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """The graph of a model, its text or a fit. `variables` names A, B, C, ...; a table will do.

    Nodes in `given` are shaded and those `removed` are hollow; the lines of both fade. The nodes
    stand in a ring, in the `order` given or else in the first one with the fewest crossings.
    """
    model = model.model if isinstance(model, LogLinearFit) else model
    model = Model(model, getattr(variables, "variables", variables))
    names = model.variables
    nodes = sorted({axis for term in model.generators for axis in term})
    edges = [tuple(map(names.index, edge)) for edge in model.edges]
    held, gone, first = (parse_term(each or "", names) for each in (given, removed, order))
    if absent := {*held, *gone, *first} - set(nodes):
        raise ValueError(
            tr("{variable} is not in {model}.", variable=names[min(absent)], model=model)
        )
    if not nodes:
        raise ValueError(tr("There is nothing to plot."))
    ring = [*first, *(n for n in nodes if n not in first)] if first else _untangled(nodes, edges)
    at = dict(zip(ring, _ring(len(ring)), strict=True))
    radius = min(0.24, 1.9 / len(ring))

    side = 2.8 if len(nodes) <= 4 else 3.8
    ax = style.canvas(ax, str(model) if title is None else title, (side + 1.4, side))
    for i, clique in enumerate(model.cliques if cliques else ()):
        outline = _around(
            np.array([at[names.index(n)] for n in clique]), radius * (1.3 + i % 3 / 6)
        )
        fill = (style.colour(i), 0.14)
        ax.add_patch(Polygon(outline, facecolor=fill, **_edge(i), linewidth=1, zorder=1))
    for edge in edges:
        cut = set(edge) & {*held, *gone}
        look = {"color": "#aaaaaa", "linestyle": ":"} if cut else {"color": style.INK}
        ax.plot(*np.transpose([at[node] for node in edge]), **look, linewidth=1.8, zorder=2)  # type: ignore[arg-type]
    for node, place in at.items():
        _node(
            ax, place, radius, format_term((node,), names), names[node], node in held, node in gone
        )
    places = np.array(list(at.values()))
    low, high = places.min(axis=0) - 0.72, places.max(axis=0) + 0.72
    ax.set(xlim=(min(low[0], -1.4), max(high[0], 1.4)), ylim=(low[1], high[1]), aspect="equal")
    ax.set_axis_off()
    return ax


def _edge(index: int) -> dict[str, Any]:
    return {"edgecolor": style.colour(index), "linestyle": style.line(index)["linestyle"]}


def _ring(count: int) -> np.ndarray:
    """Places round the unit circle, clockwise from the top left, with a level side on top."""
    angles = np.pi / 2 + np.pi / count - 2 * np.pi * np.arange(count) / count
    return np.column_stack([np.cos(angles), np.sin(angles)]) * (count > 1)


def _untangled(nodes: list[int], edges: list[tuple[int, ...]]) -> list[int]:
    if len(nodes) > MAX_SEARCHED:
        return nodes

    def crossings(ring: list[int]) -> int:
        chords = sorted(sorted(map(ring.index, edge)) for edge in edges)
        return sum(a < c < b < d for (a, b), (c, d) in combinations(chords, 2))

    return min(([nodes[0], *rest] for rest in permutations(nodes[1:])), key=crossings)


def _around(places: np.ndarray, distance: float) -> np.ndarray:
    """The outline that keeps `distance` from the convex hull of `places`."""
    directions = _ring(180)
    return places[(directions @ places.T).argmax(axis=1)] + distance * directions


def _node(
    ax: Axes, place: np.ndarray, radius: float, letter: str, name: str, held: bool, gone: bool
) -> None:
    x, y = place
    fill, ink = ("#555555", "white") if held else ("white", "#999999" if gone else style.INK)
    edge = {"edgecolor": "#999999", "linestyle": "--"} if gone else {"edgecolor": style.INK}
    ax.add_patch(Circle((x, y), radius, facecolor=fill, **edge, linewidth=1.4, zorder=3))
    size = float(np.clip(min(style.room(ax)) * radius / 2.8, 7, 13))
    if len(letter) == 1:
        ax.text(x, y, plain(letter), ha="center", va="center_baseline", color=ink, size=size)
    if name != letter or len(letter) > 1:
        # Outside the ring: above or below, except at its sides.
        beside = abs(x) > 0.9 and abs(y) > 1e-9
        up = 1 if y > 1e-9 else -1
        dx, dy = (np.sign(x), 0) if beside else (0, up)
        ax.text(
            x + 1.85 * radius * dx,
            y + 1.85 * radius * dy,
            variable(name, 16),
            ha=("center", "left", "right")[int(dx)],
            va=("center", "bottom", "top")[dy],
            size=style.SMALL,
        )
