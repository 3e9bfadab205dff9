"""Chapter 5: Two-way tables."""

from dataclasses import replace
from typing import Any

import numpy as np

from checker import datasets, models
from checker.answers import Cells, Choice, Exercise, Function, Mistake, Number
from checker.answers.slips import TRANSPOSED
from checker.exercises import mistakes as m
from checker.exercises import routes
from checker.exercises.by_pencil import rounded_g2, rounding_mistakes
from checker.exercises.drills import counts as counts_drills

INDEPENDENCE = "[A][B]"
EACH_WAY = np.array([-1.96, 1.96])
G2 = routes.g2(INDEPENDENCE, yates=True)


def _fitted(table: Any) -> models.Table:
    return models.loglinear(table, INDEPENDENCE).fitted


def _lambdas(table: Any, term: str) -> Any:
    return models.decompose(np.log(table))[term]


def _means(table: Any) -> np.ndarray:
    """Of all the cells, of the first row and of the first column."""
    return np.array([table.mean(), table[0].mean(), table[:, 0].mean()])


def _above_first(means: Any) -> np.ndarray:
    constant, row, column = means
    return np.array([constant, row - constant, column - constant])


def _first_effects(table: Any) -> np.ndarray:
    return _above_first(_means(table))


def _scipy_default_g2(counts: np.ndarray) -> float:
    rule = G2["mistakes"][m.CONTINUITY_CORRECTION] if counts.shape == (2, 2) else G2["reference"]
    return rule(counts)


def _interval(estimate: float, se: float) -> np.ndarray:
    return estimate + EACH_WAY * se


def _log_interval(ratio: Any) -> np.ndarray:
    return _interval(np.log(ratio.estimate), ratio.log_se)


def _from_first_cell(logs: np.ndarray) -> np.ndarray:
    return logs - logs[:, :1] - logs[:1] + logs[0, 0]


def _unseen_tables() -> list[tuple[np.ndarray]]:
    tables = [[25, 9], [12, 31]], [[14, 30, 8], [22, 11, 17]], [[9, 4, 20], [6, 15, 7], [30, 5, 12]]
    return [(np.array(table),) for table in tables]


MAIN_EFFECTS = routes.Routes(
    reference=lambda t: _first_effects(np.log(t)),
    mistakes={
        m.LOG10: lambda t: _first_effects(np.log10(t)),
        m.LOG2: lambda t: _first_effects(np.log2(t)),
        m.LOG_OF_MEAN: lambda t: _above_first(np.log(_means(t))),
        replace(
            m.LOG_OF_MEAN,
            nudge="The constant is right. For the row and the column too, take the logs "
            "before averaging.",
        ): lambda t: _above_first([_lambdas(t, ""), *np.log(_means(t)[1:])]),
        Mistake(
            "effects_from_totals",
            "Effects from the totals",
            "These belong to the independence model. For the saturated model, average the "
            "logs of the observed cells.",
        ): lambda t: _first_effects(np.log(_fitted(t))),
        m.LOWER_ORDER_LEFT_IN: lambda t: _means(np.log(t)),
        m.DUMMY_CODING: lambda t: _first_effects(np.log(t)) * [1, 2, 2],
        m.NO_LOG: _first_effects,
        Mistake(
            "row_for_column",
            "Row and column swapped",
            "A row's mean runs along axis=1, and a column's along axis=0.",
        ): lambda t: _first_effects(np.log(t))[[0, 2, 1]],
    },
)

