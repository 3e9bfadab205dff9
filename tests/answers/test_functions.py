import numpy as np
import pytest
from scipy import stats

from checker.answers import Cells, Exercise, Function, Mistake, RandomFunction

CENTRE = Exercise(
    "centre",
    Function("x", lambda: [(np.array([0.0, 0.0]),), (np.array([1.0, 5.0]),)], Cells(6)),
    reference=lambda x: x - x.mean(),
    mistakes={Mistake("from_first", "", ""): lambda x: x - x[0]},
)
MEANS = Exercise(
    "means",
    RandomFunction("centre, sd, rng", lambda: [(np.array([3.0, -1.0]), 2.0)]),
    reference=lambda centre, sd, rng: rng.normal(centre, sd),
    mistakes={Mistake("variance", "", ""): lambda centre, sd, rng: rng.normal(centre, sd**2)},
)


def test_a_function_may_change_its_input_in_place():
    def centre(x):
        x -= x.mean()
        return list(x)

    assert CENTRE.judge(centre)
    assert CENTRE.judge(lambda x: x - x[0]).mistake == "from_first"


def test_a_failure_shows_input_expected_and_actual():
    detail = CENTRE.judge(lambda x: x).detail
    assert detail == "Input:\n  x = [1. 5.]\nExpected:\n  [-2.  2.]\nYour function gave:\n  [1. 5.]"


def test_an_exception_is_reported_and_not_raised():
    verdict = CENTRE.judge(lambda x: x[5])
    assert verdict.status == "incorrect" and "IndexError" in verdict.detail


@pytest.mark.parametrize("exercise", [CENTRE, MEANS], ids=lambda exercise: exercise.id)
def test_stubs_and_missing_returns(exercise):
    assert exercise.judge(lambda *arguments: ...).status == "unanswered"
    assert "return" in exercise.judge(lambda *arguments: None).message
    assert exercise.judge(np.zeros(2)).status == "invalid"


def test_a_general_slip_is_named_for_a_function():
    assert CENTRE.judge(lambda x: x.mean() - x).mistake == "wrong_sign"


def test_a_sampler_is_judged_by_its_distribution():
    assert MEANS.judge(lambda centre, sd, rng: centre + sd * stats.norm.ppf(rng.random(2)))
    assert MEANS.judge(lambda c, sd, rng: c + 4 * rng.standard_normal(2)).mistake == "variance"
    seeded_inside = MEANS.judge(lambda c, sd, rng: np.random.default_rng(1).normal(c, sd))
    assert seeded_inside.mistake == "not_random"
    assert not MEANS.judge(lambda centre, sd, rng: centre + sd * rng.standard_normal())
