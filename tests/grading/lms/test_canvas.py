import nbformat
import pytest

from checker.grading.intake import set_owners
from tests.grading.downloads import NAME, attempt
from tests.grading.lms.stand_ins import Canvas, Student, rows_of

OURS = "HW2 loglinear (55)"


def site_with(*columns, **options):
    names = ("Sato, Ken", "2027, 12", "Bell, Al", "Chen, Bo")
    people = [Student(11 + n, name, f"s0{n + 1}") for n, name in enumerate(names)]
    return Canvas(people, ["Quiz (5)", *columns], **options)


def download(site, *points):
    work = zip(site.students, points, strict=False)
    return {site.file(s): attempt(s.id, mark) for s, mark in work if mark}


def scores_seen(site, week):
    site.upload_zip(week.reports / "canvas-feedback.zip")
    notebooks = [nbformat.reads(s.files["a.ipynb"], 4) if s.files else None for s in site.students]
    for notebook in filter(None, notebooks):
        nbformat.validate(notebook)
    return [each and each.cells[0].source.split("Score: ")[1].split()[0] for each in notebooks]


@pytest.mark.parametrize("anonymous", [False, True])
def test_only_our_marks_change_and_each_student_gets_their_own_notebook(week, anonymous):
    site = site_with(OURS, anonymous=anonymous)
    site.marks[OURS][13] = "EX"
    files = download(site, 7, 4, 9) | {site.file(site.students[0], "notes.pdf"): "%PDF"}
    week.grade(files, site.gradebook())
    site.marks["Quiz (5)"][11] = site.marks[OURS][14] = "3"  # typed after the export
    site.upload_gradebook(week.reports / "canvas.csv")
    assert site.marks == {"Quiz (5)": {11: "3"}, OURS: {11: "14", 12: "8", 13: "EX", 14: "3"}}
    assert scores_seen(site, week) == ["7", "4", "9", None]


@pytest.mark.parametrize("later", [[], ["loglinear resit (56)"]])
def test_a_fresh_export_that_holds_the_first_upload_is_updated(week, later):
    site = site_with(OURS)
    week.grade(download(site, 7, 4), site.gradebook())
    site.upload_gradebook(week.reports / "canvas.csv")
    site.marks |= {heading: {} for heading in later}
    week.grade(download(site, 9), site.gradebook())
    site.upload_gradebook(week.reports / "canvas.csv")
    assert {k: v for k, v in site.marks.items() if v} == {OURS: {11: "18", 12: "8"}}


@pytest.mark.parametrize(
    ("columns", "chosen"),
    [
        (["Homework 2: Log-linear models (6)"], 0),
        (["第２回ｌｏｇｌｉｎｅａｒ課題 (6)"], 0),
        (["loglinear quiz (6)", "loglinear (7)"], 1),
        (["loglinearity (6)", "HW loglinear (7)"], 1),
        (["Essay (6)"], None),
        (["loglinear A (6)", "loglinear B (7)"], None),
    ],
)
def test_the_column_is_found_by_its_title(week, columns, chosen):
    site = site_with(*columns)
    week.grade(download(site, 7), site.gradebook())
    expected = [NAME, "10", "7"] if chosen is None else [columns[chosen], "20.00", "14"]
    assert [row[5:] for row in rows_of(week.reports / "canvas.csv")] == [[x] for x in expected]
    assert ("offer to add" in week.notes) == (chosen is None)


def test_a_quiz_that_others_took_is_not_written_over(week):
    site = site_with("loglinear quiz (6)")
    site.marks["loglinear quiz (6)"] = dict.fromkeys((11, 12, 13, 14), "5")
    week.grade(download(site, 7), site.gradebook())
    assert rows_of(week.reports / "canvas.csv")[0][5] == NAME


def test_semicolons_and_decimal_commas(week):
    site = site_with(OURS)
    week.grade(download(site, 7), site.gradebook(";", "5,00"))
    assert rows_of(week.reports / "canvas.csv", ";")[2][5] == "3,5"


def test_a_group_is_named_by_the_instructor(week):
    site = site_with(OURS)
    site.students[0].group = site.students[2].group = ("Team 1", 1)
    week.grade({site.file(site.students[0]): attempt("s03", 6)}, site.gradebook())
    assert week.flags == {"canvas-11": ["mistyped_id"]}
    set_owners(week.course, NAME, "canvas-11", ["s01", "s03"])
    assert week.grade() == {"s01": 6, "s02": None, "s03": 6, "s04": None} and not week.flags
    site.upload_gradebook(week.reports / "canvas.csv")
    assert site.marks[OURS] == {11: "12", 13: "12"}
    assert scores_seen(site, week) == ["6", None, "6", None]


def test_work_that_is_anothers_is_not_shown_to_its_sender(week):
    site = site_with(OURS)
    week.grade(download(site, 7), site.gradebook())
    set_owners(week.course, NAME, "canvas-11", ["s04"])
    week.grade()
    assert not (week.reports / "canvas-feedback.zip").exists() and "yourself: s04" in week.notes
    assert [row[1::4] for row in rows_of(week.reports / "canvas.csv")[2:]] == [["14", "14"]]


def test_a_later_attachment_counts_even_if_it_repeats_replaced_work(week):
    site = site_with(OURS)
    first, second, third, fourth = (download(site, points) for points in (5, 7, 9, 5))
    assert [week.grade(each)["s01"] for each in (first, third, first)] == [5, 9, 9]
    assert week.grade(second) == {"s01": 9} and week.flags == {"canvas-11": ["older_attempt"]}
    assert week.grade(fourth) == {"s01": 5} and not week.flags
