"""Chapter 1: Two factors."""

from dataclasses import replace

import numpy as np

from checker import datasets, models
from checker.answers import Cells, Choice, Exercise, Function, Integer, Mistake, Number, Subset
from checker.answers.slips import TRANSPOSED
from checker.exercises import mistakes as m
from checker.exercises.drills import measurements
from checker.exercises.routes import Routes

WHOLEMEAL_COLD = (1, 0)
J, K = 5, 3
FREE_EFFECTS = (J - 1) + (K - 1) + (J - 1) * (K - 1)

# Software differs on which level is the baseline, and on whether the other factor is held at one.
DUMMY_FROM_LAST = replace(m.DUMMY_CODING, name="dummy_coding_last")
DUMMY_IN_FIRST_ROW = replace(m.DUMMY_CODING, name="dummy_coding_first_row")
GRAND_MEAN_LEFT_IN = Mistake(
    "averages_as_main_effects",
    "Averages for main effects",
    "These are the levels' averages. A main effect is how far each lies from the grand mean.",
)
ROWS_ACROSS = Mistake(
    "row_effects_across",
    "Row effects laid along the columns",
    "NumPy lays a flat array along a row. Stand the row effects up with `a[:, None]`.",
)
CONSTRAINTS_IGNORED = Mistake(
    "constraints_ignored",
    "The constraints ignored",
    "This counts every symbol. Effects that are fixed by the others are not free.",
)
MEASUREMENTS_COUNTED = Mistake(
    "measurements_counted",
    "Measurements counted",
    "More measurements in a cell tell us more about the parameters, but add none.",
)


def dough_cells() -> models.CellSummary:
    return models.cell_summary(datasets.dough_rises(), "rise", "flour", "water")


def teeth_cells() -> models.CellSummary:
    return models.cell_summary(datasets.tooth_growth(), "length", "supplement", "dose")


def survival() -> np.ndarray:
    return models.cell_summary(datasets.poisons(), "hours", "poison", "treatment").mean.values


def furthest_from_zero(values: np.ndarray) -> float:
    return values.flat[np.abs(values).argmax()]


def centred(values: np.ndarray) -> np.ndarray:
    return values - values.mean()


def pooled(cells: models.CellSummary, axis: int | None = None) -> np.ndarray:
    """The means of the measurements themselves, in which a large cell counts for more."""
    return np.asarray(np.average(cells.mean.values, axis, cells.n.values))


def tables_of_means() -> list[tuple[np.ndarray]]:
    tables = (
        [[12, 7], [6, 11], [9, 21]],
        [[4, 9, 2], [7, 1, 10], [13, 8, 18]],
        [[1.5, -2, 4, 0.25], [3, 6.5, -1, 8]],
    )
    return [(np.array(table, dtype=float),) for table in tables]


def less_row_means(means: np.ndarray) -> np.ndarray:
    return means - means.mean(axis=1, keepdims=True)


def completed(corner: np.ndarray, sign: int = -1) -> np.ndarray:
    rows = np.column_stack([corner, sign * corner.sum(axis=1)])
    return np.vstack([rows, sign * rows.sum(axis=0)])


def parameter_count(j: int, k: int, repeats: int) -> Routes:
    free = j * k - 1
    return Routes(
        reference=lambda: 1 + free + 1,
        mistakes={
            Mistake(
                "sigma_not_counted",
                "One parameter short",
                "Besides the free effects, the grand mean and the SD of the error are both "
                "unknown.",
            ): lambda: 1 + free,
            Mistake(
                "effects_only",
                "Only the effects counted",
                "Two parameters of the model are not effects.",
            ): lambda: free,
            CONSTRAINTS_IGNORED: lambda: 1 + j + k + j * k + 1,
            MEASUREMENTS_COUNTED: lambda: j * k * repeats + 1,
            replace(MEASUREMENTS_COUNTED, name="measurements_only"): lambda: j * k * repeats,
            replace(CONSTRAINTS_IGNORED, name="symbols_only"): lambda: 1 + j + k + j * k,
        },
    )


