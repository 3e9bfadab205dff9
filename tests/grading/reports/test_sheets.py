import csv
import io

import pytest
from openpyxl import load_workbook

from checker.grading.reports import read_worksheet, write_reports
from checker.grading.results import QuestionResult, Reason
from tests.grading.downloads import NAME, from_lms, new_course, result, roster_of, write_files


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


def filled(course, text, results, file, delimiter=",", roster=None):
    worksheet = write_files(course.root.parent, {"sheet.csv": text}) / "sheet.csv"
    write_reports(course, NAME, results, roster, worksheet)
    assert worksheet.read_bytes() == text.encode()
    return rows_of(course.reports(NAME) / file, delimiter)


def moodle(headings, word, maximum="100.00"):
    people = {11: "Ken Sato,s01", 12: "Yui Ito,s02", 13: "Al Bell,s03", 14: "Bo Chen,s04"}
    lines = [f'{word}{n},{who},Submitted,,"{maximum}",Yes,-,' for n, who in people.items()]
    return "\n".join([headings, *lines])


ENGLISH = "Identifier,Full name,ID number,Status,Grade,Maximum Grade,Can change,Modified,Comments"
JAPANESE = "ID,フルネーム,IDナンバー,ステータス,評点,最大評点,変更可,最終更新日時 (評定),コメント"
GERMAN = "ID,Vollständiger Name,ID-Nummer,Status,Bewertung,Bestwertung,Änderbar,Geändert,Feedback"
CLASS = [
    from_lms("moodle", 11, "Ken Sato", "s02", points=7.25),
    from_lms("moodle", 12, "Yui Ito", points=None),
    from_lms("moodle", 13, "Al Bell", "s03", points=0),
]


@pytest.mark.parametrize(
    ("text", "mark"),
    [
        (moodle(ENGLISH, "Participant "), "72.5"),
        (moodle(JAPANESE, "参加者", "10.00"), "7.25"),
        (moodle(GERMAN, "Teilnehmer/in", "20,00"), "14,5"),
    ],
    ids=["en", "ja", "de"],
)
def test_moodle_worksheet(course, text, mark):
    expected = list(csv.reader(io.StringIO(text)))
    expected[1][4], expected[3][4] = mark, "0"
    assert filled(course, text, CLASS, "moodle.csv") == expected


def test_blind_marking(course):
    text = "Identifier,Status,Grade,Maximum Grade,Can change,Modified\nParticipant 11,,,10.00,Yes,-"
    results = [from_lms("moodle", 11, "Participant", "s01")]
    assert filled(course, text, results, "moodle.csv")[1][2] == "7"


def test_work_from_elsewhere_is_entered_by_student_number_and_the_rest_is_reported(course):
    results = [result("s04", "s04"), from_lms("moodle", 99, "Ken Sato", "s01")]
    results.append(from_lms("moodle", 12, "Group A", "g1"))
    rows = filled(course, moodle(ENGLISH, "Participant "), results, "moodle.csv")
    assert [row[4] for row in rows[1:]] == ["", "", "", "70"]
    report = (course.reports(NAME) / "report.html").read_text(encoding="utf-8")
    assert "enter their marks yourself: g1, s01" in report


def test_a_later_run_refreshes_the_worksheet(course):
    filled(course, moodle(ENGLISH, "Participant "), CLASS, "moodle.csv")
    write_reports(course, NAME, [from_lms("moodle", 11, "Ken Sato", "s01", points=12)])
    marks = [row[4] for row in rows_of(course.reports(NAME) / "moodle.csv")[1:]]
    assert marks == ["100", "", "", ""]


CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (5),{title} (6),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
"Sato, Ken",11,007,ken,A,4.00,,80.00
"Ito, Yui",12,s02,yui,A,3.00,,60.00
"Bell, Al",13,s03,al,A,2.00,EX,40.00
"""
CANVAS_CLASS = [
    from_lms("canvas", 11, "satoken", "007"),
    from_lms("canvas", 12, "itoyui", points=None),
    from_lms("canvas", 13, "bellal", "s03"),
]


@pytest.mark.parametrize("title", ["loglinear", "Homework 2: Log-linear models"])
def test_canvas_gradebook(course, title):
    text = CANVAS.format(title=title)
    expected = list(csv.reader(io.StringIO(text)))
    expected[3][6] = "14"
    assert filled(course, text, CANVAS_CLASS, "canvas.csv") == expected


def test_another_canvas_assignment_is_never_written_over(course):
    text = CANVAS.format(title="Essay")
    rows = filled(course, text, CANVAS_CLASS, "canvas.csv")
    assert [row.pop(7) for row in rows] == [NAME, "", "10", "7", "", "7"]
    assert rows == list(csv.reader(io.StringIO(text)))


def test_canvas_with_semicolons_and_decimal_commas(course):
    text = CANVAS.format(title=NAME).replace(",", ";").replace("20.00", "5,00")
    text = text.replace("only)\n", "only)\n  \n")
    assert filled(course, text, CANVAS_CLASS, "canvas.csv", ";")[3][6] == "3,5"


@pytest.mark.parametrize(
    ("text", "message"),
    [("id,name\ns01,Ken\n", "neither"), (moodle(ENGLISH, "Participant ", "A,B"), "no maximum")],
)
def test_a_sheet_that_cannot_be_filled_is_refused(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        read_worksheet(write_files(tmp_path, {"a.csv": text}) / "a.csv", NAME)
