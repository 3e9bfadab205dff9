"""Filing a download under submitted/ID/NAME/, and listing what is there.

A folder's ID never rests on what a student typed alone, and once given it stays.
"""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from checker.datasets import canonical_id
from checker.grading.course import Course
from checker.grading.intake.attempts import Chosen, chosen_attempts
from checker.grading.intake.belonging import require_ours
from checker.grading.intake.class_lists import ClassLists
from checker.grading.intake.entries import (
    Entry,
    fault_text,
    folder_entries,
    open_download,
    path_entries,
)
from checker.grading.intake.hand_in_times import enter_times
from checker.grading.intake.layouts import Parcel, enclosed_sheet, sort_download
from checker.grading.intake.notebooks import Template, documents
from checker.grading.intake.receipts import Receipt
from checker.grading.intake.roster import Evidence, Roster
from checker.grading.intake.safe_names import safe_id
from checker.grading.intake.versions import Outcome, Versions
from checker.grading.lms import LOOSE_FILES, system_of
from checker.grading.lms.plain import folder_key
from checker.grading.results import Reason
from checker.i18n import tr


@dataclass(frozen=True)
class Submission:
    student_id: str  # the gradebook's id, and the name of its folder in submitted/
    folder: Path  # what is graded: that folder, unless the instructor chose an attempt
    name: str = ""
    lms: Mapping[str, str] = field(default_factory=dict)  # its sender and timing, for `Result.lms`
    flags: tuple[Reason, ...] = ()


@dataclass(frozen=True)
class Intake:
    submissions: list[Submission]
    roster: Roster
    notices: list[str]  # for the instructor


def take_in(
    course: Course,
    name: str,
    download: Path | None = None,
    roster_file: Path | None = None,
    worksheet: Path | None = None,
) -> Intake:
    """File what is given, and list every submission. The caller holds the course's lock.

    Nothing is written until all three are known to be readable, and to be this assignment's.
    """
    lists = ClassLists(course, name, roster_file, worksheet)
    office = _Office(course, name, lists)
    submitted = course.root / "submitted"
    if download and download.expanduser().resolve() not in (submitted.resolve(), course.root):
        office.file_download(download.expanduser())
    else:
        lists.require_senders(office.versions.receipts.values())
    older = [each for each, outcome in office.outcomes.items() if outcome is Outcome.OLDER]
    lists.keep(is_outdated=bool(older))
    office.file_strays()
    enter_times(office.versions, office.outcomes, lists)
    text = tr("The download holds older work than the course has. The newer stays for: {ids}")
    notices = [text.format(ids=", ".join(older))] if older else []
    return Intake(office.submissions(), lists.combined(), notices)


