"""The Dirichlet posterior of a contingency table: cell probabilities, λ and odds ratios."""

from functools import cached_property
from math import prod
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from checker.i18n import tr
from checker.models.display import Report, annotate
from checker.models.draws import check_size, level_names, read_only, summarize, whole_number
from checker.models.effects import effect
from checker.models.notation import Terms, format_term, subterms
from checker.models.table import Table
from checker.models.tables.counts import aligned, as_counts, reject_cells
from checker.models.tables.fourfold import fourfold
from checker.models.tables.odds import OddsRatio


def table_posterior(
    table: Any, prior: ArrayLike = 1.0, draws: int = 100_000, seed: Any = None
) -> "TablePosterior":
    """Independent draws from Dirichlet(counts + prior). A prior of 1 in each cell is uniform."""
    counts, draws = as_counts(table), whole_number("draws", draws, 2)
    check_size(draws, counts.size)
    weights = aligned(Table.of(prior), counts).values
    if (
        weights.dtype.kind not in "iuf"
        or weights.shape not in ((), counts.shape)
        or not (np.isfinite(weights) & (weights >= 0)).all()
    ):
        raise ValueError(tr("prior must be a number, 0 or more, or a table of one for each cell."))
    alpha = counts.like(counts.values + weights.astype(float))
    reject_cells(counts, alpha.values == 0, tr("An empty cell needs a prior above 0"))

    rng = np.random.default_rng(seed)
    logs = np.empty((*counts.shape, draws))
    for cell, shape in np.ndenumerate(alpha.values):
        if shape >= 1:
            logs[cell] = np.log(rng.standard_gamma(shape, draws))
        else:
            # Gamma(α) is Gamma(α + 1) × U^(1/α). On the log scale it cannot underflow to 0.
            logs[cell] = np.log(rng.standard_gamma(shape + 1, draws))
            logs[cell] -= rng.standard_exponential(draws) / shape
    by_cell = logs.reshape(-1, draws)
    by_cell -= by_cell.max(axis=0)
    by_cell -= np.log(sum(map(np.exp, by_cell)))
    return TablePosterior(counts, alpha, np.moveaxis(logs, -1, 0))


class TablePosterior(Report):
    """T draws under the saturated model. `alpha` holds the posterior's parameters."""

    def __init__(self, counts: Table, alpha: Table, log_probabilities: np.ndarray) -> None:
        self.counts = counts
        self.alpha = alpha
        self._logs = log_probabilities

    @cached_property
    def probabilities(self) -> np.ndarray:
        """(T, ...): the probability of each cell."""
        return read_only(np.exp(self._logs))

    @cached_property
    def lambdas(self) -> Terms:
        """`lambdas["AB"]` is (T, I, J): sum-to-zero effects of the log expected counts, log Np."""
        check_size(len(self._logs), prod(size + 1 for size in self.counts.shape))

        def compute(term: tuple[int, ...]) -> np.ndarray:
            draws = effect(self._logs, term, batch=1)
            return read_only(draws if term else draws + np.log(self.counts.sum()))

        return Terms(self.counts.variables, subterms(tuple(range(self.counts.ndim))), compute)

    def odds_ratio(
        self,
        row: str | int | None = None,
        column: str | int | None = None,
        given: Any = None,
        *,
        rows: Any = None,
        columns: Any = None,
    ) -> np.ndarray:
        """Draws of what `models.odds_ratio` estimates: (T,), or (T, strata...) with `given`."""
        return self._ratios(fourfold(self.alpha, row, column, given, rows, columns))

    def odds_ratio_summary(
        self,
        row: str | int | None = None,
        column: str | int | None = None,
        given: Any = None,
        *,
        rows: Any = None,
        columns: Any = None,
    ) -> pd.DataFrame:
        """A summary of `odds_ratio`, which says what levels it compares."""
        alpha = fourfold(self.alpha, row, column, given, rows, columns)
        table = summarize({"odds_ratio": self._ratios(alpha)})
        # Dividing by a nearly empty cell gives a tail too heavy for a mean or an SD.
        divisor = np.ravel(np.minimum(alpha[0, 1], alpha[1, 0]))
        table.loc[divisor <= 1, "EAP"] = np.inf
        table.loc[divisor <= 2, "post.sd"] = np.inf
        strata = level_names("odds_ratio", alpha, tuple(range(2, alpha.ndim)))
        return annotate(table, strata, OddsRatio(alpha, 0).comparison)

    def summary(self) -> pd.DataFrame:
        """Rows p[1,1], ..., lambda_A[1], ..., lambda_AB[1,1], ... and, if 2×2, odds_ratio."""
        named, everything = {"p": self.probabilities}, tuple(range(self.counts.ndim))
        levels, lambdas = level_names("p", self.counts, everything), self.lambdas
        for term in subterms(everything)[1:]:
            name = f"lambda_{format_term(term, self.counts.variables)}"
            named[name] = lambdas[term]
            levels |= level_names(name, self.counts, term)
        if self.counts.shape != (2, 2):
            return annotate(summarize(named), levels)
        ratio = self.odds_ratio_summary()
        return annotate(pd.concat([summarize(named), ratio]), levels, ratio.attrs["note"])

    def _ratios(self, chosen: Table) -> np.ndarray:
        axes = [self.counts.axis(variable) for variable in chosen.variables]
        logs = np.moveaxis(self._logs, [axis + 1 for axis in axes], range(1, len(axes) + 1))
        logs = np.logaddexp.reduce(logs, axis=tuple(range(len(axes) + 1, logs.ndim)))
        (top, bottom), (left, right) = (
            map(self.counts.levels[axes[i]].index, chosen.levels[i]) for i in (0, 1)
        )
        log_ratio = logs[:, top, left] - logs[:, top, right]
        log_ratio -= logs[:, bottom, left] - logs[:, bottom, right]
        # An empty cell under a tiny prior would overflow; e³⁰⁰ is as good as infinite.
        return np.exp(log_ratio.clip(max=300))
