"""An assignment as an nbgrader source notebook.

nbgrader's ids, which the gradebook and the grader rely on:

    student_id    the answer cell with the line `student_id = "..."`
    data          the locked cell after it, which turns the ID into data
    answer_NAME   the answer cell of the question NAME
    NAME          its test cell, which carries the points
"""

import re
from itertools import count
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, v4

from checker.answers import Question
from checker.answers.problem import Targets, compute
from checker.authoring.source import BEGIN, END, BuildError, Cell, new_notebook, read_cells
from checker.content import assignment_folders
from checker.exercises.keys import load_key
from checker.i18n import using_language

STUDENT_ID = re.compile(r'^student_id = "\.\.\."', re.MULTILINE)

# Our grader never runs this. It makes nbgrader's own executor give right marks in a course that
# lacks our configuration, where a test cell that raises nothing would earn all its points.
HIDDEN_TEST = """
### BEGIN HIDDEN TESTS
from checker.grading.in_kernel import points
points("{assignment}", "{question}", globals())
### END HIDDEN TESTS"""


def assignment_sources() -> list[Path]:
    """Each has its key beside it, with the ending .py."""
    return [folder / f"{folder.name}.md" for folder in assignment_folders()]


def source_notebook(path: Path, language: str) -> NotebookNode:
    cells = read_cells(path, language)
    key = load_key(path.with_suffix(".py"))
    asked = [(cell.exercise, cell.variable) for cell in cells if cell.exercise]
    if asked != [(question.id, question.id) for question in key.questions]:
        lines = ", ".join(f'check("{q.id}", {q.id})' for q in key.questions)
        raise BuildError([f"{path}: to match its key, its answer cells must end with {lines}"])
    questions = iter(key.questions)
    data = compute(key.data, "...")
    # Numbered, so that mending a typo after release leaves the gradebook's ids alone.
    locked_ids = (f"cell_{number}" for number in count(1))
    nodes: list[NotebookNode] = []
    data_is_next = False
    with using_language(language):
        for cell in cells:
            if cell.exercise:
                nodes += _question(cell, next(questions), data, path.stem)
            elif cell.is_code and STUDENT_ID.search(cell.text):
                # nbgrader blanks a whole answer cell unless it has a solution block.
                text = f"{cell.text}\n{BEGIN}\n{END}"
                nodes.append(cell.node(text, **_roles("student_id", solution=True)))
                data_is_next = True
            elif "points" in cell.options:
                name, points = cell.options.get("id", "interpretation"), cell.options["points"]
                nodes.append(cell.node(**_roles(name, solution=True, points=points)))
            elif cell.is_code and data_is_next:
                nodes.append(cell.node(**_roles("data")))
                data_is_next = False
            else:
                nodes.append(cell.node(**_roles(next(locked_ids))))
    ids = [node.metadata.nbgrader.grade_id for node in nodes]
    if repeated := {name for name in ids if ids.count(name) > 1}:
        raise BuildError([f"{path}: the name {min(repeated)!r} is taken; choose another"])
    return new_notebook(nodes, language, assignment=path.stem)


def _question(cell: Cell, question: Question, data: Any, assignment: str) -> list[NotebookNode]:
    name = question.id
    answer = f"{cell.helper_rule}\n{cell.blank_line}\n{cell.work.rstrip()}"
    form = question.kind.form(Targets(question, data).reference)
    test = f'check("{name}", {name}, form="{form}")'
    test += HIDDEN_TEST.format(assignment=assignment, question=name)
    return [
        cell.node(answer, **_roles(f"answer_{name}", solution=True)),
        v4.new_code_cell(test, id=f"{cell.id}-test", metadata=_roles(name, points=question.points)),
    ]


def _roles(grade_id: str, solution: bool = False, points: float | None = None) -> dict[str, Any]:
    roles = {
        "schema_version": 3,
        "grade_id": grade_id,
        "solution": solution,
        "grade": points is not None,
        "locked": not solution,
        "task": False,
    }
    return {"nbgrader": roles if points is None else {**roles, "points": points}}
