"""The published data give the figures that are printed for them."""

import pytest
import statsmodels.formula.api as smf
from statsmodels.datasets import china_smoking

from checker import datasets, models, set_language

# The residual sum of squares of R's lm(y ~ a * b).
EXPERIMENTS = {
    "tooth_growth": (60, "length", "supplement", "dose", 712.106),
    "warp_breaks": (54, "breaks", "wool", "tension", 5745.111),
    "poisons": (48, "hours", "poison", "treatment", 80.0725),
    "cabbages": (60, "vitamin_c", "cultivar", "planting", 2491.1),
    "foster_rats": (61, "grams", "litter", "foster_mother", 2440.8165),
    "jaw_growth": (108, "mm", "sex", "age", 526.0426),
    "oats": (72, "harvest", "variety", "nitrogen", 29857.333),
}


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_has_the_residuals_that_r_finds(name):
    size, y, a, b, sse = EXPERIMENTS[name]
    rows = getattr(datasets, name)()
    assert len(rows) == size and not rows.isna().any(axis=None)
    assert smf.ols(f"{y} ~ C({a}) * C({b})", rows).fit().ssr == pytest.approx(sse, rel=1e-6)


def test_the_other_measurements_have_their_published_means():
    assert datasets.light_speeds()["km_per_s"].mean() == pytest.approx(299_852.4)
    assert datasets.sleep_study()["reaction_ms"].mean() == pytest.approx(298.5079, abs=1e-4)
    assert datasets.grass_uptake()["uptake"].mean() == pytest.approx(27.2131, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "total", "ratio"),
    [
        ("aspirin", 22_071, 1.83),
        ("lung_cancer", 1_418, 2.97),
        ("death_penalty", 674, 1.45),
        ("kidney_stones", 700, 0.75),
    ],
)
def test_a_table_has_its_total_and_marginal_odds_ratio(name, total, ratio):
    table = getattr(datasets, name)()
    (a, b), (c, d) = table.margin("A", "B").values
    assert (table.sum(), round(a * d / (b * c), 2)) == (total, ratio)


def test_the_four_way_tables_have_their_published_deviances():
    assert models.loglinear(datasets.seat_belts(), "[AB][AC][AD][BC][BD][CD]").g2 == pytest.approx(
        23.4, abs=0.05
    )
    assert models.loglinear(datasets.housing(), "[A][BCD]").g2 == pytest.approx(217.46, abs=0.005)


def test_levels_follow_the_language():
    set_language("ja")
    assert datasets.tooth_growth()["supplement"].cat.categories[0] == "オレンジジュース"


def test_the_chinese_cities_are_those_of_statsmodels():
    by_city = datasets.china_smoking().values.reshape(4, 8).T
    assert (by_city == china_smoking.load().data.to_numpy()).all()