EXERCISES = [
    Exercise(
        "twoway.fitted",
        Cells(1),
        data=datasets.breakfast,
        reference=_fitted,
        mistakes={
            TRANSPOSED: lambda t: _fitted(t).values.T,
            Mistake(
                "probabilities_for_counts",
                "Cell probabilities for fitted counts",
                "These add up to 1. Fitted counts add up to the number of people.",
            ): lambda t: _fitted(t) / t.sum(),
            Mistake(
                "product_of_totals",
                "Totals multiplied and not divided",
                "These add up to far more than the number of people. One division is missing.",
            ): lambda t: _fitted(t) * t.sum(),
            Mistake(
                "equal_cells",
                "Independence taken for equal cells",
                "Independence keeps the row and column totals. Only the shares within the rows "
                "become alike.",
            ): lambda t: np.full(t.shape, t.mean()),
            m.OBSERVED_FOR_FITTED: lambda t: t,
        },
        hints=[
            "What share of all 150 people is on time? Independence gives each row that share.",
            "The row totals are `breakfast.sum(axis=1)`. They go first in `np.outer`.",
        ],
        explanation="90 of the 150 people, or 60%, are on time. Under independence so are 60% of "
        "the 80 daily eaters and 60% of the 70 others. The fitted table keeps both margins.",
    ),
    Exercise(
        "breakfast.odds_ratio",
        Number(2),
        data=datasets.breakfast,
        **routes.adjusted(
            routes.odds_ratio(),
            add={
                replace(
                    m.RISK_RATIO,
                    nudge="This divides the two shares of latecomers. Odds compare those on time "
                    "with those who are late, not with the row's total.",
                ): lambda t: (t[1, 1] / t[1].sum()) / (t[0, 1] / t[0].sum()),
                Mistake(
                    "odds_for_ratio",
                    "One row's odds",
                    "These are the odds in the first row. Compare them with the second row's.",
                ): lambda t: t[0, 0] / t[0, 1],
                m.ROUNDED_TOO_EARLY: lambda t: np.exp(4 * _lambdas(t, "AB")[0, 0].round(2)),
            },
        ),
        hints=[
            "In each row, how many people are on time for each one who is late?",
            "The first row's odds are `breakfast[0, 0] / breakfast[0, 1]`. They go on top.",
        ],
        explanation="The odds are 60/20 = 3 and 30/40 = 0.75, and 3/0.75 = 4. Daily eaters have "
        "four times the *odds* of being on time, but only 1.75 times the probability.",
    ),
    Exercise(
        "twoway.trial_effects",
        Cells(3),
        data=datasets.aspirin,
        **MAIN_EFFECTS,
        hints=[
            "You need three means of logs: of all four cells, the first row and the first column.",
            "The first column's logs are `np.log(trial[:, 0])`. An effect is a mean of logs "
            "minus the constant.",
        ],
        explanation="The constant is 7.119, the row effect 0.147 and the column effect −2.176. "
        "The last is far below 0 because heart attacks are rare. None of the three says whether "
        "aspirin works.",
    ),
    Exercise(
        "breakfast.lambda_ab",
        Number(3),
        data=datasets.breakfast,
        **routes.adjusted(
            routes.interaction_lambda(),
            drop=[m.DUMMY_CODING],
            add={
                m.DUMMY_OR_LOG_ODDS_RATIO: lambda t: 4 * _lambdas(t, "AB")[0, 0],
                replace(
                    m.LOWER_ORDER_LEFT_IN,
                    nudge="The main effects are out, but the constant is still in.",
                ): lambda t: _lambdas(t, "AB")[0, 0] + _lambdas(t, ""),
                m.ROUNDED_TOO_EARLY: lambda t: models.decompose(np.log(t).round(2))["AB"][0, 0],
            },
        ),
        hints=[
            "Start from the log of the first cell. Three things have to come out of it.",
            "Subtract the mean of all the logs, the first row's effect and the first column's "
            "effect. Each effect is a mean of logs minus the mean of all the logs.",
        ],
        explanation=r"$\log 60 - 3.545 - 0 - 0.203$ is about 0.347. It is positive: there are more "
        "punctual daily eaters than the main effects account for. The other three cells have the "
        "same value up to its sign.",
    ),
    Exercise(
        "twoway.more_controls",
        Choice("abcd"),
        reference="c",
        mistakes={
            Mistake(
                "odds_for_their_ratio",
                "The odds taken for their ratio",
                "The odds of cancer do fall, in both rows. By what factor in each?",
            ): "a",
            Mistake(
                "risks_taken_as_fixed",
                "The risks taken to be fixed",
                "A risk divides by its row's total. Do the two totals grow by the same factor?",
            ): "b",
            Mistake(
                "ratios_exchanged",
                "The two ratios exchanged",
                "Write each ratio with the 10 in it. From which does the 10 cancel?",
            ): "d",
        },
        hints=[
            "Both counts in the second column are multiplied by 10.",
            "Odds divide by the second column, and a risk by the sum of both columns.",
        ],
        explanation="The 10 cancels from the odds ratio, which stays at 2.97. The risk ratio "
        "moves from 1.96 to 2.78, so here it only reflects how many controls were chosen. That "
        "is why such studies report odds ratios.",
    ),
    Exercise(
        "twoway.lambda_table",
        Cells(3),
        data=lambda: datasets.titanic().margin("travel_class", "survived"),
        reference=lambda t: _lambdas(t, "AB"),
        mistakes={
            m.LOG10: lambda t: _lambdas(t, "AB") / np.log(10),
            m.LOG2: lambda t: _lambdas(t, "AB") / np.log(2),
            m.NO_LOG: lambda t: models.decompose(t)["AB"],
            m.LOG_OF_MEAN: lambda t: np.log(t / _fitted(t)),
            m.LOWER_ORDER_LEFT_IN: lambda t: np.log(t) - _lambdas(t, ""),
            m.DUMMY_CODING: lambda t: _from_first_cell(np.log(t.values)),
            Mistake(
                "constant_out_too_often",
                "The constant taken out twice",
                "A row's mean and a column's mean each contain the constant. If you subtract "
                "both, add it back once.",
            ): lambda t: _lambdas(t, "AB") - _lambdas(t, ""),
            TRANSPOSED: lambda t: _lambdas(t, "AB").values.T,
        },
        hints=[
            "Follow the clinic's steps from `np.log(by_class.values)`.",
            "Use `[:, None]` on the four row effects. When you are right, every row and every "
            "column of the result sums to zero.",
        ],
        explanation="In the column of survivors, first class has the largest λ and the crew the "
        "smallest. The crew had the most survivors of all, but only because it was the largest "
        "group, and the row effect has taken that out.",
    ),
    Exercise(
        "twoway.lambda_independent",
        Number(3),
        data=lambda: datasets.titanic().margin("sex", "survived"),
        reference=lambda t: _lambdas(_fitted(t), "A")[0],
        mistakes={
            m.OBSERVED_FOR_FITTED: lambda t: _lambdas(t, "A")[0],
            m.LOG10: lambda t: _lambdas(_fitted(t), "A")[0] / np.log(10),
            m.LOG2: lambda t: _lambdas(_fitted(t), "A")[0] / np.log(2),
            m.LOG_OF_MEAN: lambda t: np.log(t[0].mean() / t.mean()),
            m.LOWER_ORDER_LEFT_IN: lambda t: np.log(_fitted(t)[0]).mean(),
            m.DUMMY_CODING: lambda t: 2 * _lambdas(_fitted(t), "A")[0],
            Mistake(
                "column_for_row",
                "The column effect for the row effect",
                "This is the effect of the first column. A row's mean runs along axis=1.",
            ): lambda t: _lambdas(_fitted(t), "B")[0],
        },
        hints=[
            "Which four counts does the independence model describe?",
            "Find the fitted counts, take their logs, and subtract the mean of all four from the "
            "mean of the first row.",
        ],
        explanation="Under independence the column shares cancel, and the row effect depends on "
        r"the row totals alone: $\frac12\log(1731/470) = 0.652$. The observed counts give 0.612, "
        "which belongs to the saturated model.",
    ),
    Exercise(
        "twoway.interval",
        Cells(2),
        data=lambda: models.odds_ratio(datasets.breakfast()),
        reference=lambda r: np.exp(_log_interval(r)),
        mistakes={
            m.LOG_ODDS_RATIO: _log_interval,
            m.INVERTED_ODDS_RATIO: lambda r: np.exp(-_log_interval(r))[::-1],
            m.VARIANCE_FOR_SD: lambda r: np.exp(_interval(np.log(r.estimate), r.log_se**2)),
            m.ROUNDED_TOO_EARLY: lambda r: np.exp(
                _interval(np.log(r.estimate).round(2), round(r.log_se, 2))
            ),
            Mistake(
                "interval_on_ratio_scale",
                "An interval made on the wrong scale",
                "The standard error belongs to the log odds ratio. Add and subtract it there.",
            ): lambda r: _interval(r.estimate, r.log_se),
            Mistake(
                "one_standard_error",
                "One standard error each way",
                "Such an interval covers only about 68%. Look again at the multiplier.",
            ): lambda r: np.exp(_interval(np.log(r.estimate), r.log_se / EACH_WAY[1])),
            Mistake(
                "standard_error_of_lambda",
                "The standard error of λ",
                "SE/4 belongs to λ. The log odds ratio has the whole SE.",
            ): lambda r: np.exp(_interval(np.log(r.estimate), r.log_se / 4)),
        },
        hints=[
            "There are three steps: to the log scale, 1.96 standard errors each way, and back.",
            "The standard error is `np.sqrt((1 / breakfast).sum())`, and `np.exp` takes you back.",
        ],
        explanation=r"$\log 4 \pm 1.96 \times 0.354$ runs from 0.693 to 2.079, so the odds ratio "
        "runs from 2 to 8. The interval excludes 1, but 150 people leave the strength of the "
        "association quite uncertain.",
    ),
    Exercise(
        "breakfast.g2",
        Number(2),
        data=datasets.breakfast,
        also=[rounded_g2(INDEPENDENCE, terms=2)],
        **routes.adjusted(G2, add=rounding_mistakes(INDEPENDENCE)),
        hints=[
            "You need the observed counts and the fitted counts of the first exercise.",
            "Multiply each observed count by `np.log(observed / fitted)`, add up, and double.",
        ],
        explanation=r"$2\,(60\log\frac{60}{48} + 20\log\frac{20}{32} + 30\log\frac{30}{42} + "
        r"40\log\frac{40}{28}) = 16.32$ on 1 df, far beyond 3.84. Pearson's $X^2$ is 16.07: the "
        "same conclusion from a different statistic.",
    ),
    Exercise(
        "twoway.g2_function",
        Function("counts", _unseen_tables, Number(2)),
        **routes.adjusted(
            routes.g2(INDEPENDENCE),
            add={
                m.CONTINUITY_CORRECTION: _scipy_default_g2,
                Mistake(
                    "breakfast_for_argument",
                    "Always the breakfast table",
                    "The function gives the same result for every table. Use its argument.",
                ): lambda _: G2["reference"](datasets.breakfast()),
            },
        ),
        hints=[
            "Use only `counts` inside the function, not `clinic`, `fitted` or `breakfast`.",
            "`np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()` has the shape of "
            "`counts`, whatever that is.",
        ],
        explanation="One line fits the model and one measures the misfit. In later chapters only "
        "the first line changes: $G^2$ is the same formula for every log-linear model.",
    ),
    Exercise(
        "twoway.belted_odds",
        Number(1),
        data=lambda: np.array([10.205, 0.269, -1.945, -0.742]),
        reference=lambda c: np.exp(-c[2] - c[3]),
        mistakes={
            Mistake(
                "log_odds_for_odds",
                "The log odds",
                "This is a difference of log counts. Undo the logarithm.",
            ): lambda c: -c[2] - c[3],
            Mistake(
                "unbelted_odds",
                "The odds without a belt",
                "When both x are 1, their product is 1 too.",
            ): lambda c: np.exp(-c[2]),
            Mistake(
                "ratio_for_odds",
                "The odds ratio for the odds",
                "This compares the belted with the unbelted. Compare two cells of the belted.",
            ): lambda c: np.exp(-c[3]),
            Mistake(
                "odds_of_injury",
                "The odds of injury",
                "This is the injured for each one unhurt. Turn it over.",
            ): lambda c: np.exp(c[2] + c[3]),
        },
        hints=[
            "You need two fitted counts. What are $x_A$ and $x_B$ in each?",
            "Both have $x_A = 1$. Find their log counts, undo the logarithms, and divide.",
        ],
        explanation="The first two coefficients cancel, leaving $e^{1.945 + 0.742} = 14.7$. "
        "Without a belt it is $e^{1.945} = 7.0$. The product term is the logarithm of the factor "
        "between them, the odds ratio.",
    ),
    Exercise(
        "twoway.fixed_margin",
        Choice("abcd"),
        reference="b",
        mistakes={
            Mistake(
                "fitted_totals_doubted",
                "The fitted totals are right",
                "With no column effect the columns are fitted as equal, and here they are equal.",
            ): "a",
            Mistake(
                "row_effect_dropped",
                "The row effect dropped",
                "That would claim that smokers and non-smokers are equally common.",
            ): "c",
            Mistake(
                "same_g2_same_test",
                "The same G² taken for the same test",
                "G² is indeed the same. What else does a p-value depend on?",
            ): "d",
        },
        hints=[
            "Fit both models, and compare their fitted counts, G² and df.",
            "Could a repeat of this study have given unequal column totals?",
        ],
        explanation="A degree of freedom is a way in which chance can move the table away from "
        "the model. Chance could not move these totals, so the second df is imaginary, and it "
        "makes the p-value too large.",
    ),
    Exercise(
        "twoway.case",
        Number(3),
        data=lambda: models.odds_ratio(datasets.aspirin().values[::-1]),
        reference=lambda r: np.exp(_log_interval(r)[1]),
        mistakes={
            Mistake(
                "largest_benefit",
                "The largest benefit",
                "A smaller factor means a larger benefit. Take the end that is nearer to 1.",
            ): lambda r: np.exp(_log_interval(r)[0]),
            Mistake(
                "estimate_for_end",
                "The estimate itself",
                "This is the best estimate. The cautious view needs an end of its interval.",
            ): lambda r: r.estimate,
            m.INVERTED_ODDS_RATIO: lambda r: np.exp(-_log_interval(r)[1]),
            m.LOG_ODDS_RATIO: lambda r: _log_interval(r)[1],
        },
        hints=[
            "Whose odds go on top? Look at which row of the table comes first.",
            "No benefit would be a factor of 1. Which end of the interval is nearer to that?",
        ],
        explanation="The odds ratio is 0.546, with an interval of 0.429 to 0.694. Even on the "
        "cautious view, aspirin cuts the odds by about 30%. Attacks are rare, so the risk ratio "
        "is nearly the same.",
    ),
]

