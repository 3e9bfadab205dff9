"""What the instructor has decided, which every later run honours."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from sqlalchemy import select

from checker.datasets import canonical_id
from checker.grading.gradebook.book import DECISIONS, Book
from checker.grading.gradebook.log import note
from checker.grading.results import Reason, Result


def decisions(book: Book, name: str, kind: str) -> dict[str, Any]:
    query = select(DECISIONS.c.subject, DECISIONS.c.value).filter_by(assignment=name, kind=kind)
    return {row.subject: row.value for row in book.db.execute(query)}


def store(book: Book, name: str, kind: str, subject: str, value: Any) -> None:
    """None withdraws the decision."""
    keys = {"assignment": name, "kind": kind, "subject": subject}
    book.put(DECISIONS, keys, None if value is None else {"value": value})


def decide(book: Book, name: str, kind: str, subject: str, value: Any, reason: str = "") -> int:
    """Store it and log it. Returns the change's number."""
    with book.changing(name, counts=kind != "return"):
        before = decisions(book, name, kind).get(subject)
        store(book, name, kind, subject, value)
        return note(book, name, kind, subject, before, value, reason)


def doubt_key(result: Result, reason: Reason) -> str:
    """The same in every run and language, until the student hands in other answers."""
    answers = [(question.id, question.answer) for question in result.questions if question.answer]
    facts = ascii((reason.kind, tuple(reason.about), result.typed_id, answers))
    return hashlib.sha256(facts.encode()).hexdigest()[:16]


def accept(book: Book, name: str, gradebook_id: str, keys: Iterable[str], reason: str = "") -> int:
    """The marks stand, in spite of the doubts with these keys. Any new doubt is queued."""
    with book.changing(name):
        earlier = decisions(book, name, "accept").get(gradebook_id, [])
        return decide(book, name, "accept", gradebook_id, sorted({*earlier, *keys}), reason)


def excuse(book: Book, name: str, student_id: str, reason: str, excused: bool = True) -> int:
    return decide(book, name, "excuse", student_id, excused or None, reason)


def excused_ids(book: Book, name: str) -> set[str]:
    return set(map(canonical_id, decisions(book, name, "excuse")))


def without_accepted(book: Book, name: str, results: Iterable[Result]) -> list[Result]:
    accepted = decisions(book, name, "accept")

    def settled(result: Result) -> Result:
        keys = accepted[result.student_id]
        doubts = (reason for reason in result.reasons if doubt_key(result, reason) not in keys)
        return replace(result, reasons=tuple(doubts))

    return [settled(each) if each.student_id in accepted else each for each in results]
