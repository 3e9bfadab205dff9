"""Marking inside a student's kernel, for a course that lacks our nbgrader configuration.

nbgrader's own executor reads a test cell's first output: an error or stderr earns nothing, a number
earns that many points, and anything else, or no output, earns them all.
"""

import sys
import warnings
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import clear_output

from checker.answers import Answer, Assignment
from checker.exercises.keys import load_key
from checker.paths import ASSIGNMENTS

# Each answer as it stood at its own test cell, which is what follow-through builds on.
_answers: dict[str, Answer] = {}


class _Points(float):
    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))  # `%precision 0` would show 1.5 points as 2.


def points(assignment: str, question: str, namespace: Mapping[str, Any]) -> float:
    """The points that `question` earns. Raises AssertionError if it earns none."""
    shell = get_ipython()
    if shell:
        clear_output()  # The output of `check`, if the student has IPython show every value.
    with warnings.catch_warnings(action="ignore"):
        _answers[question] = Answer.of(namespace.get(question))
        key = _up_to(_key(assignment), question)
        answers = {q.id: _answers.get(q.id, namespace.get(q.id)) for q in key.questions}
        mark = key.mark(namespace.get("student_id"), answers, namespace.get("In", ()))[-1]
    if not mark.points > 0:
        verdict = mark.verdict
        raise AssertionError(": ".join(filter(None, [verdict.mistake_title, verdict.message])))
    earned = _Points(mark.points)
    if shell and shell.ast_node_interactivity == "none":
        sys.displayhook(earned)
    return earned


@cache
def _key(assignment: str) -> Assignment:
    # Not the working folder itself, which holds whatever the student handed in.
    folders = [parent / "keys" for parent in Path.cwd().parents]
    paths = (folder / f"{assignment}.py" for folder in folders)
    return load_key(
        next(filter(Path.is_file, paths), ASSIGNMENTS / assignment / f"{assignment}.py")
    )


def _up_to(key: Assignment, question: str) -> Assignment:
    """The key without the later questions."""
    place = [each.id for each in key.questions].index(question)
    return replace(key, questions=key.questions[: place + 1])
