"""Each student's data. Any change here changes the data of students who have already started."""

from checker.datasets.clear_cut import cross_ratio
from checker.datasets.published_tables import titanic
from checker.datasets.students import student_table
from checker.models import Table

__all__ = ["lower_deck_sample"]


def lower_deck_sample(student_id: object) -> Table:
    """1,000 of the third class and the crew, in the proportions of `titanic`."""
    everyone = titanic().margin("travel_class", "survived", "sex")
    groups, *others = everyone.levels
    two_groups = Table(everyone.values[2:], everyone.variables, [groups[2:], *others])
    return student_table(student_id, two_groups, 1000, purpose="hw06", accept=_reverses)


def _reverses(table: Table) -> bool:
    counts = table.values
    return (
        counts.min() >= 1
        and cross_ratio(counts.sum(axis=2)) < 0.95
        and cross_ratio(counts).min() > 1.1
    )
