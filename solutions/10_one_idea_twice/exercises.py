"""Chapter 10: One idea twice."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from checker import datasets, models
from checker.answers import (
    Cells,
    Choice,
    Estimate,
    Exercise,
    Function,
    Mistake,
    Number,
    Probability,
    Sampled,
    SampledProbability,
)
from checker.exercises import mistakes as m
from checker.exercises import routes
from checker.exercises.drills import counts as counts_drills
from checker.exercises.drills import measurements
from checker.models.effects import effect

# Uneven margins, so that shares of the columns cannot pass for shares of the rows.
EXAM = ((27, 4), (12, 7))
PILOT = ((14, 3), (9, 8))
LAMBDA_THRESHOLD, RATE_THRESHOLD = 0.2, 0.15
DEPARTMENT_C, DEPARTMENT_E = 2, 4
INTERACTION = routes.interaction_lambda()

PILOT_FOR_EXAM = Mistake(
    "pilot_for_exam",
    "The pilot's draws",
    "This is the result for the pilot study. Make new draws from `exam`.",
)


@cache
def _posterior(counts: Any = EXAM, prior: float = 1) -> models.TablePosterior:
    return models.table_posterior(counts, prior=prior, draws=100_000, seed=10)


@cache
def _berkeley() -> models.TablePosterior:
    return models.table_posterior(datasets.ucb_admissions(), draws=20_000, seed=10)


@cache
def _department_ratios() -> np.ndarray:
    return _berkeley().odds_ratio("gender", "admit", given="dept")


def _beats_each(department: int) -> list[np.ndarray]:
    ratios = _department_ratios().T
    return list(ratios[department] > np.delete(ratios, department, axis=0))


def _lambda(posterior: models.TablePosterior) -> np.ndarray:
    return np.log(posterior.odds_ratio()) / 4


def _rates(posterior: models.TablePosterior, axis: int = 2) -> np.ndarray:
    """Each row's pass rate, or with `axis=1` each column's share of the first row: (2, T)."""
    first, second = np.moveaxis(posterior.probabilities, axis, 0)
    return (first / (first + second)).T


def _gap_above(pair: np.ndarray, threshold: float = RATE_THRESHOLD) -> Estimate:
    return Estimate.mean(pair[0] - pair[1] > threshold)


def _ab(table: Any) -> float:
    return models.decompose(table)["AB"][0, 0]


def _beside_ab(rule: routes.Rule) -> routes.Rule:
    return lambda table: np.array([_ab(table), rule(table)])


def _fourth_cell(means: np.ndarray) -> float:
    first, beside, below = means
    return below + beside - first


def _interactions(tables: np.ndarray) -> np.ndarray:
    return effect(tables, (0, 1), batch=1)


def _unseen_draws() -> list[tuple[np.ndarray]]:
    rng = np.random.default_rng(10)
    return [
        (rng.dirichlet(np.full(rows * columns, 3), draws).reshape(draws, rows, columns),)
        for draws, rows, columns in [(2, 2, 2), (3, 2, 3), (2, 4, 3)]
    ]


def _survival() -> np.ndarray:
    return models.cell_summary(datasets.poisons(), "hours", "poison", "treatment").mean.values


def _left(table: np.ndarray) -> float:
    return effect(table, (0, 1))[1, 3]


def _arthritis() -> np.ndarray:
    counts = datasets.arthritis().margin("treatment", "improvement")
    return models.table_posterior(counts, seed=10).probabilities


def _gain_above(shares: np.ndarray, threshold: float = 0.3) -> Estimate:
    return _gap_above(shares.T[::-1], threshold)


EXERCISES = [
    Exercise(
        "twice.both_ways",
        Cells(3),
        data=lambda: np.array([[24, 40], [30, 90]]),
        reference=_beside_ab(INTERACTION["reference"]),
        mistakes={
            **{mistake: _beside_ab(rule) for mistake, rule in INTERACTION["mistakes"].items()},
            replace(
                m.DUMMY_CODING,
                nudge="These are the difference of differences and the log odds ratio. Effects "
                "that sum to zero share each of them out among the cells.",
            ): lambda t: 4 * np.array([_ab(t), _ab(np.log(t))]),
            Mistake(
                "log_taken_last",
                "The logarithm taken last",
                "The second number is the log of the first. Take logs of the table, then split it.",
            ): _beside_ab(lambda t: np.log(_ab(t))),
            Mistake(
                "order_swapped",
                "The two in the other order",
                "Both numbers are right. The one for means comes first.",
            ): lambda t: np.array([_ab(np.log(t)), _ab(t)]),
        },
        hints=[
            "Make the table a NumPy array, and use `left_over` twice.",
            "One of the two calls gets `np.log` of the table. Take `[0, 0]` of each result.",
        ],
        explanation="As means: $(24 - 40 - 30 + 90)/4 = 11$. As counts, the same sum of the logs "
        r"is a quarter of the log odds ratio: $\frac14\log 1.8 = 0.147$.",
    ),
    Exercise(
        "twice.poisons_scale",
        Choice("abc"),
        reference="c",
        mistakes={
            Mistake(
                "small_gaps_magnified",
                "Only half of what logarithms do",
                "They do stretch the small gaps. Is that the pair of gaps drawing apart, or "
                "together?",
            ): "a",
            Mistake(
                "order_as_size",
                "The order taken for the size",
                "The order is kept, but an interaction compares the sizes of gaps.",
            ): "b",
        },
        hints=[
            "On the log scale, a gap is a ratio.",
            "Compare 8.8 ÷ 4.1 with 3.4 ÷ 2.1. Are they more alike than the two differences?",
        ],
        explanation="One gap is nearly four times the other in hours, but the ratios are 2.1 and "
        "1.6. "
        "When effects multiply, logarithms remove much of the interaction.",
    ),
    Exercise(
        "twice.poisons_factor",
        Number(3),
        data=_survival,
        reference=lambda t: np.exp(_left(np.log(t))),
        mistakes={
            Mistake(
                "left_on_log_scale",
                "Still on the log scale",
                "This is what is left of the logarithm. One step remains to reach the factor.",
            ): lambda t: _left(np.log(t)),
            Mistake(
                "left_in_hours",
                "The interaction in hours",
                "Take the logarithms before you take out the main effects.",
            ): _left,
            m.LOG10: lambda t: np.exp(_left(np.log10(t))),
        },
        hints=[
            "`left_over` takes any two-way table, and `np.log` keeps its shape.",
            "Poison II is row 1, and treatment D is column 3.",
        ],
        explanation="That cell's mean is about 12% longer than the main effects predict. What is "
        "left of "
        "logarithms is a factor, and 1 means no interaction.",
    ),
    Exercise(
        "twice.every_scale",
        Choice("abcd"),
        reference="d",
        mistakes={
            Mistake(
                "removed_by_log",
                "A logarithm removes this one",
                "The differences are unequal, but compare the ratio within each row.",
            ): "a",
            Mistake(
                "removed_by_root",
                "A square root removes this one",
                "The logarithm is not the only other scale. These numbers are all squares.",
            ): "b",
            Mistake(
                "additive_already",
                "No interaction to remove",
                "Both rows rise by the same amount, so the original scale already has none.",
            ): "c",
        },
        hints=[
            "A change of scale keeps the larger of any two cells the larger.",
            "Look for a table in which one row goes up and the other goes down.",
        ],
        explanation="In the last table the first row rises and the second falls, and that stays "
        "so on any scale. Of the others, the first is additive in logs, the second in square "
        "roots and the third as it stands.",
    ),
    Exercise(
        "twice.lambda_draws",
        Function("p", _unseen_draws, Cells(3)),
        reference=lambda p: _interactions(np.log(p)),
        mistakes={
            replace(
                m.NO_LOG,
                title="Probabilities in place of their logs",
                nudge="The effects add up on the log scale. Take the logarithm of `p` first.",
            ): _interactions,
            Mistake(
                "first_cell_only",
                "One number for each draw",
                "The shortcut gives one cell of a 2 × 2 table. Return a whole table for each draw.",
            ): lambda p: _interactions(np.log(p[:, :2, :2]))[:, 0, 0],
            m.LOG10: lambda p: _interactions(np.log10(p)),
            m.LOG2: lambda p: _interactions(np.log2(p)),
            m.LOG_OF_MEAN: lambda p: np.log(p / p.sum(1, keepdims=True) / p.sum(2, keepdims=True)),
            m.LOWER_ORDER_LEFT_IN: lambda p: np.log(p) - np.log(p).mean((1, 2), keepdims=True),
            Mistake(
                "averaged_over_draws",
                "Averaged over the draws",
                "Axis 0 now counts the draws. The rows and columns have moved to axes 1 and 2.",
            ): lambda p: np.moveaxis(_interactions(np.moveaxis(np.log(p), 2, 0)), 0, 2),
        },
        hints=[
            "Take logs, and do what `left_over` does to each draw separately.",
            "Either loop over the draws, or subtract the means along axes 2 and 1 with "
            "`keepdims=True`.",
        ],
        explanation="This is `left_over` with its axes moved along by one. Without the logarithm, "
        "the same lines turn draws of cell means into draws of $(ab)$.",
    ),
    Exercise(
        "twice.lambda_probability",
        SampledProbability(3),
        data=_posterior,
        reference=lambda post: Estimate.mean(_lambda(post) > LAMBDA_THRESHOLD),
        mistakes={
            m.THRESHOLD_IGNORED: lambda post: Estimate.mean(_lambda(post) > 0),
            replace(
                m.LOG_ODDS_RATIO,
                nudge="This compares the whole log odds ratio with the threshold. λ is only a "
                "part of it.",
            ): lambda post: Estimate.mean(4 * _lambda(post) > LAMBDA_THRESHOLD),
            m.LOG10: lambda post: Estimate.mean(_lambda(post) / np.log(10) > LAMBDA_THRESHOLD),
            m.LOG2: lambda post: Estimate.mean(_lambda(post) / np.log(2) > LAMBDA_THRESHOLD),
            m.PRIOR_LEFT_OUT: lambda _: Estimate.mean(
                _lambda(_posterior(prior=0)) > LAMBDA_THRESHOLD
            ),
            PILOT_FOR_EXAM: lambda _: Estimate.mean(_lambda(_posterior(PILOT)) > LAMBDA_THRESHOLD),
        },
        hints=[
            "Draw tables as we did for the pilot, and compute one λ from each.",
            "In a 2 × 2 table, λ is a quarter of the log odds ratio. The probability is the mean "
            "of a True/False array.",
        ],
        explanation=r"About 0.77. Since $e^{4 \times 0.2} = 2.23$, this is also the probability "
        "that the odds ratio exceeds 2.23: any statement about one is a statement about the other.",
    ),
    Exercise(
        "twice.at_least",
        Sampled(2),
        data=_posterior,
        reference=lambda post: Estimate.quantile(post.odds_ratio(), 0.05),
        mistakes={
            Mistake(
                "two_sided_end",
                "The end of a two-sided interval",
                "The odds ratio exceeds this value with probability 0.975. Put all of the "
                "remaining 5% in one tail.",
            ): lambda post: Estimate.quantile(post.odds_ratio(), 0.025),
            Mistake(
                "upper_for_lower",
                "An upper limit for a lower one",
                "With probability 0.95 the odds ratio is at most this value.",
            ): lambda post: Estimate.quantile(post.odds_ratio(), 0.95),
            m.INVERTED_ODDS_RATIO: lambda post: Estimate.quantile(1 / post.odds_ratio(), 0.05),
            m.LOG_ODDS_RATIO: lambda post: Estimate.quantile(4 * _lambda(post), 0.05),
            m.RISK_RATIO: lambda post: Estimate.quantile(np.divide(*_rates(post)), 0.05),
            m.PRIOR_LEFT_OUT: lambda _: Estimate.quantile(_posterior(prior=0).odds_ratio(), 0.05),
            PILOT_FOR_EXAM: lambda _: Estimate.quantile(_posterior(PILOT).odds_ratio(), 0.05),
            Mistake(
                "median_for_limit",
                "The median",
                "The odds ratio exceeds this value with probability 0.5 only.",
            ): lambda post: Estimate.quantile(post.odds_ratio(), 0.5),
        },
        hints=[
            "You want the value that 95% of the drawn odds ratios exceed.",
            "Use `np.quantile` on `models.table_posterior(exam).odds_ratio()`, or read one "
            "column of its summary.",
        ],
        explanation="The 5% point is about 1.2. We can be fairly sure that the group's odds are "
        "higher, but not that they are much higher, although the observed ratio is 3.94.",
    ),
    Exercise(
        "twice.too_sure",
        SampledProbability(3),
        data=lambda: _posterior(((81, 6), (234, 36))),
        reference=lambda post: Estimate.mean(post.odds_ratio() > 1.5),
        mistakes={
            Mistake(
                "averaged_first",
                "The draws averaged first",
                "One averaged table is either above the threshold or not. Summarise last.",
            ): lambda post: 1.0,
            m.THRESHOLD_IGNORED: lambda post: Estimate.mean(post.odds_ratio() > 1),
        },
        hints=[
            "What is the shape of `q` in the flawed code?",
            "There should be 100,000 odds ratios to compare with the threshold.",
        ],
        explanation="Averaging the draws first throws the uncertainty away, and leaves a "
        "probability of 0 "
        "or 1. With only six failures in one cell, the truth is far from sure.",
    ),
    Exercise(
        "twice.department",
        SampledProbability(3, draws=20_000),
        data=_department_ratios,
        reference=lambda ratios: Estimate.mean(ratios[:, DEPARTMENT_E] > 1),
        mistakes={
            replace(
                m.MARGINAL_FOR_CONDITIONAL,
                title="True in every draw",
                nudge="Either the departments are added together, or the ratio is compared with "
                "0. Equal odds give a ratio of 1.",
            ): lambda _: Estimate.mean(_berkeley().odds_ratio() > 1),
            m.INVERTED_ODDS_RATIO: lambda ratios: Estimate.mean(ratios[:, DEPARTMENT_E] < 1),
            Mistake(
                "next_department",
                "The next department",
                "This is department F. Python counts the columns from 0.",
            ): lambda ratios: Estimate.mean(ratios[:, DEPARTMENT_E + 1] > 1),
        },
        hints=[
            "Which values of the odds ratio mean that men's odds are the higher?",
            '`.odds_ratio("gender", "admit", given="dept")` has six columns, and E is the fifth.',
        ],
        explanation="About 0.84: a lean towards men, but far from certain. For the marginal odds "
        "ratio the same probability is practically 1, and it answers a different question.",
    ),
    Exercise(
        "twice.largest",
        SampledProbability(3, draws=20_000),
        data=lambda: _beats_each(DEPARTMENT_C),
        **routes.adjusted(
            routes.conjunction(),
            add={
                Mistake(
                    "department_e",
                    "Department E",
                    "This is the probability for E. Department C is the third column.",
                ): lambda _: Estimate.mean(np.all(_beats_each(DEPARTMENT_E), axis=0)),
                Mistake(
                    "never_the_largest",
                    "True in no draw",
                    "Is C compared with itself too? No ratio is larger than itself.",
                ): lambda _: Estimate(0, 0),
            },
        ),
        hints=[
            "Decide for each draw whether C beats all the others, and average last.",
            "`ratios.argmax(axis=1)` gives the column of the largest ratio in each draw.",
        ],
        explanation="About 0.26, against 0.49 for E, so the ranking is far from settled. "
        "Multiplying five separate probabilities gives too little: all five comparisons involve "
        "C, and a draw in which C is high tends to win them together.",
    ),
    Exercise(
        "twice.case",
        SampledProbability(3),
        data=_arthritis,
        reference=lambda p: _gain_above(p[:, :, 2] / p.sum(axis=2)),
        mistakes={
            m.THRESHOLD_IGNORED: lambda p: _gain_above(p[:, :, 2] / p.sum(axis=2), 0),
            Mistake(
                "cell_probabilities_for_rates",
                "Cell probabilities for rates",
                "A cell probability is a share of all the patients. Divide it by its own row's "
                "total.",
            ): lambda p: _gain_above(p[:, :, 2]),
            Mistake(
                "any_improvement", "Any improvement", "Her standard is about the last column alone."
            ): lambda p: _gain_above(1 - p[:, :, 0] / p.sum(axis=2)),
        },
        hints=[
            "Sum over sex with `.margin`, and draw the cell probabilities of that table.",
            "Turn each drawn row into a rate, as for the reminders, and subtract draw by draw.",
        ],
        explanation="The treatment almost surely helps, but there are about two chances in five "
        "that it "
        "helps less than she asks. The threshold came from her, and not from statistics.",
    ),
]

RETIRED = [
    Exercise(
        "twice.fourth_cell",
        Cells(1),
        data=lambda: np.array([20, 30, 50]),
        reference=lambda y: np.array([_fourth_cell(y), np.exp(_fourth_cell(np.log(y)))]),
        mistakes={
            Mistake(
                "scales_swapped",
                "The two scales swapped",
                "Equal differences belong to the original scale, and equal ratios to the log "
                "scale.",
            ): lambda y: np.array([np.exp(_fourth_cell(np.log(y))), _fourth_cell(y)]),
            Mistake(
                "left_on_log_scale",
                "Left on the log scale",
                "The second number is a logarithm. Turn it back into the original units.",
            ): lambda y: np.array([_fourth_cell(y), _fourth_cell(np.log(y))]),
        },
        hints=[
            "With no interaction, the step from the first column to the second is the same in "
            "both rows.",
            "On the original scale that step is a difference. On the log scale it is a ratio.",
        ],
        explanation="Adding 10 again gives 60, and multiplying by 1.5 again gives 75. Whichever "
        "value the cell really has, there is an interaction on at least one of the two scales.",
    ),
    Exercise(
        "twice.cell_eap",
        Probability(3),
        data=lambda: np.array(EXAM),
        reference=lambda t: (t[0, 0] + 1) / (t + 1).sum(),
        mistakes={
            m.PRIOR_LEFT_OUT: lambda t: t[0, 0] / t.sum(),
            Mistake(
                "prior_not_in_total",
                "The prior missing from the total",
                "Every cell gains 1, so the total grows too.",
            ): lambda t: (t[0, 0] + 1) / t.sum(),
            Mistake(
                "prior_in_one_cell",
                "The prior added to one cell",
                "The total gains 1 for each of the cells, not 1 in all.",
            ): lambda t: (t[0, 0] + 1) / (t.sum() + 1),
            Mistake(
                "rate_for_cell_probability",
                "A rate within the row",
                "This is the pass rate of those in a group. A cell probability is a share of "
                "all the students.",
            ): lambda t: (t[0, 0] + 1) / (t[0] + 1).sum(),
        },
        hints=[
            "Write down the four parameters of the posterior first.",
            "They are `exam + 1`. Divide the first by their sum.",
        ],
        explanation="The posterior is Dirichlet(28, 5, 13, 8), so the EAP is 28/54 = 0.519. The "
        "observed share, 0.54, has moved slightly towards 1/4.",
    ),
    Exercise(
        "twice.rate_difference",
        SampledProbability(3),
        data=_posterior,
        reference=lambda post: _gap_above(_rates(post)),
        mistakes={
            replace(
                m.THRESHOLD_IGNORED,
                nudge="This compares with no difference, or next to none. Check the threshold, and "
                "that it is in the same units as the difference.",
            ): lambda post: _gap_above(_rates(post), 0),
            Mistake(
                "shares_of_columns",
                "Shares of the columns",
                "This divides by those who passed, or failed. A pass rate divides by its row.",
            ): lambda post: _gap_above(_rates(post, axis=1)),
            PILOT_FOR_EXAM: lambda _: _gap_above(_rates(_posterior(PILOT))),
            Mistake(
                "cell_probabilities_for_rates",
                "Cell probabilities for rates",
                "A cell probability is a share of all the students. Divide it by its own row's "
                "total, draw by draw.",
            ): lambda post: _gap_above(post.probabilities[:, :, 0].T),
            m.PRIOR_LEFT_OUT: lambda _: _gap_above(_rates(_posterior(prior=0))),
        },
        hints=[
            "Each draw gives two pass rates, one for each row.",
            "Start from `models.table_posterior(exam).probabilities`, and follow the cell above.",
        ],
        explanation="About 0.74. The threshold came from the college's decision and not from "
        "statistics. Bear in mind that students who choose to join a group may differ in other "
        "ways, so organised groups might achieve less.",
    ),
    Exercise(
        "twice.fifty_fifty",
        Choice("abcd"),
        reference="a",
        mistakes={
            Mistake(
                "direction_as_independence",
                "A direction taken for independence",
                "The other half of the probability is that λ is negative. This posterior gives "
                "no probability to its being exactly 0.",
            ): "b",
            Mistake(
                "centre_as_width",
                "The centre taken for the width",
                "You know where the posterior is centred, but not how wide it is. Think of a "
                "table with 2 in each cell.",
            ): "c",
            Mistake(
                "even_as_uninformed",
                "An even split taken for too little data",
                "A table with 2,000 in each cell gives the same probability, and pins the odds "
                "ratio down closely.",
            ): "d",
        },
        hints=[
            "Imagine two tables, one with 2 in every cell and one with 2,000.",
            "Both give a probability of 0.5. Which statement holds when you do not know which "
            "table you have?",
        ],
        explanation="The probability of a direction says nothing about size. To learn whether an "
        "association is negligible, ask for the probability that it lies within a range that "
        "you would call negligible.",
    ),
]

DRILLS = [counts_drills.cell_eap, counts_drills.lambda_, measurements.interaction]
