"""The posterior of any hierarchical log-linear model, by `ipf.bayesian_cycle`.

The prior is the conjugate one: imaginary cases, added to the cells before the model is fitted.
The chains run side by side, as one more variable that every margin keeps.
"""

from functools import cached_property
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.models import ipf
from checker.models.convergence import diagnose, unmixed_note
from checker.models.display import annotate
from checker.models.draws import check_size, elements, finite_threshold, summarize, whole_number
from checker.models.hierarchy import Model
from checker.models.table import Table
from checker.models.tables.dirichlet import TablePosterior, with_prior
from checker.models.tables.estimation import ConvergenceError
from checker.models.tables.fourfold import corners
from checker.models.tables.lambdas import extend
from checker.models.tables.model_odds import model_corners

DRAWS, USUAL_VALUES = 40_000, 10_000_000  # the default is fewer draws where they would be too many
MAX_CYCLES = 10_000
LEAST_MARGIN = 0.1  # below it, a gamma draw can underflow to 0


def sample_model(
    counts: Table, model: Model, allowed: np.ndarray, prior: Any, draws: int | None, seed: Any
) -> "LogLinearPosterior":
    if draws is None:
        draws = 1000 * int(np.clip(USUAL_VALUES // counts.size, 1000, DRAWS) // 1000)
    draws = whole_number("draws", draws, 4)
    check_size(draws, counts.size)
    if prior is None:  # one imaginary case for each parameter, shared equally among the cells
        prior = model.parameters(counts.shape) / counts.size
    alpha = with_prior(counts, prior, allowed)
    targets = [ipf.margin(alpha.values, term)[..., None] for term in model.generators]
    if min(target[target > 0].min() for target in targets) < LEAST_MARGIN:
        raise ValueError(tr("The prior is too small for a table with an empty margin. Raise it."))
    chains = next(
        n for n in (100, 50, 20, 10, 4, 2, 1) if n == 1 or (not draws % n and draws >= 200 * n)
    )
    targets = [target.repeat(chains, axis=-1) for target in targets]

    rng = np.random.default_rng(seed)
    table = np.repeat(allowed[..., None], chains, axis=-1).astype(float)
    ipf.bayesian_cycle(table, targets, rng)
    # A chain forgets its past at the rate at which plain IPF converges.
    cycles = _cycles_to_fit(table[..., :1].copy(), [t[..., :1] for t in targets], model)
    for _ in range(20 + cycles):
        ipf.bayesian_cycle(table, targets, rng)
    kept, thinning = np.empty((*table.shape, draws // chains)), ceil(cycles / 40)
    for turn in range(draws // chains):
        for _ in range(thinning):
            ipf.bayesian_cycle(table, targets, rng)
        kept[..., turn] = table
    shares = np.moveaxis(kept.reshape(*counts.shape, draws), -1, 0)
    shares /= shares.sum(axis=tuple(range(1, shares.ndim)), keepdims=True)
    with np.errstate(divide="ignore"):  # structural zeros
        return LogLinearPosterior(counts, alpha, np.log(shares, out=shares), model, chains)


def _cycles_to_fit(table: np.ndarray, targets: list[np.ndarray], model: Model) -> int:
    for cycles in range(1, MAX_CYCLES):
        if ipf.fit(table, targets, 1e-8, max_cycles=1):
            return cycles
    raise ConvergenceError(
        tr(
            "Bayesian IPF would mix too slowly for {model}, because some cells are nearly empty "
            "beside very full ones. Use a simpler model or a larger prior.",
            model=model,
        )
    )


class LogLinearPosterior(TablePosterior):
    """T draws under `model`, chain after chain. `alpha` holds counts + prior."""

    def __init__(
        self, counts: Table, alpha: Table, logs: np.ndarray, model: Model, chains: int
    ) -> None:
        super().__init__(counts, alpha, logs)
        self.model, self.chains, self._terms = model, chains, model.terms
        self._allowed = alpha.values > 0

    def parameters(self) -> dict[str, np.ndarray]:
        """The draws of lambda_A[1], ..., lambda_AB[1,1], ... Labels count from 1."""
        named = self._named_lambdas()[0].items()
        return {k: v for name, draws in named for k, v in elements(name, draws).items()}

    def summary(self) -> pd.DataFrame:
        """The EAP, posterior SD and quantiles of every λ but the constant."""
        return self._annotate(summarize(self.parameters()))

    def effect_probabilities(self, c: float = 0) -> pd.DataFrame:
        """For each λ, the probability that it is above `c`, below −`c`, and neither."""
        c = abs(finite_threshold(c))
        draws = pd.DataFrame(self.parameters())
        shares = {f"P(>{c:g})": (draws > c).mean(), f"P(<{-c:zg})": (draws < -c).mean()}
        if c:
            shares[f"P({-c:g}…{c:g})"] = (draws.abs() <= c).mean()
        return self._annotate(pd.DataFrame(shares))

    def diagnostics(self) -> pd.DataFrame:
        """R-hat, the effective sample size and the Monte Carlo error of each λ's EAP."""
        return self._annotate(diagnose(self.parameters(), self.chains))

    @cached_property
    def _whole_logs(self) -> np.ndarray:
        logs = extend(np.moveaxis(self._logs, 0, -1), self._allowed, self.model)
        return np.moveaxis(logs, -1, 0)

    def _corners(self, *choice: Any) -> Table:
        return model_corners(self.alpha, self.model, self._allowed, *choice)

    def _divisor(self, cells: Table) -> np.ndarray:
        # The model pools the cases of every cell that shares the ratio.
        (row, column, *strata, _), (rows, columns, *_) = cells.variables, cells.levels
        return super()._divisor(corners(self.alpha, row, column, strata, rows, columns))

    @cached_property
    def _note(self) -> str:
        prior = tr(
            "{model}, with a prior of {cases:.3g} imaginary cases beside {n:,.0f} real ones.",
            model=self.model,
            cases=self.alpha.sum() - self.counts.sum(),
            n=self.counts.sum(),
        )
        # Small expected counts mix the slowest.
        logs = self._logs[:, self._allowed]
        return f"{prior} {unmixed_note(logs[:, logs.mean(0).argsort()[:50]], self.chains)}".strip()

    def _annotate(self, table: pd.DataFrame) -> pd.DataFrame:
        return annotate(table, self._named_lambdas()[1], self._note)
