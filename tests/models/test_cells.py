import numpy as np
import pandas as pd
import pytest

from checker import datasets, models


@pytest.fixture
def data():
    return pd.DataFrame({"A": list("zzzzyyyy"), "B": [2, 2, 1, 1] * 2, "y": np.arange(8.0) ** 2})


def summary(data):
    return models.cell_summary(data, y="y", a="A", b="B")


def test_it_matches_pandas_on_unbalanced_data():
    rng = np.random.default_rng(1)
    data = pd.DataFrame(
        {"A": rng.integers(5, size=300), "B": rng.integers(3, size=300), "y": rng.normal(size=300)}
    )
    groups = data.groupby(["A", "B"]).y
    ours = summary(data).to_frame().sort_values(["A", "B"])
    expected = np.column_stack([groups.size(), groups.mean(), groups.std(ddof=0)])
    np.testing.assert_allclose(ours[["n", "mean", "sd"]], expected)


def test_levels_keep_their_first_appearance_or_a_categoricals_order(data):
    assert summary(data).n.levels == (("z", "y"), (2, 1))
    data["A"] = pd.Categorical(data.A, ["unused", "y", "z"])
    assert summary(data).n.levels[0] == ("y", "z")
    assert summary(data).mean[0, 0] == 20.5


def test_it_is_shown_like_the_books_table():
    cells = models.cell_summary(datasets.perceived_time("S1"), "seconds", "condition", "state")
    assert "SD 2.27 2.43 1.52 2.04 1.79 2.70 2.61 2.10" in " ".join(repr(cells).split())
    assert "just_awake" in cells._repr_html_()


def test_small_measurements_keep_their_digits(data):
    assert "0.0000425" in repr(summary(data.assign(y=data.y * 1e-6)))


@pytest.mark.parametrize(
    ("column", "value", "problem"),
    [
        ("y", np.nan, "y is missing"),
        ("y", pd.NA, "y is missing"),
        ("y", "12 s", "y is not a number"),
        ("y", np.inf, "y is infinite"),
        ("A", None, "A is missing"),
        ("A", " ", "A is missing"),
    ],
)
def test_no_row_is_dropped_silently(data, column, value, problem):
    data = data.astype(object).set_axis(range(100, 108))
    data.loc[[102, 105], column] = value
    with pytest.raises(ValueError, match=f"{problem}.*102, 105"):
        summary(data)


def test_dates_are_not_measurements(data):
    with pytest.raises(ValueError, match="not a number"):
        summary(data.assign(y=pd.date_range("2020-01-01", periods=8)))


def test_an_empty_cell_is_named(data):
    with pytest.raises(ValueError, match=r"empty: \(y, 1\)"):
        summary(data[:6])


@pytest.mark.parametrize(("rows", "count"), [(4, 1), (0, 0)])
def test_a_factor_needs_two_levels(data, rows, count):
    with pytest.raises(ValueError, match=f"A has {count}"):
        summary(data[:rows])


def test_a_wrong_column_is_named(data):
    with pytest.raises(ValueError, match=r"'time'.*A, B, y"):
        models.cell_summary(data, "time", "A", "B")
    with pytest.raises(ValueError, match="two roles"):
        models.cell_summary(data, "y", "A", "A")


def test_measurements_given_as_factors_are_refused_before_any_table_is_made():
    x = np.arange(100_000)
    with pytest.raises(ValueError, match="limit is 2,500"):
        summary({"A": x, "B": x, "y": x})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"n": [2, 2.5, 2, 2]}, "n is not a whole number"),
        ({"n": [2, 0, 2, 2]}, "n is not a whole number"),
        ({"n": [2, 1, 5, 5]}, "although n is 1"),
        ({"sd": [1, -1, 1, 1]}, "sd is negative"),
        ({"sd": [1, np.nan, 1, 1]}, "sd is missing"),
    ],
)
def test_impossible_summaries_are_refused(data, change, message):
    with pytest.raises(ValueError, match=message):
        models.two_factor_from_cells(summary(data).to_frame().assign(**change), "A", "B")


def test_a_cell_given_twice_is_refused(data):
    cells = summary(data).to_frame()
    with pytest.raises(ValueError, match=r"one row a cell.*\(z, 2\)"):
        models.two_factor_from_cells(pd.concat([cells, cells[:1]]), "A", "B")
