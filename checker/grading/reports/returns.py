"""Deciding who gets each mark and page, and writing what each LMS takes back."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from checker.grading.course import Course, write_whole
from checker.grading.intake import Identity, Member, Roster, identify
from checker.grading.intake.receipts import intake_folder
from checker.grading.lms import SYSTEMS, system_of
from checker.grading.lms.outgoing import Errand, Mark, Output, Rows
from checker.grading.lms.system import Lms
from checker.grading.marking.digests import digest
from checker.grading.reports.remarks import comment_line, feedback_notebook
from checker.grading.reports.sheets import csv_bytes
from checker.grading.results import Result
from checker.i18n import tr

STATE = "returned.json"


@dataclass(frozen=True)
class Returned:
    lms: str
    files: list[str]  # in reports/NAME/
    steps: list[str]
    notes: list[str]


def hand_back(
    course: Course, name: str, results: Iterable[Result], roster: Roster
) -> list[Returned]:
    """The feedback pages must have been written."""
    results = [result for result in results if result.submitted]
    identities, sheet = identify(results, roster), roster.sheet or Roster()
    results = [result for result in results if identities[result.student_id].people]
    rows = _rows(results, identities, roster, sheet)
    state, written, returned = _state(course, name), {}, []
    for system in SYSTEMS.values():
        has_sheet = system is sheet.system
        marks = [
            _mark(course, each, identities[each.student_id], rows[each.student_id], system, roster)
            for each in results
            if has_sheet or system_of(each.lms) is system
        ]
        if not marks or not system.title:
            continue
        table, members = (sheet.table, sheet.members) if has_sheet else (None, [])
        errand = Errand(name, marks, table, members, state["memory"].setdefault(system.name, {}))
        outputs = list(system.hand_back(errand))
        for output in outputs:
            path = course.reports(name) / output.file
            written[output.file] = _write(path, output, state["files"].get(output.file))
        steps = [step for output in outputs for step in output.steps]
        returned.append(Returned(system.title, [o.file for o in outputs], steps, errand.notes))
    for file in state["files"].keys() - written.keys():  # It would hold outdated marks.
        (course.reports(name) / file).unlink(missing_ok=True)
    if returned or state["returned"]:
        state.update(files=written, returned=list(map(asdict, returned)))
        write_whole(intake_folder(course, name) / STATE, json.dumps(state).encode())
    return _translated(returned)


def upload_steps(course: Course, name: str) -> list[Returned]:
    """What the last `hand_back` gave."""
    return _translated(Returned(**each) for each in _state(course, name)["returned"])


def _state(course: Course, name: str) -> dict[str, Any]:
    path = intake_folder(course, name) / STATE
    blank: dict[str, Any] = {"memory": {}, "files": {}, "returned": []}
    return json.loads(path.read_bytes()) if path.is_file() else blank


def _translated(returned: Iterable[Returned]) -> list[Returned]:
    return [Returned(r.lms, r.files, list(map(tr, r.steps)), r.notes) for r in returned]


def _write(path: Path, output: Output, before: str | None) -> str:
    """Returns a fingerprint of what the file is made from, and of the file."""
    ingredients = output.rows if isinstance(output, Rows) else output.ingredients
    if before != digest(ingredients, _version(path)):
        if isinstance(output, Rows):
            write_whole(path, csv_bytes(output.rows, output.delimiter))
        else:
            write_whole(path, output.make())
    return digest(ingredients, _version(path))


def _version(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.is_file() else None


def _rows(
    results: Sequence[Result], identities: Mapping[str, Identity], roster: Roster, sheet: Roster
) -> dict[str, list[Member]]:
    """The sheet's rows for each submission. Of two that claim a row, only a surer one gets it."""
    claims = defaultdict(list)
    for result in results:
        key, identity = result.student_id, identities[result.student_id]
        senders, system = sheet.senders(result.lms, result.name), system_of(result.lms)
        people = (roster.member(each) or Member(each, name) for each, name in identity.people)
        named = [row for each in people if (row := _row_of(each, sheet))]
        if key in roster.owners:
            rank, found = 2, named or (senders if _is_senders(result, identity, roster) else [])
        elif system is sheet.system and not system.hides(result.lms):
            rank, found = 1, senders
        else:
            is_sure = not identity.is_doubtful and all(f.kind == "no_id" for f in identity.flags)
            rank, found = 0, named if is_sure or identity.members else []
        for member in found:
            claims[member].append((rank, key))
    rows = defaultdict(list)
    for member, ranked in claims.items():
        (rank, key), *rivals = sorted(ranked, reverse=True)
        if not rivals or rivals[0][0] < rank:
            rows[key].append(member)
    return rows


def _row_of(person: Member, sheet: Roster) -> Member | None:
    return sheet.member(sheet.number(person)) or sheet.counterpart(person)


def _is_senders(result: Result, identity: Identity, roster: Roster) -> bool:
    """Not if the instructor has named its owners, and a list shows that the sender is not one."""
    if result.student_id not in roster.owners:
        return True
    known = [roster.find(result.lms, result.name)[0], *roster.group(result.lms, result.name)]
    senders = [each for each in known if each and (each.id or identity.members)]
    return set(senders) <= set(identity.members)


def _mark(
    course: Course,
    result: Result,
    identity: Identity,
    rows: list[Member],
    system: Lms,
    roster: Roster,
) -> Mark:
    sheet = roster.sheet if roster.sheet and roster.sheet.system is system else None
    is_senders = system_of(result.lms) is system and _is_senders(result, identity, roster)
    if sheet and result.student_id in roster.owners:
        is_senders = is_senders and set(sheet.senders(result.lms, result.name)) <= set(rows)
    page = course.feedback(result.student_id, result.assignment)
    graded = course.autograded(result.student_id, result.assignment)
    comment = comment_line(result)
    return Mark(
        *(result, identity.student_id, tuple(rows if sheet else ()), is_senders, comment, page),
        notebook=partial(feedback_notebook, result, graded),
        version=(comment, _version(page), _version(graded)),
    )
