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
from checker.models.tables.fourfold import corners, summed
from checker.models.tables.odds import OddsRatio


def table_posterior(
    table: Any, prior: ArrayLike = 1.0, draws: int = 100_000, seed: Any = None
) -> "TablePosterior":
    """Independent draws from Dirichlet(counts + prior). A prior of 1 in each cell is uniform."""
    counts, draws = as_counts(table), whole_number("draws", draws, 2)
    check_size(draws, counts.size)
    alpha = with_prior(counts, prior, np.ones(counts.shape, bool))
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


def with_prior(counts: Table, prior: Any, allowed: np.ndarray) -> Table:
    """Counts + prior in the `allowed` cells."""
    if counts.estimated:
        raise ValueError(
            tr("These are fitted counts. For a model's posterior, use fit.posterior().")
        )
    weights = aligned(Table.of(prior), counts).values
    if (
        weights.dtype.kind not in "iuf"
        or weights.shape not in ((), counts.shape)
        or not (np.isfinite(weights) & (weights >= 0)).all()
    ):
        raise ValueError(tr("prior must be a number, 0 or more, or a table of one for each cell."))
    alpha = counts.like((counts.values + weights.astype(float)) * allowed)
    reject_cells(counts, allowed & (alpha.values == 0), tr("An empty cell needs a prior above 0"))
    return alpha


class TablePosterior(Report):
    """T draws under the saturated model. `alpha` holds the posterior's parameters."""

    def __init__(self, counts: Table, alpha: Table, log_probabilities: np.ndarray) -> None:
        self.counts = counts
        self.alpha = alpha
        self._logs = log_probabilities
        self._terms = subterms(tuple(range(counts.ndim)))

    @property
    def _whole_logs(self) -> np.ndarray:
        return self._logs

    @cached_property
    def probabilities(self) -> np.ndarray:
        """(T, ...): the probability of each cell."""
        return read_only(np.exp(self._logs))

    @cached_property
    def lambdas(self) -> Terms:
        """`lambdas["AB"]` is (T, I, J): sum-to-zero effects of the log expected counts, log Np."""
        check_size(len(self._logs), sum(prod(self.counts.shape[i] for i in t) for t in self._terms))

        def compute(term: tuple[int, ...]) -> np.ndarray:
            draws = effect(self._whole_logs, term, batch=1)
            return read_only(draws if term else draws + np.log(self.counts.sum()))

        return Terms(self.counts.variables, self._terms, compute)

    def odds_ratio(
        self,
        row: str | int | None = None,
        column: str | int | None = None,
        given: Any = None,
        *,
        rows: Any = None,
        columns: Any = None,
    ) -> np.ndarray:
        """Draws of an odds ratio: (T,), or (T, strata...)."""
        return self._ratios(self._corners(row, column, given, rows, columns))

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
        cells = self._corners(row, column, given, rows, columns)
        table, alpha = summarize({"odds_ratio": self._ratios(cells)}), summed(self.alpha, cells)
        # Dividing by a nearly empty cell gives a tail too heavy for a mean or an SD.
        divisor = self._divisor(cells)
        table.loc[divisor <= 1, "EAP"] = np.inf
        table.loc[divisor <= 2, "post.sd"] = np.inf
        strata = level_names("odds_ratio", alpha, tuple(range(2, alpha.ndim)))
        return annotate(table, strata, OddsRatio(alpha, 0).comparison)

    def summary(self) -> pd.DataFrame:
        """Rows p[1,1], ..., lambda_A[1], ..., lambda_AB[1,1], ... and, if 2×2, odds_ratio."""
        lambdas, levels = self._named_lambdas()
        named = {"p": self.probabilities} | lambdas
        levels |= level_names("p", self.counts, self._terms[-1])
        if self.counts.shape != (2, 2):
            return annotate(summarize(named), levels)
        ratio = self.odds_ratio_summary()
        return annotate(pd.concat([summarize(named), ratio]), levels, ratio.attrs["note"])

    def _named_lambdas(self) -> tuple[dict[str, np.ndarray], dict[str, str]]:
        """Every λ but the constant under a name such as "lambda_AB", and its elements' levels."""
        named = {}
        levels: dict[str, str] = {}
        for term in self._terms[1:]:
            name = f"lambda_{format_term(term, self.counts.variables)}"
            named[name] = self.lambdas[term]
            levels |= level_names(name, self.counts, term)
        return named, levels

    def _corners(self, *choice: Any) -> Table:
        return corners(self.alpha, *choice)

    def _divisor(self, cells: Table) -> np.ndarray:
        alpha = summed(self.alpha, cells)
        return np.ravel(np.minimum(alpha[0, 1], alpha[1, 0]))

    def _ratios(self, cells: Table) -> np.ndarray:
        by_cell = np.moveaxis(self._logs, 0, -1).reshape(self.counts.size, -1)
        (a, b), (c, d) = np.logaddexp.reduce(by_cell[cells.values], axis=-2)
        log_ratio = np.moveaxis((a - b) - (c - d), -1, 0)
        log_ratio[abs(log_ratio) < 1e-12] = 0  # a ratio that the model fixes is exactly 1
        # An empty cell under a tiny prior would overflow; e³⁰⁰ is as good as infinite.
        return np.exp(log_ratio.clip(max=300))
