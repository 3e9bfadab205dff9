"""The class, one line a student: those who handed in, and those on the roster who did not."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from checker.datasets import canonical_id
from checker.grading.intake import Roster, identify
from checker.grading.results import Result
from checker.i18n import tr


@dataclass(frozen=True)
class Line:
    student_id: str  # the student number as far as it is known; `result` has the gradebook's id
    name: str
    result: Result
    reasons: tuple[str, ...]
    is_numbered: bool = True  # not if `student_id` is only an LMS's own number
    excused: bool = False

    @property
    def status(self) -> str:
        return "excused" if self.excused else self.result.status

    @property
    def is_late(self) -> bool:
        return self.result.seconds_late > 0


def class_lines(
    assignment: str, results: Iterable[Result], roster: Roster | None, excused: Collection[str] = ()
) -> list[Line]:
    """`excused` holds canonical IDs."""
    results, roster = list(results), roster or Roster()
    identities = identify(results, roster)
    lines = [
        _handed_in(student_id, name, result)
        for result in results
        if result.submitted
        for student_id, name in identities[result.student_id].people
    ]
    typists = defaultdict(list)
    for line in lines:
        typists[canonical_id(line.result.typed_id)].append(line.student_id)
    present = {member for identity in identities.values() for member in identity.members}
    max_score = max((result.max_score for result in results), default=0)
    for member in roster.members:
        if member not in present:
            student_id = roster.number(member)
            reason = tr("Nothing was handed in.")
            if others := typists[canonical_id(student_id)][:5]:
                reason = tr("No submission is surely theirs. See {ids}.", ids=", ".join(others))
            missing = Result(student_id, assignment, max_score, submitted=False)
            lines.append(Line(student_id, member.name, missing, (reason,), bool(member.id)))
    lines = [replace(line, excused=canonical_id(line.student_id) in excused) for line in lines]
    return sorted(lines, key=lambda line: canonical_id(line.student_id))


def _handed_in(student_id: str, name: str, result: Result) -> Line:
    is_numbered = not student_id.startswith(f"{result.lms.get('system')}-")
    return Line(student_id, name, result, tuple(map(str, result.reasons)), is_numbered)


def number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 4) + 0:.10g}"
