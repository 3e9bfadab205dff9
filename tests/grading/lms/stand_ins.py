"""Simulated Moodle and Canvas sites, written from the rules of their exporters and importers."""

import csv
import io
import re
import zipfile
from dataclasses import dataclass, field
from datetime import UTC, datetime

from dateutil import parser


@dataclass
class Student:
    number: int  # Moodle's participant number, or Canvas's user id
    name: str
    id: str
    group: tuple[str, int] | None = None
    status: str = "Submitted for grading"
    handed_in: str = "Sunday, 10 January 2027, 9:00 PM"
    grade: float | None = None
    comment: str = ""
    modified: datetime | None = None
    files: dict = field(default_factory=dict)


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def rows_of(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


HEADINGS = {
    "en": "Identifier|Full name|ID number|Email address|Status|Group|Grade|Maximum grade|Grade can "
    "be changed|Last modified (submission)|Last modified (grade)|Feedback comments",
    "ja": "ID|フルネーム|IDナンバー|メールアドレス|ステータス|グループ|評点|最大評点|"
    "評定は変更可能です|最終更新日時 (提出)|最終更新日時 (評定)|フィードバックコメント",
    "es": "Identificador|Nombre completo|Número de ID|Correo|Estado|Grupo|Calificación|"
    "Calificación máxima|Se puede cambiar|Última modificación (entrega)|"
    "Última modificación (nota)|Comentarios",
}
PARTICIPANT = {"en": "Participant ", "ja": "参加者", "es": "Participante"}
DATES = {
    "en": "%A, %d %B %Y, %I:%M %p",
    "ja": "%Y年 %m月 %d日(月曜日) %H:%M",
    "es": "lunes, %d de enero de %Y, %H:%M",
}


class Moodle:
    def __init__(self, students, language="en", blind=False, word=None):
        self.students, self.language, self.blind = students, language, blind
        self.word = word or PARTICIPANT[language]
        self.has_groups = any(each.group for each in students)
        self.headings = HEADINGS[language].split("|")

    def folder(self, student):
        if self.has_groups:
            prefix = "{}_{}".format(*student.group) if student.group else "Default group"
        else:
            prefix = f"{self.word.strip() if self.blind else student.name}_{student.number}"
        return f"{prefix}_assignsubmission_file"

    def worksheet(self):
        rows = [self.headings]
        for s in self.students:
            who = [f"{self.word}{s.number}", s.name, s.id, f"u{s.number}@example.org", s.status]
            grade = "" if s.grade is None else f"{s.grade:.2f}"
            graded = s.modified.strftime(DATES[self.language]) if s.modified else "-"
            group = s.group[0] if s.group else "Default group"
            rows.append([*who, group, grade, "100.00", "Yes", s.handed_in, graded, s.comment])
        hidden = [1, 2, 3] * self.blind + [5] * (not self.has_groups)
        return as_csv([cell for c, cell in enumerate(row) if c not in hidden] for row in rows)

    def upload_worksheet(self, path, now):
        headings, *rows = rows_of(path)
        assert {len(row) for row in rows} == {len(headings)}
        who, grade, modified, comment = (headings.index(self.headings[c]) for c in (0, 6, 10, 11))
        for row in rows:
            [student] = [s for s in self.students if str(s.number) == row[who][len(self.word) :]]
            if student.modified and student.modified.timestamp() > _strtotime(row[modified]) + 60:
                continue
            mark = float(row[grade].replace(",", ".")) if row[grade] else None
            if mark is not None and mark != student.grade and 0 <= mark <= 100:
                student.grade, student.modified = mark, now
            if row[comment] != student.comment:
                student.comment, student.modified = row[comment], now

    def upload_zip(self, path, pieces=4):
        """Before version 4.1, a folder's name needs five pieces."""
        for name, content in members_of(path).items():
            for depth, part in enumerate(parts := name.split("/")):
                info = part.split("_", 4)
                if len(info) >= pieces and info[2:4] == ["assignsubmission", "file"]:
                    for s in self.students:
                        number = s.group and s.group[1] if self.has_groups else s.number
                        if str(number) == info[1]:
                            s.files["/".join(filter(None, info[4:] + parts[depth + 1 :]))] = content
                    break


def _strtotime(text):
    try:
        time = parser.parse(text)
    except ValueError:
        return 0
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()


class Canvas:
    WHO = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")

    def __init__(self, students, columns, anonymous=False):
        self.students, self.anonymous = students, anonymous
        self.marks = {heading: {} for heading in columns}
        self.attachments = {}

    def file(self, student, name="a.ipynb", late=False):
        attachment = 900 + len(self.attachments)
        self.attachments[str(attachment)] = student, name
        shown = student.group[0] if student.group else student.name
        pieces = [re.sub(r"[^\w]", "", shown.lower())] * (not self.anonymous) + ["LATE"] * late
        pieces += ["anon", f"x{student.number}Q"] if self.anonymous else [student.number]
        return "_".join(map(str, [*pieces, attachment, name]))

    def gradebook(self, delimiter=",", maximum="20.00"):
        rows = [[*self.WHO, *self.marks, "Current Score"]]
        rows.append(["", "", "", "", "", *["Manual Posting"] * len(self.marks), ""])
        rows.append(
            ["    Points Possible", "", "", "", "", *[maximum] * len(self.marks), "(read only)"]
        )
        for s in self.students:
            marks = [column.get(s.number, "") for column in self.marks.values()]
            rows.append([s.name, s.number, s.id, f"u{s.number}", "A", *marks, "50"])
        return as_csv(rows, delimiter)

    def upload_gradebook(self, path, delimiter=","):
        """Every cell that differs is a change, a blank one too."""
        headings, points, *rows = rows_of(path, delimiter)
        assert tuple(headings[:5]) == self.WHO and points[0].strip() == "Points Possible"
        for c, heading in enumerate(headings[5:], 5):
            number = re.search(r"\(\d+\)$", heading)
            known = [each for each in self.marks if number and each.endswith(number[0])]
            column = self.marks.setdefault(known[0] if known else heading, {})
            column.update({int(row[1]): row[c].replace(",", ".") for row in rows})

    def upload_zip(self, path):
        for name, content in members_of(path).items():
            pieces = [piece for piece in name.split("_") if piece != "LATE"]
            assert not pieces[-1].startswith("link")
            is_anonymous = pieces[0] == "anon"
            user, attachment = (
                pieces[1:3] if is_anonymous else [p for p in pieces if p.isdigit()][:2]
            )
            student, original = self.attachments[attachment]
            assert user == (f"x{student.number}Q" if is_anonymous else str(student.number))
            for each in self.students:
                if each is student or (student.group and each.group == student.group):
                    each.files[original] = content
