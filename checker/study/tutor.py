"""`check`, `hint` and `solution`."""

from collections import Counter
from typing import Any

from checker.exercises import find
from checker.i18n import tr
from checker.study.display import Note, ShownVerdict
from checker.study.record import record_path, save_attempt
from checker.study.recording import record_answer
from checker.study.worked import solution_code

_hints_shown: Counter[str] = Counter()


def check(exercise_id: str, answer: Any = ..., *, form: str | None = None) -> ShownVerdict:
    """Judge an answer, and name the mistake if it is a known one.

    An assignment's cells give `form`, and learn only whether the answer is well formed. Their
    output keeps the answer for the grader.
    """
    if form is not None:
        return record_answer(exercise_id, answer, form)
    exercise = find(exercise_id)
    verdict = exercise.judge(answer)
    footer = []
    if not verdict and exercise.hints:
        footer.append(tr('For a hint, run `hint("{id}")`.', id=exercise.id))
    if verdict.status != "unanswered":
        try:
            save_attempt(exercise.id, verdict.status)
        except OSError:
            footer.append(tr("Your progress could not be saved in {path}.", path=record_path()))
    return ShownVerdict(**vars(verdict), footer=" ".join(footer))


def hint(exercise_id: str, number: int | None = None) -> Note:
    """One more hint at each call, or the hints up to `number`."""
    exercise = find(exercise_id)
    _hints_shown[exercise.id] += 1
    shown = exercise.hints[: _hints_shown[exercise.id] if number is None else max(number, 1)]
    total = len(exercise.hints)
    lines = [
        "**" + tr("Hint {number} of {total}", number=i, total=total) + f"**: {tr(text)}"
        for i, text in enumerate(shown, start=1)
    ]
    if len(shown) < total:
        lines.append(tr("Run this again for the next hint."))
    else:
        lines.append(tr('For the worked solution, run `solution("{id}")`.', id=exercise.id))
    return Note("\n\n".join(lines))


def solution(exercise_id: str) -> Note:
    """The reasoning and the code of a worked solution."""
    exercise = find(exercise_id)
    code = solution_code(exercise.id)
    parts = ["**" + tr("Worked solution") + "**", tr(exercise.explanation)]
    return Note("\n\n".join(parts + ([f"```python\n{code}\n```"] if code else [])))
