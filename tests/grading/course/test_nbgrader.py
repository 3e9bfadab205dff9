"""Real nbgrader on our course, with our configuration and without it."""

import csv
import json

import nbformat
import pytest
from nbgrader.apps import NbGraderAPI

from checker.grading.course.configuration import load_config
from checker.grading.pipeline import grade
from checker.grading.setup.simulation import cell

NAME = "loglinear"


def hand_in_three(students, partly_wrong):
    """Returns the marks that each should get."""
    right = {question.id: question.points for question in students.key.questions}
    students.hand_in("right", students.ran(students.solved("right")))
    students.hand_in("blank", students.blank())
    notebook, marks = partly_wrong(students, "partly")
    # With this, the output of `check` would come first, and nbgrader would take it for a pass.
    habit = 'get_ipython().ast_node_interactivity = "all"\n%precision 0\n'
    cell(notebook, "student_id")["source"] = habit + 'student_id = "partly"'
    students.hand_in("partly", notebook)
    return {
        "right": right | {"interpretation": None},
        "blank": dict.fromkeys([*right, "interpretation"], 0),
        "partly": marks | {"interpretation": None},
    }


def marks_in(book):
    return {
        each.student_id: {mark.name: mark.auto_score for mark in each.notebooks[0].grades}
        for each in book.assignment_submissions(NAME)
    }


def test_nbgraders_own_executor_gives_each_mark(
    course, students, partly_wrong, nbgrader, gradebook
):
    (course.root / "nbgrader_config.py").unlink()
    expected = hand_in_three(students, partly_wrong)
    nbgrader(course, "autograde", NAME)
    with gradebook(course) as book:
        assert marks_in(book) == expected
    assert '"stderr"' not in course.autograded("partly", NAME).read_text("utf-8")


def test_the_stock_commands_work_through_our_configuration(
    course, students, partly_wrong, nbgrader, gradebook
):
    release = course.release(NAME).read_bytes()
    nbgrader(course, "generate_assignment", NAME, "--force")
    assert course.release(NAME).read_bytes() == release

    expected = hand_in_three(students, partly_wrong)
    doubled = students.solved("doubled")
    doubled["cells"].append(cell(doubled, "g2"))
    students.hand_in("doubled", doubled, "課題 (1).ipynb")
    students.hand_in("cut", json.dumps(doubled).encode()[:999])
    students.hand_in("pdf", b"%PDF-1.7", "scan.pdf")
    unmarked = dict.fromkeys(expected["right"])
    expected |= {"doubled": expected["right"], "cut": unmarked, "pdf": unmarked}
    assert "scan.pdf is a PDF" in nbgrader(course, "autograde", NAME)
    with gradebook(course) as book:
        assert marks_in(book) == expected
        book.add_student("absent", last_name='=Doe, "J"')
    verdict = cell(nbformat.read(course.autograded("partly", NAME), 4), "fitted").outputs[0]
    assert "(1 / 3): Divided by the grand total" in verdict.data["text/plain"]

    nbgrader(course, "generate_feedback", NAME, "--force")  # as the formgrader's button does
    page = course.feedback("partly", NAME).read_text("utf-8")
    assert "The mistake: Divided by the grand total" in page and "Your marks" in page
    for student_id in ("partly", "blank", "pdf"):
        page = course.feedback(student_id, NAME).read_text("utf-8")
        assert not any(secret in page for secret in ("in_kernel", "SOLUTION", "Marking guide"))

    nbgrader(course, "export")
    with (course.root / "grades.csv").open(encoding="utf-8") as file:
        rows = {row["student_id"]: row for row in csv.DictReader(file)}
    assert {student_id: row["score"] for student_id, row in rows.items()} == {
        **{"right": "20.0", "doubled": "20.0", "partly": "16.0", "blank": "0.0"},
        **{"cut": "", "pdf": "", "absent": ""},
    }
    assert rows["absent"]["last_name"] == '\'=Doe, "J"'
    assert grade(course, NAME).afresh == 0


def test_validate_accepts_the_source_and_a_students_work(course, students, nbgrader):
    paths = (str(course.source(NAME)), str(students.hand_in("s1", students.solved("s1"))))
    assert nbgrader(course, "validate", *paths).count("Success!") == 2


def test_the_formgraders_button_grades_one_student(course, students):
    for student_id in ("s1", "s2"):
        students.hand_in(student_id, students.ran(students.solved(student_id)), "renamed.ipynb")
    config = load_config(course)
    config.Exchange.root = str(course.root / "exchange")
    api = NbGraderAPI(config=config)
    outcome = api.autograde(NAME, "s1")
    assert outcome["success"], outcome
    assert api.get_autograded_students(NAME) == {"s1"}
    assert api.get_submission(NAME, "s1")["score"] == 20


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")  # nbgrader's own
def test_an_assignment_without_a_key_is_left_to_nbgrader(course, students, gradebook):
    course.key(NAME).unlink()  # The hidden tests then fall back on the shipped key.
    students.hand_in("s1", students.solved("s1", {"df": None}))
    config = load_config(course)
    config.Exchange.root = str(course.root / "exchange")
    assert NbGraderAPI(config=config).autograde(NAME, "s1")["success"]
    assert "in_kernel" in course.autograded("s1", NAME).read_text("utf-8")
    with gradebook(course) as book:
        assert book.find_submission(NAME, "s1").score == 19
