"""What a marker has beside an answer: the author's guide, and that student's right results."""

import json
import re
from functools import cached_property, lru_cache

from nbformat import from_dict

from checker.answers import Assignment
from checker.answers.problem import Targets, compute
from checker.answers.rubric import Rubric as Guide
from checker.exercises.keys import load_key
from checker.grading.course import Course
from checker.grading.gradebook.hand_marks import Column
from checker.grading.gradebook.rubrics import Rubric
from checker.grading.notebook.roles import grade_id
from checker.recording.record import shown


class Aids:
    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name = course, name
        self._cells = from_dict(json.loads(course.source(name).read_bytes())).cells
        self.right_results = lru_cache(maxsize=2048)(self._right_results)

    @cached_property
    def title(self) -> str:
        texts = ("".join(cell["source"]) for cell in self._cells if cell["cell_type"] == "markdown")
        found = re.search(r"^# +(.+)", next(texts, ""), re.MULTILINE)
        return found[1] if found else ""

    def guide(self, question: str, points: float) -> Guide:
        return Guide.read("".join(self._cells[self._place(question)]["source"]), points)

    def rubric(self, column: Column) -> Rubric:
        items = self.guide(column.question, column.max_points).items
        return Rubric(column, [(" ".join(item.text.split()), item.points) for item in items])

    def wording(self, question: str) -> str:
        """The text just above the answer's cell, from its last heading on."""
        above = self._cells[self._place(question) - 1]
        text = "".join(above["source"]) if above["cell_type"] == "markdown" else ""
        return re.split(r"(?m)^#+ .*$", text)[-1].strip()

    def _place(self, question: str) -> int:
        return [grade_id(cell) for cell in self._cells].index(question)

    @cached_property
    def _key(self) -> Assignment:
        return load_key(self.course.key(self.name))

    def _right_results(self, typed_id: str | None) -> dict[str, str]:
        data = compute(self._key.data, typed_id)
        return {each.id: shown(Targets(each, data).reference) for each in self._key.questions}
