"""The turns of gibbs.py without a NumPy call for each, and within the prior's bounds.

Step 1 is m = ȳ + σ z / √n with z ~ N(0, 1), which makes step 2's Σ n (m − ȳ)² equal to σ² Σ z².
So one number, σ², carries the chain from each turn to the next. We draw every z and χ² first,
follow σ², and fill in the means at the end.
"""

from collections.abc import Iterable

import numpy as np

Bounds = tuple[float, float]
TRIES = (16, 128, 1024)  # how many candidates to draw at a time when a bound is hit


def fast_chain(
    n: np.ndarray,
    mean: np.ndarray,
    sse: float,
    start: float,
    steps: int,
    rng: np.random.Generator,
    mu_bounds: Bounds = (-np.inf, np.inf),
    sigma_bounds: Bounds = (0, np.inf),
) -> tuple[np.ndarray, np.ndarray]:
    """`gibbs.run_chain`, with the prior cut off at these bounds."""
    df = int(n.sum()) - 1
    z = rng.standard_normal((n.size, steps))
    chi2 = rng.chisquare(df, steps)
    z2 = np.einsum("ct,ct->t", z, z)  # Σ z² at each turn

    variance = float(np.clip(start, *sigma_bounds)) ** 2
    turns = zip(z2.data, chi2.data, strict=True)  # .data yields plain floats, which are quick
    variances = [variance] + [variance := (sse + variance * q) / c for q, c in turns]
    sigma = np.sqrt(np.fromiter(variances, float))

    # μ, the plain average of the cell means, is centre + σ · spread · u, where u ~ N(0, 1).
    weights = 1 / (n.size * np.sqrt(n))
    centre, spread = mean.mean(), np.linalg.norm(weights)
    u = np.einsum("c,ct->t", weights / spread, z)
    mu = centre + sigma[:-1] * spread * u

    if not (inside(mu, mu_bounds).all() and inside(sigma, sigma_bounds).all()):
        # Take the same turns again, and redraw whatever lands outside the prior.
        # Only u moves μ, so the rest of z stands as it was drawn.
        new_u, now = u.copy(), np.clip(centre, *mu_bounds)
        for t in range(steps):
            scale = sigma[t] * spread
            last, now = now, centre + scale * u[t]
            if not inside(now, mu_bounds):
                now = first_inside((rng.normal(centre, scale, k) for k in TRIES), mu_bounds, last)
                new_u[t] = (now - centre) / scale
            squares = sse + sigma[t] ** 2 * (z2[t] - u[t] ** 2 + new_u[t] ** 2)
            sigma[t + 1] = (squares / chi2[t]) ** 0.5
            if not inside(sigma[t + 1], sigma_bounds):
                again = (np.sqrt(squares / rng.chisquare(df, k)) for k in TRIES)
                sigma[t + 1] = first_inside(again, sigma_bounds, sigma[t])
        z += np.outer(weights / spread, new_u - u)

    # m = ȳ + σ z / √n, computed in place because z is large.
    z *= sigma[:-1]
    z /= np.sqrt(n)[:, None]
    z += mean[:, None]
    return z, sigma[1:]


def inside(x: np.ndarray, bounds: Bounds) -> np.ndarray:
    return (bounds[0] <= x) & (x <= bounds[1])


def first_inside(batches: Iterable[np.ndarray], bounds: Bounds, last: float) -> float:
    """A draw from a truncated distribution: the first candidate that lies inside the bounds.

    If every one misses, the chain stays where it was, which leaves the posterior unchanged too.
    """
    for candidates in batches:
        kept = candidates[inside(candidates, bounds)]
        if kept.size:
            return kept[0]
    return last
