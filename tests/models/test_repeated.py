"""People measured more than once, against paired t intervals, lme4 and simulated truth."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from benchmarks.repeated_coverage import Study
from checker import datasets, models, plots
from checker.models.twofactor.people import people_of
from checker.models.twofactor.repeated import usual_lengths

PEERS = json.loads(Path(__file__).with_name("peers.json").read_bytes())
MIXED = Study("", (6, 9), (2, 3)).simulate(np.random.default_rng(1))[0]


def fit(data, **options):
    return models.two_factor(data, "y", "a", "b", **{"subject": "id", "seed": 1} | options)


def free_effects(post):
    """μ and the effects of all but the last levels, in R's order."""
    ab = post.ab[:, :-1, :-1].mT.reshape(len(post.mu), -1)
    return np.column_stack([post.mu, post.a[:, :-1], post.b[:, :-1], ab])


@pytest.fixture(scope="module")
def growth():
    return models.two_factor(datasets.jaw_growth(), "mm", "sex", "age", subject="child", seed=1)


def test_unequal_groups_agree_with_lme4(growth):
    theirs, ours = PEERS["growth"], free_effects(growth)
    assert ours.mean(0) == approx(theirs["estimate"], abs=0.01)
    # lme4 gives every age one standard error, where we give each its own.
    assert ours.std(0)[:2] == approx(theirs["se"][:2], rel=0.08)
    assert np.sqrt(growth.b.var(0).mean()) == approx(theirs["se"][2], rel=0.08)
    assert np.median(growth.sigma_subject) == approx(theirs["sigma_subject"], rel=0.05)
    assert np.median(growth.sigma_e) == approx(theirs["sigma_e"], rel=0.02)
    assert (growth.people, growth.within) == (27, ("age",))


def test_missing_cells_agree_with_nlme():
    data = datasets.jaw_growth().drop(range(6, 108, 7))
    post = models.two_factor(data, "mm", "sex", "age", subject="child", seed=1)
    theirs, ours = PEERS["growth_with_gaps"], free_effects(post)
    assert (abs(ours.mean(0) - theirs["estimate"]) < 0.2 * np.array(theirs["se"])).all()
    assert ours.std(0) == approx(theirs["se"], rel=0.25)
    assert post.diagnostics()["R-hat"].max() < 1.02


def test_two_factors_within_agree_with_lme4():
    data = datasets.oats().astype({"variety": str})  # in the order of the rows, as R had them
    post = models.two_factor(data, "harvest", "variety", "nitrogen", subject="block", seed=1)
    assert free_effects(post).mean(0) == approx(PEERS["oats"]["estimate"], abs=0.15)
    half = stats.t.ppf(0.975, 5) * PEERS["oats"]["se"][0]
    assert np.ptp(np.quantile(post.mu, [0.025, 0.975])) / 2 == approx(half, rel=0.05)


def test_many_trials_give_the_t_interval_of_peoples_own_effects():
    data = Study("", (14,), (2, 2), (12, 12)).simulate(np.random.default_rng(3))[0]
    own = data.groupby(["id", "a", "b"], observed=True)["y"].mean().to_numpy().reshape(14, 4)
    wanted = stats.ttest_1samp(own @ [1, -1, -1, 1] / 4, 0).confidence_interval()
    post = fit(data)
    assert np.quantile(post.ab[:, 0, 0], [0.025, 0.975]) == approx(
        wanted, abs=0.02 * np.ptp(wanted)
    )
    within = data.groupby(["id", "a", "b"], observed=True)["y"].var().mean()
    assert post.sigma_e.mean() == approx(within**0.5, rel=0.01)


@pytest.mark.parametrize(
    "study",
    [Study("", (5, 12), (2, 3), slope=1), Study("", (10,), (2, 2), (1, 6), missing=0.15)],
)
def test_intervals_cover(study):
    assert np.mean(list(study.coverage(80).values())) == approx(0.95, abs=0.025)


