"""Verdicts in chapters 7 to 9 that the listed mistakes, taken exactly, do not exercise."""

import numpy as np
import pandas as pd
import pytest

from checker import content, datasets, models
from checker.exercises import find
from checker.paths import SOLUTIONS

ipf = content.module(SOLUTIONS / "07_ipf/exercises.py")
after_cycles, fitted_counts, rake, ship = ipf.after_cycles, ipf.fitted_counts, ipf.rake, ipf.ship
contenders = content.module(SOLUTIONS / "09_comparing_models/exercises.py").contenders


@pytest.mark.parametrize("cycles", [3, 4, 5])
def test_an_unfinished_fit_is_named_whenever_it_stopped(cycles):
    table = after_cycles(ship(), cycles)
    for answer in table, table.round(1):
        assert find("ipf.titanic_fitted").judge(answer).mistake == "stopped_early"


def test_an_unfinished_raking_is_named():
    assert find("ipf.raking").judge(rake(datasets.breakfast().values, 2)).mistake == "stopped_early"


def test_a_mistyped_cell_is_not_taken_for_an_unfinished_fit():
    answer = np.array(fitted_counts(ship())).round(1)
    answer[0, 0, 0] += 1
    verdict = find("ipf.titanic_fitted").judge(answer)
    assert (verdict.status, verdict.mistake) == ("incorrect", None)


@pytest.mark.parametrize(
    ("answer", "mistake"),
    [(3.83, "saturated_as_larger"), (3.75, "g2_left_over"), (0.78, "p_for_statistic")],
)
def test_mistakes_in_the_fall_of_g2_are_named_at_the_two_decimals_asked_for(answer, mistake):
    assert find("kanji.g2_difference").judge(answer).mistake == mistake


def test_the_fall_in_g2_may_be_rounded_either_way():
    exercise = find("kanji.g2_difference")
    assert all(exercise.judge(answer) for answer in (0.07, 0.075, 0.08))
    assert not any(exercise.judge(answer) for answer in (0.06, 0.09))


def test_the_contenders_hold_the_extremes_of_all_114_models():
    table = datasets.lecture_survey()
    columns = ["G²", "AIC", "BIC"]
    few, every = contenders(table)[columns], models.rank_models(table)[columns]
    pd.testing.assert_series_equal(few.idxmin(), every.idxmin())
    assert few["BIC"].idxmax() == every["BIC"].idxmax()
