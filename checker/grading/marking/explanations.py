"""Diagnoses for wrong answers that the key does not explain, from edits to the model solution.

The points are fixed before this, and none of the student's code is run.
"""

import ast
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from checker.answers import Mark
from checker.diagnosis import Program, Work, explain, is_explained
from checker.diagnosis.likeness import Likeness
from checker.exercises.solutions import Solutions
from checker.syntax import parse_cell

STEPS = 3_000  # for one answer: a count, so that the same work always gets the same feedback


class Explainer:
    def __init__(self, source: NotebookNode, folder: Path) -> None:
        self._source, self._folder = source, folder

    @cached_property
    def _solutions(self) -> Solutions:
        return Solutions.of_notebook(self._source, self._folder)

    def explained(
        self, marks: Sequence[Mark], student_id: str | None, answers: Mapping[str, Any]
    ) -> list[Mark]:
        working = cache(lambda: self._solutions.on(student_id))
        return [self._explained(mark, answers.get(mark.question.id), working) for mark in marks]

    def _explained(self, mark: Mark, answer: Any, working: Any) -> Mark:
        if mark.points or is_explained(mark.targets, answer, mark.verdict):
            return mark
        name, work = mark.question.id, None
        # A key file does not need its notebook's solutions to run, and marking must not either.
        with suppress(Exception):
            likeness = Likeness(mark.targets)
            # Many slips end at a value such as 0, so the search would be long and show nothing.
            if not likeness.is_common(likeness.read(answer)):
                work = Work(working().before(name), self._program(name), steps=STEPS)
        return replace(mark, verdict=explain(mark.targets, answer, mark.verdict, work))

    def _program(self, name: str) -> Program:
        """With the functions that the cells above define, which a trial has to make for itself."""
        above = self._solutions.cells[: self._solutions.index[name]]
        statements = (each for cell in above for each in parse_cell(cell.text).body)
        functions = [ast.unparse(each) for each in statements if isinstance(each, ast.FunctionDef)]
        return Program.of("\n".join([*functions, self._solutions.source(name)]), name)
