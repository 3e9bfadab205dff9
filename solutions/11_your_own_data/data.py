"""Chapter 11's made-up data, and the example files that hold it and some published data."""

from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

from checker.datasets.published_measurements import cabbages, jaw_growth, tooth_growth
from checker.datasets.published_tables import arthritis, china_smoking
from checker.datasets.students import student_measurements, student_stream
from checker.i18n import tr, translatable
from checker.models import Table

__all__ = ["example_files"]

MISTYPED_TRIAL = 14


def example_files(folder: str | Path = "example_data") -> dict[str, Path]:
    """Write CSV files, laid out as people save them, and return their paths by name.

    "times", "ruler", "survey" and "lunch" are made up. "cabbages", "jaws", "arthritis", "beijing"
    and "teeth" hold published data; in "teeth", one decimal point has been left out on purpose.
    Nothing is overwritten: where a name is taken by other content, the file gets the next free one.
    """
    texts = {
        "times": _csv(_run_sheet()),
        "ruler": _csv(_side_by_side(ruler_drops(), "hand", "attention", "cm")),
        "survey": _csv(_survey()),
        "lunch": _lunch_sheet(),
        "cabbages": _csv(_side_by_side(cabbages(), "planting", "cultivar", "vitamin_c")),
        "jaws": _jaw_sheet(),
        "arthritis": _arthritis_sheet(),
        "beijing": _csv(beijing_sheet()),
        "teeth": _tooth_sheet(),
    }
    Path(folder).mkdir(parents=True, exist_ok=True)
    # With the byte-order mark, Excel shows Japanese labels properly.
    return {name: _save(Path(folder), name, t.encode("utf-8-sig")) for name, t in texts.items()}


def ruler_drops() -> pd.DataFrame:
    """20 made-up catches of a falling ruler: hand (A), attention (B) and the fall in cm."""
    means = Table(
        [[15, 19], [16, 23]],
        [translatable("hand"), translatable("attention")],
        [[tr("writing_hand"), tr("other_hand")], [tr("focused"), tr("chatting")]],
    )
    return student_measurements("chapter 11", means, 2.5, 5, y="cm", decimals=1, purpose="ruler")


def lunch_counts() -> Table:
    """A made-up survey of 110 students: year of study (A) and where lunch comes from (B)."""
    return Table(
        [[38, 22], [19, 31]],
        [translatable("study_year"), translatable("lunch")],
        [[tr("first_year"), tr("final_year")], [tr("canteen"), tr("packed_lunch")]],
    )


def beijing_counts() -> Table:
    return china_smoking().given(city=tr("Beijing"))


def beijing_sheet() -> pd.DataFrame:
    """The counts, and each row's percentage of cases."""
    table = beijing_counts()
    frame = pd.DataFrame(table.values, list(table.levels[0]), list(table.levels[1]))
    frame[tr("% with cancer")] = (100 * table[:, 0] / table.sum(axis=1)).round().astype(int)
    return frame.reset_index(names="smoking")


def mistyped_teeth() -> pd.DataFrame:
    rows = tooth_growth()
    mistyped = (rows["dose"] == "0.5mg") & (rows["length"] == 21.5)
    return rows.assign(length=rows["length"].mask(mistyped, 215))


def _csv(frame: pd.DataFrame, **options: str) -> str:
    return frame.to_csv(index=False, lineterminator="\n", **options)


def _side_by_side(rows: pd.DataFrame, down: str, across: str, y: str) -> pd.DataFrame:
    """One column for each level of `across`."""
    turn = rows.groupby([down, across], observed=True).cumcount()
    wide = rows.assign(turn=turn).pivot(index=[down, "turn"], columns=across, values=y)
    return wide.reset_index().drop(columns="turn")


def _jaw_sheet() -> str:
    wide = jaw_growth().pivot(index=["child", "sex"], columns="age", values="mm")
    wide = wide.rename(columns=lambda age: tr("{age} years", age=age)).reset_index()
    means = ",".join(f"{mean:.2f}" for mean in wide.iloc[:, 2:].mean())
    title = tr("Growth of the upper jaw")
    return (
        f"{title},,,,,(mm)\n{_csv(wide.sort_values('sex', kind='stable'))}{tr('Mean')},,{means}\n"
    )


def _arthritis_sheet() -> str:
    counts = arthritis().margin("treatment", "improvement").to_series()
    people = counts.index.repeat(counts).to_frame(index=False)
    people.insert(0, "id", people.index + 1)
    return f"{_csv(people)},{tr('Total')},{len(people)}\n"


def _tooth_sheet() -> str:
    wide = _side_by_side(mistyped_teeth(), "dose", "supplement", "length")
    return _csv(wide, sep=";", decimal=",") + tr("Source: Bliss (1952)") + "\n"


def _save(folder: Path, name: str, content: bytes) -> Path:
    paths = (folder / (f"{name}_{i}.csv" if i > 1 else f"{name}.csv") for i in count(1))
    path = next(p for p in paths if not p.exists() or (p.is_file() and p.read_bytes() == content))
    if not path.exists():
        with path.open("xb") as file:
            file.write(content)
    return path


def _run_sheet() -> pd.DataFrame:
    """Six rounds of the four cells, each in a random order, with one decimal point left out."""
    means = Table(
        [[30, 29.5], [33.5, 32.5]],
        [translatable("task"), translatable("posture")],
        [[tr("silent"), tr("humming")], [tr("sitting"), tr("standing")]],
    )
    rows = student_measurements("chapter 11", means, 2, 6, y="seconds", decimals=1, purpose="times")
    turn = np.tile(np.arange(6), 4) + student_stream("chapter 11", "order").uniform(size=24)
    rows = rows.iloc[np.argsort(turn)]
    rows.insert(0, "trial", np.arange(1, 25))
    mistyped = rows["trial"] == MISTYPED_TRIAL
    return rows.assign(seconds=rows["seconds"].mask(mistyped, (10 * rows["seconds"]).round()))


def _survey() -> pd.DataFrame:
    homes, cooking = [tr("living_alone"), tr("with_family")], [tr("most_days"), tr("seldom")]
    cell = np.repeat(np.arange(4), [24, 14, 11, 31])
    cell = cell[np.argsort(student_stream("chapter 11", "survey").uniform(size=len(cell)))]
    return pd.DataFrame(
        {
            "id": np.arange(1, len(cell) + 1),
            translatable("household"): np.take(homes, cell // 2),
            translatable("cooking"): np.take(cooking, cell % 2),
        }
    )


def _lunch_sheet() -> str:
    table, total = lunch_counts(), tr("Total")
    frame = pd.DataFrame(table.values, list(table.levels[0]), list(table.levels[1]))
    frame[total] = frame.sum(axis=1)
    frame.loc[total] = frame.sum()
    return frame.to_csv(index_label="\\".join(table.variables), lineterminator="\n")
