"""Chapter 11: Your own data."""

import math
from typing import Any

import numpy as np

from checker import datasets, models
from checker.answers import (
    Cells,
    Choice,
    Estimate,
    Exercise,
    Integer,
    Mistake,
    Number,
    SampledProbability,
)
from checker.exercises import mistakes as m
from checker.exercises import routes
from checker.exercises.drills import counts, measurements

from .data import beijing_counts, beijing_sheet, lunch_counts, mistyped_teeth, ruler_drops

SD, TARGET = 1.8, 0.8
CROSS = np.array([[1, -1], [-1, 1]])
LEADS = np.array([[0, 0], [1, -1], [-1, 1]])
SUMS_FOR_MEANS = Mistake(
    "sums_for_means",
    "Sums for means",
    "These are the cells' totals. Divide each by its number of measurements.",
)


def tries_for(means: int) -> float:
    """The n at which a sum or difference of this many means has the target SD."""
    return means * (SD / TARGET) ** 2


def ruler_cells() -> models.CellSummary:
    return models.cell_summary(ruler_drops(), "cm", "hand", "attention")


def cabbage_cells() -> models.CellSummary:
    return models.cell_summary(datasets.cabbages(), "vitamin_c", "planting", "cultivar")


def independence_g2(table: Any) -> float:
    return models.loglinear(table, "[A][B]").g2


def juice_contrast(rows: Any) -> Any:
    cells = models.cell_summary(rows, "length", "dose", "supplement")
    return models.ExactPosterior(cells).contrast([[1, -1], [0, 0], [-1, 1]])


def lunch_shares() -> np.ndarray:
    return models.table_posterior(lunch_counts(), seed=11).probabilities


def odds_ratios(p: np.ndarray) -> np.ndarray:
    return p[:, 0, 0] * p[:, 1, 1] / (p[:, 0, 1] * p[:, 1, 0])


