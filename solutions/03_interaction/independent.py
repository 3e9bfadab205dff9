import math

import numpy as np
from scipy import stats

from checker.datasets import typing_speeds
from tests.exercises.independent import Draws


def leftovers():
    means = typing_speeds().pivot_table("wpm", "keyboard", "seat", observed=True)
    centred = means - means.mean()
    return centred.sub(centred.mean(axis=1), axis=0)["desk"]


def typing(seed):
    return Draws(typing_speeds(), seed)


def eta2(seed):
    post = typing(seed)
    total = post.cells.var(axis=(0, 1)) + post.sigma**2
    return np.percentile(post.ab.var(axis=(0, 1)) / total, 95)


def delta(seed):
    post = typing(seed)
    return np.mean(4 * post.ab.var(axis=(0, 1)) > post.sigma**2)


def dominance(seed):
    post = typing(seed)
    full_size, laptop = post.rng.normal(post.cells[:2, 0], post.sigma)
    return np.mean(full_size > laptop)


ROUTES = {
    "typing.leftovers": leftovers,
    "typing.lower_bound": lambda seed: -np.percentile(typing(seed).ab[0, 1], 95),
    "typing.above_three": lambda seed: np.mean(typing(seed).ab[0, 0] > 3),
    "interaction.effect_sd": lambda: lambda e: math.hypot(*e.flat) / math.sqrt(e.size),
    "typing.eta2": eta2,
    "typing.delta": delta,
    "s1.sigma_b": lambda: "c",
    "typing.cells": lambda seed: np.mean(typing(seed).cells[:2, 0].argmax(axis=0) == 0),
    "typing.dominance": dominance,
    "interaction.beyond_threshold": lambda: lambda d, s, c: stats.norm(d, np.hypot(s, s)).sf(c),
    "s1.in_words": lambda: "b",
}