CELL_TOTALS = Mistake(
    "cell_totals",
    "Totals for means",
    "These are the sums of the cells. Each still has to be divided by its cell's size.",
)
UNWEIGHTED = Routes(
    reference=lambda cells: models.decompose(cells.mean)["A"],
    mistakes={
        m.WEIGHTED_EFFECTS: lambda cells: pooled(cells, 1) - pooled(cells),
        replace(m.WEIGHTED_EFFECTS, name="weighted_levels"): lambda c: centred(pooled(c, 1)),
        replace(m.WEIGHTED_EFFECTS, name="weighted_levels_only"): lambda c: (
            pooled(c, 1) - c.mean.mean()
        ),
        Mistake(
            "weighted_grand_mean",
            "A weighted grand mean",
            "The levels' averages are right, but the mean of all the rows favours large "
            "cells. Your effects should sum to zero.",
        ): lambda cells: cells.mean.mean(axis=1) - pooled(cells),
        GRAND_MEAN_LEFT_IN: lambda cells: cells.mean.mean(axis=1),
        m.DUMMY_CODING: lambda cells: cells.mean.mean(axis=1) - cells.mean[0].mean(),
    },
)

EXERCISES = [
    Exercise(
        "teeth.cell_means",
        Cells(2),
        data=teeth_cells,
        reference=lambda cells: cells.mean,
        mistakes={
            TRANSPOSED: lambda cells: cells.mean.values.T,
            CELL_TOTALS: lambda cells: cells.mean.values * cells.n.values,
            Mistake(
                "supplements_sorted",
                "The rows in the other order",
                "The values are right, but orange juice must be the first row.",
            ): lambda cells: cells.mean.values[::-1],
        },
        hints=[
            "A cell is one supplement at one dose, so group by both columns.",
            "Follow the cell for S1, and change the three column names. `unstack()` moves "
            "the second factor into the columns.",
        ],
        explanation="The juice is ahead by 5 or 6 at the two lower doses, and not at all at the "
        "highest. Keep that in mind when you meet the word *interaction*.",
    ),
    Exercise(
        "factors.cell_sd",
        Number(2),
        data=dough_cells,
        reference=lambda cells: cells.sd[WHOLEMEAL_COLD],
        mistakes={
            m.DIVISOR_N_MINUS_1: lambda c: (c.sd * np.sqrt(c.n / (c.n - 1)))[WHOLEMEAL_COLD],
            m.VARIANCE_FOR_SD: lambda cells: cells.sd[WHOLEMEAL_COLD] ** 2,
            Mistake(
                "neighbouring_cell",
                "Another cell's SD",
                "This belongs to a different cell. Python counts rows and columns from 0.",
            ): lambda cells: cells.sd[2, 1],
            Mistake(
                "sample_variance_for_sd",
                "A variance, with divisor n − 1",
                "Two things to mend: divide by the number of measurements, and take the square "
                "root.",
            ): lambda c: (c.sd**2 * c.n / (c.n - 1))[WHOLEMEAL_COLD],
            Mistake(
                "level_for_cell",
                "A whole level for one cell",
                "This mixes cold and warm water, so it includes the gap between two cells.",
            ): lambda c: np.sqrt(
                np.average(c.sd[1] ** 2 + (c.mean[1] - pooled(c, 1)[1]) ** 2, weights=c.n[1])
            ),
        },
        hints=[
            "Only four of the 30 rows belong to this cell. Pick them out, or group by both "
            "factors again.",
            "Use `.std(ddof=0)` where you used `.mean()`, and take the one cell from the result.",
        ],
        explanation="Square each distance from the cell's mean, average the squares and take the "
        "root. The divisor matters most in small cells: with four measurements, $n - 1$ makes "
        "the SD 15% larger.",
    ),
    Exercise(
        "factors.plots",
        Subset("abcd"),
        reference=["b", "d"],
        mistakes={
            Mistake(
                "crossing_only",
                "Only the lines that cross",
                "Lines need not cross to interact. It is enough that the gap between them changes.",
            ): ["d"],
            Mistake(
                "bend_as_interaction",
                "A bend taken for an interaction",
                "Lines that rise and fall together show a main effect. Look only at the gap.",
            ): ["a", "b", "d"],
            Mistake(
                "crossing_missed",
                "An interaction without main effects missed",
                "A gap that changes its sign has changed, even if it averages 0.",
            ): ["b"],
            Mistake(
                "parallel_chosen",
                "The parallel lines chosen",
                "Parallel lines are what main effects alone produce. Look for a gap that changes.",
            ): ["a", "c"],
            Mistake(
                "gap_as_interaction",
                "A gap taken for an interaction",
                "A gap that stays the same, however wide, is a main effect.",
            ): ["b", "c", "d"],
        },
        hints=[
            "In each plot, find B2 minus B1 at A1, at A2 and at A3.",
            "There is an interaction unless those three gaps are all the same.",
        ],
        explanation="In **a** the gap is always 2 and in **c** it is always 4: main effects only. "
        "In **b** it grows from 1 to 5, an interaction without a crossing. In **d** it runs from "
        "4 to −4, an interaction with no main effect at all.",
    ),
    Exercise(
        "factors.main_effects",
        Cells(2),
        data=lambda: np.array([[31, 36, 44], [28, 30, 35], [40, 39, 41]]),
        reference=lambda means: models.decompose(means)["B"].values,
        mistakes={
            GRAND_MEAN_LEFT_IN: lambda means: means.mean(axis=0),
            m.DUMMY_CODING: lambda means: means.mean(axis=0) - means[:, 0].mean(),
            DUMMY_FROM_LAST: lambda means: means.mean(axis=0) - means[:, -1].mean(),
            DUMMY_IN_FIRST_ROW: lambda means: means[0] - means[0, 0],
            Mistake(
                "rows_for_columns",
                "The effects of the rows",
                "These belong to the routes. To keep one number a column, average the rows away.",
            ): lambda means: centred(means.mean(axis=1)),
        },
        hints=[
            "Find the average of each column, and the average of the whole table.",
            "`minutes.mean(axis=0)` has one number a column. The effects must sum to zero.",
        ],
        explanation="The columns average 33, 35 and 40 minutes, and the grand mean is 36. So "
        "leaving at the third time costs 4 minutes more than the average journey, taking the "
        "three routes together.",
    ),
    Exercise(
        "factors.interaction",
        Function("means", tables_of_means, Cells(3)),
        reference=lambda means: models.decompose(means)["AB"].values,
        mistakes={
            m.LOWER_ORDER_LEFT_IN: centred,
            replace(m.LOWER_ORDER_LEFT_IN, name="column_effects_left_in"): less_row_means,
            replace(m.LOWER_ORDER_LEFT_IN, name="row_effects_left_in"): lambda t: t - t.mean(0),
            replace(m.LOWER_ORDER_LEFT_IN, name="grand_mean_left_in"): lambda t: (
                less_row_means(t) - t.mean(0) + 2 * t.mean()
            ),
            m.DUMMY_CODING: lambda t: t - t[:, :1] - t[0] + t[0, 0],
            Mistake(
                "grand_mean_out_twice",
                "The grand mean taken out twice",
                "A row's average and a column's average each contain the grand mean. It must "
                "come out only once.",
            ): lambda t: less_row_means(t) - t.mean(0),
            Mistake(
                "averages_for_effects",
                "Averages for effects",
                "Subtract the grand mean from the row and column averages before you use them as "
                "main effects.",
            ): lambda t: less_row_means(t) - t.mean(0) - t.mean(),
            Mistake(
                "additive_for_interaction",
                "The additive table",
                "This is what the main effects predict. The interaction is what they miss.",
            ): lambda t: t.mean(1, keepdims=True) + centred(t.mean(0)),
            Mistake(
                "product_of_effects",
                "The main effects multiplied",
                "(ab) is one name, not a times b. Find what the main effects leave over.",
            ): lambda t: np.outer(centred(t.mean(1)), centred(t.mean(0))),
            ROWS_ACROSS: lambda t: t - (t.mean() + centred(t.mean(1)) + centred(t.mean(0))),
            # The same slip in another order of subtraction, which raises another error.
            replace(ROWS_ACROSS, name="row_means_across"): lambda t: (
                t - t.mean(1) - centred(t.mean(0))
            ),
        },
        hints=[
            "Compute `mu`, `a` and `b` inside the function, from `means`.",
            "The additive table is `mu + a[:, None] + b`. Return what it misses.",
        ],
        explanation="Substituting the main effects gives a short cut: "
        r"$(ab)_{jk} = \mu_{jk} - \mu_{j\cdot} - \mu_{\cdot k} + \mu$. The grand mean is added "
        "back because the two averages have each taken it out. In chapter 5 this very function, "
        "given log counts, measures the association in a contingency table.",
    ),
    Exercise(
        "teeth.ruler",
        Choice("abcd"),
        reference="b",
        mistakes={
            Mistake(
                "grand_mean_held_fixed",
                "The grand mean held fixed",
                "Effects sum to zero, so by themselves they cannot raise one row and leave "
                "the other.",
            ): "a",
            Mistake(
                "shift_as_interaction",
                "A shift taken for an interaction",
                "The gap between the supplements grows by the same amount at every dose.",
            ): "c",
            Mistake(
                "averages_for_dose_effects",
                "The doses' averages for their effects",
                "Every dose's average does rise. Does its distance from the grand mean?",
            ): "d",
        },
        hints=[
            "One row of the table rises by 6. What happens to each row's average, each "
            "column's, and the whole table's?",
            "An effect is an average less the grand mean. Which of those differences change?",
        ],
        explanation="The grand mean rises by 3, and the supplements' effects move by +3 and −3: "
        "together, 6 and 0. That accounts for the whole error, so nothing is left for "
        "the doses or the interaction.",
    ),
    Exercise(
        "factors.small_main_effect",
        Choice("abcd"),
        reference="d",
        mistakes={
            Mistake(
                "average_as_everywhere",
                "An average taken for every case",
                "Compare the two states for reading aloud, and then for exercise.",
            ): "a",
            Mistake(
                "interaction_needs_main_effect",
                "The interaction tied to the main effect",
                "On the slider, the interaction could be large while the main effect was 0.",
            ): "b",
            Mistake(
                "effect_as_difference",
                "An effect taken for a difference",
                "An effect is a distance from the grand mean, and the two states lie on opposite "
                "sides of it.",
            ): "c",
        },
        hints=[
            "A main effect is an average over the levels of the other factor.",
            "Look at the last two rows of the interaction panel, and at their signs.",
        ],
        explanation="The four gaps are about 0.5, 0.4, 2.6 and −2.3 seconds. The large ones "
        "nearly cancel, leaving an average gap of 0.3, which is $b_1 - b_2$. Look at the "
        "interaction before you interpret a main effect.",
    ),
    Exercise(
        "factors.completed",
        Cells(2),
        data=lambda: np.array([[2, -5], [4, 1]]),
        reference=completed,
        mistakes={
            TRANSPOSED: lambda corner: completed(corner).T,
            m.DUMMY_CODING: lambda corner: completed(corner, sign=0),
            Mistake(
                "sums_not_negated",
                "Sums without the minus sign",
                "The last entry must cancel the others, so that the row or column sums to zero.",
            ): lambda corner: completed(corner, sign=1),
            Mistake(
                "corner_sign",
                "The corner has the wrong sign",
                "The last row and the last column must sum to zero too.",
            ): lambda corner: completed(corner) * [[1, 1, 1], [1, 1, 1], [1, 1, -1]],
        },
        hints=[
            "Every row sums to zero. That settles the ends of the first two rows.",
            "Every column sums to zero as well. That settles the whole of the last row.",
        ],
        explanation="The corner can be found from its row or from its column, and the two always "
        "agree: it is the sum of the four given effects. So only $(J - 1)(K - 1)$ interaction "
        "effects are free, the same count as the degrees of freedom of a χ² test.",
    ),
    Exercise(
        "poisons.parameters",
        Integer(),
        **parameter_count(3, 4, 4),
        hints=[
            "Read J and K off the figure, and go down the column *How many* in the table.",
            "As a check, count the cell means and add what describes the scatter round them.",
        ],
        explanation="With 3 poisons and 4 treatments there are 1 + 2 + 3 + 6 + 1 = 13: the 12 "
        "cell means, and the SD of the error. The number of animals plays no part.",
    ),
    Exercise(
        "rats.unweighted",
        Cells(2),
        data=lambda: models.cell_summary(
            datasets.foster_rats(), "grams", "litter", "foster_mother"
        ),
        **UNWEIGHTED,
        hints=[
            "Count the litters in each cell. Do all four genotypes have the same mix of "
            "foster mothers?",
            "Make the 4 × 4 table of cell means first. Average each of its rows, and "
            "subtract the average of those four numbers.",
        ],
        explanation="B's effect changes sign. Five of its litters had the mothers under whom rats "
        "gain most, and only two had those under whom they gain least. Pooling gave "
        "the litters credit for their mothers.",
    ),
    Exercise(
        "factors.case",
        Number(2),
        data=survival,
        reference=lambda t: furthest_from_zero(models.decompose(t)["AB"].values),
        mistakes={
            m.LOWER_ORDER_LEFT_IN: lambda t: furthest_from_zero(centred(t)),
            Mistake(
                "largest_positive",
                "Only the misses above 0",
                "A prediction can also be too high. Look for the miss that is furthest from 0.",
            ): lambda t: models.decompose(t)["AB"].values.max(),
        },
        hints=[
            "What is the name for a cell's mean less what the main effects predict?",
            "Take the table of cell means apart, and find the interaction effect furthest "
            "from 0. Keep its sign.",
        ],
        explanation="It is the third poison with the second treatment. That treatment adds hours "
        "against the other poisons, but this one kills so quickly that no treatment "
        "adds much. Four animals a cell make this only an estimate.",
    ),
]

