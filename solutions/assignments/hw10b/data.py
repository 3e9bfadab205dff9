"""Each student's data. Any change here changes the data of students who have already started."""

from checker.datasets.clear_cut import cross_ratio
from checker.datasets.published_tables import seat_belts
from checker.datasets.students import student_table
from checker.models import Table

__all__ = ["crash_sample"]


def crash_sample(student_id: object) -> Table:
    """1,200 people in the proportions of `seat_belts`: belt × injury × place, the injured first."""
    everyone = seat_belts().margin("seat_belt", "injury", "place")
    belt, injury, place = everyone.levels
    turned = Table(everyone.values[:, ::-1], everyone.variables, [belt, injury[::-1], place])
    return student_table(student_id, turned, 1200, purpose="hw10b", accept=_is_open)


def _is_open(table: Table) -> bool:
    counts = table.values
    return 1.6 < cross_ratio(counts.sum(axis=2)) < 2.5 and cross_ratio(counts.sum(axis=0)) < 0.8
