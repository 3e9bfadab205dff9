"""How much it proves that two answers agree."""

import copy
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from checker.answers import Cells, Function, Number, Probability, RandomFunction, Sampled
from checker.answers.cases import Results, on_cases
from checker.answers.functions import Failure
from checker.answers.kind import Blank, Malformed
from checker.answers.problem import Targets, compute

EDGE = 0.02  # Many unrelated statements hold in nearly all the draws, or in nearly none.


def digits(value: float) -> tuple[int, int]:
    """The significant digits and the decimals that it takes to write it."""
    mantissa, exponent = f"{abs(value):.11e}".split("e")
    significant = len(mantissa.replace(".", "").rstrip("0"))
    return significant, significant - 1 - int(exponent)


def same(one: Any, other: Any) -> bool:
    """Equal, but for the order in which floats were added."""
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=1e-7, abs_tol=1e-12)
    if isinstance(one, np.ndarray) and isinstance(other, np.ndarray):
        return one.shape == other.shape and np.allclose(one, other, 1e-7, 1e-10, equal_nan=True)
    return one is not None and type(one) is type(other) and one == other


def rounds_to(value: Any, typed: Any, fewest_digits: int) -> bool:
    """Whether `typed` is `value`, written with fewer digits."""
    if not isinstance(typed, float | np.ndarray) or np.shape(value) != np.shape(typed):
        return False
    significant, decimals = zip(*map(digits, np.ravel(typed)), strict=True)
    near = np.abs(np.asarray(value, dtype=float) - typed) <= 0.5001 * 10.0 ** -max(*decimals, 0)
    return sum(significant) >= fewest_digits and bool(near.all())


@dataclass(frozen=True)
class Likeness:
    """Reads what a program makes as an answer to one problem."""

    targets: Targets

    @property
    def kind(self) -> Any:
        return self.targets.problem.kind

    def read(self, value: Any) -> Any:
        """A float, an array, a model or a set; for a function, a list of its results."""
        if isinstance(self.kind, Function):
            return [self._result(value, case) for case in self.kind.inputs]
        if isinstance(self.kind, Results) and callable(value):
            value = on_cases(value, self.targets.reference.cases, self.targets.reference.random)
        try:
            return self.kind.read(value, self.targets.reference)
        except (Blank, Malformed):
            return None

    def _result(self, function: Any, case: tuple[Any, ...]) -> Any:
        # Given the same generator, a sampler that is mended makes the very same draws.
        generator = [np.random.default_rng(0)] if isinstance(self.kind, RandomFunction) else []
        try:
            result = function(*copy.deepcopy(case), *generator)
            return np.squeeze(np.asarray(result, dtype=float))
        except Exception as error:
            return Failure(type(error).__name__)

    @cached_property
    def right(self) -> Any:
        reference = self.targets.reference
        if isinstance(self.kind, Function):
            return compute(self.read, self.targets.problem.reference)
        return float(reference) if isinstance(self.kind, Number) else self.read(reference)

    def agreeing(self, value: Any, wanted: Any) -> Any:
        """`read(value)`, which for a function stops at the first result that is not `wanted`."""
        if not isinstance(self.kind, Function):
            return self.read(value)
        pairs = zip(self.kind.inputs, wanted, strict=True)
        return (
            wanted if all(same(self._result(value, case), each) for case, each in pairs) else None
        )

    def is_right(self, given: Any) -> bool:
        if given is None or isinstance(self.kind, Function):
            return given is self.right
        return bool(self.kind.matches(given, self.targets.reference))

    def is_common(self, given: Any) -> bool:
        """Whether it is a value, such as 0 or 1, at which many routes end."""
        if isinstance(given, list):
            return any(isinstance(each, Failure) for each in given) or not any(map(np.any, given))
        if isinstance(given, np.ndarray):
            return isinstance(self.kind, Cells) and bool(np.ptp(given) < 1e-9)
        if not isinstance(given, float):
            return False
        edge = 10.0**-self.kind.decimals * 1.001 if self.kind.decimals else 0
        if isinstance(self.kind, Probability) and isinstance(self.kind, Sampled):
            edge = EDGE
        return min(abs(given), abs(abs(given) - 1)) <= edge

    def is_telling(self, given: Any) -> bool:
        """Whether another calculation would not hit exactly this value by chance."""
        if isinstance(given, float):
            return digits(given)[0] >= 3 and abs(given) > 1e-9
        return given is not None and not self.is_common(given)