RETIRED = [
    Exercise(
        "factors.cell_means",
        Cells(2),
        data=dough_cells,
        reference=lambda cells: cells.mean,
        mistakes={
            TRANSPOSED: lambda cells: cells.mean.values.T,
            CELL_TOTALS: lambda cells: cells.mean.values * cells.n.values,
            Mistake(
                "levels_sorted",
                "The flours in alphabetical order",
                "The values are right, but the rows must run white, wholemeal, rye.",
            ): lambda cells: cells.mean.values[[2, 0, 1]],
        },
        hints=[
            "A cell is one flour with one kind of water, so group by both columns.",
            'Follow the cell for S1, with `["flour", "water"]` as the groups and `"rise"` as the '
            "measurement. `unstack()` moves the second factor into the columns.",
        ],
        explanation="Grouping by both factors gives one mean a cell. Warm water helps every "
        "flour, but it adds about 18 mm for white and only about 11 mm for the other two. Keep "
        "that in mind when you meet the word *interaction*.",
    ),
    Exercise(
        "factors.touching",
        Number(1),
        data=lambda: {"a1": 4.0, "b1": 2.5},
        reference=lambda effects: effects["b1"],
        mistakes={
            Mistake(
                "one_line_moved",
                "Only one line moved",
                "This is the whole gap between the lines. The interaction moves both of them, in "
                "opposite directions.",
            ): lambda effects: 2 * effects["b1"],
            Mistake(
                "effect_as_gap",
                "An effect taken for the gap",
                "One line starts b₁ above the average and the other b₁ below it. How wide is the "
                "gap?",
            ): lambda effects: effects["b1"] / 2,
            Mistake(
                "axis_factor_used",
                "The factor along the axis",
                "The main effect of A lifts both lines alike, so it cannot bring them together.",
            ): lambda effects: effects["a1"],
        },
        hints=[
            "The effects sum to zero, so $b_2 = -b_1$, $(ab)_{21} = -(ab)_{11}$ and "
            "$(ab)_{22} = (ab)_{11}$.",
            r"Write out $\mu_{21} - \mu_{22}$ in terms of the effects. When is it 0?",
        ],
        explanation="The gap is $2(b_1 + (ab)_{11})$ at A1 and $2(b_1 - (ab)_{11})$ at A2, so the "
        "lines touch when the interaction equals $b_1$. With B along the axis they would not "
        "touch until it reached $a_1 = 4$. Whether lines cross can depend on how you draw them; "
        "whether they are parallel cannot.",
    ),
    Exercise(
        "factors.parameters",
        Integer(),
        **parameter_count(J, K, 4),
        hints=[
            "Go down the column *How many* in the table, with $J = 5$ and $K = 3$.",
            "As a check, count the cell means and add what describes the scatter round them.",
        ],
        explanation=r"$1 + 4 + 2 + 8 + 1 = 16$, or 15 cell means and $\sigma_e$. The number of "
        "measurements plays no part.",
    ),
    Exercise(
        "factors.generated",
        Integer(),
        reference=lambda: J + K + J * K - FREE_EFFECTS,
        mistakes={
            Mistake(
                "generated_interactions_only",
                "Only the interaction counted",
                "The last main effect of each factor is generated too.",
            ): lambda: J + K - 1,
            Mistake(
                "all_effects_counted",
                "Every effect counted",
                "Some of these effects are parameters. Count only those that the others fix.",
            ): lambda: J + K + J * K,
            Mistake(
                "corner_counted_twice",
                "The corner counted twice",
                "The last row and the last column of the interaction share a cell.",
            ): lambda: 2 + J + K,
            Mistake(
                "one_generated_a_term",
                "One for each set of effects",
                "The interaction sums to zero in every row and every column, not just overall.",
            ): lambda: len(["a", "b", "ab"]),
            Mistake(
                "free_for_generated",
                "The free effects",
                "These are the effects that are parameters. The question asks for the others.",
            ): lambda: FREE_EFFECTS,
        },
        hints=[
            "How many effects are there in all, and how many of them are free?",
            "Or count directly: the last $a$, the last $b$, and the last row and column of $(ab)$.",
        ],
        explanation="There are $5 + 3 + 15 = 23$ effects, of which $4 + 2 + 8 = 14$ are free. The "
        "other 9 are $a_5$, $b_3$ and the seven cells in the last row or column. Which level "
        "comes last is arbitrary, so a generated effect is as real as any other.",
    ),
    Exercise(
        "factors.unweighted",
        Cells(2),
        data=dough_cells,
        **UNWEIGHTED,
        hints=[
            "Make the 3 × 2 table of cell means first, and then forget the 30 rows.",
            "Average each row of that table, and subtract the average of its six cells. Beware: "
            "`.mean()` on a DataFrame gives one mean a column, not one for the whole table.",
        ],
        explanation="White flour is 7.3 mm above the grand mean. Pooling its balls would give "
        "only 4.0, because most of them had cold water while most of the rye had warm. The "
        "unweighted effect compares the flours on equal terms.",
    ),
]

DRILLS = [measurements.main_effect, measurements.interaction]
