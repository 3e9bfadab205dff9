"""A log-linear model as a Poisson regression, log m = Xθ, without ever storing X.

Each term has a parameter for each of its cells where no variable is at its first level. Products
with X are then margins and broadcasts. A last axis beyond the table's holds a batch of tables.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from math import prod
from typing import Any

import numpy as np

from checker.i18n import tr
from checker.models.hierarchy import Model
from checker.models.notation import Term
from checker.models.tables.fast_ipf import fast_margin

MAX_PARAMETERS = 4000
NEWTON_STEPS = 100


class Design:
    def __init__(self, model: Model, shape: tuple[int, ...]) -> None:
        self.shape, self.size = shape, model.parameters(shape)
        if self.size > MAX_PARAMETERS:
            raise ValueError(
                tr(
                    "{model} has {size} parameters on this table, and this calculation is limited "
                    "to {limit}. Merge some levels or use a simpler model.",
                    model=model,
                    size=self.size,
                    limit=MAX_PARAMETERS,
                )
            )
        # For each term, the parameter of each of its cells. The spare position `size` means none.
        self.positions: dict[Term, np.ndarray] = {}
        used = 0
        for term in model.terms:
            cells = np.full([n if axis in term else 1 for axis, n in enumerate(shape)], self.size)
            free = cells[tuple(slice(int(axis in term), None) for axis in range(len(shape)))]
            free[...] = np.arange(used, used + free.size).reshape(free.shape)
            used += free.size
            self.positions[term] = cells

    def predict(self, theta: np.ndarray) -> np.ndarray:
        """Xθ."""
        padded = np.concatenate([theta, np.zeros_like(theta[:1])])
        table = np.zeros(self.shape + theta.shape[1:])
        for positions in self.positions.values():
            table += padded[positions]
        return table

    def totals(self, table: np.ndarray) -> np.ndarray:
        """Xᵀ table."""
        totals = np.zeros((self.size + 1, *table.shape[len(self.shape) :]))
        for term, positions in self.positions.items():
            totals[positions] = fast_margin(table, (*term, len(self.shape)))
        return totals[:-1]

    def pairs(self) -> Iterator[tuple[set[int], list[tuple[np.ndarray, np.ndarray]]]]:
        """The positions of each unordered pair of terms, grouped by the variables they span."""
        groups: dict[frozenset[int], list[tuple[np.ndarray, np.ndarray]]] = {}
        for s, t in combinations_with_replacement(self.positions, 2):
            groups.setdefault(frozenset(s + t), []).append((self.positions[s], self.positions[t]))
        return ((set(axes), pairs) for axes, pairs in groups.items())

    def information(self, weights: np.ndarray) -> np.ndarray:
        """Xᵀ diag(weights) X."""
        weights = weights.astype(float, copy=False)
        matrix = np.zeros((self.size + 1, self.size + 1, *weights.shape[len(self.shape) :]))
        for axes, pairs in self.pairs():
            sums = fast_margin(weights, axes | {len(self.shape)})
            for rows, columns in pairs:
                matrix[rows, columns] = matrix[columns, rows] = sums
        return matrix[:-1, :-1]

    def rank(self, cells: np.ndarray) -> int:
        """How many parameters these cells can tell apart."""
        matrix = self.information(cells)
        used = matrix.diagonal() > 0
        norms = np.sqrt(matrix.diagonal()[used])
        matrix = matrix[np.ix_(used, used)] / np.outer(norms, norms)
        return int(np.linalg.matrix_rank(matrix, tol=1e-10, hermitian=True))

    def rows(self, cells: np.ndarray) -> Any:
        """The rows of X for these cells, as a sparse matrix."""
        from scipy.sparse import csr_array

        columns = np.stack(
            [np.broadcast_to(p, self.shape)[cells] for p in self.positions.values()], axis=1
        )
        row, term = np.nonzero(columns < self.size)
        return csr_array((np.ones(len(row)), (row, columns[row, term])), (len(columns), self.size))

    def newton(self, counts: np.ndarray, fitted: np.ndarray, gain: float) -> np.ndarray:
        """Improve a batch of fits in place, until a step would lower G² by less than `gain`.

        For the tables on which IPF crawls. Returns which of them got there.
        """
        active, diagonal = np.arange(counts.shape[-1]), np.arange(self.size)
        for _ in range(NEWTON_STEPS):
            current = fitted.take(active, -1)
            score = self.totals(counts.take(active, -1) - current)
            matrix = self.information(current)
            # Zeros leave parameters that no cell depends on; a slight ridge keeps those still.
            ridge = matrix[diagonal, diagonal]
            matrix[diagonal, diagonal] += np.where(ridge > 0, 1e-13 * ridge, 1)
            theta = np.linalg.solve(matrix.T, score.T[..., None])[..., 0].T
            step = np.where(current > 0, self.predict(theta), 0)
            # Shortened like this, a step always raises the likelihood.
            rise = step.reshape(prod(self.shape), -1).max(axis=0).clip(1e-12)
            fitted[..., active] = current * np.exp(step * np.log1p(rise) / rise)
            active = active[~(abs((score * theta).sum(axis=0)) < gain)]
            if not active.size:
                break
        return ~np.isin(np.arange(counts.shape[-1]), active)
