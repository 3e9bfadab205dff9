"""How well an assignment tells right work from wrong methods and from made-up numbers."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from checker.answers import Answer, Assignment, Estimate, Mistake, Question
from checker.answers.cases import Results
from checker.answers.kind import Blank, Malformed
from checker.answers.problem import Targets, compute, judge

WRONG_METHOD_PASSES = 0.05  # at most, as a share of students
INVENTED_NUMBERS_EARN = 0.15  # at most, as a share of the points


def handed_in(target: Any) -> Answer:
    """A reference or a mistake's value, as a student would hand it in."""
    return Answer.of(float(target) if isinstance(target, Estimate) else target)


@dataclass(frozen=True)
class Spread:
    """One question on many students' data."""

    question: Question
    students: list[Targets]

    def commonest(self) -> tuple[Answer, float]:
        """The right answer of one student that is right for the most, and for what share."""
        answers = {repr(each): each for each in (handed_in(t.reference) for t in self.students)}
        hits = {
            text: sum(self._is_right(answer, targets) for targets in self.students)
            for text, answer in answers.items()
        }
        best = max(hits, key=hits.__getitem__)
        return answers[best], hits[best] / len(self.students)

    def _is_right(self, answer: Answer, targets: Targets) -> bool:
        kind = self.question.kind
        try:
            return kind.matches(kind.read(answer, targets.reference), targets.reference)
        except (Blank, Malformed):
            return False

    def verdicts_on(self, mistake: Mistake) -> Counter[str | None]:
        """How often it is called "correct", and how often by each mistake's name."""
        rule = self.question.mistakes[mistake]
        verdicts = (judge(targets, handed_in(targets.of(rule))) for targets in self.students)
        return Counter("correct" if verdict else verdict.mistake for verdict in verdicts)

    def passing_mistakes(self) -> Iterator[tuple[Mistake, int]]:
        for mistake in self.question.mistakes:
            if passes := self.verdicts_on(mistake)["correct"]:
                yield mistake, passes

    @property
    def can_be_typed(self) -> bool:
        """A function has to be written, however alike everyone's is."""
        return not isinstance(self.question.kind, Results)


def spreads(
    key: Assignment, student_ids: Iterable[str], each_id: Callable[[str], object] = str
) -> list[Spread]:
    found = [Spread(question, []) for question in key.questions]
    for student_id in student_ids:
        each_id(student_id)
        data = compute(key.data, student_id)
        for spread in found:
            spread.students.append(Targets(spread.question, data))
    return found
