"""The notebook that the formgrader and `nbgrader generate_feedback` show.

They put a notebook's HTML on the page as it is, and the formgrader's page can run code as the
instructor. So nothing of the student's is kept that a browser could run.
"""

import json
import re
from html import escape
from typing import Any

from nbformat import NotebookNode

from checker.grading.notebook.outputs import for_showing
from checker.grading.notebook.roles import grade_id, is_answer
from checker.grading.reports.pages import OUTCOMES
from checker.grading.reports.summary import outcome
from checker.grading.results import QuestionResult, Result
from checker.i18n import tr

# What opens a tag, or a link in Markdown or MathJax. A space after it makes it plain text.
MARKUP = re.compile(r"<(?=[A-Za-z/!?])|\](?=[:(])|\\(?=href|mmlToken)")
BANNER = "grader-notes"
TYPED = "workbook_typed"  # a text cell's metadata: what it held before it was made inert


def autograded_notebook(judged: Result, notebook: NotebookNode) -> bytes:
    """`notebook` is a repaired one, so it holds no solution and no hidden test."""
    questions = {question.id: question for question in judged.questions if not question.by_hand}
    cells = [_banner(judged)] if judged.notes or not judged.was_judged else []
    for cell in notebook.cells:
        shown = dict(cell)
        if question := questions.get(grade_id(cell)):
            shown["outputs"] = _verdict(question)
        elif cell.cell_type == "code":
            shown["outputs"] = list(map(for_showing, cell.outputs))
        elif is_answer(cell) or not grade_id(cell):
            shown["source"] = _inert_text(cell)
            shown["metadata"] = {**cell.metadata, TYPED: cell.source}
        cells.append(shown)
    return json.dumps({**notebook, "cells": cells}, ensure_ascii=False).encode(errors="replace")


def as_typed(notebook: NotebookNode) -> NotebookNode:
    """For our own feedback page, which escapes everything and so can show `a<b` as it was."""
    notebook.cells = [cell for cell in notebook.cells if cell.id != BANNER]
    for cell in notebook.cells:
        if cell.cell_type != "code":
            cell.source = cell.metadata.get(TYPED, cell.source)
    return notebook


def _banner(judged: Result) -> dict[str, Any]:
    heading = tr("Notes from the grader") if judged.was_judged else tr("Not marked automatically")
    # Students can see this in stock feedback, and an error from the key could give answers away.
    lines = judged.notes if judged.was_judged else [tr("The class report gives the reason.")]
    # On one line, so that Markdown finds nothing in it.
    items = "".join(f"<li>{escape(' '.join(line.split()))}</li>" for line in lines)
    text = f'<div class="alert alert-warning"><strong>{heading}</strong><ul>{items}</ul></div>'
    return {"cell_type": "markdown", "id": BANNER, "metadata": {}, "source": text}


def _verdict(question: QuestionResult) -> list[dict[str, Any]]:
    if (verdict := question.verdict) is None:
        return []
    sign, word = OUTCOMES[outcome(question)]
    heading = f"{sign} {tr(word)} ({question.auto_points:g} / {question.max_points:g})"
    if verdict.mistake_title:
        heading += f": {verdict.mistake_title}"
    answer = question.answer and f"{question.id} = {question.answer}"
    text = "\n".join(filter(None, [heading, verdict.message, answer, verdict.detail]))
    return [_display({"text/plain": text})]


def _inert_text(cell: NotebookNode) -> str:
    """Only a picture that was pasted into the cell stays a picture."""
    pasted = tuple(f"(attachment:{name})" for name in cell.get("attachments", ()))
    return MARKUP.sub(
        lambda found: found[0] + ("" if cell.source.startswith(pasted, found.end()) else " "),
        cell.source,
    )


def _display(data: dict[str, str]) -> dict[str, Any]:
    return {"output_type": "display_data", "data": data, "metadata": {}}
