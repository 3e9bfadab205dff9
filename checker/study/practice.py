"""`drill`: a fresh problem at each call, chosen by what this student has got wrong."""

import re
from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np

from checker.answers import Exercise
from checker.exercises import by_chapter
from checker.exercises.drills import Drawn, draw_problem, topics, topics_of
from checker.i18n import tr
from checker.study.attempt import attempt
from checker.study.display import Note, Shown, ShownVerdict, inline_html, show
from checker.study.help import hints_up_to, worked_solution
from checker.study.record import attempts
from checker.study.session import running_cell

DRILL = "drill"  # what `check`, `hint` and `solution` call the latest problem
FADING = 0.4  # what is left of the need for a topic after one of its problems is solved

_recent: deque["Drill"] = deque(maxlen=2)


@dataclass(frozen=True, repr=False)
class Drill(Shown):
    _drawn: Drawn
    _reason: str = ""

    @property
    def data(self) -> Any:
        return self._drawn.data

    @property
    def exercise(self) -> Exercise:
        return self._drawn.exercise

    def check(self, answer: Any) -> ShownVerdict:
        before = _recent[0]
        if self is not before and not self.exercise.judge(answer) and before.exercise.judge(answer):
            message = tr(
                "That is right for the problem before this one. Running `drill` again has made a "
                "new problem: keep it in one cell, and your answer in another."
            )
            return show(ShownVerdict("unanswered", message))
        return attempt(self.exercise, answer, DRILL)

    def hint(self, number: int | None = None) -> Note:
        return show(Note(hints_up_to(self.exercise, number, DRILL)))

    def solution(self) -> Note:
        return show(Note(worked_solution(self.exercise)))

    def _usage(self) -> str:
        """It names only what exists, however the student has called `drill`."""
        if named := re.search(r"^(\w+) *= *(?:\w+\.)?drill\(", running_cell(), re.MULTILINE):
            return tr(
                "The data are `{name}.data`. Answer in another cell, with `{name}.check(answer)`.",
                name=named[1],
            )
        return tr(
            'Answer in another cell, with `check("drill", answer)`. To compute with the data, run '
            "`problem = drill(again=True)`: they are then `problem.data`."
        )

    def __repr__(self) -> str:
        data = "" if isinstance(self.data, tuple) else repr(self.data)
        return "\n".join(filter(None, [self._reason, self._drawn.question, data, self._usage()]))

    def _repr_html_(self) -> str:
        table = "" if isinstance(self.data, tuple) else self.data._repr_html_()
        reason = f"<p><em>{inline_html(self._reason)}</em></p>" if self._reason else ""
        question, usage = inline_html(self._drawn.question), inline_html(self._usage())
        return (
            f'<div class="workbook-drill">{reason}<p>{question}</p>{table}'
            f"<small>{usage}</small></div>"
        )


def drill(
    topic: str | None = None,
    seed: int | None = None,
    *,
    chapter: str | None = None,
    again: bool = False,
) -> Drill:
    """A new problem on `topic`, on one of a chapter's topics, or on any; `again` shows the last.

    Where there is a choice and no `seed`, topics on which you have made mistakes come more often.
    """
    if again:
        return show(latest_drill())
    if topic is not None and topic not in topics():
        raise ValueError(tr("The drill's topics are {topics}.", topics=", ".join(topics())))
    rng = np.random.default_rng(seed)
    choices = [topic] if topic else list(topics() if chapter is None else topics_of(chapter))
    problems = [draw_problem(each, rng) for each in choices]
    needs = [_need(each) if seed is None and not topic else (0.0, "") for each in problems]
    weights = np.array([0.1 + need for need, _ in needs])
    chosen = rng.choice(len(problems), p=weights / weights.sum())
    _recent.append(Drill(problems[chosen], needs[chosen][1]))
    return show(_recent[-1])


def latest_drill() -> Drill:
    if not _recent:
        raise ValueError(tr("There is no drill yet. Run the cell with `drill(...)` first."))
    return _recent[-1]


def _need(problem: Drawn) -> tuple[float, str]:
    """How much this student needs such a problem, and why, to tell them."""
    exercise = problem.exercise
    titles = {mistake.name: mistake.title for mistake in exercise.mistakes}
    # The exercises that can go wrong in the same ways teach the same idea.
    akin = {exercise.id} | {
        each.id
        for exercises in by_chapter().values()
        for each in exercises
        if any(mistake.name in titles for mistake in each.mistakes)
    }
    need, reason = 0.0, ""
    for earlier in attempts():
        if earlier.mistake in titles:
            need += 1
            title = tr(titles[earlier.mistake])
            reason = tr("Chosen for you, after an earlier slip: {title}.", title=title)
        elif earlier.status == "incorrect" and earlier.exercise in akin:
            need += 0.3
        elif earlier.status == "correct" and earlier.exercise == exercise.id:
            need, reason = need * FADING, ""
    return need, reason
