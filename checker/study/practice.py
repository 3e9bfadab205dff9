"""`drill`: a fresh problem at each call."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from checker.exercises.drills import TOPICS, Drawn, draw_problem
from checker.i18n import tr
from checker.study.display import Note, ShownVerdict, inline_html


@dataclass(frozen=True, repr=False)
class Drill:
    _drawn: Drawn

    @property
    def data(self) -> Any:
        return self._drawn.data

    def check(self, answer: Any) -> ShownVerdict:
        return ShownVerdict(**vars(self._drawn.exercise.judge(answer)))

    def solution(self) -> Note:
        value = round(float(self._drawn.exercise.targets.reference), 4)
        return Note(f"{self._drawn.working} = **{value:.10g}**")

    def _usage(self) -> str:
        return tr(
            "After `problem = drill(...)`, the data are `problem.data`. "
            "Answer with `problem.check(answer)`, or see `problem.solution()`."
        )

    def __repr__(self) -> str:
        return f"{self._drawn.question}\n{self.data!r}\n{self._usage()}"

    def _repr_html_(self) -> str:
        table = "" if isinstance(self.data, tuple) else self.data._repr_html_()
        question, usage = inline_html(self._drawn.question), inline_html(self._usage())
        return f"<div><p>{question}</p>{table}<small>{usage}</small></div>"


def drill(topic: str | None = None, seed: int | None = None) -> Drill:
    """A new problem on "lambda", "odds_ratio", "df", "g2" or "posterior", or on any of them."""
    rng = np.random.default_rng(seed)
    if topic is None:
        topic = str(rng.choice(list(TOPICS)))
    if topic not in TOPICS:
        raise ValueError(tr("The drill's topics are {topics}.", topics=", ".join(TOPICS)))
    return Drill(draw_problem(topic, rng))
