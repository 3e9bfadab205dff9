"""What `workbook add` refuses, and what it says."""

import re

import pytest

from checker.authoring import supervision
from checker.authoring.source import BuildError
from checker.authoring.supervision import tried_package
from checker.authoring.trial import Trial
from tests.authoring.masters import OPENING, question, write

X = question("x", "x = counts.mean() / counts[0, 0]")
MEDIAN_KEY = """\
import numpy as np
from checker import datasets
from checker.answers import Assignment, Number, Question

KEY = Assignment(
    lambda student_id: datasets.student_table(student_id, [[40, 10], [25, 25]], n=400).values,
    [Question("x", Number(), reference=lambda counts: np.median(counts) / counts[0, 0])],
)
"""


def tried(path):
    return Trial(path, "en", lambda student_id: None).run()


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (question("x", "y = 1\nx = (2 +"), "cell 4, line 20: SyntaxError"),
        (X.replace("BEGIN SOLUTION", "Begin solution"), "cell 4, line 18: Students would see"),
        (X.replace("### END SOLUTION\n", ""), "line 18: Students would see"),
        (
            X.replace("\n```", "\n## MISTAKE Half: Half.\nx /= 2\n```"),
            "line 22: Students would see",
        ),
        ('```python\nx = 1\ncheck("x", x)\n```', "cell 4, line 18: Put the solution between"),
        (X.replace('check("x", x)', 'check("y", x)'), "line 21: End the question with"),
        (X.replace("```python", "```"), "Students would see"),
        (question("x", "x = 1", options="point=2"), "options cannot be read"),
        (question("x", "x = 1", options="points=-2"), "options cannot be read"),
        (question("x", "x = 1", "### MISTAKE credit=50 Half: Half.\nx = 2"), "line 22: Write a"),
        (question("x", "x = 1", "### MISTAKE RISKY_RATIO\nx = 2"), "line 22: Write a mistake"),
        (question("x", "y = 1"), "does not set x"),
        (question("x", "x = object()"), "gives object, which cannot be marked"),
        (question("x", "x = abs"), "needs cases"),
        (question("x", "x = counts[counts > 100]"), "has another form for the ID"),
        (question("data", "data = 1.5"), "cannot use the name 'data'"),
        (X + "\n\n" + X, "cell 5, line 25: The name 'x' is taken"),
        (X.replace("### END SOLUTION", "### END SOLUTION\nx = 1.5"), "A blank notebook earns"),
        (X + "\n\n**Model answer**: it is small.", "cell 5, line 24: Students would see"),
        (X + "\n\n<!-- #region pionts=2 -->\nSmall.\n<!-- #endregion -->", "cannot be read"),
        (X + "\n\n### QUESTION points=3\nSmall.\n- One (1 point)\n- Two (1 point)", "add up to 2"),
    ],
)
def test_a_fault_is_refused_with_its_place(tmp_path, cell, message):
    with pytest.raises(BuildError, match=re.escape(message)):
        tried(write(tmp_path, cell))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("table.values", "np.random.poisson(table.values)", "counts differs from one run"),
        ("(student_id,", "(hash(student_id),", "line 13: hash(student_id) differs"),
        ("check, ", "", "from checker import check"),
        ('student_id = "..."', "number = 1", 'needs one cell with the line student_id = "..."'),
    ],
)
def test_a_fault_in_the_opening_is_refused(tmp_path, old, new, message):
    with pytest.raises(BuildError, match=re.escape(message)):
        tried(write(tmp_path, X, opening=OPENING.replace(old, new)))


def test_a_key_that_disagrees_with_the_solution_is_refused(tmp_path):
    (tmp_path / "own.py").write_text(MEDIAN_KEY)
    with pytest.raises(BuildError, match="cell 4, line 18: The model answer does not earn"):
        tried(write(tmp_path, X))
    (tmp_path / "own.py").write_text(MEDIAN_KEY.replace("median", "mean"))
    assert "50 IDs" in tried(write(tmp_path, X)).notes[0]


def test_weak_questions_are_reported(tmp_path):
    rounded = question("y", "y = counts[0, 0] / 7", "### MISTAKE Nearly: Nearly.\ny += 1e-4")
    notes = tried(write(tmp_path, X, question("total", "total = counts.sum()"), rounded)).notes
    assert notes[1] == "The answer to total is the same for everyone."
    assert notes[2].startswith("The mistake “Nearly” earns full marks for y with 100% of IDs.")
    assert len(notes) == 3


def test_an_error_that_only_some_ids_meet_names_its_line_and_the_id(tmp_path):
    below = "### MISTAKE Odd: Odd.\nx = 1\nx = 1 / int(counts[0, 0] % 9)"
    with pytest.raises(ValueError, match=r"cell 4, line 24: ZeroDivisionError.*\nThe ID was 026"):
        tried_package(write(tmp_path, question("x", "x = counts[0, 0] / 7", below)), "en")


def test_a_key_that_loops_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(supervision, "SECONDS", 3)
    # This never returns to the interpreter, so no signal or thread of Python's could stop it.
    (tmp_path / "own.py").write_text("import itertools\n\nsum(itertools.repeat(0))\n")
    with pytest.raises(ValueError, match=r"own\.py, line 3: This was stopped after 3 s"):
        tried_package(write(tmp_path, X), "en")


def test_files_that_are_read_go_with_it_and_no_others(tmp_path):
    files = {"data/part1.txt": "7", "tools.py": "HALF = 0.5", "secret.txt": "7", "roster.csv": "id"}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "plan.png").write_bytes(b"")
    rule = 'counts[0, 0] / np.loadtxt("secret.txt") / 2'
    (tmp_path / "own.py").write_text(MEDIAN_KEY.replace("np.median(counts) / counts[0, 0]", rule))
    solution = 'import tools\nx = counts[0, 0] / np.loadtxt(f"data/part{1}.txt") * tools.HALF'
    path = write(tmp_path, "![The plan](plan.png), not `own.py`.", question("x", solution))
    package = tried_package(path, "en")
    assert set(package.handed_out) == {"data/part1.txt", "tools.py", "plan.png"}
    assert set(package.withheld) == {"secret.txt"}


def test_a_file_that_cannot_go_with_it_is_refused(tmp_path):
    (tmp_path / "seven.csv").write_text("7")
    (tmp_path / "inner").mkdir()
    solution = 'x = counts[0, 0] / pd.read_csv("../seven.csv", header=None)[0][0]'
    with pytest.raises(ValueError, match=r"It reads \.\./seven\.csv"):
        tried_package(write(tmp_path / "inner", question("x", solution)), "en")
