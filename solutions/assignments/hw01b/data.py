"""Each student's data. Any change here changes the data of students who have already started."""

from checker.datasets.published_tables import kidney_stones
from checker.datasets.students import student_table
from checker.models import Table

__all__ = ["stone_sample"]


def stone_sample(student_id: object) -> Table:
    """120 patients in the proportions of `kidney_stones`, by stone and outcome."""
    everyone = kidney_stones().margin("stone", "outcome")
    return student_table(student_id, everyone, 120, purpose="hw01b", accept=_is_open)


def _is_open(table: Table) -> bool:
    return table.min() >= 4 and 0.66 < table[1, 0] / table[1].sum() < 0.8
