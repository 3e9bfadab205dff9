"""Each student's data. Any change here changes the data of students who have already started."""

import pandas as pd

from checker.datasets.published_measurements import tooth_growth
from checker.datasets.students import student_rows

__all__ = ["guinea_pig_sample"]
FACTORS = ["supplement", "dose"]


def guinea_pig_sample(student_id: object) -> pd.DataFrame:
    """Five of the ten animals in each cell of `tooth_growth`, cell after cell."""
    rows = tooth_growth().sort_values(FACTORS, kind="stable")
    return student_rows(student_id, rows, 5, by=FACTORS, purpose="hw03", accept=_is_open)


def _is_open(rows: pd.DataFrame) -> bool:
    cells = rows["length"].to_numpy().reshape(2, 3, 5)
    advantage = cells[0, 0].mean() - cells[1, 0].mean()
    return 0.6 < advantage / cells.var(axis=2, ddof=1).mean() ** 0.5 < 2.2
