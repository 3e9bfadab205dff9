"""Chapter 4's made-up experiment."""

import pandas as pd

from checker.datasets.students import student_measurements
from checker.i18n import tr, translatable
from checker.models import Table

__all__ = ["cycle_rides"]


def cycle_rides() -> pd.DataFrame:
    """48 made-up rides to college by one cyclist: route (A), bicycle (B) and minutes."""
    means = Table(
        [[21.0, 22.5], [21.5, 23.0], [22.0, 23.5], [24.0, 25.5]],
        [translatable("route"), translatable("bicycle")],
        [
            [tr("riverside"), tr("park"), tr("high_street"), tr("hill")],
            [tr("road_bike"), tr("town_bike")],
        ],
    )
    return student_measurements("chapter 4", means, 1.8, 6, y=translatable("minutes"), decimals=1)
