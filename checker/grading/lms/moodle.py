"""Moodle's assignments: Download all submissions, the grading worksheet, and feedback files."""

import hashlib
import html
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime

from checker.grading.lms.outgoing import (
    Errand,
    Mark,
    Output,
    Rows,
    Verbatim,
    amount,
    written_like,
    zipped,
)
from checker.grading.lms.system import Lms, Origin, Parts
from checker.grading.lms.table import (
    LOGIN_HEADINGS,
    NUMBER_HEADINGS,
    Member,
    Table,
    squeezed,
    words,
)
from checker.grading.lms.times import UNKNOWN, Delay, read_time, split_duration
from checker.i18n import tr, translatable

# The sender's part matches as little as it can, so that a student's file name cannot pass for it.
# Those who are in no group share a folder that has no number.
NAME = re.compile(
    r"(?P<name>.*?)(_(?P<user>\d+))?(?P<end>_)assignsubmission_[a-z]+(_(?P<file>.*))?"
)
IDENTIFIER = re.compile(r"([^\W\d]\D*?)\s*([1-9]\d*)")  # "Participant" in any language, a number
DATE = re.compile(r"\d{4}.*\d[:.]\d\d|\d:\d\d.*\d{4}")
MAXIMUM = ("maximumgrade", "最大評点")
STATUS = (
    *("status", "ステータス", "estado", "estat", "statut", "état", "stato", "egoera", "durum"),
    *("状态", "狀態", "상태", "статус", "stanje", "trạngthái"),
)
GROUP = (
    *("group", "グループ", "gruppe", "grupo", "grup", "groupe", "gruppo", "groep", "taldea"),
    *("小组", "群組", "分組", "모둠", "그룹", "группа", "skupina", "nhóm"),
)
COMMENTS = ("feedbackcomments", "フィードバックコメント")
SHEET, ZIP = "moodle.csv", "moodle-feedback.zip"
SHEET_STEPS = (
    translatable('On the submissions page, choose "Upload grading worksheet" and give moodle.csv.'),
    translatable(
        "Check the changes that Moodle lists, and confirm them. If it skips marks because the zip "
        'went up first, upload again with "Allow updating records" ticked.'
    ),
    translatable(
        "To change marks later, grade again and upload the new moodle.csv. If you have typed marks "
        "or comments into Moodle meanwhile, first download a fresh worksheet and grade with that."
    ),
)
ZIP_STEPS = (
    translatable('In the assignment\'s settings, turn on the feedback type "Feedback files".'),
    translatable(
        'With all participants shown, choose "Upload multiple feedback files in a zip" and give '
        "moodle-feedback.zip. Do this after any worksheet. A later upload replaces the pages."
    ),
)


class Moodle(Lms):
    name, title = "moodle", "Moodle"
    dates_its_zips = True

    def origin(self, parts: Parts) -> Origin | None:
        if not (found := NAME.fullmatch(parts[0])):
            return None
        name, user = found["name"], found["user"] or ""
        file = parts[1:] or (found["file"] or parts[0],)
        sender = {"system": self.name, "user": user}
        return Origin(f"{self.name}::{user or name}", sender, name, file, 0, found.start("end"))

    def folder_name(self, sender: Mapping[str, str]) -> str:
        return f"{self.name}-{sender['user'] or 'default-group'}"

    def wrote(self, table: Table) -> bool:
        """Moodle translates its headings, so its worksheet is known by its first column."""
        heading = table.headings[table.first]
        if len(set(table.headings) - {""}) < 6 or heading in (*NUMBER_HEADINGS, *LOGIN_HEADINGS):
            return False
        rows = list(table.body())
        worded = (IDENTIFIER.fullmatch(table.text(row, [table.first])) for row in rows)
        # A student number such as s1001 also fits, but has no word, and no two dates beside it.
        found = sum(
            len(match[1]) > 7 or not match[1].isascii() or sum(map(_is_date, table.rows[row])) > 1
            for row, match in zip(rows, worded, strict=True)
            if match and (len(match[1]) > 3 or not match[1].isascii())
        )
        is_student = IDENTIFIER.fullmatch(table.text(table.header, [table.first]))
        return not is_student and 2 * found > len(rows)

    def members(self, table: Table) -> Iterator[Member]:
        is_blind = table.first + 1 in table.columns(STATUS)
        names = table.name_columns() or ([] if is_blind else [table.first + 1])
        numbers, groups = table.columns(NUMBER_HEADINGS)[:1], table.columns(GROUP)[:1]
        for row in table.body():
            if found := IDENTIFIER.fullmatch(table.text(row, [table.first])):
                number, name, group = (table.text(row, each) for each in (numbers, names, groups))
                yield Member(number, name, table.logins(row), found[2], row, group, found[1])

    def require_fillable(self, table: Table, members: Sequence[Member]) -> None:
        _grade_column(table, members)

    def is_sender(self, member: Member, name: str) -> bool:
        """A group's folder bears the group's number, which some participant may also have."""
        if member.group:  # Older versions make a copy for each member, named GROUP-MEMBER.
            return squeezed(name) in (
                squeezed(member.group + each) for each in (member.name, member.alias) if each
            )
        if not member.name or squeezed(name) in map(squeezed, (member.name, member.alias)):
            return True
        return bool(set(words(name)) & set(words(member.name)))

    def timing(self, table: Table, member: Member) -> dict[str, str]:
        row, status = table.rows[member.row], table.columns(STATUS)[:1]
        # The last two dates in a row are those of the submission and of the grade.
        dates = [c for c, cell in enumerate(row) if _is_date(cell)][-2:]
        time = row[dates[0]].strip() if len(dates) == 2 else ""
        remarks = re.split(r"\s[-–—]\s", table.text(member.row, status))[1:]
        if time == "-" or not (time or remarks):
            return {}
        timing = {"handed_in": time} if time else {}
        if status:
            timing["seconds_late"] = "0"
            overrides = row[status[0] + 1 : dates[0]] if time else []
            if any(map(DATE.search, [*remarks, *overrides])):
                timing["own_due_date"] = "yes"
        for remark in remarks:
            # One with a colon is an extension's date, or how overdue missing work is.
            if re.search(r"\d", remark) and not re.search("[:：]", remark):
                seconds, rest = split_duration(remark)
                timing["seconds_late"] = "" if re.search(r"\d", rest) else f"{seconds:.0f}"
        return timing

    def delay(self, sender: Mapping[str, str]) -> Delay | None:
        if (seconds := sender.get("seconds_late")) is None:
            return None
        return Delay(int(seconds), int(seconds)) if seconds else Delay(1, UNKNOWN)

    def hand_back(self, errand: Errand) -> Iterator[Output]:
        if errand.table:
            yield _sheet(errand, errand.table)
        else:
            errand.notes.append(
                tr("Give Moodle's grading worksheet as the worksheet to get a sheet back.")
            )
        marks = {
            f"{folder}_assignsubmission_file_/feedback.html": mark
            for mark in errand.marks
            for folder in _folders(mark, errand)
        }
        errand.note_unreached(marks.values())
        if marks:
            yield zipped(ZIP, ZIP_STEPS, marks, lambda mark: mark.page.read_bytes())


