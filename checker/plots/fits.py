"""How a log-linear fit is reached, and how its G² is judged."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from checker.i18n import tr
from checker.models import LogLinearFit, Model, Table, ipf_steps
from checker.models.draws import finite_draws, finite_threshold, whole_number
from checker.models.tables.goodness import chi2_tail
from checker.plots import style
from checker.plots.fonts import with_fonts
from checker.plots.labels import chance, plain, written

FLOOR = 1e-12


@with_fonts
def ipf_convergence(
    source: Any, *models: Any, cycles: int = 8, ax: Axes | None = None, title: str | None = None
) -> Axes:
    """The largest gap between a fitted and an observed margin, step by step, on a log axis.

    `source` is a table followed by models, a fit, the result of `models.ipf_steps`, a list of your
    own gaps (one a cycle), or a dict of such lists.
    """
    if isinstance(source, LogLinearFit):
        source, models = source.observed, models or (source.model,)
    if models:
        names = Table.of(source).variables
        source = {Model(each, names): ipf_steps(source, each, cycles) for each in models}
    runs = source if isinstance(source, Mapping) else {"": source}
    courses = [_course(steps) for steps in runs.values()]
    ax = style.canvas(ax, title)
    entries: list[tuple[Any, str]] = []
    for i, (name, (at, gaps)) in enumerate(zip(runs, courses, strict=True)):
        look = style.line(i) | (style.marker(i) if len(at) <= 80 else {})
        (drawn,) = ax.plot(at, gaps.clip(min=FLOOR), **look, markersize=4)
        entries.append((drawn, written(name, 24)))
    ax.set_yscale("log")
    ax.minorticks_off()
    if any(gaps.min() <= FLOOR for _, gaps in courses):
        floor = ax.axhspan(FLOOR / 4, FLOOR * 4, color=style.FAINT, zorder=0)
        entries.append((floor, plain(tr("0, but for rounding"), 14)))
    ax.set(xlabel=tr("cycles completed"), ylabel=tr("largest gap in a margin"), xlim=(0, None))
    ax.locator_params(axis="x", integer=True)
    ax.grid(color=style.FAINT)
    if labelled := [entry for entry in entries if entry[1]]:
        style.legend(ax, labelled)
    return ax


def _course(steps: Any) -> tuple[np.ndarray, np.ndarray]:
    try:
        gaps = np.array([getattr(step, "gap", step) for step in steps], dtype=float)
    except (TypeError, ValueError):
        gaps = np.empty(0)
    if gaps.ndim != 1 or not gaps.size or not (np.isfinite(gaps) & (gaps >= 0)).all():
        raise ValueError(tr("Give a table and a model, a fit, IPF's steps, or a list of gaps."))
    a_cycle = sum(getattr(step, "cycle", 0) == 1 for step in steps) or 1
    return np.arange(1, len(gaps) + 1) / a_cycle, gaps


@with_fonts
def chi_square(
    df: Any,
    observed: float | None = None,
    replicates: Any = None,
    *,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """The χ² density with its 5% point, and the tail beyond the `observed` statistic.

    A fit or a comparison may stand for `df` and `observed`. `replicates`, a bootstrap or an array
    of simulated statistics, is drawn as a histogram behind the curve.
    """
    from scipy.special import chdtri, gammaln

    if hasattr(df, "df"):
        df, observed = df.df, df.g2 if observed is None else observed
    df = whole_number("df", df, 1)
    observed = getattr(replicates, "g2", None) if observed is None else finite_threshold(observed)
    if replicates is not None:
        replicates = finite_draws(getattr(replicates, "replicates", replicates))
    critical, end = chdtri(df, 0.05), chdtri(df, 0.001)
    start = chdtri(df, 0.9999) if df > 30 else 0
    end = end if replicates is None else max(end, np.quantile(replicates, 0.995))
    if observed is not None and observed < 2.5 * end:
        start, end = max(0, min(start, 0.95 * observed)), max(end, 1.08 * observed)

    def density(x: np.ndarray) -> np.ndarray:
        x = np.maximum(x, 1e-9)
        return np.exp((df / 2 - 1) * np.log(x / 2) - x / 2 - gammaln(df / 2)) / 2

    ax = style.canvas(ax, title, (6.8, 3.4))
    grid = np.linspace(start, end, 500)
    (curve,) = ax.plot(grid, density(grid), color=style.BLUE)
    entries: list[tuple[Any, str]] = [(curve, f"χ², df = {df}")]
    top = density(np.array(max(df - 2, 0.25)))  # at 1 df the density has no maximum
    if replicates is not None:
        counts, edges = np.histogram(replicates, 50, (start, end))
        heights = counts / len(replicates) / np.diff(edges)
        bars = ax.stairs(heights, edges, fill=True, color="#d3d3d3", zorder=0)
        entries.append((bars, tr("{n:,} simulated tables", n=len(replicates))))
        top = max(top, heights.max())
    cut = ax.axvline(critical, color=style.GREY, linestyle="--", linewidth=1)
    entries.append((cut, tr("5% point: {value:.2f}", value=critical)))
    if observed is not None:
        tail = np.linspace(min(max(observed, start), end), end, 500)
        ax.fill_between(tail, density(tail), color=style.ORANGE, alpha=0.3, linewidth=0)
        if observed <= end:
            seen = ax.axvline(observed, color=style.ORANGE)
        else:
            (seen,) = ax.plot(end, top / 20, ">", color=style.ORANGE, markersize=9, clip_on=False)
        p = chance(chi2_tail(max(observed, 0), df))
        entries.append((seen, tr("observed: {value:.2f}", value=observed) + f"\np {p} (χ²)"))
    ax.set(xlim=(start, end), ylim=(0, 1.1 * top), xlabel=tr("statistic"), ylabel=tr("density"))
    style.legend(ax, entries)
    return ax
