"""Each student's data. Any change here changes the data of students who have already started."""

import numpy as np
import pandas as pd

from checker.datasets.published_measurements import tooth_growth
from checker.datasets.students import student_rows

__all__ = ["guinea_pig_records"]


def guinea_pig_records(student_id: object) -> pd.DataFrame:
    """Thirty of the 60 animals of `tooth_growth`, in cells of unequal size."""
    return student_rows(student_id, tooth_growth(), 30, purpose="hw01", accept=_is_unbalanced)


def _is_unbalanced(rows: pd.DataFrame) -> bool:
    cell = 3 * rows["supplement"].cat.codes.to_numpy() + rows["dose"].cat.codes.to_numpy()
    sizes = np.bincount(cell, minlength=6)
    return sizes.min() >= 3 and abs(sizes[:2] - sizes[3:5]).max() >= 2
