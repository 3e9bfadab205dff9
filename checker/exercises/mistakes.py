"""Mistakes that several exercises share. One that is met only once is declared with it."""

from checker.answers import Mistake
from checker.i18n import translatable

# Where an idea is first taught. A question of a later chapter may still trip over it.
TWO_FACTORS = translatable("Chapter 1: Two factors")
INTERACTION = translatable("Chapter 3: Interaction")
MAIN_EFFECTS = translatable("Chapter 4: Main effects")
TWO_WAY = translatable("Chapter 5: Two-way tables")
THREE_WAY = translatable("Chapter 6: Three-way tables")
IPF = translatable("Chapter 7: IPF")

# Effects and λ
LOG10 = Mistake(
    "log10",
    "Base-10 logarithms",
    "Log-linear models use the natural logarithm: `np.log`, not `np.log10`.",
    section=TWO_WAY,
)
LOG2 = Mistake(
    "log2",
    "Base-2 logarithms",
    "Log-linear models use the natural logarithm: `np.log`, not `np.log2`.",
    section=TWO_WAY,
)
NO_LOG = Mistake(
    "no_log",
    "Counts in place of log counts",
    "The effects add up on the log scale. Take the logarithm of every count first.",
    section=TWO_WAY,
)
LOG_OF_MEAN = Mistake(
    "log_of_mean",
    "The log of the mean for the mean of the logs",
    "The order matters: take the logarithm of each cell first, and average afterwards.",
    section=TWO_WAY,
)
LOWER_ORDER_LEFT_IN = Mistake(
    "lower_order_left_in",
    "Lower-order terms left in",
    "An effect is what remains when every term below it is taken out, from the grand mean up.",
    section=TWO_FACTORS,
)
DUMMY_CODING = Mistake(
    "dummy_coding",
    "Dummy coding",
    "This measures from a baseline level. Here effects are measured from the average of the "
    "levels, so that they sum to zero.",
    section=TWO_FACTORS,
)
DUMMY_OR_LOG_ODDS_RATIO = Mistake(
    DUMMY_CODING.name,
    "Dummy coding: the whole log odds ratio",
    "This is the log odds ratio, which dummy coding reports as the interaction. Effects that "
    "sum to zero share it out among the cells.",
    section=TWO_WAY,
)
OBSERVED_FOR_FITTED = Mistake(
    "observed_for_fitted",
    "Observed counts for fitted ones",
    "Only the saturated model reproduces the observed counts. Work from this model's fitted "
    "counts.",
    section=TWO_WAY,
)
WEIGHTED_EFFECTS = Mistake(
    "weighted_effects",
    "Effects weighted by cell size",
    "Averaging the rows lets large cells count for more. Average the cell means, each with the "
    "same weight.",
    section=TWO_FACTORS,
)

# Odds ratios
INVERTED_ODDS_RATIO = Mistake(
    "inverted_odds_ratio",
    "An inverted odds ratio",
    "This is the reciprocal. Check which group's odds go on top, and which outcome they are the "
    "odds of.",
    section=TWO_WAY,
)
RISK_RATIO = Mistake(
    "risk_ratio",
    "The risk ratio",
    "This divides two proportions. Odds divide one outcome by the other outcome, not by the row's"
    " total.",
    section=TWO_WAY,
)
LOG_ODDS_RATIO = Mistake(
    "log_odds_ratio",
    "The log odds ratio",
    "This is on the log scale. One step remains to reach the ratio itself.",
    section=TWO_WAY,
)
MARGINAL_FOR_CONDITIONAL = Mistake(
    "marginal_for_conditional",
    "Marginal for conditional",
    "This sums over the third variable. Hold it at one level instead.",
    section=THREE_WAY,
)
CONDITIONAL_FOR_MARGINAL = Mistake(
    "conditional_for_marginal",
    "Conditional for marginal",
    "This looks inside one stratum. Sum over the third variable first.",
    section=THREE_WAY,
)

