"""Filling in the instructor's own Moodle grading worksheet or Canvas gradebook."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from checker.grading.intake import Member, Roster, identify
from checker.grading.intake.roster import parse_roster, squeezed, words
from checker.grading.reports.lines import Line, number
from checker.grading.reports.sheets import csv_bytes
from checker.i18n import tr
from checker.readers.sheets import read_sheet

AMOUNT = re.compile(r"\d+([.,]\d+)?")
MOODLE_MAXIMUM = ("maximumgrade", "最大評点")
CANVAS_ASSIGNMENT = re.compile(r"(.*)[(（]\d+[)）]", re.DOTALL)


@dataclass(frozen=True)
class Worksheet:
    rows: list[list[str]]
    delimiter: str
    roster: Roster
    column: int  # where the marks go
    maximum: str  # what the LMS marks the assignment out of, as it writes it; "" if it is new


@dataclass(frozen=True)
class Filled:
    file: str
    content: bytes
    count: int
    maximum: float
    left_out: list[Line]  # those with a score and no row


def read_worksheet(path: Path, assignment: str) -> Worksheet:
    """Call it before grading to learn early that the file cannot be filled in."""
    cells, delimiter = read_sheet(path)
    roster = parse_roster(cells, path.name)
    width = max(map(len, cells))
    rows = [row + [""] * (width - len(row)) if "".join(row).strip() else [] for row in cells]
    if roster.system == "moodle":
        column, maximum = _moodle_column(rows, roster, path.name)
    elif roster.system == "canvas":
        column, maximum = _canvas_column(rows, roster, assignment)
    else:
        raise ValueError(
            tr(
                "{file} is neither a Moodle grading worksheet nor a Canvas gradebook.",
                file=path.name,
            )
        )
    return Worksheet(rows, delimiter or ",", roster, column, maximum)


def _moodle_column(rows: list[list[str]], roster: Roster, file: str) -> tuple[int, str]:
    """In every language, the grade stands just before the maximum, which is the same for all."""
    headings = rows[roster.header]
    columns = [{rows[m.row][c].strip() for m in roster.members} for c in range(len(headings))]
    candidates = [
        (squeezed(headings[c + 1]) in MOODLE_MAXIMUM, not top.isdigit(), -c, top)
        for c, (grades, (top, *others)) in enumerate(pairwise(columns))
        if AMOUNT.fullmatch(top) and not others and all(map(AMOUNT.fullmatch, grades - {"", "-"}))
    ]
    if not candidates:
        raise ValueError(
            tr("{file} has no maximum grade. In Moodle, set the grade type to Point.", file=file)
        )
    *_, column, maximum = max(candidates)
    return -column, maximum


def _canvas_column(rows: list[list[str]], roster: Roster, assignment: str) -> tuple[int, str]:
    """The assignment's own column, or else a new one: another's marks are never written over."""
    headings = rows[roster.header]
    points = _points_possible(rows, roster)
    found = (CANVAS_ASSIGNMENT.fullmatch(heading.strip()) for heading in headings)
    titles = {column: squeezed(title[1]) for column, title in enumerate(found) if title}
    empty = [c for c in titles if not any(AMOUNT.match(rows[m.row][c]) for m in roster.members)]
    for columns in (
        [c for c, heading in enumerate(headings) if heading == assignment],  # added by us before
        [c for c, title in titles.items() if title == squeezed(assignment)],
        [c for c in empty if squeezed(assignment) in titles[c]],
        empty if len(titles) == 1 else [],
    ):
        if len(columns) == 1:
            return columns[0], points[columns[0]].strip()
    column = max(titles, default=len(headings) - 1) + 1
    for row in filter(None, rows):
        row.insert(column, assignment if row is headings else "")
    return column, ""


def _points_possible(rows: list[list[str]], roster: Roster) -> list[str]:
    """Canvas's last row before the students, or a blank one if it was deleted."""
    above = filter(None, reversed(rows[roster.header + 1 : roster.members[0].row]))
    return next(above, [""] * len(rows[roster.header]))


def fill(sheet: Worksheet, lines: Sequence[Line]) -> Filled:
    """Scores are scaled to the LMS's maximum. Without a score, the cell stays as it was."""
    rows, roster = [list(row) for row in sheet.rows], sheet.roster
    ours = max((line.result.max_score for line in lines), default=0)
    maximum = float(sheet.maximum.replace(",", ".")) if AMOUNT.fullmatch(sheet.maximum) else 0
    if not sheet.maximum:
        _points_possible(rows, roster)[sheet.column] = number(ours)
    maximum = maximum or ours
    count, left_out = 0, []
    for line, member in _matched(lines, sheet):
        if line.result.score is None:
            continue
        if member is None:
            left_out.append(line)
            continue
        row = rows[member.row]
        mark = line.result.score * maximum / ours if ours else 0
        if roster.system == "moodle":  # It skips a grade above the maximum.
            mark = min(mark, maximum)
        if row[sheet.column].strip().upper() != "EX":  # excused in Canvas
            text = number(round(mark, 2))
            row[sheet.column] = text.replace(".", ",") if "," in sheet.maximum else text
            count += 1
    content = csv_bytes(filter(None, rows[roster.header :]), sheet.delimiter)
    return Filled(f"{roster.system}.csv", content, count, maximum, left_out)


def _matched(lines: Sequence[Line], sheet: Worksheet) -> list[tuple[Line, Member | None]]:
    """Work from this LMS goes by the LMS's own number; other work by student number or name."""
    roster = sheet.roster
    handed_in = [line for line in lines if line.result.submitted]
    known = [
        line.result
        if line.result.lms.get("system") == roster.system
        else replace(
            line.result,
            name=line.name,
            lms={"system": "folder", "label": line.student_id},
            typed_id=None,
        )
        for line in handed_in
    ]
    identities = identify(known, roster)
    pairs = []
    for line in handed_in:
        member, lms = identities[line.result.student_id].member, line.result.lms
        if member and lms.get("system") == roster.system and not _is_sender(line, member, sheet):
            member = None
        pairs.append((line, member))
    return pairs


def _is_sender(line: Line, member: Member, sheet: Worksheet) -> bool:
    if member.user != line.result.lms["user"]:
        return False
    # Moodle names a group's folder with the group's number, which a participant may also have.
    shown = squeezed(line.result.name)
    is_blind = shown + member.user in map(squeezed, sheet.rows[member.row])
    is_named = any(word in shown for word in words(member.name))
    return sheet.roster.system != "moodle" or is_blind or is_named
