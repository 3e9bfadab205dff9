"""Each student's data. Any change here changes the data of students who have already started."""

import numpy as np
import pandas as pd

from checker.datasets.published_measurements import warp_breaks
from checker.datasets.students import student_rows

__all__ = ["loom_sample"]


def loom_sample(student_id: object) -> pd.DataFrame:
    """Five of the nine looms in each cell of `warp_breaks`, cell after cell."""
    factors = ["wool", "tension"]
    rows = student_rows(
        student_id, warp_breaks(), 5, by=factors, purpose="hw04b", accept=_has_a_leader
    )
    return rows.sort_values(factors, kind="stable", ignore_index=True)


def _has_a_leader(rows: pd.DataFrame) -> bool:
    totals = np.sort(rows.groupby(["wool", "tension"], observed=True)["breaks"].sum())
    return 20 <= totals[-1] - totals[-2] <= 95