EXERCISES = [
    Exercise(
        "own.tries",
        Integer(),
        reference=lambda: math.ceil(tries_for(4)),
        mistakes={
            Mistake(
                "rounded_down",
                "Rounded down",
                "With this many tries the SD is still just above the target.",
            ): lambda: math.floor(tries_for(4)),
            Mistake(
                "one_mean",
                "The SD of one mean",
                "This is enough for one cell's mean. The interaction combines four of them.",
            ): lambda: math.ceil(tries_for(1)),
            Mistake(
                "two_means",
                "The SD of one difference",
                "This is enough for a difference of two means. The interaction combines four.",
            ): lambda: math.ceil(tries_for(2)),
            Mistake(
                "root_of_n",
                "The root of n for n",
                "The formula has the square root of n in it. One step remains.",
            ): lambda: math.ceil(tries_for(4) ** 0.5),
            Mistake(
                "all_cells",
                "The whole experiment",
                "This counts the tries in all four cells. The exercise asks about one.",
            ): lambda: 4 * math.ceil(tries_for(4)),
        },
        hints=[
            r"Solve $2 \times 1.8 / \sqrt{n} \le 0.8$ for $n$.",
            r"Find $\sqrt{n}$ first, square it, and round up.",
        ],
        explanation=r"$\sqrt{n} \ge 4.5$, so $n \ge 20.25$: 21 tries a cell, or 84 in all. To "
        "halve the SD again would take four times as many. Steadier measurements are "
        "often cheaper.",
    ),
    Exercise(
        "own.order",
        Choice("abcd"),
        reference="c",
        mistakes={
            Mistake(
                "confounded_with_time",
                "A factor confounded with time",
                "Every humming try would also be a late try. Which of the two made the difference?",
            ): "a",
            Mistake(
                "fixed_order",
                "A fixed order",
                "Each cell would always follow the same cell, and inherit whatever "
                "lingers from it.",
            ): "b",
            Mistake(
                "whim_for_chance",
                "Whim taken for chance",
                "Your mood would choose the cell, and your mood may also change your timing.",
            ): "d",
        },
        hints=[
            "Every cell should get its share of early tries and of late ones.",
            "Nothing that could affect your timing should decide which cell comes next.",
        ],
        explanation="Rounds spread a slow drift evenly over the cells. Shuffling keeps anything "
        "else from lining up with one of them. This is called a randomised block design, and it is "
        "what lets you speak of causes.",
    ),
    Exercise(
        "own.odd_value",
        Choice("abcd"),
        reference="b",
        mistakes={
            Mistake(
                "trimmed_by_size",
                "Values dropped for their size",
                "Real tries are sometimes far out. Dropping them makes you look surer "
                "than you are.",
            ): "a",
            Mistake(
                "repeated_for_its_result",
                "A try repeated for its result",
                "If only surprising tries are repeated, the data drift towards what you expected.",
            ): "c",
            Mistake(
                "value_invented",
                "A value invented",
                "A cell's mean is not a measurement, and would understate the spread.",
            ): "d",
        },
        hints=[
            "Is there evidence, apart from its size, that the value is wrong?",
            "Look back at the rule for spoilt tries that was fixed before the experiment.",
        ],
        explanation="Change a value only on evidence from outside the values themselves, keep the "
        "original file, and tell the reader. With no log, report the analysis with and without it.",
    ),
    Exercise(
        "cabbage.means",
        Cells(decimals=1),
        data=cabbage_cells,
        reference=lambda cells: cells.mean,
        mistakes={
            SUMS_FOR_MEANS: lambda cells: cells.mean * cells.n,
            Mistake(
                "counts_for_means",
                "Counts for means",
                "These say how many cabbages each cell has. Average the column vitamin_c.",
            ): lambda cells: cells.n,
        },
        hints=[
            'The measurement is `"vitamin_c"`, and the factors are `"planting"` and `"cultivar"`.',
            "`models.cell_summary` has the table in its `.mean`. `heads.pivot_table` works too.",
        ],
        explanation="Cultivar c52 leads on every date, but not by the same amount. Check one mean "
        "against the file by hand: it is the quickest test that it was read rightly.",
    ),
    Exercise(
        "cabbage.interaction",
        SampledProbability(),
        data=lambda: models.ExactPosterior(cabbage_cells()),
        reference=lambda post: post.contrast(LEADS).probability(5),
        mistakes={
            m.THRESHOLD_IGNORED: lambda post: post.contrast(LEADS).probability(0),
            Mistake(
                "dates_subtracted_backwards",
                "The dates the wrong way round",
                "This asks whether the lead is greater on d20. Check what is subtracted from what.",
            ): lambda post: post.contrast(-LEADS).probability(5),
            Mistake(
                "one_difference_only",
                "One difference only",
                "This is the lead on d20 alone. The question compares the leads on two dates.",
            ): lambda post: post.contrast([[0, 0], [-1, 1], [0, 0]]).probability(5),
        },
        hints=[
            "For each date, make the draws of c52 minus c39 from `cell_means`.",
            "Subtract the lead on d20 from the lead on d21, and compare with 5.",
        ],
        explanation="A difference of differences is the form in which to report an interaction, "
        "since a reader can picture it. Here we chose the two dates after seeing the means, and a "
        "report must say so.",
    ),
    Exercise(
        "jaws.width",
        Choice("abc"),
        reference="b",
        mistakes={
            Mistake(
                "between_for_within",
                "A change taken for a comparison of people",
                "That holds for boys against girls. Growth compares each child with the same "
                "child.",
            ): "a",
            Mistake(
                "estimate_for_interval",
                "The estimate taken for its interval",
                "The estimate stays, but its uncertainty depends on which values belong together.",
            ): "c",
        },
        hints=[
            "Imagine that every child grew by exactly 4 mm. How sure would you be of the mean?",
            "Differences between children are noise to the plain model. Are they noise for growth?",
        ],
        explanation="Subtracting a child's first value from the last removes that child's size. "
        "So ignoring the children makes a change look less certain than it is, and a difference "
        "between groups of children more certain than it is.",
    ),
    Exercise(
        "trial.residual",
        Number(decimals=2),
        data=lambda: models.loglinear(datasets.arthritis().margin("A", "B"), "[A][B]"),
        reference=lambda fit: fit.residuals("adjusted")[1, 0],
        mistakes={
            Mistake(
                "plain_for_adjusted",
                "The plain residual",
                "This is Pearson's residual, which varies too little to be read against ±2.",
            ): lambda fit: fit.residuals("pearson")[1, 0],
            Mistake(
                "raw_for_adjusted",
                "A difference of counts",
                "This is observed minus fitted. It has yet to be divided by its SD.",
            ): lambda fit: fit.observed[1, 0] - fit.fitted[1, 0],
        },
        hints=[
            'Fit `"[A][B]"` to `trial`, and ask the fit for `.residuals("adjusted")`.',
            "The treated are the second row, and those who did not improve the first column.",
        ],
        explanation="Far fewer treated patients failed to improve than independence expects. The "
        "plain residual of this cell lies within ±2, and would have let the misfit pass.",
    ),
    Exercise(
        "lunch.g2",
        Number(decimals=2),
        data=lunch_counts,
        **routes.g2("[A][B]", yates=True),
        hints=[
            "`datasets.read_table` checks the totals and leaves them out. You should "
            "get 110 people.",
            'Fit the model `"[A][B]"` with `models.loglinear`, and take its `.g2`.',
        ],
        explanation="On 1 degree of freedom this is well above 3.84, so main effects alone do not "
        "describe the table. How strong the association is, G² does not say; the odds ratio does.",
    ),
    Exercise(
        "beijing.g2",
        Number(decimals=2),
        data=beijing_counts,
        reference=independence_g2,
        mistakes={
            Mistake(
                "percentages_counted",
                "Percentages counted as people",
                "The table still has three columns. What does the last one hold?",
            ): lambda _: independence_g2(beijing_sheet().set_index("smoking")),
            Mistake(
                "pearson_for_g2",
                "Pearson's statistic",
                "The table is right, but this is X². Take the fit's `.g2`.",
            ): lambda table: models.loglinear(table, "[A][B]").pearson,
        },
        hints=[
            "Show `sheet`. The study had 322 people: what do its cells add up to?",
            "Read the file with `datasets.read_table`, and do as its message says.",
        ],
        explanation="The last column is a percentage, and the code counted it as a third group of "
        "people. No error can warn you of that in plain pandas, so always check the total.",
    ),
    Exercise(
        "own.sentence",
        Choice("abcd"),
        reference="d",
        mistakes={
            Mistake(
                "wide_interval_as_zero",
                "Not found taken for not there",
                "The interval contains 0, but it contains 3 seconds too.",
            ): "a",
            Mistake(
                "estimate_without_interval",
                "The estimate without its uncertainty",
                "Compare the whole interval with the threshold, not only its centre.",
            ): "b",
            Mistake(
                "one_person_as_everyone",
                "One person taken for everyone",
                "The interval is uncertainty about her own effect. Nobody else was measured.",
            ): "c",
        },
        hints=[
            "Draw the interval on a line, and mark −1 and 1 on it.",
            "Does it lie inside those marks, outside them, or across them?",
        ],
        explanation="An interval inside the thresholds says that the effect is negligible, and one "
        "beyond them that it matters. One that spans them says that more data are needed, and that "
        "is a result worth reporting too.",
    ),
    Exercise(
        "teeth.case",
        SampledProbability(),
        data=datasets.tooth_growth,
        reference=lambda rows: juice_contrast(rows).probability(3),
        mistakes={
            Mistake(
                "typing_error_left_in",
                "An impossible value left in",
                "The steps are right, but the file is not. Plot every value before you fit.",
            ): lambda _: juice_contrast(mistyped_teeth()).probability(3),
            m.THRESHOLD_IGNORED: lambda rows: juice_contrast(rows).probability(0),
        },
        hints=[
            "Read the file with `report=True`, and plot every value.",
            "One value has lost its decimal point. Mend it, then take a difference of differences.",
        ],
        explanation="The 215 is 21.5. Left in, it raises one mean and inflates the SD of every "
        "cell. With data of your own, confirm such a correction against the original record.",
    ),
]

