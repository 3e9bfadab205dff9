"""The distribution of posterior draws: densities, and the probability of exceeding a threshold."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from checker.i18n import tr
from checker.models import exceedance
from checker.models.draws import finite_threshold
from checker.plots import style
from checker.plots.fonts import with_fonts
from checker.plots.inputs import named_draws
from checker.plots.labels import chance, short, written

BINS = 512


@with_fonts
def densities(
    draws: Any,
    of: Any = None,
    *,
    threshold: float | None = None,
    exact: Any = None,
    log: bool = False,
    xlabel: str | None = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """Smoothed densities of draws, a dict of draws, or the effects `of` a posterior.

    `threshold` shades the part above it and states its probability. `exact` adds a curve: a density
    function, a distribution such as `post.exact().mu`, or a list or dict of them.
    """
    named = named_draws(draws, of)
    c = None if threshold is None else finite_threshold(threshold)
    if log:
        require_positive([x.min() for _, x in named] + ([] if c is None else [c]))
    curves = [_smooth(np.log(x) if log else x) for _, x in named]
    ax = style.canvas(ax, title, (6.4, 3.4))
    entries: list[tuple[Any, str]] = []
    for i, ((label, x), (grid, height)) in enumerate(zip(named, curves, strict=True)):
        grid = np.exp(grid) if log else grid
        if len(grid) == 1:
            drawn = ax.axvline(grid[0], **style.line(i))
        else:
            (drawn,) = ax.plot(grid, height, **style.line(i))
        shaded, alpha = grid, 0.1
        if c is not None:
            shaded, alpha = grid.clip(min=c), 0.3
            stated = _stated(x, c)
            label = f"{label}\n{stated}" if len(named) > 1 else stated
        fill = np.interp(shaded, grid, height)
        ax.fill_between(shaded, fill, color=style.colour(i), alpha=alpha, linewidth=0)
        entries.append((drawn, label))
    if c is not None:
        ax.axvline(c, color=style.GREY, linewidth=1)
    if log:
        shown = [grid for grid, _ in curves] + ([] if c is None else [np.log([c])])
        style.ratio_axis(ax, *np.exp(style.padded(np.concatenate(shown))))
    if exact is not None:
        entries = [(drawn, label or tr("draws")) for drawn, label in entries]
        entries.append((_exact_curves(ax, exact, log), tr("exact")))
    if xlabel is not None or len(named) == 1:
        ax.set_xlabel(named[0][0] if xlabel is None else written(xlabel))
    if len(entries) > 1 or c is not None:
        style.legend(ax, entries)
    ax.set_ylabel(tr("density of the logarithm") if log else tr("density"))
    ax.set_ylim(bottom=0)
    if not log:
        ax.locator_params(axis="x", nbins=7)
    return ax


@with_fonts
def exceedance_curve(
    draws: Any,
    of: Any = None,
    *,
    thresholds: ArrayLike | None = None,
    mark: ArrayLike | None = None,
    xlabel: str | None = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """P(x > c) against c, for draws or a dict of draws. `mark` picks out one c, or several."""
    named = named_draws(draws, of)
    marks = [] if mark is None else [finite_threshold(c) for c in np.ravel(mark)]
    if thresholds is None:
        ends = [*marks, *(end for _, x in named for end in _bulk(x)[:2])]
        thresholds = np.linspace(min(ends), max(ends), 301)
    grid = np.sort(np.append(thresholds, marks))
    curves = [exceedance(x, grid) for _, x in named]
    ax = style.canvas(ax, title, (6.4, 3.4))
    entries = []
    for i, ((label, x), curve) in enumerate(zip(named, curves, strict=True)):
        (drawn,) = ax.plot(grid, curve.to_numpy(), **style.line(i))
        found = [(x > c).mean() for c in marks]
        ax.plot(marks, found, **style.marker(i), linestyle="none")
        entries.append((drawn, "\n".join([label, *(_stated(x, c) for c in marks)]).strip()))
    for c in marks:
        ax.axvline(c, color=style.GREY, linewidth=0.8, zorder=1)
    ax.set_xlabel(tr("threshold c") if xlabel is None else written(xlabel))
    ax.set(ylabel=tr("probability of exceeding c"), ylim=(-0.03, 1.03))
    ax.grid(color=style.FAINT)
    if any(label for _, label in entries):
        style.legend(ax, entries)
    return ax


def require_positive(values: ArrayLike) -> None:
    if (np.asarray(values) <= 0).any():
        raise ValueError(tr("A logarithmic axis needs values above 0."))


def _stated(x: np.ndarray, c: float) -> str:
    return f"P(> {short(c)}) {chance((x > c).mean())}"


def _bulk(x: np.ndarray) -> tuple[float, float, float]:
    """The range worth drawing, which a heavy tail does not stretch, and the interquartile range."""
    low, first, third, high = np.quantile(x, [0.0002, 0.25, 0.75, 0.9998])
    reach = 8 * (third - first) or np.inf
    return max(low, first - reach), min(high, third + reach), third - first


def _smooth(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A kernel density estimate from a fine histogram, so that its cost is that of counting."""
    low, high, quartiles = _bulk(x)
    if high - low <= 4 * BINS * np.spacing(abs(high)):
        return np.array([low]), np.zeros(1)
    counts, edges = np.histogram(x, BINS, (low, high))
    step = edges[1] - edges[0]
    bandwidth = 1.06 * min(x.std(), quartiles / 1.34 or np.inf) * len(x) ** -0.2
    width = np.clip(bandwidth / step, 1, BINS / 4)
    reach = int(4 * width)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / width) ** 2)
    # Mirroring the ends keeps the density right at a bound, such as 0 for σ or 1 for η².
    smooth = np.convolve(np.pad(counts, reach, "symmetric"), kernel / kernel.sum(), "valid")
    return edges[:-1] + step / 2, smooth / (len(x) * step)


def _exact_curves(ax: Axes, exact: Any, log: bool) -> Any:
    exact = list(exact.values()) if isinstance(exact, Mapping) else exact
    low, high = ax.dataLim.intervalx
    grid = np.geomspace(low, high, 400) if log else np.linspace(low, high, 400)
    for each in exact if isinstance(exact, list | tuple) else [exact]:
        density: Any = getattr(each, "density", None) or getattr(each, "pdf", each)
        height = density(grid) * (grid if log else 1)
        (drawn,) = ax.plot(grid, height, color=style.INK, linewidth=1.2, linestyle=(0, (2, 2)))
    return drawn
