from datetime import UTC, datetime, timedelta

import pytest

from checker.grading.intake import set_owners
from checker.grading.lms import SYSTEMS
from checker.grading.lms.times import UNKNOWN
from checker.grading.reports.returns import upload_steps
from tests.grading.downloads import NAME, attempt, contents
from tests.grading.lms.stand_ins import Moodle, Student, members_of, rows_of

EARLIER = datetime.now(UTC) - timedelta(hours=2)


def students():
    return [
        Student(11, "Ken Sato", "s01"),
        Student(12, "Li Ou", "s02"),
        Student(13, "Al Bell", "s03"),
    ]


def download(site, *points):
    work = zip(site.students, points, strict=False)
    return {f"{site.folder(s)}/a.ipynb": attempt(s.id, mark) for s, mark in work if mark}


def uploaded(site, week, now=EARLIER, **options):
    site.upload_worksheet(week.reports / "moodle.csv", now)
    site.upload_zip(week.reports / "moodle-feedback.zip", **options)
    return [(s.grade, s.files.get("feedback.html", b"").decode()) for s in site.students]


@pytest.mark.parametrize(
    ("language", "word", "blind"),
    [
        *((language, None, blind) for language in ("en", "ja", "es") for blind in (False, True)),
        *(
            ("es", word, False)
            for word in ("Deelnemer", "Peserta", "Teilnehmer/in", "Người tham gia", "參與者")
        ),
    ],
)
def test_each_student_gets_their_own_mark_and_page(week, language, word, blind):
    site = Moodle(students(), language, blind, word)
    scores = week.grade(download(site, 7.25, 4), site.worksheet())
    assert scores == {"s01": 7.25, "s02": 4, "moodle-13" if blind else "s03": None}
    assert not week.flags
    expected = [(72.5, "s01: 7.25"), (40, "s02: 4.0"), (None, "")]
    assert uploaded(site, week, pieces=4 + blind) == expected
    assert "7.25 / 10" in site.students[0].comment


def test_decimal_commas_a_cap_and_a_sheet_that_excel_saved(week):
    site = Moodle(students())
    sheet = site.worksheet().replace('"', "").replace(", ", " ").replace(",", ";")
    week.grade(download(site, 7.25, 12), sheet.replace("100.00", "20,00"))
    assert [row[5] for row in rows_of(week.reports / "moodle.csv")[1:]] == ["14,5", "20", ""]


@pytest.mark.parametrize("language", ["en", "ja", "es"])
@pytest.mark.parametrize("fresh", [False, True])
def test_a_second_upload_arrives_and_erases_no_comment(week, language, fresh):
    site = Moodle(students(), language)
    ken, li, al = site.students
    ken.comment, al.comment = "See me", "- absent"
    week.comments["s01"] = "a<b & c"
    week.grade(download(site, 5, 4), site.worksheet())
    uploaded(site, week)
    li.grade, li.comment, li.modified = 41, "Typed in Moodle", EARLIER + timedelta(minutes=5)
    week.comments["s01"] = "Better"
    week.grade(download(site, 9, 4), site.worksheet() if fresh else None)
    assert [grade for grade, _ in uploaded(site, week)] == [90, 40 if fresh else 41, None]
    assert ken.comment == "Score: 9 / 10 | g2 (9 / 10): Better\nSee me"
    assert li.comment.endswith("Typed in Moodle") and al.comment == "- absent"


def grouped():
    people = [*students(), Student(14, "Bo Chen", "s04")]
    people[0].group = people[2].group = ("Group A", 12)
    people[1].group = ("Group B", 11)
    return Moodle(people)


@pytest.mark.parametrize("roster", [None, "id,name\ns01,Ken\ns02,Li\ns03,Al\ns04,Bo\n"])
@pytest.mark.parametrize("blind", [False, True])
def test_a_groups_mark_goes_to_its_members_whoever_has_its_number(week, roster, blind):
    site = grouped()
    site.blind = blind
    scores = week.grade(download(site, 8, None, None, 3), site.worksheet(), roster)
    if not blind:
        assert scores == {"s01": 8, "s02": None, "s03": 8, "s04": 3} and not week.flags
    assert uploaded(site, week) == [(80, "s01: 8.0"), (None, ""), (80, "s01: 8.0"), (30, "")]
    assert "cannot reach" in week.notes


def test_older_versions_copy_a_groups_work_for_each_member(week):
    site = grouped()
    folders = ("Group A-Ken Sato_11", "Group A-Al Bell_13")
    files = {f"{each}_assignsubmission_file_/a.ipynb": attempt("s03", 8) for each in folders}
    assert week.grade(files, site.worksheet()) == {"s01": 8, "s02": None, "s03": 8, "s04": None}
    assert not week.flags
    site.has_groups = False  # Its importer goes by participant.
    assert [page for _, page in uploaded(site, week)] == ["s03: 8.0", "", "s03: 8.0", ""]


def test_a_group_that_the_sheet_does_not_show_reaches_nobody(week):
    site = Moodle(students())
    files = download(site, 5) | {"Group A_12_assignsubmission_file/a.ipynb": attempt("g1", 8)}
    week.grade(files, site.worksheet())
    assert week.flags == {"moodle-12": ["not_on_roster"]}
    assert uploaded(site, week) == [(50, "s01: 5.0"), (None, ""), (None, "")]


