"""Published tables of counts. Each call makes a fresh copy, in the current language."""

from typing import Any

import numpy as np

from checker.i18n import tr, translatable
from checker.models.table import Table


def count_table(counts: list[Any], levels: dict[str, list[str]]) -> Table:
    return Table(np.array(counts, dtype=np.int64), list(levels), list(levels.values()))


def ucb_admissions() -> Table:
    """4,526 applicants to the six largest graduate departments at Berkeley in 1973.

    From Bickel, Hammel and O'Connell (1975), as in R's `datasets::UCBAdmissions`.
    """
    return count_table(
        [
            [[512, 353, 120, 138, 53, 22], [89, 17, 202, 131, 94, 24]],
            [[313, 207, 205, 279, 138, 351], [19, 8, 391, 244, 299, 317]],
        ],
        {
            translatable("admit"): [tr("admitted"), tr("rejected")],
            translatable("gender"): [tr("male"), tr("female")],
            translatable("dept"): list("ABCDEF"),
        },
    )


def hair_eye() -> Table:
    """Hair colour, eye colour and sex of 592 statistics students.

    From Snee (1974), split by sex by Friendly (1992), as in R's `datasets::HairEyeColor`.
    """
    return count_table(
        [
            [[32, 36], [11, 9], [10, 5], [3, 2]],
            [[53, 66], [50, 34], [25, 29], [15, 14]],
            [[10, 16], [10, 7], [7, 7], [7, 7]],
            [[3, 4], [30, 64], [5, 5], [8, 8]],
        ],
        {
            translatable("hair"): [tr("black"), tr("brown"), tr("red"), tr("blond")],
            translatable("eye"): [tr("brown"), tr("blue"), tr("hazel"), tr("green")],
            translatable("sex"): [tr("male"), tr("female")],
        },
    )


def titanic() -> Table:
    """Class, sex, age and survival of 2,201 people on the Titanic. The crew had no children.

    From Dawson (1995), as in R's `datasets::Titanic`.
    """
    return count_table(
        [
            [[[0, 5], [118, 57]], [[0, 1], [4, 140]]],
            [[[0, 11], [154, 14]], [[0, 13], [13, 80]]],
            [[[35, 13], [387, 75]], [[17, 14], [89, 76]]],
            [[[0, 0], [670, 192]], [[0, 0], [3, 20]]],
        ],
        {
            translatable("travel_class"): [tr("1st"), tr("2nd"), tr("3rd"), tr("crew")],
            translatable("sex"): [tr("male"), tr("female")],
            translatable("age"): [tr("child"), tr("adult")],
            translatable("survived"): [tr("no"), tr("yes")],
        },
    )


def alcohol_cigarette_marijuana() -> Table:
    """Whether each of 2,276 high-school seniors near Dayton, Ohio, had ever used each substance.

    From Agresti (2002, Table 9.1), as in the R package vcdExtra's `DaytonSurvey`.
    """
    substances = translatable("alcohol"), translatable("cigarette"), translatable("marijuana")
    return count_table(
        [[[911, 538], [44, 456]], [[3, 43], [2, 279]]],
        {name: [tr("yes"), tr("no")] for name in substances},
    )


def aspirin() -> Table:
    """Heart attacks in five years among 22,071 physicians, given aspirin or a placebo at random.

    From the Physicians' Health Study's report of 1988, as in Agresti (2002, Table 2.1).
    """
    return count_table(
        [[189, 10845], [104, 10933]],
        {
            translatable("pill"): [tr("placebo"), tr("aspirin")],
            translatable("heart_attack"): [tr("attack"), tr("no_attack")],
        },
    )


def lung_cancer() -> Table:
    """Smoking among 709 London patients with lung cancer and 709 chosen without it.

    From Doll and Hill (1950), as in Agresti (2002, Table 2.5). Its columns' totals are fixed.
    """
    return count_table(
        [[688, 650], [21, 59]],
        {
            translatable("smoking"): [tr("smoker"), tr("non_smoker")],
            translatable("lung_cancer"): [tr("cancer"), tr("no_cancer")],
        },
    )


