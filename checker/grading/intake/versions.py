"""Each student's current work and what it replaced, moved so that a kill loses nothing.

submitted/ID/NAME/               the current files
intake/NAME/receipts/ID.json     their receipt
intake/NAME/replaced/ID/1/       earlier files, then 2/ and so on
intake/NAME/earlier/ID/1.json    their receipt
"""

import shutil
from dataclasses import replace
from enum import Enum, auto
from itertools import count
from pathlib import Path

from checker.grading.course import Course, write_whole
from checker.grading.intake.entries import Entry, folder_entries
from checker.grading.intake.receipts import Receipt, intake_folder, read_receipt
from checker.grading.intake.safe_names import places
from checker.grading.lms import system_of
from checker.i18n import tr


class Outcome(Enum):
    NEW = auto()
    SAME = auto()
    OLDER = auto()


def require_submission(course: Course, assignment: str, student_id: str) -> None:
    folder = course.submitted(student_id, assignment)
    if folder.parent.name != student_id or student_id == ".." or not folder.exists():
        message = tr("{id} has handed in nothing for {name}.", id=student_id, name=assignment)
        raise ValueError(message)


def versions_of(course: Course, assignment: str, student_id: str) -> list[tuple[Path, Receipt]]:
    """Oldest first; the last is the current one."""
    root = intake_folder(course, assignment)
    folders = (path for path in (root / "replaced" / student_id).glob("*") if path.name.isdecimal())
    earlier = [
        (folder, read_receipt(root / "earlier" / student_id / f"{folder.name}.json"))
        for folder in sorted(folders, key=lambda path: int(path.name))
    ]
    earlier.sort(key=lambda each: (each[1].serial, each[1].dated))
    current = read_receipt(root / "receipts" / f"{student_id}.json")
    return [*earlier, (course.submitted(student_id, assignment), current)]


class Versions:
    """For the one run that holds the course's lock."""

    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment = course, assignment
        self.root = intake_folder(course, assignment)
        for ready in sorted((self.root / "ready").glob("*")):  # left by a run that was killed
            self._move_in(ready)
        self.receipts = {
            path.stem: read_receipt(path) for path in self.root.glob("receipts/*.json")
        }

    def earlier(self, student_id: str) -> list[tuple[Path, Receipt]]:
        return versions_of(self.course, self.assignment, student_id)[:-1]

    def put(self, student_id: str, receipt: Receipt, files: list[Entry]) -> Outcome:
        """The same files again change nothing, so what the instructor mended by hand stays."""
        receipt, current = receipt.of(files), self.receipts.get(student_id)
        if current and self.course.submitted(student_id, self.assignment).exists():
            order = receipt.serial - current.serial if current.serial else 0
            if receipt.digest == current.digest:
                if order < 0:
                    return Outcome.OLDER
                self.amend(student_id, lms=receipt.lms, name=receipt.name, serial=receipt.serial)
                return Outcome.SAME
            if order <= 0 and not receipt.is_stray:
                if self._was_replaced(student_id, receipt):
                    return Outcome.OLDER
                if order < 0 or "" < receipt.dated < current.dated:
                    self.amend(student_id, passed_over=receipt.digest)
                    partial = self._unpacked(receipt, files)
                    self._retire(student_id, partial / "files", partial / "receipt.json")
                    return Outcome.OLDER
        ready = self.root / "ready" / student_id
        _move(self._unpacked(receipt, files), ready)
        self._move_in(ready)
        self.receipts[student_id] = receipt
        return Outcome.NEW

    def amend(self, student_id: str, **fields: object) -> None:
        amended = replace(self.receipts[student_id], **fields)  # type: ignore[arg-type]
        if amended != self.receipts[student_id]:
            write_whole(self._receipt_path(student_id), amended.to_bytes())
            self.receipts[student_id] = amended

    def _receipt_path(self, student_id: str) -> Path:
        return self.root / "receipts" / f"{student_id}.json"

    def _was_replaced(self, student_id: str, receipt: Receipt) -> bool:
        return any(
            receipt.digest == (known.digest or known.of(folder_entries(folder)).digest)
            for folder, known in self.earlier(student_id)
        )

    def _unpacked(self, receipt: Receipt, files: list[Entry]) -> Path:
        partial = self.root / "partial"
        shutil.rmtree(partial, ignore_errors=True)
        (partial / "files").mkdir(parents=True)
        for entry, path in places(files, system_of(receipt.lms).is_named_by_instructor):
            if entry.name not in receipt.faults:
                (partial / "files" / path).parent.mkdir(parents=True, exist_ok=True)
                (partial / "files" / path).write_bytes(entry.read())
        (partial / "receipt.json").write_bytes(receipt.to_bytes())
        return partial

    def _move_in(self, ready: Path) -> None:
        """Each step is skipped if it was done before."""
        student_id = ready.name
        target = self.course.submitted(student_id, self.assignment)
        if (ready / "files").exists():
            if target.exists() or target.is_symlink():
                self._retire(student_id, target, self._receipt_path(student_id))
            _move(ready / "files", target)
        if (ready / "receipt.json").exists():
            _move(ready / "receipt.json", self._receipt_path(student_id))
        ready.rmdir()

    def _retire(self, student_id: str, files: Path, receipt: Path) -> None:
        folders = (self.root / "replaced" / student_id / str(n) for n in count(1))
        place = next(each for each in folders if not each.exists())
        if receipt.is_file():
            kept = self.root / "earlier" / student_id / f"{place.name}.json"
            write_whole(kept, receipt.read_bytes())
        _move(files, place)


def _move(old: Path, new: Path) -> None:
    new.parent.mkdir(parents=True, exist_ok=True)
    old.replace(new)
