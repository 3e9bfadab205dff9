"""The forest plot: an estimate and its interval on each row."""

from collections.abc import Mapping, Sequence
from itertools import product
from statistics import NormalDist
from typing import Any, Literal, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from checker import i18n
from checker.i18n import tr
from checker.models import LogLinearFit, Table, TablePosterior, TwoFactorPosterior
from checker.models.draws import finite_threshold
from checker.models.notation import format_term
from checker.models.tables.fourfold import FourfoldReport, tail_area
from checker.models.tables.model_odds import ModelOddsRatio
from checker.plots import style
from checker.plots.distributions import require_positive
from checker.plots.fonts import with_fonts
from checker.plots.inputs import MAX_QUANTITIES, effect_names, named_draws, term_of
from checker.plots.labels import decimals_for, joined, number, plain, written


class Row(NamedTuple):
    label: str
    estimate: float
    low: float
    high: float
    group: int = 0


@with_fonts
def forest(
    source: Any,
    of: Any = None,
    *,
    level: float = 0.95,
    reference: float | Literal["auto"] | None = "auto",
    log: bool = False,
    xlabel: str | None = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """Estimates with `level` intervals, from draws, a posterior, a fit's λ or odds ratios.

    `of` picks effects ("a", "b", "ab", "cells") or terms ("AB"), one or a list. The reference line
    is at 0, or at 1 on a log axis; left to itself, it is dropped when far from every interval.
    """
    tail = tail_area(level)
    if ratios := _odds_ratios(source):
        log, what = True, tr("odds ratio")
        rows = [row for i, each in enumerate(ratios) for row in _ratio_rows(*each, level, i)]
    elif isinstance(source, LogLinearFit):
        terms = source.model.generators if of is None else _terms(source.observed, of)
        what = "λ"
        rows = [row for i, t in enumerate(terms) for row in _lambda_rows(source, t, tail, i)]
        rows = _under_terms(rows, terms, source.observed)
    elif isinstance(source, TablePosterior):
        what, terms = tr("median") if log else "EAP", _terms(source.counts, of)
        rows = [row for i, t in enumerate(terms) for row in _draw_rows(source, t, tail, log, i)]
        rows = _under_terms(rows, terms, source.counts)
    else:
        what = tr("median") if log else "EAP"
        groups = effect_names(of) if isinstance(source, TwoFactorPosterior) else [of]
        rows = [row for i, g in enumerate(groups) for row in _draw_rows(source, g, tail, log, i)]
    if not 0 < len(rows) <= MAX_QUANTITIES:
        raise ValueError(
            tr("A forest plot has 1 to {limit} rows, not {n}.", limit=MAX_QUANTITIES, n=len(rows))
        )
    figures = np.array([row[1:4] for row in rows])
    line = _reference(reference, figures, log)
    left, right = _limits(figures, line, log)

    lines = len(rows) * max(row.label.count("\n") * 0.6 + 1 for row in rows)
    ax = style.canvas(ax, title, (6.4, min(1.0 + 0.3 * lines, max(12, 0.15 * lines))))
    if log:
        style.ratio_axis(ax, left, right)
    ax.set(xlim=(left, right), ylim=(len(rows) - 0.4, -0.6))
    if line is not None:
        ax.axvline(line, color=style.GREY, linewidth=1, linestyle="--")
    _draw(ax, figures, np.array([row.group for row in rows]))
    _label_rows(ax, rows, figures, log)
    default = tr("{name} with {level:g}% interval", name=what, level=100 * level)
    ax.set_xlabel(default if xlabel is None else written(xlabel))
    compared = {result.comparison for _, result in ratios}
    if xlabel is None and len(compared) == 1:
        note = plain(compared.pop(), int(style.room(ax)[0] / 5.5), max_lines=8)
        ax.set_xlabel(f"{default}\n{note}", fontsize=style.SMALL)
    return ax


def _odds_ratios(source: Any) -> list[tuple[str | None, Any]]:
    named: list[tuple[str | None, Any]]
    if isinstance(source, Mapping):
        named = [(str(name), result) for name, result in source.items()]
    else:
        named = [(None, each) for each in (source if isinstance(source, list) else [source])]
    return named if all(isinstance(result, FourfoldReport) for _, result in named) else []


def _ratio_rows(name: str | None, result: Any, level: float, group: int) -> list[Row]:
    estimate, strata = result.estimate, result.counts.variables[2:]
    if isinstance(estimate, Table):
        labels = [
            plain(joined(f"{i18n.title(v)} = {x}" for v, x in zip(strata, levels, strict=True)), 32)
            for levels in product(*estimate.levels)
        ]
    elif name is not None:
        labels = [written(name, 32)]
    elif isinstance(result, ModelOddsRatio):
        labels = [plain(str(result.model), 32)]
    else:
        labels = ["Mantel-Haenszel" if strata else tr("all together")]
    figures = np.reshape([np.ravel(x) for x in (estimate, *result.interval(level))], (3, -1)).T
    return [
        Row(text, x, low, high, group) for text, (x, low, high) in zip(labels, figures, strict=True)
    ]


def _terms(table: Table, of: Any) -> Sequence[tuple[int, ...]]:
    return [term_of(table, each) for each in (of if isinstance(of, list) else [of])]


def _under_terms(rows: list[Row], terms: Sequence[tuple[int, ...]], table: Table) -> list[Row]:
    """Several terms can have the same levels, such as "yes, yes", so each row names its term."""
    if len(terms) == 1:
        return rows
    names = [format_term(term, table.variables) for term in terms]
    return [row._replace(label=f"{plain(names[row.group], 32)}: {row.label}") for row in rows]


def _lambda_rows(fit: LogLinearFit, term: tuple[int, ...], tail: float, group: int) -> list[Row]:
    reach = -NormalDist().inv_cdf(tail) * np.ravel(fit.standard_errors[term])
    cells = product(*(fit.observed.levels[axis] for axis in term))
    return [
        Row(plain(joined(levels), 32), x, x - half, x + half, group)
        for levels, x, half in zip(cells, np.ravel(fit.lambdas[term]), reach, strict=True)
    ]


def _draw_rows(source: Any, of: Any, tail: float, log: bool, group: int) -> list[Row]:
    rows = []
    for label, x in named_draws(source, of):
        low, median, high = np.quantile(x, [tail, 0.5, 1 - tail])
        if log:
            require_positive(x.min())
        rows.append(Row(label, median if log else x.mean(), low, high, group))
    return rows


def _reference(given: Any, figures: np.ndarray, log: bool) -> float | None:
    if given is None:
        return None
    if given != "auto":
        if log:
            require_positive(finite_threshold(given))
        return finite_threshold(given)
    return 1 if log else 0 if abs(figures).min() <= 2 * np.ptp(figures) else None


def _limits(figures: np.ndarray, line: float | None, log: bool) -> np.ndarray:
    x = np.append(figures, [] if line is None else [line])
    x = np.log(x[x > 0]) if log else x
    x = x[np.isfinite(x)] if np.isfinite(x).any() else np.zeros(1)
    ends = style.padded(x)
    return np.exp(ends) if log else ends


def _draw(ax: Axes, figures: np.ndarray, groups: np.ndarray) -> None:
    left, right = ax.get_xlim()
    for group in np.unique(groups):
        (y,) = np.nonzero((groups == group) & ~np.isnan(figures[:, 0]))
        estimate, low, high = figures[y].T
        colour = style.colour(group)
        ax.hlines(y, low.clip(left, right), high.clip(left, right), color=colour, linewidth=1.8)
        inside = (left < estimate) & (estimate < right)
        ax.plot(estimate[inside], y[inside], **style.marker(group), linestyle="none")
        # An empty cell sends an interval to 0 or ∞.
        for edge, beyond, arrow in (left, low < left, "<"), (right, high > right, ">"):
            if beyond.any():
                ax.plot(np.full(beyond.sum(), edge), y[beyond], arrow, color=colour, clip_on=False)


def _label_rows(ax: Axes, rows: list[Row], figures: np.ndarray, log: bool) -> None:
    ax.set_yticks(range(len(rows)), [row.label for row in rows])
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    ax.grid(axis="x", color=style.FAINT)
    if style.room(ax)[0] < 260:
        return
    decimals = 2 if log else decimals_for(figures)
    for y, each in enumerate(figures):
        text = "  {} [{}, {}]".format(*(number(x, decimals) for x in each))
        text = tr("undefined") if np.isnan(each[0]) else text
        ax.text(1.01, y, text, transform=ax.get_yaxis_transform(), va="center", size=style.SMALL)
