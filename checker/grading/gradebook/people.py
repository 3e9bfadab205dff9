"""One student's work across the assignments, in each of which it may have another folder."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from checker.datasets import canonical_id
from checker.grading.gradebook.standing import Row, Standing
from checker.grading.intake.roster import name_forms
from checker.grading.lms.table import squeezed, words

# Every assignment asks about the same few hundred texts.
_canonical, _squeezed = lru_cache(maxsize=None)(canonical_id), lru_cache(maxsize=None)(squeezed)


@dataclass(slots=True)
class Person:
    key: str
    student_id: str  # empty if nothing has told their number
    name: str = ""
    rows: dict[str, Row] = field(default_factory=dict)  # by assignment

    def is_excused(self, standing: Standing) -> bool:
        row = self.rows.get(standing.name)
        return self.key in standing.excused or bool(row and row.excused)

    def id_in(self, name: str) -> str:
        """What an assignment's lists and decisions call them."""
        return self.rows[name].student_id if name in self.rows else self.key


def gather(standings: Sequence[Standing]) -> dict[str, Person]:
    """By student number. An LMS's own number may be another person's in the next assignment, so
    such a row goes by its full name, and only where no one else has that name."""
    people: dict[str, Person] = {}
    unnumbered = []
    for standing in standings:
        for row in standing.rows:
            key = _canonical(row.student_id)
            if not row.is_numbered or not _join(people, key, row.student_id, standing.name, row):
                unnumbered.append((standing.name, row))
    named = defaultdict(list)
    for person in people.values() if unnumbered else ():
        named[_squeezed(person.name)].append(person.key)
    namesakes = Counter((name, _squeezed(row.name)) for name, row in unnumbered)
    for name, row in unnumbered:
        plain = _squeezed(row.name)
        known = named.get(plain, [plain])
        is_clear = plain and len(known) == 1 and namesakes[name, plain] == 1
        if not (is_clear and _join(people, known[0], "", name, row)) and row.gradebook_id:
            _join(people, _canonical(f"{name}:{row.gradebook_id}"), "", name, row)
    return dict(sorted(people.items(), key=lambda each: (not each[1].student_id, each[0])))


def _join(people: dict[str, Person], key: str, student_id: str, name: str, row: Row) -> bool:
    """False if they have other work in this assignment."""
    person = people.get(key) or people.setdefault(key, Person(key, student_id))
    if name in person.rows and person.rows[name].gradebook_id:
        return not row.gradebook_id
    person.rows[name], person.name = row, row.name or person.name
    return True


def search(people: Iterable[Person], query: str) -> list[Person]:
    """By any part of the number or the name, in either order, full-width or not."""
    parts, whole = words(query), squeezed(query)

    def fits(person: Person) -> bool:
        known = f"{_squeezed(person.student_id)} {_squeezed(person.name)}"
        return all(part in known for part in parts) or whole in name_forms(person.name)

    return list(filter(fits, people))
