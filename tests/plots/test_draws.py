import numpy as np
import pytest
from scipy import stats

from checker import datasets, models, plots

NORMAL = np.random.default_rng(1).normal(size=100_000)


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_mean_plot_shows_the_exact_intervals(post):
    ax = plots.mean_plot(post, level=0.9)
    exact = post.exact().contrast([[0, 0], [0, 0], [0, 1], [0, 0]])
    assert ax.lines[1].get_ydata()[2] == pytest.approx(exact.mean, abs=0.03)
    ends = ax.collections[1].get_segments()[2][:, 1]
    assert ends == pytest.approx(exact.quantile([0.05, 0.95]), abs=0.05)
    assert len({line.get_linestyle() for line in ax.lines}) == 2


def test_mean_plot_can_swap_the_factors(post):
    ax = plots.mean_plot(post.cells, x="state")
    assert [line.get_ydata().tolist() for line in ax.lines] == post.cells.mean.tolist()
    assert len(plots.mean_plot(post, x="state").collections) == 4


def test_strip_puts_each_measurement_in_its_cell():
    data = datasets.perceived_time().sample(frac=1, random_state=1)
    x, y = plots.strip(data, "seconds", "condition", "state").lines[1].get_data()
    cell = data.query("condition == 'reading_aloud' and state == 'just_awake'")
    assert sorted(y[x.round() == 2]) == sorted(cell["seconds"])


@pytest.mark.parametrize(("centre", "scale"), [(0, 1), (5000, 0.1), (0.001, 1e-5)])
def test_density_matches_the_normal_on_any_scale(centre, scale):
    x, y = plots.densities(centre + scale * NORMAL).lines[0].get_data()
    assert y * scale == pytest.approx(stats.norm.pdf((x - centre) / scale), abs=0.01)


def test_density_keeps_its_height_at_a_bound():
    x, y = plots.densities(abs(NORMAL)).lines[0].get_data()
    assert x[0] >= 0
    assert y[0] == pytest.approx(stats.halfnorm.pdf(0), abs=0.03)


def test_shaded_area_is_the_stated_probability():
    ax = plots.densities(NORMAL, threshold=1)
    x, y = ax.collections[0].get_paths()[0].vertices.T
    assert abs(np.trapezoid(y, x)) == pytest.approx(stats.norm.sf(1), abs=0.005)
    assert legend(ax) == [f"P(> 1) = {(NORMAL > 1).mean():.3f}"]


def test_exact_curve_agrees_on_a_log_axis():
    drawn, exact = plots.densities(np.exp(NORMAL), log=True, exact=stats.lognorm(1)).lines
    assert np.interp(drawn.get_xdata(), *exact.get_data()) == pytest.approx(
        drawn.get_ydata(), abs=0.01
    )


def test_constant_and_heavy_tailed_draws_are_drawn(render):
    ax = plots.densities({"fixed": np.ones(10), "ratio": NORMAL[1:] / NORMAL[:-1]})
    render(ax.figure)
    assert ax.get_xlim()[1] < 25


def test_exceedance_curve_is_the_survival_function():
    ax = plots.exceedance_curve(NORMAL, mark=5)
    c, p = ax.lines[0].get_data()
    assert p == pytest.approx(stats.norm.sf(c), abs=0.005)
    assert legend(ax) == ["P(> 5) < 0.001"]


def test_forest_of_draws():
    ax = plots.forest({"x": NORMAL, "far": 3 + NORMAL})
    ends = np.array(ax.collections[0].get_segments())[:, :, 0]
    assert ends == pytest.approx(np.array([[-1.96, 1.96], [1.04, 4.96]]), abs=0.03)
    assert plots.forest({"x": 5000 + NORMAL}).get_xlim()[0] > 4990


def test_forest_of_odds_ratios_shows_the_printed_figures():
    table = datasets.foot_kanji()
    ax = plots.forest([models.odds_ratio(table, given="grade"), models.odds_ratio(table)])
    assert ax.get_xscale() == "log"
    assert [text.get_text().split()[0] for text in ax.texts] == ["1.53", "0.52", "2.74"]


def test_forest_survives_empty_cells(render):
    counts = np.moveaxis([[[10, 20], [30, 0]], [[0, 0], [1, 2]], [[4, 0], [1, 2]]], 0, -1)
    ax = plots.forest(models.odds_ratio(counts, given="C"))
    render(ax.figure)
    assert [t.get_text().strip() for t in ax.texts] == [
        "0.00 [0.00, ∞]",
        "undefined",
        "∞ [0.00, ∞]",
    ]


@pytest.mark.parametrize(
    "analyse",
    [
        lambda table: models.loglinear(table, "[AB][AC][BC]"),
        lambda table: models.table_posterior(table, draws=2000, seed=1),
    ],
)
def test_forest_takes_a_list_of_terms_and_names_them(analyse):
    source = analyse(datasets.alcohol_cigarette_marijuana())

    def figures(of):
        return [text.get_text() for text in plots.forest(source, of).texts]

    assert len(figures(["AB", "AC"])) == 8
    assert figures(["AB", "AC"]) == figures("AB") + figures("AC")
    labels = [label.get_text() for label in plots.forest(source, ["A", "BC"]).get_yticklabels()]
    assert labels[:3] == ["A: yes", "A: no", "BC: yes, yes"]


def test_forest_of_lambdas_has_the_closed_form_interval():
    half = 1.96 * np.sqrt(1 / 60 + 1 / 20 + 1 / 30 + 1 / 40) / 4
    ax = plots.forest(models.loglinear(datasets.breakfast(), "[AB]"))
    expected = np.log(4) / 4 + np.array([-half, half])
    assert ax.collections[0].get_segments()[0][:, 0] == pytest.approx(expected, abs=1e-4)
    ax = plots.forest(models.table_posterior(datasets.breakfast(), draws=5000, seed=1), "AB")
    assert ax.collections[0].get_segments()[0][:, 0] == pytest.approx(expected, abs=0.02)


def test_traces_split_the_chains(post):
    top, bottom = plots.traces(post, first=50)
    assert top.lines[1].get_ydata().tolist() == post.mu[4000:4050].tolist()
    assert len(bottom.lines) == 5


def test_a_long_trace_keeps_its_outliers():
    draws = NORMAL[:99_991].copy()
    draws[[777, -1]] = 50, -50
    x, y = plots.traces(draws, first=None).lines[0].get_data()
    assert len(x) <= 2000
    assert (x[y.argmax()], x[y.argmin()]) == (778, 99_991)


def test_probability_matrix_reads_row_over_column(post):
    cells = {text.get_position(): text.get_text() for text in plots.probability_matrix(post).texts}
    assert cells[0.5, 1.5] == f"{(post.a[:, 1] > post.a[:, 0]).mean():.3f}"
    assert cells[0.5, 0.5] == "–"
