"""A small assignment, and submissions of it, for the tests of repairing and running."""

import copy
from functools import cache

from nbformat import from_dict, v4

SET_UP = 'import numpy as np\nfrom checker import check, datasets, set_language\nset_language("en")'
DATA = 'base = len(student_id)\nlevel = datasets.perceived_time("S1")["condition"][0]'
# `second` needs `first`; `third` needs neither.
SOLUTIONS = {"first": "first = base + 1", "second": "second = first * 2", "third": "third = base"}
RIGHT = {"first": 5, "second": 10, "third": 4}
WRITING = "The effect depends on age."


def _cell(kind, grade_id, text, solution=False, points=None):
    roles = {"schema_version": 3, "grade_id": grade_id, "solution": solution, "task": False}
    roles |= {"locked": not solution, "grade": points is not None}
    roles |= {} if points is None else {"points": points}
    new = v4.new_code_cell if kind == "code" else v4.new_markdown_cell
    return new(text, id=f"id-{grade_id}", metadata={"nbgrader": roles})


def check_line(name):
    return f'check("{name}", {name}, form="number")'


@cache
def source():
    cells = [
        _cell("markdown", "title", "# A small assignment"),
        _cell("code", "set_up", SET_UP),
        _cell("code", "student_id", 'student_id = "..."', solution=True),
        _cell("code", "data", DATA),
    ]
    for name, code in SOLUTIONS.items():
        answer = f"{name} = ...\n### BEGIN SOLUTION\n{code}  # SECRET\n### END SOLUTION"
        hidden = "\n### BEGIN HIDDEN TESTS\nprint('SECRET')\n### END HIDDEN TESTS"
        cells += [
            _cell("markdown", f"ask_{name}", f"## Find {name}"),
            _cell("code", f"answer_{name}", answer, solution=True),
            _cell("code", name, check_line(name) + hidden, points=1),
        ]
    cells += [
        _cell("markdown", "ask_writing", "## Say what all of this means"),
        _cell("markdown", "writing", "A SECRET model answer.", solution=True, points=2),
    ]
    return v4.new_notebook(cells=cells, metadata={"workbook": {"format": 1, "language": "en"}})


class Submission:
    """All right, but for the cells whose text is given by grade id."""

    def __init__(self, **texts):
        self.notebook = copy.deepcopy(source())
        self.cells = self.notebook.cells
        right = {f"answer_{name}": code for name, code in SOLUTIONS.items()}
        right |= {name: check_line(name) for name in SOLUTIONS}
        right |= {"student_id": 'student_id = "A123"', "writing": WRITING}
        for role, text in (right | texts).items():
            self[role].source = text

    def __getitem__(self, role):
        return self.cells[self.place(role)]

    def place(self, role):
        return [cell.get("id") for cell in self.cells].index(f"id-{role}")

    def delete(self, *roles):
        for role in roles:
            del self.cells[self.place(role)]
        return self

    def add(self, code, below):
        cell = {"cell_type": "code", "metadata": {}, "source": code, "outputs": []}
        self.cells.insert(self.place(below) + 1, from_dict(cell))
        return self

    def duplicate(self, role, below, text=None):
        cell = from_dict({**self[role], "id": "copy", "source": text or self[role].source})
        self.cells.insert(self.place(below) + 1, cell)
        return self

    def move(self, role, below):
        cell = self.cells.pop(self.place(role))
        self.cells.insert(self.place(below) + 1, cell)
        return self

    def strip(self, ids=True):
        for cell in self.cells:
            cell.metadata = {}
            if ids:
                cell.pop("id", None)
        return self


def values(run):
    return {name: answer.value for name, answer in run.answers.items()}


def printed(run):
    outputs = (output for cell in run.notebook.cells for output in cell.get("outputs", []))
    return "".join(each.get("text") or "\n".join(each.get("traceback", [])) for each in outputs)
