"""Chapter 10b: Bayes for any log-linear model."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from checker import datasets, models
from checker.answers import (
    Brackets,
    Choice,
    Estimate,
    Exercise,
    Mistake,
    Number,
    RandomFunction,
    Sampled,
    SampledProbability,
)
from checker.exercises import mistakes as m

COMMON, REGRESSION = "[AB][AC][BC]", "[ABC][AD][BD][CD]"
WORTH = 15_000  # independent draws, which is less than the default 40,000 of these chains are worth


@cache
def ratios(name: str, model: str = COMMON) -> np.ndarray:
    table = getattr(datasets, name)()
    table = table if "C" in model else table.margin("A", "B")
    return models.loglinear(table, model).posterior(seed=0).odds_ratio("A", "B")


def share(happens: np.ndarray) -> Estimate:
    return replace(Estimate.mean(happens), draws=WORTH)


def bound(draws: np.ndarray, q: float) -> Estimate:
    return replace(Estimate.quantile(draws, q), draws=WORTH)


def aspirin_above(limit: float) -> Estimate:
    counts = datasets.aspirin().values.reshape(4, 1)
    a, b, c, d = np.random.default_rng(0).gamma(counts, size=(4, 100_000))
    return Estimate.mean(a * d / (b * c) > limit)


def step(aim: Callable[..., Any]) -> Callable[..., Any]:
    def draw(table: Any, counts: Any, axis: int, rng: np.random.Generator) -> np.ndarray:
        return table * aim(counts.sum(axis, keepdims=True), rng) / table.sum(axis, keepdims=True)

    return draw


def step_cases() -> list[tuple[Any, ...]]:
    return [(np.array([[1.0, 3.0, 4.0], [2.0, 2.0, 9.0]]), np.array([[2, 1, 9], [1, 6, 20]]), 0)]


def belt_lambda(model: str = REGRESSION) -> float:
    return models.loglinear(datasets.seat_belts(), model).lambdas["CD"][1, 1]


EXERCISES = [
    Exercise(
        "tables.gammas",
        SampledProbability(3),
        reference=lambda: aspirin_above(1.5),
        mistakes={m.THRESHOLD_IGNORED: lambda: aspirin_above(1)},
        hints=[
            "Compute the odds ratio of every table at once. `tables[:, 0, 0]` is the first cell of "
            "them all.",
            "Compare the 100,000 ratios with 1.5, and take the mean.",
        ],
        explanation="The observed ratio is 1.83. Nearly all the doubt comes from the two small "
        "counts: the 22,000 men without an attack hardly add any.",
    ),
    Exercise(
        "tables.wandering",
        Choice("abcd"),
        reference="c",
        mistakes={
            Mistake(
                "noise_dies_out",
                "The noise expected to die out",
                "Every step makes a fresh draw, as widely spread as the first.",
            ): "a",
            Mistake(
                "errors_pile_up",
                "Errors expected to pile up",
                "Each draw is centred on the observed margin, and not on the last draw.",
            ): "b",
            Mistake(
                "chain_freezes",
                "The chain expected to freeze",
                "It never stops drawing. Think of the trace plots of chapter 2.",
            ): "d",
        },
        hints=[
            "Does the spread of `rng.gamma(margin)` change from cycle to cycle?",
            "Does its centre?",
        ],
        explanation="Each step pulls the table back to the data and shakes it again. What "
        "converges is not the table, but the distribution of the tables.",
    ),
    Exercise(
        "tables.step",
        RandomFunction("table, counts, axis, rng", step_cases),
        reference=step(lambda margin, rng: rng.gamma(margin)),
        mistakes={
            Mistake(
                "plain_ipf",
                "A plain IPF step",
                "This matches the observed margin itself. Draw a target round it.",
            ): step(lambda margin, rng: margin),
            Mistake(
                "new_counts_drawn",
                "New counts for expected counts",
                "A Poisson draw is a new count. We need the doubt about an expected count.",
            ): step(lambda margin, rng: rng.poisson(margin)),
            Mistake(
                "drawn_round_the_table",
                "A draw round the current table",
                "The data never enter this step. Draw round the margin of `counts`.",
            ): lambda table, counts, axis, rng: step(lambda margin, rng: rng.gamma(margin))(
                table, table, axis, rng
            ),
        },
        hints=[
            "The loop in `run` has the two lines that you need.",
            "Keep `keepdims=True` in both sums, so that they spread back over the table.",
        ],
        explanation="All the cells that share a total are multiplied by one factor. That keeps "
        "their ratios, and with them every λ outside this margin.",
    ),
    Exercise(
        "tables.defendant",
        SampledProbability(2, draws=WORTH),
        reference=lambda: share(ratios("death_penalty") < 2 / 3),
        mistakes={
            m.THRESHOLD_IGNORED: lambda: share(ratios("death_penalty") < 1),
            m.MARGINAL_FOR_CONDITIONAL: lambda: share(ratios("death_penalty", "[AB]") < 2 / 3),
        },
        hints=[
            "Fit the model with `models.loglinear`, and call `.posterior()` on the result.",
            '`.odds_ratio("A", "B")` holds the draws, with the white defendants\' odds on top.',
        ],
        explanation="Summed over the victims, white defendants have the higher odds. For victims "
        "of the same race they very probably have the lower. One cell is empty, but the common "
        "ratio borrows from the others.",
    ),
    Exercise(
        "tables.no_evidence",
        Choice("abcd"),
        reference="b",
        mistakes={
            Mistake(
                "zero_as_independence",
                "A probability of 0 taken for independence",
                "That would mean a surely negative λ, which is a clear association.",
            ): "a",
            Mistake(
                "half_as_proof",
                "A hair above a half",
                "At 0.52 the sign is as open as it can be.",
            ): "c",
            Mistake(
                "ignorance_as_absence",
                "Not knowing taken for knowing",
                "Having no data at all gives a half too. Look at the width of the interval.",
            ): "d",
        },
        hints=[
            "How did the accidents show that one association is too small to matter?",
            "Roughly what share of this posterior lies between 0.8 and 1.25?",
        ],
        explanation="Only about a fifth of such a posterior lies between 0.8 and 1.25. To show "
        "that an association is small takes a narrow posterior, and so a great deal of data.",
    ),
    Exercise(
        "tables.logistic",
        Brackets("ABCD"),
        reference=REGRESSION,
        mistakes={
            Mistake(
                "explaining_margin_left_out",
                "The explaining variables left independent",
                "A regression assumes nothing about them. Add their whole margin.",
            ): "[AD][BD][CD]",
            Mistake(
                "explaining_pairs_only",
                "Only pairs of the explaining variables",
                "That still assumes something about them: no three-way term.",
            ): "[AB][AC][AD][BC][BD][CD]",
            Mistake(
                "outcome_left_out",
                "No effects on the outcome",
                "Each explaining variable needs a bracket together with the outcome.",
            ): "[ABC][D]",
        },
        hints=[
            "Each effect in the regression is a bracket that holds the outcome and one variable.",
            "One more bracket holds all the explaining variables together.",
        ],
        explanation="[ABC] takes the people as they come, and the other three brackets are the "
        "regression's three effects.",
    ),
    Exercise(
        "tables.coefficient",
        Number(3),
        reference=lambda: 4 * belt_lambda(),
        mistakes={
            Mistake(
                "lambda_for_coefficient",
                "λ itself",
                "The coefficient is a whole log odds ratio, which four cells share out.",
            ): belt_lambda,
            Mistake(
                "effect_for_gap",
                "The distance from the average",
                "2λ is measured from the average of the two levels. Take the gap between them.",
            ): lambda: 2 * belt_lambda(),
            Mistake(
                "ratio_for_coefficient",
                "The odds ratio",
                "A coefficient is on the log scale.",
            ): lambda: np.exp(4 * belt_lambda()),
            m.MARGINAL_FOR_CONDITIONAL: lambda: 4 * belt_lambda("[AB][CD]"),
        },
        hints=[
            'Fit the model of the last exercise, and look at `.lambdas["CD"]`.',
            "Take the λ of belted and injured. The stones' coefficient was how many times theirs?",
        ],
        explanation="The coefficient is −0.82, so a seat belt goes with odds of injury that are "
        "0.44 times as large, for either sex and in either place.",
    ),
    Exercise(
        "tables.case",
        Sampled(2, draws=WORTH),
        reference=lambda: bound(ratios("china_smoking"), 0.05),
        mistakes={
            m.BOUND_FROM_WRONG_TAIL: lambda: bound(ratios("china_smoking"), 0.95),
            m.INTERVAL_END_FOR_BOUND: lambda: bound(ratios("china_smoking"), 0.025),
            m.LOG_ODDS_RATIO: lambda: bound(np.log(ratios("china_smoking")), 0.05),
        },
        hints=[
            "Which model has one odds ratio of A and B in every stratum, and nothing else fixed?",
            "“At least, with probability 0.95” is the 5% point of the draws.",
        ],
        explanation="Smoking goes with at least about twice the odds of lung cancer. The studies "
        "fixed the number of cases and controls in each city, and [BC] keeps that margin in the "
        "model.",
    ),
]
