"""Each student's data. Any change here changes the data of students who have already started."""

import numpy as np
import pandas as pd

from checker.datasets.published_measurements import light_speeds
from checker.datasets.students import student_rows

__all__ = ["light_sample"]


def light_sample(student_id: object) -> np.ndarray:
    """Eight of the measurements of `light_speeds`, less 299,000 km/s."""
    return _speeds(student_rows(student_id, light_speeds(), 8, purpose="hw02", accept=_is_open))


def _speeds(rows: pd.DataFrame) -> np.ndarray:
    return rows["km_per_s"].to_numpy() - 299_000.0


def _is_open(rows: pd.DataFrame) -> bool:
    speeds = _speeds(rows)
    return 60.1 < speeds.std() < 95.1 and 0.5 < (speeds.mean() - 734.5) / speeds.std() < 1.9
