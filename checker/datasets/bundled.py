"""The data that the chapters work on. Each call makes a fresh copy, in the current language."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from checker.datasets.stream import Stream
from checker.i18n import tr, translatable
from checker.models.table import Table

DATA = Path(__file__).parent / "data"

CONDITIONS = (
    translatable("control"),
    translatable("listening"),
    translatable("reading_aloud"),
    translatable("exercise"),
)
STATES = (translatable("normal"), translatable("just_awake"))


def perceived_time_cells(subject: str = "S1") -> pd.DataFrame:
    """The n, mean and SD (divisor n) of the eight cells of subject "S1", "S2" or "S3".

    They summarise Hideki Toyoda's perceived-time experiment: the seconds that passed while the
    subject judged 30 seconds, under four conditions and in two states.
    """
    cells = pd.read_csv(DATA / "perceived_time_cells.csv", encoding="utf-8")
    cells = cells[cells.pop("subject") == str(subject).upper()].reset_index(drop=True)
    if cells.empty:
        raise ValueError(tr("The subjects are S1, S2 and S3, not {subject!r}.", subject=subject))
    for name, levels in (translatable("condition"), CONDITIONS), (translatable("state"), STATES):
        cells[name] = pd.Categorical(cells[name], levels).rename_categories(tr)
    return cells


def perceived_time(subject: str = "S1") -> pd.DataFrame:
    """80 reconstructed rows (condition, state, seconds) for subject "S1", "S2" or "S3".

    These are not the original measurements. They are made up so that each cell has the n, mean
    and SD of Hideki Toyoda's experiment (`perceived_time_cells`), which is all that the posterior
    depends on. Draw no conclusion from a single value. The originals are in chapter 11 of the
    GitHub repository TOYODA-Hideki/Statistics-with-Posterior-Probability-and-a-PHC-Curve.
    """
    cells = perceived_time_cells(subject)
    stream = Stream("perceived time", subject.upper())
    rows = cells.loc[cells.index.repeat(cells["n"]), ["condition", "state"]].reset_index(drop=True)
    rows[translatable("seconds")] = np.concatenate(
        [cell.mean + cell.sd * _standard_scores(stream, cell.n) for cell in cells.itertuples()]
    )
    return rows


def _standard_scores(stream: Stream, n: int) -> np.ndarray:
    """Normal-looking numbers with mean 0 and SD 1. `fsum` adds alike on every machine."""
    z = stream.normal(size=n)
    z -= math.fsum(z) / n
    return z / math.sqrt(math.fsum(z * z) / n)


def _table(counts: list[Any], levels: dict[str, list[str]]) -> Table:
    return Table(np.array(counts, dtype=np.int64), list(levels), list(levels.values()))


def breakfast() -> Table:
    """Breakfast (A) and arrival (B) of 150 people: an illustrative table, not a real survey."""
    return _table(
        [[60, 20], [30, 40]],
        {
            translatable("breakfast"): [tr("daily"), tr("not_daily")],
            translatable("arrival"): [tr("on_time"), tr("late")],
        },
    )


def foot_kanji() -> Table:
    """Foot size (A), kanji score (B) and grade (C) of 400 pupils: an illustrative table."""
    return _table(
        [[[15, 108], [25, 32]], [[45, 52], [115, 8]]],
        {
            translatable("foot"): [tr("large"), tr("small")],
            translatable("kanji"): [tr("high"), tr("low")],
            translatable("grade"): [tr("lower"), tr("upper")],
        },
    )


def ucb_admissions() -> Table:
    """4,526 applicants to the six largest graduate departments at Berkeley in 1973.

    From Bickel, Hammel and O'Connell (1975), as in R's `datasets::UCBAdmissions`.
    """
    return _table(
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
    return _table(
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
    return _table(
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
    return _table(
        [[[911, 538], [44, 456]], [[3, 43], [2, 279]]],
        {name: [tr("yes"), tr("no")] for name in substances},
    )