RETIRED = [
    Exercise(
        "twoway.main_effect",
        # The column effect alone would not do: on this table the totals give the same value.
        Cells(3),
        data=datasets.breakfast,
        **MAIN_EFFECTS,
        hints=[
            "You need three means of logs: of all four cells, the first row and the first column.",
            "The first column's logs are `np.log(breakfast[:, 0])`. An effect is a mean of logs "
            "minus the constant.",
        ],
        explanation="All four logs average 3.545, and so do those of the first row, whose effect "
        "is therefore 0. The first column's average 3.748. The difference, 0.203, is positive "
        "because being on time is the commoner outcome.",
    ),
    Exercise(
        "twoway.lopsided",
        Choice("abcd"),
        reference="c",
        mistakes={
            Mistake(
                "row_size_as_association",
                "A larger row taken for a stronger association",
                "There are more punctual people in that row too. Have its odds changed?",
            ): "a",
            Mistake(
                "column_effect_from_totals",
                "A column effect read from the totals",
                "That share does fall. But the effect comes from means of logs, and both columns' "
                "means rise by the same amount.",
            ): "b",
            Mistake(
                "lambdas_as_shares",
                "Every λ taken to describe shares",
                "The saturated model reproduces the counts themselves. If they change, some λ "
                "must change.",
            ): "d",
        },
        hints=[
            "Multiplying a row by 3 adds the same amount to both of its logs.",
            'Try it: `models.loglinear([[60, 20], [90, 120]], "[AB]").lambdas`.',
        ],
        explanation=r"Adding $\log 3$ to a whole row is absorbed by the constant and the row "
        "effects. So the odds ratio does not depend on how many people you choose to recruit "
        "from each row, which lets you study a rare group by seeking it out.",
    ),
    Exercise(
        "twoway.poisson",
        Number(1),
        data=lambda: np.array([3.2, -0.5, 0.4, 0.9]),
        reference=lambda c: np.exp(c.sum()),
        mistakes={
            Mistake(
                "log_count_for_count",
                "A log count for a count",
                "The formula gives the logarithm of the fitted count. Undo the logarithm.",
            ): np.sum,
            Mistake(
                "sum_to_zero_for_dummy",
                "The other coding",
                "This puts −1 for the second level. Dummy coding uses 0 and 1.",
            ): lambda c: np.exp(c @ [1, -1, -1, 1]),
            Mistake(
                "baseline_cell",
                "The baseline cell",
                "This is the cell where both x are 0: the first row and first column.",
            ): lambda c: np.exp(c[0]),
            Mistake(
                "product_term_dropped",
                "The product term dropped",
                "When both x are 1, their product is 1 too.",
            ): lambda c: np.exp(c[:3].sum()),
            m.LOG10: lambda c: 10 ** c.sum(),
        },
        hints=[
            "What are $x_A$ and $x_B$ at the second level of each variable?",
            "Both are 1, so all four coefficients count. Their sum is a logarithm.",
        ],
        explanation="The coefficients add up to 4, and $e^4 = 54.6$. Adding on the log scale is "
        "multiplying on the scale of counts: the product term multiplies this one cell by "
        "$e^{0.9} = 2.46$, which is the table's odds ratio.",
    ),
]

DRILLS = [counts_drills.odds_ratio, counts_drills.lambda_, counts_drills.g2]
