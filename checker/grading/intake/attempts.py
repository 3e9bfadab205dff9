"""A student's attempts, and the one that the instructor has chosen to have graded.

A choice moves nothing. The attempt is copied, with the files beside it, to intake/NAME/chosen/.
"""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from checker.grading.course import Course, write_whole
from checker.grading.intake.choice import choose_notebook
from checker.grading.intake.entries import folder_entries, path_entries
from checker.grading.intake.notebooks import Document, Template, documents
from checker.grading.intake.receipts import Receipt, intake_folder
from checker.grading.intake.safe_names import places
from checker.grading.intake.stamps import copy_stamps
from checker.grading.intake.versions import require_submission, versions_of
from checker.i18n import tr


@dataclass(frozen=True)
class Attempt:
    id: str  # made from its content, so it outlasts later downloads
    file: str
    version: int  # counted from 1: which of the student's hand-ins holds it
    typed_id: str
    work: list[str]  # the lines of code that they wrote
    writing: str
    is_graded: bool
    is_chosen: bool


@dataclass(frozen=True)
class Chosen:
    folder: Path
    over: str  # the digest of the student's latest work when the choice was made
    within: str  # the digest of the hand-in that held the attempt
    timing: dict[str, str]  # that hand-in's

    def sender(self, latest: Receipt) -> dict[str, str]:
        """As `Submission.lms`. The attempt is as late as the hand-in that held it."""
        if self.within == latest.digest:
            return latest.lms | latest.timing
        return {k: v for k, v in latest.lms.items() if k != "late"} | self.timing


@dataclass(frozen=True)
class _Found:
    document: Document
    beside: list[Document]
    version: int
    folder: Path
    receipt: Receipt


def list_attempts(course: Course, name: str, student_id: str) -> list[Attempt]:
    """Every notebook with answers that was handed in, oldest first; copies count once."""
    template, chosen = Template.of(course, name), chosen_attempts(course, name).get(student_id)
    folder = chosen.folder if chosen else course.submitted(student_id, name)
    notebook = choose_notebook(folder, json.loads(course.source(name).read_bytes())).notebook
    attempts = []
    for key, found in _found(course, name, student_id, template).items():
        document = found.document
        is_graded = bool(notebook) and template.essence(document) == template.essence(
            replace(document, content=notebook)
        )
        texts = (text.strip() for text in document.texts("markdown"))
        attempts.append(
            Attempt(
                *(key, document.entry.name, found.version, document.typed_id),
                work=template.work(document),
                writing="\n\n".join(text for text in texts if text not in template.prose),
                is_graded=is_graded,
                is_chosen=is_graded and chosen is not None,
            )
        )
    return attempts


def choose_attempt(course: Course, name: str, student_id: str, attempt: str | None) -> None:
    """Have this one graded from the next run on. None goes back to the latest hand-in."""
    attempts = _found(course, name, student_id, Template.of(course, name))
    root = intake_folder(course, name) / "chosen" / student_id
    if attempt is None:
        (root / "choice.json").unlink(missing_ok=True)
        return
    if (found := attempts.get(attempt)) is None:
        raise ValueError(tr("{id} has no such attempt.", id=student_id))
    above = found.document.entry.parts[:-1]
    files = {
        replace(each.entry, parts=each.entry.parts[len(above) :]): each.raw
        for each in found.beside
        if each.raw is not None and each.entry.parts[: len(above)] == above
    }
    notebook = replace(found.document.entry, parts=(f"{name}.ipynb",))
    files = {notebook: json.dumps(found.document.content).encode(), **files}
    for entry, path in places(list(files), keeps_timestamp=False):
        write_whole(root / attempt / path, files[entry])
    copy_stamps(found.folder, root / attempt)
    receipt, (_, latest) = found.receipt, versions_of(course, name, student_id)[-1]
    timing = {k: v for k, v in receipt.lms.items() if k == "late"} | receipt.timing
    choice = {"attempt": attempt, "over": latest.digest, "from": receipt.digest, "timing": timing}
    write_whole(root / "choice.json", json.dumps(choice).encode())


def chosen_attempts(course: Course, name: str) -> dict[str, Chosen]:
    chosen = {}
    for path in (intake_folder(course, name) / "chosen").glob("*/choice.json"):
        kept = json.loads(path.read_bytes())
        folder = path.with_name(kept["attempt"])
        chosen[path.parent.name] = Chosen(folder, kept["over"], kept["from"], kept["timing"])
    return chosen


def _found(course: Course, name: str, student_id: str, template: Template) -> dict[str, _Found]:
    """Of identical copies the first counts, as it was handed in soonest."""
    require_submission(course, name, student_id)
    versions = versions_of(course, name, student_id)
    attempts: dict[str, _Found] = {}
    for number, (folder, receipt) in enumerate(versions, 1):
        if folder.is_symlink() or folder.parent.is_symlink():
            continue
        files = list(documents(folder_entries(folder)))
        files += _strays(course, folder) if number == len(versions) else ()
        for each in files:
            if each.content and template.fits(each) and (essence := template.essence(each)):
                key = hashlib.sha256(ascii(essence).encode()).hexdigest()[:12]
                attempts.setdefault(key, _Found(each, files, number, folder, receipt))
    return attempts


def _strays(course: Course, folder: Path) -> Iterator[Document]:
    for path in sorted(folder.parent.glob("[!.]*")):
        if not course.source(path.name).parent.is_dir():
            yield from documents(path_entries(path, (folder.parent.name,)))
