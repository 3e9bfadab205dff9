"""Marking one written question for the whole class."""

import asyncio
import secrets
import shutil
from typing import Any

from tornado.web import HTTPError

from checker.desk.handler import Handler, url
from checker.desk.pages.files import send
from checker.desk.pages.uploads import batch_folder
from checker.grading.gradebook.book import Conflict
from checker.grading.gradebook.hand_marks import Column, judged_work, set_marks, with_points
from checker.grading.gradebook.rubrics import Item, Rubric, usual_remarks
from checker.grading.gradebook.standing import Row
from checker.grading.marking.digests import digest
from checker.grading.marking.faults import describe_fault
from checker.grading.reports.lines import number
from checker.grading.reports.shares import share_sheet, take_share
from checker.i18n import tr


class Marking(Handler):
    def rubric(self, name: str, question: str) -> Rubric:
        self.require_assignment(name)
        return self.desk.aids(name).rubric(Column(self.desk.book, name, question))

    async def right_results(self, name: str, typed_id: str | None) -> dict[str, str]:
        desk, loop = self.desk, asyncio.get_running_loop()
        try:
            return await loop.run_in_executor(
                desk.key_thread, desk.aids(name).right_results, typed_id
            )
        except Exception as error:  # The key is the instructor's own code.
            raise ValueError(describe_fault(error, desk.course.key(name))) from error
        finally:
            self.speak()


class FirstQuestion(Handler):
    def get(self, name: str) -> None:
        standing = self.standing(name)
        written = [question.id for question in standing.questions if question.by_hand]
        if not written or not standing.readable:
            self.page("no_marking.html", standing=standing)
            return
        unmarked = (
            q for q in written if any(row.points.get(q) is None for row in standing.readable)
        )
        self.redirect(url("a", name, "mark", next(unmarked, written[0])))


class Question(Marking):
    def get(self, name: str, question: str) -> None:
        standing, aids = self.standing(name), self.desk.aids(name)
        heading = next((each for each in standing.questions if each.id == question), None)
        if heading is None or not heading.by_hand:
            raise HTTPError(404)
        rubric = self.rubric(name, question)
        self.page(
            "marking.html",
            standing=standing,
            question=heading,
            wording=aids.wording(question),
            model_answer=aids.guide(question, heading.max_points).model_answer,
            rubric=rubric,
            rubric_version=digest(rubric.items),
        )


class Answer(Marking):
    def get(self, name: str, question: str) -> None:
        """The answer that a `move` from `student` leads to: "next", "previous" or "unmarked"."""
        rubric, rows = self.rubric(name, question), self.standing(name).readable
        slots, ids = rubric.column.slots(), [row.gradebook_id for row in rows]
        student, move = self.get_query_argument("student", ""), self.get_query_argument("move", "")
        place = ids.index(student) if student in ids else -1
        unmarked = [at for at, each in enumerate(ids) if slots[each].is_pending]
        if move in ("next", "previous") and ids:
            place = (place + 1 if move == "next" else max(place, 0) - 1) % len(ids)
        elif move == "unmarked" or place < 0:
            place = next((at for at in unmarked if at > place), next(iter(unmarked), -1))
        progress = {"marked": len(ids) - len(unmarked), "total": len(ids)}
        if place < 0:
            self.finish(
                {"html": self.html("all_marked.html", standing=self.standing(name)), **progress}
            )
            return
        row = rows[place]
        questions = judged_work(self.desk.book, name, row.gradebook_id).questions
        html = self.html(
            "answer.html",
            name=name,
            row=row,
            place=place + 1,
            question=next(each for each in questions if each.id == question),
            computed=[each for each in questions if not each.by_hand],
            rubric=rubric,
            slot=slots[row.gradebook_id],
            remarks=usual_remarks(slots.values()),
        )
        self.finish({"html": html, **progress, **_state(rubric, row.gradebook_id)})

    def post(self, name: str, question: str) -> None:
        """Saves the `tick`s, the `points` or only the `remark`, as `by` says."""
        book, student = self.desk.book, self.field("student")
        with book.changing(name):
            rubric = self.rubric(name, question)
            column, remark = rubric.column, self.field("remark")
            if self.field("rubric") != digest(rubric.items):
                raise Conflict(tr("Not saved: the rubric was changed after you opened it."))
            mark = column.slot(student).mark
            if self.field("by") == "ticks":
                mark = rubric.mark(self.get_body_arguments("tick"), remark)
                rubric.keep()
            else:
                is_typed = self.field("by") == "points"
                points = column.read_points(self.field("points")) if is_typed else mark.points
                mark = with_points(mark, points, remark)
            set_marks(book, name, student, {question: mark}, {question: self.field("seen")})
            state = _state(rubric, student)
        self.desk.notice_mark(name, student, question)
        self.finish(state)


def _state(rubric: Rubric, student: str) -> dict[str, Any]:
    slot = rubric.column.slot(student)
    return {
        "student": student,
        "seen": rubric.column.version(student),
        "rubric": digest(rubric.items),
        "points": number(slot.auto_points if slot.mark.points is None else slot.mark.points),
        "ticks": slot.mark.ticks or (),
        "pending": slot.is_pending,
    }


class RightResults(Marking):
    async def get(self, name: str, gradebook_id: str) -> None:
        self.require_assignment(name)
        typed_id = judged_work(self.desk.book, name, gradebook_id).typed_id
        self.finish(await self.right_results(name, typed_id))


class RubricForm(Marking):
    def post(self, name: str, question: str) -> None:
        fields = (self.get_body_arguments(field) for field in ("id", "text", "points"))
        try:
            items = [
                Item(key or secrets.token_hex(4), " ".join(text.split()), float(points or 0))
                for key, text, points in zip(*fields, strict=True)
                if text
            ]
        except ValueError as error:
            raise ValueError(tr("An item's points must be a number.")) from error
        with self.desk.book.changing(name):
            rubric = self.rubric(name, question)
            if self.field("rubric") != digest(rubric.items):
                raise Conflict(tr("Not saved: the rubric was changed after you opened it."))
            change = rubric.revise(items)
        self.done(tr("Saved. Every answer that was marked by the rubric follows it."), change)


class Share(Marking):
    async def get(self, name: str, question: str) -> None:
        """The unmarked answers in one `part` of the class. Parts never overlap, whenever taken."""
        part, parts = self.number("part", 1), self.number("parts", 1)
        if not 1 <= part <= parts:
            raise ValueError(tr("There is no part {part} of {parts}.", part=part, parts=parts))
        slots = self.rubric(name, question).column.slots()
        theirs: list[Row] = self.standing(name).readable[part - 1 :: parts]
        rows = [row for row in theirs if slots[row.gradebook_id].is_pending]
        right = {row.gradebook_id: await self.right_results(name, row.typed_id) for row in rows}
        hide_names = bool(self.get_query_argument("anonymous", ""))
        sheet = share_sheet(self.rubric(name, question), rows, right, hide_names)
        send(self, sheet, f"{name}-{question}-{part}of{parts}.xlsx")

    def post(self, name: str, question: str) -> None:
        folder, marks, refused = batch_folder(self, self.field("batch")), 0, []
        try:
            for path in sorted(folder.glob("dropped/*")):
                taken = take_share(self.desk.book, self.rubric(name, question), path)
                marks += taken.marks
                refused += [f"{path.name}: {why}" for why in taken.refused]
        finally:
            shutil.rmtree(folder, ignore_errors=True)
        lines = [tr("Marks taken from the sheet: {count}", count=marks)]
        lines += [tr("These rows were not taken:"), *refused] if refused else []
        self.done("\n".join(lines), warning=bool(refused))
