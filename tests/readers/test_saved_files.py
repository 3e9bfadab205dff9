"""Made-up files, which models wrote without seeing the readers, each with what its author meant."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from checker.readers import read_measurements, read_table
from checker.readers.labels import fold
from tests.readers.arguments import offered_by

with Path(__file__).with_name("saved_files.jsonl").open(encoding="utf-8") as lines:
    CASES = list(map(json.loads, lines))


def plain(label):
    text = fold(str(label))
    return f"{float(text.replace(',', '.')):g}" if re.fullmatch(r"\d+([.,]\d+)?", text) else text


def holds_the_counts(table, truth):
    cells = zip(table.to_series().index.to_frame().to_numpy(), table.ravel(), strict=True)
    found, meant = (
        Counter((*sorted(map(plain, labels)), n) for labels, n in each if n)
        for each in (cells, truth)
    )
    shape = [len(set(levels)) for levels in zip(*(labels for labels, _ in truth), strict=True)]
    return found == meant and sorted(table.shape) == sorted(shape)


def holds_the_measurements(frame, truth):
    for y in frame.select_dtypes("number"):
        rows = frame.dropna(subset=y)
        if sorted(rows[y]) == pytest.approx(sorted(value for _, value in truth)):
            found = [(set(map(plain, row)), row[y]) for _, row in rows.iterrows()]
            return all(
                any(abs(x - value) < 1e-6 and set(map(plain, levels)) <= row for row, x in found)
                for levels, value in truth
            )
    return False


def reaches_the_truth(case, path, given, steps):
    """Whether the file is read rightly, at once or by arguments that the messages spell out."""
    is_table = case["reader"] == "table"
    read, holds = (
        (read_table, holds_the_counts) if is_table else (read_measurements, holds_the_measurements)
    )
    try:
        return holds(read(path, **given), case["truth"])
    except (ValueError, UserWarning) as message:
        offered = offered_by(message) if steps else []
    for name, value in offered:
        if name in given and name in ("skip", "replace"):
            value = given[name] + value if name == "skip" else given[name] | value
        if given.get(name) != value and reaches_the_truth(
            case, path, given | {name: value}, steps - 1
        ):
            return True
    return False


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_file_is_read_as_meant_or_its_message_leads_there(case, tmp_path, saved_xlsx):
    if "text" in case:
        path = tmp_path / "data.csv"
        path.write_bytes(case["text"].encode(case["encoding"]))
    else:
        path = saved_xlsx(case["rows"], case.get("merged") or [])
    assert reaches_the_truth(case, path, {}, steps=3)
