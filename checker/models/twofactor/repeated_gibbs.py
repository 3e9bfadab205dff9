"""The Gibbs sampler for people who were measured more than once.

A person's means in the W cells that vary within people are one draw from N(m, Σ). The true cell
means m have a flat prior. Σ is free, so people differ in their level and in each of their effects.
Its prior is inverse Wishart, with the weight of at most one typical person of these data.

1. Given everyone's means, Σ is inverse Wishart, and then m is normal.
2. Given everyone's means, σ, the SD among one person's trials in one cell, is from a χ².
3. Given m, Σ and σ, fill in the mean that a person would have had in a cell with a full set of
   trials, wherever some or all of them are missing.

With nothing missing, step 3 has no work and the draws are independent. All the chains take each
step together, along the first axis of every array.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from checker.i18n import tr
from checker.models.twofactor.people import People


class Turn(NamedTuple):
    """One draw from each chain. `covariance` is that of one person's single measurements."""

    means: np.ndarray
    covariance: np.ndarray
    sigma_e: np.ndarray
    sigma_subject: np.ndarray


def full_trials(people: People) -> np.ndarray:
    """How many trials make a full set in each cell: the usual number, in the busiest group."""
    trials = np.where(people.trials > 0, people.trials, np.nan)
    full = np.max([np.nanmedian(trials[people.group == g], 0) for g in set(people.group)], 0)
    # A few stray repeats say too little about σ, and count as one measurement.
    return full if people.sse and np.nansum(trials - 1) >= 4 else np.ones_like(full)


def typical_person(people: People) -> tuple[np.ndarray, np.ndarray]:
    """Everyone's means with rough guesses in the gaps, and Σ as repeated-measures ANOVA has it."""
    seen, group = people.trials > 0, people.group
    member = np.equal.outer(np.unique(group), group).astype(float)
    centre = (member @ people.means / (member @ seen))[group]
    level = np.mean(people.means - centre, axis=1, where=seen, keepdims=True)
    left = np.where(seen, people.means - centre, level)
    if abs(left).max() <= 1e-12 * abs(centre).max():
        raise ValueError(
            tr("Everyone in a cell has the same mean, so nothing shows how people differ.")
        )
    # One mean square each for people, people × A, people × B and people × A × B.
    sides = [(np.full((n, n), 1 / n), np.eye(n) - 1 / n) for n in people.inner]
    sigma = 1e-8 * left.var() * np.eye(seen.shape[1])  # so that no direction has variance 0
    for part in (np.kron(down, across) for down, across in product(*sides)):
        if part.any():
            df = (len(group) - len(member)) * part.trace() * (1 if part.min() > 0 else seen.mean())
            sigma += part * ((left @ part) ** 2).sum() / df
    return centre + left, sigma


def turns(people: People, chains: int, rng: np.random.Generator) -> Iterator[Turn]:
    """The chains' draws, one turn after another without end."""
    group, trials, (count, width) = people.group, people.trials, people.trials.shape
    sizes, full = np.bincount(group), full_trials(people)
    average = np.equal.outer(np.arange(len(sizes)), group) / sizes[:, None]
    df, repeats = count - len(sizes), (trials - 1).clip(0).sum()
    guess, typical = typical_person(people)
    # So light a prior keeps an effect's interval close to the paired t interval, even for 3 people.
    imaginary = min(1, (df / 6) ** 2)
    prior, prior_df = imaginary * typical, width - 1 + imaginary / 2

    # The mean of n trials strays from that of a full set with variance σ² / weight.
    short = trials < full
    weight = np.where(short, trials * full / np.where(short, full - trials, 1), 0)
    gaps = [(cell, np.flatnonzero(who)) for cell, who in enumerate(short.T) if who.any()]
    # Starting far apart gives R-hat something to detect.
    values = guess + short * np.sqrt(typical.diagonal()) * rng.standard_normal((chains, 1, width))

    while True:
        centre = average @ values
        left = values - centre[:, group]
        squares = left.mT @ left
        root = _inverse_wishart_root(squares + prior, df + prior_df, rng)
        sigma = root @ root.mT
        means = centre + rng.standard_normal(centre.shape) @ root.mT / np.sqrt(sizes)[:, None]

        if full.max() > 1:
            strayed = np.einsum("cpw,pw->c", (values - people.means) ** 2, weight)
            error = (people.sse + strayed) / rng.chisquare(
                repeats + np.count_nonzero(weight) - 1, chains
            )
        else:
            # With one trial a cell, σ² is all that a person's level leaves unexplained.
            unexplained = np.einsum("cww->c", squares) - squares.sum(axis=(1, 2)) / width
            error = unexplained.clip(0) / rng.chisquare(df * (width - 1), chains)
        level = sigma.mean(axis=(1, 2)) - error * np.mean(1 / full) / width
        single = sigma + error[:, None, None] * np.diag(1 - 1 / full)
        yield Turn(means, single, np.sqrt(error), np.sqrt(level.clip(0)))

        if gaps:
            precision = np.linalg.inv(sigma)
        for cell, who in gaps:
            now, own = values[:, who, cell], precision[:, cell, cell, None]
            pull = ((values[:, who] - means[:, group[who]]) @ precision[:, :, cell, None])[..., 0]
            seen = weight[who, cell] / error[:, None] if full[cell] > 1 else 0
            shift = (seen * (people.means[who, cell] - now) - pull) / (own + seen)
            values[:, who, cell] = (
                now + shift + rng.standard_normal(now.shape) / np.sqrt(own + seen)
            )


def _inverse_wishart_root(scale: np.ndarray, df: float, rng: np.random.Generator) -> np.ndarray:
    """R such that R Rᵀ is a draw from the inverse Wishart distribution, by Bartlett's method."""
    places = np.arange(scale.shape[-1])
    bartlett = rng.standard_normal(scale.shape) * np.greater.outer(places, places)
    bartlett[:, places, places] = np.sqrt(rng.chisquare(df - places, scale.shape[:2]))
    return np.linalg.solve(bartlett, np.linalg.cholesky(scale).mT).mT
