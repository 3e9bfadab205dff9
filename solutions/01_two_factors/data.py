"""The made-up experiment of chapters 1 and 2."""

import pandas as pd

from checker.datasets.students import student_measurements
from checker.i18n import tr, translatable
from checker.models import Table

__all__ = ["dough_rises"]


def dough_rises() -> pd.DataFrame:
    """30 made-up balls of dough in unequal cells: flour (A), water (B) and the rise in mm."""
    means = Table(
        [[24, 44], [20, 34], [17, 25]],
        [translatable("flour"), translatable("water")],
        [[tr("white"), tr("wholemeal"), tr("rye")], [tr("cold"), tr("warm")]],
    )
    sizes = [[7, 3], [4, 5], [3, 8]]
    return student_measurements("chapter 1", means, 4, sizes, y=translatable("rise"), decimals=0)
