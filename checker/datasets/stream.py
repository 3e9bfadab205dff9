"""A random source that never changes, so that a student's data is the same everywhere.

NumPy does not promise that a `Generator` stream survives an upgrade, and `log` may differ in its
last digit between platforms. This uses only SHAKE-256 and arithmetic that IEEE 754 fixes exactly.
Any change to the numbers drawn here changes every student's assignment.
"""

import hashlib
import json
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from checker.i18n import tr

Item = TypeVar("Item")
Size = int | tuple[int, ...] | None
LOG_TWO = 0.6931471805599453


class Stream:
    """Random numbers fixed by some words. The methods are called like a NumPy `Generator`'s."""

    def __init__(self, *words: str) -> None:
        self._key = json.dumps(words).encode("ascii")
        self._calls = 0

    def uniform(self, low: ArrayLike = 0.0, high: ArrayLike = 1.0, size: Size = None) -> Any:
        """Numbers from `low` up to, and not including, `high`."""
        start, stop = np.asarray(low), np.asarray(high)
        return _plain(start + (stop - start) * self._fractions(_shape(size, low, high)))

    def normal(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None) -> Any:
        """Normal variates, by Marsaglia's polar method."""
        shape = _shape(size, loc, scale)
        wanted = int(np.prod(shape))
        z = np.empty(0)
        while len(z) < wanted:
            x, y = 2 * self._fractions((2, 2 * wanted)) - 1
            radius2 = x * x + y * y
            inside = (radius2 > 0) & (radius2 < 1)
            x, radius2 = x[inside], radius2[inside]
            z = np.append(z, x * np.sqrt(-2 * _log(radius2) / radius2))
        return _plain(np.asarray(loc) + np.asarray(scale) * z[:wanted].reshape(shape))

    def integers(self, low: int, high: int | None = None, size: Size = None) -> Any:
        """Whole numbers from `low` to `high` - 1, or from 0 to `low` - 1."""
        if high is None:
            low, high = 0, low
        if not 0 < high - low <= 2**53:
            raise ValueError(tr("high must be above low, by no more than 2**53."))
        return _plain(low + ((high - low) * self._fractions(_shape(size))).astype(np.int64))

    def choice(self, options: Sequence[Item]) -> Item:
        """One of the options, each as likely as the others."""
        return options[self.integers(len(options))]

    def multinomial(self, n: int, weights: ArrayLike) -> np.ndarray:
        """`n` people dealt into cells in proportion to `weights`, whose shape the counts keep."""
        cells = np.asarray(weights, dtype=float)
        if not (np.isfinite(cells).all() and (cells >= 0).all() and cells.any()):
            raise ValueError(tr("The probabilities must be finite, not negative, and not all 0."))
        if n < 0 or n != int(n):
            raise ValueError(tr("n must be a whole number, {least} or more.", least=0))
        edges = np.cumsum(cells)
        dealt = np.searchsorted(edges / edges[-1], self._fractions((int(n),)), side="right")
        return np.bincount(dealt, minlength=cells.size).astype(np.int64).reshape(cells.shape)

    def _fractions(self, shape: tuple[int, ...]) -> np.ndarray:
        self._calls += 1
        block = hashlib.shake_256(self._key + self._calls.to_bytes(8, "big"))
        words = np.frombuffer(block.digest(8 * int(np.prod(shape))), dtype=">u8")
        return ((words >> 11) / 2**53).reshape(shape)


def _shape(size: Size, *parameters: ArrayLike) -> tuple[int, ...]:
    if size is None:
        return np.broadcast_shapes(*map(np.shape, parameters))
    return np.broadcast_shapes(size)


def _plain(values: np.ndarray) -> Any:
    return values if values.ndim else values.item()


def _log(x: np.ndarray) -> np.ndarray:
    """The natural logarithm, from the series of 2 artanh((m - 1) / (m + 1)) for the mantissa m."""
    mantissa, exponent = np.frexp(x)
    t = (mantissa - 1) / (mantissa + 1)
    series = np.zeros_like(t)
    for odd in range(35, 0, -2):
        series = series * (t * t) + 1 / odd
    return 2 * t * series + exponent * LOG_TWO
