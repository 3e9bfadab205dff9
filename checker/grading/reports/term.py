"""The term: each student's total and letter, and what keeps a total from being final."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property

from checker.grading.gradebook.people import Person
from checker.grading.gradebook.standing import Standing
from checker.grading.reports.term_plan import Group, Plan
from checker.i18n import tr

# An assignment counts with its percentage, or is in one of these states.
MISSING, EXCUSED, UNMARKED, NOT_DUE = "missing", "excused", "unmarked", "not_due"
RECENT, MISSED = 3, 2  # To miss 2 of the last 3 is to fall behind.
LISTED = 5


@dataclass(slots=True)
class Total:
    person: Person
    cells: dict[str, float | str]  # by assignment, in the term's order
    groups: dict[str, float]  # percentages
    dropped: list[str]
    so_far: float | None  # from what has been marked
    letter_so_far: str

    def having(self, state: str) -> list[str]:
        return [name for name, cell in self.cells.items() if cell is state]

    @property
    def is_final(self) -> bool:
        return self.so_far is not None and UNMARKED not in self.cells.values()

    @property
    def in_review(self) -> list[str]:
        rows = self.person.rows
        return [name for name in self.cells if name in rows and rows[name].in_review]

    @property
    def has_stopped(self) -> bool:
        due = [cell for cell in self.cells.values() if cell is not EXCUSED and cell is not NOT_DUE]
        return due[-RECENT:].count(MISSING) >= MISSED


class Term:
    def __init__(self, plan: Plan, standings: Sequence[Standing], people: Mapping[str, Person]):
        self.plan, self.standings, self.people = plan, standings, people
        groups = {each.name: plan.group_of(each.name) for each in standings if each.max_score}
        weighted = {name: group for name, group in groups.items() if group and group.weight}
        self.counted = [each for each in standings if each.name in weighted and each.is_due()]
        names = [each.name for each in self.counted]
        self.ahead = [name for name in weighted if name not in names]
        self.ungrouped = [
            each.name for each in standings if each.work and not groups.get(each.name)
        ]
        members = {group: [n for n in names if weighted[n] is group] for group in plan.groups}
        self.members = {group: names for group, names in members.items() if names}

    def share(self, group: Group) -> float:
        """Its part of the total today: a group with nothing due yet has none."""
        weights = sum(each.weight for each in self.members)
        return group.weight / weights if group in self.members else 0

    @cached_property
    def totals(self) -> list[Total]:
        return list(map(self.total, self.people.values()))

    def total(self, person: Person) -> Total:
        cells = {each.name: _cell(person, each) for each in self.counted}
        groups, dropped, earned, weights = {}, [], 0.0, 0.0
        for group, names in self.members.items():
            marks = [
                (0.0 if cell is MISSING else cell, name)
                for name in names
                if isinstance(cell := cells[name], float) or cell is MISSING
            ]
            if not marks:
                continue
            marks.sort()
            cut = min(group.drop, len(marks) - 1)
            dropped += [name for _, name in marks[:cut]]
            groups[group.name] = sum(float(mark) for mark, _ in marks[cut:]) / (len(marks) - cut)
            earned, weights = earned + group.weight * groups[group.name], weights + group.weight
        # The letter goes by the total as it is shown, and a half goes up.
        so_far = math.floor(round(10 * earned / weights, 6) + 0.5) / 10 if weights else None
        letter = "" if so_far is None else self.plan.letter(so_far)
        return Total(person, cells, groups, dropped, so_far, letter)

    def is_failing(self, total: Total) -> bool:
        return total.so_far is not None and total.so_far < self.plan.pass_mark

    @cached_property
    def behind(self) -> list[Total]:
        """The lowest first."""
        found = (each for each in self.totals if self.is_failing(each) or each.has_stopped)
        return sorted(found, key=lambda total: total.so_far or 0)

    def warnings(self) -> Iterator[str]:
        """What the instructor must know before the sheet goes to the registrar."""
        if waiting := [each for each in self.totals if UNMARKED in each.cells.values()]:
            names = [
                e.name for e in self.counted if any(t.cells[e.name] is UNMARKED for t in waiting)
            ]
            yield tr(
                "Students with no total yet, because work is unmarked ({names}): {count}",
                names=", ".join(names),
                count=len(waiting),
            )
        if in_review := [each.name for each in self.counted if each.queue]:
            yield tr("Some work is still in review: {names}", names=", ".join(in_review))
        if unknown := [p.name or p.key for p in self.people.values() if not p.student_id]:
            shown = ", ".join(unknown[:LISTED] + ["…"] * (len(unknown) > LISTED))
            yield tr("No student number is known for: {names}", names=shown)
        if self.ungrouped:
            yield tr("In no group, and so not counted: {names}", names=", ".join(self.ungrouped))
        for pattern in (pattern for group in self.plan.groups for pattern in group.patterns):
            if not self.plan.is_default and not any(
                fnmatchcase(each.name, pattern) for each in self.standings
            ):
                yield tr("The course has no assignment that fits {pattern}.", pattern=pattern)


def _cell(person: Person, standing: Standing) -> float | str:
    row = person.rows.get(standing.name)
    if standing.excused and person.is_excused(standing):
        return EXCUSED
    if row and row.gradebook_id:
        is_marked = row.score is not None and not row.unmarked
        return 100 * (row.score or 0.0) / standing.max_score if is_marked else UNMARKED
    if not standing.is_due(person.id_in(standing.name)):
        return NOT_DUE
    return MISSING if standing.work else UNMARKED  # Nobody's work has been collected yet.
