"""Feedback for an LMS that cannot take the page: a line of text, or a notebook."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from checker.grading.reports.lines import number
from checker.grading.reports.sheets import UNWRITABLE
from checker.grading.results import QuestionResult, Result
from checker.i18n import tr

MAX_COMMENT = 2000  # characters


def comment_line(result: Result) -> str:
    """The score, and the questions that lost points or have a comment."""
    told = (q for q in result.questions if q.comment or q.points is None or q.points < q.max_points)
    ordered = sorted(told, key=lambda question: not question.comment)  # The end may be cut off.
    # A cell that failed leaves a blank, which would puzzle a student who wrote an answer.
    notes = result.notes if any(map(_counts_as_blank, ordered)) else ()
    text = " | ".join([*_summary(result), *(": ".join(_remarks(each)) for each in ordered), *notes])
    text = UNWRITABLE.sub("", " ".join(text.replace("`", "").split()))
    return text if len(text) <= MAX_COMMENT else text[: MAX_COMMENT - 1] + "…"


def feedback_notebook(result: Result, graded: Path) -> bytes:
    """The marks and comments, then the student's work as the formgrader shows it."""
    notebook = json.loads(graded.read_bytes())
    lines = [f"# {tr('Feedback')}: {result.assignment}", *map(_literal, _summary(result))]
    for question in result.questions:
        heading, *remarks = map(_literal, _remarks(question))
        lines.append(f"- **{heading}** {' '.join(remarks)}")
    marks = {"cell_type": "markdown", "id": "marks", "metadata": {}, "source": "\n\n".join(lines)}
    tests = {question.id for question in result.questions if not question.by_hand}
    # A test cell shows the automatic mark, which the instructor may have changed.
    work = (
        c
        for c in notebook["cells"]
        if c["metadata"].get("nbgrader", {}).get("grade_id") not in tests
    )
    notebook["cells"] = [marks, *(work if result.was_judged else ())]
    return json.dumps(notebook).encode()


def _summary(result: Result) -> Iterator[str]:
    if result.score is None:
        yield tr("Your work has no score yet. Your instructor will look at it.")
        return
    yield tr(
        "Score: {score} / {maximum}", score=number(result.score), maximum=number(result.max_score)
    )
    if result.late_penalty:
        yield tr(
            "Points taken off for handing in late: {points}", points=number(result.late_penalty)
        )


def _remarks(question: QuestionResult) -> list[str]:
    title = tr(question.title) or question.id
    if question.points is None:
        return [title, tr("Not marked yet")]
    remarks = [f"{title} ({number(question.points)} / {number(question.max_points)})"]
    verdict, is_automatic = question.verdict, question.manual_points is None
    if verdict is not None and is_automatic and question.points < question.max_points:
        remarks.append(tr("Not answered") if _counts_as_blank(question) else verdict.message)
    return list(filter(None, [*remarks, question.comment]))


def _counts_as_blank(question: QuestionResult) -> bool:
    verdict = question.verdict
    return verdict is not None and verdict.status == "unanswered" and question.manual_points is None


def _literal(text: str) -> str:
    """As Markdown that shows itself: a message can quote what the student wrote."""
    return re.sub(
        r"[\\`*_<>\[\]$&~#|]",
        lambda sign: f"&#{ord(sign[0])};",
        " ".join(text.replace("`", "").split()),
    )
