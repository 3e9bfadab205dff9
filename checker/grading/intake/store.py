"""Putting files into submitted/ so that a kill at any moment loses nothing.

    intake/NAME/receipts/ID.json   who sent the files of submitted/ID/NAME/, and what they were
    intake/NAME/replaced/ID/1/     what a later download replaced, oldest first

Receipts stay outside submitted/, where a student could hand in one of their own making.
"""

import hashlib
import json
import re
import shutil
import unicodedata
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from pathlib import Path, PurePosixPath

from checker.grading.course import Course
from checker.grading.intake.choice import TIMESTAMP
from checker.grading.intake.entries import Entry, Unreadable
from checker.i18n import tr

RECEIPT_FORMAT = 1
RESERVED_ON_WINDOWS = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")
MAX_DEPTH = 6


@dataclass(frozen=True)
class Receipt:
    key: str
    lms: dict[str, str] = field(default_factory=dict)
    name: str = ""
    typed_id: str = ""
    is_stray: bool = False  # copied from a wrong place in submitted/, not from a download
    digest: str = ""
    faults: dict[str, str] = field(default_factory=dict)  # the files left out, and why
    format: int = RECEIPT_FORMAT


class Store:
    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment = course, assignment
        self.root = course.root / "intake" / assignment
        for ready in sorted((self.root / "ready").glob("*")):  # left by a run that was killed
            self._move_in(ready)
        self.receipts = {path.stem: _read(path) for path in self.root.glob("receipts/*.json")}

    def put(self, student_id: str, receipt: Receipt, files: list[Entry]) -> None:
        """The same files again change nothing, so what the instructor mended by hand stays."""
        receipt = _with_digest(receipt, files)
        earlier = self.receipts.get(student_id)
        is_there = self.course.submitted(student_id, self.assignment).exists()
        if is_there and earlier and earlier.digest == receipt.digest:
            return
        partial, ready = self.root / "partial", self.root / "ready" / student_id
        shutil.rmtree(partial, ignore_errors=True)
        (partial / "files").mkdir(parents=True)
        for entry, path in _places(files, keeps_timestamp=receipt.lms["system"] == "folder"):
            if entry.name not in receipt.faults:
                (partial / "files" / path).parent.mkdir(parents=True, exist_ok=True)
                (partial / "files" / path).write_bytes(entry.read())
        (partial / "receipt.json").write_text(json.dumps(asdict(receipt)), encoding="utf-8")
        _move(partial, ready)
        self._move_in(ready)
        self.receipts[student_id] = receipt

    def _move_in(self, ready: Path) -> None:
        """Renames only, each of which is skipped if it was done before."""
        target = self.course.submitted(ready.name, self.assignment)
        if (ready / "files").exists():
            if target.exists() or target.is_symlink():
                places = (self.root / "replaced" / ready.name / str(n) for n in count(1))
                _move(target, next(place for place in places if not place.exists()))
            _move(ready / "files", target)
        if (ready / "receipt.json").exists():
            _move(ready / "receipt.json", self.root / "receipts" / f"{ready.name}.json")
        ready.rmdir()


def _move(old: Path, new: Path) -> None:
    new.parent.mkdir(parents=True, exist_ok=True)
    old.replace(new)


def _read(path: Path) -> Receipt:
    stored = json.loads(path.read_bytes())
    if stored["format"] > RECEIPT_FORMAT:
        raise ValueError(tr("{folder} was made by a newer workbook. Please upgrade.", folder=path))
    return Receipt(**stored)


def _with_digest(receipt: Receipt, files: list[Entry]) -> Receipt:
    contents, faults = [], {}
    for entry in files:
        try:
            contents.append(hashlib.sha256(entry.read()).hexdigest())
        except Unreadable as fault:
            faults[entry.name] = str(fault)
    everything = json.dumps([sorted(contents), sorted(faults.items())])
    return replace(receipt, digest=hashlib.sha256(everything.encode()).hexdigest(), faults=faults)


def _places(files: list[Entry], keeps_timestamp: bool) -> Iterator[tuple[Entry, PurePosixPath]]:
    """A path for each file that every system accepts, and that no other file or folder has."""
    paths = [PurePosixPath(*map(_file_name, entry.parts[-MAX_DEPTH:])) for entry in files]
    taken = {str(folder).casefold() for path in paths for folder in path.parents}
    if not keeps_timestamp:  # The student's own would set the time at which they handed in.
        taken.add(TIMESTAMP)
        paths = [p if p.parts[0].casefold() != TIMESTAMP else PurePosixPath(p.name) for p in paths]
    for entry, wanted in zip(files, paths, strict=True):
        path, numbers = wanted, count(2)
        while str(path).casefold() in taken:
            path = wanted.with_name(f"{next(numbers)}-{wanted.name}")
        taken.add(str(path).casefold())
        yield entry, path


def _file_name(name: str) -> str:
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name)[-60:].rstrip(". ") or "_"
    return f"_{name}" if RESERVED_ON_WINDOWS.fullmatch(name) else name


def safe_id(text: str) -> str:
    """`text` as a folder name that means only itself in a glob, a URL and a command line."""
    name = re.sub(r"[^\w.@-]+", "_", unicodedata.normalize("NFKC", text))[:48].strip("._-@")
    return f"id-{name}" if RESERVED_ON_WINDOWS.fullmatch(name) else name
