"""The steps that a notebook becomes: run this cell, hand over that variable."""

from dataclasses import dataclass
from typing import Any

from checker.grading.notebook.roles import DATA, STUDENT_ID, grade_id, is_answer, is_test
from checker.grading.notebook.statements import assigned_names


@dataclass
class Step:
    cell: int
    action: str  # "run" code, or hand over a variable as an "answer" or as the "id"
    text: str
    stop_before: int | None = None  # the statement at which an earlier attempt had to be stopped
    reason: str | None = None


def steps_of(cells: list[Any]) -> list[Step]:
    steps: list[Step] = []
    asked: list[str] = []
    # An answer may be typed below its test cell. It counts only if it was blank there.
    late: dict[str, Step] = {}
    makes_data: list[str] = []
    for index, cell in enumerate(cells):
        if cell.cell_type != "code":
            continue
        if is_test(cell) or is_answer(cell):
            steps += late.values()
            late.clear()
        # Before the cell's own code, which may call a `check` that the student has replaced.
        if is_test(cell):
            asked.append(grade_id(cell))
            steps.append(Step(index, "answer", grade_id(cell)))
        elif grade_id(cell) == DATA:
            steps.append(Step(index, "id", STUDENT_ID))
            makes_data = [line for line in cell.source.splitlines() if STUDENT_ID in line][:1]
        if cell.source.strip():
            steps.append(Step(index, "run", cell.source))
        if not grade_id(cell) and not asked and set(makes_data) & set(cell.source.splitlines()):
            steps.append(Step(index, "id", STUDENT_ID))  # The student made their data again.
        if not is_test(cell) and any(name in cell.source for name in asked):
            names = assigned_names(cell.source)
            late |= {name: Step(index, "answer", name) for name in asked if name in names}
    return [*steps, *late.values()]
