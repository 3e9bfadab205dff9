import io

import pytest
from openpyxl import Workbook, load_workbook

from checker.grading.intake import list_attempts
from tests.grading.downloads import NAME, attempt, contents, other_attempt

HEADINGS = (
    *("# 内部コースID", "# コース名", "# リンク情報", "# ロール", "# ユーザID", "# 学籍番号"),
    *("# 氏名", "# 氏名（英語）", "# メールアドレス", "# 合計点", "# 評価", "# 講評"),
    *("# 提出", "# 提出日時", "# 提出回数", "# フォルダ"),
)
PEOPLE = (
    ("担当教員", "t1", "", "教員 一", ""),
    ("履修生", "u1", "001", "佐藤 健", "=再提出を認めます"),
    ("授業補助者(TA)", "t2", "900", "補助 二", ""),
    ("履修生", "yui.ito", "002", "伊藤 結衣", ""),
    ("履修生", "u3", "003", "田中 実", "欠席"),
)


def reportlist(time="2027-01-10 21:00:05"):
    page = (book := Workbook()).active
    for note in (["# 採点シート"], ["# コース", "ID", "統計"], [], ["# 注意"], [], ["#"], HEADINGS):
        page.append(note)
    for role, user, number, name, remark in PEOPLE:
        who = [1, "統計", "", role, user, number, name, "Name", f"{user}@example.org"]
        page.append([*who, None, None, remark, "提出済", time, 1, '=HYPERLINK("x","開く")'])
        page.cell(page.max_row, 12).data_type = "s"
    page.append(["#end"])
    book.save(file := io.BytesIO())
    return file.getvalue()


def cells(file):
    return [[cell.value for cell in row] for row in load_workbook(file).active]


FOLDERS = ("001@u1/a.ipynb", "002@yui.ito/a.ipynb")
SWAPPED = ("u1@001@a.ipynb", "yui.ito@002@a.ipynb")


@pytest.mark.parametrize("names", [FOLDERS, SWAPPED])
@pytest.mark.parametrize("given", ["enclosed", "roster", "worksheet"])
def test_manabas_sheet_is_the_roster_and_comes_back_filled_in(week, names, given):
    files = dict(zip(names, (attempt("001", 7.5), attempt("002", 10)), strict=True))
    sheet = reportlist()
    files |= {"reportlist.xlsx": sheet} if given == "enclosed" else {}
    lists = {} if given == "enclosed" else {given: sheet}
    scores = week.grade({f"report-1-2/{name}": each for name, each in files.items()}, **lists)
    assert scores == {"001": 7.5, "002": 10, "003": None} == week.grade() and not week.flags
    expected = cells(io.BytesIO(sheet))
    expected[8][9:12:2] = 7.5, "Score: 7.5 / 10 | g2 (7.5 / 10)\n=再提出を認めます"
    expected[10][9:12:2] = 10, "Score: 10 / 10"
    assert cells(week.reports / "manaba.xlsx") == expected
    assert [each.lms["handed_in"] for each in week.intake.submissions] == [
        "2027-01-10 21:00:05"
    ] * 2


def test_a_student_cannot_hand_in_the_class_list(week):
    files = {"001@u1/a.ipynb": attempt("001"), "001@u1/reportlist.xlsx": reportlist()}
    assert list(week.grade(files)) == ["001"] and "reportlist.xlsx as the worksheet" in week.notes


@pytest.mark.parametrize(
    "path",
    [
        "提出済みのファイル/{}/課題2/バージョン{}/a.ipynb",
        "{}/HW 2/Version {}/a.ipynb",
        "HW 2/{}/Version {}/a",
    ],
)
def test_teams_versions_are_resubmissions(week, path):
    files = {path.format("Ken Sato", n): attempt("s01", g2) for n, g2 in ((10, 9), (1, 3), (2, 5))}
    files[path.format("Yui Ito", 1)] = attempt("s02", 4)
    if not path.startswith("HW"):
        other = path.replace("2", "1").format("Yui Ito", 3)
        files |= {other: other_attempt("s02"), other.replace("Yui Ito", "Al"): other_attempt("s03")}
    roster = "id,name\ns01,Ken Sato\ns02,Yui Ito\ns03,Al\n"
    assert week.grade(files, roster=roster) == {"s01": 9, "s02": 4, "s03": None}
    before = contents(week.course.root)
    week.grade(files)
    assert contents(week.course.root) == before and not week.flags and not week.intake.notices
    attempts = list_attempts(week.course, NAME, "s01")
    assert [(each.work, each.is_graded) for each in attempts] == [
        ([f"g2 = {g2}"], g2 == 9) for g2 in (3, 5, 9)
    ]


def test_drafts_are_left_and_one_students_versions_do_not_make_a_class_teams(week):
    work = "Student Work/{}/Ken/HW/{}a.ipynb"
    files = {work.format("Submitted files", "Version 1/"): attempt("s01", 3)}
    assert week.grade(files | {work.format("Working files", ""): attempt("s01", 9)}) == {"s01": 3}
    files = {f"s02/work/Version 1/{n}.txt": "x" for n in range(5)}
    files |= {"s02/work/Version 1/a": attempt("s02", 4), "s03/a": attempt("s03", 5)}
    assert week.grade(files) == {"s01": 3, "s02": 4, "s03": 5}
