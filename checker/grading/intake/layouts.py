"""Sorting a download's files by sender, from the names that each LMS gives them."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from checker.datasets import canonical_id
from checker.grading.intake.entries import CHECKPOINTS, Entry, Unreadable
from checker.grading.intake.notebooks import documents

# The sender's part comes first and matches as little as it can, so that nothing in the name that
# a student gave their file can pass for it.
MOODLE = re.compile(r"(?P<name>.*?)_(?P<user>\d+)_assignsubmission_[a-z]+(_(?P<file>.*))?")
CANVAS = re.compile(
    r"((?=(LATE_)?anon_)|(?P<name>.*?)_)(?P<late>LATE_)?(?P<user>anon_[0-9A-Za-z]+|[1-9]\d*)_"
    r"([1-9]\d*_|(?=(text|link)\.html$))(?P<file>.+)"
)
MANABA = re.compile(r"(?P<label>[^@]*)@(?P<user>[^@]+)@(?P<file>.+)")
MANABA_FOLDER = re.compile(r"(?P<label>[^@]*)@(?P<user>[^@.]+)")  # a dot means an e-mail address
ENDINGS = re.compile(r"(\.[A-Za-z]\w{0,4})?(?<!\.ipynb)$|\.ipynb(\.\w+)*$", re.IGNORECASE)
COPY_MARK = re.compile(r"(?i)(\s*\(\d\d?\)|([\s_-]+copy|[\s-]*の?コピー)(\s?\d\d?)?|-checkpoint)+$")
INSTRUCTORS_OWN = re.compile(r"(?i).*\.(csv|tsv|xlsx?)|readme(\.\w+)?|\..*")


@dataclass
class Parcel:
    """One sender's files. `lms` has "system" and, as far as known, "user", "label" and "late"."""

    key: str  # the same in every download, and never shared by two senders
    lms: dict[str, str]
    name: str = ""
    files: list[Entry] = field(default_factory=list)  # named from the sender's own folder

    def typed_id(self) -> str:
        return min(_typed_ids(self.files), default="")


def sort_download(
    entries: list[Entry], assignment: str, others: Collection[str], unwrap: bool = True
) -> list[Parcel]:
    """`others` are the course's other assignments, which an nbgrader submitted/ also holds."""
    if unwrap:
        entries = _unwrapped(entries, assignment)
    is_nbgraders = any(entry.parts[1:-1][:1] == (assignment,) for entry in entries)
    is_canvas = _is_canvas([entry for entry in entries if len(entry.parts) == 1])
    parcels: dict[str, Parcel] = {}
    loose = []
    for entry in entries:
        top, *rest = entry.parts
        if sent := _from_lms(top, bool(rest), is_canvas):
            parcel, file = sent
            rest = rest or [file or top]
        elif not rest:
            loose += [] if INSTRUCTORS_OWN.fullmatch(top) else [entry]
            continue
        elif top == CHECKPOINTS or (is_nbgraders and rest[1:] and rest[0] in others):
            continue
        else:
            parcel = Parcel(folder_key(top), {"system": "folder", "label": top})
            rest = rest[1:] if rest[1:] and rest[0] == assignment else rest
        parcels.setdefault(parcel.key, parcel).files.append(replace(entry, parts=tuple(rest)))
    return [*parcels.values(), *_loose_parcels(loose, assignment)]


def folder_key(name: str) -> str:
    return f"folder:{canonical_id(name)}"


def _from_lms(name: str, is_folder: bool, is_canvas: bool) -> tuple[Parcel, str] | None:
    patterns = {"moodle": MOODLE, "manaba": MANABA_FOLDER if is_folder else MANABA}
    if is_canvas and not is_folder:
        patterns["canvas"] = CANVAS
    # The format whose sender ends soonest is the LMS's own; any other is in the student's part.
    found = [(s, match) for s, pattern in patterns.items() if (match := pattern.fullmatch(name))]
    if not found:
        return None
    system, match = min(found, key=lambda each: each[1].end("user"))
    part = match.groupdict("")
    lms = {"system": system, **{k: part[k] for k in ("user", "label") if part.get(k)}}
    if part.get("late"):
        lms["late"] = "yes"
    key = f"{system}:{part.get('label', '')}:{part['user']}"
    return Parcel(key, lms, part.get("name", "")), part.get("file", "")


def _is_canvas(files: list[Entry]) -> bool:
    """Names such as report_2024_11_sato.ipynb also fit, but give one user to a whole class."""
    named = [(e, found["user"]) for e in files if (found := CANVAS.fullmatch(e.parts[0]))]
    if 2 * len(named) < sum(not INSTRUCTORS_OWN.fullmatch(e.parts[0]) for e in files):
        return False
    users = {user for _, user in named}
    if 2 * len(users) > len(named):
        return True
    return 2 * len(users) > len(_typed_ids(entry for entry, _ in named))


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
    if _from_lms(folder, True, False):
        return True
    if any(_from_lms(entry.parts[0], len(entry.parts) > 1, True) for entry in inside):
        return False
    subfolders = {entry.parts[0] for entry in inside if entry.parts[1:]} - {CHECKPOINTS}
    if subfolders and assignment not in subfolders:
        return False
    typed = _typed_ids(inside)
    if len(typed) > 1:
        return False
    is_named = any(_label(entry.parts[-1], assignment) for entry in inside)
    return bool(subfolders) or typed == {canonical_id(folder)} or not is_named


def _loose_parcels(files: list[Entry], assignment: str) -> list[Parcel]:
    """Copies are one student's only if their names agree and the IDs typed in them do not clash."""
    by_label = defaultdict(list)
    for entry in files:
        by_label[canonical_id(_label(entry.parts[0], assignment))].append(entry)
    parcels: dict[str, Parcel] = {}
    for label, copies in by_label.items():
        one_sender = label and (len(copies) == 1 or len(_typed_ids(copies)) < 2)
        for entry in copies:
            key = f"file:{label}"
            if not one_sender:
                # Under a name that says nothing, two who type one ID must still stay apart.
                key += f":{entry.name}:{_fingerprint(entry)}"
            lms = {"system": "file", "label": _label(entry.parts[0], assignment)}
            parcels.setdefault(key, Parcel(key, lms)).files.append(entry)
    return list(parcels.values())


def _label(file: str, assignment: str) -> str:
    """What a file's name says of its sender: "s01" in `loglinear_s01 (1).ipynb`."""
    stem = COPY_MARK.sub("", ENDINGS.sub("", file))
    return re.sub(re.escape(assignment), "", stem, flags=re.IGNORECASE).strip(" _-.")


def _typed_ids(entries: Iterable[Entry]) -> set[str]:
    return {document.typed_id for document in documents(entries)} - {""}


def _fingerprint(entry: Entry) -> str:
    with suppress(Unreadable):
        return hashlib.sha256(entry.read()).hexdigest()
    return ""
