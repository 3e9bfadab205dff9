import pytest
from openpyxl import Workbook

from checker.grading.intake import read_roster
from tests.grading.downloads import roster_of

ROSTERS = {
    "plain": "student_id,name\n007,Ken Sato\nS02,Yui Ito\n",
    "CP932 with a title": (
        "2027年度 履修者名簿,,\r\n,,\r\nNo.,学籍番号,氏　名\r\n"
        "1,007,Ken Sato\r\n2,S02,Yui Ito\r\n合計,,\r\n"
    ).encode("cp932"),
    "semicolons": "Name;Student ID\nKen Sato; 007\n\nYui Ito;S02\n".encode("utf-8-sig"),
    "Unicode text": "ID\tName\n007\tKen Sato\nS02\tYui Ito\n".encode("utf-16"),
    "name in two": "First name,Last name,ID number\nKen,Sato,007\nYui,Ito,S02\n",
    "no headings": "007,Ken Sato\nS02,Yui Ito\n",
    "no headings, a running number": "1,007,Ken Sato,2\n2,S02,Yui Ito,2\n",
    "no headings, the name first": "Ken Sato,ken@example.org,007\nYui Ito,,S02\n",
    "with staff": "id,name,role\n,Al Bell,Teacher\n007,Ken Sato,Student\nS02,Yui Ito,\n",
    "kept zeros": 'id,name\n"=""007""",Ken Sato\nS02,Yui Ito\n',
    "listed twice": "id,name\n007,Ken Sato\nid,name\nS02,Yui Ito\ns02,Yui Ito\n",
    "with a note": "id,name\n007,Ken Sato\nS02,Yui Ito\nAs of 2 January\n",
    "Moodle": (
        "Identifier,Full name,ID number,Status,Grade,Maximum Grade\n"
        "Participant 11,Ken Sato,007,Submitted,,10.00\nParticipant 12,Yui Ito,S02,,,10.00\n"
    ),
    "Canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n"
        "Ken Sato,11,007,ken,A\nYui Ito,12,S02,yui,A\n"
    ),
}


@pytest.mark.parametrize("text", ROSTERS.values(), ids=ROSTERS)
def test_rosters_as_people_save_them(tmp_path, text):
    members = roster_of(tmp_path, text).members
    assert [(each.id, each.name) for each in members] == [("007", "Ken Sato"), ("S02", "Yui Ito")]


def test_xlsx_keeps_the_zeros_that_excel_shows(tmp_path):
    book = Workbook()
    for row in (["学籍番号"], [7], [202700001234]):
        book.active.append(row)
    book.active["A2"].number_format = "000"
    book.create_sheet("Read me", 0).append(["Notes on the list"])
    book.save(tmp_path / "名簿.xlsx")
    assert list(read_roster(tmp_path / "名簿.xlsx").by_id) == ["007", "202700001234"]
    book.copy_worksheet(book["Sheet"])
    book.save(tmp_path / "名簿.xlsx")
    with pytest.raises(ValueError, match="several sheets"):
        read_roster(tmp_path / "名簿.xlsx")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,year\nKen Sato,2\n", "no column of student IDs"),
        ("1,00123,Ann\n3,00124,Bo\n", "could be 1 or 00123"),
        ("id,name\n", "no students"),
        ("", "no column"),
        ("id,name\ns01,Ken\n,Yui\n", "row 3: the student ID is empty"),
        ("id,name\ns01,Ken\nS01,Yui\n", "rows 2 and 3"),
        ("id,name\n2.027E+11,Ken\n", "row 2: Excel has rounded"),
    ],
)
def test_a_faulty_roster_is_refused_with_the_cause(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        roster_of(tmp_path, text)


def test_the_test_student_of_canvas_is_not_in_the_class(tmp_path):
    path = tmp_path / "canvas.csv"
    path.write_text(
        'Student,ID,SIS User ID,SIS Login ID,Section\n"Simulated, One",11,007,s007,A\n'
        '"Student, Test",12,,3fa9,A\n'
    )
    assert [member.name for member in read_roster(path).members] == ["Simulated, One"]
