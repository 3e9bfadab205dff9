"""The two-factor posterior under unbounded flat priors, with no sampling.

SSE/σ² is χ² on N − JK − 1 degrees of freedom, and any weighted sum of cell means is Student's t.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from checker.i18n import tr
from checker.models.display import Report, annotate
from checker.models.draws import QUANTILES, label, special, summary_table
from checker.models.effects import effect
from checker.models.twofactor.cells import CellSummary
from checker.models.twofactor.fast_gibbs import Bounds
from checker.models.twofactor.parameters import TERMS, legend, sign_table


@dataclass(frozen=True)
class StudentT:
    """The posterior of an effect, a cell mean or any other weighted sum of cell means."""

    location: float
    scale: float
    df: int

    @property
    def mean(self) -> float:
        return self.location if self.df > 1 else np.nan

    @property
    def sd(self) -> float:
        return self.scale * (self.df / (self.df - 2)) ** 0.5 if self.df > 2 else np.inf

    def probability(self, c: ArrayLike = 0) -> Any:
        """P(x > c)."""
        return special().stdtr(self.df, (self.location - np.asarray(c)) / self.scale)

    def quantile(self, p: ArrayLike) -> Any:
        return self.location + self.scale * special().stdtrit(self.df, _proportions(p))

    def density(self, x: ArrayLike) -> Any:
        t = (np.asarray(x) - self.location) / self.scale
        height = np.exp(-(self.df + 1) / 2 * np.log1p(t**2 / self.df))
        return height / (self.scale * self.df**0.5 * special().beta(0.5, self.df / 2))


@dataclass(frozen=True)
class InverseChi:
    """The posterior of σ: that of √(SSE/χ²)."""

    sse: float
    df: int

    @property
    def mean(self) -> float:
        if self.df < 2:
            return np.inf
        return float((self.sse / 2) ** 0.5 / special().poch((self.df - 1) / 2, 0.5))

    @property
    def sd(self) -> float:
        return (self.sse / (self.df - 2) - self.mean**2) ** 0.5 if self.df > 2 else np.inf

    def probability(self, c: ArrayLike = 0) -> Any:
        """P(σ > c)."""
        with np.errstate(divide="ignore", over="ignore"):
            return special().chdtr(self.df, self.sse / np.maximum(c, 0.0) ** 2)

    def quantile(self, p: ArrayLike) -> Any:
        with np.errstate(divide="ignore"):
            return np.sqrt(self.sse / special().chdtri(self.df, _proportions(p)))

    def density(self, x: ArrayLike) -> Any:
        positive = np.asarray(x) > 0
        sigma = np.where(positive, x, 1.0)
        half = self.sse / (2 * sigma**2)
        log_height = self.df / 2 * np.log(half) - half - special().gammaln(self.df / 2)
        return positive * 2 * np.exp(log_height) / sigma


def _proportions(p: ArrayLike) -> np.ndarray:
    x = np.asarray(p, dtype=float)
    if not ((x >= 0) & (x <= 1)).all():
        raise ValueError(tr("A quantile needs a probability from 0 to 1, such as 0.95."))
    return x


class ExactPosterior(Report):
    """The sampled posterior's tables without Monte Carlo error, for the unbounded model."""

    def __init__(self, cells: CellSummary) -> None:
        self.cells = cells
        self.df = cells.df
        self.sigma_e = InverseChi(cells.sse, self.df)
        self.mu = self.contrast(np.full(cells.n.shape, 1 / cells.n.size))

    def contrast(self, weights: ArrayLike) -> StudentT:
        """The posterior of Σ weights × cell means, for a J × K table of weights."""
        w, n = np.asarray(weights, dtype=float), self.cells.n.values
        if w.shape != n.shape or not np.isfinite(w).all() or not w.any():
            raise ValueError(
                tr("A contrast needs finite weights of shape {shape}, not all 0.", shape=n.shape)
            )
        return self._t((w * self.cells.mean.values).sum(), (w**2 / n).sum())

    def cell(self, level_a: object, level_b: object) -> StudentT:
        return self.contrast(self._picking(level_a, level_b))

    def difference(self, first: tuple[object, object], second: tuple[object, object]) -> StudentT:
        """The mean of cell `first` minus that of cell `second`."""
        return self.contrast(self._picking(*first) - self._picking(*second))

    def parameters(self) -> dict[str, StudentT | InverseChi]:
        found: dict[str, StudentT | InverseChi] = {}
        for name, term in TERMS.items():
            # An effect's weights are a product: centring along its factors, averaging elsewhere.
            down, across = (
                np.eye(size) - 1 / size if axis in term else np.full(size, 1 / size)
                for axis, size in enumerate(self.cells.n.shape)
            )
            variance = down**2 @ (1 / self.cells.n.values) @ across**2
            found |= self._each(name, effect(self.cells.mean.values, term), variance)
        return found | {"sigma_e": self.sigma_e}

    def summary(self) -> pd.DataFrame:
        return self._table(self.parameters())

    def cell_mean_summary(self) -> pd.DataFrame:
        return self._table(self._each("mu", self.cells.mean.values, 1 / self.cells.n.values))

    def effect_probabilities(self, c: float = 0) -> pd.DataFrame:
        table = sign_table(self.parameters(), StudentT.probability, c)
        return annotate(table, legend(self.cells.n))

    def mass_outside(self, mu_bounds: Bounds, sigma_bounds: Bounds) -> float:
        """The probability that μ or σ lies outside its bounds."""
        above_low, above_high = self.sigma_e.probability(sigma_bounds)
        sigma_outside = 1 - above_low + above_high
        mu_outside = 1 - self.mu.probability(mu_bounds[0]) + self.mu.probability(mu_bounds[1])
        if min(mu_outside, sigma_outside) < 1e-3:
            return float(min(1, mu_outside + sigma_outside))  # the overlap is smaller still
        # Given σ, μ is normal: average over evenly spaced quantiles of σ within its bounds.
        edges = np.linspace(1 - above_low, 1 - above_high, 1001)
        sigma = self.sigma_e.quantile((edges[1:] + edges[:-1]) / 2)
        scale = self.mu.scale * sigma / np.sqrt(self.cells.sse / self.df)
        with np.errstate(divide="ignore", invalid="ignore"):
            low, high = (special().ndtr((bound - self.mu.location) / scale) for bound in mu_bounds)
        return float(1 - (1 - sigma_outside) * np.nan_to_num(high - low).mean())

    def _t(self, location: Any, variance_ratio: Any) -> StudentT:
        scale = np.sqrt(variance_ratio * self.cells.sse / self.df)
        return StudentT(float(location), float(scale), self.df)

    def _each(self, name: str, location: np.ndarray, ratio: np.ndarray) -> dict[str, StudentT]:
        return {label(name, i): self._t(location[i], ratio[i]) for i in np.ndindex(location.shape)}

    def _picking(self, level_a: object, level_b: object) -> np.ndarray:
        weights = np.zeros(self.cells.n.shape)
        weights[self.cells.position(level_a, level_b)] = 1
        return weights

    def _table(self, quantities: dict[str, Any]) -> pd.DataFrame:
        rows = {name: [x.mean, x.sd, *x.quantile(QUANTILES)] for name, x in quantities.items()}
        return annotate(summary_table(rows), legend(self.cells.n))
