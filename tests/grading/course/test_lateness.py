"""Late work, and whose it is, through `workbook late` and a real gradebook."""

import shutil
from dataclasses import replace

import pytest

from checker.cli import main
from checker.grading.batch import Options
from checker.grading.course import Course
from checker.grading.gradebook.late_rules import late_rules, set_late_rules
from checker.grading.intake import set_owners, take_in
from checker.grading.pipeline import grade
from checker.grading.setup.simulation import Simulator
from tests.grading.downloads import NAME, write_files, write_zip
from tests.grading.lms.stand_ins import Moodle, Student
from tests.grading.released import SCORES, released_course

ZERO = 'c.LateSubmissionPlugin.penalty_method = "zero"\n'
KEN = Student(
    11, "Ken Sato", "s1", None, "Submitted - 1 day 10 hours late", "12 January 2027, 9:59 AM"
)


@pytest.fixture(scope="module")
def graded(new_course):
    """Full marks for s1 from Moodle, s2 from Canvas and s3 in a folder."""
    course = new_course()
    students = Simulator(course, NAME)
    paths = [
        students.hand_in(each, students.ran(students.solved(each))) for each in ("s1", "s2", "s3")
    ]
    for name, path in zip(
        (f"{Moodle([KEN]).folder(KEN)}/a", "k_LATE_5_901_a.ipynb"), paths, strict=False
    ):
        files = {name: path.read_bytes()}
        shutil.rmtree(path.parents[1])
        take_in(course, NAME, write_zip(course.root.parent / "d.zip", files))
    grade(course, NAME)
    return course


@pytest.fixture
def course(graded, tmp_path):
    return Course.open(shutil.copytree(graded.root, tmp_path / "course"))


def late(course, *options):
    assert main(["late", str(course.root), *options]) == 0


def outcome(course, student_id, **files):
    [result] = [r for r in grade(course, NAME, **files).results if r.typed_id == student_id]
    return result.score, *(reason.kind for reason in result.reasons)


def test_a_penalty_a_day_from_moodles_worksheet(course, tmp_path, gradebook):
    late(course, "--per-day", "10%")
    assert "not known whether 2 of the submissions" in grade(course, NAME).summary()
    sheet = write_files(tmp_path, {"w.csv": Moodle([KEN]).worksheet()}) / "w.csv"
    assert outcome(course, "s1", worksheet=sheet) == (15.4,)  # two days of 2.3
    with gradebook(course) as book:
        assert book.find_submission(NAME, "moodle-11").late_submission_penalty == 4.6
    for options, score in [
        (["--grace", "10 hours"], 17.7),
        (["--grace", "", "--extend", "S1", "2 days"], 20),
        (["--extend", "s1", "2027-01-12 09:00"], 17.7),
        (["--extend", "s1", "", "--due", "2027-01-09", "--per-day", "1"], 17),
        (["--per-day", "0"], 20),
    ]:
        late(course, NAME, *options)
        assert outcome(course, "s1") == (score,), options


def test_canvas_says_only_that_it_is_late(course):
    late(course, NAME, "--per-day", "2 points", "--due", "2027-01-10 23:59")
    assert outcome(course, "s2") == (18, "unclear_time")
    assert "no time for 1 of the submissions" in grade(course, NAME).summary()
    late(course, NAME, "--handed-in", "s2", "2027-01-13 08:00", "--extend", "s22", "1 day")
    assert outcome(course, "s2") == (14,)
    assert "no submission or roster has: s22" in grade(course, NAME).summary()


def test_an_unclear_zone_costs_nothing_and_a_removed_penalty_goes(course, gradebook):
    config = course.root / "nbgrader_config.py"
    config.write_text((without := config.read_text("utf-8")) + ZERO, "utf-8")
    for due, stamp, expected in [
        ("2027-01-10 23:59 -0500", "2027-01-11 04:00:00 UTC", (20, "unclear_time")),
        ("2027-01-10T23:59+09:00", "2027-01-10 23:00:00.000000 JST", (20,)),
        ("2027-01-10T23:59+09:00", "2027-01-10 23:00:00", (20, "unclear_time")),
        ("2027-01-10T23:59+09:00", "2027-01-11 00:30:00.000000 JST", (0,)),
    ]:
        with gradebook(course) as book:
            book.update_or_create_assignment(NAME, duedate=due)
        write_files(course.submitted("s3", NAME), {"timestamp.txt": stamp})
        assert outcome(course, "s3") == expected, (due, stamp)
    config.write_text(without, "utf-8")
    assert outcome(course, "s3") == (20,)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"due": "10/1/2027"}, "not a time"),
        ({"grace": "15"}, "not a length"),
        ({"per_day": "-1"}, "not a penalty"),
        ({"zone": "EST"}, "not a time zone"),
        ({"per_dya": "1"}, "not one of"),
    ],
)
def test_a_wrong_setting_is_refused_and_not_kept(graded, setting, message):
    with pytest.raises(ValueError, match=message):
        set_late_rules(graded, NAME, **setting)
    assert not (graded.root / "late.ini").exists()


def test_the_file_can_be_written_by_hand(course):
    text = f"[all assignments]\ngrace = １５分  # lenient\n[{NAME}]\ndue = 2020-01-10\n"
    write_files(course.root, {"late.ini": f"\ufeff{text}[{NAME} extensions]\ns1 = 2999-01-01\n"})
    rules = late_rules(course, NAME)
    assert (rules.grace, rules.is_due(), rules.is_due("S1")) == (900, True, False)
    write_files(course.root, {"late.ini": text.replace(NAME, "loglinaer")})
    with pytest.raises(ValueError, match=r"late\.ini: The course has no assignment loglinaer"):
        grade(course, NAME)


def test_an_upgrade_charges_nothing_until_a_regrade(tmp_path):
    course = released_course(tmp_path / "course")
    [first, *_] = take_in(course, NAME).submissions
    student = replace(KEN, number=int(first.lms["user"]), name=first.name, id=first.student_id)
    sheet = write_files(tmp_path, {"w.csv": Moodle([student]).worksheet()}) / "w.csv"
    graded = grade(course, NAME, worksheet=sheet)
    assert {result.student_id: result.score for result in graded.results} == SCORES
    assert "until --regrade: 0261001" in graded.summary()
    graded = grade(course, NAME, options=Options(regrade=True, only="0261001".__eq__))
    assert graded.results[0].score == 0 and "0261001 0 → 22.5" in graded.summary()


def test_work_given_to_another_student_has_their_extension_and_their_name(course, tmp_path):
    site = Moodle([KEN, Student(12, "Yui Ito", "s9")])
    sheet = write_files(tmp_path, {"w.csv": site.worksheet()}) / "w.csv"
    late(course, NAME, "--per-day", "1", "--extend", "s9", "1 day")
    set_owners(course, NAME, "moodle-11", ["s9"])
    assert outcome(course, "s1", worksheet=sheet) == (19,)
    site.upload_zip(course.reports(NAME) / "moodle-feedback.zip")
    page = site.students[1].files["feedback.html"]
    assert b"Yui Ito" in page and b"Ken Sato" not in page and not KEN.files
