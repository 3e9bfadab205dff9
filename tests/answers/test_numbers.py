from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from checker import models
from checker.answers import (
    Estimate,
    Exercise,
    Integer,
    Mistake,
    Number,
    Probability,
    Sampled,
    SampledProbability,
)

FOUR = Exercise("four", Number(2), reference=4.0)


@pytest.mark.parametrize(
    "answer",
    [
        4,
        4.004,
        np.float32(4),
        np.int8(4),
        np.array(4.0),
        np.array([[4.0]]),
        [4.0],
        pd.Series([4.0], index=["estimate"]),
        pd.DataFrame({"x": [4]}),
        Fraction(8, 2),
        Decimal("4.00"),
        models.odds_ratio([[60, 20], [30, 40]]),
    ],
    ids=repr,
)
def test_a_number_is_right_in_any_container(answer):
    assert FOUR.judge(answer).status == "correct"


@pytest.mark.parametrize(
    "answer",
    [
        np.nan,
        np.inf,
        pd.NA,
        "4",
        True,
        [3, 4, 5],
        {3, 4},
        np.full(10**6, 4.0),
        4 + 1j,
        print,
        10**400,
        [],
    ],
    ids=lambda answer: type(answer).__name__,
)
def test_anything_else_is_invalid_and_says_what_was_expected(answer):
    verdict = FOUR.judge(answer)
    assert verdict.status == "invalid"
    assert "a single number" in verdict.message


def test_an_object_that_equals_everything_is_not_right():
    class Agreeable:
        def __eq__(self, other):
            return True

    assert FOUR.judge(Agreeable()).status == "invalid"


@pytest.mark.parametrize("blank", [..., None, "", "...", [...], [[..., ...], [..., ...]]])
def test_blanks(blank):
    assert FOUR.judge(blank).status == "unanswered"


@settings(derandomize=True, max_examples=200)
@given(st.floats(-1e6, 1e6), st.integers(0, 5))
def test_rounding_as_asked_passes_and_two_digits_off_does_not(value, decimals):
    exercise = Exercise("x", Number(decimals), reference=value)
    assert exercise.judge(round(value, decimals))
    assert not exercise.judge(value + 2 * 10.0**-decimals)


@pytest.mark.parametrize(
    ("answer", "status", "mistake"),
    [
        (14.76, "incorrect", "percentage"),
        (0.852, "incorrect", "complement"),
        (0.15, "incorrect", "too_few_decimals"),
        (0.1, "incorrect", None),
        (7, "invalid", None),
    ],
)
def test_slips_of_a_probability(answer, status, mistake):
    verdict = Exercise("p", Probability(3), reference=0.1476).judge(answer)
    assert (verdict.status, verdict.mistake) == (status, mistake)


def test_a_listed_mistake_comes_before_a_general_one_and_a_right_answer_before_both():
    mistakes = {Mistake("flipped", "", ""): -4.0, Mistake("harmless", "", ""): 4.0}
    exercise = Exercise("x", Number(2), reference=4.0, mistakes=mistakes, also=[4.5])
    assert exercise.judge(-4).mistake == "flipped"
    assert exercise.judge(4) and exercise.judge(4.5)


def test_an_integer_is_exact():
    exercise = Exercise("df", Integer(), reference=2)
    assert [exercise.judge(x).status for x in (2.0, 3, 2.4)] == ["correct", "incorrect", "invalid"]


def test_monte_carlo_spreads_match_their_closed_forms():
    draws = np.random.default_rng(1).normal(5, 2, 400_000)
    assert Estimate.mean(draws).spread == pytest.approx(2, rel=0.01)
    assert Estimate.sd(draws).spread == pytest.approx(2 / np.sqrt(2), rel=0.02)
    density = stats.norm(5, 2).pdf(stats.norm(5, 2).ppf(0.975))
    expected = np.sqrt(0.975 * 0.025) / density
    assert Estimate.quantile(draws, 0.975).spread == pytest.approx(expected, rel=0.06)


@pytest.mark.parametrize("p", [0.00002, 0.003, 0.5, 0.937])
@pytest.mark.parametrize("draws", [4_000, 100_000])
def test_a_sampled_probability_is_almost_never_refused_yet_the_band_is_narrow(p, draws):
    exercise = Exercise("p", SampledProbability(3, draws), reference=p)
    shares = np.random.default_rng(2).binomial(draws, p, 1000) / draws
    assert all(exercise.judge(round(share, 3)) for share in shares)
    assert not exercise.judge(p + 6 * np.sqrt(p * (1 - p) / draws) + 0.002)


def test_fewer_draws_widen_the_band():
    reference = Estimate(1.0, spread=2.0)
    assert Exercise("m", Sampled(3, 1_000), reference=reference).judge(1.2)
    assert not Exercise("m", Sampled(3, 100_000), reference=reference).judge(1.2)


def test_a_table_handed_in_for_one_cell_is_called_a_table():
    exercise = Exercise("x", Number(3), reference=1.0)
    assert "a 2 × 3 table" in exercise.judge(np.ones((2, 3))).message
    assert "a list of 2 items" in exercise.judge([[1, 2], [3]]).message


def test_a_whole_result_is_called_what_it_is():
    fit = models.loglinear([[60, 20], [30, 40]], "[A][B]")
    assert "the model [A][B]" in FOUR.judge(fit).message
    assert "Bootstrap" in FOUR.judge(fit.bootstrap(10, seed=1)).message
