"""`nbgrader generate_feedback` and the formgrader's button, which would replace our pages."""

from typing import Any

from nbconvert.exporters import HTMLExporter
from nbgrader.converters import GenerateFeedback

from checker.grading.course import Course
from checker.grading.hooks.handover import take_over
from checker.grading.pipeline import grade


class WorkbookFeedback(HTMLExporter):
    """Brings our own pages up to date for the assignments that have a key."""

    def __init__(self, parent: GenerateFeedback, **arguments: Any) -> None:
        super().__init__(parent=parent, **arguments)
        take_over(parent, _write_pages)


def _write_pages(course: Course, name: str) -> None:
    if any((course.root / "autograded").glob(f"*/{name}")):
        grade(course, name)
