"""The observed margins that a model must match, and IPF's steps in groups for a large table."""

from collections.abc import Container, Sequence
from functools import lru_cache
from math import prod

import numpy as np

from checker.models import ipf
from checker.models.hierarchy import Model
from checker.models.notation import Term

# Up to about this many cells, a step costs NumPy's overhead rather than arithmetic.
SMALL_TABLE = 1500


def fast_margin(table: np.ndarray, axes: Container[int]) -> np.ndarray:
    """`ipf.margin`, several times faster on a large table whose last axes are short."""
    shape = list(table.shape)
    for axis, size in enumerate(shape):
        if size > 1 and axis not in axes:
            table = np.einsum("ijk->ik", table.reshape(prod(shape[:axis]), size, -1))
            shape[axis] = 1
    return table.reshape(shape).astype(float)


class Margins:
    """The margins of `counts`, one for each generator of `model`.

    Steps that involve only some of the variables can all be taken on the margin of those
    variables, a *block*, and passed to the whole table at once. The result is plain IPF's, but a
    cycle through 15 two-way terms crosses a six-way table 3 or 4 times instead of 15.
    """

    def __init__(self, counts: np.ndarray, model: Model) -> None:
        self.counts, self.model = counts, model
        self.blocks: list[tuple[set[int], list[np.ndarray]]] = []
        for axes, generators in _blocks(model.generators, counts.shape):
            block = fast_margin(counts, axes)
            self.blocks.append((axes, [ipf.margin(block, generator) for generator in generators]))
        self.targets = [target for _, targets in self.blocks for target in targets]

    def support(self) -> np.ndarray:
        """The cells that lie in no empty margin."""
        support = np.ones(self.counts.shape, dtype=bool)
        for target in self.targets:
            if not target.all():
                support &= target > 0
        return support

    def fit(self, fitted: np.ndarray, tolerance: float, max_cycles: int) -> bool:
        """`ipf.fit` to these margins."""
        if len(self.blocks) == 1:
            return ipf.fit(fitted, self.targets, tolerance, max_cycles)
        for _ in range(max_cycles):
            settled = True
            for axes, targets in self.blocks:
                before = fast_margin(fitted, axes)
                after = before.copy()
                settled &= ipf.fit(after, targets, tolerance, max_cycles=1)
                fitted *= after / (before + ipf.TINY)
            if settled:
                return True
        return False


@lru_cache(maxsize=128)
def _blocks(generators: Sequence[Term], shape: Sequence[int]) -> list[tuple[set[int], list[Term]]]:
    """Group the generators so that each group's variables span a small part of the table."""
    if prod(shape) <= SMALL_TABLE:
        return [(set(range(len(shape))), list(generators))]
    left, blocks = list(generators), []
    while left:
        axes = set(left[0])
        while options := [
            wider
            for wider in (axes.union(term) for term in left)
            if wider != axes and prod(shape[axis] for axis in wider) * 12 <= prod(shape)
        ]:
            axes = max(options, key=lambda wider: sum(map(wider.issuperset, left)))
        blocks.append((axes, [term for term in left if axes.issuperset(term)]))
        left = [term for term in left if not axes.issuperset(term)]
    return blocks