class _Office:
    def __init__(self, course: Course, assignment: str, lists: ClassLists) -> None:
        self.course, self.assignment, self.lists = course, assignment, lists
        self.versions, self.template = Versions(course, assignment), Template.of(course, assignment)
        self.outcomes: dict[str, Outcome] = {}
        self.others = {path.name for path in (course.root / "source").iterdir()} - {assignment}
        self.flags: dict[str, list[Reason]] = {}
        # Folders that differ only in case are one folder on macOS and Windows.
        self.spelling = {canonical_id(path.name): path.name for path in self._student_folders()}
        self.ids = {folder_key(each): each for each in self._filed() - set(self.versions.receipts)}
        self.ids |= {receipt.key: each for each, receipt in self.versions.receipts.items()}
        self.taken = set(map(canonical_id, self.ids.values()))

    def _student_folders(self) -> list[Path]:
        return sorted((self.course.root / "submitted").glob("[!.]*"))

    def _filed(self) -> set[str]:
        folders = (path / self.assignment for path in self._student_folders())
        return {folder.parent.name for folder in folders if folder.is_dir() or folder.is_symlink()}

    def file_download(self, download: Path) -> None:
        with open_download(download) as entries:
            parcels = sort_download(entries, self.assignment, self.template, self.others)
            require_ours([each.files for each in parcels], self.template, self.assignment, download)
            if sheet := enclosed_sheet(entries, parcels):
                self.lists.enclose(sheet)
            senders = [Receipt(each.key, each.lms, each.name) for each in parcels]
            self.lists.require_senders([*senders, *self.versions.receipts.values()])
            for parcel in parcels:
                student_id, receipt = self._register(parcel, is_stray=False)
                self.outcomes[student_id] = self.versions.put(student_id, receipt, parcel.files)

    def file_strays(self) -> None:
        """Copy into place the work that lies in submitted/ outside any assignment's folder."""
        template = self.template
        ours = [entry for entry in self._strays() if self._is_ours(entry, template)]
        for parcel in sort_download(ours, self.assignment, template, self.others, unwrap=False):
            student_id, receipt = self._register(parcel, is_stray=True)
            folder = self.course.submitted(student_id, self.assignment)
            earlier = self.versions.receipts.get(student_id)
            there = list(folder_entries(folder)) if folder.exists() else []
            if not there or (earlier and earlier.is_stray):
                self.versions.put(student_id, receipt, parcel.files)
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
        if system_of(parcel.lms) is LOOSE_FILES:
            # Last week's report.ipynb and this week's need not be the same student's.
            typed = parcel.typed_id()
            earlier = self.versions.receipts.get(self.ids.get(key, ""))
            if typed and earlier and earlier.typed_id not in ("", typed):
                key += f":{typed}"
        if key not in self.ids:
            self.ids[key] = self._new_id(parcel, key)
            self.taken.add(canonical_id(self.ids[key]))
        is_dated = system_of(parcel.lms).dates_its_zips
        dated = max(entry.dated for entry in parcel.files) if is_dated else ""
        return self.ids[key], Receipt(
            key, parcel.lms, parcel.name, typed, is_stray, serial=parcel.serial, dated=dated
        )

    def _new_id(self, parcel: Parcel, key: str) -> str:
        system = system_of(parcel.lms)
        wanted = system.folder_name(parcel.lms)
        member, evidence = self.lists.for_folder_names.find(parcel.lms, parcel.name)
        if member and member.id and not system.is_named_by_instructor:
            is_sure = evidence > Evidence.NAME or parcel.typed_id() == canonical_id(member.id)
            if is_sure and canonical_id(safe_id(member.id)) not in self.taken:
                wanted = member.id
        chosen = safe_id(wanted)
        if not chosen or canonical_id(chosen) in self.taken:
            chosen = f"{chosen or system.name}-{hashlib.sha256(key.encode()).hexdigest()[:8]}"
        return self.spelling.get(canonical_id(chosen), chosen)

    def submissions(self) -> list[Submission]:
        chosen = chosen_attempts(self.course, self.assignment)
        return [self._submission(each, chosen.get(each)) for each in sorted(self._filed())]

    def _submission(self, student_id: str, chosen: Chosen | None) -> Submission:
        receipt = self.versions.receipts.get(student_id, Receipt(""))
        folder = self.course.submitted(student_id, self.assignment)
        if chosen:
            text = tr("New work came in after you chose an attempt. Your choice is still graded.")
            is_new = chosen.over != receipt.digest
            flags = [Reason("new_attempt", text, (receipt.digest,))] if is_new else []
            sender = chosen.sender(receipt)
            return Submission(student_id, chosen.folder, receipt.name, sender, tuple(flags))
        flags = [
            Reason("unreadable_file", fault_text(why, file), (file,))
            for file, why in receipt.faults.items()
            if file not in (entry.name for entry in folder_entries(folder))  # added by hand
        ][:3]
        flags += self.flags.get(student_id, ())
        if receipt.passed_over:
            text = tr("Another download held other work, which seems older and was not graded.")
            flags.append(Reason("older_attempt", text, (receipt.passed_over,)))
        if receipt.later_hand_in:
            text = tr(
                "The worksheet shows another hand-in, at {time}. Download the submissions again.",
                time=receipt.later_hand_in,
            )
            flags.append(Reason("later_hand_in", text, (receipt.later_hand_in,)))
        sender = receipt.lms | receipt.timing
        return Submission(student_id, folder, receipt.name, sender, tuple(flags))
