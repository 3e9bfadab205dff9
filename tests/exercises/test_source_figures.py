"""The source's examples of chapters 5 and 6, answered with figures as they come out on paper."""

import pytest

from checker.exercises import find


@pytest.mark.parametrize(
    ("exercise", "answer"),
    [
        ("breakfast.lambda_ab", 0.347),
        ("breakfast.lambda_ab", 4.094 - 3.545 - 0 - 0.203),
        ("breakfast.lambda_ab", 1.386 / 4),
        ("breakfast.odds_ratio", 4),
        ("breakfast.odds_ratio", 3.999),  # exp(1.386)
        ("breakfast.odds_ratio", 4.007),  # exp(4 × 0.347)
        ("breakfast.g2", 16.32),
        ("breakfast.g2", 2 * (13.39 - 9.40 - 10.09 + 14.27)),
        ("threeway.marginal", 2.74),
        ("kanji.g2_conditional", 3.83),
        ("kanji.g2_conditional", 2 * (3.35 - 2.83 - 2.90 + 3.04 - 3.93 + 4.27 + 4.16 - 3.24)),
        ("kanji.df_conditional", 2),
    ],
)
def test_printed_figures_and_rounded_steps_are_correct(exercise, answer):
    assert find(exercise).judge(answer).status == "correct"


@pytest.mark.parametrize(
    ("exercise", "answer", "mistake"),
    [
        ("twoway.fitted", [[48, 42], [32, 28]], "transposed"),
        ("breakfast.lambda_ab", 0.151, "log10"),
        ("breakfast.lambda_ab", 0.5, "log2"),
        ("breakfast.lambda_ab", 0.223, "log_of_mean"),
        ("breakfast.lambda_ab", 0.549, "lower_order_left_in"),
        ("breakfast.lambda_ab", 1.386, "dummy_coding"),
        ("twoway.lambda_independent", 0.612, "observed_for_fitted"),
        ("breakfast.odds_ratio", 0.25, "inverted_odds_ratio"),
        ("breakfast.odds_ratio", 1.75, "risk_ratio"),
        ("breakfast.odds_ratio", 1.39, "log_odds_ratio"),
        ("breakfast.g2", 16.07, "pearson_for_g2"),
        ("breakfast.g2", 14.76, "yates_for_g2"),
        ("breakfast.g2", 8.16, "g2_without_2"),
        ("breakfast.g2", -16.32, "g2_upside_down"),
        ("breakfast.g2", 2 * (60 * 0.22 - 20 * 0.47 - 30 * 0.34 + 40 * 0.36), "rounded_too_early"),
        ("threeway.conditional", 2.74, "marginal_for_conditional"),
        ("kanji.g2_conditional", 3.72, "pearson_for_g2"),
        ("kanji.g2_conditional", 3.75, "other_model"),
        ("kanji.df_conditional", 6, "parameters_for_df"),
    ],
)
def test_a_mistake_is_named_from_its_rounded_figure(exercise, answer, mistake):
    verdict = find(exercise).judge(answer)
    assert (verdict.status, verdict.mistake) == ("incorrect", mistake)
