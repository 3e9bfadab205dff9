"""Wrong methods that land near the right answer unless an exercise's data keep them apart."""

import numpy as np
import pytest
from scipy import stats

from checker.exercises import find


def test_the_totals_do_not_give_the_saturated_main_effects():
    from_totals = [np.log([48, 32, 42, 28]).mean(), np.log(80 / 70) / 2, np.log(90 / 60) / 2]
    assert find("twoway.main_effect").judge(from_totals).mistake == "effects_from_totals"
    assert find("twoway.main_effect").judge([3.545, 0, 0.203])


def test_shares_of_the_columns_do_not_pass_for_pass_rates():
    rng = np.random.default_rng(0)
    gap = rng.beta(28, 13, 100_000) - rng.beta(5, 8, 100_000)
    assert find("twice.rate_difference").judge((gap > 0.15).mean()).mistake == "shares_of_columns"


@pytest.mark.parametrize(
    "exercise",
    ["twice.lambda_probability", "twice.rate_difference", "twice.department", "twice.largest"],
)
def test_neither_a_half_nor_the_other_tail_passes(exercise):
    exercise = find(exercise)
    assert not exercise.judge(0.5)
    assert not exercise.judge(1 - float(exercise.targets.reference))


def test_scipys_correction_is_named_though_only_one_table_gets_it():
    verdict = find("twoway.g2_function").judge(
        lambda counts: stats.chi2_contingency(counts, lambda_="log-likelihood").statistic
    )
    assert verdict.mistake == "continuity_correction"
