import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

from checker import datasets, models, plots
from checker.i18n import using_language


def s1():
    return models.two_factor(
        datasets.perceived_time(), "seconds", "condition", "state", draws=200, seed=1
    )


def kanji():
    return models.loglinear(datasets.foot_kanji(), "[AC][BC]")


ARGUMENTS = {
    "mean_plot": lambda: [s1()],
    "strip": lambda: [datasets.perceived_time(), "seconds", "condition", "state"],
    "densities": lambda: [s1(), "a"],
    "exceedance_curve": lambda: [s1(), "b"],
    "forest": lambda: [models.odds_ratio(datasets.foot_kanji(), given="grade")],
    "traces": lambda: [s1(), "sigma_e"],
    "probability_matrix": lambda: [s1()],
    "heatmap": lambda: [kanji().lambdas["AC"]],
    "decomposition": lambda: [s1().cells.mean],
    "bars": lambda: [datasets.breakfast()],
    "mosaic": lambda: [datasets.titanic()],
    "model_graph": lambda: [kanji()],
    "ipf_convergence": lambda: [kanji()],
    "chi_square": lambda: [kanji(), None, kanji().bootstrap(200, seed=1)],
}
AWKWARD = models.Table(
    [[5, 0, 300], [0, 0, 0], [12, 40, 7]],
    ["income in $ (not $k)", "とても長い名前をもつ日本語の変数の例です"],
    [["$5 to $10", "_under $x^$", "on and " * 12], ["まったくそう思わない人", "$a$", None]],
)


def shown(figure):
    return [text.get_text() for text in figure.findobj(Text) if text.get_visible()]


@pytest.mark.parametrize("name", ARGUMENTS)
def test_in_japanese_it_makes_one_opaque_figure_with_no_english_left(name, render):
    with using_language("ja"), plt.rc_context({"figure.facecolor": (1, 1, 1, 0)}):
        ax = getattr(plots, name)(*ARGUMENTS[name]())
        render(ax.figure)
    assert plt.get_fignums() == [ax.figure.number]
    assert ax.figure.get_facecolor() == (1, 1, 1, 1)
    words = re.sub(r"\$.*?\$", "", " ".join(shown(ax.figure)))
    assert not re.findall("[a-z]{3,}", words)


@pytest.mark.parametrize("name", ARGUMENTS)
def test_it_draws_on_the_axes_given(name):
    figure, (other, ax) = plt.subplots(1, 2)
    assert getattr(plots, name)(*ARGUMENTS[name](), ax=ax, title="Mine") is ax
    assert ax.get_title() == "Mine"
    assert ax.has_data() and not other.has_data()
    assert plt.get_fignums() == [figure.number]


@pytest.mark.parametrize("name", ["mean_plot", "heatmap", "decomposition", "bars", "mosaic"])
def test_awkward_labels_stay_text_and_stay_in_the_figure(name, render):
    figure = getattr(plots, name)(AWKWARD).figure
    render(figure)
    assert {r"\$5 to \$10", r"\$a\$"} <= set(shown(figure))
    box, (width, height) = figure.get_tightbbox(), figure.get_size_inches()
    assert min(box.x0, box.y0, width - box.x1, height - box.y1) > -0.1


def test_a_large_design_has_a_different_line_for_each_level(render):
    means = np.random.default_rng(1).normal(5000, 0.1, (20, 20))
    ax = plots.mean_plot(means)
    render(ax.figure)
    assert len({(line.get_color(), line.get_marker()) for line in ax.lines}) == 20
    assert len(plots.decomposition(means).figure.axes) == 2  # a colour key replaces the numbers


@pytest.mark.parametrize(
    ("draw", "cause"),
    [
        (lambda: plots.mean_plot(datasets.foot_kanji()), "2 variables"),
        (lambda: plots.heatmap(pd.DataFrame({"x": ["a"]})), "table of numbers"),
        (lambda: plots.heatmap([1, 2], limit=0), "above 0"),
        (lambda: plots.decomposition([[1, np.nan], [1, 2]]), "missing"),
        (lambda: plots.densities([1, np.nan]), "finite"),
        (lambda: plots.densities({}), "nothing"),
        (lambda: plots.densities(np.ones((5, 1000))), "first axis"),
        (lambda: plots.densities([-1, 1], log=True), "above 0"),
        (lambda: plots.densities(kanji()), "array of draws"),
        (lambda: plots.forest(s1(), "c"), "of must be"),
        (lambda: plots.forest([1, 2], level=95), "between 0 and 1"),
        (lambda: plots.traces(np.ones((100, 3))), "chains"),
        (lambda: plots.probability_matrix([[0, 2], [1, 0]]), "probabilities"),
        (lambda: plots.bars([[1, -1], [1, 1]]), "negative"),
        (lambda: plots.mosaic(np.ones((2,) * 5)), "2–4 variables"),
        (lambda: plots.mosaic(np.ones((60, 60))), "at most"),
        (lambda: plots.model_graph("[AB]", given="C"), "not in"),
        (lambda: plots.ipf_convergence(datasets.breakfast()), "a table and a model"),
        (lambda: plots.chi_square(0), "df"),
    ],
)
def test_bad_input_names_its_cause_and_leaves_no_figure(draw, cause):
    with pytest.raises(ValueError, match=cause):
        draw()
    assert not plt.get_fignums()
