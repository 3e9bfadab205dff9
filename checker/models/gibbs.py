"""The Gibbs sampler for normal cells that share one σ, with flat priors on the means and on σ.

It takes turns at two steps. Each draws some of the unknowns as if the others were known.

    n, ybar, sse = np.array([10, 10]), np.array([31.0, 33.5]), 98.0
    means, sigma = run_chain(n, ybar, sse, 1.0, 1000, np.random.default_rng(1))

`n` and `ybar` hold each cell's size and sample mean, and `sse` is the sum of squares within cells.
The effects μ, a, b and (ab) follow from the means: see effects.py. `two_factor` takes these same
turns by the short cut in twofactor/fast_gibbs.py.
"""

import numpy as np
from numpy.random import Generator


def draw_means(n: np.ndarray, ybar: np.ndarray, sigma: float, rng: Generator) -> np.ndarray:
    """Step 1. Given σ, each cell's true mean is normal around its sample mean."""
    return rng.normal(ybar, sigma / np.sqrt(n))


def draw_sigma(
    n: np.ndarray, ybar: np.ndarray, sse: float, means: np.ndarray, rng: Generator
) -> float:
    """Step 2. Given the means, the squared distances from them over σ² are χ² on N − 1 df."""
    squares = sse + np.sum(n * (means - ybar) ** 2)
    return np.sqrt(squares / rng.chisquare(n.sum() - 1))


def run_chain(
    n: np.ndarray, ybar: np.ndarray, sse: float, start: float, turns: int, rng: Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Draws of the cell means (cells, turns) and of σ (turns,), beginning from σ = `start`."""
    sigma, all_means, all_sigmas = start, [], []
    for _ in range(turns):
        means = draw_means(n, ybar, sigma, rng)
        sigma = draw_sigma(n, ybar, sse, means, rng)
        all_means.append(means)
        all_sigmas.append(sigma)
    return np.array(all_means).T, np.array(all_sigmas)
