"""The observed margins that a model must match, and the quickest way to match them."""

from collections.abc import Sequence
from math import prod

import numpy as np

from checker.models import ipf
from checker.models.hierarchy import Model
from checker.models.notation import Term

# Below this size a step costs NumPy's overhead, not arithmetic, and blocks gain nothing.
SMALL_TABLE = 2000


class Margins:
    """The margins of `counts`, one for each generator of `model`.

    Steps that involve only some of the variables can all be taken on the margin of those
    variables, a *block*, and passed to the whole table at once. The result is plain IPF's, but a
    cycle through 15 two-way terms crosses a six-way table 3 or 4 times instead of 15.
    """

    def __init__(self, counts: np.ndarray, model: Model) -> None:
        self.counts, self.model = counts, model
        self.blocks = _blocks(model.generators, counts.shape)
        self.targets: list[np.ndarray] = []
        for axes, generators in self.blocks:
            block = ipf.margin(counts, axes)
            self.targets += [ipf.margin(block, generator) for generator in generators]

    def support(self) -> np.ndarray:
        """The cells that lie in no empty margin."""
        support = np.ones(self.counts.shape, dtype=bool)
        for target in self.targets:
            if not target.all():
                support &= target > 0
        return support

    def fit(self, fitted: np.ndarray, tolerance: float, max_cycles: int) -> bool:
        run_cycle = self._cycle if len(self.blocks) > 1 else ipf.cycle
        return ipf.fit(fitted, self.targets, tolerance, max_cycles, run_cycle)

    def _cycle(self, fitted: np.ndarray, targets: Sequence[np.ndarray]) -> list[np.ndarray]:
        found: list[np.ndarray] = []
        for axes, generators in self.blocks:
            before = ipf.margin(fitted, axes)
            after = before.copy()
            found += ipf.cycle(after, targets[len(found) : len(found) + len(generators)])
            fitted *= after / np.maximum(before, ipf.TINY)
        return found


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