# Notebooks of the first release still ask these.
RETIRED = [
    Exercise(
        "ruler.means",
        Cells(decimals=2),
        data=ruler_cells,
        reference=lambda cells: cells.mean,
        mistakes={
            SUMS_FOR_MEANS: lambda cells: cells.mean * cells.n,
            Mistake(
                "counts_for_means",
                "Counts for means",
                "These say how many measurements each cell has. Average the column cm.",
            ): lambda cells: cells.n,
            Mistake(
                "hands_swapped",
                "The rows in the other order",
                "The values are right, but the writing hand comes first. pandas may have sorted"
                " the labels.",
            ): lambda cells: cells.mean.values[::-1],
        },
        hints=[
            'The measurement is the column `"cm"`, and the factors are `"hand"` and `"attention"`.',
            "`models.cell_summary` has the table in its `.mean`. `ruler.pivot_table` works too.",
        ],
        explanation="Chatting lengthens the fall for both hands, but by more for the other hand. "
        "Check one mean against the file by hand: it is the quickest test that it was "
        "read rightly.",
    ),
    Exercise(
        "ruler.interaction",
        SampledProbability(),
        data=lambda: models.ExactPosterior(ruler_cells()),
        reference=lambda post: post.contrast(CROSS).probability(2),
        mistakes={
            m.THRESHOLD_IGNORED: lambda post: post.contrast(CROSS).probability(0),
            m.EFFECT_FOR_DIFFERENCE: lambda post: post.contrast(CROSS / 4).probability(2),
            Mistake(
                "hands_subtracted_backwards",
                "The hands the wrong way round",
                "This asks whether chatting costs the writing hand more. Check what is "
                "subtracted from what.",
            ): lambda post: post.contrast(-CROSS).probability(2),
            Mistake(
                "half_of_contrast",
                "Only two of the four cells",
                "Two interaction effects make half of the difference of differences. Use all four.",
            ): lambda post: post.contrast(CROSS / 2).probability(2),
            Mistake(
                "one_difference_only",
                "One difference only",
                "This is the cost of chatting for one hand. Subtract its cost for the "
                "writing hand.",
            ): lambda post: post.contrast([[0, 0], [-1, 1]]).probability(2),
        },
        hints=[
            "For each hand, make the draws of chatting minus focused from `cell_means`.",
            "Subtract the writing hand's difference from the other hand's, and compare with 2.",
        ],
        explanation="The difference of differences is $4(ab)_{11}$, just as the log odds ratio "
        r"of a 2 × 2 table is $4\lambda^{AB}_{11}$. It is the form to report, since a reader can "
        "picture it in centimetres.",
    ),
    Exercise(
        "lunch.double",
        SampledProbability(),
        data=lunch_shares,
        reference=lambda p: Estimate.mean(odds_ratios(p) > 2),
        mistakes={
            m.THRESHOLD_IGNORED: lambda p: Estimate.mean(odds_ratios(p) > 1),
            m.INVERTED_ODDS_RATIO: lambda p: Estimate.mean(1 / odds_ratios(p) > 2),
            m.LOG_ODDS_RATIO: lambda p: Estimate.mean(np.log(odds_ratios(p)) > 2),
            m.RISK_RATIO: lambda p: Estimate.mean(
                p[:, 0, 0] / p[:, 0].sum(axis=1) > 2 * p[:, 1, 0] / p[:, 1].sum(axis=1)
            ),
        },
        hints=[
            "Read the file, and pass the table to `models.table_posterior`.",
            "Its `.odds_ratio()` gives the draws, first row over second. Compare them with 2.",
        ],
        explanation="An association is all but certain; that it more than doubles the odds is "
        "only likely. With counts as with measurements, the threshold asks the useful question.",
    ),
]

DRILLS = [measurements.interaction, counts.g2, counts.odds_ratio]
