import csv

import pytest
from openpyxl import load_workbook

from checker.grading.reports import write_reports
from checker.grading.results import QuestionResult, Reason
from tests.grading.downloads import NAME, from_lms, new_course, result, roster_of


@pytest.fixture
def course(tmp_path):
    return new_course(tmp_path)


def rows_of(path, delimiter=","):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


def test_grades_csv(course, tmp_path):
    roster = roster_of(
        tmp_path, 'id,name\n007,"Sato, Ken"\ns02,伊藤 結衣\ns03,Al\ns04,Bo\ns05,Cy\n'
    )
    results = [
        from_lms("moodle", 11, "Ken Sato", "007", points=7.25),
        result("s02", points=None, reasons=(Reason("no_id", 'a "b",\nc'),)),
        result("s03", "s03", points=0),
        result("s05", "x", reasons=(Reason("no_id", "odd ID"),), late_penalty=2, seconds_late=9),
    ]
    write_reports(course, NAME, results, roster)
    assert [row[:6] for row in rows_of(course.reports(NAME) / "grades.csv")] == [
        ["student_id", "score", "max_score", "status", "reason", "name"],
        ["007", "7.25", "10", "graded", "", "Sato, Ken"],
        ["s02", "", "10", "needs_review", 'a "b",\nc', "伊藤 結衣"],
        ["s03", "0", "10", "graded", "", "Al"],
        ["s04", "", "10", "missing", "Nothing was handed in.", "Bo"],
        ["s05", "5", "10", "needs_review", "odd ID", "Cy"],
    ]
    sheet = load_workbook(course.reports(NAME) / "grades.xlsx").active
    assert [sheet[each].value for each in ("A2", "B2", "B3", "B4")] == ["007", 7.25, None, 0]


def test_a_pending_manual_mark_is_shown(course):
    questions = (QuestionResult("g2", 7, auto_points=7), QuestionResult("essay", 3, by_hand=True))
    write_reports(course, NAME, [result("s01", "s01", questions=questions)])
    row = dict(zip(*rows_of(course.reports(NAME) / "grades.csv"), strict=True))
    assert (row["status"], row["awaits_manual_mark"]) == ("graded", "yes")
    assert (row["points_g2"], row["points_essay"]) == ("7", "")


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(1)", " =1", "\t=1", "＝1"])
def test_no_cell_is_a_live_formula(course, text):
    write_reports(course, NAME, [result(text, text, name=text, reasons=(Reason("no_id", text),))])
    row = rows_of(course.reports(NAME) / "grades.csv")[1]
    assert text not in row and row[0] == row[4] == row[5] == f"'{text}"
    sheet = load_workbook(course.reports(NAME) / "grades.xlsx").active
    assert sheet["A2"].value == text
    assert all(cell.data_type != "f" for cell in sheet[2])


def test_unwritable_characters_stop_nothing(course):
    write_reports(
        course,
        NAME,
        [result("s01", "a\x00\x1b\ud800", name="\udc80", reasons=(Reason("no_id", "\x07"),))],
    )
    assert rows_of(course.reports(NAME) / "grades.csv")[1][9] == "a\ufffd\ufffd\ufffd"
