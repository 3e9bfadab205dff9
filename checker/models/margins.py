"""The observed margins that a model must match, and the quickest way to match them."""

from collections.abc import Sequence
from functools import lru_cache
from math import prod

import numpy as np

from checker.models import ipf
from checker.models.hierarchy import Model
from checker.models.notation import Term

# Up to about this many cells, a step costs NumPy's overhead rather than arithmetic.
SMALL_TABLE = 1500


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
        """`ipf.fit`, on a C-ordered table."""
        if len(self.blocks) == 1:
            return ipf.fit(fitted, self.targets, tolerance, max_cycles, _quick_cycle)
        return ipf.fit(fitted, self.targets, tolerance, max_cycles, self._block_cycle)

    def _block_cycle(self, fitted: np.ndarray, targets: Sequence[np.ndarray]) -> list[np.ndarray]:
        found: list[np.ndarray] = []
        for axes, generators in self.blocks:
            before = ipf.margin(fitted, axes)
            after = before.copy()
            found += _quick_cycle(after, targets[len(found) : len(found) + len(generators)])
            fitted *= after / (before + ipf.TINY)
        return found


def _quick_cycle(fitted: np.ndarray, targets: Sequence[np.ndarray]) -> list[np.ndarray]:
    """`ipf.cycle`, in fewer calls to NumPy if the table is small."""
    if fitted.size > SMALL_TABLE:
        return ipf.cycle(fitted, targets)
    cells, found = fitted.ravel(), []
    for target in targets:
        places = _places(fitted.shape, target.shape)
        current = np.bincount(places, cells).reshape(target.shape)
        cells *= (target / (current + ipf.TINY)).ravel()[places]
        found.append(current)
    return found


@lru_cache(maxsize=1024)
def _places(shape: tuple[int, ...], margin_shape: tuple[int, ...]) -> np.ndarray:
    """For each cell, the position of the margin's cell that it belongs to."""
    return np.broadcast_to(np.arange(prod(margin_shape)).reshape(margin_shape), shape).flatten()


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
