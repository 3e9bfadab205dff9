"""`check`, `hint` and `solution`."""

from typing import Any

from checker.answers import Exercise
from checker.exercises import find
from checker.i18n import tr
from checker.study.attempt import attempt
from checker.study.display import Note, ShownVerdict, show
from checker.study.help import hints_up_to, worked_solution
from checker.study.practice import DRILL, latest_drill
from checker.study.recording import record_answer
from checker.study.session import running_cell


def check(exercise_id: str, answer: Any = ..., *, form: str | None = None) -> ShownVerdict:
    """Judge an answer, and name the mistake behind a wrong one.

    An assignment's cells give `form`, and learn only whether the answer is well formed. Their
    output keeps the answer for the grader.
    """
    if form is not None:
        return record_answer(exercise_id, answer, form)
    if _is_drill(exercise_id):
        return latest_drill().check(answer)
    if "### BEGIN SOLUTION" in running_cell() and str(exercise_id).isidentifier():
        note = tr("This is an assignment's model answer. `workbook add` makes the key from it.")
        return show(ShownVerdict("recorded", note))
    return attempt(find(exercise_id), answer, exercise_id)


def hint(exercise_id: str, number: int | None = None) -> Note:
    """One more hint at each call, or the hints up to `number`."""
    return show(Note(hints_up_to(_exercise(exercise_id), number, exercise_id)))


def solution(exercise_id: str) -> Note:
    """The reasoning and the code of a worked solution."""
    return show(Note(f"**{tr('Worked solution')}**\n\n{worked_solution(_exercise(exercise_id))}"))


def _is_drill(exercise_id: object) -> bool:
    return isinstance(exercise_id, str) and exercise_id == DRILL


def _exercise(exercise_id: str) -> Exercise:
    return latest_drill().exercise if _is_drill(exercise_id) else find(exercise_id)
