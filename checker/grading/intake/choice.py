"""Which of the files in a student's folder is the one to grade."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from checker.grading.intake.entries import CHECKPOINTS, Entry, fault_text, folder_entries
from checker.grading.intake.notebooks import Document, Template, documents
from checker.i18n import tr

TIMESTAMP = "timestamp.txt"  # nbgrader's record of when the work was handed in
LISTED = 4


@dataclass(frozen=True)
class Choice:
    notebook: NotebookNode | None = None
    path: Path | None = None  # the notebook's file, or the zip that holds it
    reason: str = ""  # why there is no notebook
    zipped: dict[str, bytes] = field(default_factory=dict)  # the files beside it in that zip


def choose_notebook(folder: Path, source: NotebookNode) -> Choice:
    """The attempt at `source` in `folder`, found by content. Nothing there is changed."""
    if folder.is_symlink() or folder.parent.is_symlink():
        return Choice(reason=fault_text("link", f"{folder.parent.name}/{folder.name}"))
    template = Template(source)
    entries = [entry for entry in folder_entries(folder) if entry.name != TIMESTAMP]
    saved = [entry for entry in entries if CHECKPOINTS not in entry.parts]
    attempts, blanks, faults = _sort(documents(saved), template)
    if len(attempts) > 1:
        names = ", ".join(each.entry.name for each in attempts[:LISTED])
        return Choice(
            reason=tr(
                "There are {count} different attempts: {files}. Choose one in `workbook desk`.",
                count=len(attempts),
                files=names,
            )
        )
    if attempts:
        return _chosen(attempts[0], entries)
    autosaved = _sort(documents(e for e in entries if CHECKPOINTS in e.parts), template, True)[0]
    if len(autosaved) == 1 and not saved:
        return _chosen(autosaved[0], entries)
    faults += [tr("The autosaved {file} holds answers.", file=d.entry.name) for d in autosaved]
    if blanks and not faults:
        fullest = max(blanks, key=lambda each: (bool(each.typed_id), _writing(each)))
        return _chosen(fullest, entries)
    # Beside a blank copy, the file that cannot be graded probably holds the work.
    faults += [tr("{file} has no answers.", file=each.entry.name) for each in blanks]
    return Choice(reason=" ".join(faults[:LISTED]) or tr("No file was handed in."))


def _sort(
    found: Iterable[Document], template: Template, autosaved: bool = False
) -> tuple[list[Document], list[Document], list[str]]:
    """The different attempts, the blank copies, and what is wrong with the other files."""
    attempts: dict[tuple[str, ...], Document] = {}
    blanks, faults = [], []
    for document in found:
        if CHECKPOINTS in document.entry.parts and not autosaved:  # inside the student's zip
            continue
        if document.content is None:
            faults.append(document.reason)
        elif not template.fits(document):
            faults.append(other_assignment(document))
        elif essence := template.essence(document):
            attempts.setdefault(essence, document)
        else:
            blanks.append(document)
    return list(attempts.values()), blanks, faults


def other_assignment(document: Document) -> str:
    file, name = document.entry.name, document.assignment[:60]
    if name:
        return tr("{file} is the wrong assignment: it is {name}.", file=file, name=name)
    return tr("{file} is the wrong assignment: it has other questions.", file=file)


def _writing(document: Document) -> int:
    return sum(map(len, document.texts("markdown")))


def _zipped_beside(notebook: Entry, entries: list[Entry]) -> dict[str, bytes]:
    zips = (each for each in entries if each.path == notebook.path and each is not notebook)
    depth = len(notebook.parts) - 1
    return {
        "/".join(each.entry.parts[depth:]): each.raw
        for each in documents(zips)
        if each.raw is not None and each.entry.parts[:depth] == notebook.parts[:depth]
    }


def _chosen(document: Document, entries: list[Entry]) -> Choice:
    zipped = _zipped_beside(document.entry, entries)
    try:
        return Choice(nbformat.from_dict(document.content), document.entry.path, zipped=zipped)
    except RecursionError:
        return Choice(reason=tr("{file} is not a notebook.", file=document.entry.name))
