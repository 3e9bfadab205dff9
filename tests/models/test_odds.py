import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.contingency_tables import StratifiedTable

from checker import models
from checker.i18n import using_language

KANJI = models.Table(
    [[[15, 108], [25, 32]], [[45, 52], [115, 8]]],
    ["foot", "kanji", "grade"],
    [["large", "small"], ["high", "low"], ["lower", "upper"]],
)


def test_marginal_conditional_and_fitted():
    assert models.odds_ratio(KANJI).estimate == approx(123 * 123 / (57 * 97))
    by_grade = models.odds_ratio(KANJI, given="grade")
    assert by_grade.estimate.values == approx([1.53, 0.52], abs=5e-3)
    assert by_grade.estimate.levels == (("lower", "upper"),)
    fitted = models.loglinear(KANJI, "[AC][BC]").fitted
    assert models.odds_ratio(fitted, given="C").estimate.values == approx([1, 1])
    assert models.odds_ratio(KANJI, given="foot").counts.variables == ("kanji", "grade", "foot")


def test_it_says_which_levels_it_compares():
    flipped = models.odds_ratio(KANJI, rows=("small", "large"))
    assert flipped.estimate == approx(1 / models.odds_ratio(KANJI).estimate)
    assert "kanji = high rather than low, for foot = small over" in repr(flipped)


def test_more_than_two_levels_need_a_choice():
    counts = [[1, 2, 3], [4, 5, 6]]
    with pytest.raises(ValueError, match="columns="):
        models.odds_ratio(counts)
    assert models.odds_ratio(counts, columns=(1, 3)).estimate == 0.5
    with pytest.raises(ValueError, match="two different variables"):
        models.odds_ratio(KANJI, "A", "foot")


def test_nothing_is_added_to_a_cell_unless_asked():
    counts = [[10, 20], [30, 0]]
    assert models.odds_ratio(counts).estimate == 0
    assert models.odds_ratio(counts).interval() == (0, np.inf)
    assert models.odds_ratio(counts[::-1]).estimate == np.inf
    assert models.odds_ratio(counts, correction=True).estimate == approx(10.5 * 0.5 / 20.5 / 30.5)
    with pytest.raises(ValueError, match="0/0"):
        models.odds_ratio([[0, 0], [1, 2]])


def test_fishers_tea_taster():
    """The figures of R's fisher.test; the p-values are 34/70 and 17/70."""
    tea = models.fisher_exact([[3, 1], [1, 3]])
    assert (tea.p_value, tea.estimate) == approx((34 / 70, 6.408309), rel=1e-5)
    assert tea.interval() == approx((0.2117, 621.93), rel=1e-2)
    assert models.fisher_exact([[3, 1], [1, 3]], alternative="greater").p_value == approx(17 / 70)
    assert models.fisher_exact([[3, 0], [1, 3]]).interval()[1] == np.inf


@pytest.mark.parametrize("seed", range(9))
def test_the_exact_interval_agrees_with_scipy(seed):
    rng = np.random.default_rng(seed)
    counts = rng.poisson([1, 4, 400][seed % 3], (2, 2)) + np.eye(2, dtype=int)[::-1]
    ours, theirs = models.fisher_exact(counts), stats.contingency.odds_ratio(counts)
    assert ours.estimate == approx(theirs.statistic, rel=1e-8)
    assert ours.interval(0.9) == approx(tuple(theirs.confidence_interval(0.9)), rel=1e-7)


def test_fisher_on_a_huge_table():
    counts = [[10**7, 10**7 + 9000], [10**7, 10**7]]
    assert models.fisher_exact(counts).p_value == approx(
        stats.chi2_contingency(counts)[1], rel=1e-3
    )
    assert models.fisher_exact([[10**7, 1], [1, 10**7]]).p_value == 0


def test_mantel_haenszel_agrees_with_statsmodels_and_skips_empty_strata():
    counts = np.random.default_rng(1).poisson(6, (2, 2, 5))
    theirs = StratifiedTable(counts.astype(float))
    padded = np.dstack([counts, [[0, 0], [0, 0]], [[1, 0], [0, 0]]])
    ours = models.mantel_haenszel(padded)
    assert ours.estimate == approx(theirs.oddsratio_pooled)
    assert ours.interval() == approx(theirs.oddsratio_pooled_confint())
    assert ours.p_value == approx(theirs.test_null_odds().pvalue)


def test_fishers_alternative_is_shown_in_japanese():
    with using_language("ja"):
        assert "（両側）" in repr(models.fisher_exact([[4, 1], [1, 4]]))
