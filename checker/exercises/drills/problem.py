"""What a drill's topic makes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from checker.answers import Exercise
from checker.answers.kind import Kind
from checker.exercises.routes import Routes

Rng = np.random.Generator


@dataclass(frozen=True)
class Drawn:
    """A problem with its texts, which are already in the current language."""

    question: str
    data: Any  # a Table or a DataFrame, shown under the question, or a tuple of its numbers
    kind: Kind  # of a single number
    routes: Routes  # the right and the mistaken computations from `data`
    working: str  # the right one written out, to be followed by "= value"
    hints: Sequence[str]
    topic: str = ""

    @cached_property
    def exercise(self) -> Exercise:
        plain = Exercise(f"drill.{self.topic}", self.kind, data=lambda: self.data, **self.routes)
        value = round(float(plain.targets.reference), 4)
        return replace(plain, hints=self.hints, explanation=f"{self.working} = **{value:.10g}**")


Topic = Callable[[Rng], Drawn]
