"""Putting each student's page where `nbgrader release_feedback` looks for it."""

import json

from nbformat import from_dict

from checker.grading.course import Course, write_whole
from checker.grading.gradebook.last_run import VERSION
from checker.grading.intake.stamps import copy_stamps
from checker.grading.marking.digests import content_digest, digest
from checker.grading.reports.autograded import as_typed
from checker.grading.reports.feedback import feedback_page
from checker.grading.results import Result
from checker.i18n import language


def write_feedback(course: Course, result: Result) -> None:
    source = course.autograded(result.student_id, result.assignment)
    if not source.is_file():
        return
    marked, path = source.read_bytes(), course.feedback(result.student_id, result.assignment)
    # The page says what it was made from, so that a run with nothing new need not make it again.
    made_from = f"<!-- {digest(result, content_digest(marked), language(), VERSION)} -->\n".encode()
    if not path.is_file() or not path.read_bytes().endswith(made_from):
        page = feedback_page(result, as_typed(from_dict(json.loads(marked))))
        write_whole(path, page.encode() + made_from)
    copy_stamps(source.parent, path.parent)
