from itertools import combinations

import numpy as np
import pytest
from matplotlib.colors import to_hex
from scipy import stats

from checker import datasets, models, plots
from checker.plots.mosaics import tiles


def texts(ax):
    return [text.get_text() for text in ax.texts]


@pytest.mark.parametrize("seed", range(12))
def test_tiles_have_the_counts_as_areas_and_do_not_overlap(seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, 4, 2 + seed % 3)
    counts = rng.poisson(20, shape) * (rng.random(shape) < 0.7)
    counts.flat[0] += 1
    start, size = (each.reshape(-1, 2) for each in tiles(counts))
    areas, end = size.prod(axis=1), start + size
    assert areas / areas.sum() == pytest.approx(counts.ravel() / counts.sum())
    assert start.min() >= 0 and end.max() <= 1 + 1e-12
    for i, j in combinations(range(len(start)), 2):
        assert (np.minimum(end[i], end[j]) - np.maximum(start[i], start[j])).min() <= 1e-12


def test_mosaic_shades_by_residual():
    # The Pearson residuals are 1.73, −2.12, −1.85 and 2.27.
    ax = plots.mosaic(datasets.breakfast())
    fills = [to_hex(fill) for fill in ax.collections[0].get_facecolor()]
    assert fills == ["#ececec", "#f2bf98", "#ececec", "#a3cbe5"]
    dashed = [dashes is not None for _, dashes in ax.collections[0].get_linestyle()]
    assert dashed == [False, True, True, False]
    assert texts(ax) == ["60", "20", "30", "40"]
    assert texts(plots.mosaic(datasets.breakfast(), expected=True)) == ["48", "32", "42", "28"]


def test_heatmap_is_centred_on_zero_only_when_signed():
    signed = plots.heatmap([[-1.5, 0], [3, 1]])
    assert signed.collections[0].get_clim() == (-3, 3)
    assert texts(signed) == ["−1.50", "0.00", "3.00", "1.00"]
    assert plots.heatmap([1, 8]).collections[0].get_clim() == (0, 8)
    assert plots.heatmap([5000, 5001]).collections[0].get_clim() == (5000, 5001)


def test_decomposition_adds_up():
    table = [[1, 5, 6], [7, 3, 14]]
    whole, *parts = (mesh.get_array() for mesh in plots.decomposition(table).collections)
    assert whole.tolist() == sum(parts).tolist() == table
    assert parts[1].tolist() == [[-2] * 3, [2] * 3]
    assert parts[3].tolist() == [[-1, 3, -2], [1, -3, 2]]


def test_bars_show_shares_of_each_row():
    assert texts(plots.bars(datasets.breakfast(), proportions=True)) == ["75%", "43%", "25%", "57%"]


def test_graph_is_drawn_without_needless_crossings():
    ax = plots.model_graph("[AB][AC][BD][CD]")
    lengths = [np.hypot(*np.diff(line.get_xydata(), axis=0)[0]) for line in ax.lines]
    assert lengths == pytest.approx([np.sqrt(2)] * 4)  # the sides of a square, no diagonal


def test_graph_fades_the_lines_of_a_given_node_and_outlines_cliques():
    ax = plots.model_graph("[ABC][CD]", datasets.titanic(), given="age", cliques=True)
    assert [line.get_linestyle() for line in ax.lines] == ["-", ":", ":", ":"]
    assert len(ax.patches) == 2 + 4
    assert "survived" in texts(ax)


def test_ipf_is_exact_after_one_cycle_only_for_a_decomposable_model():
    slow, exact = plots.ipf_convergence(datasets.foot_kanji(), "[AB][AC][BC]", "[AC][BC]").lines
    assert np.interp(1, *exact.get_data()) < 1e-10
    assert np.interp(1, *slow.get_data()) > 1


@pytest.mark.parametrize("df", [1, 2, 7, 400])
def test_chi_square_curve_and_point(df):
    curve, point = plots.chi_square(df).lines
    x, y = curve.get_data()
    assert y[1:] == pytest.approx(stats.chi2.pdf(x[1:], df))
    assert point.get_xdata()[0] == pytest.approx(stats.chi2.isf(0.05, df))


def test_chi_square_of_a_comparison():
    table = datasets.foot_kanji()
    test = models.compare(*(models.loglinear(table, m) for m in ("[AC][BC]", "[AB][AC][BC]")))
    label = plots.chi_square(test).get_legend().get_texts()[-1].get_text()
    assert label == f"observed: 0.07\np = {stats.chi2.sf(0.0749, 1):.3f} (χ²)"
