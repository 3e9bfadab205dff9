"""Entering records in the gradebook, many to a transaction, and reading back their results."""

import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from checker.grading.gradebook.last_run import Record
from checker.grading.gradebook.ledger import Entry, Ledger
from checker.grading.intake import Submission
from checker.grading.results import Result

# So little that a killed run loses next to nothing, and the desk never waits long to save.
MAX_STUDENTS, MAX_SECONDS = 100, 0.5

Done = tuple[Submission, Record]


def enter(
    ledger: Ledger, done: Iterable[Done], earlier: Mapping[str, Record]
) -> Iterator[tuple[Record, Result]]:
    """Each result has today's manual marks. `earlier` is by gradebook id."""
    for group in _groups(done):
        with ledger.entries({each.student_id: each.name for each, _ in group}) as entries:
            entered = [
                _enter(entries[each.student_id], each, record, earlier.get(each.student_id))
                for each, record in group
            ]
        yield from entered


def _groups(done: Iterable[Done]) -> Iterator[list[Done]]:
    group, began = [], time.monotonic()
    for each in done:
        group.append(each)
        if len(group) == MAX_STUDENTS or time.monotonic() - began > MAX_SECONDS:
            yield group
            group, began = [], time.monotonic()
    yield group


def _enter(
    entry: Entry, submission: Submission, record: Record, before: Record | None
) -> tuple[Record, Result]:
    entry.enter_marks(record.judged, record.changed_since(before))
    if record != before:
        entry.record = record
    result = entry.result(record.judged)
    return record, replace(result, lms=submission.lms, reasons=result.reasons + submission.flags)
