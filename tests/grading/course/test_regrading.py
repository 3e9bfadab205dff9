"""A second run grades what changed, and keeps what the instructor entered."""

import errno
import os

import pytest
from openpyxl import Workbook

from checker.grading.execution.launch import ConfinedLauncher, RunnerFailed
from checker.grading.pipeline import grade
from checker.grading.setup.simulation import Simulator, cell

NAME = "loglinear"


@pytest.fixture
def students(students, monkeypatch):
    """They run their notebooks before handing in, which spares these tests a confined run."""
    solved = students.solved
    monkeypatch.setattr(students, "solved", lambda *arguments: students.ran(solved(*arguments)))
    return students


def append(path, text):
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


def mark_by_hand(book, student_id, question, points, extra=None):
    """What the formgrader does when a mark is typed."""
    entered = book.find_grade(question, NAME, NAME, student_id)
    entered.manual_score, entered.extra_credit, entered.needs_manual_grade = points, extra, False


def only(course):
    (result,) = grade(course, NAME).results
    return result


def test_only_what_changed_is_graded_again(course, students):
    paths = students.hand_in_class(3)
    originals = [(path.read_bytes(), path.stat().st_mtime_ns) for path in paths]
    first = grade(course, NAME)
    again = grade(course, NAME)
    assert (first.afresh, again.afresh) == (3, 0)
    assert again.results == first.results
    assert [(path.read_bytes(), path.stat().st_mtime_ns) for path in paths] == originals

    students.hand_in("simulated-0001", students.solved("simulated-0001", {"df": None}))
    course.autograded("simulated-0002", NAME).unlink()
    changed = grade(course, NAME)
    assert (changed.afresh, changed.results[0].score) == (1, 19)
    assert course.autograded("simulated-0002", NAME).is_file()
    append(course.source(NAME), "\n")
    assert grade(course, NAME).afresh == 3


def test_manual_marks_reach_the_reports_and_survive(course, students, gradebook):
    students.hand_in("s1", students.solved("s1"))
    assert only(course).awaits_manual_mark
    with gradebook(course) as book:
        mark_by_hand(book, "s1", "interpretation", 2, extra=0.5)
        book.find_comment("interpretation", NAME, NAME, "s1").manual_comment = "Well argued"
        book.find_comment("answer_g2", NAME, NAME, "s1").manual_comment = "Neat code"
        book.find_submission_notebook(NAME, NAME, "s1").late_submission_penalty = 1
    assert grade(course, NAME).afresh == 0
    assert "s1,21.5,23,graded" in (course.reports(NAME) / "grades.csv").read_text("utf-8")

    append(course.key(NAME), "\nobject.__setattr__(KEY.questions[0], 'reference', 99)\n")
    result = only(course)
    assert (result.score, result.status, result.awaits_manual_mark) == (19.5, "graded", False)
    page = course.feedback("s1", NAME).read_text("utf-8")
    assert "Well argued" in page and "Neat code" in page and "19.5" in page

    students.hand_in("s1", resubmitted := students.solved("s1", {"df": None}))
    assert (only(course).score, only(course).status) == (18.5, "graded")
    cell(resubmitted, "interpretation")["source"] = "On second thoughts, no."
    students.hand_in("s1", resubmitted)
    for result in (only(course), only(course)):
        assert (result.score, result.status) == (18.5, "needs_review")
        assert "changed after you marked it by hand (interpretation)" in result.reasons[0].text
    with gradebook(course) as book:
        mark_by_hand(book, "s1", "interpretation", 0)
    assert (only(course).score, only(course).status) == (16, "graded")


def test_late_penalties_follow_the_plugin_and_extensions(course, students, gradebook):
    plugin = """
from nbgrader.plugins import BasePlugin
class PerHour(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return total_seconds_late / 3600
"""
    (course.root / "per_hour.py").write_text(plugin, encoding="utf-8")
    config = course.root / "nbgrader_config.py"
    append(config, 'c.AssignLatePenalties.plugin_class = "per_hour.PerHour"\n')
    stamps = {
        "late": "2027-01-10T12:00+09:00",
        "early": "2027-01-09 09:00 UTC",
        "odd": "Tuesdayish",
    }
    for student_id, stamp in stamps.items():
        students.hand_in(student_id, students.solved(student_id))
        students.hand_in(student_id, stamp.encode(), "timestamp.txt")
    with gradebook(course) as book:
        book.update_or_create_assignment(NAME, duedate="2027-01-10 00:00:00 UTC")
    early, late, odd = grade(course, NAME).results
    assert (early.score, late.score, late.seconds_late) == (20, 17, 3 * 3600)
    assert (odd.score, odd.status) == (20, "needs_review")
    assert course.feedback("late", NAME).with_name("timestamp.txt").is_file()
    for hours, score in [(2, 19), (5, 20)]:
        with gradebook(course) as book:
            book.grant_extension(NAME, "late", hours=hours)
        assert grade(course, NAME).results[1].score == score


def test_what_could_not_be_marked_can_be_marked_by_hand(course, students, gradebook):
    students.hand_in("s1", b"%PDF-1.7", "scan.pdf")
    assert only(course).score is None
    *questions, last = students.key.questions
    with gradebook(course) as book:
        for question in questions:
            mark_by_hand(book, "s1", question.id, 1)
    assert only(course).score is None
    with gradebook(course) as book:
        mark_by_hand(book, "s1", last.id, 1)
    assert (only(course).score, only(course).status) == (10, "graded")


