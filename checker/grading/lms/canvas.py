"""Canvas: submissions.zip, the gradebook's export and import, and Re-upload Submissions."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

from checker.grading.lms.outgoing import Errand, Output, Rows, amount, written_like, zipped
from checker.grading.lms.plain import INSTRUCTORS_OWN
from checker.grading.lms.system import Download, Lms, Origin, Parts
from checker.grading.lms.table import NUMBER_HEADINGS, Member, Table, squeezed
from checker.grading.lms.times import UNKNOWN, Delay
from checker.i18n import tr, translatable

# The sender's part comes first and matches as little as it can, so that nothing in the name that
# a student gave their file can pass for it.
FILE = re.compile(
    r"((?=(LATE_)?anon_)|(?P<name>.*?)_)(?P<late>LATE_)?(?P<user>anon_[0-9A-Za-z]+|[1-9]\d*)_"
    r"((?P<attachment>[1-9]\d*)_|(?=(text|link)\.html$))(?P<file>.+)"
)
ASSIGNMENT = re.compile(r"(?P<title>.*)[(（](?P<id>\d+)[)）]", re.DOTALL)
WHO = (
    *("student", "lastname", "firstname", "id", "sisuserid", "sisloginid"),
    *("integrationid", "rootaccount", "section"),
)
SHEET, ZIP = "canvas.csv", "canvas-feedback.zip"
SHEET_STEPS = (
    translatable("In Canvas, open Grades, choose Import, and upload canvas.csv."),
    translatable("Check the changes that Canvas lists, and save them."),
    translatable("To change marks later, grade again and import the new canvas.csv."),
)
ZIP_STEPS = (
    translatable(
        "On the assignment's page, choose Re-Upload Submissions and upload canvas-feedback.zip. "
        "Each upload adds another comment for every student, so do it when marking is finished."
    ),
)


class Canvas(Lms):
    name, title = "canvas", "Canvas"

    def origin(self, parts: Parts) -> Origin | None:
        if parts[1:] or not (found := FILE.fullmatch(parts[0])):
            return None
        part = found.groupdict("")
        sender = {"system": self.name, "user": part["user"]}
        sender |= {"late": "yes"} if part["late"] else {}
        key, serial = f"{self.name}::{part['user']}", int(part["attachment"] or 0)
        return Origin(key, sender, part["name"], (part["file"],), serial, found.end("user"))

    def made(self, download: Download) -> bool:
        """Names such as report_2024_11_sato.ipynb also fit, but give one user to a whole class."""
        loose = [path for path in download.paths if not path[1:]]
        named = {path: origin.key for path in loose if (origin := self.origin(path))}
        if 2 * len(named) < sum(not INSTRUCTORS_OWN.fullmatch(path[0]) for path in loose):
            return False
        users = len(set(named.values()))
        return 2 * users > len(named) or 2 * users > len(download.typed_ids(named))

    def sender(self, files: Sequence[Origin]) -> dict[str, str]:
        """Feedback must name an attachment, and is shown under that file's name."""
        best = max(files, key=lambda each: (_is_notebook(each.file[0]), each.serial))
        attached = {"attachment": str(best.serial), "file": best.file[0]} if best.serial else {}
        return best.sender | attached

    def folder_name(self, sender: Mapping[str, str]) -> str:
        return f"{self.name}-{sender['user']}"

    def hides(self, sender: Mapping[str, str]) -> bool:
        return sender["user"].startswith("anon_")

    def wrote(self, table: Table) -> bool:
        return {"id", "sisloginid"} <= set(table.headings)

    def members(self, table: Table) -> Iterator[Member]:
        users, numbers = table.columns(["id"]), table.columns(NUMBER_HEADINGS)[:1]
        for row in table.body():
            user, number = table.text(row, users), table.text(row, numbers)
            name = table.text(row, table.name_columns())
            # Canvas adds this row once an instructor has tried the student's view.
            if user.isdigit() and (number or squeezed(name) != "studenttest"):
                yield Member(number, name, table.logins(row), user, row)

    def delay(self, sender: Mapping[str, str]) -> Delay:
        return Delay(1, UNKNOWN) if "late" in sender else Delay(0, 0)

    def hand_back(self, errand: Errand) -> Iterator[Output]:
        if errand.table:
            yield _sheet(errand, errand.table)
        else:
            errand.notes.append(tr("Give Canvas's gradebook as the worksheet to get a sheet back."))
        reached = [m for m in errand.marks if m.is_senders and "attachment" in m.result.lms]
        errand.note_unreached(reached)
        if reached:
            errand.note_about(
                tr(
                    "Canvas shows feedback under the name of the file handed in. Tell these to "
                    "rename theirs to end in .ipynb: {ids}"
                ),
                (mark for mark in reached if not _is_notebook(mark.result.lms["file"])),
            )
            marks = {_feedback_name(mark.result.lms): mark for mark in reached}
            yield zipped(ZIP, ZIP_STEPS, marks, lambda mark: mark.notebook())


