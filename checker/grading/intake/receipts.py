"""Who sent the files of a folder, and what they were.

Receipts stay outside submitted/, where a student could hand in one of their own making.
"""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from checker.grading.course import Course
from checker.grading.intake.entries import Entry, Unreadable
from checker.i18n import tr

RECEIPT_FORMAT = 2  # Format 1 ends at `faults`.


@dataclass(frozen=True)
class Receipt:
    key: str
    lms: dict[str, str] = field(default_factory=dict)
    name: str = ""
    typed_id: str = ""
    is_stray: bool = False  # copied from a wrong place in submitted/, not from a download
    digest: str = ""
    faults: dict[str, str] = field(default_factory=dict)  # the files left out, and why
    serial: int = 0  # see `Origin`
    dated: str = ""  # in the LMS's zip
    timing: dict[str, str] = field(default_factory=dict)  # see `Lms.timing`
    passed_over: str = ""  # the digest of work that came afterwards and seemed to be older
    later_hand_in: str = ""  # the time of one that the LMS's sheet shows and no download has held
    format: int = RECEIPT_FORMAT

    def of(self, files: Iterable[Entry]) -> "Receipt":
        contents, faults = [], {}
        for entry in files:
            try:
                contents.append(hashlib.sha256(entry.read()).hexdigest())
            except Unreadable as fault:
                faults[entry.name] = str(fault)
        everything = json.dumps([sorted(contents), sorted(faults.items())])
        return replace(self, digest=hashlib.sha256(everything.encode()).hexdigest(), faults=faults)

    def to_bytes(self) -> bytes:
        return json.dumps(asdict(self) | {"format": RECEIPT_FORMAT}).encode()


def intake_folder(course: Course, assignment: str) -> Path:
    return course.root / "intake" / assignment


def read_receipt(path: Path) -> Receipt:
    """A blank one for a folder that was put there by hand."""
    if not path.is_file():
        return Receipt("")
    stored = json.loads(path.read_bytes())
    if stored["format"] > RECEIPT_FORMAT:
        raise ValueError(tr("{folder} was made by a newer workbook. Please upgrade.", folder=path))
    return Receipt(**stored)
