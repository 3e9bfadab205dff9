"""How well an assignment tells right work from wrong methods and from made-up numbers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from checker.answers import Answer, Assignment, Estimate, Integer, Mistake, Number, Question
from checker.answers.cases import Results
from checker.answers.kind import Blank, Malformed
from checker.answers.problem import Targets, judge
from checker.answers.scatter import without_reruns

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

    def commonest(self) -> float:
        """The largest share of students for whom one student's answer is right."""
        right = (sum(_is_right(answer, t) for t in self.students) for answer in self._answers())
        return max(right) / len(self.students)

    def best_guess(self) -> Answer:
        """The one answer that would earn these students the most, partial credit included."""
        kind, guesses = self.question.kind, self._answers()
        if isinstance(kind, Number) and not isinstance(kind, Integer):
            # The best window has someone's answer at its edge.
            references = (targets.reference for targets in self.students)
            guesses += [Answer.of(float(x) + 0.99 * kind.tolerance(x)) for x in references]

        def total(guess: Answer) -> float:
            return sum(self.question.earned(judge(targets, guess)) for targets in self.students)

        return max(guesses, key=total)

    def _answers(self) -> list[Answer]:
        answers = (handed_in(targets.reference) for targets in self.students)
        return list({repr(answer): answer for answer in answers}.values())

    def verdicts_on(self, mistake: Mistake) -> Counter[str | None]:
        """How often it is called "correct", and how often by each mistake's name."""
        rule = self.question.mistakes[mistake]
        verdicts = (judge(targets, handed_in(targets.of(rule))) for targets in self.students)
        return Counter("correct" if verdict else verdict.mistake for verdict in verdicts)

    @property
    def can_be_typed(self) -> bool:
        """A function has to be written, however alike everyone's is."""
        return not isinstance(self.question.kind, Results)


def _is_right(answer: Answer, targets: Targets) -> bool:
    kind = targets.problem.kind
    try:
        return kind.matches(kind.read(answer, targets.reference), targets.reference)
    except (Blank, Malformed):
        return False


def spreads(key: Assignment, data_sets: Sequence[Any]) -> list[Spread]:
    questions = map(roughly, key.questions)
    return [Spread(each, [Targets(each, data) for data in data_sets]) for each in questions]


def roughly(question: Question) -> Question:
    """The question with no second look at a close call on a sampled answer."""
    return replace(question, reference=lambda x: without_reruns(Targets(question, x).reference))


def invented_share(data_sets: Sequence[Any], found: Sequence[Spread]) -> float:
    """The share of the points that the best fixed set of answers earns on average. The sets tried
    are each question's best guess, and another student's work, which hangs together."""
    typed = [spread for spread in found if spread.can_be_typed]
    guesses = {spread.question.id: spread.best_guess() for spread in typed}
    copied = {spread.question.id: handed_in(spread.students[0].reference) for spread in typed}
    on_data = Assignment(lambda data: data, [spread.question for spread in found])

    def mean(answers: dict[str, Answer], among: Sequence[Any]) -> float:
        return fmean(sum(mark.points for mark in on_data.mark(data, answers)) for data in among)

    best = max(mean(guesses, data_sets), mean(copied, data_sets[1:]))
    return best / sum(spread.question.points for spread in found)
