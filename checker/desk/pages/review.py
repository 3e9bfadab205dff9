"""One submission with its evidence and all that can be done to it; and the queue of them."""

import re
from typing import Any

from tornado.web import HTTPError

from checker.desk.handler import Handler, url
from checker.desk.pages.files import handed_in
from checker.desk.pages.history import described
from checker.grading.gradebook.changes import change, mark_whole
from checker.grading.gradebook.decisions import accept, excuse
from checker.grading.gradebook.hand_marks import Column, judged_work
from checker.grading.gradebook.log import changes_to, standing_changes
from checker.grading.gradebook.standing import NEED_A_RUN, Row, Standing
from checker.grading.intake import list_attempts
from checker.i18n import tr

QUEUE_SHOWN = 50
ABOUT_IDENTITY = [
    "no_id",
    "mistyped_id",
    "others_id",
    "shared_id",
    "second_submission",
    "not_on_roster",
]


def _alike(standing: Standing, row: Row) -> list[Row]:
    """Those in the queue that have a score, and only doubts of the kinds that `row` has."""
    kinds = {doubt.kind for doubt in row.doubts}
    scored = (each for each in standing.queue if each.score is not None)
    return [each for each in scored if {doubt.kind for doubt in each.doubts} == kinds]


def _evidence(handler: Handler, standing: Standing, row: Row) -> dict[str, Any]:
    book, name, student = handler.desk.book, standing.name, row.gradebook_id
    # The gradebook holds nothing of a folder whose name it cannot store.
    questions = judged_work(book, name, student).questions if row.points else ()
    columns = [Column(book, name, question.id) for question in questions]
    attempts = list_attempts(book.course, name, student) if row.points else []
    about = {each for doubt in row.doubts for each in doubt.about}
    return {
        "row": row,
        "marks": [
            (q, c.slot(student), c.version(student))
            for q, c in zip(questions, columns, strict=True)
        ],
        "files": handed_in(handler, name, student),
        "attempts": attempts,
        "common_work": set.intersection(*(set(each.work) for each in attempts)) if attempts else (),
        "is_whose_in_doubt": any(doubt.kind in ABOUT_IDENTITY for doubt in row.doubts),
        "others": [standing.work[each] for each in sorted(about) if each in standing.work],
        "members": [each for each in standing.rows if each.gradebook_id == student],
        "absent": sorted(standing.missing, key=lambda each: each.name != row.name),
        "alike": _alike(standing, row),
    }


class Review(Handler):
    def get(self, name: str) -> None:
        standing = self.standing(name)
        wanted = self.get_query_argument("item", "")
        row = next((each for each in standing.queue if each.gradebook_id == wanted), None)
        row = row or next(iter(standing.queue), None)
        settled = standing_changes(self.desk.book, name, ("accept", "excuse", *NEED_A_RUN))
        self.page(
            "review.html",
            standing=standing,
            shown=standing.queue[:QUEUE_SHOWN],
            settled=described(self.desk, settled[:QUEUE_SHOWN]),
            **(_evidence(self, standing, row) if row else {"row": None}),
        )


class Work(Handler):
    def get(self, name: str, gradebook_id: str) -> None:
        standing, row = self.standing(name), self.row(name, gradebook_id)
        changes = changes_to(self.desk.book, [(name, gradebook_id), (name, row.student_id)])
        people = self.desk.people().values()
        self.page(
            "work.html",
            standing=standing,
            changes=described(self.desk, changes),
            person=next((each for each in people if each.rows.get(name) is row), None),
            **_evidence(self, standing, row),
        )

    def post(self, name: str, gradebook_id: str) -> None:
        book, row = self.desk.book, self.row(name, gradebook_id)
        action, reason, go = self.field("action"), self.field("reason"), None
        number: int | None
        match action:
            case "accept":
                number = accept(book, name, gradebook_id, self.get_body_arguments("doubt"))
            case "accept_alike":
                number = None
                with book.changing(name):
                    for pair in self.get_body_arguments("alike"):
                        keys, _, other = pair.partition(" ")
                        accept(book, name, self.row(name, other).gradebook_id, keys.split(","))
            case "excuse":
                number = excuse(book, name, row.student_id, reason)
            case "owner" | "nobody":
                owners = (
                    re.findall(r"[^\s,、;]+", self.plain_field("owners"))
                    if action == "owner"
                    else []
                )
                if action == "owner" and not owners:
                    raise ValueError(tr("Type a student number."))
                number = change(book, name, "owner", gradebook_id, owners, reason)
                go = url("a", name, "review") if action == "nobody" else None
            case "attempt":
                number = change(book, name, "attempt", gradebook_id, self.field("attempt"))
            case "handed_in":
                time = self.plain_field("time")
                number = change(book, name, "handed_in", row.student_id, time, reason)
            case "marks":
                number = self._mark(name, row)
            case _:
                raise HTTPError(404)
        if action in ("owner", "nobody", "attempt", "handed_in", "marks"):
            self.desk.grade(name)
        self.done(tr("Saved for {student}.", student=row.name or row.student_id), number, go=go)

    def _mark(self, name: str, row: Row) -> int | None:
        typed = {q: (self.field(f"points:{q}"), self.field(f"remark:{q}")) for q in row.points}
        seen = {question: self.field(f"seen:{question}") for question in row.points}
        return mark_whole(self.desk.book, name, row.gradebook_id, typed, seen, self.field("reason"))
