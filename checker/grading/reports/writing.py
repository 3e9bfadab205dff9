"""Writing reports/NAME/."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from urllib.parse import quote

from checker.grading.course import Course, write_whole
from checker.grading.intake import Roster
from checker.grading.reports.filled_in import write_grade_sheets
from checker.grading.reports.lines import Line, class_lines
from checker.grading.reports.pages import render
from checker.grading.reports.returns import Returned
from checker.grading.reports.summary import distribution, summarise_questions
from checker.grading.reports.teaching import topics_to_teach
from checker.grading.results import Result
from checker.i18n import using_language


def write_reports(
    course: Course,
    name: str,
    results: Iterable[Result],
    roster: Roster | None = None,
    excused: Collection[str] = (),
    returned: Sequence[Returned] = (),
    notices: Sequence[str] = (),
) -> Path:
    """Write the marks and the class report, and return the report's path.

    Those on the roster who have no result are listed as missing.
    """
    folder = course.reports(name)
    with using_language(course.language):
        lines = class_lines(name, results, roster, excused)
        write_grade_sheets(folder, lines)
        page = _class_report(course, name, lines, returned, notices)
        write_whole(folder / "report.html", page.encode())
    return folder / "report.html"


def _class_report(
    course: Course,
    name: str,
    lines: Sequence[Line],
    returned: Sequence[Returned],
    notices: Sequence[str],
) -> str:
    def feedback_link(line: Line) -> str:
        page = course.feedback(line.result.student_id, name)
        is_there = line.result.submitted and page.is_file()
        path = page.relative_to(course.root).as_posix()
        return f"../../{quote(path, errors='replace')}" if is_there else ""

    results = [line.result for line in lines]
    scores = [score for result in results if (score := result.score) is not None]
    max_score = max((result.max_score for result in results), default=0)
    questions = summarise_questions(results)
    return render(
        "class.html",
        assignment=name,
        lines=lines,
        statuses=Counter(line.status for line in lines),
        awaiting=sum(result.awaits_manual_mark for result in results),
        max_score=max_score,
        scores=distribution(scores, max_score) if scores else None,
        questions=questions,
        topics=topics_to_teach(results),
        returned=returned,
        notices=notices,
        feedback_link=feedback_link,
    )
