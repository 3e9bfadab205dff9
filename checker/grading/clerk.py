"""Saving what became of one submission.

Its files are written first and its marks last, in one transaction, so a run that is killed leaves
each submission either finished or to be done again.
"""

import json
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from nbformat import NotebookNode, from_dict
from nbgrader.utils import parse_utc

from checker.grading.autograded import as_typed, autograded_notebook
from checker.grading.course import Course
from checker.grading.gradebook import Ledger
from checker.grading.intake import Submission
from checker.grading.intake.choice import TIMESTAMP
from checker.grading.records import Record, content_digest, file_digest
from checker.grading.reports import feedback_page
from checker.grading.results import Result
from checker.grading.scheme import Scheme, describe_fault
from checker.grading.storage import write_whole
from checker.i18n import tr

# nbgrader's exchange needs these beside the autograded notebook and the feedback page.
STAMPS = (TIMESTAMP, "submission_secret.txt")
MAX_STAMP_BYTES = 1000


class Clerk:
    def __init__(self, course: Course, scheme: Scheme, ledger: Ledger) -> None:
        self.course, self.scheme, self.ledger = course, scheme, ledger

    def unchanged(self, submission: Submission, digest: str) -> Result | None:
        """The result with today's manual marks and due date; None if it must be graded."""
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
        notebook: NotebookNode,
        retry: bool = False,
    ) -> Result:
        path, content = (
            self._notebook_path(judged.student_id),
            autograded_notebook(judged, notebook),
        )
        write_whole(path, content)
        _copy_stamps(submission.folder, path.parent)
        before = self.ledger.record(judged.student_id)
        scheme = "" if retry else self.scheme.digest
        penalty = before.penalty if before else None
        record = Record(judged, digest, scheme, content_digest(content), penalty)
        return self._enter(submission, record, record.changed_since(before))

    def _enter(self, submission: Submission, record: Record, changed: set[str]) -> Result:
        flags = submission.flags
        with self.ledger.entry(submission.student_id, submission.name) as entry:
            entry.enter_marks(record.judged, changed)
            try:
                timestamp = _timestamp(submission.folder)
                penalty = entry.apply_lateness(record.judged, timestamp, record.penalty)
                record = replace(record, penalty=penalty)
            except Exception as error:  # a mangled timestamp.txt, or the instructor's own plugin
                fault = describe_fault(error, submission.folder)
                flags += (tr("Lateness could not be worked out: {fault}", fault=fault),)
            entry.remember(record)
            result = entry.result(record.judged)
        return replace(result, lms=submission.lms, reasons=result.reasons + flags)

    def write_feedback(self, result: Result) -> None:
        source = self._notebook_path(result.student_id)
        if not source.is_file():
            return
        notebook = as_typed(from_dict(json.loads(source.read_bytes())))
        path = self.course.feedback(result.student_id, self.scheme.name)
        page = feedback_page(result, notebook).encode()
        if not path.is_file() or path.read_bytes() != page:
            write_whole(path, page)
        _copy_stamps(source.parent, path.parent)

    def _notebook_path(self, student_id: str) -> Path:
        return self.course.autograded(student_id, self.scheme.name)


def _stamp(path: Path) -> bytes:
    if not path.is_file() or any(each.is_symlink() for each in (path, *path.parents[:2])):
        return b""
    with path.open("rb") as file:
        return file.read(MAX_STAMP_BYTES)


def _timestamp(folder: Path) -> datetime | None:
    text = _stamp(folder / TIMESTAMP).decode("utf-8-sig").strip()
    return parse_utc(text) if text else None


def _copy_stamps(source: Path, target: Path) -> None:
    for name in STAMPS:
        if content := _stamp(source / name):
            write_whole(target / name, content)
