"""Runs that are killed, and runs that meet."""

import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from checker.grading.pipeline import grade
from checker.grading.setup.simulation import Simulator

NAME, SIZE = "loglinear", 16  # enough to be shared between two processes
# The command, killed just before it writes a file or a row whose name holds its first argument.
DOOMED = """
import os, signal, sys
from sqlalchemy import Engine, event
from checker.cli import main

def before(what, command=os.getpid()):
    if sys.argv[1] in str(what):
        os.kill(command, signal.SIGKILL)
sys.addaudithook(lambda name, args: name == "os.rename" and before(args[0]))
event.listen(Engine, "before_cursor_execute", lambda *args: before(args[2]))
main(sys.argv[2:])
"""


@pytest.fixture(scope="module")
def undisturbed(new_course):
    course = new_course()
    Simulator(course, NAME).hand_in_class(SIZE)
    grade(course, NAME)
    return outcome(course)


def outcome(course):
    with closing(sqlite3.connect(course.root / "gradebook.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        marks = sorted(db.execute("SELECT cell_id, coalesce(auto_score, -1) FROM grade"))
    pages = [path.read_bytes() for path in sorted(course.root.glob("feedback/*/*/*"))]
    assert len(pages) == SIZE
    return marks, pages, (course.reports(NAME) / "grades.csv").read_bytes()


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_run_killed_again_and_again_ends_with_the_same_marks(course, students, undisturbed):
    students.hand_in_class(SIZE)
    for step in ("autograded/simulated-0003", "INTO workbook_record", "feedback/simulated-0009"):
        command = [sys.executable, "-c", DOOMED, step, "grade", course.root, NAME, "--jobs=2"]
        # It returns only when no process of the run is left to hold its output open.
        assert subprocess.run(command, capture_output=True).returncode == -signal.SIGKILL
    assert grade(course, NAME).afresh < SIZE
    assert outcome(course) == undisturbed


def test_runs_at_the_same_time_take_turns(course, students, undisturbed):
    students.hand_in_class(SIZE)
    commands = [["checker", "grade", ".", NAME]] * 2 + [["nbgrader", "autograde", NAME]]
    runs = [
        subprocess.Popen([sys.executable, "-m", *each], cwd=course.root, stdout=subprocess.PIPE)
        for each in commands
    ]
    summaries = [run.communicate()[0] for run in runs]
    assert [run.returncode for run in runs] == [0, 0, 0]
    assert any(b"(0 new or changed)" in summary for summary in summaries)
    assert outcome(course) == undisturbed