def china_smoking() -> Table:
    """Smoking, lung cancer and city in eight Chinese case-control studies of 8,419 people.

    From Liu (1992), as in `statsmodels.datasets.china_smoking`.
    """
    cities = [
        tr("Beijing"),
        tr("Shanghai"),
        tr("Shenyang"),
        tr("Nanjing"),
        tr("Harbin"),
        tr("Zhengzhou"),
        tr("Taiyuan"),
        tr("Nanchang"),
    ]
    return count_table(
        [
            [[126, 908, 913, 235, 402, 182, 60, 104], [100, 688, 747, 172, 308, 156, 99, 89]],
            [[35, 497, 336, 58, 121, 72, 11, 21], [61, 807, 598, 121, 215, 98, 43, 36]],
        ],
        {
            translatable("smoking"): [tr("smoker"), tr("non_smoker")],
            translatable("lung_cancer"): [tr("cancer"), tr("no_cancer")],
            translatable("city"): cities,
        },
    )


def kidney_stones() -> Table:
    """Treatment, outcome and size of stone for 700 patients, who were not assigned at random.

    From Charig, Webb, Payne and Wickham (1986). "keyhole" is percutaneous nephrolithotomy.
    """
    return count_table(
        [[[81, 192], [6, 71]], [[234, 55], [36, 25]]],
        {
            translatable("operation"): [tr("open_surgery"), tr("keyhole")],
            translatable("outcome"): [tr("success"), tr("failure")],
            translatable("stone"): [tr("small"), tr("large")],
        },
    )


def death_penalty() -> Table:
    """Defendant's race, sentence and victims' race in 674 Florida murder cases of 1976 to 1987.

    From Radelet and Pierce (1991), as in Agresti (2002, Table 2.6).
    """
    return count_table(
        [[[53, 0], [414, 16]], [[11, 4], [37, 139]]],
        {
            translatable("defendant"): [tr("white_defendant"), tr("black_defendant")],
            translatable("sentence"): [tr("death"), tr("other_sentence")],
            translatable("victims"): [tr("white_victims"), tr("black_victims")],
        },
    )


def arthritis() -> Table:
    """Treatment, improvement and sex of 84 patients in a double-blind trial. One cell is empty.

    From Koch and Edwards (1988), as in the R package vcd's `Arthritis`.
    """
    return count_table(
        [[[19, 10], [7, 0], [6, 1]], [[6, 7], [5, 2], [16, 5]]],
        {
            translatable("treatment"): [tr("placebo"), tr("treated")],
            translatable("improvement"): [tr("not_improved"), tr("improved"), tr("much_improved")],
            translatable("sex"): [tr("female"), tr("male")],
        },
    )


def housing() -> Table:
    """Satisfaction, influence, contact with neighbours and home of 1,681 Copenhagen tenants.

    From Madsen (1976), as in the R package MASS's `housing`.
    """
    degrees = [tr("low"), tr("medium"), tr("high")]
    return count_table(
        [
            [
                [[21, 61, 13, 18], [14, 78, 20, 57]],
                [[34, 43, 8, 15], [17, 48, 10, 31]],
                [[10, 26, 6, 7], [3, 15, 7, 5]],
            ],
            [
                [[21, 23, 9, 6], [19, 46, 23, 23]],
                [[22, 35, 8, 13], [23, 45, 22, 21]],
                [[11, 18, 7, 5], [5, 25, 10, 6]],
            ],
            [
                [[28, 17, 10, 7], [37, 43, 20, 13]],
                [[36, 40, 12, 13], [40, 86, 24, 13]],
                [[36, 54, 9, 11], [23, 62, 21, 13]],
            ],
        ],
        {
            translatable("satisfaction"): degrees,
            translatable("influence"): degrees,
            translatable("contact"): [tr("low"), tr("high")],
            translatable("home_type"): [tr("tower"), tr("apartment"), tr("atrium"), tr("terrace")],
        },
    )


def seat_belts() -> Table:
    """Sex, place, seat belt and injury of 68,694 people in car accidents in Maine in 1991.

    From Agresti (2002, Table 8.8).
    """
    return count_table(
        [
            [[[7287, 996], [11587, 759]], [[3246, 973], [6134, 757]]],
            [[[10381, 812], [10969, 380]], [[6123, 1084], [6693, 513]]],
        ],
        {
            translatable("sex"): [tr("female"), tr("male")],
            translatable("place"): [tr("urban"), tr("rural")],
            translatable("seat_belt"): [tr("unbelted"), tr("belted")],
            translatable("injury"): [tr("unhurt"), tr("injured")],
        },
    )
