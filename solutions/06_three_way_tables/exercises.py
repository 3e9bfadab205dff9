"""Chapter 6: Three-way tables."""

from dataclasses import replace
from typing import Any

import numpy as np

from checker import datasets, models
from checker.answers import (
    Brackets,
    Cells,
    Choice,
    Exercise,
    Groups,
    Integer,
    Mistake,
    Number,
    Subset,
)
from checker.answers.slips import TRANSPOSED
from checker.exercises import mistakes as m
from checker.exercises import routes
from checker.exercises.by_pencil import rounded_g2, rounding_mistakes
from checker.exercises.drills import counts

CONDITIONAL, HOMOGENEOUS = "[AC][BC]", "[AB][AC][BC]"
STRATUM_G2 = routes.g2("[A][B]", yates=True)

ONE_STRATUM_ONLY = Mistake(
    "one_stratum_only",
    "One stratum only",
    "The model covers every level of the third variable, and each level adds its part.",
)
OTHER_VARIABLE_FIXED = Mistake(
    "other_variable_fixed",
    "Another variable held fixed",
    "The variable that is held fixed is the one that appears in both brackets.",
)
AGE_TIED_TO_ONE = Mistake(
    "age_tied_to_one",
    "Age tied to only one of the two",
    "This says that reading glasses have nothing to do with age.",
)

MANTEL_HAENSZEL = Mistake(
    "mantel_haenszel",
    "Mantel and Haenszel's estimate",
    "That is another estimate of a common ratio. Here, take the one that the model fits.",
)
ONE_OBSERVED_STRATUM = replace(
    m.OBSERVED_FOR_FITTED,
    nudge="This is one stratum's observed ratio. Fit a model that gives every stratum the same "
    "one.",
)


def _common_ratio() -> routes.Routes:
    """The odds ratio of A and B that homogeneous association gives every level of C."""

    def right(table: Any) -> float:
        return _ratio(_fitted(table, HOMOGENEOUS)[:, :, 0])

    return routes.Routes(
        reference=right,
        mistakes={
            m.MARGINAL_FOR_CONDITIONAL: _ratio,
            m.INVERTED_ODDS_RATIO: lambda t: 1 / right(t),
            m.LOG_ODDS_RATIO: lambda t: np.log(right(t)),
            ONE_OBSERVED_STRATUM: lambda t: _ratio(t[:, :, 0]),
            MANTEL_HAENSZEL: lambda t: models.mantel_haenszel(t, "A", "B", given="C").estimate,
        },
    )


def _ratio(table: Any) -> float:
    return models.odds_ratio(table).estimate


def _fitted(table: Any, model: str = CONDITIONAL) -> models.Table:
    return models.loglinear(table, model).fitted


def _lambda_ab(table: Any, model: str = HOMOGENEOUS) -> float:
    return models.loglinear(table, model).lambdas["AB"][0, 0]


def _g2(model: str) -> routes.Rule:
    return routes.g2(model)["reference"]


def _marginal_g2(table: Any) -> float:
    return STRATUM_G2["reference"](table.sum(axis=2))


def _summed_over_strata(mistake: Mistake) -> routes.Rule:
    rule = STRATUM_G2["mistakes"][mistake]
    return lambda table: sum(map(rule, np.moveaxis(np.asarray(table), 2, 0)))


def _without_first_department(table: Any) -> np.ndarray:
    return table[:, :, 1:]


