import shutil
from pathlib import Path

import jupytext
import nbformat
import pytest

from checker.authoring.assignments import assignment_sources
from checker.cli import main
from checker.grading.course import Course
from checker.grading.course.configuration import load_config
from checker.grading.execution.runner import Runner
from checker.grading.gradebook.nbgraders import open_gradebook
from checker.grading.notebook.repair import Repaired
from checker.grading.notebook.roles import is_answer
from checker.grading.pipeline import grade
from checker.grading.setup.simulation import Simulator, cell
from checker.i18n import tr

OWN = """\
```python
from checker import check
```

```python
student_id = "..."
```

```python
size = len(student_id)
```

## Double it

```python helper=false
### BEGIN SOLUTION
double = 2 * size
### END SOLUTION
check("double", double)
```
"""
OWN_KEY = """\
from checker.answers import Assignment, Integer, Question

KEY = Assignment(len, [Question("double", Integer(), points=4, reference=lambda n: 2 * n)])
"""

SEEDLINGS = Path(__file__).parents[2] / "authoring" / "files" / "seedlings.md"
FUNCTION = """\
### QUESTION points=4
def jitter(height, rng):
    ### BEGIN SOLUTION
    return rng.normal(height, 0.125)
    ### END SOLUTION
check("jitter", on_cases(jitter, [plants.height[0]], random=True))
"""


def contents(root):
    return {p: p.read_bytes() for p in root.rglob("*") if p.is_file() and p.suffix != ".db"}


@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_release_runs_untouched_and_gives_nothing_away(tmp_path, monkeypatch, language):
    root = tmp_path / "統計 [2027]"
    with monkeypatch.context() as bare:
        bare.setenv("PATH", "")  # as under `uv tool install`, where `alembic` is not on it
        assert main(["init", str(root), "--lang", language]) == 0
    course = Course.open(root)
    assert course.assignments() == [path.stem for path in assignment_sources()]
    with Runner() as runner:
        for name in course.assignments():
            release = nbformat.read(course.release(name), 4)
            text = "\n".join(each.source for each in release.cells)
            for secret in ("SOLUTION", "HIDDEN", "in_kernel", "NotImplemented", "YOUR "):
                assert secret not in text
            written = [x for x in release.cells if x.cell_type == "markdown" and is_answer(x)]
            assert {each.source for each in written} <= {tr("Write your answer here.")}
            beside = [p for p in course.release(name).parent.iterdir() if p.suffix != ".ipynb"]
            run = runner.run(Repaired(release, []), beside)
            assert all(answer.is_blank for answer in run.answers.values())
            outputs = [o for each in run.notebook.cells for o in each.get("outputs", ())]
            assert outputs
            assert [o for o in outputs if o.output_type == "error"] == []


def test_init_changes_nothing_that_is_there(course, capsys):
    for path in (course.key("loglinear"), course.root / "nbgrader_config.py"):
        path.write_text("# mine", encoding="utf-8")
    for path in (course.source("loglinear"), course.release("loglinear")):
        path.write_bytes(path.read_bytes().replace(b"cats", b"dogs"))
    before = contents(course.root)
    assert main(["init", str(course.root)]) == 0
    assert before.items() <= contents(course.root).items()
    assert "capstone" in course.assignments()
    assert "c.Autograde.exporter_class" in capsys.readouterr().out


def test_init_does_not_mix_languages(course, capsys):
    assert main(["init", str(course.root), "--lang", "ja"]) == 1
    assert Course.open(course.root).language == "en"


def test_a_newer_course_is_refused(course):
    (course.root / "workbook.json").write_text('{"format": 2}', encoding="utf-8")
    with pytest.raises(ValueError, match="newer"):
        Course.open(course.root)


def test_an_assignment_of_ones_own_is_added_updated_and_graded(course, tmp_path, capsys):
    path = tmp_path / "宿題1.md"
    path.write_text(OWN, encoding="utf-8")
    path.with_suffix(".py").write_text(OWN_KEY, encoding="utf-8")
    add = ["add", str(course.root), str(path)]
    assert main(add) == 0
    students = Simulator(course, "宿題1")
    students.hand_in("abc", students.solved("abc"))
    assert [(r.score, r.max_score) for r in grade(course, "宿題1").results] == [(4, 4)]

    path.with_suffix(".py").write_text(OWN_KEY.replace("=4", "=5"), encoding="utf-8")
    assert main(add) == 0
    assert [(r.score, r.max_score) for r in grade(course, "宿題1").results] == [(5, 5)]
    (kept,) = (course.root / "replaced").rglob("*.py")
    assert kept.read_text(encoding="utf-8") == OWN_KEY

    before = contents(course.root)
    path.write_text(OWN + "\nOne more cell.\n", encoding="utf-8")
    assert main(add) == 1
    assert "has graded submissions" in capsys.readouterr().err
    assert contents(course.root) == before

    with open_gradebook(load_config(course)) as book:
        book.find_assignment("宿題1").notebooks[0].grade_cells[0].grades[0].manual_score = 5
        book.db.commit()
    path.write_text(OWN, encoding="utf-8")
    path.with_suffix(".py").write_text(OWN_KEY, encoding="utf-8")
    assert main(add) == 1
    assert "marked double by hand" in capsys.readouterr().err
    assert course.key("宿題1").read_bytes() != OWN_KEY.encode()


