"""Whole experiments, simulated one measurement at a time and solved by least squares."""

import numpy as np
from scipy import stats

from checker import datasets


def surest(rows, weights, threshold=0):
    """P(contrast > threshold) for experiments × cells × n, and one row of weights a contrast."""
    _, count, n = rows.shape
    df = count * n - count - 1
    variance = n * rows.var(axis=2).sum(axis=1, keepdims=True) / df
    scale = np.sqrt(variance * (weights**2).sum(axis=1) / n)
    return stats.t.cdf((rows.mean(axis=2) @ weights.T - threshold) / scale, df)


def anything(seed):
    a, b = np.eye(4) - 1 / 4, np.eye(2) - 1 / 2
    weights = np.vstack([np.kron(a, np.ones(2) / 2), np.kron(np.ones(4) / 4, b), np.kron(a, b)])
    positive = surest(np.random.default_rng(seed).normal(size=(400, 8, 10)), weights)
    return (abs(positive - 0.5) > 0.45).any(axis=1).mean()


def draws(cells, rng):
    sigma = np.sqrt(9 * cells.var(axis=1).sum() / rng.chisquare(47, (1000, 1)))
    return rng.normal(cells.mean(axis=1), sigma / 3), sigma


def looms():
    groups = datasets.warp_breaks().groupby(["wool", "tension"], observed=True)["breaks"]
    return np.array([cell for _, cell in groups])


def shuffled_looms(seed):
    rng, values = np.random.default_rng(seed), looms().ravel()
    fits = (draws(rng.permutation(values).reshape(6, 9), rng) for _ in range(200))
    return np.mean([1 / (1 + sigma[:, 0] ** 2 / means.var(axis=1)) for means, sigma in fits])


def negative_breaks(seed):
    means, sigma = draws(looms(), rng := np.random.default_rng(seed))
    return (rng.normal(means.repeat(9, axis=1), sigma).min(axis=1) < 0).mean()


def draw_pooled(n, ybar, sigma, centre, tau, rng):
    own = tau**2 / (tau**2 + sigma**2 / n)
    return centre + own * (ybar - centre) + np.sqrt(own / n) * sigma * rng.normal(size=len(n))


def case(seed):
    cells = datasets.cabbages().groupby(["cultivar", "planting"], observed=True)["vitamin_c"]
    rows = np.random.default_rng(seed).normal(cells.mean().to_numpy()[:, None], 6.8, (300, 6, 5))
    return (surest(rows, np.array([[-1, -1, -1, 1, 1, 1]]) / 3, 8) > 0.95).mean()


ROUTES = {
    "noise.false_alarms": lambda: "d",
    "noise.anything": anything,
    "noise.shuffled_looms": shuffled_looms,
    "noise.negative_breaks": negative_breaks,
    "noise.easy_check": lambda: "b",
    "pooling.who_moves": lambda: "a",
    "pooling.draw": lambda: draw_pooled,
    "planning.winners": lambda: "c",
    "planning.case": case,
}
