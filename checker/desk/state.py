"""What the desk keeps between requests: the open gradebook, and copies of what is slow to read."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from sqlalchemy.exc import OperationalError

from checker.desk.jobs import Job, Jobs
from checker.grading.gradebook.book import Book
from checker.grading.gradebook.late_rules import LATE_FILE
from checker.grading.gradebook.people import Person, gather
from checker.grading.gradebook.standing import (
    Standing,
    after_mark,
    assignment_names,
    in_order,
    read_standing,
)
from checker.grading.reports.marking_aids import Aids
from checker.grading.reports.term import Term
from checker.grading.reports.term_plan import read_plan

IDLE_SECONDS = 1


class Desk:
    def __init__(self, book: Book, uploads: Path, unconfined: bool = False) -> None:
        self.book, self.course, self.uploads = book, book.course, uploads
        self.unconfined = unconfined
        self.jobs = Jobs()
        self.key_thread = ThreadPoolExecutor(1)  # A key can take its time; pages must not wait.
        self._standings: dict[str, Standing] = {}
        self._people: dict[str, Person] | None = None
        self._aids: dict[str, tuple[object, Aids]] = {}
        self._seen: object = None
        self._to_check: set[str] = set()
        self.last_request = 0.0

    def notice_changes(self) -> None:
        """Drop the copies that we, the formgrader or a command have put out of date."""
        # SQLite's data_version moves when any other connection has written, but not where.
        seen = self.book.sql("PRAGMA data_version").scalar(), _stamp(self.course.root / LATE_FILE)
        changed = self.book.changed | self.jobs.take_touched()
        if seen != self._seen and changed and "" not in changed:
            self._to_check = set(self._standings)  # Most likely it was us; idle moments will tell.
        elif seen != self._seen:
            changed = set(self._standings)
        self._forget(changed)
        self._seen = seen
        self.book.changed.clear()

    def notice_mark(self, name: str, student: str, question: str) -> None:
        """Marks are saved key by key, so this one change is made in the copy too."""
        if name in self._standings:
            self._standings[name] = after_mark(self.book, self._standings[name], student, question)
            self.book.changed.discard(name)

    def _forget(self, names: set[str]) -> None:
        self._to_check -= names
        for name in names & self._standings.keys():
            del self._standings[name]
            self._people = None

    def read_ahead(self) -> None:
        """In idle moments, a little at a time, so that no page has to read the whole term."""
        if self.jobs.current or time.monotonic() < self.last_request + IDLE_SECONDS:
            return
        with suppress(ValueError, OperationalError):  # The next page will say what is wrong.
            self._read_one()

    def _read_one(self) -> None:
        self.notice_changes()
        names = set(assignment_names(self.book))
        if stale := (names - self._standings.keys()) | (names & self._to_check):
            self._forget({name := min(stale)})
            self.standing(name)
        elif self._people is None:
            self.people()

    def standing(self, name: str) -> Standing:
        if name not in self._standings:
            self._standings[name], self._people = read_standing(self.book, name), None
        return self._standings[name]

    def standings(self) -> list[Standing]:
        return in_order(map(self.standing, assignment_names(self.book)))

    def people(self) -> dict[str, Person]:
        standings = self.standings()
        if self._people is None:
            self._people = gather(standings)
        return self._people

    def term(self) -> Term:
        return Term(read_plan(self.course), self.standings(), self.people())

    def aids(self, name: str) -> Aids:
        stamp = _stamp(self.course.source(name)), _stamp(self.course.key(name))
        if name not in self._aids or self._aids[name][0] != stamp:
            self._aids[name] = stamp, Aids(self.course, name)
        return self._aids[name][1]

    def grade(self, name: str, *arguments: str, uploads: Path | None = None) -> None:
        options = ["--unconfined"] * self.unconfined
        self.jobs.add(
            Job(["grade", str(self.course.root), name, *arguments, *options], name, uploads)
        )


def _stamp(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None