EXERCISES = [
    Exercise(
        "threeway.marginal",
        Number(2),
        data=datasets.foot_kanji,
        **routes.adjusted(
            routes.via(lambda t: t.margin("A", "B"), routes.odds_ratio()),
            add={
                m.CONDITIONAL_FOR_MARGINAL: lambda t: _ratio(t[:, :, 0]),
                replace(
                    m.CONDITIONAL_FOR_MARGINAL,
                    nudge="This is the upper grade alone. Add the two grades together first.",
                ): lambda t: _ratio(t[:, :, 1]),
                Mistake(
                    "summed_over_wrong_axis",
                    "Summed over the wrong axis",
                    "This adds up over foot size or over the score. Python counts the axes from "
                    "0, and grade is the last of the three.",
                ): lambda t: _ratio(t.sum(axis=0)),
                Mistake(
                    "ratios_averaged",
                    "The two grades' ratios averaged",
                    "Add up the counts of the two grades first, and then take one odds ratio.",
                ): lambda t: (_ratio(t[:, :, 0]) + _ratio(t[:, :, 1])) / 2,
            },
        ),
        hints=[
            "First make one 2 × 2 table of foot size by score, with both grades in it.",
            "`pupils.sum(axis=2)` adds up over the grades. Then go on as in chapter 5.",
        ],
        explanation="The marginal table is 123, 57 over 97, 123, and its odds ratio is 2.74. "
        "Pupils with large feet really do score higher. The question is why.",
    ),
    Exercise(
        "threeway.large_stones",
        Number(2),
        data=datasets.kidney_stones,
        **routes.adjusted(
            routes.via(lambda t: t[:, :, 1], routes.odds_ratio()),
            add={
                m.MARGINAL_FOR_CONDITIONAL: _ratio,
                Mistake(
                    "small_stones",
                    "The other stratum",
                    "This is the first stratum. The large stones are the second, at index 1.",
                ): lambda t: _ratio(t[:, :, 0]),
                Mistake(
                    "operation_held_fixed",
                    "A slice along the wrong axis",
                    "The first index picks an operation and the second an outcome. The size is "
                    "the third.",
                ): lambda t: _ratio(t[1]),
            },
        ),
        hints=[
            "Only four of the eight counts matter.",
            "The large stones' table is `stones[:, :, 1]`.",
        ],
        explanation="192 × 25 / (71 × 55) = 1.23, a little in favour of open surgery. Now try "
        "the marginal table: its ratio is on the other side of 1. We shall come back to that.",
    ),
    Exercise(
        "threeway.hierarchy",
        Groups("ABCD"),
        reference=lambda: models.Model("[ABD][BC]").edges,
        mistakes={
            Mistake(
                "bracket_not_unpacked",
                "The long bracket not unpacked",
                "A three-variable term brings with it every pair of its letters.",
            ): ["BC"],
            Mistake(
                "brackets_for_pairs",
                "The brackets themselves",
                "These are the highest terms. List the terms of two letters that they imply.",
            ): ["ABD", "BC"],
            Mistake(
                "neighbouring_letters_only",
                "Neighbouring letters only",
                "Order within a bracket means nothing. Its first and last letters are a pair too.",
            ): ["AB", "BD", "BC"],
            Mistake(
                "short_bracket_forgotten",
                "The short bracket forgotten",
                "A bracket of two letters is itself a two-variable term.",
            ): ["AB", "AD", "BD"],
            Mistake(
                "pairs_across_brackets",
                "Pairs across brackets",
                "Two letters make a term only if they stand in the same bracket.",
            ): ["AB", "AC", "AD", "BC", "BD", "CD"],
        },
        hints=[
            "Take one bracket at a time.",
            "There are three ways to choose two letters from a bracket of three.",
        ],
        explanation="$[ABD]$ brings $AB$, $AD$ and $BD$, and $[BC]$ is a pair already. $C$ shares "
        "no bracket with $A$ or $D$, so it is tied to them only through $B$.",
    ),
    Exercise(
        "threeway.brackets",
        Brackets("ABC"),
        reference="[AB][AC]",
        mistakes={
            OTHER_VARIABLE_FIXED: CONDITIONAL,
            replace(
                OTHER_VARIABLE_FIXED,
                nudge="This holds hair fixed. The question compares people of one age group.",
            ): "[AB][BC]",
            Mistake(
                "bracket_as_independence",
                "A bracket read as independence",
                "Letters that share a bracket are allowed to be associated.",
            ): "[A][BC]",
            Mistake(
                "direct_association_kept",
                "A direct association kept",
                "This lets hair and glasses be associated even within an age group.",
            ): HOMOGENEOUS,
            Mistake(
                "age_left_unrelated",
                "Age left unrelated",
                "This says that older people are no more likely to have either.",
            ): "[A][B][C]",
            Mistake(
                "nothing_ruled_out",
                "Nothing ruled out",
                "The saturated model allows every association. The survey says that one is absent.",
            ): "[ABC]",
            AGE_TIED_TO_ONE: "[AB][C]",
            replace(
                AGE_TIED_TO_ONE, nudge="This says that grey hair has nothing to do with age."
            ): "[AC][B]",
        },
        hints=[
            "Which of the three pairs are directly associated?",
            "Give each such pair a bracket. The pair that is independent must not share one.",
        ],
        explanation="Age is tied to hair and to glasses, but those two share no bracket. This is "
        "conditional independence of $B$ and $C$ given $A$.",
    ),
    Exercise(
        "threeway.tenants_df",
        Integer(),
        data=lambda: datasets.housing().margin("satisfaction", "influence", "home_type").shape,
        **routes.adjusted(
            routes.degrees_of_freedom(CONDITIONAL),
            add={
                replace(
                    OTHER_VARIABLE_FIXED,
                    nudge="The kind of home is held fixed, so it plays the part of C.",
                ): models.Model("[AB][AC]").df,
                ONE_STRATUM_ONLY: lambda shape: models.Model("[A][B]").df(shape[:2]),
                m.OTHER_MODEL: models.Model(HOMOGENEOUS).df,
            },
        ),
        hints=[
            "Which two variables are independent in this model, and which is held fixed?",
            "There is one test of independence for each level of the variable held fixed.",
        ],
        explanation="Each of the 4 kinds of home holds a 3 × 3 table with 2 × 2 = 4 df, so there "
        "are 16. By counting: 36 cells less 1 + 2 + 2 + 3 + 6 + 6 = 20 parameters.",
    ),
    Exercise(
        "threeway.fitted",
        Cells(1),
        data=datasets.foot_kanji,
        reference=_fitted,
        mistakes={
            replace(
                TRANSPOSED,
                title="The axes in another order",
                nudge="The values are right, but grade is on the first axis. Make it the last: "
                "`np.stack([lower, upper], axis=2)`.",
            ): lambda t: np.moveaxis(_fitted(t).values, 2, 0),
            Mistake(
                "whole_total_for_stratum",
                "The whole table's total",
                "These add up to too few pupils. Divide by the total of each grade.",
            ): lambda t: _fitted(t) * t.sum(axis=(0, 1)) / t.sum(),
            m.MARGINAL_FOR_CONDITIONAL: lambda t: _fitted(t, "[A][B][C]"),
            m.OTHER_MODEL: lambda t: _fitted(t, "[AB][C]"),
            m.OBSERVED_FOR_FITTED: lambda t: t,
        },
        hints=[
            "Treat each grade as a two-way table of its own, with its own margins.",
            "You need the sums over axis 1, over axis 0 and over both, with `keepdims=True`.",
        ],
        explanation="In the lower grade, 40 pupils of 200 have large feet and 60 score high, so "
        "the first cell is 40 × 60 ÷ 200 = 12. Within each grade the two fitted rows are in "
        "proportion, so both fitted odds ratios are 1.",
    ),
    Exercise(
        "kanji.g2_conditional",
        Number(2),
        data=datasets.foot_kanji,
        also=[rounded_g2(CONDITIONAL, terms=2)],
        **routes.adjusted(
            routes.g2(CONDITIONAL),
            add={
                m.MARGINAL_FOR_CONDITIONAL: _marginal_g2,
                m.OTHER_MODEL: _g2(HOMOGENEOUS),
                m.YATES_FOR_G2: _summed_over_strata(m.YATES_FOR_G2),
                m.CONTINUITY_CORRECTION: _summed_over_strata(m.CONTINUITY_CORRECTION),
                ONE_STRATUM_ONLY: lambda t: STRATUM_G2["reference"](t[:, :, 0]),
                replace(
                    ONE_STRATUM_ONLY,
                    nudge="This is the upper grade's part. Add the lower grade's.",
                ): lambda t: STRATUM_G2["reference"](t[:, :, 1]),
                **rounding_mistakes(CONDITIONAL),
            },
        ),
        hints=[
            "Use the fitted counts of the last exercise, and sum over all eight cells.",
            r"The first of the eight terms is $15\log(15/12)$. Double the sum at the end.",
        ],
        explanation="$G^2 = 3.83$ on 2 df is below 5.99 (p = 0.148), so the model stands: within "
        "a grade, these data show no clear link between feet and kanji. The figure is also the "
        "sum of the two grades' own $G^2$ for independence.",
    ),
    Exercise(
        "threeway.lambda",
        Number(3),
        data=datasets.alcohol_cigarette_marijuana,
        reference=_lambda_ab,
        mistakes={
            m.OBSERVED_FOR_FITTED: lambda t: _lambda_ab(t, "[ABC]"),
            m.MARGINAL_FOR_CONDITIONAL: lambda t: _lambda_ab(t, "[AB][C]"),
            m.DUMMY_OR_LOG_ODDS_RATIO: lambda t: 4 * _lambda_ab(t),
            m.LOG10: lambda t: _lambda_ab(t) / np.log(10),
            m.LOG2: lambda t: _lambda_ab(t) / np.log(2),
            m.LOWER_ORDER_LEFT_IN: lambda t: np.log(_fitted(t, HOMOGENEOUS)[0, 0]).mean(),
            Mistake(
                "odds_ratio_for_lambda",
                "The odds ratio for λ",
                "This is the common odds ratio. Hand in the λ that stands for it.",
            ): lambda t: np.exp(4 * _lambda_ab(t)),
        },
        hints=[
            "The model has a bracket for each pair, and none for all three.",
            'A fit\'s `lambdas["AB"]` is a 2 × 2 table. You want its first cell.',
        ],
        explanation=r"$\hat\lambda^{AB}_{11} = 0.514$, so the odds ratio is about 7.8, among "
        "those who have used marijuana and among those who have not. The marginal ratio is "
        "17.7: marijuana accounts for part of the association, but far from all. The model "
        "fits well, with $G^2 = 0.37$ on 1 df.",
    ),
    Exercise(
        "threeway.same_mix",
        Choice("abcd"),
        reference="c",
        mistakes={
            replace(
                m.MARGINAL_FOR_CONDITIONAL,
                nudge="That lead was won on easier stones. More patients do not make the mix fair.",
            ): "a",
            Mistake(
                "common_for_better",
                "The usual operation taken for the better one",
                "Keyhole surgery was the usual choice for small stones. Was its rate higher there?",
            ): "b",
            Mistake(
                "same_weights_same_average",
                "Equal weights taken for equal averages",
                "The weights are now the same, but the rates that they average still differ.",
            ): "d",
        },
        hints=[
            "Work out both overall rates when half of the stones are large.",
            "Is there a size of stone on which keyhole surgery has the higher rate?",
        ],
        explanation="With the same weights, two higher rates make a higher average. A reversal "
        "needs different mixes, which is why trials assign treatments at random. These "
        "operations were not, so the patients may differ in other ways too.",
    ),
    Exercise(
        "threeway.collapsed",
        Number(1),
        data=lambda: datasets.alcohol_cigarette_marijuana().values.swapaxes(1, 2),
        **_common_ratio(),
        hints=[
            "The analyst adds up over cigarettes. Are they tied to alcohol, to marijuana, or to "
            "both?",
            "Fit the model to the whole table, and ask the fit for its `odds_ratio`.",
        ],
        explanation="The common ratio is 19.8, and the collapsed table's is 61.9. That the "
        "strata agree with each other does not make them agree with their sum: cigarettes are "
        "tied to both of the others.",
    ),
    Exercise(
        "threeway.roles",
        Subset("abcd"),
        reference="bd",
        mistakes={
            Mistake(
                "common_causes_listed",
                "The common causes",
                "These influence both the aspirin and the attacks, so they should be held fixed.",
            ): "ac",
            Mistake(
                "collider_held",
                "A collider held fixed",
                "That is the mediator. Is there also a variable that both arrows point into?",
            ): "b",
            Mistake(
                "mediator_held",
                "A mediator held fixed",
                "That is the collider. Is there also a variable through which aspirin works?",
            ): "d",
        },
        hints=[
            "For each variable, draw its two arrows: one with aspirin and one with attacks.",
            "Which of the variables can aspirin itself change?",
        ],
        explanation="Age and earlier diabetes are common causes. Clotting is a mediator, and the "
        "stay in hospital a collider. All four are associated with both aspirin and attacks, so "
        "no test on the table could sort them for you.",
    ),
    Exercise(
        "threeway.berkeley",
        Number(3),
        data=datasets.ucb_admissions,
        **routes.adjusted(
            routes.via(_without_first_department, routes.g2(CONDITIONAL)),
            add={
                Mistake(
                    "department_left_in",
                    "All six departments",
                    "Department A is still in. It is the first level of the last axis.",
                ): _g2(CONDITIONAL),
                Mistake(
                    "last_department_left_out",
                    "Another department left out",
                    "This leaves out F. Department A is the first level of the last axis.",
                ): lambda t: _g2(CONDITIONAL)(t[:, :, :-1]),
                m.MARGINAL_FOR_CONDITIONAL: lambda t: _marginal_g2(_without_first_department(t)),
                m.OTHER_MODEL: lambda t: _g2(HOMOGENEOUS)(_without_first_department(t)),
            },
        ),
        hints=[
            "Slice the table along its third axis. The helper accepts the plain array.",
            "`berkeley[:, :, 1:]` holds departments B to F. Decision and gender must not share "
            "a bracket.",
        ],
        explanation="$G^2$ falls from 21.7 on 6 df to 2.68 on 5 df (p = 0.75), so department A "
        "held nearly all the misfit. We chose to drop it after seeing the data, and a report "
        "should say so.",
    ),
    Exercise(
        "threeway.report",
        Choice("abcd"),
        reference="b",
        mistakes={
            replace(
                m.MARGINAL_FOR_CONDITIONAL,
                nudge="The overall ratio mixes how departments chose with where people applied. "
                "More applicants make it more precise, but do not separate the two.",
            ): "a",
            Mistake(
                "homogeneity_assumed",
                "One common odds ratio assumed",
                "That is homogeneous association. Did that model fit the six departments?",
            ): "c",
            Mistake(
                "fit_as_proof",
                "More than the table can show",
                "The table is silent on why women and men applied where they did, and on how "
                "well qualified they were. Nor is every department's ratio near 1.",
            ): "d",
        },
        hints=[
            "Check each statement against the forest plot and the two rejected models.",
            "A good summary explains the overall ratio, and also why $[AC][BC]$ failed.",
        ],
        explanation="The overall gap comes from where people applied. Five departments are "
        "consistent with independence, and in department A women's odds were nearly three times "
        "men's. Why the applications differed is a question for other data.",
    ),
    Exercise(
        "threeway.case",
        Number(2),
        data=lambda: datasets.death_penalty().values[::-1],
        **_common_ratio(),
        hints=[
            "Which model holds the victims' race fixed, and still has just one odds ratio?",
            "Look at the table to see whose row comes first, and so whose odds are on top.",
        ],
        explanation="Homogeneous association fits (G² = 0.38 on 1 df), and its ratio is 2.38, "
        "with a 95% interval of 1.16 to 4.89. The marginal ratio, 0.69, points the other way: "
        "white defendants mostly had white victims, and those cases drew far more death "
        "sentences.",
    ),
]

