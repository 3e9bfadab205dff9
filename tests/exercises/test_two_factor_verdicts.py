"""Wrong methods for chapters 3, 4 and 11, written as a student would write them."""

import numpy as np
import pytest
from scipy.special import ndtr

from checker import datasets, models
from checker.exercises import find


@pytest.fixture(scope="module")
def typing():
    return models.two_factor(datasets.typing_speeds(), "wpm", "keyboard", "seat", seed=1)


def named(exercise, answer):
    return find(exercise).judge(answer).mistake


@pytest.mark.parametrize("summary", [np.mean, np.median, lambda sd: np.quantile(sd, 0.95)])
def test_a_share_made_of_summarised_sds_is_wrong(typing, summary):
    sds = [summary(sd) for sd in (typing.sigma_a, typing.sigma_b, typing.sigma_ab, typing.sigma_e)]
    assert not find("typing.eta2").judge(sds[2] ** 2 / np.square(sds).sum())


def test_slips_in_indexing_are_named(typing):
    assert named("typing.above_three", np.mean(typing.ab[:, 1, 1] > 3)) == "counted_from_one"
    desk, sofa = typing.cell_means[:, 0].T
    assert named("typing.cells", np.mean(desk > sofa)) == "seats_compared"


def test_missing_brackets_are_mentioned_though_they_mimic_another_mistake(typing):
    d = typing.cell_means[:, 0, 0] - typing.cell_means[:, 1, 0]
    verdict = find("typing.dominance").judge(ndtr(d / np.sqrt(2) * typing.sigma_e).mean())
    assert "x / a * b" in verdict.message


def test_the_first_place_alone_is_not_taken_for_the_other_tail():
    a = models.two_factor(datasets.cycle_rides(), "minutes", "route", "bicycle", seed=1).a
    assert named("rides.ranking", np.mean(a.argmin(axis=1) == 1)) == "first_place_only"


def test_rows_indexed_in_place_of_columns_are_named():
    def pairwise(draws):
        levels = range(draws.shape[1])
        return [[np.mean(draws[j] > draws[k]) for k in levels] for j in levels]

    assert named("main.pairwise", pairwise) == "rows_compared"


def test_alphabetical_rows_without_their_labels_are_named():
    assert named("ruler.means", [[16.28, 24.52], [13.58, 18.42]]) == "hands_swapped"
