"""Finding numbers that are wrong for a student's own data and right for a classmate's.

In a large class one wrong number often equals somebody's right one. So each match is weighed by
how many digits of coincidence it would take, and a student is named only when chance is ruled out.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from checker.answers import Cells, Integer, Mark, Number
from checker.answers.numbers import last_digit
from checker.datasets import canonical_id
from checker.grading.results import Reason, Result
from checker.i18n import tr

MAX_DIGITS = 3  # for one number: ratios of small counts can agree exactly
SPARE_DIGITS = 2  # beyond what the number of pairs in the class would explain
MAX_NUMBERS, LISTED = 50, 5


@dataclass(frozen=True)
class Numbers:
    """A question's numbers for one student. The gradebook keeps them, so no key is run twice."""

    right: list[float]
    tolerance: float
    unexplained: list[float] | None = None  # the answer, if no known slip of their own gives it
    follows: Sequence[str] = ()


def numbers_of(marks: Sequence[Mark]) -> dict[str, Numbers]:
    found = {}
    for mark in marks:
        kind, verdict = mark.question.kind, mark.verdict
        if isinstance(kind, Number) and not isinstance(kind, Integer):
            right, tolerance = np.array([float(mark.reference)]), kind.tolerance(mark.reference)
        elif isinstance(kind, Cells):
            right, tolerance = np.asarray(mark.reference, dtype=float), last_digit(kind.decimals)
        else:
            continue
        is_unexplained = mark.followed_through or not (verdict or verdict.mistake)
        given = np.ravel(mark.given) if is_unexplained and mark.given is not None else None
        found[mark.question.id] = Numbers(
            right.ravel()[:MAX_NUMBERS].tolist(),
            float(tolerance),
            None if given is None else given[:MAX_NUMBERS].tolist(),
            " ".join(mark.question.follows).split(),
        )
    return found


def classmates_reasons(
    results: Sequence[Result], numbers: Mapping[str, Mapping[str, Numbers]]
) -> Iterator[tuple[str, Reason]]:
    """Each gradebook id that needs review, and why. `numbers` is by gradebook id too."""
    table = _Table([numbers.get(result.student_id, {}) for result in results])
    needed = 2 * math.log10(max(len(results), 10)) + SPARE_DIGITS
    claimants = defaultdict(list)
    for result in results:
        claimants[canonical_id(result.claimed_id)].append(result)
    for place, result in enumerate(results):
        digits, matches = table.compared(place)
        best = np.flatnonzero(digits >= max(needed, digits.max())).tolist()
        sources = [results[at] for at in best]
        questions = [name for name, matched in matches.items() if matched[digits.argmax()]]
        if not sources and result.corrected_id and canonical_id(result.typed_id):
            sources = [r for r in claimants[canonical_id(result.typed_id)] if r is not result]
            questions = [each.id for each in result.questions if each.verdict]
        if sources and questions:
            text = tr(
                "The numbers for {questions} are right for the data of {others}, and not for this "
                "student's own.",
                questions=", ".join(questions),
                others=", ".join(each.name or each.student_id for each in sources[:LISTED]),
            )
            about = tuple(each.student_id for each in sources[:LISTED])
            yield result.student_id, Reason("classmates_numbers", text, about)


class _Table:
    """The right numbers of the whole class: for each question and size, a row a student."""

    def __init__(self, students: Sequence[Mapping[str, Numbers]]) -> None:
        self.students = students
        self.right: dict[tuple[str, int], np.ndarray] = {}
        for place, student in enumerate(students):
            for name, each in student.items():
                if (key := (name, len(each.right))) not in self.right:
                    self.right[key] = np.full((len(students), len(each.right)), np.nan)
                self.right[key][place] = each.right

    def compared(self, place: int) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """For each classmate, the digits of coincidence, and by question whether it matches."""
        digits = np.zeros(len(self.students))
        matches: dict[str, np.ndarray] = {}
        for name, own in self.students[place].items():
            if own.unexplained is None or len(own.unexplained) != len(own.right):
                continue
            given, theirs = np.array(own.unexplained), self.right[name, len(own.right)]
            matches[name] = counts = (np.abs(theirs - given) <= own.tolerance).all(axis=1)
            for earlier in own.follows:  # One coincidence brings its consequences with it.
                counts = counts & ~matches.get(earlier, np.False_)
            # Effects that mirror each other are one number, and 0 or 1 can be guessed.
            sizes, first = np.unique(np.abs(given).round(6), return_index=True)
            telling = first[np.minimum(sizes, np.abs(sizes - 1)) > own.tolerance]
            odds = np.abs(given - own.right)[telling] / (2 * own.tolerance)
            digits += counts * np.log10(odds.clip(1, 10**MAX_DIGITS)).sum()
        return digits, matches
