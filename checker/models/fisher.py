"""Fisher's exact test: with all four margins fixed, one cell decides a 2×2 table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import exp, inf, isqrt
from typing import Any

import numpy as np
import pandas as pd

from checker.i18n import tr, translatable
from checker.models.counts import whole_counts
from checker.models.fourfold import FourfoldReport, fourfold, tail_area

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
    return FisherTest(counts.like(whole_counts(counts)), alternative)


@dataclass(frozen=True, repr=False, eq=False)
class FisherTest(FourfoldReport):
    alternative: str

    def _tables(self, centre: int) -> tuple[np.ndarray, np.ndarray]:
        """Shifts of n₁₁ from its observed value, near `centre`, and their log weights."""
        a, b, c, d = self.counts.ravel().tolist()
        # Beyond this reach a probability is too small for a float.
        reach = 20 * isqrt(min(a + b, c + d, a + c, b + d)) + 400
        shifts = np.arange(max(-a, -d, centre - reach), min(b, c, centre + reach) + 1)
        k = shifts[1:].astype(float)
        steps = np.log((b - k + 1) * (c - k + 1) / ((a + k) * (d + k)))
        return shifts, np.concatenate([[0], steps.cumsum()])

    @cached_property
    def p_value(self) -> float:
        a, b, c, d = self.counts.ravel().tolist()
        shifts, logs = self._tables((b * c - a * d) // max(a + b + c + d, 1))
        chances = _normalised(logs)
        extreme = {
            "greater": shifts >= 0,
            "less": shifts <= 0,
            "two-sided": chances <= chances[shifts == 0].sum() * (1 + 1e-7),
        }
        return min(float(chances[extreme[self.alternative]].sum()), 1.0)

    def _solve(self, quantity: Callable[[np.ndarray], np.ndarray], wanted: float) -> float:
        """The odds ratio under which a monotone `quantity` of the shift has the mean `wanted`."""
        from scipy.optimize import brentq

        shifts, logs = self._tables(0)
        values = quantity(shifts)
        return exp(brentq(lambda t: _normalised(logs + t * shifts) @ values - wanted, -100, 100))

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


def _normalised(logs: np.ndarray) -> np.ndarray:
    weights = np.exp(logs - logs.max())
    return weights / weights.sum()
