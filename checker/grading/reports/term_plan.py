"""COURSE/term.toml: how the assignments add up to a total and a letter."""

import json
import math
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from checker.grading.course import Course, write_whole
from checker.grading.gradebook.book import Book
from checker.grading.gradebook.log import note
from checker.i18n import tr

PLAN_FILE = "term.toml"
LETTERS = {
    "en": {"A": 90, "B": 80, "C": 70, "D": 60, "F": 0},
    "ja": {"S": 90, "A": 80, "B": 70, "C": 60, "F": 0},
}
GROUPS = {
    "homework": {"assignments": "hw*", "weight": 40, "drop": 0},
    "capstone": {"assignments": "capstone", "weight": 25},
    "assignments": {"assignments": "*", "weight": 35},
}


@dataclass(frozen=True)
class Group:
    name: str
    assignments: str  # names and patterns, such as "hw0* two_factor"
    weight: float
    drop: int = 0  # of each student's lowest

    @property
    def patterns(self) -> list[str]:
        return re.findall(r"[^\s,、]+", self.assignments)


@dataclass(frozen=True)
class Plan:
    groups: tuple[Group, ...]
    letters: tuple[tuple[str, float], ...]  # each with its lowest total, the best first

    def group_of(self, name: str) -> Group | None:
        fitting = (g for g in self.groups if any(fnmatchcase(name, each) for each in g.patterns))
        return next(fitting, None)

    def letter(self, total: float) -> str:
        return next(letter for letter, lowest in self.letters if total >= lowest)

    @property
    def is_default(self) -> bool:
        return self.groups == make_plan({}, "en").groups

    @property
    def pass_mark(self) -> float:
        """The lowest total that escapes the last letter."""
        return self.letters[-2][1]

    def text(self) -> str:
        about_letters = tr("The lowest total, out of 100, that earns each letter.")
        about_groups = tr(
            "An assignment belongs to the first group that names it; * stands for any text.\n"
            "Within a group each counts the same, and `drop` leaves out a student's lowest."
        )
        letters = ", ".join(f"{_key(letter)} = {lowest:g}" for letter, lowest in self.letters)
        lines = [f"# {about_letters}", f"letters = {{ {letters} }}", ""]
        lines += [*(f"# {line}" for line in about_groups.splitlines()), "[groups]"]
        lines += [
            f"{_key(g.name)} = {{ assignments = {json.dumps(g.assignments, ensure_ascii=False)}, "
            f"weight = {g.weight:g}, drop = {g.drop} }}"
            for g in self.groups
        ]
        return "\n".join([*lines, ""])


def _key(text: str) -> str:
    return text if re.fullmatch(r"[A-Za-z0-9_-]+", text) else json.dumps(text, ensure_ascii=False)


def read_plan(course: Course) -> Plan:
    path = course.root / PLAN_FILE
    try:
        settings = tomllib.loads(path.read_text("utf-8-sig")) if path.is_file() else {}
        return make_plan(settings, course.language)
    except ValueError as error:
        raise ValueError(tr("{path} has an error: {error}", path=path, error=error)) from error


def save_plan(book: Book, plan: Plan) -> None:
    path = book.course.root / PLAN_FILE
    with book.changing(""):
        before = path.read_text("utf-8-sig", errors="replace") if path.is_file() else None
        write_whole(path, plan.text().encode())
        note(book, "", "term", "", before, plan.text())


def make_plan(settings: Mapping[str, Any], language: str) -> Plan:
    """What `settings` leaves out has its default."""
    _require_known(settings, "letters", "groups")
    letters, groups = settings.get("letters", LETTERS[language]), settings.get("groups", GROUPS)
    cuts = list(letters.values()) if isinstance(letters, dict) else []
    if not all(map(_is_amount, cuts)) or 0 not in cuts or not 1 < len(set(cuts)) == len(cuts):
        raise ValueError(
            tr(
                "Give two or more letters, each with a lowest total of its own, "
                "and the last with 0."
            )
        )
    if max(cuts) > 100:
        raise ValueError(tr("A total is out of 100, so no letter can need more."))
    made = tuple(_group(*each) for each in groups.items()) if isinstance(groups, dict) else ()
    if not sum(group.weight for group in made):
        raise ValueError(tr("At least one group needs a weight above 0."))
    return Plan(made, tuple(sorted(letters.items(), key=lambda each: -each[1])))


def _group(name: str, settings: Any) -> Group:
    fields = settings if isinstance(settings, dict) else {}
    _require_known(fields, "assignments", "weight", "drop")
    patterns, drop = fields.get("assignments", name), fields.get("drop", 0)
    if not (_is_amount(fields.get("weight")) and _is_amount(drop) and drop == int(drop)):
        raise ValueError(
            tr(
                "The group {name} needs a weight of 0 or more, and a whole number to drop.",
                name=name,
            )
        )
    text = " ".join(map(str, patterns)) if isinstance(patterns, list) else str(patterns)
    return Group(name, text, fields["weight"], int(drop))


def _is_amount(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < math.inf


def _require_known(settings: Mapping[str, Any], *known: str) -> None:
    if unknown := [key for key in settings if key not in known]:
        raise ValueError(
            tr(
                "There is no setting {key}. There are: {known}",
                key=unknown[0],
                known=", ".join(known),
            )
        )
