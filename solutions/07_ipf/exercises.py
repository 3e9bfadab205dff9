"""Chapter 7: Iterative proportional fitting."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from checker import datasets, models
from checker.answers import Cells, Choice, Exercise, Function, Mistake, Number, Subset
from checker.exercises import mistakes as m
from checker.exercises import routes
from checker.exercises.drills import counts

HOMOGENEOUS = "[AB][AC][BC]"
CYCLE = (2, 1, 0)  # the axes that AB, AC and BC sum over
CANDIDATES = {
    "a": "[AB][CD]",
    "b": "[AB][AC][BC][D]",
    "c": "[AB][BC][CD]",
    "d": "[AB][AD][BC][CD]",
    "e": "[ABC][CD]",
}
ALL_PAIRS = "[AB][AC][AD][BC][BD][CD]"
INJURED = (0, 1, 0, 1)  # female, rural, unbelted, injured

NO_KEEPDIMS = Mistake(
    "no_keepdims",
    "Factors applied along the wrong axes",
    "A sum drops its axis, and NumPy then lines up the rest from the right. Pass "
    "`keepdims=True` to both sums.",
)
CELLS_MATCHED = Mistake(
    "cells_matched",
    "Cells matched in place of margins",
    "This is the observed table itself. A step compares sums of cells, never single cells.",
)
STOPPED_EARLY = Mistake(
    "stopped_early",
    "Not every margin is matched yet",
    "The margin matched last is right, but another is not. Take a step for each margin in every "
    "cycle, and run many more cycles.",
)


class Converged(Cells):
    """A table that IPF has finished. One that it has not is known by its margins."""

    def slips(self, given: np.ndarray, reference: Any) -> Iterator[Mistake]:
        yield from super().slips(given, reference)
        if given.shape == np.shape(reference):
            error = given - np.asarray(reference)
            gaps = [np.abs(error.sum(axis)).max() for axis in range(error.ndim)]
            # Cells rounded to one decimal can move a margin of four by 0.2.
            if min(gaps) <= 0.2 and max(gaps) > 2 * min(gaps) + 0.05:
                yield STOPPED_EARLY


def ship() -> models.Table:
    return datasets.titanic().margin("travel_class", "sex", "survived")


def tenants() -> np.ndarray:
    """Satisfaction by influence: first those with little contact, then those with much."""
    return datasets.housing().margin("contact", "satisfaction", "influence").values


def fitted_counts(table: models.Table, model: str = HOMOGENEOUS) -> models.Table:
    return models.loglinear(table, model).fitted


def after_cycles(table: models.Table, cycles: int) -> models.Table:
    return models.ipf_steps(table, HOMOGENEOUS, cycles)[-1].fitted


def factor(fitted: np.ndarray, observed: np.ndarray, axis: Any, keep: bool = True) -> np.ndarray:
    return observed.sum(axis, keepdims=keep) / fitted.sum(axis, keepdims=keep)


def steps(
    fitted: np.ndarray, observed: np.ndarray, axes: Sequence[Any], power: int = 1
) -> np.ndarray:
    for axis in axes:
        fitted = fitted * factor(fitted, observed, axis) ** power
    return fitted


def other_axes(axis: int) -> tuple[int, ...]:
    return tuple(other for other in range(3) if other != axis)


def unseen_tables() -> list[tuple[np.ndarray, np.ndarray]]:
    """Cubes, on which a missing `keepdims` gives a result to recognise and not an error."""
    stream = datasets.Stream("chapter 7", "unseen tables")
    small, start, large = (
        np.floor(2 + 30 * stream.uniform(size=side**3)).reshape(side, side, side)
        for side in (2, 3, 3)
    )
    with_zero = np.array([[[12, 0], [5, 9]], [[3, 8], [14, 6]]], dtype=float)
    return [(np.ones((2, 2, 2)), small), (small, with_zero), (start, large)]


def rake(start: np.ndarray, cycles: int = 100) -> np.ndarray:
    return steps(start, np.outer([700, 300], [800, 200]) / 1000, (1, 0) * cycles)


def lambda_bc(table: Any) -> float:
    return models.decompose(np.log(table))["BC"][0, 0]


def first_class_ratio(table: models.Table) -> float:
    return models.odds_ratio(table[0]).estimate


EXERCISES = [
    Exercise(
        "ipf.margins_kept",
        Subset("abcdef"),
        reference="acde",
        mistakes={
            Mistake(
                "only_the_brackets",
                "Only the brackets themselves",
                "These are kept, but so is everything that you can get by adding them up.",
            ): "ad",
            Mistake(
                "grand_total_forgotten",
                "One sum further",
                "All of these are kept. What do you get if you add up a kept margin completely?",
            ): "acd",
            Mistake(
                "lone_bracket_forgotten",
                "A bracket overlooked",
                "A bracket with one letter in it names a margin too.",
            ): "ace",
            Mistake(
                "margin_across_brackets",
                "A margin across two brackets",
                "A and C share no bracket. Their own totals are kept, but not how they combine.",
            ): "abcde",
            Mistake(
                "every_cell_kept",
                "That is the saturated model",
                "Only a bracket that holds every variable makes the fit reproduce each cell.",
            ): "abcdef",
        },
        hints=[
            "Begin with the margins that the two brackets name.",
            "If two tables have the same $AB$ margin, what else must they have in common?",
        ],
        explanation="The brackets fix the $AB$ margin and the totals of $C$. Adding those up "
        "fixes the totals of $A$, those of $B$ and the grand total. This is the hierarchy seen "
        "from the side of the data: keeping a margin keeps every margin below it.",
    ),
    Exercise(
        "ipf.mend_step",
        Cells(1),
        data=tenants,
        reference=lambda t: t[0] * factor(t[0], t[1], 1),
        mistakes={
            NO_KEEPDIMS: lambda t: t[0] * factor(t[0], t[1], 1, keep=False),
            replace(
                NO_KEEPDIMS,
                nudge="One of the two sums still lies flat. Both need `keepdims=True`.",
            ): lambda t: t[0] * t[1].sum(1, keepdims=True) / t[0].sum(1),
            m.FACTOR_UPSIDE_DOWN: lambda t: t[0] / factor(t[0], t[1], 1),
            Mistake(
                "columns_matched",
                "The columns matched",
                "Her axis was right: summing over `axis=1` leaves the row totals.",
            ): lambda t: t[0] * factor(t[0], t[1], 0),
        },
        hints=[
            "Run her code, and add up the rows of the result. Are they those of `sociable`?",
            "Her three factors are right. Does each multiply a row, or a column?",
        ],
        explanation="Without `keepdims=True`, the rows' factors multiply the columns, and a "
        "square table lets that pass with no error. After any step, check that the margin is the "
        "one you wanted.",
    ),
    Exercise(
        "ipf.match",
        Function(
            "fitted, observed, axis",
            lambda: [(*pair, axis) for pair in unseen_tables() for axis in CYCLE],
            Cells(3),
        ),
        reference=lambda f, n, axis: steps(f, n, [axis]),
        mistakes={
            m.FACTOR_UPSIDE_DOWN: lambda f, n, axis: steps(f, n, [axis], power=-1),
            NO_KEEPDIMS: lambda f, n, axis: f * factor(f, n, axis, keep=False),
            CELLS_MATCHED: lambda f, n, axis: n,
            Mistake(
                "axis_kept",
                "The axis kept, not summed over",
                "This sums over the other two axes. Sum over `axis` alone.",
            ): lambda f, n, axis: steps(f, n, [other_axes(axis)]),
            Mistake(
                "factor_returned",
                "The factors, not the table",
                "These are the right factors. Multiply `fitted` by them.",
            ): factor,
            Mistake(
                "axis_ignored",
                "Always the same axis",
                "This is right for `axis=2` alone. Pass the argument `axis` on to both sums.",
            ): lambda f, n, axis: steps(f, n, [2]),
            Mistake(
                "observed_rescaled",
                "The observed table rescaled",
                "The factors are right, but they should multiply `fitted`.",
            ): lambda f, n, axis: n * factor(f, n, axis),
        },
        hints=[
            "You need two margins, one of `observed` and one of `fitted`, summed in the same way.",
            "The observed one is `observed.sum(axis=axis, keepdims=True)`. Multiply by it, and "
            "divide by the other.",
        ],
        explanation="All the cells that add up to one entry of the margin are multiplied by the "
        "same factor, so their sum is too, and it lands exactly on the observed value. A cell "
        "whose observed count is 0 needs no special care, because only sums are used.",
    ),
    Exercise(
        "ipf.cycle",
        Function("fitted, observed", unseen_tables, Cells(3)),
        reference=lambda f, n: steps(f, n, CYCLE),
        mistakes={
            Mistake(
                "stale_margins",
                "Margins of the starting table",
                "All three factors come from the table that you started with. Sum the table "
                "afresh after every step.",
            ): lambda f, n: f * factor(f, n, 2) * factor(f, n, 1) * factor(f, n, 0),
            Mistake(
                "steps_not_chained",
                "Only the last step counts",
                "Either each step starts from the original table and not from the one before, or "
                "`keepdims=True` is missing, which has the same effect.",
            ): lambda f, n: steps(f, n, CYCLE[-1:]),
            Mistake(
                "first_step_only",
                "Only the first step is taken",
                "The function returns after matching AB. Is `return` inside the loop?",
            ): lambda f, n: steps(f, n, CYCLE[:1]),
            Mistake(
                "last_step_missing",
                "One step short",
                "AB and AC are matched, but not BC. A `range` stops before its end.",
            ): lambda f, n: steps(f, n, CYCLE[:2]),
            Mistake(
                "cycles_repeated",
                "More than one cycle",
                "This runs on until it converges. Here, take each of the three steps just once.",
            ): lambda f, n: steps(f, n, CYCLE * 50),
            Mistake(
                "steps_reversed",
                "The margins in reverse order",
                "This matches BC first. It would converge to the same fit, but the exercise asks "
                "for AB first, and the AB margin sums over C.",
            ): lambda f, n: steps(f, n, CYCLE[::-1]),
            Mistake(
                "restarted_from_ones",
                "Restarted from ones",
                "Start from `fitted`. Otherwise a second cycle would only repeat the first.",
            ): lambda f, n: steps(np.ones(n.shape), n, CYCLE),
            Mistake(
                "one_way_margins",
                "One-way margins matched",
                "This fits `[A][B][C]`. A two-way margin sums over just one axis.",
            ): lambda f, n: steps(f, n, [other_axes(axis) for axis in range(3)]),
            m.FACTOR_UPSIDE_DOWN: lambda f, n: steps(f, n, CYCLE, power=-1),
            CELLS_MATCHED: lambda f, n: n,
        },
        hints=[
            "A cycle is three steps. Which axis does each of $AB$, $AC$ and $BC$ sum over?",
            "Loop with `for axis in (2, 1, 0):`, and replace `fitted` by the result of each step.",
        ],
        explanation="Each step hands its table to the next. At the end only $BC$, the margin "
        "matched last, is sure to be right. The order of the steps changes the tables on the "
        "way, but not the one to which they converge.",
    ),
    Exercise(
        "ipf.titanic_fitted",
        Converged(1),
        data=ship,
        reference=fitted_counts,
        mistakes={
            m.ONE_IPF_CYCLE: lambda t: after_cycles(t, 1),
            STOPPED_EARLY: lambda t: after_cycles(t, 2),
            Mistake(
                "started_from_observed",
                "The observed table has come back",
                "It already has every margin, so no step can move it. Start from a table of ones.",
            ): lambda t: t,
            m.OTHER_MODEL: lambda t: fitted_counts(t, "[A][B][C]"),
        },
        hints=[
            "Start from `np.ones(aboard.shape)`, and feed each cycle's result into the next.",
            "Cycles are cheap, so run 100. If 200 give the same table, it has converged.",
        ],
        explanation="The fit has all three observed two-way margins, yet its cells are not the "
        "observed ones: it expects about 16 deaths among first-class women, and there were 4. "
        "What it misses is the three-way interaction. Chapter 9 measures that misfit.",
    ),
    Exercise(
        "ipf.head_start",
        Choice(),
        reference="c",
        mistakes={
            Mistake(
                "start_is_irrelevant",
                "The start is part of the model",
                "Being close is not enough. Work out the factor of his first step.",
            ): "a",
            Mistake(
                "interaction_wears_off",
                "An interaction does not wear off",
                "Each factor depends on two indices only, so no step can touch the three-way term.",
            ): "b",
            Mistake(
                "margins_conflict",
                "These margins do not conflict",
                "All three come from one table, so some table has them all. Which one?",
            ): "d",
        },
        hints=[
            "What are the current margins of his starting table?",
            "A step multiplies by observed margin ÷ current margin. What is that here?",
        ],
        explanation="Every factor is 1, so IPF stops at once with the saturated model's fit. The "
        "steps supply the margins, and the starting table supplies everything else. We start "
        "from ones because every interaction in that table is 0.",
    ),
    Exercise(
        "ipf.raking",
        Converged(1),
        data=lambda: datasets.breakfast().values,
        reference=rake,
        mistakes={
            m.ONE_IPF_CYCLE: lambda t: rake(t, cycles=1),
            Mistake(
                "sample_association_lost",
                "The sample's association is lost",
                "This table has an odds ratio of 1. Start from the sample, not from ones.",
            ): lambda t: rake(np.ones(t.shape)),
            Mistake(
                "rows_only",
                "Only the rows are matched",
                "Add up your columns. They have totals to reach as well.",
            ): lambda t: t * [[700], [300]] / t.sum(1, keepdims=True),
        },
        hints=[
            "Start from `sample`. Match the row totals, then the column totals, and repeat.",
            "Write the row totals as a column, `np.array([[700], [300]])`, so that each meets "
            "its own row.",
        ],
        explanation="The raked table has the school's totals, and its odds ratio is still the "
        "sample's 4, because multiplying a row or a column cancels out of an odds ratio. Main "
        "effects and interaction are separate things: here we replaced the first and kept the "
        "second.",
    ),
    Exercise(
        "ipf.done_in_one",
        Subset("abcde"),
        data=datasets.titanic,
        reference=lambda t: [
            letter
            for letter, model in CANDIDATES.items()
            if models.ipf_steps(t, model, 1)[-1].gap < 1e-6
        ],
        mistakes={
            Mistake(
                "unfinished_listed",
                "The unfinished models",
                "These are the ones that still have a gap. Give the others.",
            ): "bd",
            Mistake(
                "ring_finished",
                "A ring of four is not finished",
                "A triangle of brackets is not the only obstacle. Look at the gap for d again.",
            ): "acde",
            Mistake(
                "overlap_feared",
                "Brackets may overlap",
                "`[AC][BC]` took one cycle although its brackets share a letter. A gap such as "
                "1e-13 is only rounding.",
            ): "a",
        },
        hints=[
            "Loop over `candidates.items()`, and print each model's gap.",
            "A gap printed as `2e-13` is 0.0000000000002, which counts as 0.",
        ],
        explanation="The two that go on have brackets that close a ring: $AB$, $BC$, $AC$ in one, "
        "and $AB$, $BC$, $CD$, $AD$ in the other. The last step of a ring disturbs the margin "
        "that the first one set. Chapter 8 makes this into a rule about graphs.",
    ),
    Exercise(
        "ipf.titanic_lambda",
        Number(3),
        data=ship,
        **routes.adjusted(
            routes.via(lambda t: fitted_counts(t)[0], routes.interaction_lambda()),
            add={
                m.OBSERVED_FOR_FITTED: lambda_bc,
                m.ONE_IPF_CYCLE: lambda t: lambda_bc(after_cycles(t, 1)),
                m.ROUNDED_TOO_EARLY: lambda t: lambda_bc(fitted_counts(t).round()),
                m.LOWER_ORDER_LEFT_IN: lambda t: (
                    np.log(fitted_counts(t))[:, 0, 0].mean() - np.log(fitted_counts(t)).mean()
                ),
                m.LOG_OF_MEAN: lambda t: lambda_bc(t.values.mean(axis=0, keepdims=True)),
            },
            drop=[m.NO_LOG],
        ),
        hints=[
            'Start from the logarithms of `models.loglinear(ship, "[AB][AC][BC]").fitted`.',
            "Average them over class, which is axis 0. From the first cell of that 2 × 2 table "
            "subtract its row mean and its column mean, and add the grand mean.",
        ],
        explanation="The term is positive: within a class, there are more men who died than the "
        'main effects alone would give. The fit\'s `lambdas["BC"]` holds the same value. The '
        "observed counts would give 0.784, which belongs to the saturated model.",
    ),
    Exercise(
        "ipf.titanic_odds_ratio",
        Number(2),
        data=ship,
        also=[lambda t: np.exp(4 * round(lambda_bc(fitted_counts(t)), 3))],
        **routes.adjusted(
            routes.via(lambda t: fitted_counts(t)[0], routes.odds_ratio()),
            add={
                m.OBSERVED_FOR_FITTED: first_class_ratio,
                m.ONE_IPF_CYCLE: lambda t: first_class_ratio(after_cycles(t, 1)),
                m.ROUNDED_TOO_EARLY: lambda t: first_class_ratio(fitted_counts(t).round()),
                replace(
                    m.ROUNDED_TOO_EARLY,
                    nudge="One decimal in the fitted counts is too few for this ratio. Use them "
                    "unrounded.",
                ): lambda t: first_class_ratio(fitted_counts(t).round(1)),
                Mistake(
                    "lambda_not_quadrupled",
                    "λ taken for the log odds ratio",
                    "With effects that sum to zero, λ is only a quarter of the log odds ratio.",
                ): lambda t: np.exp(lambda_bc(fitted_counts(t))),
                m.MARGINAL_FOR_CONDITIONAL: lambda t: models.odds_ratio(t, "B", "C").estimate,
            },
        ),
        hints=[
            "`fitted[0]` is first class: men and women in its rows, died and survived in its "
            "columns.",
            "Divide the men's odds, died ÷ survived, by the women's. Do not round the counts.",
        ],
        explanation=r"Every class gives the same ratio, $e^{4\lambda^{BC}_{11}}$: that is what "
        "homogeneous association means. The observed ratio in first class is 67, so the model's "
        "single figure describes that class badly.",
    ),
    Exercise(
        "ipf.stopping_rule",
        Choice(),
        reference="b",
        mistakes={
            Mistake(
                "out_of_cycles",
                "Running out is not converging",
                "Look at what the function returns when the loop comes to its end.",
            ): "a",
            Mistake(
                "cells_compared",
                "The cells are never compared",
                "`fit` is given only the margins. The fitted cells may stay far from the observed "
                "ones.",
            ): "c",
            Mistake(
                "always_true",
                "A test that always passes",
                "Just after its step a margin is always right, so this would stop after one cycle.",
            ): "d",
        },
        hints=[
            "`found` comes from `cycle`, which collects what `scale` returns.",
            "Does `scale` compute `current` before or after it multiplies?",
        ],
        explanation="`scale` returns the margin as it found it. If a whole cycle finds nothing to "
        "mend, all the margins are right at once. Converging says that the model has been "
        "fitted, not that it fits well.",
    ),
    Exercise(
        "ipf.case",
        Number(1),
        data=datasets.seat_belts,
        reference=lambda t: fitted_counts(t, ALL_PAIRS)[INJURED],
        mistakes={
            m.ONE_IPF_CYCLE: lambda t: models.ipf_steps(t, ALL_PAIRS, 1)[-1].fitted[INJURED],
            m.OBSERVED_FOR_FITTED: lambda t: t[INJURED],
            Mistake(
                "three_way_margins",
                "Three-way margins matched",
                "With four variables, a two-way margin sums over two axes.",
            ): lambda t: fitted_counts(t, "[ABC][ABD][ACD][BCD]")[INJURED],
            m.OTHER_MODEL: lambda t: fitted_counts(t, "[A][B][C][D]")[INJURED],
        },
        hints=[
            "A cycle now has six steps. Over how many axes does each of them sum?",
            "`sum` takes several axes at once, as in `axis=(2, 3)`, so your `match` works as it "
            "is.",
        ],
        explanation="The pairs alone give 988.8, and the true count is 973. The same step fits "
        "any hierarchical model: only the list of margins changes.",
    ),
]

RETIRED = [
    Exercise(
        "ipf.step_by_hand",
        Cells(1),
        data=lambda: (np.array([[10, 30, 5], [30, 20, 15]]), np.array([60, 40, 50])),
        reference=lambda d: d[0] * d[1] / d[0].sum(0),
        mistakes={
            m.FACTOR_UPSIDE_DOWN: lambda d: d[0] * d[0].sum(0) / d[1],
            Mistake(
                "shortfall_added",
                "The shortfall shared out equally",
                "The totals are right, but adding changes the odds ratios. A step multiplies.",
            ): lambda d: d[0] + (d[1] - d[0].sum(0)) / 2,
            Mistake(
                "one_factor_for_all",
                "One factor for the whole table",
                "This matches only the grand total. Each column needs a factor of its own.",
            ): lambda d: d[0] * d[1].sum() / d[0].sum(),
        },
        hints=[
            "Add up each column as it stands, and compare that with its observed total.",
            "The first column adds up to 40 and should add up to 60. Multiply it by 60/40.",
        ],
        explanation="The three factors are 60/40, 40/50 and 50/20. Each column keeps its "
        "proportions and gets its observed total. The row totals have changed, though, and that "
        "is why IPF may have to go round again.",
    ),
]

DRILLS = [counts.ipf_step, counts.lambda_]
