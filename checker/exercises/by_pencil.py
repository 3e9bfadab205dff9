"""G² as it comes out on paper, where the steps are rounded."""

from dataclasses import replace
from typing import Any

import numpy as np

from checker import models
from checker.answers import Mistake
from checker.exercises import mistakes as m
from checker.exercises.routes import Rule

FULL = 15  # decimals: no rounding to speak of

LOGS_TO_THREE_DECIMALS = replace(
    m.ROUNDED_TOO_EARLY,
    nudge="Three decimals are too few for these logarithms: each is multiplied by a count, and so "
    "is its rounding error. Keep every digit until the last step.",
)


def rounded_g2(model: str, logs: int = FULL, terms: int = FULL) -> Rule:
    """With each log(n/m) rounded to `logs` decimals, and each n log(n/m) to `terms`."""

    def g2(table: Any) -> float:
        n, fitted = np.asarray(table), models.loglinear(table, model).fitted.values
        return 2 * (n * np.log(n / fitted).round(logs)).round(terms).sum()

    return g2


def rounding_mistakes(model: str) -> dict[Mistake, Rule]:
    return {
        m.ROUNDED_TOO_EARLY: rounded_g2(model, logs=2),
        LOGS_TO_THREE_DECIMALS: rounded_g2(model, logs=3),
    }
