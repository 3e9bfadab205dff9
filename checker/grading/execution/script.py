"""The steps that a notebook becomes: run this cell, hand over that variable."""

from dataclasses import dataclass
from typing import Any

from checker.grading.execution.roles import (
    DATA,
    STUDENT_ID,
    grade_id,
    is_test,
    without_hidden_tests,
)
from checker.grading.execution.statements import assigned_names


@dataclass
class Step:
    cell: int
    action: str  # "run" code, or hand over a variable as an "answer" or as the "id"
    text: str
    stop_before: int | None = None  # the statement at which an earlier attempt had to be stopped
    reason: str | None = None


def steps_of(cells: list[Any]) -> list[Step]:
    steps = []
    questions: list[str] = []
    for index, cell in enumerate(cells):
        if cell.cell_type != "code":
            continue
        # Before the cell's own code, which may call a `check` that the student has replaced.
        if is_test(cell):
            questions.append(grade_id(cell))
            steps.append(Step(index, "answer", grade_id(cell)))
        elif grade_id(cell) == DATA:
            steps.append(Step(index, "id", STUDENT_ID))
        if cell.source.strip():
            steps.append(Step(index, "run", without_hidden_tests(cell.source)))
        # An answer may be typed below its test cell. It counts only if it was blank there.
        if any(name in cell.source for name in questions) and not is_test(cell):
            late = assigned_names(cell.source)
            steps += [Step(index, "answer", name) for name in questions if name in late]
    return steps