@pytest.mark.parametrize("shows_numbers", [True, False])
def test_typing_an_absent_classmates_id_is_queued_and_can_be_settled(week, shows_numbers):
    site = Moodle(students())
    sheet = site.worksheet() if shows_numbers else site.worksheet().replace("ID number", "Username")
    week.grade({f"{site.folder(site.students[0])}/a.ipynb": attempt("s03", 6)}, sheet)
    assert list(week.flags) == ["moodle-11"]
    assert uploaded(site, week) == [(60, "s03: 6.0"), (None, ""), (None, "")]
    for owner, rows in (("s01", ["60", "", ""]), ("S03", ["", "", "60"])):
        set_owners(week.course, NAME, "moodle-11", [owner])
        week.grade()
        assert not week.flags
        assert [row[5] for row in rows_of(week.reports / "moodle.csv")[1:]] == rows
        [path] = members_of(week.reports / "moodle-feedback.zip")
        assert f"_{11 + rows.index('60')}_" in path
    assert week.notes.endswith("by hand: s01" if shows_numbers else "by hand: Ken Sato")
    set_owners(week.course, NAME, "moodle-11", None)
    week.grade()
    assert list(week.flags) == ["moodle-11"]


def test_without_a_sheet_work_given_to_another_student_is_not_sent_to_its_sender(week):
    site = Moodle(students())
    week.grade(download(site, 5, 4), roster="id,name\ns01,Ken Sato\ns02,Li Ou\ns03,Al Bell\n")
    set_owners(week.course, NAME, "s01", ["s03"])
    assert week.grade() == {"s01": None, "s02": 4, "s03": 5}
    site.upload_zip(week.reports / "moodle-feedback.zip")
    assert [bool(each.files) for each in site.students] == [False, True, False]
    with pytest.raises(ValueError, match="not on the roster"):
        set_owners(week.course, NAME, "s01", ["s3"])
    with pytest.raises(ValueError, match="already said"):
        set_owners(week.course, NAME, "s02", ["s03"])


def test_work_from_elsewhere_finds_its_row_unless_the_student_has_other_work(week):
    site = Moodle(students())
    week.grade(download(site, 5), site.worksheet())
    mailed = {"s01/a.ipynb": attempt("s01", 9), "s03/a.ipynb": attempt("s03", 2)}
    week.grade(mailed | {"s09/a.ipynb": attempt("s09", 1)})
    assert uploaded(site, week) == [(50, "s01: 5.0"), (None, ""), (20, "s03: 2.0")]
    assert "enter their marks yourself: s01, s09" in week.notes
    set_owners(week.course, NAME, "moodle-11", [])
    assert week.grade() == {"s01": 9, "s02": None, "s03": 2, "s09": 1}
    assert uploaded(site, week)[0] == (90, "s01: 9.0") and list(week.flags) == ["s09"]


def test_sections_with_a_worksheet_each_raise_no_doubts(week):
    for section in (students()[:2], students()[2:]):
        week.grade(download(site := Moodle(section), 5, 4), site.worksheet())
    assert not week.flags and "enter their marks yourself: s01, s02" in week.notes


def test_nothing_is_written_again_while_nothing_changes(week):
    site = Moodle(students())
    week.grade(download(site, 5, 4), site.worksheet())
    times = {path: path.stat().st_mtime_ns for path in week.reports.iterdir()}
    week.grade(download(site, 5, 4), site.worksheet())
    assert times == {path: path.stat().st_mtime_ns for path in week.reports.iterdir()}
    [returned] = upload_steps(week.course, NAME)
    assert set(returned.files) == {path.name for path in times} and len(returned.steps) == 5


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda sheet: sheet.replace("Participant 1", "Participant 7"), "another assignment"),
        (lambda sheet: sheet.replace("100.00", '"Fail,Pass"'), "no maximum"),
        (lambda sheet: "id,name\ns01,Ken\n", "not the grade sheet"),
    ],
)
def test_a_wrong_worksheet_is_refused_before_anything_is_written(week, change, message):
    site, before = Moodle(students()), contents(week.course.root)
    with pytest.raises(ValueError, match=message):
        week.grade(download(site, 5), change(site.worksheet()))
    assert contents(week.course.root) == before


@pytest.mark.parametrize(
    ("status", "delay"),
    [
        ("Submitted for grading -  - ", (0, 0)),
        ("Submitted for grading - 1 day 10 hours late - Graded", (34 * 3600,) * 2),
        ("Submitted - 5 mins 3 secs late - Extension granted until: 9 May 2027, 1:00", (303, 303)),
        ("評定のために提出済み - 2 日 3 時間 遅く提出", (51 * 3600,) * 2),
        ("Enviado - 1 día 2 horas después", (26 * 3600,) * 2),
        ("Gönderildi - 2 gün sonrası", (1, UNKNOWN)),
        ("No submission - Assignment is overdue by: 2 days", None),
    ],
)
def test_the_status_says_how_late(week, status, delay):
    site = Moodle([Student(11, "Ken Sato", "s01", status=status)])
    site.students[0].handed_in = "2027年 01月 10日(日曜日) 21:00" if delay else "-"
    week.grade(download(site, 5), site.worksheet())
    assert SYSTEMS["moodle"].delay(week.intake.submissions[0].lms) == delay


def test_a_time_belongs_only_to_the_work_that_was_handed_in_then(week):
    def late():
        return week.intake.submissions[0].lms.get("seconds_late")

    site = Moodle([ken := Student(11, "Ken Sato", "s01")])
    week.grade(first := download(site, 5), on_time := site.worksheet())
    ken.status, ken.handed_in = "Submitted - 2 hours late", "Monday, 11 January 2027, 1:59 AM"
    week.grade(first, site.worksheet())
    assert (late(), week.flags) == ("0", {"moodle-11": ["later_hand_in"]})
    week.grade(download(site, 9), on_time)
    assert (late(), week.flags) == (None, {})
    week.grade(worksheet=site.worksheet())
    assert late() == "7200"
    assert week.grade(first, on_time) == {"s01": 9} and late() == "7200"
