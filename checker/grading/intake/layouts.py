"""Sorting a download's files by sender, from the names that each LMS gives them."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from checker.datasets import canonical_id
from checker.grading.intake.belonging import Tally
from checker.grading.intake.entries import CHECKPOINTS, Entry, Unreadable
from checker.grading.intake.notebooks import Template, documents
from checker.grading.lms import FOLDERS, LOOSE_FILES, SYSTEMS, system_of
from checker.grading.lms.plain import INSTRUCTORS_OWN, file_label, folder_key
from checker.grading.lms.system import Lms, Origin, Parts


@dataclass
class Parcel:
    """The files of one hand-in. The other fields are as in `Origin`."""

    key: str
    lms: dict[str, str]
    name: str = ""
    files: list[Entry] = field(default_factory=list)  # named from the sender's own folder
    serial: int = 0

    def typed_id(self) -> str:
        return min(_typed_ids(self.files), default="")


class _Download:
    def __init__(self, entries: list[Entry], template: Template) -> None:
        self._entries, self._template = {entry.parts: entry for entry in entries}, template
        self.paths: Sequence[Parts] = list(self._entries)

    def typed_ids(self, paths: Iterable[Parts]) -> set[str]:
        return _typed_ids(self._entries[path] for path in paths)

    def is_ours(self, folders: Iterable[Sequence[Parts]]) -> bool:
        files = ([self._entries[path] for path in folder] for folder in folders)
        return Tally(files, self._template).is_ours


def sort_download(
    entries: list[Entry],
    assignment: str,
    template: Template,
    others: Collection[str],
    unwrap: bool = True,
) -> list[Parcel]:
    """`others` are the course's other assignments, which an nbgrader submitted/ also holds."""
    if unwrap:
        if versions := _versions(entries, template):
            return versions
        entries = _unwrapped(entries, assignment)
    is_nbgraders = any(entry.parts[1:-1][:1] == (assignment,) for entry in entries)
    download = _Download(entries, template)
    systems = [system for system in SYSTEMS.values() if system.made(download)]
    sent, loose = defaultdict(list), []
    for entry in entries:
        top, *rest = entry.parts
        if not (origin := _origin(entry.parts, systems)):
            if not rest:
                loose += [] if INSTRUCTORS_OWN.fullmatch(top) else [entry]
                continue
            if top == CHECKPOINTS or (is_nbgraders and rest[1:] and rest[0] in others):
                continue
            file = tuple(rest[1:] if rest[1:] and rest[0] == assignment else rest)
            origin = Origin(folder_key(top), {"system": FOLDERS.name, "label": top}, "", file)
        sent[origin.key].append((origin, entry))
    return [*map(_parcel, sent.values()), *_loose_parcels(loose, assignment)]


def enclosed_sheet(entries: list[Entry], parcels: list[Parcel]) -> Entry | None:
    """The LMS's own class list, which lies outside every student's folder."""
    names = {system_of(parcel.lms).enclosed_sheet for parcel in parcels}
    theirs = {file.open for parcel in parcels for file in parcel.files}
    return next((e for e in entries if e.parts[-1] in names and e.open not in theirs), None)


def _versions(entries: list[Entry], template: Template) -> list[Parcel]:
    """From an LMS that keeps every hand-in: a parcel for each, the oldest first."""
    if any(_origin(entry.parts[i:]) for entry in entries for i in range(len(entry.parts) - 1)):
        return []  # Inside another LMS's folders, the names are the students' own.
    download, sent = _Download(entries, template), defaultdict(list)
    origins = {k: v for system in SYSTEMS.values() for k, v in system.origins(download).items()}
    for entry in entries:
        if origin := origins.get(entry.parts):
            sent[origin.key, origin.serial].append((origin, entry))
    return [_parcel(sent[key]) for key in sorted(sent)]


def _parcel(sent: list[tuple[Origin, Entry]]) -> Parcel:
    origins, (first, _) = [origin for origin, _ in sent], sent[0]
    files = [replace(entry, parts=origin.file) for origin, entry in sent]
    serial = max(origin.serial for origin in origins)
    return Parcel(first.key, system_of(first.sender).sender(origins), first.name, files, serial)


def _origin(parts: Parts, systems: Iterable[Lms] = SYSTEMS.values()) -> Origin | None:
    # The format whose sender ends soonest is the LMS's own; any other is in the student's part.
    found = filter(None, (system.origin(parts) for system in systems))
    return min(found, key=lambda origin: origin.length, default=None)


def _unwrapped(entries: list[Entry], assignment: str) -> list[Entry]:
    """Without the folders that wrap the whole download."""
    while True:
        work = [e for e in entries if e.parts[1:] or not INSTRUCTORS_OWN.fullmatch(e.parts[0])]
        tops = {entry.parts[0] for entry in work}
        if "submitted" in tops and "source" in tops:  # a whole nbgrader course
            work, tops = [e for e in work if e.parts[0] == "submitted"], {"submitted"}
        if len(tops) != 1 or any(len(entry.parts) == 1 for entry in work):
            return entries
        inside = [replace(entry, parts=entry.parts[1:]) for entry in work]
        if _is_one_students(tops.pop(), inside, assignment):
            return entries
        entries = inside


def _is_one_students(folder: str, inside: list[Entry], assignment: str) -> bool:
    if _origin((folder, "")):
        return True
    if any(_origin(entry.parts) for entry in inside):
        return False
    subfolders = {entry.parts[0] for entry in inside if entry.parts[1:]} - {CHECKPOINTS}
    if subfolders and assignment not in subfolders:
        return False
    typed = _typed_ids(inside)
    if len(typed) > 1:
        return False
    is_named = any(file_label(entry.parts[-1], assignment) for entry in inside)
    return bool(subfolders) or typed == {canonical_id(folder)} or not is_named


def _loose_parcels(files: list[Entry], assignment: str) -> list[Parcel]:
    """Copies are one student's only if their names agree and the IDs typed in them do not clash."""
    by_label = defaultdict(list)
    for entry in files:
        by_label[canonical_id(file_label(entry.parts[0], assignment))].append(entry)
    parcels: dict[str, Parcel] = {}
    for label, copies in by_label.items():
        one_sender = label and (len(copies) == 1 or len(_typed_ids(copies)) < 2)
        for entry in copies:
            key = f"{LOOSE_FILES.name}:{label}"
            if not one_sender:
                # Under a name that says nothing, two who type one ID must still stay apart.
                key += f":{entry.name}:{_fingerprint(entry)}"
            lms = {"system": LOOSE_FILES.name, "label": file_label(entry.parts[0], assignment)}
            parcels.setdefault(key, Parcel(key, lms)).files.append(entry)
    return list(parcels.values())


def _typed_ids(entries: Iterable[Entry]) -> set[str]:
    return {document.typed_id for document in documents(entries)} - {""}


def _fingerprint(entry: Entry) -> str:
    with suppress(Unreadable):
        return hashlib.sha256(entry.read()).hexdigest()
    return ""
