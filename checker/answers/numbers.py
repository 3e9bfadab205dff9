"""Answers that are one number: computed exactly, or estimated from draws."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from checker.answers.kind import Kind, Malformed, describe
from checker.answers.slips import COMPLEMENT, PERCENTAGE, TOO_FEW_DECIMALS, WRONG_SIGN
from checker.answers.value import Answer
from checker.answers.verdict import Mistake
from checker.i18n import tr

# A right method lands further out than this about once in 150,000 runs with independent draws,
# and once in 20,000 with the slight autocorrelation of the Gibbs sampler's σ.
STANDARD_ERRORS = 4.5


def last_digit(decimals: int) -> float:
    """Just under one unit in the last place asked for.

    Half a unit would refuse those who follow a textbook and carry that many decimals throughout.
    """
    return 0.999999 * 10.0**-decimals


@dataclass(frozen=True)
class Number(Kind):
    """A number that may be rounded to `decimals` places."""

    decimals: int = 3

    def expected(self, reference: Any) -> str:
        return tr("a single number")

    def form(self, reference: Any) -> str:
        return "number"

    def parse(self, answer: Answer, reference: Any) -> float:
        value = answer.single
        if not isinstance(value, float) or not math.isfinite(value):
            raise Malformed(describe(value))
        return value

    def tolerance(self, target: Any) -> float:
        return last_digit(self.decimals)

    def matches(self, given: float, target: Any) -> bool:
        return abs(given - float(target)) <= self.tolerance(target)

    def slips(self, given: float, reference: Any) -> Iterator[Mistake]:
        for decimals in range(self.decimals):
            # One significant digit is as likely a guess as a rounding.
            if given == round(float(reference), decimals) and abs(given) * 10**decimals >= 10:
                yield TOO_FEW_DECIMALS
        if self.matches(-given, reference):
            yield WRONG_SIGN


@dataclass(frozen=True)
class Integer(Number):
    """A count, such as degrees of freedom."""

    decimals: int = 0

    def expected(self, reference: Any) -> str:
        return tr("a whole number")

    def form(self, reference: Any) -> str:
        return "integer"

    def tolerance(self, target: Any) -> float:
        return 1e-6

    def validate(self, given: float, reference: Any) -> None:
        if not self.matches(given, round(given)):
            raise Malformed(describe(given))


@dataclass(frozen=True)
class Probability(Number):
    """A probability or proportion from a formula, such as a p-value."""

    def expected(self, reference: Any) -> str:
        return tr("a single number from 0 to 1")

    def form(self, reference: Any) -> str:
        return "probability"

    def slips(self, given: float, reference: Any) -> Iterator[Mistake]:
        if self.matches(1 - given, reference):
            yield COMPLEMENT
        if given > 1 and self.matches(given / 100, reference):
            yield PERCENTAGE
        yield from super().slips(given, reference)

    def validate(self, given: float, reference: Any) -> None:
        if not 0 <= given <= 1:
            raise Malformed(describe(given))


@dataclass(frozen=True)
class Estimate:
    """A reference for a sampled answer: its standard error from T draws is `spread` / √T."""

    value: float
    spread: float
    draws: float = math.inf  # behind `value` itself; infinite for a closed form

    def __float__(self) -> float:
        return float(self.value)

    @classmethod
    def mean(cls, draws: ArrayLike) -> "Estimate":
        """An EAP, or a probability if the draws are True and False."""
        draws = np.asarray(draws)
        return cls(float(draws.mean()), float(draws.std()), draws.size)

    @classmethod
    def sd(cls, draws: ArrayLike) -> "Estimate":
        squares = np.square(draws - np.mean(np.asarray(draws)))
        sd = math.sqrt(squares.mean())
        return cls(sd, float(squares.std()) / (2 * sd), squares.size)

    @classmethod
    def quantile(cls, draws: ArrayLike, q: float) -> "Estimate":
        draws = np.asarray(draws)
        step = min(q, 1 - q) / 3
        below, value, above = np.quantile(draws, [q - step, q, q + step])
        slope = (above - below) / (2 * step)
        return cls(float(value), float(slope) * math.sqrt(q * (1 - q)), draws.size)


@dataclass(frozen=True)
class Sampled(Number):
    """A posterior mean, SD or quantile from `draws` draws; the reference is an Estimate."""

    draws: int = 100_000

    def expected(self, reference: Any) -> str:
        return tr("a single number that summarises the draws")

    def tolerance(self, target: Any) -> float:
        error = target.spread * math.sqrt(1 / self.draws + 1 / target.draws)
        return STANDARD_ERRORS * error + last_digit(self.decimals) / 2


@dataclass(frozen=True)
class SampledProbability(Probability, Sampled):
    """A share of `draws` draws; the reference is an Estimate or an exact probability."""

    def expected(self, reference: Any) -> str:
        return tr("a single number from 0 to 1 (a share of the draws)")

    def tolerance(self, target: Any) -> float:
        if not isinstance(target, Estimate):
            target = Estimate(float(target), math.sqrt(max(target * (1 - target), 0)))
        # Near 0 and 1 the count of draws is Poisson, with a longer tail than the normal.
        return super().tolerance(target) + 3 / self.draws
