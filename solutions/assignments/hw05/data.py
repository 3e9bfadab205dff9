"""Each student's sample of a real table.

Any change here changes the data of students who have already started.
"""

from checker import datasets
from checker.datasets.clear_cut import cross_ratio
from checker.models import Table

__all__ = ["accident_sample"]


def accident_sample(student_id: object) -> Table:
    """This student's 400 people, drawn from `seat_belts`: seat belt × injury."""
    everyone = datasets.seat_belts().margin("seat_belt", "injury")
    return datasets.student_table(student_id, everyone, 400, purpose="hw05", accept=_is_fair)


def _is_fair(table: Table) -> bool:
    """Counts large enough for the approximations, and an odds ratio unlike its reciprocal."""
    return table.min() >= 8 and cross_ratio(table) < 0.7
