"""Downloads that come in the wrong order or are another assignment's, and choosing an attempt."""

import io
import json
import random
import re

import pytest

from checker.grading.intake import choose_attempt, list_attempts, take_in
from checker.grading.lms import SYSTEMS
from checker.paths import PACKAGE
from tests.grading.downloads import NAME, attempt, contents, other_attempt, write_zip
from tests.grading.released import released_course

NAMES = (
    "Ken_1{}_assignsubmission_file/a.ipynb",
    "k_1{}_90_a.ipynb",
    "s0{}@u/a",
    "s0{}/a",
    "s0{}.ipynb",
)


@pytest.mark.parametrize("name", NAMES)
def test_replaced_work_never_comes_back_unasked(week, name):
    chance, seen = random.Random(1), []
    for day in range(1, 9):
        points = chance.randint(1, 4)
        seen += [points] * (points not in seen)
        files = {name.format(1): attempt("s01", points)}
        assert week.grade(files, dated=(2027, 1, day, 0, 0, 0)) == {"s01": seen[-1]}
        assert bool(week.intake.notices) == (points != seen[-1]) and not week.flags
    assert 1 < len(seen) < 8


def test_an_older_zip_that_was_never_graded_is_queued(week):
    week.grade({NAMES[0].format(1): attempt("s01", 9)})
    older = {NAMES[0].format(1): attempt("s01", 5), NAMES[0].format(2): attempt("s02", 4)}
    assert week.grade(older, dated=(2027, 1, 2, 0, 0, 0)) == {"s01": 9, "s02": 4}
    assert week.flags == {"moodle-11": ["older_attempt"]}
    choose_attempt(
        week.course, NAME, "moodle-11", list_attempts(week.course, NAME, "moodle-11")[0].id
    )
    assert week.grade()["s01"] == 5 and not week.flags


def test_work_that_the_first_release_replaced_stays_replaced(tmp_path):
    course = released_course(tmp_path / "course")
    receipt = course.root / "intake" / NAME / "receipts" / "0261002.json"
    stored = json.loads(receipt.read_bytes())
    assert stored["format"] == 1
    folder = f"{stored['name']}_{stored['lms']['user']}_assignsubmission_file"
    replaced = contents(course.root / "intake" / NAME / "replaced" / "0261002" / "1")
    older = write_zip(tmp_path / "old.zip", {f"{folder}/{k}": v for k, v in replaced.items()})
    before = contents(course.root)
    assert "0261002" in take_in(course, NAME, older).notices[0]
    assert [each.is_graded for each in list_attempts(course, NAME, "0261002")] == [False, True]
    assert contents(course.root) == before


@pytest.mark.parametrize("name", [*NAMES, "S{}/HW/Version 1/a.ipynb"])
@pytest.mark.parametrize(
    ("wrong", "cause"), [(other_attempt, "two_factor"), ("%PDF{}".format, "PDF")]
)
def test_another_assignments_download_is_refused_with_nothing_written(week, name, wrong, cause):
    week.grade({name.format(1): attempt("s01")})
    before = contents(week.course.root)
    with pytest.raises(ValueError, match=f"not seem to be a download of loglinear.*{cause}"):
        week.grade({name.format(n): wrong(f"s0{n}") for n in (1, 2, 3)}, roster="id\ns01\n")
    assert contents(week.course.root) == before


def test_one_students_wrong_file_does_not_stop_the_class(week):
    files = {"s01/a": attempt("s01"), "s02/a": other_attempt("s02"), "s03/a": "%PDF"}
    assert len(week.grade(files)) == 3


def test_a_chosen_attempt_lasts_and_can_be_undone(week):
    inner = write_zip(io.BytesIO(), {"w/b.ipynb": attempt("s01", 6), "w/data.csv": "1"}).getvalue()
    week.grade({"k_11_901_a.ipynb": attempt("s01", 3)})
    latest = {"k_LATE_11_902_a.ipynb": attempt("s01", 5), "k_LATE_11_903_b.zip": inner}
    assert week.grade(latest) == {"canvas-11": None}
    submitted = contents(week.course.root / "submitted")
    first, _, zipped = list_attempts(week.course, NAME, "canvas-11")
    for chosen, points, is_late in ((first, 3, False), (zipped, 6, True)):
        choose_attempt(week.course, NAME, "canvas-11", chosen.id)
        assert week.grade(latest) == {"s01": points} and not week.flags
        [submission] = week.intake.submissions
        assert ("late" in submission.lms) == is_late and submission.lms["attachment"] == "902"
        assert [a.id for a in list_attempts(week.course, NAME, "canvas-11") if a.is_chosen] == [
            chosen.id
        ]
    assert contents(submission.folder)["data.csv"] == b"1"
    assert contents(week.course.root / "submitted") == submitted
    assert week.grade({"k_11_904_a.ipynb": attempt("s01", 8)}) == {"s01": 6}
    assert week.flags == {"canvas-11": ["new_attempt"]}
    choose_attempt(week.course, NAME, "canvas-11", None)
    assert week.grade() == {"s01": 8}
    for student_id, key in (("canvas-11", "x"), ("../source", None), ("nobody", None)):
        with pytest.raises(ValueError, match=r"no such attempt|handed in nothing"):
            choose_attempt(week.course, NAME, student_id, key)


def test_only_its_own_module_names_an_lms():
    names = "|".join(name for name, system in SYSTEMS.items() if system.title)
    for path in PACKAGE.rglob("*.py"):
        found = set(re.findall(rf"""["']({names})["']""", path.read_text(encoding="utf-8")))
        assert found <= {path.stem}, path
