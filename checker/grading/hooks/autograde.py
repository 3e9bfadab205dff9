"""`nbgrader autograde` and the formgrader's button, handed over to our pipeline."""

from fnmatch import fnmatchcase
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import Autograde
from traitlets import Bool

from checker.grading.batch import Options
from checker.grading.course import Course
from checker.grading.hooks.handover import take_over
from checker.grading.pipeline import autograde


class WorkbookAutograder(NotebookExporter):
    """Grades the assignments that have a key, and leaves any others to nbgrader."""

    unconfined = Bool(False, help="Run students' code with all the grader's rights.").tag(
        config=True
    )

    def __init__(self, parent: Autograde, **arguments: Any) -> None:
        super().__init__(parent=parent, **arguments)
        take_over(parent, lambda course, name: self._grade(course, name, parent))

    def _grade(self, course: Course, name: str, converter: Autograde) -> None:
        directory = converter.coursedir
        excluded = directory.student_id_exclude.split(",")

        def is_wanted(student_id: str) -> bool:
            pattern = directory.student_id
            is_named = student_id == pattern or fnmatchcase(student_id, pattern)
            return is_named and student_id not in excluded

        options = Options(confined=not self.unconfined, regrade=converter.force, only=is_wanted)
        for result in autograde(course, name, converter.config, options):
            score = "-" if result.score is None else f"{result.score:g}"
            log = converter.log.warning if result.reasons else converter.log.info
            line = f"{name}/{result.student_id}: {score} / {result.max_score:g}"
            log("%s", " ".join([line, *map(str, result.reasons)]))
