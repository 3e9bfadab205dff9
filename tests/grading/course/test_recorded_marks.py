"""Marking what the student saw: from records, on any system, with a run only where needed."""

import json
import subprocess
import sys
from unittest.mock import Mock

import nbformat
import pytest
from nbclient import NotebookClient

from checker.answers.problem import Targets, compute
from checker.cli import main
from checker.grading import batch
from checker.grading.batch import Options
from checker.grading.execution import runner, unavailable
from checker.grading.execution.unavailable import ConfinementUnavailable
from checker.grading.pipeline import grade
from checker.grading.reports.remarks import comment_line
from checker.grading.setup.simulation import cell
from checker.recording.record import shown

NAME = "loglinear"
WITHOUT_POSIX = """
# These choose their own POSIX imports by the system's name.
import os, sys, subprocess, psutil, filelock, platformdirs, asyncio, multiprocessing.connection
sys.modules.update(dict.fromkeys(["fcntl", "grp", "pty", "pwd", "resource", "termios"]))
for name in ("fork", "killpg", "setsid", "geteuid", "getuid", "sched_getaffinity", "wait4"):
    delattr(os, name)
from checker.cli import main
import checker.grading.pipeline
sys.platform = "darwin"
assert main(sys.argv[1:]) == 0
assert "nbgrader" not in sys.modules, "It takes longer to import than a class to mark."
"""


@pytest.fixture
def no_runs(monkeypatch):
    monkeypatch.setattr(batch, "Runner", Mock(side_effect=AssertionError("A notebook was run.")))


@pytest.fixture
def no_confinement(monkeypatch):
    monkeypatch.setattr(runner, "ConfinedLauncher", Mock(side_effect=ConfinementUnavailable("no")))


def edit(notebook, grade_id, text):
    target = cell(notebook, grade_id)
    target["source"] = text.replace("SOLUTION", "".join(target["source"]))
    return notebook


def typed_in(students, student_id, whose):
    """With the answers that are right for `whose` data written out."""
    notebook, data = students.solved(student_id), compute(students.key.data, whose)
    for question in students.key.questions:
        right = shown(Targets(question, data).reference)
        edit(notebook, f"answer_{question.id}", f"{question.id} = {right}")
    return students.ran(notebook)


def outcomes(graded):
    return {r.student_id: (r.score, *(each.kind for each in r.reasons)) for r in graded.results}


def test_what_works_only_on_the_students_machine_costs_nothing(course, students, tmp_path, no_runs):
    (tmp_path / "figures").mkdir()
    (tmp_path / "mine.py").write_text("THREE = 3", encoding="utf-8")
    own = """%matplotlib inline
import os, matplotlib.pyplot as plt
plt.plot([1, 2]); plt.savefig("figures/a.png")
df = 0
from mine import THREE as df
os.chdir("figures")
display({"text/html": "<script>alert(1)</script>", "text/plain": "<b>shown</b>"}, raw=True)"""
    notebook = nbformat.reads(json.dumps(edit(students.solved("s1"), "answer_df", own)), 4)
    NotebookClient(notebook, resources={"metadata": {"path": str(tmp_path)}}).execute()
    assert "workbook-overview ready" in notebook.cells[-1].outputs[0].data["text/html"]
    students.hand_in("s1", nbformat.writes(notebook).encode())
    assert outcomes(grade(course, NAME)) == {"s1": (20,)}
    page = course.feedback("s1", NAME).read_text("utf-8")
    assert "data:image/png;base64," in page and "&lt;b&gt;shown" in page and "<script" not in page
    marked = nbformat.read(course.autograded("s1", NAME), 4)
    nbformat.validate(marked)
    assert '"text/html":' not in json.dumps(marked)


def test_a_mac_marks_all_but_those_whose_notebooks_must_be_run(course, students, gradebook):
    students.hand_in_class(17)  # enough to be shared between cores, were that possible
    students.hand_in("blank", students.ran(students.solved("blank", {"df": None})))
    students.hand_in("edited", edit(students.ran(students.solved("edited")), "answer_df", "df = 4"))
    command = [sys.executable, "-c", WITHOUT_POSIX, "grade", course.root, NAME]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "To review: 1 (1 with no score)" in done.stdout and "macOS cannot" in done.stdout
    with gradebook(course) as book:
        assert book.find_submission(NAME, "blank").score == 19
        assert book.find_grade("df", NAME, NAME, "edited").auto_score is None


def test_what_cannot_be_run_here_can_be_marked_by_hand(course, students, gradebook, no_confinement):
    notebook = students.ran(students.solved("s1"))
    students.hand_in("s1", edit(edit(notebook, "answer_df", "df = 4"), "answer_g2", "g2 = 1"))
    (result,) = grade(course, NAME).results
    assert (result.score, [(r.kind, r.about) for r in result.reasons]) == (
        None,
        [("not_run", ("g2", "df"))],
    )
    for question, expected in [("df", (None, "not_run", "partly_marked")), ("g2", (18,))]:
        with gradebook(course) as book:
            entered = book.find_grade(question, NAME, NAME, "s1")
            entered.manual_score, entered.needs_manual_grade = 1, False
        assert outcomes(graded := grade(course, NAME)) == {"s1": expected}
        assert question == "g2" or graded.results[0].reasons[1].about == ("g2",)
    with pytest.raises(ConfinementUnavailable):
        grade(course, NAME, options=Options(run=True))


