import nbformat
import pytest

from checker.authoring.assignments import assignment_sources
from checker.cli import main
from checker.grading.course import Course
from checker.grading.execution.runner import Runner
from checker.grading.notebook.repair import Repaired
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
            assert cell(release, "interpretation").source == tr("Write your answer here.")
            run = runner.run(Repaired(release, []))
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


@pytest.mark.parametrize(
    ("file", "key", "message"),
    [
        ("two words.md", OWN_KEY, "letters, digits"),
        ("own.txt", OWN_KEY, "NAME.md or NAME.ipynb"),
        ("own.md", "KEY = (", "SyntaxError"),
        ("own.md", OWN_KEY.replace("2 * n", "n / 0"), "ZeroDivisionError"),
    ],
)
def test_a_faulty_assignment_is_refused(course, tmp_path, capsys, file, key, message):
    (tmp_path / file).write_text(OWN, encoding="utf-8")
    if key:
        (tmp_path / file).with_suffix(".py").write_text(key, encoding="utf-8")
    assert main(["add", str(course.root), str(tmp_path / file)]) == 1
    assert message in capsys.readouterr().err
    assert course.assignments() == ["loglinear"]
