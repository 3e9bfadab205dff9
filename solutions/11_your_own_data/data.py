"""Chapter 11's made-up data, and the example files that hold it."""

from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

from checker.datasets.students import student_measurements, student_stream
from checker.i18n import tr, translatable
from checker.models import Table

__all__ = ["example_files"]

MISTYPED_TRIAL = 14


def example_files(folder: str | Path = "example_data") -> dict[str, Path]:
    """Write four made-up CSV files and return their paths: "times", "ruler", "survey" and "lunch".

    Nothing is overwritten: where a name is taken by other content, the file gets the next free one.
    """
    texts = {
        "times": _run_sheet().to_csv(index=False, lineterminator="\n"),
        "ruler": _ruler_sheet(),
        "survey": _survey().to_csv(index=False, lineterminator="\n"),
        "lunch": _lunch_sheet(),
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


def _ruler_sheet() -> str:
    rows = ruler_drops()
    hands, columns = rows["hand"].cat.categories, rows["attention"].cat.categories
    by_hand = rows["cm"].to_numpy().reshape(2, 2, -1).transpose(0, 2, 1)
    lines = [f"{h},{x},{y}" for h, pairs in zip(hands, by_hand, strict=True) for x, y in pairs]
    return "\n".join([",".join(["hand", *columns]), *lines, ""])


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
