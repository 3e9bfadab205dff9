"""Published raw measurements, one a row. Each call makes a fresh copy, in the current language."""

from collections.abc import Sequence

import pandas as pd

from checker.datasets.bundled import DATA, titles
from checker.i18n import tr, translatable


def _rows(name: str, columns: dict[str, Sequence[str] | None]) -> pd.DataFrame:
    """`columns` gives each factor's levels in order, and None for a column of numbers or names."""
    rows = pd.read_csv(DATA / f"{name}.csv", encoding="utf-8")
    rows.columns = titles(columns)
    for column, levels in columns.items():
        if levels:
            rows[column] = pd.Categorical(rows[column], levels).rename_categories(tr)
    return rows


def tooth_growth() -> pd.DataFrame:
    """The length of tooth-forming cells in 60 guinea pigs, by source and daily dose of vitamin C.

    From Bliss (1952), as in R's `datasets::ToothGrowth`.
    """
    return _rows(
        "tooth_growth",
        {
            translatable("supplement"): [
                translatable("orange_juice"),
                translatable("ascorbic_acid"),
            ],
            translatable("dose"): ["0.5mg", "1mg", "2mg"],
            translatable("length"): None,
        },
    )


def warp_breaks() -> pd.DataFrame:
    """Breaks in a fixed length of yarn on 54 looms, by type of wool and tension.

    From Tippett (1950), as in R's `datasets::warpbreaks`.
    """
    return _rows(
        "warp_breaks",
        {
            translatable("wool"): [translatable("wool_A"), translatable("wool_B")],
            translatable("tension"): [
                translatable("slack"),
                translatable("medium"),
                translatable("tight"),
            ],
            translatable("breaks"): None,
        },
    )


def poisons() -> pd.DataFrame:
    """Hours that 48 animals survived, by poison and treatment, both assigned at random.

    From Box and Cox (1964), as in the R package boot's `poisons`, whose unit is 10 hours.
    """
    return _rows(
        "poisons",
        {
            translatable("poison"): ["I", "II", "III"],
            translatable("treatment"): list("ABCD"),
            translatable("hours"): None,
        },
    )


def cabbages() -> pd.DataFrame:
    """Vitamin C in 60 cabbages, by cultivar and planting date. The unit is not recorded.

    From Rawlings (1988), as in the R package MASS's `cabbages`.
    """
    return _rows(
        "cabbages",
        {
            translatable("cultivar"): ["c39", "c52"],
            translatable("planting"): ["d16", "d20", "d21"],
            translatable("vitamin_c"): None,
        },
    )


def foster_rats() -> pd.DataFrame:
    """Mean weight gain of 61 litters of rats, by their genotype and their foster mother's.

    The cells differ in size. From Bailey (1953) by way of Scheffé (1959), as in MASS's `genotype`.
    """
    return _rows(
        "foster_rats",
        {
            translatable("litter"): list("ABIJ"),
            translatable("foster_mother"): list("ABIJ"),
            translatable("grams"): None,
        },
    )


def light_speeds() -> pd.DataFrame:
    """Michelson's 100 measurements of the speed of light in air in 1879, in five series of 20.

    From Michelson (1882), as in R's `datasets::morley`.
    """
    return _rows("light_speeds", {translatable("series"): None, translatable("km_per_s"): None})


def sleep_study() -> pd.DataFrame:
    """Mean reaction times of 18 people on 10 days. After day 2 they had 3 hours in bed a night.

    From Belenky and others (2003), as in the R package lme4's `sleepstudy`.
    """
    return _rows(
        "sleep_study",
        {
            translatable("person"): None,
            translatable("day"): None,
            translatable("reaction_ms"): None,
        },
    )


def jaw_growth() -> pd.DataFrame:
    """A distance in the upper jaw of 16 boys and 11 girls, on X-rays at 8, 10, 12 and 14 years.

    From Potthoff and Roy (1964), as in the R package nlme's `Orthodont`.
    """
    return _rows(
        "jaw_growth",
        {
            translatable("child"): None,
            translatable("sex"): [translatable("male"), translatable("female")],
            translatable("age"): None,
            "mm": None,
        },
    )


def grass_uptake() -> pd.DataFrame:
    """The CO₂ uptake of 12 grass plants of two origins, half of them chilled, at 7 levels of CO₂.

    From Potvin, Lechowicz and Tardif (1990), as in R's `datasets::CO2`.
    """
    return _rows(
        "grass_uptake",
        {
            translatable("plant"): None,
            translatable("origin"): [translatable("Quebec"), translatable("Mississippi")],
            translatable("night"): [translatable("unchilled"), translatable("chilled")],
            "co2": None,
            translatable("uptake"): None,
        },
    )


def oats() -> pd.DataFrame:
    """Harvests in quarter pounds: 3 varieties × 4 amounts of manure, in each of 6 blocks.

    From Yates (1935), as in the R package MASS's `oats`.
    """
    return _rows(
        "oats",
        {
            translatable("block"): None,
            translatable("variety"): ["Golden_Rain", "Marvellous", "Victory"],
            translatable("nitrogen"): ["0.0cwt", "0.2cwt", "0.4cwt", "0.6cwt"],
            translatable("harvest"): None,
        },
    )
