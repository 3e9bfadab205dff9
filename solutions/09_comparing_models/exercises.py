"""Chapter 9: Comparing models."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from checker import datasets, models
from checker.answers import (
    Brackets,
    Choice,
    Exercise,
    Function,
    Mistake,
    Number,
    Probability,
    SampledProbability,
    Subset,
)
from checker.exercises import mistakes as m
from checker.exercises import routes
from checker.exercises.drills import counts
from checker.models import Model
from checker.models.hierarchy import hierarchical_models
from checker.models.tables.goodness import chi2_tail, n_log_ratio

CONDITIONAL, HOMOGENEOUS = "[AC][BC]", "[AB][AC][BC]"
PAIRS = {
    "a": ("[A][B][C]", CONDITIONAL),
    "b": ("[AB][C]", CONDITIONAL),
    "c": ("[AB][AC]", CONDITIONAL),
    "d": ("[AB][C]", "[AB][BC]"),
    "e": (HOMOGENEOUS, "[ABC]"),
}
STUDY_SHAPE, STUDY_G2 = (3, 3, 2), 13.1
CELL = (2, 0, 1)  # third class, male, survived

CHI_SQUARE_P = Mistake(
    "chi_square_approximation",
    "The χ² approximation",
    "This compares G² with the χ² curve, which these counts are too small for.",
)
PEARSON_P = Mistake(
    "pearson_approximation",
    "Pearson's χ² test",
    "This compares X² with the χ² curve. That too is an approximation for large counts.",
)


class SmallDifference(Number):
    """Asked for to two decimals, though it takes a third to tell the mistakes apart."""

    def matches(self, given: float, target: Any) -> bool:
        return super().matches(given, target) or given == round(float(target), 2)


def unseen_fits() -> list[tuple[np.ndarray, np.ndarray]]:
    tables = [
        ([[31, 9], [14, 22]], "[A][B]"),
        ([[[18, 7], [6, 15], [9, 4]], [[5, 12], [21, 8], [3, 17]]], CONDITIONAL),
        ([[7, 0, 5], [3, 9, 6]], "[A][B]"),
    ]
    return [(np.array(n), np.array(models.loglinear(n, model).fitted)) for n, model in tables]


def unguarded(rule: Callable[..., float]) -> Callable[..., float]:
    """The rule as NumPy computes it when nothing is done about 0 log 0."""
    return lambda n, fitted: rule(n, fitted) if n.all() else np.nan


def on_both_fits(table: models.Table, statistic: Callable[..., float]) -> float:
    """How far a statistic of observed and fitted counts falls when λ^AB is added."""
    smaller, larger = (
        statistic(table, models.loglinear(table, model).fitted)
        for model in (CONDITIONAL, HOMOGENEOUS)
    )
    return smaller - larger


def simplest_that_fits(table: models.Table) -> str:
    ranked = models.rank_models(table)
    return ranked[ranked["p"] > 0.05]["df"].idxmax()


def contenders(table: models.Table) -> pd.DataFrame:
    """The best and worst of the survey's 114 models, at a fraction of the cost of them all.

    Leaving out a needed edge adds more to G² than a penalty can give back.
    """
    needed = str(Model(routes.needed_edges(table)))
    best = [model for model in hierarchical_models(table.variables) if model.contains(needed)]
    return models.fit_table(table, [*best, "[A][B][C][D]"])


def gap(score: Callable[[models.LogLinearFit], float]) -> Callable[[models.Table], float]:
    return lambda t: score(models.loglinear(t, "[AB][C]")) - score(models.loglinear(t, CONDITIONAL))


def residual(kind: str) -> Callable[[models.Table], float]:
    return lambda t: models.loglinear(t, HOMOGENEOUS).residuals(kind)[CELL]


def in_cell(rule: Callable[[float, float], float]) -> Callable[[models.Table], float]:
    return lambda t: rule(t[CELL], models.loglinear(t, HOMOGENEOUS).fitted[CELL])


def bootstrap_limit(table: np.ndarray, ties: bool = True, refit: bool = True) -> float:
    """What the bootstrap of a 2 × 2 table estimates: a sum over every table of its size."""
    from scipy.special import gammaln

    fit, total = models.loglinear(table, "[A][B]"), table.sum()
    three = np.indices([total + 1] * 3).reshape(3, -1).T
    three = three[three.sum(1) <= total]
    n = np.column_stack([three, total - three.sum(1)]).reshape(-1, 2, 2)
    refitted = n.sum(1, keepdims=True) * n.sum(2, keepdims=True) / total
    g2 = 2 * n_log_ratio(n, refitted if refit else fit.fitted.values).sum((1, 2))
    extreme = g2 >= fit.g2 + (-1e-9 if ties else 1e-9)
    logs = (n * np.log(fit.fitted.values / total) - gammaln(n + 1)).sum((1, 2))
    return np.exp(gammaln(total + 1) + logs)[extreme].sum()


def g2_p(table: Any) -> float:
    return models.loglinear(table, "[A][B]").p_value


def pearson_p(table: Any) -> float:
    return chi2_tail(models.loglinear(table, "[A][B]").pearson, 1)


def merged(ratings: np.ndarray) -> np.ndarray:
    return ratings.reshape(2, 2, 2).sum(axis=2)


def one_sided(ratings: np.ndarray) -> float:
    return models.fisher_exact(merged(ratings), alternative="greater").p_value


def fall(table: models.Table, smaller: str, larger: str) -> float:
    return models.loglinear(table, smaller).g2 - models.loglinear(table, larger).g2


def fisher_after(merge: Callable[[np.ndarray], Any]) -> Callable[[np.ndarray], float]:
    return lambda men: models.fisher_exact(np.column_stack(merge(men))).p_value


def any_better(men: np.ndarray) -> list[np.ndarray]:
    return [men[:, 0], men[:, 1:].sum(axis=1)]


EXERCISES = [
    Exercise(
        "compare.deviance",
        Function("observed, fitted", unseen_fits, Number(3)),
        reference=models.g2,
        mistakes={
            **routes.G2_MISTAKES,
            Mistake(
                "zero_count_nan",
                "A zero count gives nan",
                "The formula is right, but NumPy makes 0 × log 0 `nan`. Leave the cells with an "
                "observed 0 out of the sum.",
            ): unguarded(models.g2),
            # A first attempt seldom guards the zero, and its other fault should still be named.
            replace(
                m.G2_WITHOUT_2,
                nudge="Look again at what stands in front of the sum. The zero count needs care "
                "as well.",
            ): unguarded(routes.G2_MISTAKES[m.G2_WITHOUT_2]),
            replace(
                m.G2_UPSIDE_DOWN,
                nudge="The observed count goes on top of the ratio. The zero count needs care as "
                "well.",
            ): unguarded(routes.G2_MISTAKES[m.G2_UPSIDE_DOWN]),
            replace(
                m.LOG10,
                nudge="Use the natural logarithm, `np.log`. The zero count needs care as well.",
            ): unguarded(routes.G2_MISTAKES[m.LOG10]),
            Mistake(
                "zero_replaced",
                "The zero replaced by a half",
                "A zero is data, and changing it changes G². Let that cell add nothing.",
            ): lambda n, fitted: models.g2(np.where(n > 0, n, 0.5), fitted),
        },
        hints=[
            "Write the formula first, with `np.log` and `np.sum`, and see which input it fails on.",
            "`observed[observed > 0]` keeps the cells that are not empty. Pick the same cells of "
            "`fitted`.",
        ],
        explanation="Nobody is in an empty cell, so it puts no factor into the likelihood. It "
        "still counts against the model: the fitted cases that are wasted there are missing from "
        r"the other cells, whose $n/\hat m$ goes up.",
    ),
    Exercise(
        "compare.cities_fit",
        Probability(3),
        reference=lambda: chi2_tail(5.196, 7),
        mistakes={
            m.PARAMETERS_FOR_DF: lambda: chi2_tail(5.196, 25),
            Mistake(
                "strata_for_df",
                "One degree of freedom a city",
                "That is for no association in any city. This model spends one on the common "
                "ratio.",
            ): lambda: chi2_tail(5.196, 8),
            Mistake(
                "one_df",
                "One degree of freedom",
                "That holds for a 2 × 2 × 2 table. Here the missing term has more parameters.",
            ): lambda: chi2_tail(5.196, 1),
        },
        hints=[
            r"The model lacks only $\lambda^{ABC}$. How many free parameters has that term?",
            "Multiply each variable's number of levels less one. `chdtrc` takes the df first.",
        ],
        explanation="Eight odds ratios are replaced by one, which leaves 7 degrees of freedom. A "
        "deviance "
        "below its df is a good fit: the cities give no sign of differing.",
    ),
    Exercise(
        "compare.stones_term",
        Number(2),
        data=datasets.kidney_stones,
        reference=lambda t: fall(t, CONDITIONAL, HOMOGENEOUS),
        mistakes={
            m.MARGINAL_FOR_CONDITIONAL: lambda t: fall(t, "[A][B][C]", "[AB][C]"),
            Mistake(
                "whole_deviance",
                "The smaller model's whole G²",
                "That measures every kind of misfit. Subtract the G² of the model with the term.",
            ): lambda t: fall(t, CONDITIONAL, "[ABC]"),
            Mistake(
                "larger_deviance",
                "The larger model's G²",
                "That is the misfit that remains. The question is how much the term removed.",
            ): lambda t: fall(t, HOMOGENEOUS, "[ABC]"),
        },
        hints=[
            "The smaller model says that A and B are independent given C.",
            "Fit it, and fit it again with `[AB]` added. Subtract the two values of `.g2`.",
        ],
        explanation="The fall is short of the 3.84 needed on 1 degree of freedom, so the test does "
        "not "
        "show a difference between the operations. Nor does it show that there is none.",
    ),
    Exercise(
        "compare.nested",
        Subset("abcde"),
        reference=lambda: [
            letter for letter, (first, second) in PAIRS.items() if Model(second).contains(first)
        ],
        mistakes={
            Mistake(
                "smaller_as_nested",
                "Smaller does not mean nested",
                "In b the first model has fewer parameters, but is each of its terms in the other?",
            ): "abde",
            Mistake(
                "overlap_as_nested",
                "A shared bracket does not mean nested",
                "In c each model has a two-way term that the other lacks.",
            ): "acde",
            Mistake(
                "any_pair_tested",
                "Not every pair can be tested",
                "One model must turn into the other when some of its terms are set to 0.",
            ): "abcde",
            Mistake(
                "saturated_overlooked",
                "The saturated model overlooked",
                "These are right. Which terms does a bracket of all three letters include?",
            ): "ad",
            Mistake(
                "brackets_compared",
                "Brackets compared in place of terms",
                "A bracket need not appear as it stands. It is enough that it lies inside one of "
                "the other model's brackets.",
            ): "d",
        },
        hints=[
            "Write out every term of both models, main effects included.",
            "Does each bracket of the first model fit inside some bracket of the second?",
        ],
        explanation=r"In b and c the first model has $\lambda^{AB}$ and the second does not, while "
        r"the second has $\lambda^{BC}$ and the first does not. Every model is nested in the "
        "saturated one, so the test of a model's own $G^2$ is a special case of this test.",
    ),
    Exercise(
        "compare.ranking_by_p",
        Choice("abcd"),
        reference="c",
        mistakes={
            Mistake(
                "small_p_as_good",
                "A small p-value taken for a good model",
                "Here a small p-value means misfit. Look at which models have one.",
            ): "a",
            Mistake(
                "p_rescaled",
                "A p-value rescaled",
                "The degrees of freedom are in each p-value already.",
            ): "b",
            Mistake(
                "p_as_probability_of_model",
                "A p-value taken for a model's probability",
                "It says how surprising the misfit would be if the model were true, and no more.",
            ): "d",
        },
        hints=[
            "What is the $G^2$ of the saturated model, for any table?",
            "Can a rule that always picks the same model be learning from the data?",
        ],
        explanation="A p-value is not the probability that a model is true, and it gives no credit "
        "for "
        "being simple. To rank models, use a criterion that charges for parameters.",
    ),
    Exercise(
        "compare.larger_survey",
        Choice("abc"),
        reference="a",
        mistakes={
            Mistake(
                "penalty_only",
                "Only the penalty grown",
                "The penalty does grow. So does G², when every count is multiplied by ten.",
            ): "b",
            Mistake(
                "g2_as_strength",
                "G² taken for a strength",
                "G² measures evidence, and more people give more of it.",
            ): "c",
        },
        hints=[
            r"In $2 \sum n \log(n / \hat m)$, what happens if $n$ and $\hat m$ are both ten times "
            r"as large?",
            r"And what happens to $\log N$?",
        ],
        explanation="The fall in $G^2$ grows from 10 to 102, and the penalty for two parameters "
        "only from "
        "14.9 to 19.5.",
    ),
    Exercise(
        "compare.cities_aic",
        Number(1),
        reference=158.87 - 5.20 - 2 * 7,
        mistakes={
            Mistake(
                "no_penalty",
                "No penalty for parameters",
                "This is the difference in G² alone. The two models are not of the same size.",
            ): 158.87 - 5.20,
            Mistake(
                "df_penalised",
                "Degrees of freedom for parameters",
                "The penalty is for the parameters that a model uses: the cells minus its df.",
            ): 158.87 - 5.20 + 2 * 7,
            Mistake(
                "penalty_halved",
                "A penalty of 1 a parameter",
                "Look again at what multiplies k in the formula.",
            ): 158.87 - 5.20 - 7,
        },
        hints=[
            "The table has 32 cells, so $k$ is 32 minus the degrees of freedom.",
            "Work out $G^2 + 2k$ for each model, and subtract in the order asked.",
        ],
        explanation="Letting the share of smokers differ between the cities costs 7 parameters, or "
        "14 "
        "points, and gains 154. A difference in AIC has no p-value; it is read as it stands.",
    ),
    Exercise(
        "compare.residual",
        Number(2),
        data=lambda: datasets.titanic().margin("travel_class", "sex", "survived"),
        reference=residual("pearson"),
        mistakes={
            Mistake(
                "raw_residual",
                "The raw difference",
                "This is in people. Scale it by how much a count of that size varies.",
            ): in_cell(lambda n, fitted: n - fitted),
            Mistake(
                "no_square_root",
                "Divided by the fitted count itself",
                "The fitted count is the variance. Divide by the standard deviation.",
            ): in_cell(lambda n, fitted: (n - fitted) / fitted),
            Mistake(
                "squared_residual",
                "The cell's share of X²",
                "This is the residual squared, which has lost its sign.",
            ): in_cell(lambda n, fitted: (n - fitted) ** 2 / fitted),
            Mistake(
                "observed_below",
                "Scaled by the observed count",
                "The square root is that of the fitted count.",
            ): in_cell(lambda n, fitted: (n - fitted) / np.sqrt(n)),
            Mistake(
                "adjusted_for_pearson",
                "The adjusted residual",
                "This is the kind drawn above. The exercise asks for the plain Pearson residual.",
            ): residual("adjusted"),
            m.ROUNDED_TOO_EARLY: in_cell(
                lambda n, fitted: (n - round(fitted)) / np.sqrt(round(fitted))
            ),
        },
        hints=[
            "You need that cell of `ship`, and the same cell of the fit's `.fitted`.",
            "Subtract fitted from observed, and divide by the square root of fitted.",
        ],
        explanation="88 survived where the model expects about 60. It gives women the same "
        "advantage in every class, but in third class their advantage was much smaller than in "
        "the others. That is the three-way interaction which the model leaves out.",
    ),
    Exercise(
        "compare.bootstrap",
        SampledProbability(3, draws=10_000),
        data=lambda: np.array([[5, 1], [2, 4]]),
        reference=bootstrap_limit,
        mistakes={
            CHI_SQUARE_P: g2_p,
            Mistake(
                "ties_left_out",
                "Ties left out",
                "Many small tables have exactly the observed G², and they count too. Rounding "
                "error can break a tie, so test `simulated >= observed - 1e-9`.",
            ): lambda t: bootstrap_limit(t, ties=False),
            Mistake(
                "not_refitted",
                "The model is not refitted",
                "Each simulated table needs fitted counts of its own, from its own margins.",
            ): lambda t: bootstrap_limit(t, refit=False),
            Mistake(
                "fisher_for_bootstrap",
                "Fisher's test in place of the bootstrap",
                "This holds the row and column totals fixed. The bootstrap fixes only N.",
            ): lambda t: models.fisher_exact(t).p_value,
        },
        hints=[
            'Fit `"[A][B]"` to the table first.',
            "The fit has a method `bootstrap`, and its result has a `p_value`.",
        ],
        explanation="The χ² approximation gives 0.071, so again it overstates the evidence. Your "
        "figure changes with the seed by about 0.003. More tables would shrink that error, but "
        "only more cuttings would tell you more about the powder.",
    ),
    Exercise(
        "compare.arthritis_fisher",
        Probability(4),
        data=lambda: datasets.arthritis().given(sex="male").values,
        reference=fisher_after(any_better),
        mistakes={
            Mistake(
                "column_dropped",
                "A column dropped",
                "Merging adds the counts of two columns. Nobody is left out.",
            ): fisher_after(lambda men: [men[:, 0], men[:, 2]]),
            Mistake(
                "other_columns_merged",
                "The other two columns merged",
                "Keep the first column, of those who did not improve, by itself.",
            ): fisher_after(lambda men: [men[:, :2].sum(axis=1), men[:, 2]]),
            CHI_SQUARE_P: lambda men: (
                models.loglinear(np.column_stack(any_better(men)), "[A][B]").p_value
            ),
        },
        hints=[
            "The merged table is 2 × 2: treatment by improved or not.",
            "`np.column_stack` joins `men[:, 0]` and the row sums of `men[:, 1:]`.",
        ],
        explanation="It is just below 0.05, and the other way of merging gives 0.18. That is why "
        "the "
        "merging must be chosen before you look.",
    ),
    Exercise(
        "compare.case",
        Brackets(("influence", "home_type", "contact")),
        data=lambda: models.rank_models(
            datasets.housing().margin("influence", "home_type", "contact")
        ),
        reference=lambda ranked: ranked["BIC"].idxmin(),
        mistakes={
            Mistake(
                "aic_for_bic",
                "AIC in place of BIC",
                "That criterion looks for the best prediction of a fresh sample.",
            ): lambda ranked: ranked["AIC"].idxmin(),
            Mistake(
                "closest_fit",
                "The closest fit",
                "The saturated model always fits best. Charge for its parameters.",
            ): "[ABC]",
        },
        hints=[
            "`.margin(...)` keeps the variables that you name, in that order.",
            "Of the two criteria, one looks for the model most likely to have produced the data.",
        ],
        explanation="Contact goes with both influence and the kind of home, and given contact "
        "those two "
        "are independent. AIC would add the third pair, so report that this part is a close call.",
    ),
]

RETIRED = [
    Exercise(
        "compare.p_value",
        Probability(3),
        data=lambda: Model(CONDITIONAL).df(STUDY_SHAPE),
        reference=lambda df: chi2_tail(STUDY_G2, df),
        mistakes={
            Mistake(
                "lower_tail",
                "The lower tail of χ²",
                "This is the chance of a smaller G², as `cdf` gives it. A poor fit makes G² large.",
            ): lambda df: 1 - chi2_tail(STUDY_G2, df),
            m.PARAMETERS_FOR_DF: lambda df: chi2_tail(STUDY_G2, np.prod(STUDY_SHAPE) - df),
            m.CONSTANT_NOT_COUNTED: lambda df: chi2_tail(STUDY_G2, df + 1),
            Mistake(
                "df_of_one_stratum",
                "The degrees of freedom of one stratum",
                "The model claims independence at every level of C, and each level adds its own "
                "degrees of freedom.",
            ): lambda df: chi2_tail(STUDY_G2, df // STUDY_SHAPE[2]),
            Mistake(
                "arguments_swapped",
                "G² and df swapped",
                "`chdtrc` takes the degrees of freedom first, unlike `scipy.stats.chi2.sf`.",
            ): lambda df: chi2_tail(df, STUDY_G2),
            Mistake(
                "tail_doubled",
                "The tail doubled",
                "Misfit in either direction makes G² larger, so one tail already holds both.",
            ): lambda df: 2 * chi2_tail(STUDY_G2, df),
        },
        hints=[
            "Within each level of $C$ the model is independence in a 3 × 3 table.",
            "The degrees of freedom are $K(I - 1)(J - 1)$. Pass them first to `chdtrc`.",
        ],
        explanation="There are 18 cells and $1 + 2 + 2 + 1 + 2 + 2 = 10$ parameters, which leaves "
        "8 degrees of freedom. A true model would do this badly about one time in nine, so it is "
        "not rejected at the 5% level.",
    ),
    Exercise(
        "kanji.g2_difference",
        SmallDifference(3),
        data=datasets.foot_kanji,
        reference=lambda t: on_both_fits(t, models.g2),
        # The source rounds before it subtracts.
        also=[lambda t: on_both_fits(t, lambda n, fitted: round(models.g2(n, fitted), 2))],
        mistakes={
            m.PEARSON_FOR_G2: lambda t: on_both_fits(t, models.pearson),
            m.G2_WITHOUT_2: lambda t: on_both_fits(t, models.g2) / 2,
            m.ROUNDED_TOO_EARLY: lambda t: on_both_fits(
                t, lambda n, fitted: round(models.g2(n, fitted), 1)
            ),
            m.ONE_IPF_CYCLE: lambda t: (
                models.loglinear(t, CONDITIONAL).g2
                - models.g2(t, models.ipf_steps(t, HOMOGENEOUS, 1)[-1].fitted)
            ),
            Mistake(
                "saturated_as_larger",
                "Compared with the saturated model",
                "This is the whole G² of `[AC][BC]`. Adding one two-way term does not bring in "
                "the three-way term.",
            ): lambda t: models.loglinear(t, CONDITIONAL).g2,
            Mistake(
                "g2_left_over",
                "What is left, not what is gained",
                "This is the larger model's own G². Subtract it from the smaller model's.",
            ): lambda t: models.loglinear(t, HOMOGENEOUS).g2,
            Mistake(
                "term_added_to_independence",
                "The term added to another model",
                "This adds AB to `[A][B][C]`, where grade is not allowed for.",
            ): lambda t: models.loglinear(t.margin("A", "B"), "[A][B]").g2,
            Mistake(
                "p_for_statistic",
                "The p-value of the difference",
                "The exercise asks for the fall in G² itself.",
            ): lambda t: chi2_tail(on_both_fits(t, models.g2), 1),
        },
        hints=[
            r"Write $[AC][BC]$ with $\lambda^{AB}$ added in bracket notation.",
            "Fit both models with `models.loglinear`, and subtract one `.g2` from the other.",
        ],
        explanation="$3.8267 - 3.7518 = 0.0749$, on $2 - 1 = 1$ degree of freedom. Rounding both "
        "to two decimals first gives 0.08, which is accepted too. Added to $[A][B][C]$, the same "
        "term lowers $G^2$ by 23.8: what a term is worth depends on what is already in the model.",
    ),
    Exercise(
        "kanji.best_model",
        Brackets(datasets.foot_kanji().variables),
        data=datasets.foot_kanji,
        reference=simplest_that_fits,
        mistakes={
            Mistake(
                "simplest_but_rejected",
                "The simplest, but it does not fit",
                "Mutual independence has a G² of over 200 on 4 df. A small p-value counts "
                "against a model.",
            ): "[A][B][C]",
            Mistake(
                "grade_left_unrelated",
                "Grade left unrelated",
                "This keeps the link seen in the pooled table, but denies that older pupils have "
                "larger feet or higher scores. Look at its G².",
            ): "[AB][C]",
            Mistake(
                "score_left_unrelated",
                "The score left unrelated",
                "This says that the kanji score is unrelated even to grade, and it is rejected.",
            ): "[AC][B]",
            Mistake(
                "foot_left_unrelated",
                "Foot size left unrelated",
                "This says that foot size is unrelated even to grade, and it is rejected.",
            ): "[A][BC]",
            Mistake(
                "given_foot",
                "Independence given foot size",
                "This says that grade and score are unrelated among pupils with the same foot "
                "size, and it is rejected. The letter in both brackets is the one held fixed.",
            ): "[AB][AC]",
            Mistake(
                "given_score",
                "Independence given the score",
                "This says that grade and foot size are unrelated among pupils with the same "
                "score, and it is rejected. The letter in both brackets is the one held fixed.",
            ): "[AB][BC]",
            Mistake(
                "needless_term",
                "It fits, with a term to spare",
                "This model is not rejected, but one of its terms hardly lowers G². Try it "
                "without each in turn.",
            ): HOMOGENEOUS,
            Mistake(
                "saturated_chosen",
                "A perfect fit that says nothing",
                "The saturated model has a G² of 0 on any table. Look for a simpler one that is "
                "not rejected.",
            ): "[ABC]",
        },
        hints=[
            "There are nine models with all three main effects. Which have a p-value above 0.05?",
            "Of those, the simplest has the fewest parameters, and so the most degrees of freedom.",
        ],
        explanation="Only $[AC][BC]$ and the two models that contain it are not rejected. Foot "
        "size and score both go with grade, and within a grade the data show no clear link "
        "between them. AIC and BIC choose the same model, though AIC only just prefers it to the "
        "saturated one.",
    ),
    Exercise(
        "compare.aic",
        Number(1),
        data=datasets.foot_kanji,
        reference=gap(lambda fit: fit.aic),
        mistakes={
            Mistake(
                "no_penalty",
                "No penalty for parameters",
                "This is the difference in G² alone. The two models are not of the same size.",
            ): gap(lambda fit: fit.g2),
            Mistake(
                "df_penalised",
                "Degrees of freedom for parameters",
                "The penalty is for the parameters that a model uses: the cells minus its df.",
            ): gap(lambda fit: fit.g2 + 2 * fit.df),
            Mistake(
                "penalty_halved",
                "A penalty of 1 a parameter",
                "Look again at what multiplies k in the formula.",
            ): gap(lambda fit: fit.g2 + fit.parameters),
            Mistake(
                "bic_for_aic",
                "BIC in place of AIC",
                "This charges log N for each parameter. The penalty of AIC does not depend on N.",
            ): gap(lambda fit: fit.bic),
        },
        hints=[
            "In a 2 × 2 × 2 table each term is one parameter. Count the constant too.",
            "The table has 8 cells, so $k$ is 8 minus the degrees of freedom.",
        ],
        explanation="$[AB][C]$ has 5 parameters and $[AC][BC]$ has 6. The extra one costs 2 "
        "points, and the fit is better by 188, so there is no contest. A difference in AIC has no "
        "p-value; it is read as it stands.",
    ),
    Exercise(
        "compare.lowest_bic",
        Brackets(datasets.lecture_survey().variables),
        data=lambda: contenders(datasets.lecture_survey()),
        reference=lambda ranked: ranked["BIC"].idxmin(),
        mistakes={
            Mistake(
                "ranked_by_aic",
                "Ranked by AIC",
                '`rank_models` sorts by AIC unless you pass `by="bic"`.',
            ): lambda ranked: ranked["AIC"].idxmin(),
            Mistake(
                "highest_score",
                "The highest score",
                "BIC adds misfit to a penalty, so less is better.",
            ): lambda ranked: ranked["BIC"].idxmax(),
            Mistake(
                "lowest_g2",
                "The lowest G²",
                "The saturated model always has that. Read the column that charges for parameters.",
            ): lambda ranked: ranked["G²"].idxmin(),
        },
        hints=[
            "`models.rank_models` takes the table and the criterion to sort by.",
            "The best model is in the first row, and its name is `.index[0]`.",
        ],
        explanation="It has the graph that you found in chapter 8, but is not graphical: the "
        r"triangle $BCD$ has no bracket, because BIC finds $\lambda^{BCD}$ not worth its price. "
        "When you search 114 models, the winner owes something to luck, so look at the runners-up "
        "too, and trust the terms that they all share.",
    ),
    Exercise(
        "compare.merged_fisher",
        Probability(4),
        data=lambda: np.array([[3, 4, 2, 0], [0, 2, 4, 4]]),
        reference=lambda t: models.fisher_exact(merged(t)).p_value,
        mistakes={
            Mistake(
                "one_sided_fisher",
                "One side only",
                "Count the improbable tables that favour the old recipe as well.",
            ): one_sided,
            Mistake(
                "one_side_doubled",
                "One side doubled",
                "Some books do this, but the two tails are unequal here. Add up the tables that "
                "are no more probable than the observed one.",
            ): lambda t: 2 * one_sided(t),
            Mistake(
                "levels_dropped",
                "Levels dropped, not merged",
                "This leaves out the middle ratings. The merged table still holds all 19 tasters.",
            ): lambda t: models.fisher_exact(t[:, [0, 3]]).p_value,
            CHI_SQUARE_P: lambda t: g2_p(merged(t)),
            PEARSON_P: lambda t: pearson_p(merged(t)),
        },
        hints=[
            "Add the first two columns together, and the last two. You can do it by eye.",
            "Pass the 2 × 2 table to `models.fisher_exact`, and take its `p_value`.",
        ],
        explanation="The merged rows are 7, 2 and 2, 8. Three of the four fitted counts are still "
        "below 5, so an exact test is the right tool. The new recipe is liked better, though 19 "
        "tasters say little about how much better.",
    ),
]

DRILLS = [counts.g2, counts.df, counts.aic]
