"""How far observed counts lie from fitted ones: G², X² and their p-value."""

from typing import Any

import numpy as np

from checker.i18n import tr
from checker.models.tables.counts import aligned, as_counts


def g2(observed: Any, fitted: Any) -> float:
    """G² = 2 Σ n log(n/m). A cell with n = 0 adds nothing."""
    n, m = _pair(observed, fitted)
    with np.errstate(divide="ignore"):
        return float(2 * n_log_ratio(n, m).sum())


def pearson(observed: Any, fitted: Any, correction: bool = False) -> float:
    """X² = Σ (n − m)²/m. `correction=True` is Yates's: each |n − m| shrinks by up to 0.5."""
    n, m = _pair(observed, fitted)
    gap = np.maximum(abs(n - m) - (0.5 if correction else 0), 0)
    with np.errstate(divide="ignore"):
        return float((gap**2 / np.where(gap > 0, m, 1)).sum())


def n_log_ratio(n: np.ndarray, m: np.ndarray) -> np.ndarray:
    """n log(n/m) for each cell, with 0 log 0 = 0."""
    terms = np.divide(n, m, out=np.ones(n.shape), where=n > 0)
    np.log(terms, out=terms)
    terms *= n
    return terms


def deviances(n: np.ndarray, m: np.ndarray) -> np.ndarray:
    """Each cell's share of a fit's G². The added m − n sums to 0 and leaves no share negative."""
    return np.maximum(2 * (n_log_ratio(n, m) + (m - n)), 0)


def chi2_tail(statistic: float, df: float) -> float:
    """P(χ² ≥ statistic). With no degrees of freedom there is nothing to reject, and it is 1."""
    from scipy.special import chdtrc

    return float(chdtrc(df, statistic)) if df else 1.0


def _pair(observed: Any, fitted: Any) -> tuple[np.ndarray, np.ndarray]:
    n = as_counts(observed)
    m = aligned(as_counts(fitted), n)
    if n.shape != m.shape:
        raise ValueError(
            tr("The tables differ in shape: {first} and {second}.", first=n.shape, second=m.shape)
        )
    return n.values.astype(float), m.values
