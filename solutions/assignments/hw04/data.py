"""Each student's data. Any change here changes the data of students who have already started."""

import pandas as pd

from checker.datasets.published_measurements import foster_rats
from checker.datasets.students import student_rows

__all__ = ["litter_sample"]
FACTORS = ["litter", "foster_mother"]


def litter_sample(student_id: object) -> pd.DataFrame:
    """Two of the litters in each cell of `foster_rats`, cell after cell."""
    rows = foster_rats().sort_values(FACTORS, kind="stable")
    return student_rows(student_id, rows, 2, by=FACTORS, purpose="hw04", accept=_is_open)


def _is_open(rows: pd.DataFrame) -> bool:
    """Both parts of the claim are in doubt, so multiplying their probabilities is plainly wrong."""
    cells = rows["grams"].to_numpy().reshape(4, 4, 2)
    a, b, i, _ = cells.mean(axis=(0, 2))
    error = (cells.var(axis=2, ddof=1).mean() / 4) ** 0.5
    return max(abs(b - a - 3), abs(a - i)) < 0.65 * error
