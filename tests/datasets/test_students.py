import hashlib

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from checker import datasets
from checker.datasets import (
    canonical_id,
    has_id,
    student_measurements,
    student_stream,
    student_table,
)
from checker.models import Table

MEANS = Table([[30, 32], [29, 35]], ["sound", "time"], [["quiet", "music"], ["pm", "am"]])


def test_an_id_ignores_case_width_and_spaces_but_not_zeros():
    assert {canonical_id(each) for each in ["a012", " A012\n", "　Ａ０１２", "\u200bA012"]} == {
        "a012"
    }
    assert canonical_id(12) == canonical_id(np.int64(12)) == "12" != canonical_id("012")
    with pytest.raises(ValueError, match="quotation"):
        canonical_id(12.0)


def test_placeholders_share_one_set_of_data():
    placeholders = ["", " ", "...", "…", None, ...]
    assert not any(map(has_id, placeholders))
    assert has_id(0)
    assert len({student_stream(each, "x").uniform() for each in placeholders}) == 1


def test_students_and_purposes_get_unrelated_streams():
    keys = [("a", "bc"), ("ab", "c"), ("a", "b"), ("07", "b"), ("7", "b")]
    assert len({student_stream(*key).uniform() for key in keys}) == len(keys)


def test_the_stream_is_frozen():
    """If this fails, every student's assignment has changed. Do not update the figures."""
    stream = student_stream("A0123", "pin")
    block = hashlib.shake_256(b'["student", "a0123", "pin"]' + (1).to_bytes(8, "big")).digest(8)
    assert stream.uniform() == (int.from_bytes(block, "big") >> 11) / 2**53
    normals = stream.normal(size=1000).astype(">f8").tobytes()
    assert hashlib.sha256(normals).hexdigest()[:16] == "dea30f6fe9883260"
    assert stream.integers(1, 100, 4).tolist() == [23, 33, 39, 88]
    assert stream.choice("abcdef") == "f"
    assert student_table("A0123", datasets.breakfast(), 200).tolist() == [[79, 30], [42, 49]]
    assert student_measurements("A0123", MEANS, 2, 1)["y"].tolist() == [29.39, 36.31, 28.47, 34.28]


def test_the_stream_has_the_right_distributions():
    stream = student_stream("a", "distributions")
    assert stats.kstest(stream.uniform(2, 5, 50_000), stats.uniform(2, 3).cdf).pvalue > 0.01
    assert stats.kstest(stream.normal(1, 3, 50_000), stats.norm(1, 3).cdf).pvalue > 0.01
    assert stats.chisquare(np.bincount(stream.integers(6, size=6000), minlength=6)).pvalue > 0.01
    counts = stream.multinomial(10_000, [0, 1, 3, 6, 0])
    assert counts[0] == counts[-1] == 0
    assert stats.chisquare(counts[1:-1], [1000, 3000, 6000]).pvalue > 0.01


def test_a_table_keeps_its_labels_and_is_drawn_until_accepted():
    shares = datasets.foot_kanji()
    for student in range(20):
        table = student_table(student, shares, 100, accept=lambda t: t.min() >= 4)
        assert (table.sum(), table.levels) == (100, shares.levels)
        assert table.min() >= 4
    with pytest.raises(ValueError, match="accept="):
        student_table(1, shares, 10, accept=lambda table: False)


def test_measurements_follow_the_design():
    sizes = [[500, 600], [700, 800]]
    rows = student_measurements("a", MEANS, 2, sizes, y="seconds", decimals=1)
    cells = rows.groupby(["sound", "time"], observed=True)["seconds"]
    assert cells.size().unstack().to_numpy().tolist() == sizes
    np.testing.assert_allclose(cells.mean().unstack(), MEANS, atol=0.3)
    np.testing.assert_allclose(cells.std(), 2, atol=0.2)
    assert rows["seconds"].equals(rows["seconds"].round(1))


@pytest.mark.parametrize(("sd", "n"), [(-1, 5), (1, 0), (1, 2.5), (1, [5, 6]), (np.nan, 5)])
def test_a_bad_design_is_refused(sd, n):
    with pytest.raises(ValueError, match=r"sd|n must"):
        student_measurements("a", MEANS, sd, n)


@pytest.mark.parametrize("shares", [[0, 0], [-1, 2], [np.nan, 1]])
def test_bad_probabilities_are_refused(shares):
    with pytest.raises(ValueError, match="probabilities"):
        student_table("a", shares, 10)


def test_a_students_rows_are_their_own_and_never_change():
    frame = pd.DataFrame({"row": range(30), "group": list("abc") * 10}, index=[7] * 30)
    mine = datasets.student_rows(" ａ0123", frame, n=5)
    # The five least of the stream's first 30 words, worked out here from the hash itself.
    words = hashlib.shake_256(b'["student", "a0123", "rows"]' + (1).to_bytes(8)).digest(240)
    assert list(mine.row) == sorted(sorted(range(30), key=lambda i: words[8 * i : 8 * i + 8])[:5])
    assert list(mine.index) == [0, 1, 2, 3, 4]
    assert not mine.equals(datasets.student_rows("A0124", frame, n=5))
    by_group = datasets.student_rows(
        "A0123", frame, n=4, by="group", accept=lambda r: r.row[0] == 0
    )
    assert (by_group.group.value_counts() == 4).all() and by_group.row[0] == 0
    with pytest.raises(ValueError, match="11 rows cannot be drawn from 10"):
        datasets.student_rows("A0123", frame, n=11, by="group")
