"""What a run leaves for the desk and the term: who is who, and what is in doubt."""

from collections.abc import Sequence
from typing import Any

from checker.grading.gradebook.book import Book
from checker.grading.gradebook.changes import log_outside_rules
from checker.grading.gradebook.decisions import doubt_key
from checker.grading.gradebook.hand_marks import log_outside_marks
from checker.grading.gradebook.standing import leave_class_list
from checker.grading.marking.digests import digest
from checker.grading.reports.lines import Line
from checker.grading.reports.teaching import topics_to_teach
from checker.grading.results import QuestionResult, Result


def list_class(
    book: Book,
    name: str,
    questions: Sequence[QuestionResult],
    results: Sequence[Result],
    lines: Sequence[Line],
    state: list[Any],
    notices: Sequence[str],
) -> None:
    """`state` is `state_of` the assignment before the run read its marks."""
    log_outside_marks(book, name, results)
    log_outside_rules(book, name)
    listed = {line.result.student_id for line in lines if line.result.submitted}
    returned = [
        (
            line.student_id,
            line.result.score,
            [question.comment for question in line.result.questions],
        )
        for line in lines
        if line.result.submitted
    ]
    content = {
        "state": state,
        "notices": notices,
        "digest": digest(returned),
        "titles": {question.id: question.title for question in questions},
        "rows": list(map(_row, lines)),
        "aside": [result.student_id for result in results if result.student_id not in listed],
        "topics": topics_to_teach(line.result for line in lines),
    }
    leave_class_list(book, name, content)


def _row(line: Line) -> list[object]:
    """The first fields of a `standing.Row`."""
    result = line.result
    doubts = [
        (doubt_key(result, each), each.kind, each.text, each.about) for each in result.reasons
    ]
    return [
        *(result.student_id if result.submitted else "", line.student_id, line.name),
        *(line.is_numbered, result.typed_id, line.is_late, result.seconds_late, result.score),
        doubts,
    ]
