"""The 2×2 tables inside a larger table, and the words that say what they compare."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from checker.i18n import title, tr
from checker.models.display import Report
from checker.models.notation import parse_term
from checker.models.table import Table, find_level
from checker.models.tables.counts import as_counts

SUMMED = "(summed over)"


def fourfold(table: Any, row: Any, column: Any, given: Any, rows: Any, columns: Any) -> Table:
    """Two levels of `row` by two of `column` by the levels of `given`, summed over the rest."""
    counts = as_counts(table)
    return summed(counts, corners(counts, row, column, given, rows, columns))


def corners(table: Table, row: Any, column: Any, given: Any, rows: Any, columns: Any) -> Table:
    """`fourfold` before it is summed: along a last axis, the flat positions of each sum's cells."""
    strata = parse_term(given, table.variables)
    named = [None if key is None else table.axis(key) for key in (row, column)]
    spare = (axis for axis in range(table.ndim) if axis not in (*named, *strata))
    pair = [next(spare, -1) if axis is None else axis for axis in named]
    if -1 in pair or len({*pair, *strata}) < 2 + len(strata):
        raise ValueError(
            tr("An odds ratio needs two different variables, apart from those held fixed.")
        )
    kept = table.margin(*pair, *strata)
    first, second = _two_levels(kept, 0, rows, "rows"), _two_levels(kept, 1, columns, "columns")
    levels: list[Any] = [[kept.levels[0][i] for i in first], [kept.levels[1][j] for j in second]]
    positions = np.arange(table.size).reshape(table.shape)
    positions = np.moveaxis(positions, [*pair, *strata], range(kept.ndim)).reshape(*kept.shape, -1)
    levels += [*kept.levels[2:], range(positions.shape[-1])]
    return Table(positions[np.ix_(first, second)], [*kept.variables, SUMMED], levels)


def summed(table: Table, cells: Table) -> Table:
    """The values of `table` in each of these `corners`, added up."""
    sums = table.ravel()[cells.values].sum(axis=-1, dtype=float)
    result = cells.like(sums, range(sums.ndim))
    result.estimated = table.estimated
    return result


def is_observed(counts: Table) -> bool:
    """False for fitted counts. A bare array shows that it was fitted by its fractions."""
    return not counts.estimated and np.allclose(counts, np.rint(counts.values), 0, 1e-8)


def not_observed() -> str:
    return tr(
        "These counts are fitted or weighted, and an interval or a test needs observed ones. For a "
        "model's own interval, use fit.odds_ratio(...); to add 0.5 to each cell, correction=0.5."
    )


def _two_levels(table: Table, axis: int, chosen: Any, argument: str) -> list[int]:
    variable, levels = table.variables[axis], table.levels[axis]
    chosen = levels if chosen is None else chosen
    positions = [find_level(variable, levels, level) for level in chosen] if np.ndim(chosen) else []
    if len(positions) != 2 or positions[0] == positions[1]:
        raise ValueError(
            tr(
                "An odds ratio compares two levels of {variable}. Choose them from {known} with "
                "{argument}=(first, second).",
                variable=variable,
                known=", ".join(map(str, levels)),
                argument=argument,
            )
        )
    return positions


def tail_area(level: float) -> float:
    """The probability that an interval at this level leaves out on each side."""
    if not 0 < level < 1:
        raise ValueError(tr("{name} must lie between 0 and 1.", name="level"))
    return (1 - level) / 2


def wald_interval(estimate: Any, log_se: Any, level: float) -> tuple[np.ndarray, np.ndarray]:
    """exp(log estimate ± z × se). An infinite standard error gives (0, ∞)."""
    from scipy.special import ndtri

    known = np.isfinite(log_se)
    with np.errstate(over="ignore"):
        factor = np.exp(-ndtri(tail_area(level)) * np.where(known, log_se, 0))
    return np.where(known, estimate / factor, 0), np.where(known, estimate * factor, np.inf)


def undefined() -> ValueError:
    return ValueError(tr("The odds ratio is 0/0, because a whole row or column is empty."))


@dataclass(frozen=True, repr=False, eq=False)
class FourfoldReport(Report):
    """A result about `counts`: a 2×2 table, or one for each stratum along its further axes."""

    counts: Table

    @property
    def has_interval(self) -> bool:
        return is_observed(self.counts)

    def _require_interval(self) -> None:
        if not self.has_interval:
            raise ValueError(not_observed())

    @property
    def comparison(self) -> str:
        """Which levels the odds ratio compares, in words."""
        (top, bottom), (left, right) = self.counts.levels[:2]
        return tr(
            "The odds of {column} = {left} rather than {right}, for {row} = {top} over those for "
            "{row} = {bottom}.",
            row=title(self.counts.variables[0]),
            column=title(self.counts.variables[1]),
            top=top,
            bottom=bottom,
            left=left,
            right=right,
        )

    @property
    def _pair(self) -> str:
        return " × ".join(map(title, self.counts.variables[:2]))

    def _notes(self) -> list[str]:
        return [self.comparison] if self.has_interval else [self.comparison, not_observed()]
