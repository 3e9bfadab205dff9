"""Chapter 4: Main effects."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np

from checker import datasets, models
from checker.answers import (
    Cells,
    Choice,
    Estimate,
    Exercise,
    Function,
    Mistake,
    Probability,
    Sampled,
    SampledProbability,
)
from checker.exercises import mistakes as m
from checker.exercises import routes
from checker.exercises.drills import measurements
from checker.models.twofactor.exact import StudentT

A, B, SIGMA_AB, SIGMA_E = np.array([-1, 2, 2, -3]), np.array([1, -1]), 0.5, 2

SLOWEST_FOR_FASTEST = Mistake(
    "slowest_for_fastest",
    "The order reversed",
    "The effects are in minutes, so a faster route has a smaller effect.",
)
ANY_FOR_ALL = Mistake(
    "any_for_all",
    "At least one for all",
    "This counts the draws in which any of the statements holds. Join them with `&`, not `|` or "
    "`+`.",
)


@cache
def rides() -> models.TwoFactorPosterior:
    return models.two_factor(datasets.cycle_rides(), "minutes", "route", "bicycle", seed=4)


@cache
def subject(name: str) -> models.TwoFactorPosterior:
    cells = datasets.perceived_time_cells(name)
    return models.two_factor_from_cells(cells, "condition", "state", seed=4)


@cache
def mothers() -> np.ndarray:
    return models.two_factor(datasets.foster_rats(), "grams", "litter", "foster_mother", seed=4).b


@cache
def dates() -> np.ndarray:
    return models.two_factor(datasets.cabbages(), "vitamin_c", "cultivar", "planting", seed=4).b


def last_date_leads(by: float) -> list[np.ndarray]:
    return [dates()[:, 2] - dates()[:, other] > by for other in (0, 1)]


def rows_contrast(post: models.TwoFactorPosterior, weights: list[int]) -> StudentT:
    """A weighted sum of the levels of A, each averaged over the two levels of B."""
    return post.exact().contrast(np.outer(weights, [0.5, 0.5]))


def share_of_a(spread: Callable[[np.ndarray], float], power: int = 2) -> float:
    parts = np.array([spread(A), spread(B), SIGMA_AB, SIGMA_E]) ** power
    return float(parts[0] / parts.sum())


def state_gap() -> np.ndarray:
    return 2 * subject("S3").b[:, 0]


def ascending(a: np.ndarray, *order: int) -> list[np.ndarray]:
    """The statements that each of these columns is below the next."""
    return [a[:, low] < a[:, high] for low, high in pairwise(order)]


def story() -> list[np.ndarray]:
    a = subject("S2").a
    return [*ascending(a, 3, 0, 1), a[:, 0] < a[:, 2]]


def all_hold(statements: list[np.ndarray]) -> Estimate:
    return Estimate.mean(np.all(statements, axis=0))


def shares(compare: Callable[..., np.ndarray]) -> Callable[[np.ndarray], np.ndarray]:
    return lambda draws: compare(draws[:, :, None], draws[:, None, :]).mean(axis=0)


def draw_cases() -> list[tuple[np.ndarray]]:
    three = [[2, -1, -1.5], [1, 3, -4], [0.5, -2, 1.5], [3, -1, -2], [-1, 2, -0.5]]
    four = [[1, 2, -4, 0.5], [-2, 1, -1, 2], [0, 3, -2, -1], [2, 1, 0, -3]]
    return [(np.array(each),) for each in (three, [[0.4, -0.4], [-0.1, 0.1], [0.7, -0.7]], four)]


EXERCISES = [
    Exercise(
        "main.pattern",
        Choice("abcd"),
        reference="d",
        mistakes={
            Mistake(
                "no_crossing_as_no_interaction",
                "No crossing taken for no interaction",
                "Lines can fail to be parallel without crossing. Is the gap the same in each row?",
            ): "a",
            Mistake(
                "equal_averages_as_no_effect",
                "Only the averages looked at",
                "The margins show main effects only. Compare the gaps in the three rows too.",
            ): "b",
            Mistake(
                "column_for_main_effect",
                "A main effect read from one column",
                "A main effect of A is a difference between the rows' averages. Work those out.",
            ): "c",
        },
        hints=[
            "Find the average of each row and of each column. Main effects show there.",
            "Then find the gap B1 − B2 in each row. An interaction shows there.",
        ],
        explanation="Every row averages 29, so A has no main effect. B1 is higher on average, so "
        "B has one. The gaps are 2, 8 and 4, so there is an interaction, though the lines never "
        "cross. A does matter here, in opposite ways in the two columns.",
    ),
    Exercise(
        "main.pairwise",
        Function("draws", draw_cases, Cells(decimals=3)),
        reference=shares(np.greater),
        mistakes={
            Mistake(
                "ties_counted",
                "Ties counted",
                "No effect is greater than itself, so the diagonal is 0. Use `>`, not `>=`.",
            ): shares(np.greater_equal),
            Mistake(
                "means_compared",
                "Means compared",
                "Comparing two means gives only True or False. Compare in each draw, then average.",
            ): lambda draws: shares(np.greater)(draws.mean(axis=0, keepdims=True)),
            Mistake(
                "rows_compared",
                "Draws compared in place of effects",
                "`draws[j]` is one row, which is one draw. An effect is a column, `draws[:, j]`.",
            ): lambda draws: shares(np.greater)(draws[: draws.shape[1]].T),
            Mistake(
                "counts_for_shares",
                "Counts for shares",
                "These are numbers of draws. Divide by how many draws there are.",
            ): lambda draws: len(draws) * shares(np.greater)(draws),
            m.PERCENTAGE_FOR_SHARE: lambda draws: 100 * shares(np.greater)(draws),
        },
        hints=[
            "Each effect is a column of `draws`. For one entry, compare two columns as we "
            "did for listening and control.",
            "The number of effects is `draws.shape[1]`. Make a square array with `np.zeros`, and "
            "fill it in two nested loops.",
        ],
        explanation="Each entry is the mean of its own True/False marks. Without loops, "
        "`(draws[:, :, None] > draws[:, None, :]).mean(axis=0)` makes all the comparisons at once.",
    ),
    Exercise(
        "rides.hill",
        SampledProbability(),
        data=rides,
        reference=lambda post: rows_contrast(post, [0, -1, 0, 1]).probability(2),
        mistakes={
            m.THRESHOLD_IGNORED: lambda post: rows_contrast(post, [0, -1, 0, 1]).probability(0),
            m.EFFECT_FOR_DIFFERENCE: lambda post: post.exact().parameters()["a[4]"].probability(2),
            SLOWEST_FOR_FASTEST: lambda post: rows_contrast(post, [0, 1, 0, -1]).probability(2),
            Mistake(
                "other_route",
                "Another pair of routes",
                "This compares hill with riverside. Python counts from 0, so park is column 1.",
            ): lambda post: rows_contrast(post, [-1, 0, 0, 1]).probability(2),
        },
        hints=[
            "Make the draws of the difference first: hill minus park.",
            "Hill is `rides.a[:, 3]` and park is `rides.a[:, 1]`. In what share of the draws is "
            "their difference above 2?",
        ],
        explanation="The difference of two main effects is the difference of the two routes' "
        'means, since μ cancels. `rides.pairwise("a", c=2)` gives this for every pair.',
    ),
    Exercise(
        "rats.ranking",
        SampledProbability(),
        data=lambda: ascending(mothers(), 3, 2, 0, 1),
        **routes.adjusted(
            routes.conjunction(),
            add={
                Mistake(
                    "top_pair_swapped",
                    "The mothers in the table's order",
                    "This puts A first. The claim puts B above A.",
                ): lambda _: all_hold(ascending(mothers(), 3, 2, 1, 0)),
            },
        ),
        hints=[
            "The code averages each statement by itself. When may probabilities be multiplied?",
            "Join the three comparisons with `&`, and take one mean at the end.",
        ],
        explanation="The ranking matches the estimates, and yet it is only about as likely right "
        "as wrong. Multiplying gives too much: a draw in which A is low helps the "
        "first statement and hurts the second, so they hold together less often than "
        "independent ones.",
    ),
    Exercise(
        "rides.fastest",
        SampledProbability(),
        data=lambda: [rides().a[:, 0] < rides().a[:, other] for other in (1, 2, 3)],
        **routes.adjusted(
            routes.conjunction(),
            add={
                SLOWEST_FOR_FASTEST: lambda statements: all_hold([~each for each in statements]),
                ANY_FOR_ALL: lambda statements: Estimate.mean(np.any(statements, axis=0)),
                Mistake(
                    "rest_ordered",
                    "The other routes put in order",
                    "The claim leaves the order of the other three open. Compare each with "
                    "riverside only.",
                ): lambda _: all_hold(ascending(rides().a, 0, 1, 2, 3)),
                Mistake(
                    "below_average_for_best",
                    "Better than average for best",
                    "A negative effect beats the average. To be fastest it must beat each rival.",
                ): lambda _: Estimate.mean(rides().a[:, 0] < 0),
            },
        ),
        hints=[
            "Riverside must beat park, and high street, and hill, all in the same draw.",
            "Join three comparisons with `&`, or ask in which column each row has its minimum.",
        ],
        explanation="This time multiplying gives too little. A draw in which riverside is quick "
        "helps all three statements at once, so they tend to hold together. The product can err "
        "either way; counting draws cannot.",
    ),
    Exercise(
        "s2.ordering",
        SampledProbability(),
        data=story,
        # On S2 the product of the three probabilities is within Monte Carlo error of the answer.
        **routes.adjusted(
            routes.conjunction(),
            drop=[m.PRODUCT_OF_MARGINALS, m.SMALLEST_MARGINAL],
            add={
                # The weakest statement and “either beats control” give nearly the same number.
                Mistake(
                    "one_of_the_top_pair",
                    "One statement alone, or “or” for “and”",
                    "Listening and reading aloud must both beat control, and control must beat "
                    "exercise, all in the same draw.",
                ): lambda statements: Estimate.mean(min(statements, key=np.mean)),
                ANY_FOR_ALL: lambda statements: Estimate.mean(np.any(statements, axis=0)),
                Mistake(
                    "top_pair_ordered",
                    "Listening put above reading aloud",
                    "The claim leaves the order of these two open. Compare each with control only.",
                ): lambda _: all_hold(ascending(subject("S2").a, 3, 0, 2, 1)),
                Mistake(
                    "top_pair_ordered_back",
                    "Reading aloud put above listening",
                    "The claim leaves the order of these two open. Compare each with control only.",
                ): lambda _: all_hold(ascending(subject("S2").a, 3, 0, 1, 2)),
                Mistake(
                    "statement_left_out",
                    "A statement left out",
                    "The claim is three comparisons, and each of them involves control.",
                ): lambda statements: all_hold(statements[:2]),
                Mistake(
                    "exercise_left_out",
                    "Control against exercise left out",
                    "The claim is three comparisons, and each of them involves control.",
                ): lambda statements: all_hold(statements[1:]),
            },
        ),
        hints=[
            "Write the claim as three comparisons: $a_2 > a_1$, $a_3 > a_1$ and $a_1 > a_4$.",
            "$a_1$ is `s2.a[:, 0]`. Put each comparison in brackets, join them with `&`, and take "
            "the mean.",
        ],
        explanation="Three links of about 0.98 make a story of about 0.94; the source prints "
        "0.938. Here the product of the three happens to come close, because each "
        "link fails so rarely that it hardly matters how the failures overlap. The "
        "rats show that you cannot count on that.",
    ),
    Exercise(
        "s3.one_second",
        SampledProbability(),
        data=lambda: subject("S3").exact().parameters()["b[1]"],
        reference=lambda b1: b1.probability(1 / 2),
        mistakes={
            m.EFFECT_FOR_DIFFERENCE: lambda b1: b1.probability(1),
            m.THRESHOLD_IGNORED: lambda b1: b1.probability(0),
        },
        hints=[
            "The normal state lies $b_1$ above the average. Where does the other state lie?",
            "The difference is `s3.b[:, 0] - s3.b[:, 1]`. Compare it with 1.",
        ],
        explanation="The difference is $b_1 - b_2 = 2b_1$. For the sign, $b_1$ alone will do, but "
        "with any threshold other than 0 the factor of 2 matters.",
    ),
    Exercise(
        "s2.more_tries",
        Choice("abcd"),
        reference="d",
        mistakes={
            Mistake(
                "surer_as_larger",
                "Surer taken for larger",
                "More tries narrow the posterior round 1.6. On which side of that is 2?",
            ): "a",
            Mistake(
                "size_ignored",
                "The number of tries ignored",
                "The posterior keeps its centre. Does it keep its width?",
            ): "b",
            Mistake(
                "more_data_more_doubt",
                "More data taken for more doubt",
                "A value near 0.5 means that we cannot tell. That is where a wider posterior "
                "leads.",
            ): "c",
        },
        hints=[
            "Sketch a bell centred on 1.6, and mark 0 and 2 under it.",
            "Now make the bell about a third as wide. What happens to the area beyond each mark?",
        ],
        explanation="The posterior closes in on 1.6. We grow sure both that there is a difference "
        "and that it is under 2 seconds: the second probability falls from about 0.3 "
        "to about 0.05.",
    ),
    Exercise(
        "s3.safe_claim",
        Sampled(decimals=2),
        data=state_gap,
        reference=lambda gap: Estimate.quantile(gap, 0.10),
        mistakes={
            replace(
                m.BOUND_FROM_WRONG_TAIL,
                nudge="Most of the draws lie below this value. The claim needs most of "
                "them above it.",
            ): lambda gap: Estimate.quantile(gap, 0.90),
            m.INTERVAL_END_FOR_BOUND: lambda gap: Estimate.quantile(gap, 0.05),
            m.EFFECT_FOR_DIFFERENCE: lambda gap: Estimate.quantile(gap / 2, 0.10),
            m.PERCENTILE_FOR_QUANTILE: lambda gap: Estimate.quantile(gap, 0.001),
        },
        hints=[
            "90% of the draws of the difference must lie above $c$.",
            "So $c$ is a quantile of `s3.b[:, 0] - s3.b[:, 1]`. What share lies below it?",
        ],
        explanation="Reading the curve from the side is finding a quantile: $P(d > c) = 0.90$ at "
        "the 10% point. The bounds of chapter 3 are the same reading at a height of 0.95.",
    ),
    Exercise(
        "s2.alike",
        SampledProbability(),
        data=lambda: rows_contrast(subject("S2"), [0, 1, -1, 0]),
        reference=lambda gap: gap.probability(-1) - gap.probability(1),
        mistakes={
            Mistake(
                "lower_limit_left_out",
                "No limit below",
                "This also counts draws in which reading aloud is far longer. Limit both sides.",
            ): lambda gap: 1 - gap.probability(1),
            Mistake(
                "upper_limit_left_out",
                "No limit above",
                "This also counts draws in which listening is far longer. Limit both sides.",
            ): lambda gap: gap.probability(-1),
            Mistake(
                "half_width",
                "A band half as wide",
                "Within 1 second means a difference anywhere from −1 to 1.",
            ): lambda gap: gap.probability(-0.5) - gap.probability(0.5),
        },
        hints=[
            "The difference must be above −1 and below 1 in the same draw.",
            "Apply `np.abs` to `s2.a[:, 1] - s2.a[:, 2]`, and compare with 1.",
        ],
        explanation="The toss-up in the matrix says only that we cannot tell which is longer; it "
        "would be near 0.5 with hardly any data too. This probability says that the "
        "two are probably close, and that 20 measurements of each are too few to be "
        "sure.",
    ),
    Exercise(
        "main.advice",
        Choice("abcd"),
        reference="a",
        mistakes={
            Mistake(
                "small_p_as_large_effect",
                "A small p-value taken for a large effect",
                "With enough data, even a trivial difference gives a tiny p-value.",
            ): "b",
            Mistake(
                "small_as_none",
                "A small saving taken for none",
                "The 0.02 is about saving more than a minute. Another figure is about any saving.",
            ): "c",
            replace(
                m.TRIES_FOR_MEANS,
                nudge="The 0.02 is our uncertainty about the average saving. It does not count "
                "single rides.",
            ): "d",
        },
        hints=[
            "Which of the three figures uses the college's own threshold?",
            "The two probabilities together say where the average saving very probably lies.",
        ],
        explanation="With probability about 0.98 the average saving is between 0 and 1 minute. "
        "The large study made the estimate precise, not the saving large.",
    ),
    Exercise(
        "main.case",
        SampledProbability(),
        data=lambda: last_date_leads(by=7),
        **routes.adjusted(
            routes.conjunction(),
            add={
                ANY_FOR_ALL: lambda statements: Estimate.mean(np.any(statements, axis=0)),
                m.EFFECT_FOR_DIFFERENCE: lambda _: Estimate.mean(dates()[:, 2] > 7),
                Mistake(
                    "rivals_averaged",
                    "The other dates averaged",
                    "The date must beat each rival, and not only their average.",
                ): lambda _: Estimate.mean(dates() @ [-0.5, -0.5, 1] > 7),
            },
        ),
        hints=[
            "With equal numbers of both cultivars, the question is about main effects. "
            "How many statements is it?",
            "Make the draws of both differences, and count the draws in which both exceed 7.",
        ],
        explanation="That d21 is the best date is all but certain. That it is better by enough is "
        "a toss-up, since it leads d16 by only about 7. The grower needs the second "
        "answer.",
    ),
]

RETIRED = [
    Exercise(
        "main.eta2",
        Probability(decimals=3),
        reference=lambda: share_of_a(np.std),
        mistakes={
            m.DIVISOR_N_MINUS_1: lambda: share_of_a(lambda effects: effects.std(ddof=1)),
            m.SD_FOR_VARIANCE: lambda: share_of_a(np.std, power=1),
            m.NOISE_LEFT_OUT: lambda: A.var() / (A.var() + B.var() + SIGMA_AB**2),
            m.PARTIAL_ETA2: lambda: A.var() / (A.var() + SIGMA_E**2),
            m.PERCENTAGE_FOR_SHARE: lambda: 100 * share_of_a(np.std),
            Mistake(
                "squares_summed",
                "Sums of squares for variances",
                "A variance is the mean of the squared effects. Divide each sum by its number "
                "of levels.",
            ): lambda: share_of_a(lambda effects: np.sqrt(effects @ effects)),
            Mistake(
                "given_sds_not_squared",
                "SDs added to variances",
                "The last two figures are SDs. Square them before you add them to the total.",
            ): lambda: A.var() / (A.var() + B.var() + SIGMA_AB + SIGMA_E),
        },
        hints=[
            "You need four variances. Two are mean squares of effects, and two are squares of SDs.",
            r"$\sigma_a^2 = (1 + 4 + 4 + 9)/4$. Divide it by the sum of all four variances.",
        ],
        explanation="The variances are 4.5, 1, 0.25 and 4, which add up to 9.75. The helper does "
        "this sum 100,000 times, once for each draw, to make a table such as Table 10-11.",
    ),
    Exercise(
        "rides.ranking",
        SampledProbability(),
        data=lambda: ascending(rides().a, 1, 0, 2, 3),
        **routes.adjusted(
            routes.conjunction(),
            add={
                SLOWEST_FOR_FASTEST: lambda _: all_hold(ascending(rides().a, 3, 2, 0, 1)),
                ANY_FOR_ALL: lambda statements: Estimate.mean(np.any(statements, axis=0)),
                Mistake(
                    "column_order",
                    "The routes in the table's order",
                    "This puts riverside first. The cyclist puts park, column 1, first.",
                ): lambda _: all_hold(ascending(rides().a, 0, 1, 2, 3)),
                Mistake(
                    "first_place_only",
                    "Only the first place",
                    "This is the probability that park is the fastest. The other three must be in "
                    "order too.",
                ): lambda _: Estimate.mean(rides().a.argmin(axis=1) == 1),
            },
        ),
        hints=[
            "A ranking of four is three statements, each about two neighbours.",
            "Park is column 1 and riverside column 0, so the first statement is "
            "`rides.a[:, 1] < rides.a[:, 0]`. Join the three with `&`, and take the mean.",
        ],
        explanation="The ranking matches the sample means, and yet it is more likely wrong than "
        "right. Multiplying gives too much: a draw in which riverside is slow helps the first "
        "statement and hurts the second, so they hold together less often than independent ones.",
    ),
]

DRILLS = [measurements.main_effect, measurements.eta2, measurements.posterior]
