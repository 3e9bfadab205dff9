"""Iterative proportional fitting (IPF): the fitted counts of any hierarchical log-linear model.

The maximum-likelihood fit of [AB][AC][BC] is the one table of that form whose AB, AC and BC
margins equal the observed ones. So start from a table of ones and rescale it to match each of
those margins in turn. Matching one disturbs the others, but less with every cycle.

    targets = [margin(counts, axes) for axes in [(0, 1), (0, 2), (1, 2)]]
    fitted = np.ones(counts.shape)
    converged = fit(fitted, targets)
"""

from collections.abc import Callable, Container, Sequence
from math import prod

import numpy as np

TOLERANCE = 1e-10
MAX_CYCLES = 5000
TINY = np.array(1e-300)

Cycle = Callable[[np.ndarray, Sequence[np.ndarray]], list[np.ndarray]]


def margin(table: np.ndarray, axes: Container[int]) -> np.ndarray:
    """Sum over every axis but `axes`. A summed axis stays, with length 1, so that it broadcasts."""
    table, shape = np.asarray(table, dtype=float), list(table.shape)
    for axis, size in enumerate(shape):
        if size > 1 and axis not in axes:
            # This is table.sum(axis), several times faster when the axes behind it are short.
            table = np.einsum("ijk->ik", table.reshape(prod(shape[:axis]), size, -1))
            shape[axis] = 1
    return table.reshape(shape).copy()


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
    run_cycle: Cycle = cycle,
) -> bool:
    """Repeat cycles, in place, until one finds every margin already right. False if none does."""
    for _ in range(max_cycles):
        pairs = zip(run_cycle(fitted, targets), targets, strict=True)
        if all((abs(found - target) <= tolerance * target).all() for found, target in pairs):
            return True
    return False
