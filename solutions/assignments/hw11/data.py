"""Each student's data. Any change here changes the data of students who have already started."""

import pandas as pd

from checker.datasets.students import student_rows

__all__ = ["animal_sample"]
LONGEST = 13


def animal_sample(student_id: object, sheet: pd.DataFrame) -> pd.DataFrame:
    """Three of the four animals in each cell of survival.csv, with at least one typing error."""
    factors = ["poison", "treatment"]
    return student_rows(student_id, sheet, 3, by=factors, purpose="hw11", accept=_has_an_error)


def _has_an_error(rows: pd.DataFrame) -> bool:
    return rows["hours"].max() > LONGEST
