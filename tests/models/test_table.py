import re

import numpy as np
import pandas as pd
import pytest

from checker import datasets, models
from checker.i18n import using_language
from checker.models import Table, decompose


@pytest.fixture
def table():
    levels = [["a", "b"], ["u", "v", "w"], ["p", "q"]]
    return Table(np.arange(12).reshape(2, 3, 2), ["x", "y", "z"], levels)


def test_margins_and_slices_keep_their_labels(table):
    assert table.margin("z", "A").tolist() == [[6, 24], [9, 27]]
    assert table.margin("z", "A").variables == ("z", "x")
    assert table.given(y="v").tolist() == [[2, 3], [8, 9]]
    assert np.sqrt(table + 1).levels == table.levels
    with pytest.raises(ValueError, match="no level 'k'"):
        table.given(y="k")


def test_pandas_round_trip(table):
    assert Table.of(table.to_series()).tolist() == table.tolist()
    assert Table.of(table.to_frame()).margin("x", "y", "z").tolist() == table.tolist()
    with pytest.raises(ValueError, match="appears twice"):
        Table.of(pd.Series([1, 2], ["a", "a"]))


def test_effects_sum_to_zero_and_rebuild_the_table():
    values = np.random.default_rng(1).normal(size=(3, 4))
    parts = decompose(values)
    assert list(parts) == ["", "A", "B", "AB"]
    assert parts[""] + parts["A"][:, None] + parts["B"].values + parts[
        "AB"
    ].values == pytest.approx(values)
    assert parts["AB"].sum(0) == pytest.approx(0)
    assert parts["AB"].sum(1) == pytest.approx(0)
    assert parts["BA"].tolist() == parts["AB"].T.tolist()
    assert "AC" not in parts


def test_a_cell_mean_may_be_the_sum_of_the_others():
    assert decompose(Table([[1, 2, 3], [2, 4, 6], [3, 6, 9]]))[""] == 4


def test_labels_stay_text_in_html():
    parts = decompose(Table([1, 2], ["<i>"], [["<script>", "b"]]))
    assert "<script>" not in parts._repr_html_()
    assert "<i>" not in parts._repr_html_()


def test_levels_keep_a_categoricals_order():
    answers = pd.Series(pd.Categorical(["high", "high", "low"], ["low", "high"]))
    table = Table.of(answers.value_counts())
    assert (table.levels, table.tolist()) == ((("low", "high"),), [1, 2])


def test_only_the_workbooks_own_names_are_translated():
    def shown(table, rows):
        fit = models.loglinear(table, "[AC][BC]")
        post = models.two_factor(rows, "seconds", "condition", "state", draws=10, seed=1)
        ratios = (
            fit.odds_ratio("A", "C"),
            models.mantel_haenszel(table),
            models.odds_ratio(table, given="C"),
        )
        return [repr(x) for x in (table, fit, fit.lambdas, *ratios, post.cells, post.pairwise("a"))]

    with using_language("ja"):
        table, rows = datasets.foot_kanji(), datasets.perceived_time("S1")
        own_table = Table(table.values, ["foot", "kanji", "grade"])
        own_rows = rows.set_axis(["condition", "state", "seconds"], axis=1)
        for bundled, own in zip(shown(table, rows), shown(own_table, own_rows), strict=True):
            assert re.search("学年|条件", bundled) and not re.search("grade|condition", bundled)
            assert re.search("grade|condition", own) and not re.search("学年|条件", own)
