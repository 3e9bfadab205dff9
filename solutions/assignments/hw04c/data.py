"""Each student's data. Any change here changes the data of students who have already started."""

import pandas as pd

from checker.datasets.published_measurements import jaw_growth
from checker.datasets.students import student_rows

__all__ = ["jaw_sample"]


def jaw_sample(student_id: object) -> pd.DataFrame:
    """All four measurements of seven of the boys and seven of the girls of `jaw_growth`."""
    rows = jaw_growth()
    chosen = student_rows(student_id, rows[rows["age"] == 8], 7, by=["sex"], purpose="hw04c")
    return rows[rows["child"].isin(chosen["child"])].reset_index(drop=True)
