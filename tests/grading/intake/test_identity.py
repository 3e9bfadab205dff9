import random

import pytest

from checker.datasets import canonical_id
from checker.grading.intake import identify
from tests.grading.downloads import from_lms, result, roster_of

ROSTER = "id,name,email\ns01,Ken Sato,ken@example.org\ns02,Yui Ito,\ns03,Yui Ito,\n007,Al Bell,\n"


@pytest.fixture
def roster(tmp_path):
    return roster_of(tmp_path, ROSTER)


def named(results, roster=None):
    """Each one's ID in the reports, and its flags."""
    return [
        (each.student_id, " ".join(map(str, each.flags)))
        for each in identify(results, roster).values()
    ]


def loose(label, typed):
    return result(label, typed, lms={"system": "file", "label": label})


def manaba(first, second, typed):
    return result(first, typed, lms={"system": "manaba", "label": first, "user": second})


@pytest.mark.parametrize("typed", [None, "", "...", "　"])
def test_a_missing_id_is_flagged_but_not_as_shared(typed):
    found = named([result("a", typed), result("b", typed), result("c", points=None)])
    assert found == [("a", "No student ID was typed."), ("b", found[0][1]), ("c", "")]


def test_case_width_and_spaces_do_not_matter_but_zeros_do(roster):
    [same, other] = named([result("s01", " Ｓ０１ "), result("007", "7")], roster)
    assert same == ("s01", "")
    assert other == ("007", 'The typed ID "7" is not the roster\'s, 007.')


def test_a_shared_id_flags_both_and_names_neither():
    first, second = named([from_lms("moodle", 1, "A", "s01"), from_lms("moodle", 2, "B", "S01")])
    assert first == ("moodle-1", 'The typed ID "s01" is shared with B (moodle-2).')
    assert second[0] == "moodle-2" and "moodle-1" in second[1]


def test_an_unclaimed_typed_id_names_a_submission_that_has_no_number():
    results = [from_lms("canvas", 1, "satoken", "S01"), loose("yui", "s02"), result("al", "007")]
    assert named(results) == [("S01", ""), ("s02", ""), ("al", "")]


def test_typing_the_id_of_another_folder_does_not_take_it():
    owner, other = named([result("s01", points=None), from_lms("moodle", 2, "Eve", "s01")])
    assert owner == ("s01", "")
    assert other[0] == "moodle-2" and "belongs to another student" in other[1]


def test_typing_an_absent_students_id_does_not_take_it(roster):
    listed, stranger = named(
        [from_lms("canvas", 1, "satoken", "007"), from_lms("canvas", 2, "doeeve", "s02")], roster
    )
    assert listed == ("s01", 'The typed ID "007" is not the roster\'s, s01.')
    assert stranger == ("canvas-2", 'The typed ID "s02" is that of Yui Ito on the roster.')


def test_namesakes_are_told_apart_by_the_ids_they_typed(roster):
    results = [from_lms("moodle", 1, "Ito Yui", "s03"), from_lms("moodle", 2, "Ito Yui", "s02")]
    assert named(results, roster) == [("s03", ""), ("s02", "")]


def test_a_namesake_who_is_not_on_the_roster_is_flagged(roster):
    results = [from_lms("moodle", 1, "Ken Sato", "x9"), from_lms("moodle", 2, "Ken Sato", "s01")]
    stranger, listed = named(results, roster)
    assert listed == ("s01", "") and stranger[0] == "x9" and stranger[1]


@pytest.mark.parametrize(
    "submission",
    [
        result("ken", "s01"),
        from_lms("moodle", 1, "s01 佐藤 健", "s01"),
        from_lms("moodle", 1, "佐藤 健", "s01"),
        from_lms("moodle", 1, "Ken J. Sato", "s01"),
        from_lms("moodle", 1, "Ken Sato", points=None),
        manaba("u77", "s01", "s01"),
        loose("Sato_Ken", "s01"),
    ],
)
def test_the_roster_finds_a_student_by_login_number_or_name(roster, submission):
    assert named([submission], roster) == [("s01", "")]


def test_someone_not_on_the_roster_is_flagged(roster, tmp_path):
    assert named([result("s09", "s09")], roster) == [("s09", "s09 is not on the roster.")]
    assert "leading zeros" in named([result("007", "007")], roster_of(tmp_path, "id\n7\n"))[0][1]


@pytest.mark.parametrize("make", [result, loose])
def test_names_count_as_numbers_where_the_class_shows_that_they_are(make):
    *right, wrong = named([make("s01", "s01"), make("s02", "s02"), make("s03", "s30")])
    assert right == [("s01", ""), ("s02", "")]
    assert wrong == ("s03", 'The typed ID "s30" is not the sender\'s, s03.')


def test_canvas_may_keep_the_student_number_as_the_login(tmp_path):
    roster = roster_of(tmp_path, "Student,ID,SIS User ID,SIS Login ID\nKen Sato,11,p77,s01\n")
    assert named([from_lms("canvas", 11, "kenny", "s01")], roster) == [("p77", "")]


def test_a_number_that_a_roster_gave_earlier_outranks_a_newly_typed_one():
    [(student_id, flags)] = named([result("s01", "s02", lms={"system": "moodle", "user": "1"})])
    assert student_id == "s01" and "not the sender's" in flags


def test_manaba_in_either_order():
    assert named([manaba("s01", "u1", "s01"), manaba("s02", "u2", "x")])[1][0] == "s02"
    swapped = named([manaba("u1", "s01", "s01"), manaba("u2", "s02", "x")])
    assert swapped[0] == ("s01", "") and swapped[1][0] == "s02" and swapped[1][1]


def test_no_class_gives_two_submissions_one_identity(roster):
    chance = random.Random(1)
    ids, names = (
        ["s01", "S01", "s02", "s03", "007", "ken", "moodle-1"],
        ["Ken Sato", "Yui Ito", "健"],
    )
    for _ in range(500):
        results = [from_lms("moodle", n, chance.choice(names), chance.choice(ids)) for n in (1, 2)]
        for label in chance.sample(ids[:-1], chance.randrange(4)):
            results.append(chance.choice([result, loose])(label, chance.choice([*ids, None])))
        found = identify(results, chance.choice([roster, None]))
        members = [member for each in found.values() for member in each.members]
        assert len({each.student_id for each in found.values()}) == len(results)
        assert len(set(members)) == len(members)
        typed = [canonical_id(each.typed_id) for each in results]
        for each, text in zip(results, typed, strict=True):
            assert found[each.student_id].flags or typed.count(text) == 1
