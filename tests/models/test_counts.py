import numpy as np
import pandas as pd
import pytest

from checker import models
from checker.models.tables.counts import as_counts

PEOPLE = pd.DataFrame({"x": list("aabbb"), "y": list("uvuvv"), "z": list("ppqpq")})


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([[1, -2], [3, 4]], r"negative.*A = 1, B = 2"),
        ([[1, 2], [np.nan, 4]], r"missing.*A = 2, B = 1"),
        ([[1, 2], [3, np.inf]], "infinite"),
        ([[1, 2], [3, None]], "missing"),
        (np.ma.masked_equal([[1, 2], [3, 4]], 3), "missing"),
        ([[1, 2], [3]], "equal length"),
        ([["a", "b"]], "number in every cell"),
        (PEOPLE, "list of cases"),
        (pd.DataFrame({"x": [0, 1] * 9, "y": [0, 1, 1] * 6}), "list of cases"),
        (pd.DataFrame({"x": [0, 0, 1], "y": [0, 1, 0], "count": [5, 6, 7]}), "list of cases"),
        ([], "number in every cell"),
        (5, "number in every cell"),
        ([[0, 0], [0, 0]], "every count is 0"),
    ],
)
def test_bad_counts_are_refused(data, message):
    with pytest.raises(ValueError, match=message):
        models.loglinear(data, "[A]")


@pytest.mark.parametrize("name", ["All", "Total", "合計", "everyone"])
def test_totals_are_not_counted_twice(name):
    with pytest.raises(ValueError, match="counted twice"):
        as_counts(pd.crosstab(PEOPLE.x, PEOPLE.y, margins=True, margins_name=name))


def test_totals_of_a_three_way_crosstab_are_refused():
    with pytest.raises(ValueError, match="margins=False"):
        as_counts(pd.crosstab([PEOPLE.x, PEOPLE.z], PEOPLE.y, margins=True))


def test_a_real_level_called_all_is_kept():
    frame = pd.DataFrame([[1, 2], [3, 4], [9, 1]], index=["None", "Some", "All"])
    assert as_counts(frame).sum() == 20


def test_narrow_integers_do_not_overflow():
    counts = np.array([[200, 100], [50, 250]], dtype=np.uint8)
    assert models.odds_ratio(counts).estimate == 10
    assert models.loglinear(counts, "[A][B]").fitted[0, 0] == pytest.approx(125)


def test_two_labelled_tables_are_compared_by_label():
    observed = models.Table([[5, 1], [2, 8]], ["x", "y"], ["ab", "uv"])
    reordered = models.Table([[2, 5], [8, 1]], ["y", "x"], ["uv", "ba"])
    assert models.g2(observed, reordered) == 0
