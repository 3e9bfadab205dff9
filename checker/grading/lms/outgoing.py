"""The marks that an LMS's module is given, and the files that it gives back."""

import html
import io
import zipfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from checker.grading.lms.table import Member, Table
from checker.grading.results import Result
from checker.i18n import tr


@dataclass(frozen=True)
class Mark:
    result: Result
    label: str  # the student ID that the reports show
    rows: tuple[Member, ...]  # those in the LMS's sheet who get it
    is_senders: bool  # it came from this LMS, and is the work of whoever sent it
    comment: str  # on one line
    page: Path
    notebook: Callable[[], bytes]  # the same feedback, as a notebook
    version: object  # changes when the feedback does

    def out_of(self, maximum: float) -> float:
        score, ours = self.result.score or 0, self.result.max_score
        return round(score * maximum / ours, 2) if ours else 0


@dataclass
class Errand:
    assignment: str
    marks: list[Mark]
    table: Table | None  # the LMS's own sheet, if the instructor gave it
    members: Sequence[Member]
    memory: dict[str, Any]  # the module's own, as JSON, from one run to the next
    notes: list[str] = field(default_factory=list)  # for the instructor

    @property
    def maximum(self) -> float:
        return max((mark.result.max_score for mark in self.marks), default=0)

    def comment(self, member: Member, ours: str, present: str) -> str:
        """`ours`, then all of the cell that is not an earlier comment of ours."""
        earlier = self.memory.setdefault("comments", {}).setdefault(member.user, [])
        if ours not in earlier:
            earlier.append(ours)
        for text in sorted(earlier, key=len, reverse=True):
            present = present.replace(text, "").replace(html.unescape(text), "")
        return f"{ours}\n{present.strip()}".strip()

    def entries(self) -> list[tuple[Member, Mark]]:
        """The rows that get a score."""
        scored = (mark for mark in self.marks if mark.result.score is not None)
        return [(member, mark) for mark in scored for member in mark.rows]

    def note_entered(self, file: str, count: int, maximum: float) -> None:
        self.notes.append(
            tr(
                "Marks entered in {file}: {count}, out of a maximum of {maximum} each.",
                file=file,
                count=count,
                maximum=f"{maximum:g}",
            )
        )
        text = tr("These have no row in it, so enter their marks yourself: {ids}")
        self.note_about(text, (m for m in self.marks if not m.rows and m.result.score is not None))
        # An upload can change a mark, but never takes one away.
        now = {member.user: member.id or member.name or member.user for member, _ in self.entries()}
        ever = self.memory["entered"] = self.memory.get("entered", {}) | now
        if gone := [ever[m.user] for m in self.members if m.user in ever and m.user not in now]:
            text = tr("These no longer have a mark. If you uploaded one, clear it by hand: {ids}")
            self.notes.append(text.format(ids=", ".join(gone)))

    def note_about(self, text: str, marks: Iterable[Mark]) -> None:
        if labels := sorted(mark.label for mark in marks):
            self.notes.append(text.format(ids=", ".join(labels)))

    def note_unreached(self, reached: Iterable[Mark]) -> None:
        ids = {mark.result.student_id for mark in reached}
        text = tr("The zip cannot reach these, so send them their feedback yourself: {ids}")
        self.note_about(text, (m for m in self.marks if m.result.student_id not in ids))


class Verbatim(str):
    """A cell of the instructor's own, which must go back exactly as it came."""


@dataclass(frozen=True)
class Rows:
    """A CSV file."""

    file: str
    steps: Sequence[str]  # how to upload it, in English
    rows: list[list[str]]
    delimiter: str = ","


@dataclass(frozen=True)
class Packed:
    """A file that is made only if its `ingredients` have changed."""

    file: str
    steps: Sequence[str]
    ingredients: object
    make: Callable[[], bytes]


Output = Rows | Packed


def zipped(
    file: str, steps: Sequence[str], marks: dict[str, Mark], content: Callable[[Mark], bytes]
) -> Packed:
    def make() -> bytes:
        buffer = io.BytesIO()
        # Not compressed: most of the bytes are figures, and every run with a new mark pays.
        with zipfile.ZipFile(buffer, "w") as archive:
            for path, mark in marks.items():
                archive.writestr(path, content(mark))
        return buffer.getvalue()

    return Packed(file, steps, [(path, mark.version) for path, mark in marks.items()], make)


def amount(text: str) -> float | None:
    """A mark as an LMS writes it, with a decimal point or comma."""
    digits = text.strip().replace(",", ".")
    return float(digits) if digits.replace(".", "", 1).isdecimal() else None


def written_like(mark: float, maximum: str) -> str:
    return f"{mark:.10g}".replace(".", "," if "," in maximum else ".")
