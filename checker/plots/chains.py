"""Trace plots: the draws of each chain in the order in which they came."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from checker.i18n import tr
from checker.models import LogLinearPosterior, TwoFactorPosterior
from checker.models.draws import finite_draws, whole_number
from checker.plots import style
from checker.plots.fonts import with_fonts
from checker.plots.inputs import named_draws
from checker.plots.labels import written

MAX_POINTS = 2000
MAX_PANELS = 12
MAX_CHAINS = 20
SHOWN_CHAINS = 5  # of a posterior that has more than MAX_CHAINS


@with_fonts
def traces(
    draws: Any,
    of: Any = None,
    *,
    chains: int = 1,
    first: int | None = 500,
    burn_in: int = 0,
    ax: Any = None,
    title: str | None = None,
) -> Any:
    """The `first` draws (None for all) of each chain, in a panel for each quantity.

    `draws` is a posterior, an array with a row for each chain, `chains` chains end to end, or a
    dict of such arrays. `burn_in` shades the start. Several panels take and return several Axes.
    Of a posterior, `of` is μ and σ_e by default, or a log-linear model's last term.
    """
    if isinstance(draws, TwoFactorPosterior):
        named = _first_chains(draws, ("mu", "sigma_e") if of is None else of)
    elif isinstance(draws, LogLinearPosterior):
        named = _first_chains(draws, draws.model.terms[-1] if of is None else of)
    else:
        given = draws if isinstance(draws, Mapping) else {"": draws}
        named = [(written(name, 20), _chains(x, chains)) for name, x in given.items()]
    first = None if first is None else whole_number("first", first, 2)
    if not 0 < len(named) <= MAX_PANELS or (ax is not None and np.size(ax) != len(named)):
        raise ValueError(
            tr(
                "traces needs one Axes for each quantity, and 1 to {limit} quantities, not {n}. "
                "Choose them with of=.",
                limit=MAX_PANELS,
                n=len(named),
            )
        )
    if ax is None:
        ax = style.new_figure((6.8, 1.2 + 1.5 * len(named))).subplots(len(named), sharex=True)
    panels = np.ravel(ax)
    for panel, (label, rows) in zip(panels, named, strict=True):
        style.canvas(panel, title if panel is panels[0] else None).set_ylabel(label)
        entries = _draw(panel, rows[:, :first], burn_in)
    total = max(rows.shape[1] for _, rows in named)
    cut = first is not None and first < total
    panels[-1].set_xlabel(
        tr("draw (the first {n:,} of {total:,})", n=first, total=total) if cut else tr("draw")
    )
    if len(entries) > 1:
        style.legend(panels[0], entries)
    return panels[0] if len(panels) == 1 else panels


def _first_chains(post: Any, of: Any) -> list[tuple[str, np.ndarray]]:
    shown = post.chains if post.chains <= MAX_CHAINS else SHOWN_CHAINS
    return [(label, x.reshape(post.chains, -1)[:shown]) for label, x in named_draws(post, of)]


def _chains(draws: Any, chains: int) -> np.ndarray:
    try:
        rows = np.asarray(draws, dtype=float)
        rows = rows.reshape(chains, -1) if rows.ndim == 1 else rows
    except (TypeError, ValueError):
        rows = np.empty(())
    if rows.ndim != 2 or len(rows) > MAX_CHAINS:
        raise ValueError(
            tr("Give 1 to {limit} chains of equal length, one in each row.", limit=MAX_CHAINS)
        )
    finite_draws(rows.ravel())
    return rows


def _draw(ax: Axes, rows: np.ndarray, burn_in: int) -> list[tuple[Any, str]]:
    entries: list[tuple[Any, str]] = []
    few = rows.shape[1] <= 60
    for i, row in enumerate(rows):
        at = _visible(row)
        look = style.line(i) | style.marker(i) if few else {"color": style.colour(i), "alpha": 0.75}
        (drawn,) = ax.plot(at + 1, row[at], **look, linewidth=1.1 if few else 0.6, markersize=3)
        entries.append((drawn, tr("chain {n}", n=i + 1)))
    if burn_in:
        shade = ax.axvspan(0, min(burn_in, rows.shape[1]) + 0.5, color=style.FAINT, zorder=0)
        entries.append((shade, tr("burn-in")))
    ax.margins(x=0.01)
    ax.locator_params(axis="x", integer=True)
    return entries


def _visible(row: np.ndarray) -> np.ndarray:
    """The positions to draw. Of many draws on one pixel, only the lowest and highest show."""
    if len(row) <= MAX_POINTS:
        return np.arange(len(row))
    size = -(-len(row) // (MAX_POINTS // 4))
    blocks = np.pad(row, (0, -len(row) % size), "edge").reshape(-1, size)
    starts = np.arange(len(blocks)) * size
    return np.unique([starts + blocks.argmin(axis=1), starts + blocks.argmax(axis=1)])