def test_a_run_fills_in_what_is_stale_and_doubts_what_it_loses(course, students):
    def hand_in(student_id, grade_id, before, after):
        notebook = students.ran(edit(students.solved(student_id), grade_id, before))
        students.hand_in(student_id, edit(notebook, grade_id, after))

    hand_in("mended", "answer_df", "df = 4", "df = 3")
    hand_in("broken", "answer_df", "df = 3", "df = 4")
    hand_in("deleted", "answer_df", "three = 3\ndf = three", "df = three")
    hand_in("asks", "answer_df", "df = 3", "df = int(input())")
    outside = f"df = 3 if __import__('os').path.exists({str(course.root)!r}) else 4"
    students.hand_in("forged", students.ran(edit(students.solved("forged"), "answer_df", outside)))
    students.hand_in(
        "new", edit(typed_in(students, "old", "old"), "student_id", 'student_id = "new"')
    )
    students.hand_in("honest", students.ran(students.solved("honest")))
    found = outcomes(grade(course, NAME))
    assert found.pop("new")[1:] == ("id_edited",)
    assert found == {
        **{"mended": (20,), "broken": (19, "lost_in_run"), "forged": (20,), "honest": (20,)},
        **{"deleted": (19, "lost_in_run"), "asks": (19, "lost_in_run")},
    }
    assert main(["grade", str(course.root), NAME, "--run"]) == 0
    later = outcomes(grade(course, NAME))
    assert later.pop("new")[1:] == ("id_edited",)
    assert later == found | {"forged": (20, "run_disagrees")}


def test_answers_that_the_order_of_cells_loses_are_never_lost_in_silence(course, students):
    for student_id, top, below in [("right", 4, 3), ("wrong", 4, 5)]:
        notebook = edit(students.solved(student_id), "answer_df", f"k = {below}\ndf = k")
        edit(students.ran(notebook), "answer_df", "df = k")
        edit(notebook, "answer_g2", f"SOLUTION\nk = {top}")
        students.hand_in(student_id, edit(notebook, "answer_p_value", f"SOLUTION\nk = {below}"))
    students.hand_in("typo", students.ran(edit(students.solved("typo"), "answer_df", "df = (3")))
    right, typo, wrong = grade(course, NAME).results
    assert [(r.kind, r.about) for r in right.reasons] == [("lost_in_run", ("df",))]
    assert "would earn 1 points" in right.reasons[0].text and "earns 0" in right.reasons[0].text
    assert wrong.status == typo.status == "graded"
    assert "The cell for df failed: SyntaxError" in comment_line(typo)


def test_a_corrected_id_keeps_its_marks_and_clears_its_review(course, students, no_runs):
    students.hand_in("s02", students.ran(students.solved("s02")))
    students.hand_in("s01", notebook := typed_in(students, "s10", "s10"))
    assert outcomes(grade(course, NAME))["s01"] == (20, "mistyped_id")
    students.hand_in("s01", edit(notebook, "student_id", 'student_id = "s01"'))
    for options in (Options(), Options(regrade=True), Options(regrade=True)):
        assert outcomes(graded := grade(course, NAME, options=options))["s01"] == (20,)
        assert (graded.results[0].typed_id, graded.results[0].claimed_id) == ("s10", "s01")
        if options.regrade:
            course.autograded("s01", NAME).unlink()
    students.hand_in("s01", students.ran(students.solved("s01")))
    assert grade(course, NAME).results[0].typed_id == "s01"


def test_correcting_an_id_does_not_launder_a_classmates_notebook(course, students, no_runs):
    for student_id in ("s01", "s02"):
        students.hand_in(student_id, notebook := typed_in(students, "s01", "s01"))
    grade(course, NAME)
    students.hand_in("s02", edit(notebook, "student_id", 'student_id = "s02"'))
    assert outcomes(grade(course, NAME)) == {"s01": (20,), "s02": (20, "classmates_numbers")}


def test_a_classmates_numbers_go_to_review_and_feedback_names_nobody(course, students, no_runs):
    students.hand_in("copier", typed_in(students, "copier", "lender"))
    assert grade(course, NAME).results[0].status == "graded"
    students.hand_in("lender", students.ran(students.solved("lender")))
    copier, lender = grade(course, NAME).results
    assert [(r.kind, r.about) for r in copier.reasons] == [("classmates_numbers", ("lender",))]
    assert copier.score <= 4 and lender.status == "graded"
    for path in (course.feedback("copier", NAME), course.autograded("copier", NAME)):
        assert "lender" not in path.read_text("utf-8")


@pytest.mark.parametrize(
    ("platform", "file", "content", "remedy"),
    [
        ("darwin", "", "", "macOS cannot"),
        ("win32", "", "", "wsl --install"),
        ("linux", ".dockerenv", "", "seccomp=unconfined"),
        ("linux", "proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1\n", "_userns=0"),
        ("linux", "proc/sys/kernel/apparmor_restrict_unprivileged_userns", "0\n", "(refused)"),
        ("linux", "proc/sys/user/max_user_namespaces", "0\n", "max_user_namespaces=10000"),
    ],
)
def test_the_real_cause_is_named(platform, file, content, remedy, tmp_path, monkeypatch):
    (tmp_path / (file or "x")).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / (file or "x")).write_text(content, encoding="ascii")
    monkeypatch.setattr(unavailable, "ROOT", tmp_path)
    monkeypatch.setattr(unavailable, "sys", Mock(platform=platform))
    message = str(ConfinementUnavailable("refused"))
    assert remedy in message and ("virtual machine" in message) == (platform == "darwin")