def test_the_spreads_are_those_of_the_simulated_people():
    rng, shape = np.random.default_rng(1), (400, 2, 2, 3)
    who, a, b, _ = np.indices(shape).reshape(4, -1)
    level, slope = 2 * stats.zscore(rng.normal(size=(2, 400)), axis=1)
    y = level[who] + (b - 0.5) * (1 + slope[who]) + rng.normal(size=who.size)
    post = fit(pd.DataFrame({"id": who, "a": a, "b": b, "y": y}), draws=100, burn_in=0)
    found = [x.mean() for x in (post.sigma_e, post.sigma_subject, post.sigma_total)]
    assert found == approx([1, 2, 6**0.5], rel=0.03)
    assert post.delta["b"] == approx(post.sigma_b / post.sigma_total)
    new = post.predict(seed=1)
    people, person = (post.compare((0, 1), (0, 0), same_person=same) for same in (False, True))
    assert person.dominance.mean() == approx((new[:, 0, 1] > new[:, 0, 0]).mean(), abs=0.02)
    assert people.dominance.mean() == approx((new[1:, 0, 1] > new[:-1, 0, 0]).mean(), abs=0.02)
    assert "two different people" in repr(people)
    assert "sigma_total" in repr(post.effect_sizes())


def test_order_names_and_scale_change_nothing():
    other = MIXED.sample(frac=1, random_state=1).assign(y=lambda d: 1e6 + d["y"] / 1000)
    other = other.assign(id=other["id"].map("P{}".format)).set_index("id")
    swapped = models.two_factor(other, "y", "b", "a", subject="id", seed=1)
    assert 1000 * swapped.ab.mT.std(0) == approx(fit(MIXED).ab.std(0), rel=0.03)


def test_both_factors_between_people():
    rows = datasets.perceived_time("S1").set_axis(["a", "b", "y"], axis=1).assign(id=range(80))
    plain = fit(rows, subject=None, draws=100)
    assert fit(rows, draws=100).cell_means == approx(plain.cell_means)
    trials = pd.concat([rows.assign(y=rows["y"] + shift) for shift in (-0.1, 0, 0.1)])
    assert fit(trials).mu.std() == approx(plain.exact().mu.sd, rel=0.03)


def test_traces_show_five_of_the_many_chains(growth):
    assert [len(ax.lines) for ax in plots.traces(growth)] == [5, 5]
    post = models.loglinear(datasets.foot_kanji(), "[AC][BC]").posterior(seed=1)
    assert [len(ax.lines) for ax in plots.traces(post)] == [5] * 4


def test_the_default_lengths_suit_the_request():
    assert len(fit(MIXED, draws=20).diagnostics()) == 15
    wide = Study("", (4,), (6, 6)).simulate(np.random.default_rng(1))[0]
    assert usual_lengths(
        people_of(wide, "y", "a", "b", "id", models.Table(np.ones((6, 6)))), None
    ) == (385, 50, 200)


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        *[(name, MIXED["id"]) for name in ("id", "ＩＤ", "SubjectNo", "被験者番号", "runner")],
        ("code", MIXED["id"].map("K-{:02}".format)),
    ],
)
def test_repeated_people_stop_the_fit(name, labels):
    data = MIXED.drop(columns="id").assign(**{name: labels})
    for frame in data, data.set_index(name), data.drop([0, 4]):
        with pytest.raises(ValueError, match=f"15 people.*subject='{name}'.*independent=True"):
            fit(frame, subject=None)
    assert fit(data, subject=None, independent=True, draws=10).mu.shape == (50,)


def test_other_columns_do_not_stop_it():
    rng, data = np.random.default_rng(1), datasets.perceived_time("S1")
    data = data.assign(
        id=range(80),
        subject="S1",
        trial=np.arange(80) % 10,
        group_id=data["condition"].cat.codes,
        age=rng.integers(18, 25, 80),
        sex=["f", "m"] * 40,
        notes=[[]] * 80,
        blank=np.nan,
    )
    assert models.two_factor(data, "seconds", "condition", "state", draws=10).chains == 5


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (MIXED, {"subject": "who"}, "exactly one column called 'who'"),
        (MIXED, {"subject": "a"}, "two roles"),
        (MIXED, {"sigma_bounds": (0, 9)}, "leave out"),
        (MIXED.assign(id=MIXED["id"].mask(MIXED.index == 7)), {}, "id is missing.*7"),
        (MIXED.assign(id=MIXED["id"].replace(14, 0)), {}, "one level of a, but these have more: 0"),
        (MIXED[MIXED["id"] > 4], {}, "too few people"),
        (MIXED.assign(y=0.1), {}, "same mean"),
    ],
)
def test_bad_input_names_its_cause(data, options, message):
    with pytest.raises(ValueError, match=message):
        fit(data, **options)


def test_what_does_not_apply_is_refused(growth):
    with pytest.raises(ValueError, match="independent rows"):
        growth.exact()
    with pytest.raises(ValueError, match="one person can be in"):
        growth.compare(("male", 8), ("female", 8), same_person=True)
