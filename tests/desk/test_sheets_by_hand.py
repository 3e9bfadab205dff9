"""grades.xlsx filled in, and `workbook term`, on a real course."""

import pytest
from openpyxl import load_workbook

from checker.cli import main
from checker.grading.pipeline import grade
from tests.desks import ABSENT, DAMAGED, ESSAY, FINE, NAME, OTHER, grades
from tests.grading.released import SCORES, released_course

WRITTEN = f"points_{ESSAY}"


def fill_in(course, cells, book=None):
    path = course.reports(NAME) / "grades.xlsx"
    book = book or load_workbook(path)
    headings, *rows = book.active.iter_rows()
    for (student, heading), value in cells.items():
        row = next(row for row in rows if row[0].value == student)
        row[[cell.value for cell in headings].index(heading)].value = value
    book.save(path)
    return book


def test_marks_typed_into_the_sheet_are_taken(client, course):
    before = grades(course)
    still_open = fill_in(course, {(FINE, WRITTEN): 2.5})
    client.mark(client.answer(OTHER), points="1")
    grade(course, NAME)
    assert float(grades(course)[FINE]["score"]) == float(before[FINE]["score"]) + 2.5
    assert "grades.xlsx" in client.get("/log").text
    # Saved again from a window that still shows the old sheet, it undoes nothing.
    fill_in(course, {(FINE, "points_g2"): 0.5}, still_open)
    grade(course, NAME)
    after = grades(course)
    assert (after[FINE][WRITTEN], after[FINE]["points_g2"], after[OTHER][WRITTEN]) == (
        "2.5",
        "0.5",
        "1",
    )

    path = course.reports(NAME) / "grades.csv"
    path.write_bytes(path.read_bytes().replace(b",2.5\r\n", b",3\r\n"))
    grade(course, NAME)
    assert client.answer(FINE)["points"] == "3"


@pytest.mark.parametrize(
    ("cell", "value", "said"),
    [
        ((OTHER, WRITTEN), 30, "from 0 to 3"),
        ((OTHER, WRITTEN), 2, "has since become 1"),
        ((OTHER, "score"), 22.5, "is a sum"),
        ((ABSENT, WRITTEN), 1, "no submission"),
    ],
)
def test_a_sheet_that_cannot_be_taken_stops_the_run(client, course, cell, value, said):
    fill_in(course, {(FINE, WRITTEN): 2, cell: value})
    client.mark(client.answer(OTHER), points="1")
    typed = (course.reports(NAME) / "grades.xlsx").read_bytes()
    with pytest.raises(ValueError, match=said):
        grade(course, NAME)
    assert (course.reports(NAME) / "grades.xlsx").read_bytes() == typed
    assert client.answer(FINE)["points"] == ""


def test_the_term_counts_no_unmarked_work_and_takes_the_desks_plan(client, course, capsys):
    client.mark(client.answer(FINE), points="3")
    plan = {
        "group": ["演習", ""],
        "assignments": ["log*", ""],
        "weight": ["1", ""],
        "drop": ["", ""],
    }
    client.post("/term", 400, **plan, letter=["合"], lowest=["10"])
    client.post("/term", **plan, letter=["合", "否"], lowest=["10", "0"])
    assert main(["term", str(course.root)]) == 0
    assert "work is unmarked (loglinear): 6" in capsys.readouterr().out
    term = grades(course, "term.csv")
    assert list(term[FINE])[:4] == ["student_id", "name", "total", "letter"]
    share = 100 * float(grades(course)[FINE]["score"]) / 23
    assert (float(term[FINE]["total"]), term[FINE]["letter"]) == (
        pytest.approx(share, abs=0.05),
        "合",
    )
    assert [term[each]["total"] for each in (OTHER, DAMAGED, ABSENT)] == ["", "", "0"]
    assert (term[DAMAGED]["unmarked"], term[ABSENT]["missing"]) == (NAME, NAME)
    assert load_workbook(course.root / "reports/term.xlsx").active["C1"].value == "total"


def test_a_course_of_the_first_release_has_a_term(tmp_path):
    course = released_course(tmp_path)
    assert main(["term", str(course.root)]) == 0
    listed, term = grades(course), grades(course, "term.csv")
    assert {
        row["gradebook_id"]: float(row["score"]) for row in listed.values() if row["score"]
    } == {key: score for key, score in SCORES.items() if score is not None}
    assert len(term) == len(listed) and (course.root / "term.toml").is_file()
