"""The class list: the instructor's own, a Moodle grading worksheet or a Canvas gradebook."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

from checker.datasets import canonical_id, read_rows
from checker.i18n import tr

# Headings as `squeezed` leaves them, the likeliest first.
ID_HEADINGS = (
    *("studentid", "studentnumber", "studentno", "学籍番号", "学生番号", "学生証番号", "学生id"),
    *("学籍no", "学生no", "学籍コード", "学生コード", "sid"),
    *("idnumber", "idナンバー", "sisuserid", "matriculationnumber", "matrikelnummer", "id"),
)
LOGIN_HEADINGS = (
    *("sisloginid", "username", "userid", "loginid", "login", "ユーザid", "ユーザーid"),
    *("ユーザ名", "ユーザー名", "email", "emailaddress", "メールアドレス", "メール"),
)
NAME_HEADINGS = (
    "name",
    "fullname",
    "studentname",
    "student",
    "氏名",
    "学生氏名",
    "名前",
    "フルネーム",
)
NAME_PARTS = ("firstname", "givenname", "lastname", "surname", "familyname", "姓", "名")
# Moodle's word for "Participant" in any language, then the number.
PARTICIPANT = re.compile(r"([^\W\d]\D*\s|[^\x00-\x7f\d]+|\D+/in)(\d+)")
ROUNDED_BY_EXCEL = re.compile(r"(?i)\d[.,]\d+E\+\d+")


class Evidence(IntEnum):
    """What ties a submission to a line of the roster, weakest first."""

    NONE = 0
    NAME = 1
    NUMBER = 2
    LMS = 3


@dataclass(frozen=True)
class Member:
    id: str  # the student number; an LMS's own list may lack it
    name: str = ""
    logins: tuple[str, ...] = ()
    user: str = ""  # Moodle's participant number or Canvas's user id
    row: int = 0  # counted from 0


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())


def squeezed(text: str) -> str:
    return "".join(words(text))


def name_forms(name: str) -> set[str]:
    """A name without spaces, family name first or last: Canvas writes "satoken"."""
    parts = words(name)
    return {"".join(parts[i:] + parts[:i]) for i in range(len(parts))}


class Roster:
    def __init__(self, members: Sequence[Member] = (), system: str = "", header: int = 0) -> None:
        self.members = list(members)
        self.system = system  # "moodle" or "canvas" for their own lists
        self.header = header  # the row of the headings
        self.by_id = {canonical_id(member.id): member for member in members if member.id}
        self._by_user = {member.user: member for member in members if member.user}
        self._by_login: dict[str, set[Member]] = defaultdict(set)
        self._by_name: dict[str, set[Member]] = defaultdict(set)
        for member in members:
            for login in member.logins:
                for form in (login, login.partition("@")[0]):
                    self._by_login[canonical_id(form)].add(member)
            for form in name_forms(member.name):
                self._by_name[form].add(member)

    def find(self, lms: Mapping[str, str], name: str) -> tuple[Member | None, Evidence]:
        """Who sent a submission, judged without the ID that they typed."""
        system, label, user = (lms.get(key, "") for key in ("system", "label", "user"))
        if system == self.system and user in self._by_user:
            return self._by_user[user], Evidence.LMS
        labels = [
            canonical_id(each) for each in (label, user if system == "manaba" else "") if each
        ]
        numbered = {self.by_id[each] for each in labels if each in self.by_id}
        if len(found := numbered or self._any(self._by_login, labels)) == 1:
            return found.pop(), Evidence.NUMBER
        # Many sites put the student number into the name that they show.
        shown = name or label
        numbered = {self.by_id[word] for word in words(shown) if word in self.by_id}
        plain = "".join(word for word in words(shown) if not re.search(r"\d", word))
        if len(found := numbered or self._any(self._by_name, [squeezed(shown), plain])) == 1:
            return found.pop(), Evidence.NAME
        return None, Evidence.NONE

    @staticmethod
    def _any(index: Mapping[str, set[Member]], keys: list[str]) -> set[Member]:
        return {member for key in keys for member in index.get(key, ())}


def read_roster(path: Path) -> Roster:
    return parse_roster(read_rows(path), Path(path).name)


def parse_roster(cells: list[list[str]], file: str) -> Roster:
    width = max(map(len, cells), default=0)
    rows = [[_plain(cell) for cell in row] + [""] * (width - len(row)) for row in cells]
    header, system = _find_header(rows, file)
    headings = list(map(squeezed, rows[header])) if header >= 0 else ["id", "name"][:width]
    members: dict[str, Member] = {}
    for member in _members(rows, header, headings, system):
        if ROUNDED_BY_EXCEL.fullmatch(member.id):
            raise ValueError(
                tr(
                    "{file}, row {row}: Excel has rounded the ID to {id}. Format the column as "
                    "text and enter the IDs again.",
                    file=file,
                    row=member.row + 1,
                    id=member.id,
                )
            )
        if not member.id and not member.user:
            raise ValueError(
                tr("{file}, row {row}: the student ID is empty.", file=file, row=member.row + 1)
            )
        first = members.setdefault(member.user or canonical_id(member.id), member)
        if squeezed(first.name) != squeezed(member.name):
            raise ValueError(
                tr(
                    "{file}: rows {first} and {second} give the ID {id} to different students.",
                    file=file,
                    first=first.row + 1,
                    second=member.row + 1,
                    id=member.id or member.user,
                )
            )
    if not members:
        raise ValueError(tr("{file} lists no students.", file=file))
    return Roster(list(members.values()), system, header)


def _plain(cell: str) -> str:
    """Without the marks that keep a leading zero (="007", '007), or the end of 12.0."""
    return re.sub(r"""^="(.*)"$|^'(\d.*)|^(\d+)\.0$""", r"\1\2\3", cell.strip())


def _find_header(rows: list[list[str]], file: str) -> tuple[int, str]:
    """The row of the headings, or -1 for a bare list of IDs; and the LMS that wrote the file."""
    filled = [(number, row) for number, row in enumerate(rows) if any(row)]
    for place, (number, row) in enumerate(filled[:30]):
        headings = set(map(squeezed, row))
        if {"id", "sisloginid"} <= headings:
            return number, "canvas"
        # Moodle translates its headings, so its worksheet is known by its first column.
        first = next(column for column, cell in enumerate(row) if cell)
        below = [bool(PARTICIPANT.fullmatch(each[first])) for _, each in filled[place + 1 :]]
        is_wide = len(headings - {""}) >= 6 and not PARTICIPANT.fullmatch(row[first])
        if is_wide and 2 * sum(below) > len(below) and squeezed(row[first]) not in ID_HEADINGS[:-1]:
            return number, "moodle"
        if headings & {*ID_HEADINGS, *LOGIN_HEADINGS}:
            return number, ""
    if filled and all(re.fullmatch(r"[\w.-]*\d[\w.-]*", row[0]) for _, row in filled):
        return -1, ""
    raise ValueError(
        tr('{file} has no column of student IDs. Head it "student_id" or "学籍番号".', file=file)
    )


def _members(
    rows: list[list[str]], header: int, headings: list[str], system: str
) -> Iterator[Member]:
    def columns(wanted: Sequence[str]) -> list[int]:
        return [headings.index(each) for each in wanted if each in headings]

    first = next(column for column, heading in enumerate(headings) if heading)
    # In an LMS's own list, "ID" is its internal number.
    ids = columns(ID_HEADINGS[:-1] if system else ID_HEADINGS)
    logins = columns(LOGIN_HEADINGS)
    names = columns(NAME_HEADINGS)[:1] or sorted(columns(NAME_PARTS))
    if system == "moodle":
        is_blind = headings[first + 1] in ("status", "ステータス")
        names = names or ([] if is_blind else [first + 1])
    elif not system:
        ids = ids or logins
    for number, row in enumerate(rows[header + 1 :], header + 1):
        student_id = row[ids[0]] if ids else ""
        name = " ".join(row[column] for column in names).strip()
        user = ""
        if system == "moodle" and (participant := PARTICIPANT.fullmatch(row[first])):
            user = participant[2]
        elif system == "canvas" and row[headings.index("id")].isdigit():
            user = row[headings.index("id")]
        is_student = user if system else (student_id or name) and not _is_remark(student_id, name)
        # Canvas adds this row once an instructor has tried the student's view.
        is_test_student = system == "canvas" and name == "Student, Test" and not student_id
        if is_student and not is_test_student:
            yield Member(
                student_id, name, tuple(filter(None, (row[c] for c in logins))), user, number
            )


def _is_remark(student_id: str, name: str) -> bool:
    """A total, a note under the table, or the headings again."""
    text = student_id or name
    if squeezed(text) in (*ID_HEADINGS, "", "total", "合計", "計") or text.startswith(
        ("#", "※", "*")
    ):
        return True
    return not name and bool(re.search(r"[\s:：。]", student_id))