RETIRED = [
    Exercise(
        "threeway.conditional",
        Number(2),
        data=datasets.foot_kanji,
        **routes.adjusted(
            routes.via(lambda t: t[:, :, 1], routes.odds_ratio()),
            add={
                m.MARGINAL_FOR_CONDITIONAL: _ratio,
                Mistake(
                    "lower_grade",
                    "The lower grade",
                    "This is the first stratum. The upper grade is the second, at index 1.",
                ): lambda t: _ratio(t[:, :, 0]),
                Mistake(
                    "foot_held_fixed",
                    "A slice along the wrong axis",
                    "The first index picks a foot size and the second a score. The grade is the "
                    "third.",
                ): lambda t: _ratio(t[1]),
            },
        ),
        hints=[
            "Only four of the eight counts matter.",
            "The upper grade's table is `pupils[:, :, 1]`.",
        ],
        explanation=r"$108 \times 8 / (32 \times 52) = 0.52$. Within the upper grade, the "
        "advantage of large feet has gone. The ratio is even below 1, though with only 8 pupils "
        "in one cell it is very uncertain.",
    ),
    Exercise(
        "kanji.df_conditional",
        Integer(),
        data=lambda: datasets.foot_kanji().shape,
        **routes.adjusted(
            routes.degrees_of_freedom(CONDITIONAL),
            add={
                ONE_STRATUM_ONLY: lambda shape: models.Model("[A][B]").df(shape[:2]),
                m.OTHER_MODEL: models.Model("[A][B][C]").df,
            },
        ),
        hints=[
            "In a 2 × 2 × 2 table, every term costs exactly one parameter.",
            "Count the constant, the main effects and the two-way terms, and subtract from the "
            "number of cells.",
        ],
        explanation="The constant, $A$, $B$, $C$, $AC$ and $BC$ use 6 of the 8 cells, which leaves "
        "2. Or: each grade is a 2 × 2 test of independence, with 1 df. On this table the five "
        "kinds of model have 4, 3, 2, 1 and 0 df.",
    ),
    Exercise(
        "threeway.df",
        Integer(),
        data=lambda: (3, 4, 6),
        **routes.adjusted(
            routes.degrees_of_freedom("[AB][AC]"),
            add={
                OTHER_VARIABLE_FIXED: models.Model(CONDITIONAL).df,
                replace(
                    OTHER_VARIABLE_FIXED,
                    nudge="This holds B fixed. Which letter is in both brackets?",
                ): models.Model("[AB][BC]").df,
                ONE_STRATUM_ONLY: lambda shape: models.Model("[A][B]").df(shape[1:]),
                m.OTHER_MODEL: models.Model(HOMOGENEOUS).df,
            },
        ),
        hints=[
            "Which two variables are independent in this model, and which is held fixed?",
            "There is one test of independence for each level of the variable held fixed.",
        ],
        explanation="Each of the 3 levels of $A$ holds a 4 × 6 table with 3 × 5 = 15 df, so there "
        "are 45. By counting: 72 cells less 1 + 2 + 3 + 5 + 6 + 10 = 27 parameters.",
    ),
]

DRILLS = [counts.df, counts.closed_form, counts.odds_ratio]
