"""A classmate's numbers are found, and an honest slip is not mistaken for them."""

import numpy as np

from checker.answers import Assignment, Cells, Number, Probability, Question
from checker.grading.marking.classmates import classmates_reasons, numbers_of
from checker.grading.results import Result


def counts(student_id):
    return np.random.default_rng(int(student_id)).integers(5, 40, (2, 2)).astype(float)


def ratio(table):
    return table[0, 0] * table[1, 1] / (table[0, 1] * table[1, 0])


def fitted(table):
    return np.outer(table.sum(1), table.sum(0)) / table.sum()


# Small counts, so that different students' numbers often agree.
KEY = Assignment(
    counts,
    [
        Question("ratio", Number(3), reference=ratio),
        Question(
            "log",
            Number(3),
            reference=lambda table: np.log(ratio(table)),
            follows={"ratio": lambda table, ratio: np.log(ratio)},
        ),
        Question("share", Probability(3), reference=lambda table: table[0, 0] / table[0].sum()),
        Question("fitted", Cells(2), reference=fitted),
    ],
)


def answers(table):
    return {question.id: question.reference(table) for question in KEY.questions}


def flagged(handed_in):
    numbers = {key: numbers_of(KEY.mark(key, each)) for key, each in handed_in.items()}
    results = [Result(key, "a", 4) for key in handed_in]
    return {key: reason.about for key, reason in classmates_reasons(results, numbers)}


def test_no_false_alarm_among_a_thousand_who_all_slip_in_ways_that_the_key_does_not_know():
    def slipped(place, table):
        given = answers(table)
        given["ratio"] = [1 / ratio(table), table[0, 0] / table[1, 0]][place % 2]
        given["log"] = np.log(given["ratio"])
        given["share"] = table[0, 0] / table[:, 0].sum()
        return given | {"fitted": [fitted(table) * 1.1, table, np.zeros((2, 2))][place % 3]}

    handed_in = {str(place): slipped(place, counts(place)) for place in range(1000)}
    handed_in["7"] = answers(counts(500))
    assert flagged(handed_in) == {"7": ("500",)}


def test_one_copied_table_is_enough_and_one_number_is_not():
    handed_in = {str(place): answers(counts(place)) for place in range(30)}
    handed_in["1"]["fitted"] = fitted(counts(2)).round(2)
    handed_in["3"]["ratio"] = ratio(counts(4))
    assert flagged(handed_in) == {"1": ("2",)}
