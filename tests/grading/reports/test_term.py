from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.grading.course import Course
from checker.grading.gradebook.late_rules import SETTINGS, LateRules
from checker.grading.gradebook.people import gather
from checker.grading.gradebook.standing import Heading, Row, Standing
from checker.grading.reports.term import Term
from checker.grading.reports.term_plan import make_plan, read_plan

PLAN = {
    "groups": {
        "homework": {"assignments": "hw*", "weight": 40, "drop": 1},
        "capstone": {"weight": 60},
    }
}


def week(name, scores, out_of=10, due="", excused=(), extensions=None, nbgraders_due=None):
    """A score of None is unmarked; a student who is left out handed in nothing."""
    rows = scores if isinstance(scores, list) else [Row(k, k, score=v) for k, v in scores.items()]
    rules = LateRules(dict.fromkeys(SETTINGS, "") | {"due": due}, extensions or {}, {})
    questions = [Heading("q", "", out_of, False)]
    return Standing(name, rules, nbgraders_due, questions, rows, {}, [], set(excused), None)


def term_of(*weeks, plan=PLAN):
    return Term(make_plan(plan, "ja"), weeks, gather(weeks))


def totals(*weeks, plan=PLAN):
    found = term_of(*weeks, plan=plan).totals
    return {t.person.key: (t.so_far, t.letter_so_far, t.is_final) for t in found}


def test_a_term_worked_out_by_hand():
    found = totals(
        week("hw01", {"a": 10, "b": 4, "c": 8, "d": 9}),
        week("hw01b", {"a": 10, "b": 12, "d": None}, out_of=20, excused=["c"]),
        week("hw02", {"a": 8, "c": 2, "d": 7}),
        week("capstone", {"a": 45, "b": 30, "c": 25, "d": 40}, out_of=50),
    )
    assert found == {
        "a": (90, "S", True),  # 0.4 × (100 + 80) / 2 + 0.6 × 90
        "b": (56, "F", True),  # The missing one is the one dropped: 0.4 × 50 + 0.6 × 60
        "c": (62, "C", True),  # 0.4 × 80 + 0.6 × 50
        "d": (84, "A", False),  # 0.4 × 90 + 0.6 × 80, with work unmarked
    }


def test_work_that_is_not_due_is_not_counted():
    first = week("hw01", {"a": 7, "b": 9})
    for later in (
        week("capstone", {}),
        week("capstone", {"a": 1}, due="2999-01-01 12:00"),
        week("capstone", {"a": 1}, nbgraders_due=datetime(2999, 1, 1)),
    ):
        assert totals(first, later) == {"a": (70, "B", True), "b": (90, "S", True)}
    extended = week("capstone", {"a": 7}, due="2020-01-01 12:00", extensions={"B": "2999-01-01"})
    assert totals(first, extended)["b"] == (90, "S", True)


def test_work_that_is_due_and_not_collected_is_not_zero():
    term = term_of(week("hw01", {"a": 7}), week("capstone", {}, due="2020-01-01 12:00"))
    assert (term.totals[0].so_far, term.totals[0].is_final) == (70, False)
    assert "unmarked (capstone): 1" in next(term.warnings())


@pytest.mark.parametrize(("score", "letter"), [(89.95, "S"), (89.94, "A"), (60, "C"), (0, "F")])
def test_the_letter_goes_by_the_total_as_shown(score, letter):
    assert totals(week("capstone", {"a": score}, out_of=100))["a"][1] == letter


def test_who_is_falling_behind():
    weeks = [
        week(f"hw{n}", {"fine": 9, "low": 5} | ({"gone": 10} if n < 8 else {})) for n in range(10)
    ]
    assert [total.person.key for total in term_of(*weeks).behind] == ["low", "gone"]


def test_moodles_numbers_never_join_two_students():
    def anonymous(name, score):
        return Row("moodle-12", "moodle-12", name, is_numbered=False, score=score)

    found = totals(
        week("hw01", [anonymous("Ann Lee", 10), Row("moodle-13", "s2", "Bo Chen", score=2)]),
        week("hw02", [anonymous("Bo Chen", 4), Row("moodle-13", "s1", "Ann Lee", score=8)]),
        plan={},
    )
    assert {key: total[0] for key, total in found.items()} == {"s1": 90, "s2": 30}


def test_what_is_left_out_is_named():
    warnings = " ".join(term_of(week("hw01", {"a": 1}), week("quiz", {"a": 1})).warnings())
    assert "not counted: quiz" in warnings and "fits capstone" in warnings


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 10), min_size=1, max_size=6), st.integers(0, 7), st.data())
def test_a_better_mark_or_one_more_drop_never_lowers_a_total(scores, drop, data):
    def total(scores, drop):
        weeks = [week(f"hw{n}", {"a": score}) for n, score in enumerate(scores)]
        return totals(*weeks, plan={"groups": {"hw*": {"weight": 3, "drop": drop}}})["a"][0]

    better = [data.draw(st.integers(score, 10)) for score in scores]
    assert 10 * min(scores) <= total(scores, drop) <= total(scores, drop + 1) <= 10 * max(scores)
    assert total(scores, drop) <= total(better, drop)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_plan_is_read_as_it_was_written(tmp_path, language):
    plan = make_plan(
        {"groups": {'a "b" 課題': {"assignments": ["hw0*", "x"], "weight": 2.5}}}, language
    )
    (tmp_path / "term.toml").write_text(plan.text(), "utf-8-sig")
    assert read_plan(Course(tmp_path)) == plan


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[groups]\nhw = { wieght = 1 }", "no setting wieght"),
        ("[groups]\nhw = { weight = -1 }", "group hw"),
        ("[groups]\nhw = 40", "group hw"),
        ("letters = { A = 80, B = 60 }", "the last with 0"),
        ("letters = { A = 800, F = 0 }", "out of 100"),
        ("letters = {", "term.toml"),
    ],
)
def test_a_mistake_in_the_plan_is_named(tmp_path, text, said):
    (tmp_path / "term.toml").write_text(text)
    with pytest.raises(ValueError, match=said):
        read_plan(Course(tmp_path))
