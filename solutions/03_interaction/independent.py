import math

import numpy as np
from scipy import stats

from checker.datasets import tooth_growth, typing_speeds, warp_breaks
from tests.exercises.independent import Draws


def leftovers():
    means = typing_speeds().pivot_table("wpm", "keyboard", "seat", observed=True)
    centred = means - means.mean()
    return centred.sub(centred.mean(axis=1), axis=0)["desk"]


def typing(seed):
    return Draws(typing_speeds(), seed)


def teeth(seed):
    return Draws(tooth_growth(), seed)


def eta2(post):
    total = post.cells.var(axis=(0, 1)) + post.sigma**2
    return np.percentile(post.ab.var(axis=(0, 1)) / total, 95)


def delta(seed):
    post = typing(seed)
    return np.mean(4 * post.ab.var(axis=(0, 1)) > post.sigma**2)


def dominance(post, first, second):
    one, other = post.rng.normal([post.cells[first], post.cells[second]], post.sigma)
    return np.mean(one > other)


def change_of_wool(seed):
    ab = Draws(warp_breaks(), seed).ab
    return np.mean(2 * (ab[0, 0] - ab[0, 2]) > 5)


ROUTES = {
    "typing.leftovers": leftovers,
    "typing.lower_bound": lambda seed: -np.percentile(typing(seed).ab[0, 1], 95),
    "typing.above_three": lambda seed: np.mean(typing(seed).ab[0, 0] > 3),
    "interaction.effect_sd": lambda: lambda e: math.hypot(*e.flat) / math.sqrt(e.size),
    "typing.eta2": lambda seed: eta2(typing(seed)),
    "teeth.eta2": lambda seed: eta2(teeth(seed)),
    "teeth.above_half": lambda seed: np.mean(teeth(seed).ab[1, 1] < -0.5),
    "s1.doubled": lambda: "b",
    "interaction.case": change_of_wool,
    "typing.delta": delta,
    "s1.sigma_b": lambda: "c",
    "typing.cells": lambda seed: np.mean(typing(seed).cells[:2, 0].argmax(axis=0) == 0),
    "typing.dominance": lambda seed: dominance(typing(seed), (0, 0), (1, 0)),
    "teeth.dominance": lambda seed: dominance(teeth(seed), (0, 2), (0, 1)),
    "interaction.beyond_threshold": lambda: lambda d, s, c: stats.norm(d, np.hypot(s, s)).sf(c),
    "s1.in_words": lambda: "b",
}
