"""Odds ratios: of a margin, within each stratum, and common to the strata."""

from dataclasses import dataclass
from math import inf, sqrt
from typing import Any

import numpy as np
import pandas as pd

from checker.i18n import title, tr
from checker.models.table import FittedTable, Table
from checker.models.tables.counts import as_counts
from checker.models.tables.fourfold import FourfoldReport, fourfold, undefined, wald_interval
from checker.models.tables.goodness import chi2_tail


def odds_ratio(
    table: Any,
    row: str | int | None = None,
    column: str | int | None = None,
    given: Any = None,
    *,
    rows: Any = None,
    columns: Any = None,
    correction: float = 0,
) -> "OddsRatio":
    """n₁₁n₂₂ / n₁₂n₂₁ for `row` and `column` (the first two variables), summed over the others.

    `given` names variables to hold fixed: each stratum then has its own ratio. `rows` and
    `columns` choose two levels, in order. `correction` is added to each cell; True means 0.5.
    """
    added = 0.5 if correction is True else float(correction)
    if not 0 <= added < inf:
        raise ValueError(tr("correction must be a number, 0 or more."))
    if isinstance(table, FittedTable) and table.fit and not added:
        fixed = () if given is None else given
        return table.fit.odds_ratio(row, column, fixed, rows=rows, columns=columns)
    result = OddsRatio(fourfold(table, row, column, given, rows, columns), added)
    if np.isnan(result.estimate).all():
        raise undefined()
    return result


@dataclass(frozen=True, repr=False, eq=False)
class OddsRatio(FourfoldReport):
    """Each figure is a float, or with `given` a Table of one value a stratum."""

    correction: float

    def _by_stratum(self, values: np.ndarray) -> Any:
        strata = range(2, self.counts.ndim)
        return self.counts.like(values, strata) if strata else float(values)

    @property
    def estimate(self) -> Any:
        """0 or ∞ if a cell is empty; NaN in a stratum with an empty row or column."""
        (a, b), (c, d) = self.counts.values + self.correction
        with np.errstate(divide="ignore", invalid="ignore"):
            return self._by_stratum(a * d / (b * c))

    @property
    def log_se(self) -> Any:
        """The standard error of the log odds ratio, √(Σ 1/n), for observed counts."""
        self._require_interval()
        with np.errstate(divide="ignore"):
            variance = (1 / (self.counts.values + self.correction)).sum(axis=(0, 1))
        return self._by_stratum(np.sqrt(variance))

    def interval(self, level: float = 0.95) -> tuple[Any, Any]:
        """Woolf's confidence interval. With an empty cell it is (0, ∞): see `fisher_exact`."""
        low, high = wald_interval(np.asarray(self.estimate), np.asarray(self.log_se), level)
        return self._by_stratum(low), self._by_stratum(high)

    def __float__(self) -> float:
        return float(self.estimate)

    def _heading(self) -> str:
        return tr("Odds ratio of {pair}", pair=self._pair)

    def summary(self) -> pd.DataFrame:
        estimate = self.estimate
        figures = {tr("odds ratio"): estimate}
        if self.has_interval:
            figures["2.5%"], figures["97.5%"] = self.interval()
        index: Any = [self._pair]
        if isinstance(estimate, Table):
            index = estimate.to_series().index.set_names(list(map(title, estimate.variables)))
        return pd.DataFrame({name: np.ravel(values) for name, values in figures.items()}, index)

    def _notes(self) -> list[str]:
        notes = super()._notes()
        if self.correction:
            notes.append(tr("{amount} was added to every cell.", amount=self.correction))
        elif not self.counts.all():
            notes.append(
                tr(
                    "With a count of 0 the ratio is 0, infinite or undefined (NaN), and has no "
                    "useful interval. Use fisher_exact, or correction=0.5."
                )
            )
        return notes


def mantel_haenszel(
    table: Any,
    row: str | int | None = None,
    column: str | int | None = None,
    given: Any = None,
    *,
    rows: Any = None,
    columns: Any = None,
    correction: bool = False,
) -> "MantelHaenszel":
    """The odds ratio common to the strata of `given` (all other variables), tested against 1.

    `correction=True` applies the continuity correction to the test.
    """
    whole = as_counts(table)
    if given is None:
        pair = fourfold(whole, row, column, None, rows, columns).variables
        given = [name for name in whole.variables if name not in pair]
    counts = fourfold(whole, row, column, given, rows, columns)
    strata = counts.values.reshape(4, -1)
    a, b, c, d = strata
    # A stratum with an empty row or column adds nothing to any of the sums below.
    a, b, c, d = strata[:, a * d + b * c > 0]
    n = a + b + c + d
    if not n.size:
        raise undefined()
    if (n <= 1).any():
        raise ValueError(tr("The Mantel-Haenszel test needs counts, not proportions."))
    r, s, p, q = a * d / n, b * c / n, (a + d) / n, (b + c) / n
    above, below = float(r.sum()), float(s.sum())
    variance = inf
    if above and below:  # Robins, Breslow and Greenland's
        variance = (p @ r / above**2 + (p @ s + q @ r) / (above * below) + q @ s / below**2) / 2
    excess = abs(above - below)  # the sum of n₁₁ minus its expectation under independence
    if correction and excess >= 0.5:
        excess -= 0.5
    statistic = excess**2 / ((a + b) * (c + d) * (a + c) * (b + d) / (n**2 * (n - 1))).sum()
    return MantelHaenszel(counts, above / below if below else inf, sqrt(variance), float(statistic))


@dataclass(frozen=True, repr=False, eq=False)
class MantelHaenszel(FourfoldReport):
    """The common odds ratio, and the Cochran-Mantel-Haenszel χ² `statistic` on 1 df."""

    estimate: float
    log_se: float
    statistic: float

    @property
    def p_value(self) -> float:
        self._require_interval()
        return chi2_tail(self.statistic, 1)

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        self._require_interval()
        low, high = wald_interval(self.estimate, self.log_se, level)
        return float(low), float(high)

    def _heading(self) -> str:
        strata = ", ".join(map(title, self.counts.variables[2:])) or "–"
        return tr("Mantel-Haenszel odds ratio, given {strata}", strata=strata)

    def summary(self) -> pd.DataFrame:
        if not self.has_interval:
            return pd.DataFrame({tr("odds ratio"): self.estimate}, [self._pair])
        figures = [self.estimate, *self.interval(), self.statistic, self.p_value]
        return pd.DataFrame([figures], [self._pair], [tr("odds ratio"), "2.5%", "97.5%", "χ²", "p"])
