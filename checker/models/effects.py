"""Sum-to-zero effects: the one idea behind both halves of the workbook.

Applied to cell means it gives μ, a, b and (ab). Applied to log counts it gives λ.
"""

import numpy as np


def effect(table: np.ndarray, term: tuple[int, ...], batch: int = 0) -> np.ndarray:
    """The part of `table` that belongs to the factors in `term` and to no fewer of them.

    `term` is () for the grand mean, (0,) for the first main effect, (0, 1) for an interaction.
    The first `batch` axes, such as one for posterior draws, are not factors and are kept.
    """
    others = tuple(axis for axis in range(batch, table.ndim) if axis - batch not in term)
    part = table.mean(axis=others)
    # Centring along each factor in turn takes out every lower-order effect.
    for axis in range(batch, part.ndim):
        part = part - part.mean(axis=axis, keepdims=True)
    return part
