"""What every kind of answer can do."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np

from checker.answers.value import Answer
from checker.answers.verdict import Mistake
from checker.i18n import tr


class Blank(Exception):
    """Nothing has been attempted yet."""


class Malformed(Exception):
    """The answer is not of the kind asked for; the argument says what it is instead."""


class NotReady(Malformed):
    """The answer rests on a cell that has not been run; the argument is the whole message."""


class Kind(ABC):
    def target(self, rule: Any, data: tuple[Any, ...]) -> Any:
        """The value that a reference or a mistake gives on this data."""
        return rule(*data) if callable(rule) else rule

    def read(self, handed_in: Any, reference: Any) -> Any:
        """The answer in a form that `matches` can compare. Raises Blank or Malformed."""
        answer = Answer.of(handed_in)
        if answer.is_blank:
            raise Blank
        if answer.foreign is not None:
            raise Malformed(_describe_type(answer.foreign))
        return self.parse(answer, reference)

    def parse(self, answer: Answer, reference: Any) -> Any:
        return answer.single

    @abstractmethod
    def expected(self, reference: Any) -> str:
        """What to hand in, as a noun phrase."""

    @abstractmethod
    def matches(self, given: Any, target: Any) -> bool: ...

    def slips(self, given: Any, reference: Any) -> Iterator[Mistake]:
        """The general mistakes that explain `given`."""
        return iter(())

    def validate(self, given: Any, reference: Any) -> None:  # noqa: B027
        """Raise Malformed for what could never be right. Mistakes are looked for first."""

    def detail(self, given: Any, reference: Any) -> str:
        """Where a wrong answer is wrong."""
        return ""

    def form(self, reference: Any) -> str:
        """This kind as a few words that give nothing away; see `forms.py`."""
        raise ValueError(f"An assignment cannot ask for a {type(self).__name__}.")


def describe(value: Any) -> str:
    """A short account of a plain value, to follow "but got"."""
    if isinstance(value, str) and re.fullmatch(r"(\[[A-Z]+\])+", value):
        return tr("the model {model}", model=value[:60])
    if isinstance(value, str):
        return tr("the text {text!r}", text=value[:60])
    if isinstance(value, list):
        shape = np.array(value, dtype=object).shape
        if len(shape) > 1:
            return tr("a {shape} table", shape=" × ".join(map(str, shape)))
        return tr("a list of {count} items", count=len(value))
    return f"{value:g}" if isinstance(value, float) else repr(value)


def _describe_type(foreign: str) -> str:
    """Plain words for `Answer.foreign`."""
    if shape := re.fullmatch(r"\w+ \(([\d, ]+)\)", foreign):
        return tr(
            "{count:,} separate values (if they are draws, a last step must sum them up, such as "
            "`.mean()` or a quantile)",
            count=math.prod(map(int, re.findall(r"\d+", shape[1]))),
        )
    if re.search("function|method|ufunc|Dispatcher", foreign):
        return tr("a function that has not been called (are the `()` after its name missing?)")
    return tr("a whole `{type}` object (pick out the part that is asked for)", type=foreign)
