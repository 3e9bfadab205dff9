import json

import numpy as np
import pandas as pd
import pytest

from checker import datasets
from checker.i18n import using_language

PUBLISHED = ["ucb_admissions", "hair_eye", "titanic", "alcohol_cigarette_marijuana"]


def summaries(rows):
    cells = rows.groupby(["state", "condition"], observed=True, sort=False)["seconds"]
    return np.column_stack([cells.size(), cells.mean(), cells.std(ddof=0)])


@pytest.mark.parametrize("subject", ["S1", "S2", "S3"])
def test_the_reconstruction_has_the_shipped_summaries(subject):
    rows, cells = datasets.perceived_time(subject), datasets.perceived_time_cells(subject)
    assert (list(rows), len(rows)) == (["condition", "state", "seconds"], 80)
    np.testing.assert_allclose(summaries(rows), cells[["n", "mean", "sd"]], rtol=1e-13)
    orders = rows["seconds"].to_numpy().reshape(8, 10).argsort()
    assert len(np.unique(orders, axis=0)) == 8


@pytest.mark.parametrize("subject", ["S1", "S2", "S3"])
def test_the_summaries_are_those_of_the_original_measurements(reference, subject):
    raw = pd.read_csv(reference / "perceived_time_raw.csv").query("subject == @subject")
    rebuilt = datasets.perceived_time(subject)
    np.testing.assert_allclose(summaries(raw), summaries(rebuilt), atol=5e-5)


def test_the_reconstruction_is_frozen():
    first = datasets.perceived_time("S1")["seconds"][:2].round(6).tolist()
    assert first == [30.558456, 32.76516]


def test_an_unknown_subject_is_refused():
    with pytest.raises(ValueError, match="S4"):
        datasets.perceived_time("S4")


def test_the_illustrative_tables():
    assert datasets.breakfast().tolist() == [[60, 20], [30, 40]]
    assert datasets.foot_kanji().margin("foot", "kanji").tolist() == [[123, 57], [97, 123]]
    assert datasets.foot_kanji().given(grade="lower").tolist() == [[15, 25], [45, 115]]


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_tables_match_r(reference, name):
    tables = json.loads((reference / "r_loglinear.json").read_bytes())
    expected = next(table for table in tables if table["name"] == name)
    table = getattr(datasets, name)()
    assert table.tolist() == expected["counts"]
    for levels, variable in zip(table.levels, expected["variables"], strict=True):
        assert [each.lower() for each in levels] == [each.lower() for each in variable["levels"]]


def test_each_call_gives_a_fresh_copy():
    datasets.breakfast()[0, 0] = 0
    rows = datasets.perceived_time("S1")
    rows["seconds"] = 0
    assert datasets.breakfast()[0, 0] == 60
    assert datasets.perceived_time("S1")["seconds"].min() > 20


def test_levels_are_translated_and_names_and_numbers_are_not():
    english = datasets.perceived_time("S2")
    with using_language("ja"):
        rows, table = datasets.perceived_time("S2"), datasets.foot_kanji()
        assert datasets.breakfast().levels[1] == ("遅刻なし", "遅刻あり")
    assert list(rows["condition"].cat.categories) == ["対照", "聴音", "音読", "運動"]
    assert list(rows["state"].cat.categories) == ["平常時", "起床直後"]
    assert rows["seconds"].equals(english["seconds"])
    assert table.variables == ("foot", "kanji", "grade")
    assert table.levels == (("大きい", "小さい"), ("高い", "低い"), ("低学年", "高学年"))
