"""How late each submission is, and what that costs.

Only lateness that is certain is charged. Where the work may be later than that, and it would
matter, the instructor is asked.
"""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from sqlalchemy import Row, select
from traitlets.config import Config

from checker.datasets import canonical_id
from checker.grading.gradebook.book import Book
from checker.grading.gradebook.late_rules import LateRules, late_rules
from checker.grading.gradebook.tables import ASSIGNMENTS, NOTEBOOKS, RECORDS, SUBMISSIONS
from checker.grading.intake import Identity, Roster, Submission
from checker.grading.intake.stamps import read_timestamp
from checker.grading.lms import system_of
from checker.grading.lms.times import UNKNOWN, Delay, Moment, read_time
from checker.grading.marking.faults import describe_fault
from checker.grading.marking.scheme import FIRST_VERSION
from checker.grading.results import Reason, Result
from checker.i18n import tr

DAY = 86400
LISTED = 10


class Lateness:
    """Make it before grading, so that a fault in the rules stops the run early."""

    def __init__(self, book: Book, name: str, config: Config) -> None:
        self.book, self.name, self.rules = book, name, late_rules(book.course, name)
        self._plugin = _plugin(config)
        per_day = self.rules.per_day(1)
        self._has_penalty = bool(self._plugin) if per_day is None else per_day > 0
        self._untimed: list[str] = []
        self._by_lms_alone = 0
        self._held: list[str] = []
        self._moved: list[str] = []
        self._ids: set[str] = set()

    def apply(
        self,
        results: Sequence[Result],
        submissions: Sequence[Submission],
        identities: Mapping[str, Identity],
    ) -> list[Result]:
        """Work out every penalty afresh, and enter it. One that was set by hand stays."""
        query = (
            select(SUBMISSIONS, ASSIGNMENTS.c.duedate, RECORDS.c.notebook_id, RECORDS.c.record)
            .add_columns(NOTEBOOKS.c.late_submission_penalty)
            .select_from(SUBMISSIONS.join(ASSIGNMENTS).join(NOTEBOOKS))
            .join(RECORDS, RECORDS.c.notebook_id == NOTEBOOKS.c.id)
            .where(ASSIGNMENTS.c.name == self.name)
        )
        folders = {each.student_id: each.folder for each in submissions}
        with self.book.changing(self.name, counts=False):
            rows = {row.student_id: row for row in self.book.db.execute(query)}
            return [
                self._charged(result, rows[key], folders[key], identities[key])
                if (key := result.student_id) in rows
                else result
                for result in results
            ]

    def notices(self, roster: Roster) -> list[str]:
        notices = []
        if self._has_penalty and self._untimed:
            text = tr(
                "A late penalty is set, but it is not known whether {count} of the submissions "
                "were late, so they lost nothing: {ids}. Give the LMS's worksheet, or set the due "
                "date and the times with `workbook late`.",
                count=len(self._untimed),
                ids=_listed(self._untimed),
            )
            notices.append(text)
        if self._has_penalty and self._by_lms_alone:
            text = tr(
                "The LMS gave no time for {count} of the submissions, so they go by its own due "
                "date, not by the one set here.",
                count=self._by_lms_alone,
            )
            notices.append(text)
        if self._held:
            text = tr("These keep the late penalty of version 0.1.0 until --regrade: {ids}")
            notices.append(text.format(ids=_listed(self._held)))
        if self._moved:
            notices.append(tr("Late penalties that changed: {ids}", ids=", ".join(self._moved)))
        known = self._ids | {canonical_id(roster.number(member)) for member in roster.members}
        named = (*self.rules.extensions, *self.rules.handed_in)
        if unknown := [each for each in named if canonical_id(each) not in known]:
            text = tr("late.ini names students whom no submission or roster has: {ids}")
            notices.append(text.format(ids=", ".join(unknown)))
        return notices

    def _charged(self, result: Result, row: Row[Any], folder: Path, identity: Identity) -> Result:
        ids = [result.student_id, *(number for number, _ in identity.people)]
        self._ids.update(map(canonical_id, ids))
        version = json.loads(row.record).get("version", FIRST_VERSION)
        # An upgrade moves no mark unasked.
        is_held = not self.rules.is_set and version == FIRST_VERSION
        try:
            stamp = read_time(text) if (text := read_timestamp(folder)) else None
            if stamp and not is_held:
                utc = stamp.earliest.replace(tzinfo=None)
                self.book.db.execute(SUBMISSIONS.update().filter_by(id=row.id), {"timestamp": utc})
            delay = _delay(result.lms, stamp, row, self.rules, ids)
            if delay is None and identity.people:
                self._untimed.append(identity.student_id)
            has_clock = stamp or self.rules.hand_in_time(ids) or _lms_time(result.lms, self.rules)
            self._by_lms_alone += bool(delay and not has_clock and self.rules.due)
            least, most = (s if s > self.rules.grace else 0 for s in delay or (0, 0))
            penalty = self._penalty(result, least)
            if is_held and (before := self._penalty(result, _nbgraders_delay(row))) != penalty:
                self._held.append(identity.student_id)
                least = most = _nbgraders_delay(row)
                penalty = before
            is_unclear = most > least and self._penalty(result, most) != penalty
        except Exception as error:  # a mangled timestamp.txt, or the instructor's own plugin
            fault = describe_fault(error, folder)
            text = tr("Lateness could not be worked out: {fault}", fault=fault)
            return replace(result, reasons=(*result.reasons, Reason("lateness_failed", text)))
        kept = self._enter(row, penalty)
        if (kept or 0) != (present := row.late_submission_penalty or 0):
            self._moved.append(f"{identity.student_id} {present:g} → {kept or 0:g}")
        doubts = (_unclear(least, most),) if is_unclear and kept == penalty else ()
        reasons = result.reasons + doubts
        return replace(result, seconds_late=least, late_penalty=kept or 0, reasons=reasons)

    def _penalty(self, result: Result, seconds: float) -> float | None:
        if not seconds:
            return None
        score = sum(question.points or 0 for question in result.questions)
        penalty: float | None
        if (per_day := self.rules.per_day(result.max_score)) is not None:
            penalty = round(per_day * math.ceil((seconds - self.rules.grace) / DAY), 6)
        else:
            penalty = self._plugin and self._plugin(result.student_id, score, seconds)
        return None if penalty is None else float(min(max(penalty, 0), score))

    def _enter(self, row: Row[Any], penalty: float | None) -> float | None:
        """Returns the one that holds. The record has our last, to tell it from one set by hand."""
        present = row.late_submission_penalty
        if present == penalty:
            return present
        record = json.loads(row.record)
        if present not in (None, record["penalty"]):
            return present
        db, text = self.book.db, json.dumps(record | {"penalty": penalty})
        db.execute(
            NOTEBOOKS.update().filter_by(id=row.notebook_id), {"late_submission_penalty": penalty}
        )
        db.execute(RECORDS.update().filter_by(notebook_id=row.notebook_id), {"record": text})
        return penalty


