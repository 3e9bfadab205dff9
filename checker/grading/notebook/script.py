"""The steps that a notebook becomes: run this cell, hand over that variable."""

import ast
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from checker.grading.notebook.roles import DATA, grade_id, is_answer, is_test
from checker.grading.notebook.statements import assigned_names, statements
from checker.recording.record import STUDENT_ID


@dataclass
class Step:
    cell: int
    action: str  # "run" code, or hand over a variable as an "answer" or as the "id"
    text: str
    expression: str = ""  # of an answer: what its test cell gives to `check`
    stop_before: int | None = None  # the statement at which an earlier attempt had to be stopped
    reason: str | None = None


def steps_of(cells: list[Any]) -> list[Step]:
    steps: list[Step] = []
    asked: dict[str, str] = {}  # each question so far, with its expression
    # An answer may be typed below its test cell. It counts only if it was blank there.
    late: dict[str, Step] = {}
    makes_data: list[str] = []
    for index, cell in enumerate(cells):
        if cell.cell_type != "code":
            continue
        if is_test(cell) or is_answer(cell):
            steps += late.values()
            late.clear()
        if is_test(cell):
            name = grade_id(cell)
            asked[name] = _handed_over(name, cell.source)
            pair = [Step(index, "answer", name, asked[name]), Step(index, "run", cell.source)]
            # A variable is read before a `check` that the student may have replaced. A function's
            # results need what the cell imports.
            steps += pair if asked[name] == name else reversed(pair)
            continue
        if grade_id(cell) == DATA:
            steps.append(Step(index, "id", STUDENT_ID))
            makes_data = [line for line in cell.source.splitlines() if STUDENT_ID in line][:1]
        if cell.source.strip():
            steps.append(Step(index, "run", cell.source))
        if not grade_id(cell) and not asked and set(makes_data) & set(cell.source.splitlines()):
            steps.append(Step(index, "id", STUDENT_ID))  # The student made their data again.
        if any(name in cell.source for name in asked):
            names = assigned_names(cell.source)
            late |= {
                name: Step(index, "answer", name, asked[name]) for name in asked if name in names
            }
    return [*steps, *late.values()]


@lru_cache(maxsize=256)
def _handed_over(name: str, test: str) -> str:
    for statement in statements(test):
        match statement.node:
            case ast.Expr(ast.Call(ast.Name("check"), [_, value, *_])):
                return ast.unparse(value)
    return name
