"""Putting each student's page where `nbgrader release_feedback` looks for it."""

import json

from nbformat import from_dict

from checker.grading.course import Course, write_whole
from checker.grading.intake.stamps import copy_stamps
from checker.grading.reports.autograded import as_typed
from checker.grading.reports.feedback import feedback_page
from checker.grading.results import Result


def write_feedback(course: Course, result: Result) -> None:
    source = course.autograded(result.student_id, result.assignment)
    if not source.is_file():
        return
    notebook = as_typed(from_dict(json.loads(source.read_bytes())))
    path = course.feedback(result.student_id, result.assignment)
    page = feedback_page(result, notebook).encode()
    if not path.is_file() or path.read_bytes() != page:
        write_whole(path, page)
    copy_stamps(source.parent, path.parent)
