"""The log in words, and undoing."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from checker.datasets import canonical_id
from checker.desk.handler import Handler
from checker.desk.state import Desk
from checker.grading.gradebook.changes import undo
from checker.grading.gradebook.hand_marks import Mark
from checker.grading.gradebook.log import Change, changes_before
from checker.grading.gradebook.standing import NEED_A_RUN, assignment_names
from checker.grading.reports.lines import number
from checker.i18n import tr

PAGE = 100


class Described(NamedTuple):
    change: Change
    who: str
    what: str


def described(desk: Desk, changes: Iterable[Change]) -> list[Described]:
    names = assignment_names(desk.book)

    def who(change: Change) -> str:
        work = desk.standing(change.assignment).work if change.assignment in names else {}
        row = work.get(change.subject) or desk.people().get(canonical_id(change.subject))
        return f"{row.student_id} {row.name}".strip() if row else change.subject

    return [Described(change, who(change), _what(change)) for change in changes]


def _what(change: Change) -> str:
    after = change.after
    match change.action:
        case "mark" | "mark_whole":
            return "; ".join(_marks(change.before, after))
        case "accept":
            return tr("Accepted as it stands")
        case "excuse":
            return tr("Excused") if after else tr("No longer excused")
        case "owner":
            return tr("It is the work of {ids}", ids=", ".join(after)) if after else tr("Set aside")
        case "attempt":
            return tr("Another attempt was chosen")
        case "extension":
            return tr("Extension: {until}", until=after or "–")
        case "handed_in":
            return tr("Handed in at {time}", time=after or "–")
        case "deadline":
            return tr("Late work: {rules}", rules=", ".join(filter(None, after.values())) or "–")
        case "rubric":
            return tr("The rubric was changed")
        case "return":
            return tr("Returned to the students")
        case "term":
            return tr("The term's weights or letters were changed")
    return tr("Change {number} was undone", number=after)


def _marks(before: dict[str, Any], after: dict[str, Any]) -> Iterator[str]:
    for question in after:
        old, new = Mark.restored(before[question]), Mark.restored(after[question])
        points = [number(mark.points) or "–" for mark in (old, new)]
        remark = f" “{new.remark[:80]}”" if old.remark != new.remark else ""
        yield f"{question}: {' → '.join(dict.fromkeys(points))}{remark}"


class Log(Handler):
    def get(self) -> None:
        changes = changes_before(self.desk.book, self.number("before"), PAGE)
        older = changes[-1].id if len(changes) == PAGE else None
        self.page("log.html", changes=described(self.desk, changes), older=older)


class Undo(Handler):
    def post(self, change: str) -> None:
        done = undo(self.desk.book, int(change))
        needs_a_run = done.action in (*NEED_A_RUN, "extension", "deadline")
        if needs_a_run and self.desk.standing(done.assignment).listed:
            self.desk.grade(done.assignment)
        self.done(tr("Undone."))
