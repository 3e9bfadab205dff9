"""Iterative proportional fitting (IPF): the fitted counts of any hierarchical log-linear model.

The maximum-likelihood fit of [AB][AC][BC] is the one table of that form whose AB, AC and BC
margins equal the observed ones. So start from a table of ones and rescale it to match each of
those margins in turn. Matching one disturbs the others, but less with every cycle.

    targets = [margin(counts, axes) for axes in [(0, 1), (0, 2), (1, 2)]]
    fitted = np.ones(counts.shape)
    converged = fit(fitted, targets)

`loglinear` runs `fit`. On a large table it takes the same steps in groups: see tables/fast_ipf.py.
"""

from collections.abc import Container, Sequence

import numpy as np

TOLERANCE = 1e-10
MAX_CYCLES = 5000
TINY = 1e-300


def margin(table: np.ndarray, axes: Container[int]) -> np.ndarray:
    """Sum over every axis but `axes`. A summed axis stays, with length 1, so that it broadcasts."""
    others = tuple(axis for axis in range(table.ndim) if axis not in axes)
    return table.sum(axis=others, keepdims=True, dtype=float)


def scale(fitted: np.ndarray, target: np.ndarray) -> np.ndarray:
    """One step: rescale `fitted`, in place, to have the margin `target`. Returns the old margin."""
    current = margin(fitted, [axis for axis, size in enumerate(target.shape) if size > 1])
    fitted *= target / (current + TINY)  # an empty margin stays empty: 0 / TINY = 0
    return current


def cycle(fitted: np.ndarray, targets: Sequence[np.ndarray]) -> list[np.ndarray]:
    """One step for each margin of the model."""
    return [scale(fitted, target) for target in targets]


def fit(
    fitted: np.ndarray,
    targets: Sequence[np.ndarray],
    tolerance: float = TOLERANCE,
    max_cycles: int = MAX_CYCLES,
) -> bool:
    """Repeat cycles, in place, until one finds every margin already right. False if none does."""
    for _ in range(max_cycles):
        pairs = zip(cycle(fitted, targets), targets, strict=True)
        if all((abs(found - target) <= tolerance * target).all() for found, target in pairs):
            return True
    return False


def bayesian_cycle(
    table: np.ndarray, targets: Sequence[np.ndarray], rng: np.random.Generator
) -> None:
    """One turn of Bayesian IPF, in place: a Gibbs sampler whose steps are those of IPF.

    The targets are the margins of counts + prior. Given the rest of the model, an expected margin
    has a gamma distribution around its target, so each step matches a draw from that.
    """
    for target in targets:
        scale(table, rng.gamma(target))
