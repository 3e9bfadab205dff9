"""An assignment's roster and worksheet, and whose work the instructor has said something is.

All are kept in intake/NAME/, so that a later run need not be told again.
"""

import copy
import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from checker.datasets import canonical_id
from checker.grading.course import Course, write_whole
from checker.grading.intake.entries import Entry, Unreadable
from checker.grading.intake.receipts import Receipt, intake_folder
from checker.grading.intake.roster import Roster
from checker.grading.intake.roster_files import read_roster
from checker.grading.intake.versions import require_submission
from checker.grading.lms import SYSTEMS, system_of
from checker.i18n import tr

ROSTER, WORKSHEET, OWNERS = "roster", "worksheet", "owners.json"


def class_list(course: Course, name: str) -> Roster:
    """All that is known of who is who. It has no members if no list was ever given."""
    return ClassLists(course, name).combined()


def set_owners(course: Course, name: str, student_id: str, owners: Sequence[str] | None) -> None:
    """Say whose work a submission is: one student's, a group's or nobody's. None takes it back.

    The mark and the feedback go to them. The work stays marked on the data of the typed ID.
    """
    require_submission(course, name, student_id)
    roster = class_list(course, name)
    said = {key: list(each) for key, each in roster.owners.items() if key != student_id}
    if owners is not None:
        numbers = list(dict.fromkeys(_listed_number(owner, roster) for owner in owners))
        for other, theirs in said.items():
            if both := set(map(canonical_id, numbers)) & set(map(canonical_id, theirs)):
                raise ValueError(
                    tr("You have already said that {other} is {id}'s.", other=other, id=min(both))
                )
        said[student_id] = numbers
    write_whole(intake_folder(course, name) / OWNERS, json.dumps(said).encode())


def _listed_number(owner: str, roster: Roster) -> str:
    if member := roster.member(owner):
        return roster.number(member)
    if roster.by_id or not canonical_id(owner):
        raise ValueError(tr("{id} is not on the roster.", id=f'"{owner.strip()}"'))
    return owner.strip()


class ClassLists:
    """Those given now, or else those that were kept. Only `keep` writes."""

    def __init__(
        self, course: Course, name: str, roster: Path | None = None, worksheet: Path | None = None
    ) -> None:
        self._folder, self._roster_file = intake_folder(course, name), roster
        self._roster = read_roster(roster) if roster else self._kept(ROSTER)
        self._given = _read_worksheet(worksheet) if worksheet else None
        self._enclosed: Roster | None = None
        if roster and self._roster and self._roster.system and self._roster.system.enclosed_sheet:
            self._given = self._given or self._roster
        self._kept_sheet = None if self._given else self._kept(WORKSHEET)

    def _kept(self, kind: str) -> Roster | None:
        return read_roster(self._folder / kind) if (self._folder / kind).is_file() else None

    @property
    def _sheet(self) -> Roster | None:
        return self._given or self._enclosed or self._kept_sheet

    @property
    def is_fresh(self) -> bool:
        return bool(self._given or self._enclosed or (self._roster_file and not self._sheet))

    def enclose(self, file: Entry) -> None:
        """The list that came in the download. Grading does not depend on its being readable."""
        with TemporaryDirectory() as folder, suppress(ValueError, Unreadable):
            path = Path(folder) / file.parts[-1]
            path.write_bytes(file.read())
            self._enclosed = _read_worksheet(path)

    def require_senders(self, receipts: Iterable[Receipt]) -> None:
        """Refuse the worksheet of another assignment or class."""
        if not (sheet := self._given) or not sheet.table:
            return
        system, by_user = sheet.system, {member.user for member in sheet.members}
        sent = [r for r in receipts if system_of(r.lms) is system and not system.hides(r.lms)]
        if sent and not any(
            sheet.senders(each.lms, each.name) or each.lms["user"] in by_user for each in sent
        ):
            raise ValueError(
                tr(
                    "{file} lists none of those who handed in, so nothing was changed. Is it the "
                    "worksheet of another assignment or class?",
                    file=sheet.table.file,
                )
            )

    def keep(self, is_outdated: bool) -> None:
        """The list in an outdated download does not replace the one that came later."""
        if is_outdated and self._kept_sheet:
            self._enclosed = None
        if self._roster_file:
            write_whole(self._folder / ROSTER, self._roster_file.expanduser().read_bytes())
        if (sheet := self._given or self._enclosed) and sheet.table:
            write_whole(self._folder / WORKSHEET, sheet.table.content)

    def timing(self, receipt: Receipt) -> dict[str, str]:
        sheet = self._sheet or self._roster
        if sheet and sheet.system and sheet.table:
            for member in sheet.senders(receipt.lms, receipt.name):
                return sheet.system.timing(sheet.table, member)
        return {}

    @cached_property
    def for_folder_names(self) -> Roster:
        """A worksheet alone renames no folder."""
        return self.combined() if self._roster else Roster()

    def combined(self) -> Roster:
        """The roster says who is in the class; without one, the worksheet does."""
        if self._roster and self._sheet:
            roster = self._roster.knowing(self._sheet)
        else:
            roster = copy.copy(self._roster or self._sheet or Roster())
        roster.sheet = self._sheet
        if (self._folder / OWNERS).is_file():
            roster.owners = json.loads((self._folder / OWNERS).read_bytes())
        return roster


def _read_worksheet(path: Path) -> Roster:
    sheet = read_roster(path)
    if not (sheet.system and sheet.table):
        raise ValueError(
            tr(
                "{file} is not the grade sheet of an LMS that the workbook knows ({systems}). "
                "Give a class list of your own as the roster.",
                file=path.name,
                systems=", ".join(each.title for each in SYSTEMS.values() if each.title),
            )
        )
    sheet.system.require_fillable(sheet.table, sheet.members)
    return sheet