def _is_date(cell: str) -> bool:
    return cell.strip() == "-" or (len(cell) < 50 and bool(DATE.search(cell)))


def _folders(mark: Mark, errand: Errand) -> list[str]:
    """Moodle goes by the number alone. In a group assignment it takes it for a group's."""
    own = [(mark.result.name, mark.result.lms["user"])] if mark.is_senders else []
    if any(member.group for member in errand.members):
        people = own if mark.rows else []
    elif mark.rows:
        people = [(member.name or member.alias, member.user) for member in mark.rows]
    else:  # A number that the sheet gives to somebody else is not safe.
        people = [each for each in own if all(each[1] != m.user for m in errand.members)]
    return [f"{' '.join(words(name)) or 'student'}_{user}" for name, user in people if user]


def _grade_column(table: Table, members: Sequence[Member]) -> int:
    """In every language, the grade stands just before the maximum, which is the same for all."""
    columns = [{table.text(m.row, [c]) for m in members} for c in range(len(table.headings))]
    candidates = [
        (table.headings[c + 1] in MAXIMUM, not table.rows[members[0].row][c + 1].isdigit(), -c)
        for c, (top, *others) in enumerate(columns[1:])
        if amount(top) and not others
        if all(amount(grade) is not None for grade in columns[c] - {"", "-"})
    ]
    if not candidates:
        raise ValueError(
            tr(
                "{file} has no maximum grade that is the same in every row. In Moodle, set the "
                "grade type to Point, and download the worksheet again.",
                file=table.file,
            )
        )
    return -max(candidates)[-1]


def _sheet(errand: Errand, table: Table) -> Rows:
    members, rows = errand.members, [list(row) for row in table.rows]
    grade = _grade_column(table, members)
    top = rows[members[0].row][grade + 1]
    maximum = amount(top) or 0
    after = range(grade + 2, len(table.headings))
    dates = [c for c in after if all(_is_date(rows[m.row][c]) for m in members)]
    comments = table.columns(COMMENTS) or [c for c in after if dates[1:] and c == dates[-1] + 1]
    for row in rows:
        for column in comments:
            row[column] = Verbatim(row[column])
    entries = errand.entries()
    for member, mark in entries:
        row = rows[member.row]
        # Moodle skips a grade above the maximum.
        row[grade] = written_like(min(mark.out_of(maximum), maximum), top)
        for column in comments:  # Moodle reads them as HTML.
            ours = html.escape(mark.comment, quote=False)
            row[column] = errand.comment(member, ours, row[column])
        if dates:
            entry = [row[column] for column in (grade, *comments)]
            row[dates[-1]] = _last_modified(errand, table, member, entry, row[dates[-1]])
    errand.note_entered(SHEET, len(entries), maximum)
    return Rows(SHEET, SHEET_STEPS, [rows[row] for row in (table.header, *table.body())])


def _last_modified(
    errand: Errand, table: Table, member: Member, entry: list[str], exported: str
) -> str:
    """Moodle skips a row whose grade changed there after this time, as our first upload did.

    So a row that has changed since is dated by that change. Every other keeps the export's date,
    under which Moodle protects what the instructor typed there.
    """
    export = hashlib.sha256(table.content).hexdigest()
    if errand.memory.get("export") != export:
        errand.memory.update(export=export, rows={})
    now = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} +0000"
    if (before := errand.memory["rows"].get(member.user)) is not None:
        time = before["time"] if before["entry"] == entry else now
    elif exported.strip() == "-":
        time = exported
    else:
        time = now
        with suppress(ValueError):  # Moodle's importer reads no language's dates but English.
            time = f"{read_time(exported).wall:%Y-%m-%d %H:%M}"
    errand.memory["rows"][member.user] = {"entry": entry, "time": time}
    return time
