"""A course that the first release marked: no mark moves until the instructor asks."""

from dataclasses import replace
from unittest.mock import Mock

import pytest
from nbgrader import api

from checker.cli import main
from checker.grading.batch import Options
from checker.grading.execution import runner
from checker.grading.execution.unavailable import ConfinementUnavailable
from checker.grading.gradebook.tables import NBGRADERS
from checker.grading.pipeline import grade
from checker.grading.setup.simulation import Simulator
from tests.grading.released import SCORES, released_course

NAME = "loglinear"


@pytest.fixture
def course(tmp_path):
    return released_course(tmp_path / "course")


def scores(graded):
    return {result.student_id: result.score for result in graded.results}


def test_marks_stay_until_a_regrade_which_lists_what_moved(course, capsys):
    graded = grade(course, NAME)
    assert (scores(graded), graded.afresh, graded.missing) == (SCORES, 0, 1)
    assert "another version: 4. --regrade" in graded.summary()
    assert "Well argued" in course.feedback("0261001", NAME).read_text("utf-8")
    assert scores(grade(course, "two_factor")) == {"0261001": 0}

    course.autograded("0261003", NAME).unlink()
    assert scores(grade(replace(course, language="ja"), NAME, options=Options(run=True))) == SCORES
    capsys.readouterr()
    assert main(["grade", str(course.root), NAME, "--regrade"]) == 0
    said = capsys.readouterr().out
    assert "moved in unchanged work: 1\n  0261003  df: 0 -> 1\n" in said
    assert "another version" not in said
    assert scores(grade(course, NAME)) == SCORES | {"0261003": 20}


def test_a_regrade_that_cannot_run_erases_no_mark(course, monkeypatch):
    monkeypatch.setattr(runner, "ConfinedLauncher", Mock(side_effect=ConfinementUnavailable()))
    graded = grade(course, NAME, options=Options(regrade=True))
    assert scores(graded) == SCORES
    assert [reason.kind for reason in graded.results[0].reasons] == ["not_run"]


@pytest.mark.parametrize("name", ["loglinear", "two_factor", "capstone"])
def test_a_released_notebook_records_its_answers_under_this_version(course, name, monkeypatch):
    monkeypatch.setattr(runner, "ConfinedLauncher", Mock(side_effect=AssertionError))
    students = Simulator(course, name)
    students.hand_in("0261006", students.ran(students.solved("0261006")))
    assert scores(grade(course, name))["0261006"] == 20


def test_our_description_of_the_gradebook_is_nbgraders():
    for name, table in NBGRADERS.tables.items():
        theirs = api.Base.metadata.tables[name]
        for column in table.columns:
            assert isinstance(theirs.c[column.name].type, type(column.type))
            assert {key.target_fullname for key in column.foreign_keys} <= {
                key.target_fullname for key in theirs.c[column.name].foreign_keys
            }