@pytest.mark.parametrize("fault", ["1 / 0", "__import__('sys').exit()"])
def test_a_bug_in_the_key_gives_no_zero_and_stops_nobody_else(course, students, fault):
    for student_id in ("s1", "s2"):
        students.hand_in(student_id, students.solved(student_id))
    bug = f"lambda id: {fault} if id == 's1' else datasets.cat_shelter(id)"
    append(course.key(NAME), f"\nKEY = Assignment({bug}, KEY.questions)\n")
    graded = grade(course, NAME)
    assert [(r.score, r.status) for r in graded.results] == [(None, "needs_review"), (20, "graded")]
    assert "(loglinear.py:" in graded.results[0].reasons[0].text


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("keys/loglinear.py", "\nKEY = (", "SyntaxError"),
        ("keys/loglinear.py", "\nKEY = Assignment(KEY.data, KEY.questions[:-1])", "meaning"),
        ("nbgrader_config.py", "\nc.oops(", "nbgrader_config.py has an error"),
    ],
)
def test_a_broken_course_is_refused_before_any_mark(course, students, file, text, message):
    students.hand_in_class(1)
    append(course.root / file, text)
    with pytest.raises(ValueError, match=message):
        grade(course, NAME)
    assert not (course.root / "autograded").exists()


def test_a_fault_of_the_machine_is_nobodys_result(course, students, gradebook, monkeypatch):
    students.hand_in("s1", students.solved("s1"))
    assert only(course).score == 20
    saved = course.autograded("s1", NAME).read_bytes()
    unrun = Simulator(course, NAME)
    students.hand_in("s1", unrun.solved("s1", {"df": None}))
    for student_id in ("s2", "s3"):
        students.hand_in(student_id, unrun.solved(student_id))
    start = ConfinedLauncher.student

    def only_for_s3(launcher, code):
        if "s3" not in code:
            raise OSError(errno.ENOMEM, "Cannot allocate memory")
        return start(launcher, code)

    with monkeypatch.context() as failing:
        failing.setattr(ConfinedLauncher, "student", only_for_s3)
        with pytest.raises(RunnerFailed, match="Cannot allocate memory"):
            grade(course, NAME)
    with gradebook(course) as book:
        scores = {each.student_id: each.score for each in book.assignment_submissions(NAME)}
    assert scores == {"s1": 20, "s3": 20}
    assert course.autograded("s1", NAME).read_bytes() == saved
    again = grade(course, NAME)
    assert (again.afresh, [result.score for result in again.results]) == (2, [19, 20, 20])


def test_a_package_that_the_grader_lacks_is_no_silent_loss(course, students):
    for student_id, code in {
        "colab": "from google.colab import drive\ndrive.mount('/content/drive')\ndf = 3",
        "harmless": "df = 3\nimport fancy_plots",
        "lacks": "df = 0\nimport fancy_plots.style\ndf = fancy_plots.three",
    }.items():
        notebook = students.solved(student_id)
        cell(notebook, "answer_df")["source"] = code
        students.hand_in(student_id, notebook)
    colab, harmless, lacks = grade(course, NAME).results
    assert {(each.score, each.status, each.notes) for each in (colab, harmless)} == {
        (20, "graded", ())
    }
    assert (lacks.score, lacks.status) == (19, "needs_review")
    assert "the module fancy_plots, which could not be imported" in lacks.reasons[0].text
    assert grade(course, NAME).afresh == 1  # in case it has been installed since


def test_a_failing_set_up_cell_is_no_silent_zero(course, students):
    students.hand_in("s1", students.solved("s1"))
    source = course.source(NAME)
    source.write_bytes(source.read_bytes().replace(b"cat_shelter", b"dog_shelter"))
    result = only(course)
    assert result.status == "needs_review"
    assert "set-up cells failed (AttributeError)" in result.reasons[0].text


def test_the_roster_is_remembered_and_an_unreadable_name_stops_nobody(course, students, tmp_path):
    for student_id in ("s1", os.fsdecode("学生".encode("cp932"))):
        students.hand_in(student_id, students.solved("s1"))
    roster = Workbook()
    for row in ("student_id", "s1", "s2"):
        roster.active.append([row])
    roster.save(tmp_path / "class.xlsx")
    first = grade(course, NAME, roster_file=tmp_path / "class.xlsx")
    assert ([result.score for result in first.results], first.missing) == ([None, 20], 1)
    assert grade(course, NAME).missing == 1


def test_an_unknown_or_empty_assignment_is_named(course):
    with pytest.raises(ValueError, match="It has: loglinear"):
        grade(course, "loglinaer")
    with pytest.raises(ValueError, match="Nothing has been handed in"):
        grade(course, NAME)


def test_feedback_shows_the_writing_as_it_was_typed(course, students):
    notebook = students.solved("s1")
    cell(notebook, "interpretation")["source"] = "Since a<b, we keep [AC][BC]: <b>done</b>"
    students.hand_in("s1", notebook)
    grade(course, NAME)
    page = course.feedback("s1", NAME).read_text("utf-8")
    assert "Since a&lt;b, we keep [AC][BC]: &lt;b&gt;done&lt;/b&gt;" in page
    assert "a&lt; b" not in page
