import numpy as np
import pandas as pd

from checker.datasets import cabbages, cycle_rides, foster_rats, perceived_time
from tests.exercises.independent import Draws


def pairwise(draws):
    frame = pd.DataFrame(draws)
    return pd.DataFrame({k: frame.gt(frame[k], axis=0).mean() for k in frame})


def route_means(seed):
    return Draws(cycle_rides(), seed).cells.mean(axis=1)


def condition_means(seed):
    return Draws(perceived_time("S2"), seed).cells.mean(axis=1)


def state_gap(seed):
    normal, awake = Draws(perceived_time("S3"), seed).cells.mean(axis=0)
    return normal - awake


def ordering(seed):
    control, listening, reading, exercise = condition_means(seed)
    return np.mean((np.minimum(listening, reading) > control) * (control > exercise))


def mothers_in_order(seed):
    ranks = Draws(foster_rats(), seed).b.argsort(axis=0).T
    return (ranks == [3, 2, 0, 1]).all(axis=1).mean()


def worth_planting(seed):
    dates = Draws(cabbages(), seed).cells.mean(axis=0)
    return np.mean(dates[2] > dates[:2].max(axis=0) + 7)


ROUTES = {
    "main.pattern": lambda: "d",
    "main.eta2": lambda: 4.5 / 9.75,
    "main.pairwise": lambda: pairwise,
    "rides.hill": lambda seed: np.mean([0, -1, 0, 1] @ route_means(seed) > 2),
    "rides.ranking": lambda seed: (np.diff(route_means(seed)[[1, 0, 2, 3]].T) > 0).all(1).mean(),
    "rides.fastest": lambda seed: np.mean(route_means(seed).argmin(axis=0) == 0),
    "s2.ordering": ordering,
    "s3.one_second": lambda seed: np.mean(state_gap(seed) > 1),
    "s3.safe_claim": lambda seed: np.sort(state_gap(seed))[10_000],
    "s2.alike": lambda seed: np.mean(np.ptp(condition_means(seed)[1:3], axis=0) < 1),
    "main.advice": lambda: "a",
    "rats.ranking": mothers_in_order,
    "s2.more_tries": lambda: "d",
    "main.case": worth_planting,
}
