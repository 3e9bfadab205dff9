"""Each student's data. Any change here changes the data of students who have already started."""

from checker.datasets.published_tables import arthritis
from checker.datasets.students import student_table
from checker.models import Table

__all__ = ["arthritis_sample"]


def arthritis_sample(student_id: object) -> Table:
    """80 patients in the proportions of `arthritis`: treatment × improvement."""
    everyone = arthritis().margin("treatment", "improvement")
    return student_table(student_id, everyone, 80, purpose="hw10", accept=_is_open)


def _is_open(table: Table) -> bool:
    placebo, treated = table.values[:, 2] / table.values.sum(axis=1)
    return table.min() >= 4 and 0.21 < treated - placebo < 0.45
