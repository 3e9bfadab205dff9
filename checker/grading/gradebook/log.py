"""The log of every change made by hand. Nothing is ever removed from it."""

import getpass
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, select

from checker.grading.gradebook.book import LOG, Book


@dataclass(frozen=True)
class Change:
    id: int
    time: datetime  # in UTC, as nbgrader keeps its times
    author: str  # a user of this machine, or the file or program that the change came from
    assignment: str
    revision: int
    action: str
    subject: str  # a student or a question
    before: Any
    after: Any
    reason: str
    undone: bool

    @property
    def can_be_undone(self) -> bool:
        return not self.undone and self.action not in ("undo", "term")


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def note(
    book: Book,
    name: str,
    action: str,
    subject: str,
    before: Any,
    after: Any,
    reason: str = "",
    author: str = "",
) -> int:
    """Call it inside `book.changing`. Returns the change's number."""
    row = {"time": now(), "author": author or getpass.getuser(), "revision": book.revision(name)}
    row |= {"assignment": name, "action": action, "subject": subject, "reason": reason}
    return book.db.execute(LOG.insert(), row | {"before": before, "after": after}).lastrowid


def changes(book: Book, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Change]:
    """Newest first."""
    query = select(LOG).where(*conditions).order_by(LOG.c.id.desc()).limit(limit)
    return [Change(*row) for row in book.db.execute(query)]


def changes_before(book: Book, number: int | None, limit: int) -> list[Change]:
    return changes(book, *([LOG.c.id < number] if number else []), limit=limit)


def changes_to(book: Book, subjects: Iterable[tuple[str, str]]) -> list[Change]:
    """For pairs of an assignment and a subject."""
    pairs = set(subjects)
    found = changes(book, LOG.c.subject.in_({subject for _, subject in pairs}))
    return [change for change in found if (change.assignment, change.subject) in pairs]


def standing_changes(book: Book, name: str, actions: Iterable[str]) -> list[Change]:
    """The last change of each kind to each subject, unless it was undone."""
    conditions = LOG.c.assignment == name, LOG.c.action.in_(actions), LOG.c.undone.is_(False)
    last: dict[tuple[str, str], Change] = {}
    for change in changes(book, *conditions):
        last.setdefault((change.action, change.subject), change)
    return list(last.values())
