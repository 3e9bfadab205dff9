"""The two source texts' own examples. Each call makes a fresh copy, in the current language."""

import math
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from checker.datasets.published_tables import count_table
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
FACTORS = (translatable("condition"), translatable("state"))
STATES = (translatable("normal"), translatable("just_awake"))


def titles(names: Iterable[str]) -> pd.Index:
    """Column names that keep the mark of `translatable`, which pandas' string type may drop."""
    return pd.Index(list(names), dtype=object)


def perceived_time_cells(subject: str = "S1") -> pd.DataFrame:
    """The n, mean and SD (divisor n) of the eight cells of subject "S1", "S2" or "S3".

    They summarise Hideki Toyoda's perceived-time experiment: the seconds that passed while the
    subject judged 30 seconds, under four conditions and in two states.
    """
    cells = pd.read_csv(DATA / "perceived_time_cells.csv", encoding="utf-8")
    cells = cells[cells.pop("subject") == str(subject).upper()].reset_index(drop=True)
    if cells.empty:
        raise ValueError(tr("The subjects are S1, S2 and S3, not {subject!r}.", subject=subject))
    for name, levels in zip(FACTORS, (CONDITIONS, STATES), strict=True):
        cells[name] = pd.Categorical(cells[name], levels).rename_categories(tr)
    return cells.set_axis(titles([*FACTORS, *cells.columns[2:]]), axis=1)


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
    rows["seconds"] = np.concatenate(
        [cell.mean + cell.sd * _standard_scores(stream, cell.n) for cell in cells.itertuples()]
    )
    return rows.set_axis(titles([*FACTORS, translatable("seconds")]), axis=1)


def _standard_scores(stream: Stream, n: int) -> np.ndarray:
    """Normal-looking numbers with mean 0 and SD 1. `fsum` adds alike on every machine."""
    z = stream.normal(size=n)
    z -= math.fsum(z) / n
    return z / math.sqrt(math.fsum(z * z) / n)


def breakfast() -> Table:
    """Breakfast (A) and arrival (B) of 150 people: an illustrative table, not a real survey."""
    return count_table(
        [[60, 20], [30, 40]],
        {
            translatable("breakfast"): [tr("daily"), tr("not_daily")],
            translatable("arrival"): [tr("on_time"), tr("late")],
        },
    )


def foot_kanji() -> Table:
    """Foot size (A), kanji score (B) and grade (C) of 400 pupils: an illustrative table."""
    return count_table(
        [[[15, 108], [25, 32]], [[45, 52], [115, 8]]],
        {
            translatable("foot"): [tr("large"), tr("small")],
            translatable("kanji"): [tr("high"), tr("low")],
            translatable("grade"): [tr("lower"), tr("upper")],
        },
    )
