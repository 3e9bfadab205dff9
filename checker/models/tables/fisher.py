"""Fisher's exact test: with all four margins fixed, one cell decides a 2×2 table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import exp, inf, isqrt
from typing import Any

import numpy as np
import pandas as pd

from checker.i18n import tr, translatable
from checker.models.tables.counts import whole_counts
from checker.models.tables.fourfold import FourfoldReport, fourfold, not_observed, tail_area

ALTERNATIVES = (translatable("two-sided"), translatable("greater"), translatable("less"))


def fisher_exact(
    table: Any,
    row: str | int | None = None,
    column: str | int | None = None,
    *,
    rows: Any = None,
    columns: Any = None,
    alternative: str = "two-sided",
) -> "FisherTest":
    """The exact test that an odds ratio is 1; `odds_ratio` describes the arguments.

    The two-sided p-value adds up every table that is no more probable than the observed one.
    """
    if alternative not in ALTERNATIVES:
        known = ", ".join(ALTERNATIVES)
        raise ValueError(tr("{name} must be one of {known}.", name="alternative", known=known))
    counts = fourfold(table, row, column, None, rows, columns)
    if counts.estimated:
        raise ValueError(not_observed())
    return FisherTest(counts.like(whole_counts(counts)), alternative)


@dataclass(frozen=True, repr=False, eq=False)
class FisherTest(FourfoldReport):
    alternative: str

    @cached_property
    def p_value(self) -> float:
        from scipy import stats

        return float(stats.fisher_exact(self.counts.values, self.alternative).pvalue)

    def _solve(self, quantity: Callable[[np.ndarray], np.ndarray], wanted: float) -> float:
        """The odds ratio under which a monotone `quantity` of n₁₁'s shift has the mean `wanted`.

        SciPy's `contingency.odds_ratio` does this too, but takes 12 seconds on 100,000 cases.
        """
        from scipy import optimize, special

        a, b, c, d = self.counts.ravel().tolist()
        reach = 20 * isqrt(min(a + b, c + d, a + c, b + d)) + 400  # beyond it, too rare for a float
        k = np.arange(max(-a, -d, -reach), min(b, c, reach) + 1)
        logs = -special.gammaln([a + k + 1, b - k + 1, c - k + 1, d + k + 1]).sum(axis=0)

        def excess(log_ratio: float) -> float:
            return special.softmax(logs + log_ratio * k) @ quantity(k) - wanted

        return exp(optimize.brentq(excess, -100, 100))

    @cached_property
    def estimate(self) -> float:
        """The conditional maximum-likelihood odds ratio: close to n₁₁n₂₂ / n₁₂n₂₁, but not it."""
        (a, b), (c, d) = self.counts.values > 0
        if not (a and d):
            return 0.0 if b and c else np.nan
        return self._solve(lambda shifts: shifts, 0) if b and c else inf

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """The exact confidence interval, with equal tails. It copes with an empty cell."""
        tail = tail_area(level)
        (a, b), (c, d) = self.counts.values > 0
        return (
            self._solve(lambda shifts: shifts >= 0, tail) if a and d else 0.0,
            self._solve(lambda shifts: shifts <= 0, tail) if b and c else inf,
        )

    def _heading(self) -> str:
        return tr("Fisher's exact test ({alternative})", alternative=tr(self.alternative))

    def summary(self) -> pd.DataFrame:
        names = [tr("conditional MLE of the odds ratio"), "2.5%", "97.5%", "p"]
        return pd.DataFrame([[self.estimate, *self.interval(), self.p_value]], [self._pair], names)