def _listed(ids: list[str]) -> str:
    return ", ".join(ids[:LISTED] + ["…"] * (len(ids) > LISTED))


def _nbgraders_delay(row: Row[Any]) -> float:
    if not (row.timestamp and row.duedate):
        return 0
    return max(0, (row.timestamp - row.duedate - (row.extension or timedelta())).total_seconds())


def _plugin(config: Config) -> Callable[[str, float, float], float | None] | None:
    """nbgrader's, if the course sets one. Importing it takes longer than marking a class."""
    method = config.LateSubmissionPlugin.get("penalty_method", "none")
    if method == "none" and "plugin_class" not in config.AssignLatePenalties:
        return None
    from nbgrader.preprocessors import AssignLatePenalties

    penalties = AssignLatePenalties(config=config)
    return penalties.plugin_class(parent=penalties).late_submission_penalty


def _delay(
    sender: Mapping[str, str], stamp: Moment | None, row: Row[Any], rules: LateRules, ids: list[str]
) -> Delay | None:
    extension = rules.extension(ids)
    if extension is None:
        extension = row.extension.total_seconds() if row.extension else 0
    own_due, extra = (extension, 0.0) if isinstance(extension, Moment) else (None, extension)
    due = own_due or rules.due or (row.duedate and nbgraders_due_date(row.duedate))
    entered = rules.hand_in_time(ids)
    handed_in = entered or _lms_time(sender, rules) or stamp
    if not handed_in and row.timestamp:
        handed_in = Moment(*[row.timestamp.replace(tzinfo=UTC)] * 2)
    by_clock = handed_in.after(due) if handed_in and due else None
    by_lms = system_of(sender).delay(sender)
    is_exact = by_clock and by_clock.least == by_clock.most and "own_due_date" not in sender
    delay = by_lms
    if by_clock and (entered or own_due or is_exact or not by_lms):
        delay = by_clock
    elif by_lms and by_lms.most and (entered or own_due):  # The two cannot be compared.
        delay = Delay(0, UNKNOWN)
    return delay and Delay(delay.least - extra, delay.most - extra)


def _lms_time(sender: Mapping[str, str], rules: LateRules) -> Moment | None:
    try:
        return read_time(sender["handed_in"], rules.zone)
    except (KeyError, ValueError):  # in a language whose months we do not know
        return None


def nbgraders_due_date(stored: datetime) -> Moment:
    """nbgrader takes the offset in `23:59 -0500` for 500 seconds, and stores 00:07:20 UTC.

    Such a time is no deadline that anyone would set, so it also stands for what was meant. An
    offset east of UTC is misread too, but in the students' favour.
    """
    meant = []
    for hours, minutes in [*((h, 0) for h in range(1, 13)), (2, 30), (3, 30), (9, 30)]:
        typed = stored - timedelta(seconds=100 * hours + minutes)
        if _is_round(typed, 5) and not _is_round(stored, 30):
            meant.append((_is_round(typed, 30), typed + timedelta(hours=hours, minutes=minutes)))
    is_round, latest = max(meant, default=(False, stored))
    latest = latest if is_round or stored.second not in (0, 59) else stored
    return Moment(stored.replace(tzinfo=UTC), latest.replace(tzinfo=UTC))


def _is_round(time: datetime, minutes: int) -> bool:
    """On such a minute, or just before it."""
    is_near = time.minute % minutes in (0, minutes - 1)
    return is_near and time.second in (0, 59) and not time.microsecond


def _unclear(least: float, most: float) -> Reason:
    if most > UNKNOWN / 2:
        text = tr(
            "The LMS says that it is late, but not by how much. It has lost the least that it "
            "could. Enter the time of handing in, or accept it."
        )
    else:
        text = tr(
            "A time zone is unclear, so it is between {least:.0f} and {most:.0f} hours late. It "
            "has lost the least that it could. Set the due date and the zone with `workbook "
            "late`, enter the time of handing in, or accept it.",
            least=least / 3600,
            most=math.ceil(most / 3600),
        )
    return Reason("unclear_time", text, (f"{least:.0f}",))
