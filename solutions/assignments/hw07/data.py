"""Each student's data. Any change here changes the data of students who have already started."""

from checker.datasets.published_tables import housing
from checker.datasets.students import student_table
from checker.models import Table

__all__ = ["tenant_sample"]


def tenant_sample(student_id: object) -> Table:
    """500 tenants in the proportions of `housing`: satisfaction × influence × contact."""
    everyone = housing().margin("satisfaction", "influence", "contact")
    return student_table(student_id, everyone, 500, purpose="hw07", accept=lambda t: t.min() >= 4)