def test_one_notebook_with_its_data_is_added_and_marked_recorded_or_run(course, tmp_path, capsys):
    master = jupytext.read(SEEDLINGS)
    master.cells[2].source = 'student_id = "teacher"'
    master.cells[5].outputs = [nbformat.v4.new_output("stream", text="a leaked table")]
    master.cells[-1].source += "\n\n- Names another species."
    master.cells += [
        nbformat.v4.new_code_cell(FUNCTION),
        nbformat.v4.new_raw_cell(
            "### MISTAKE Too wide: Too wide.\njitter = lambda h, r: r.normal(h)"
        ),
    ]
    nbformat.write(master, tmp_path / "seedlings.ipynb")
    shutil.copy(SEEDLINGS.with_suffix(".csv"), tmp_path)
    assert main(["add", str(course.root), str(tmp_path / "seedlings.ipynb")]) == 0
    assert "with the files beside it: seedlings.csv" in capsys.readouterr().out
    shutil.rmtree(tmp_path)
    released = course.release("seedlings").read_text(encoding="utf-8")
    for secret in ("pivot_table", "teacher", "leaked", "species", "0.125", "wide", "in the sun."):
        assert secret not in released
    assert course.release("seedlings").with_suffix(".csv").is_file()

    students = Simulator(course, "seedlings")
    for student_id in ("recorded", "run"):
        right, slipped = students.solved(student_id), students.solved(f"{student_id}-slip")
        cell(slipped, "answer_means")["source"] += (
            '\nmeans = plants.pivot_table("height", "light", "water", "max")'
        )
        cell(slipped, "answer_jitter")["source"] = "def jitter(h, r):\n    return h - r.normal()"
        for name, work in ((student_id, right), (f"{student_id}-slip", slipped)):
            students.hand_in(name, students.ran(work) if student_id == "recorded" else work)
    for result in grade(course, "seedlings").results:
        marks = {each.id: (each.auto_points, each.max_points) for each in result.questions}
        is_right = "slip" not in result.student_id
        assert marks == {
            "means": (2 * is_right, 2),
            "extra": (3, 3),
            "interpretation": (None, 2),
            "interpretation_2": (None, 1),
            "jitter": (4 * is_right, 4),
        }
        assert result.questions[3].title == "What can these data not show?"
        assert result.questions[-1].verdict.mistake == (None if is_right else "too_wide")


def test_a_written_question_keeps_its_name_when_another_is_put_before_it(course, tmp_path, capsys):
    def add(*questions):
        cells = (
            f"\nWhy?\n\n<!-- #region points=1 {x} -->\n{y}\n<!-- #endregion -->\n"
            for x, y in questions
        )
        (tmp_path / "own.md").write_text(OWN + "".join(cells), encoding="utf-8")
        return main(["add", str(course.root), str(tmp_path / "own.md")])

    (tmp_path / "own.py").write_text(OWN_KEY, encoding="utf-8")
    assert add(("", "Frist.")) == add(("", "First.")) == 0
    before = contents(course.root)
    assert add(("", "New."), ("", "First.")) == 1
    assert 'id="interpretation"' in capsys.readouterr().err
    assert contents(course.root) == before
    assert add(('id="new"', "New."), ('id="interpretation"', "First.")) == 0


@pytest.mark.parametrize(
    ("file", "key", "message"),
    [
        ("two words.md", OWN_KEY, "letters, digits"),
        ("own.txt", OWN_KEY, "NAME.md or NAME.ipynb"),
        ("own.md", "KEY = (", "own.py, line 1: SyntaxError"),
    ],
)
def test_a_faulty_assignment_is_refused(course, tmp_path, capsys, file, key, message):
    (tmp_path / file).write_text(OWN, encoding="utf-8")
    if key:
        (tmp_path / file).with_suffix(".py").write_text(key, encoding="utf-8")
    assert main(["add", str(course.root), str(tmp_path / file)]) == 1
    assert message in capsys.readouterr().err
    assert course.assignments() == ["loglinear"]
