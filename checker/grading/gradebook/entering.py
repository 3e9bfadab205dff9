"""Saving what became of one submission.

Its files are written first and its marks last, in one transaction, so a run that is killed leaves
each submission either finished or to be done again.
"""

from dataclasses import replace
from pathlib import Path

from checker.grading.course import Course, write_whole
from checker.grading.gradebook.last_run import Record
from checker.grading.gradebook.ledger import Ledger
from checker.grading.intake import Submission
from checker.grading.intake.stamps import copy_stamps
from checker.grading.marking.digests import content_digest, file_digest
from checker.grading.marking.scheme import Scheme
from checker.grading.results import Result


class Clerk:
    def __init__(self, course: Course, scheme: Scheme, ledger: Ledger) -> None:
        self.course, self.scheme, self.ledger = course, scheme, ledger

    def unchanged(self, submission: Submission, digest: str) -> Result | None:
        """The result with today's manual marks; None if it must be graded."""
        record = self.ledger.record(submission.student_id)
        if record is None or (record.submission, record.scheme) != (digest, self.scheme.digest):
            return None
        if record.notebook != file_digest(self._notebook_path(submission.student_id)):
            return None
        return self._enter(submission, record, changed=set())

    def save(
        self,
        submission: Submission,
        digest: str,
        judged: Result,
        notebook: bytes,
        retry: bool = False,
    ) -> Result:
        path = self._notebook_path(judged.student_id)
        write_whole(path, notebook)
        copy_stamps(submission.folder, path.parent)
        before = self.ledger.record(judged.student_id)
        scheme = "" if retry else self.scheme.digest
        penalty = before.penalty if before else None
        record = Record(judged, digest, scheme, content_digest(notebook), penalty)
        return self._enter(submission, record, record.changed_since(before))

    def _enter(self, submission: Submission, record: Record, changed: set[str]) -> Result:
        with self.ledger.entry(submission.student_id, submission.name) as entry:
            entry.enter_marks(record.judged, changed)
            entry.remember(record)
            result = entry.result(record.judged)
        return replace(result, lms=submission.lms, reasons=result.reasons + submission.flags)

    def _notebook_path(self, student_id: str) -> Path:
        return self.course.autograded(student_id, self.scheme.name)
