"""The parametric bootstrap of G²: draw tables from a fit, and refit them all at once."""

from dataclasses import dataclass
from math import sqrt

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.models import ipf
from checker.models.display import Report
from checker.models.hierarchy import Model
from checker.models.tables.design import Design
from checker.models.tables.estimation import estimate
from checker.models.tables.goodness import n_log_ratio

BATCH_CELLS = 2**15  # a batch this size stays in the processor's cache
NEWTON_PARAMETERS = 300
ROUNDS, CYCLES_A_ROUND = 15, 4


@dataclass(frozen=True, repr=False, eq=False)
class Bootstrap(Report):
    """`replicates` holds the G² of each simulated table, and `g2` the observed one."""

    model: Model
    g2: float
    replicates: np.ndarray

    @property
    def p_value(self) -> float:
        """The share of tables, the observed one among them, with a G² at least as large."""
        # Small tables tie often, and rounding must not break the ties.
        extreme = np.count_nonzero(self.replicates >= self.g2 - 1e-6 * (1 + self.g2))
        return float(extreme + 1) / (len(self.replicates) + 1)

    @property
    def standard_error(self) -> float:
        """The Monte Carlo error of `p_value`."""
        return sqrt(self.p_value * (1 - self.p_value) / len(self.replicates))

    def _heading(self) -> str:
        return tr("Parametric bootstrap of G², {n} tables", n=len(self.replicates))

    def summary(self) -> pd.DataFrame:
        figures = {"G²": self.g2, "p": self.p_value, tr("Monte Carlo error"): self.standard_error}
        return pd.DataFrame(figures, index=[str(self.model)])


def simulate_g2(
    fitted: np.ndarray, total: int, model: Model, n: int, rng: np.random.Generator
) -> np.ndarray:
    """The G² of `n` multinomial tables of `total` cases, each under its own refitted model."""
    cells = np.flatnonzero(fitted)
    shares = fitted.ravel()[cells] / fitted.sum()
    batch, found = max(1, BATCH_CELLS // fitted.size), []
    for done in range(0, n, batch):
        # The batch axis is last, so that every sum and product runs along it.
        tables = np.zeros((fitted.size, min(batch, n - done)))
        tables[cells] = rng.multinomial(total, shares, tables.shape[1]).T
        refitted = refit(tables.reshape(*fitted.shape, -1), fitted, model)
        found.append(2 * n_log_ratio(tables, refitted.reshape(tables.shape)).sum(axis=0))
    return np.concatenate(found).clip(0)


def refit(tables: np.ndarray, start: np.ndarray, model: Model) -> np.ndarray:
    """Fit a batch of tables, starting from a fit of the same model whose zeros they share."""
    fitted = np.repeat(start[..., None], tables.shape[-1], axis=-1)
    left = _ipf_rounds(tables, fitted, model, start)
    # What is left converges slowly or has no finite estimate. Newton's G² settles either way.
    if left.size and model.parameters(start.shape) <= NEWTON_PARAMETERS:
        improved = fitted.take(left, -1)
        settled = Design(model, start.shape).newton(tables.take(left, -1), improved, 1e-8)
        fitted[..., left] = improved
        left = left[~settled]
    for index in left:
        fitted[..., index] = estimate(tables[..., index].copy(), model, start > 0)[0]
    return fitted


def _ipf_rounds(
    tables: np.ndarray, fitted: np.ndarray, model: Model, start: np.ndarray
) -> np.ndarray:
    """Run IPF in place, setting tables aside as they converge. Returns those that did not."""
    left, working = np.arange(tables.shape[-1]), fitted.copy()
    # To IPF, the batch is one more variable that every generator contains.
    targets = [ipf.margin(tables, (*term, start.ndim)) for term in model.generators]
    # G² is at its minimum, so it is off by about gap²/n, unless some cell is on its way to 0.
    smallest = tables[start > 0].min(axis=0)
    allowed_gap = 5e-3 * np.sqrt(smallest) + 1e-8 + 1e-14 * start.sum()
    for _ in range(ROUNDS):
        for _ in range(CYCLES_A_ROUND - 2):
            ipf.cycle(working, targets)
        earlier_gap = _gap(ipf.cycle(working, targets), targets)
        earlier = working.copy()
        gap = _gap(ipf.cycle(working, targets), targets)
        fitted[..., left if len(left) < len(allowed_gap) else slice(None)] = working
        going = gap > allowed_gap[left]
        left = left[going]
        if not left.size:
            break
        working, earlier, *targets = (a.compress(going, -1) for a in (working, earlier, *targets))
        # The gap shrinks by a steady factor, so jump to where that series leads (Aitken's method).
        rate = gap[going] / np.maximum(earlier_gap, gap / 0.9)[going]
        change = (working + ipf.TINY) / (earlier + ipf.TINY)
        working *= np.exp(np.log(change) * (rate / (1 - rate)))
    return left


def _gap(found: list[np.ndarray], targets: list[np.ndarray]) -> np.ndarray:
    """For each table of the batch, the total distance of its margins from their targets."""
    pairs = zip(found, targets, strict=True)
    return np.sum([abs(a - b).reshape(-1, a.shape[-1]).sum(axis=0) for a, b in pairs], axis=0)
