"""Whether a download is this assignment's, judged before anything is written."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from checker.grading.intake.choice import other_assignment
from checker.grading.intake.entries import Entry
from checker.grading.intake.notebooks import Template, documents
from checker.i18n import tr

CLEAR_LEAD = 8  # With it, the rest of a large class need not be parsed.
FEW = 2  # So many students may all have handed in a scan, but not a class.


class Tally:
    """How many students' folders hold the assignment, and how many only another notebook."""

    def __init__(self, folders: Iterable[Sequence[Entry]], template: Template) -> None:
        self.ours = self.others = 0
        self.example = ""  # of what is wrong
        for files in folders:
            found = list(documents(files))
            notebooks = [document for document in found if document.content]
            if any(map(template.fits, notebooks)):
                self.ours += 1
            elif notebooks:
                self.others += 1
                self.example = other_assignment(notebooks[0])
            elif found:
                self.example = self.example or found[0].reason
            if abs(self.ours - self.others) >= CLEAR_LEAD:
                break

    @property
    def is_ours(self) -> bool:
        return self.ours >= max(1, self.others)


def require_ours(
    folders: Sequence[Sequence[Entry]], template: Template, assignment: str, download: Path
) -> None:
    if not folders:
        raise ValueError(tr("{file} holds no submissions.", file=download.name))
    tally = Tally(folders, template)
    if not tally.is_ours and (tally.others or len(folders) > FEW):
        raise ValueError(
            tr(
                "{file} does not seem to be a download of {name}, so nothing was changed. "
                "For example: {example}",
                file=download.name,
                name=assignment,
                example=tally.example,
            )
        )