# Fit
PEARSON_FOR_G2 = Mistake(
    "pearson_for_g2",
    "Pearson's X² for G²",
    "This is Pearson's X², which sums squared differences. G² sums logarithms of ratios. The two "
    "are close, but not equal.",
    section=TWO_WAY,
)
YATES_FOR_G2 = Mistake(
    "yates_for_g2",
    "Yates's corrected X² for G²",
    "This is X² with a continuity correction, which `chi2_contingency` applies by default. G² "
    "sums logarithms of ratios, with no correction.",
    section=TWO_WAY,
)
CONTINUITY_CORRECTION = Mistake(
    "continuity_correction",
    "A continuity correction",
    "`chi2_contingency` moves each count of a 2 × 2 table by a half unless you pass "
    "`correction=False`.",
    section=TWO_WAY,
)
G2_WITHOUT_2 = Mistake(
    "g2_without_2",
    "G² without its 2",
    "The sum is a log-likelihood ratio. Look again at what stands in front of it in the formula.",
    section=TWO_WAY,
)
G2_UPSIDE_DOWN = Mistake(
    "g2_upside_down",
    "n/m upside down",
    "Inside the logarithm, the observed count goes on top and the fitted count below.",
    section=TWO_WAY,
)
G2_SWAPPED = Mistake(
    "g2_swapped",
    "Observed and fitted counts swapped",
    "Each logarithm is weighted by the observed count, which also goes on top of the ratio.",
    section=TWO_WAY,
)
PARAMETERS_FOR_DF = Mistake(
    "parameters_for_df",
    "Parameters for degrees of freedom",
    "This counts the parameters that the model uses. The degrees of freedom are what is left of "
    "the cells after them.",
    section=THREE_WAY,
)
CONSTANT_NOT_COUNTED = Mistake(
    "constant_not_counted",
    "The constant not counted",
    "The overall level λ is a parameter too.",
    section=THREE_WAY,
)
ONE_IPF_CYCLE = Mistake(
    "one_ipf_cycle",
    "One IPF cycle",
    "Matching one margin disturbs the others. Repeat the cycle until the table stops changing.",
    section=IPF,
)
OTHER_MODEL = Mistake(
    "other_model",
    "Another model's result",
    "This belongs to a different model of the same table. Check which variables share a bracket.",
    section=THREE_WAY,
)
ROUNDED_TOO_EARLY = Mistake(
    "rounded_too_early",
    "Rounded too early",
    "Rounding on the way moved the result. Keep every digit until the last step.",
)
FACTOR_UPSIDE_DOWN = Mistake(
    "factor_upside_down",
    "The scaling factor upside down",
    "A margin that is too small must grow. The margin that you want goes on top, and the one "
    "that you have goes below.",
    section=IPF,
)
PRIOR_LEFT_OUT = Mistake(
    "prior_left_out",
    "The prior left out",
    "This uses the counts alone. The flat prior adds 1 to every cell.",
)

# Spread and posterior probabilities
VARIANCE_FOR_SD = Mistake(
    "variance_for_sd",
    "A variance for a standard deviation",
    "This is in squared units. Look for a missing square root.",
    section=TWO_FACTORS,
)
SD_FOR_VARIANCE = Mistake(
    "sd_for_variance",
    "Standard deviations for variances",
    "Variances add up and divide into shares; standard deviations do not. Square them first.",
    section=INTERACTION,
)
DIVISOR_N_MINUS_1 = Mistake(
    "divisor_n_minus_1",
    "Divisor n − 1",
    "Here the sum of squares is divided by the number of terms. pandas uses one fewer unless you "
    "pass `ddof=0`.",
    section=TWO_FACTORS,
)
MISSING_SQRT2 = Mistake(
    "missing_sqrt2",
    "A missing √2",
    "Both measurements vary, so their difference has twice the variance of one.",
    section=INTERACTION,
)
PRODUCT_OF_MARGINALS = Mistake(
    "product_of_marginals",
    "Probabilities multiplied for a conjunction",
    "The statements are not independent. Combine them draw by draw with `&`, and average last.",
    section=MAIN_EFFECTS,
)
SMALLEST_MARGINAL = Mistake(
    "smallest_marginal",
    "The smallest of the separate probabilities",
    "That is only an upper limit. Count the draws in which all the statements hold at once.",
    section=MAIN_EFFECTS,
)
THRESHOLD_IGNORED = Mistake(
    "threshold_ignored",
    "The threshold left out",
    "This compares with no difference at all. The exercise names a threshold to exceed.",
    section=INTERACTION,
)
BOUND_FROM_WRONG_TAIL = Mistake(
    "bound_from_wrong_tail",
    "The bound at the other end",
    "Most of the draws lie below this value. For “at least”, most of them must lie above it.",
    section=INTERACTION,
)
INTERVAL_END_FOR_BOUND = Mistake(
    "interval_end_for_bound",
    "The end of a two-sided interval",
    "An interval splits the remaining probability between two tails. A bound puts it all in one.",
    section=INTERACTION,
)
NOISE_LEFT_OUT = Mistake(
    "noise_left_out",
    "The noise left out of the total",
    "The total variance has four parts, and the variance within a cell is one of them.",
    section=INTERACTION,
)
PARTIAL_ETA2 = Mistake(
    "partial_eta2",
    "Partial η²",
    "This sets the effect against itself and the noise only. The total holds every effect.",
    section=INTERACTION,
)
TRIES_FOR_MEANS = Mistake(
    "tries_for_means",
    "Single measurements for means",
    "This is about single measurements, which scatter round their means. The question is about "
    "the means themselves.",
    section=INTERACTION,
)
EFFECT_FOR_DIFFERENCE = Mistake(
    "effect_for_difference",
    "One effect for the difference",
    "An effect is measured from the average of the levels. Subtract one level's effect from the "
    "other's.",
    section=MAIN_EFFECTS,
)
PERCENTAGE_FOR_SHARE = Mistake(
    "percentage",
    "A percentage",
    "The exercise asks for a proportion, which runs from 0 to 1.",
)
PERCENTILE_FOR_QUANTILE = Mistake(
    "percentile_for_quantile",
    "A share given to np.percentile",
    "`np.percentile` counts from 0 to 100. It is `np.quantile` that takes a share from 0 to 1.",
)
