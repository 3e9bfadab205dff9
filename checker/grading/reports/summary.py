"""The figures of the class report."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean, median

from checker.grading.results import QuestionResult, Result

MOST_BINS = 25


def outcome(question: QuestionResult) -> str:
    """How an answer fared, going by its final mark, which the instructor may have set."""
    status = "" if question.verdict is None else question.verdict.status
    if question.points is None:
        return "awaiting"
    if not question.by_hand and question.manual_points not in (None, question.auto_points):
        return "by_hand"
    if question.points >= question.max_points and (question.points or status == "correct"):
        return "followed" if question.followed_through else "correct"
    if question.points > 0:
        return "partial"
    if question.by_hand and question.auto_points == 0:  # Only a blank one is marked for you.
        return "unanswered"
    return status if status in ("unanswered", "invalid") else "incorrect"


def idea(question: QuestionResult) -> str:
    """Where to read again: a named mistake's own chapter, or else the question's."""
    return (question.verdict.section if question.verdict is not None else "") or question.section


@dataclass(frozen=True)
class Distribution:
    mean: float
    median: float
    lowest: float
    highest: float
    bins: list[tuple[int, int]]  # the lowest score of each bin, and how many fall into it
    width: int


def distribution(scores: Sequence[float], max_score: float) -> Distribution:
    top = math.floor(max(max_score, *scores))
    width = math.ceil((top + 1) / MOST_BINS)
    counts = Counter(int(score // width) * width for score in scores)
    bins = [(start, counts[start]) for start in range(0, top + 1, width)]
    return Distribution(fmean(scores), median(scores), min(scores), max(scores), bins, width)


@dataclass
class QuestionSummary:
    question: QuestionResult  # any student's, for its id, title, section and maximum
    outcomes: Counter[str] = field(default_factory=Counter)
    earned: float = 0

    @property
    def marked(self) -> int:
        return self.outcomes.total() - self.outcomes["awaiting"]

    @property
    def available(self) -> float:
        return self.marked * self.question.max_points

    @property
    def has_average(self) -> bool:
        """Not while the only marks are the zeros of those who wrote nothing."""
        only_blanks = self.marked == self.outcomes["unanswered"]
        return bool(self.available) and not (only_blanks and self.outcomes["awaiting"])


def summarise_questions(results: Sequence[Result]) -> list[QuestionSummary]:
    summaries: dict[str, QuestionSummary] = {}
    for question in (question for result in results for question in result.questions):
        if question.id not in summaries:
            summaries[question.id] = QuestionSummary(question)
        summary = summaries[question.id]
        summary.outcomes[outcome(question)] += 1
        summary.earned += min(question.points or 0, question.max_points)
    return list(summaries.values())
