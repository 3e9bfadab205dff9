"""Have the chains mixed, and how precise is their mean? Each takes a (chains, draws) array.

R-hat and ESS are the split-chain versions: each chain counts as two halves, so that a drift
within one chain shows too.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from checker.i18n import tr

MIXED = 1.05  # the largest R-hat that passes without a word


def rhat(chains: ArrayLike) -> float:
    """√(variance of all the draws / variance within a half-chain): near 1 once they have mixed."""
    halves = _halves(chains)
    if not np.ptp(halves, axis=1).any():
        return np.inf if np.ptp(halves) else 1.0
    within, total = _variances(halves)
    return float(np.sqrt(total / within))


def ess(chains: ArrayLike) -> float:
    """The number of independent draws that would estimate the mean as precisely."""
    halves = _halves(chains)
    if not np.ptp(halves):
        return float(halves.size)
    length = halves.shape[1]
    within, total = _variances(halves)
    spectrum = np.fft.rfft(halves - halves.mean(axis=1, keepdims=True), 2 * length)
    power = (spectrum.real**2 + spectrum.imag**2).mean(axis=0)
    correlation = 1 - (within - np.fft.irfft(power)[:length] / length) / total
    correlation[0] = 1
    # Geyer's rule: sums of neighbouring lags are positive and falling until noise takes over.
    pairs = correlation[: length - length % 2].reshape(-1, 2).sum(axis=1)
    time = 2 * np.minimum.accumulate(pairs).clip(min=0).sum() - 1
    return float(halves.size / max(time, 1 / np.log10(halves.size)))


def mcse(chains: ArrayLike) -> float:
    """The Monte Carlo standard error of the mean. Pass True/False draws for a probability's."""
    return float(_halves(chains).std(ddof=1) / np.sqrt(ess(chains)))


def diagnose(parameters: Mapping[str, np.ndarray], chains: int) -> pd.DataFrame:
    """R-hat, ESS and the Monte Carlo error of quantities whose draws run chain after chain."""
    rows = {}
    for name, draws in parameters.items():
        by_chain = draws.reshape(chains, -1)
        size = max(1, round(ess(by_chain)))
        rows[name] = {"R-hat": rhat(by_chain), "ESS": size, "MCSE": draws.std(ddof=1) / size**0.5}
    return pd.DataFrame.from_dict(rows, orient="index")


def unmixed_note(draws: np.ndarray, chains: int) -> str:
    """A warning if the chains disagree about any element of these (T, ...) draws."""
    length = len(draws) // chains  # rhat takes no more chains than draws in each
    elements = draws.reshape(len(draws), -1).T
    worst = max(rhat(each.reshape(chains, length)[:length]) for each in elements)
    if worst < MIXED:
        return ""
    return tr("The chains have not mixed (R-hat {worst:.2f}). Ask for more draws.", worst=worst)


def _halves(chains: ArrayLike) -> np.ndarray:
    x = np.atleast_2d(np.asarray(chains, dtype=float))
    if x.ndim != 2 or not x.size or x.shape[1] < max(4, len(x)) or not np.isfinite(x).all():
        raise ValueError(
            tr(
                "Give finite numbers with one row a chain, at least 4 draws long and no shorter "
                "than the number of chains. This array has shape {shape}.",
                shape=x.shape,
            )
        )
    half = x.shape[1] // 2
    return np.concatenate([x[:, :half], x[:, -half:]])


def _variances(halves: np.ndarray) -> tuple[float, float]:
    within = halves.var(axis=1, ddof=1).mean()
    return within, within * (1 - 1 / halves.shape[1]) + halves.mean(axis=1).var(ddof=1)
