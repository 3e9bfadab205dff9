"""Chapter 8's made-up tables, each simulated from a graphical model."""

from typing import Any

from checker.i18n import tr, translatable
from checker.models import Table

__all__ = ["bus_mornings", "lecture_survey"]


def bus_mornings() -> Table:
    """1,000 made-up mornings: rain (A), a jam (B), a late bus (C), a lecture's start missed (D)."""
    return _yes_or_no(
        [[[[136, 58], [5, 55]], [[9, 7], [10, 75]]], [[[66, 31], [2, 25]], [[55, 16], [46, 404]]]],
        translatable("rainy"),
        translatable("traffic_jam"),
        translatable("bus_late"),
        translatable("missed_start"),
    )


def lecture_survey() -> Table:
    """900 made-up students: an evening job (A), short sleep (B), a big lunch (C), dozing (D)."""
    return _yes_or_no(
        [
            [[[144, 38], [51, 32]], [[7, 9], [10, 67]]],
            [[[73, 16], [29, 17]], [[36, 51], [40, 280]]],
        ],
        translatable("evening_job"),
        translatable("short_sleep"),
        translatable("big_lunch"),
        translatable("dozed_off"),
    )


def _yes_or_no(counts: list[Any], *variables: str) -> Table:
    return Table(counts, variables, [[tr("yes"), tr("no")]] * len(variables))
