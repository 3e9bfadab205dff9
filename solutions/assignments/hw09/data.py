"""Each student's data. Any change here changes the data of students who have already started."""

from checker.datasets.clear_cut import cross_ratio
from checker.datasets.published_tables import china_smoking
from checker.datasets.students import student_table
from checker.models import Table

__all__ = ["city_sample"]
TAIYUAN = 6


def city_sample(student_id: object) -> Table:
    """2,000 people in the proportions of `china_smoking`."""
    return student_table(student_id, china_smoking(), 2000, purpose="hw09", accept=_is_open)


def _is_open(table: Table) -> bool:
    return table.min() >= 1 and 1.7 < cross_ratio(table.values)[TAIYUAN] < 4.5
