"""Filing a download under submitted/ID/NAME/, and listing what is there.

A folder's ID never rests on what a student typed alone, and once given it stays.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from checker.datasets import canonical_id
from checker.grading.course import Course
from checker.grading.intake.entries import (
    Entry,
    fault_text,
    folder_entries,
    open_download,
    path_entries,
)
from checker.grading.intake.layouts import Parcel, folder_key, sort_download
from checker.grading.intake.notebooks import Template, documents
from checker.grading.intake.roster import Evidence, Roster
from checker.grading.intake.store import Receipt, Store, safe_id
from checker.grading.results import Reason
from checker.i18n import tr


@dataclass(frozen=True)
class Submission:
    student_id: str  # the folder's name and the gradebook's id
    folder: Path
    name: str = ""
    lms: Mapping[str, str] = field(default_factory=dict)  # see `Parcel`; goes into `Result.lms`
    flags: tuple[Reason, ...] = ()


def collect(
    course: Course, name: str, download: Path | None = None, roster: Roster | None = None
) -> list[Submission]:
    """File `download`, if any, and list every submission. The caller holds the course's lock."""
    office = _Office(course, name, roster or Roster())
    submitted = course.root / "submitted"
    if download and download.expanduser().resolve() not in (submitted.resolve(), course.root):
        office.file_download(download.expanduser())
    office.file_strays()
    return office.submissions()


class _Office:
    def __init__(self, course: Course, assignment: str, roster: Roster) -> None:
        self.course, self.assignment, self.roster = course, assignment, roster
        self.store = Store(course, assignment)
        self.others = {path.name for path in (course.root / "source").iterdir()} - {assignment}
        self.flags: dict[str, list[Reason]] = {}
        # Folders that differ only in case are one folder on macOS and Windows.
        self.spelling = {canonical_id(path.name): path.name for path in self._student_folders()}
        self.ids = {folder_key(each): each for each in self._filed() - set(self.store.receipts)}
        self.ids |= {receipt.key: each for each, receipt in self.store.receipts.items()}
        self.taken = set(map(canonical_id, self.ids.values()))

    def _student_folders(self) -> list[Path]:
        return sorted((self.course.root / "submitted").glob("[!.]*"))

    def _filed(self) -> set[str]:
        folders = (path / self.assignment for path in self._student_folders())
        return {folder.parent.name for folder in folders if folder.is_dir() or folder.is_symlink()}

    def file_download(self, download: Path) -> None:
        with open_download(download) as entries:
            parcels = sort_download(entries, self.assignment, self.others)
            if not parcels:
                raise ValueError(tr("{file} holds no submissions.", file=download.name))
            for parcel in parcels:
                student_id, receipt = self._register(parcel, is_stray=False)
                self.store.put(student_id, receipt, parcel.files)

    def file_strays(self) -> None:
        """Copy into place the work that lies in submitted/ outside any assignment's folder."""
        strays = list(self._strays())
        if not strays:
            return
        template = Template(json.loads(self.course.source(self.assignment).read_bytes()))
        ours = [entry for entry in strays if self._is_ours(entry, template)]
        for parcel in sort_download(ours, self.assignment, self.others, unwrap=False):
            student_id, receipt = self._register(parcel, is_stray=True)
            folder = self.course.submitted(student_id, self.assignment)
            earlier = self.store.receipts.get(student_id)
            there = list(folder_entries(folder)) if folder.exists() else []
            if not there or (earlier and earlier.is_stray):
                self.store.put(student_id, receipt, parcel.files)
                continue
            known = [[], *map(template.work, documents(there))]
            self.flags[student_id] = [
                Reason(
                    "stray_attempt",
                    tr(
                        "Another attempt, {file}, lies outside the folder that was graded.",
                        file=name,
                    ),
                    (name,),
                )
                for name in (
                    d.entry.name for d in documents(parcel.files) if template.work(d) not in known
                )
            ]

    def _strays(self) -> Iterator[Entry]:
        for top in self._student_folders():
            if top.is_symlink() or not top.is_dir():
                yield from () if (top / self.assignment).exists() else path_entries(top, ())
                continue
            for path in sorted(top.glob("[!.]*")):
                if path.name not in self.others and path.name != self.assignment:
                    yield from path_entries(path, (top.name,))

    def _is_ours(self, entry: Entry, template: Template) -> bool:
        """A notebook tells by its content; another file is ours unless something says otherwise."""
        if notebooks := [document for document in documents([entry]) if document.content]:
            is_download = len({each.typed_id for each in notebooks} - {""}) > 1
            return any(map(template.fits, notebooks)) and not (is_download and not entry.parts[1:])
        if self.assignment in entry.name:
            return True
        return not any(
            other in entry.name or self.course.submitted(entry.parts[0], other).exists()
            for other in self.others
        )

    def _register(self, parcel: Parcel, is_stray: bool) -> tuple[str, Receipt]:
        key, typed = parcel.key, ""
        if parcel.lms["system"] == "file":
            # Last week's report.ipynb and this week's need not be the same student's.
            typed = parcel.typed_id()
            earlier = self.store.receipts.get(self.ids.get(key, ""))
            if typed and earlier and earlier.typed_id not in ("", typed):
                key += f":{typed}"
        if key not in self.ids:
            self.ids[key] = self._new_id(parcel, key)
            self.taken.add(canonical_id(self.ids[key]))
        return self.ids[key], Receipt(key, parcel.lms, parcel.name, typed, is_stray)

    def _new_id(self, parcel: Parcel, key: str) -> str:
        system, label, user = (parcel.lms.get(k, "") for k in ("system", "label", "user"))
        wanted = f"{system}-{user}" if system in ("moodle", "canvas") else label or user
        member, evidence = self.roster.find(parcel.lms, parcel.name)
        if member and member.id and system != "folder":
            is_sure = evidence > Evidence.NAME or parcel.typed_id() == canonical_id(member.id)
            if is_sure and canonical_id(safe_id(member.id)) not in self.taken:
                wanted = member.id
        chosen = safe_id(wanted)
        if not chosen or canonical_id(chosen) in self.taken:
            chosen = f"{chosen or system}-{hashlib.sha256(key.encode()).hexdigest()[:8]}"
        return self.spelling.get(canonical_id(chosen), chosen)

    def submissions(self) -> list[Submission]:
        found = []
        for student_id in sorted(self._filed()):
            receipt = self.store.receipts.get(student_id, Receipt(""))
            folder = self.course.submitted(student_id, self.assignment)
            faults = [
                Reason("unreadable_file", fault_text(why, file), (file,))
                for file, why in receipt.faults.items()
                if file not in (entry.name for entry in folder_entries(folder))  # added by hand
            ]
            flags = (*faults[:3], *self.flags.get(student_id, ()))
            found.append(Submission(student_id, folder, receipt.name, receipt.lms, flags))
        return found
