import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

from checker import datasets
from checker.answers import Answer, Cells, Exercise
from checker.i18n import using_language
from checker.models import Table, cell_summary

MEANS = Exercise(
    "means",
    Cells(2),
    data=lambda: datasets.perceived_time("S1"),
    reference=lambda rows: cell_summary(rows, "seconds", "condition", "state").mean,
)


def routes():
    rows = datasets.perceived_time("S1")
    as_text = rows.astype({"condition": str, "state": str})
    long = as_text.groupby(["condition", "state"])["seconds"].mean()
    wide = rows.pivot_table("seconds", "condition", "state", observed=True)
    return [
        long,
        long.to_frame(),
        long.unstack(),
        long.unstack().T,
        long.to_dict(),
        wide.to_numpy(),
    ]


@pytest.mark.parametrize("language", ["en", "ja"])
def test_labels_decide_the_order_in_either_language_and_survive_json(language):
    with using_language(language):
        answers = routes()
    for answer in answers:
        assert MEANS.judge(answer).status == "correct"
        sent = json.loads(json.dumps(asdict(Answer.of(answer))))
        assert Answer.from_json(sent) == Answer.of(answer)


def test_right_numbers_under_wrong_labels_are_wrong():
    wide = routes()[2]
    assert not MEANS.judge(wide.set_axis(wide.columns[::-1], axis=1))


def test_an_unlabelled_transpose_is_named():
    verdict = MEANS.judge(routes()[-1].T)
    assert (verdict.status, verdict.mistake) == ("incorrect", "transposed")


def test_wrong_cells_are_listed_without_their_right_values():
    cells = routes()[-1].copy()
    cells[2, 1] = 99
    detail = MEANS.judge(cells).detail
    assert "1 of 8" in detail and "[2, 1] reading_aloud, just_awake" in detail
    assert "29.48" not in detail


@pytest.mark.parametrize(
    "answer", [30.0, np.ones(8), np.ones((2, 4)), [[1, 2], [3]], np.full((4, 2), np.nan)], ids=str
)
def test_a_wrong_shape_is_invalid(answer):
    verdict = MEANS.judge(answer)
    assert verdict.status == "invalid" and "4 × 2" in verdict.message


def test_axes_with_the_same_levels_are_told_apart_by_name():
    table = datasets.alcohol_cigarette_marijuana()
    exercise = Exercise("t", Cells(0), reference=table)
    assert exercise.judge(table.to_frame()) and exercise.judge(table.T)
    assert exercise.judge(table.T.values).mistake == "transposed"


def test_a_plain_frame_and_a_column_are_read_by_position():
    assert Exercise("t", Cells(), reference=Table([[1, 2], [3, 4]])).judge(
        pd.DataFrame([[1, 2], [3, 4]])
    )
    assert Exercise("v", Cells(), reference=np.array([1.0, 2.0])).judge([[1], [2]])


@pytest.mark.parametrize(
    "fields",
    [None, {}, {"foreign": None, "levels": [["a"]], "variables": 3, "value": [1, 2]}],
    ids=str,
)
def test_damaged_json_is_invalid(fields):
    assert MEANS.judge(Answer.from_json(fields)).status == "invalid"
