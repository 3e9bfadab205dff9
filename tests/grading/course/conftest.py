import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from checker.authoring.assignments import package
from checker.grading.course import Course
from checker.grading.course.configuration import load_config
from checker.grading.gradebook.nbgraders import open_gradebook
from checker.grading.setup.creation import init_course
from checker.grading.setup.simulation import Simulator
from checker.paths import ASSIGNMENTS

# `python -m nbgrader`, less an import that takes a third of its start-up.
NBGRADER = """
from checker.terminal import skip_slow_import
skip_slow_import()
import nbgrader.__main__
"""


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    """Makes a course with `loglinear`: a copy, so every test also shows that one can move."""
    root = tmp_path_factory.mktemp("template") / "course"
    init_course(root, "en", [ASSIGNMENTS / "loglinear" / "loglinear.md"], package)

    def copy():
        return Course.open(shutil.copytree(root, tmp_path_factory.mktemp("c") / "統計 2027"))

    return copy


@pytest.fixture
def course(new_course):
    return new_course()


@pytest.fixture
def students(course):
    return Simulator(course, "loglinear")


@pytest.fixture(scope="session")
def gradebook():
    """nbgrader's own view of a course's marks; what is changed in it is saved."""

    @contextmanager
    def opened(course):
        with open_gradebook(load_config(course)) as book:
            yield book
            book.db.commit()

    return opened


@pytest.fixture(scope="session")
def nbgrader():
    def run(course, *arguments):
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        done = subprocess.run(
            [sys.executable, "-c", NBGRADER, *arguments],
            cwd=course.root,
            env={**os.environ, "PATH": path},
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    return run


@pytest.fixture(scope="session")
def partly_wrong():
    """A notebook with mistakes, and its marks as worked out by hand from the key's rules."""

    def make(students, student_id):
        slips = {"df": None}
        for question in students.key.questions:
            name = {"fitted": "grand_total", "common_or": "inverted_odds_ratio"}.get(question.id)
            for mistake in question.mistakes:
                if mistake.name == name:
                    slips[question.id] = mistake
        assert len(slips) == 3
        notebook = students.solved(student_id, slips)
        marks = {question.id: question.points for question in students.key.questions}
        # g2 follows through from the wrong fitted counts, and keeps its 3 points.
        return notebook, marks | {"fitted": 1, "df": 0, "common_or": 1}

    return make