def _is_notebook(file: str) -> bool:
    return file.lower().endswith(".ipynb")


def _feedback_name(sender: Mapping[str, str]) -> str:
    """Without the student's name: Canvas would take digits in it for the user's number."""
    start = "" if sender["user"].startswith("anon_") else "feedback_"
    return f"{start}{sender['user']}_{sender['attachment']}_feedback.ipynb"


def _sheet(errand: Errand, table: Table) -> Rows:
    """Our column and our marks only: Canvas would take any other cell as a change to make."""
    column = _our_column(errand, table)
    # Points Possible is the last row before the students.
    above = [table.rows[row] for row in table.body() if row < errand.members[0].row]
    points = above[-1][column].strip() if above and column is not None else ""
    maximum = amount(points) or errand.maximum
    headings = table.rows[table.header]
    heading = errand.assignment if column is None else headings[column]
    who = sorted(table.columns(WHO))
    rows = [[*(headings[c] for c in who), heading]]
    rows.append(["Points Possible", *[""] * (len(who) - 1), points or written_like(maximum, "")])
    for member, mark in sorted(errand.entries(), key=lambda entry: entry[0].row):
        row = table.rows[member.row]
        if column is None or row[column].strip().upper() != "EX":  # excused
            rows.append([*(row[c] for c in who), written_like(mark.out_of(maximum), points)])
    errand.note_entered(SHEET, len(rows) - 2, maximum)
    if column is None:
        note = tr(
            "No column of the gradebook is clearly this assignment's, so Canvas will offer to add "
            '"{name}". To use one that exists, put {name} in its title and export again.',
            name=heading,
        )
    else:
        note = tr('The marks go into the column "{heading}".', heading=heading)
    errand.notes.append(note)
    return Rows(SHEET, SHEET_STEPS, rows, table.delimiter or ",")


def _our_column(errand: Errand, table: Table) -> int | None:
    headings, name = table.rows[table.header], squeezed(errand.assignment)
    found = {c: m for c, each in enumerate(headings) if (m := ASSIGNMENT.fullmatch(each.strip()))}
    # "HW2: Log-linear models" names loglinear; "hw01b" does not name hw01.
    letters = r"[\W_]*".join(map(re.escape, name))
    naming = re.compile(rf"(?<![a-z]){letters}(?![a-z])(?!(?<=\d)\d)")
    titles = {c: unicodedata.normalize("NFKC", m["title"]).casefold() for c, m in found.items()}
    named = [c for c in found if naming.search(titles[c])]
    marked = {
        c: {m for m in errand.members if amount(table.rows[m.row][c]) is not None} for c in found
    }
    ours = {member for mark in errand.marks for member in mark.rows}
    for columns in (
        [c for c in found if squeezed(titles[c]) == name],
        [c for c, heading in enumerate(headings) if heading == errand.assignment],
        [c for c in named if found[c]["id"] == errand.memory.get("column")],
        # An earlier upload of ours marked those whose work we have; a quiz marked others too.
        [c for c in named if 2 * len(marked[c] & ours) >= len(marked[c])],
        [c for c in named if not marked[c]],
        [c for c in found if found[c]["id"] == errand.memory.get("column")],
        [c for c in found if len(found) == 1 and not marked[c]],
    ):
        if len(columns) == 1:
            if columns[0] in found:
                errand.memory["column"] = found[columns[0]]["id"]
            return columns[0]
    return None
