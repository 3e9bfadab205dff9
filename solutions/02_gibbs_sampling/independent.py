import math

import numpy as np
from scipy import integrate, stats

from checker import datasets
from tests.exercises.independent import DRAWS, Draws

FRIEND = [28.5, 32.0, 30.0]


def bayes():
    # The sample mean is sufficient.
    weights = stats.norm.pdf(np.mean(FRIEND), [28, 30, 32], 2 / math.sqrt(3)) * [1, 3, 6]
    return weights[2] / weights.sum()


def count_draws(seed):
    return np.mean(np.random.default_rng(seed).standard_normal(DRAWS) * 2 < 0.8 * math.sqrt(6))


def draw_means(n, ybar, sigma, rng):
    """A mean of n measurements has the spread that is wanted."""
    return [rng.normal(centre, sigma, size).mean() for size, centre in zip(n, ybar, strict=True)]


def draw_sigma(n, ybar, sse, means, rng):
    """The precision is gamma distributed."""
    squares = sse + np.dot(n, np.subtract(means, ybar) ** 2)
    return rng.gamma((sum(n) - 1) / 2, 2 / squares) ** -0.5


def gibbs(n, ybar, sse, sigma, turns, rng):
    rows = []
    while len(rows) < turns:
        means = draw_means(n, ybar, sigma, rng)
        sigma = draw_sigma(n, ybar, sse, means, rng)
        rows.append([*means, sigma])
    return rows


def exact_sigma(rows, limit):
    """Integrating out each cell's mean leaves a factor σ, so no degrees of freedom are assumed."""
    a, b, y = rows.columns
    cells = rows.groupby([a, b], observed=True)[y]
    sse = ((rows[y] - cells.transform("mean")) ** 2).sum()

    def height(sigma):
        return (sigma / limit) ** (cells.ngroups - len(rows)) * math.exp(
            sse / 2 * (limit**-2 - sigma**-2)
        )

    return integrate.quad(height, limit, 40)[0] / integrate.quad(height, 1, 40)[0]


def dough_next(seed):
    draws = Draws(datasets.dough_rises(), seed)
    return np.mean(draws.rng.normal(draws.cells[0, 1], draws.sigma) > 40)


def crate(seed):
    draws = Draws(datasets.cabbages(), seed)
    return np.mean(draws.rng.normal(draws.cells[1, 2], draws.sigma / 2) > 68)


ROUTES = {
    "gibbs.likelihood": lambda: math.exp(sum((y - 32) ** 2 - (y - 30) ** 2 for y in FRIEND) / 8),
    "gibbs.bayes": bayes,
    "gibbs.count_draws": count_draws,
    "gibbs.draw_means": lambda: draw_means,
    "gibbs.draw_sigma": lambda: draw_sigma,
    "gibbs.sampler": lambda: gibbs,
    "gibbs.mcse": lambda: 0.6 / 15,
    "gibbs.more_draws": lambda: "a",
    "gibbs.exact_sigma": lambda: exact_sigma(datasets.dough_rises(), 4.5),
    "gibbs.rats_sigma": lambda: exact_sigma(datasets.foster_rats(), 8),
    "gibbs.light": lambda seed: np.mean(
        np.random.default_rng(seed).normal(831.5, 55, (20, DRAWS)).mean(axis=0) > 820
    ),
    "gibbs.cloud": lambda: "c",
    "gibbs.copies": lambda: "d",
    "gibbs.teeth_mean": lambda seed: np.mean(
        Draws(datasets.tooth_growth(), seed).cells[0, 1] > 21.5
    ),
    "gibbs.case": crate,
    "gibbs.dough_mean": lambda seed: np.mean(Draws(datasets.dough_rises(), seed).cells[0, 1] > 40),
    "gibbs.dough_next": dough_next,
}
