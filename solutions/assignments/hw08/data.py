"""Each student's data. Any change here changes the data of students who have already started."""

from itertools import combinations

import numpy as np

from checker.datasets.published_tables import seat_belts
from checker.datasets.students import student_stream, student_table
from checker.models import Table

__all__ = ["shuffled_accidents"]
SPARE_EDGES = [(0, 1), (1, 2)]  # place with sex, and with seat belt


def shuffled_accidents(student_id: object) -> Table:
    """3,000 people in the proportions of `seat_belts`, with the variables in a shuffled order."""
    table = student_table(student_id, seat_belts(), 3000, purpose="hw08", accept=_is_clear)
    order = student_stream(student_id, "hw08 order").uniform(size=4).argsort(kind="stable")
    return table.margin(*(table.variables[axis] for axis in order))


def _is_clear(table: Table) -> bool:
    """Each edge's G² is well to one side of 9.49, the 5% point."""
    n = table.values
    return n.min() > 0 and all(
        _misfit(n, *edge) < 8 if edge in SPARE_EDGES else _misfit(n, *edge) > 11
        for edge in combinations(range(4), 2)
    )


def _misfit(n: np.ndarray, x: int, y: int) -> float:
    fitted = n.sum(x, keepdims=True) * n.sum(y, keepdims=True) / n.sum((x, y), keepdims=True)
    return 2 * (n * np.log(n / fitted)).sum()
