import numpy as np
import pytest
from scipy.stats import chi2

from checker.answers import Assignment, Cells, Integer, Mistake, Number, Probability, Question

INVERTED = Mistake("inverted", "Inverted", "")
KEY = Assignment(
    data=float,
    questions=[
        Question(
            "ratio",
            Number(2),
            points=2,
            reference=lambda x: x / 3,
            mistakes={INVERTED: lambda x: 3 / x},
            partial={INVERTED: 0.25},
        ),
        Question(
            "log",
            Number(3),
            reference=lambda x: np.log(x / 3),
            follows={"ratio": lambda x, ratio: np.log(ratio)},
        ),
        Question(
            "share",
            Probability(3),
            reference=lambda x: np.log(x / 3) / 10,
            follows={"log": lambda x, log: log / 10},
        ),
    ],
)


OWN_WORK = ["x = float(student_id)", "ratio = x - 2"]


def points(student_id="7", **answers):
    return [mark.points for mark in KEY.mark(student_id, answers)]


def test_marks_follow_the_students_own_data():
    right = {"ratio": 7 / 3, "log": 0.847, "share": 0.085}
    assert points(**right) == [2, 1, 1]
    assert points("20", ratio=7 / 3) == points() == [0, 0, 0]


def test_partial_credit():
    assert points(ratio=3 / 7, share=8.47) == [0.5, 0, 0.5]


def test_follow_through_runs_down_a_chain_and_says_so():
    marks = KEY.mark("7", {"ratio": 5, "log": np.log(5), "share": np.log(5) / 10}, OWN_WORK)
    assert [(m.points, m.followed_through) for m in marks] == [(0, False), (1, True), (1, True)]
    assert "`ratio`" in marks[1].verdict.message


def test_carrying_a_rightly_rounded_answer_is_simply_right():
    assert not KEY.mark("0.1", {"log": np.log(0.03)})[1].points
    mark = KEY.mark("0.1", {"ratio": 0.03, "log": np.log(0.03)})[1]
    assert (mark.points, mark.followed_through) == (1, False)


@pytest.mark.parametrize(
    ("ratio", "log"), [(5, np.log(5)), (1, 0), (0, -np.inf), (-2, np.nan), ("5", np.log(5))]
)
def test_a_made_up_earlier_answer_earns_nothing(ratio, log):
    assert points(ratio=ratio, log=log, share=0) == [0, 0, 0]


def test_a_key_that_follows_a_later_question_is_refused():
    with pytest.raises(ValueError, match="not before it"):
        Assignment(float, KEY.questions[::-1])


@pytest.mark.parametrize(
    ("code", "follows"),
    [
        (OWN_WORK, True),
        (["%time\nx = float(student_id)", "def f():\n    return x - 2", "ratio = f()"], True),
        (["x = float(student_id)", "ratio = x - 2", 'check("ratio", ratio)', "ratio = 0"], True),
        (["x = float(student_id)", "ratio = x - 2", "ratio = 5"], False),
        (["x = float(student_id)", "y = 7", "ratio = y - 2"], False),
        (["ratio = (", "\0", "(" * 10_000], False),
    ],
)
def test_an_unforeseen_slip_follows_through_if_the_code_works_from_the_data(code, follows):
    assert KEY.mark("7", {"ratio": 5, "log": np.log(5)}, code)[1].followed_through == follows


@pytest.mark.parametrize(
    ("g2", "df", "p", "earned"),
    [(3.83, 1, 0.0503, 1), (383, 2, 0, 1), (383, 2, 0.3, 0), (190, 2, 0, 0), (None, 2, 0, 0)],
)
def test_a_p_value_follows_through_from_the_students_own_g2(g2, df, p, earned):
    follows = {"g2 df": lambda data, g2, df: chi2.sf(g2, df)}
    questions = [
        Question("g2", Number(2), reference=3.83, mistakes={INVERTED: 383}),
        Question("df", Integer(), reference=2),
        Question("p", Probability(4), reference=0.1473, follows=follows),
    ]
    assert Assignment(str, questions).mark("", {"g2": g2, "df": df, "p": p})[2].points == earned


@pytest.mark.parametrize(
    ("cells", "follows"),
    [
        ([3.1, 4.7, 9.2, 66], True),
        ([4.7, 3.1, 6.6, 9.2], True),
        ([6.2, 9.4, 18.4, 13.2], True),
        ([4.1, 5.7, 10.2, 7.6], True),
        ([3, 5, 9, 7], False),
        ([1, 1, 1, 1], False),
    ],
)
def test_a_table_that_is_plainly_the_students_own_needs_no_code(cells, follows):
    questions = [
        Question("cells", Cells(2), reference=[3.1, 4.7, 9.2, 6.6]),
        Question("ratio", Number(), reference=0, follows={"cells": lambda _, x: x[0] / x[3]}),
    ]
    answers = {"cells": cells, "ratio": cells[0] / cells[3]}
    assert Assignment(str, questions).mark("", answers)[1].followed_through == follows
