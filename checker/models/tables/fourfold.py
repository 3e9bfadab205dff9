"""The 2×2 tables inside a larger table, and the words that say what they compare."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from checker.i18n import tr
from checker.models.display import Report
from checker.models.notation import parse_term
from checker.models.table import Table, find_level
from checker.models.tables.counts import as_counts


def fourfold(table: Any, row: Any, column: Any, given: Any, rows: Any, columns: Any) -> Table:
    """Two levels of `row` by two of `column` by the levels of `given`, summed over the rest."""
    counts = as_counts(table)
    strata = parse_term(given, counts.variables)
    named = [None if key is None else counts.axis(key) for key in (row, column)]
    spare = (axis for axis in range(counts.ndim) if axis not in (*named, *strata))
    pair = [next(spare, -1) if axis is None else axis for axis in named]
    if -1 in pair or len({*pair, *strata}) < 2 + len(strata):
        raise ValueError(
            tr("An odds ratio needs two different variables, apart from those held fixed.")
        )
    kept = counts.margin(*pair, *strata)
    first, second = _two_levels(kept, 0, rows, "rows"), _two_levels(kept, 1, columns, "columns")
    levels = [[kept.levels[0][i] for i in first], [kept.levels[1][j] for j in second]]
    values = kept.values[np.ix_(first, second)].astype(float)
    return Table(values, kept.variables, [*levels, *kept.levels[2:]])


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
    def comparison(self) -> str:
        """Which levels the odds ratio compares, in words."""
        (top, bottom), (left, right) = self.counts.levels[:2]
        return tr(
            "The odds of {column} = {left} rather than {right}, for {row} = {top} over those for "
            "{row} = {bottom}.",
            row=tr(self.counts.variables[0]),
            column=tr(self.counts.variables[1]),
            top=top,
            bottom=bottom,
            left=left,
            right=right,
        )

    @property
    def _pair(self) -> str:
        return " × ".join(map(tr, self.counts.variables[:2]))

    def _notes(self) -> list[str]:
        return [self.comparison]
