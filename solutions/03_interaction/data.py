"""Chapter 3's made-up experiment."""

import pandas as pd

from checker.datasets.students import student_measurements
from checker.i18n import tr, translatable
from checker.models import Table

__all__ = ["typing_speeds"]


def typing_speeds() -> pd.DataFrame:
    """36 made-up typing tests by one person: keyboard (A), seat (B) and words a minute (wpm)."""
    means = Table(
        [[60, 51], [56, 54], [47, 49]],
        [translatable("keyboard"), translatable("seat")],
        [[tr("full_size"), tr("laptop"), tr("touchscreen")], [tr("desk"), tr("sofa")]],
    )
    return student_measurements("chapter 3", means, 4, 6, y=translatable("wpm"), decimals=0)
