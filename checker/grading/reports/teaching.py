"""What to teach again: the ideas that most students got wrong, in one order."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypedDict

from checker.grading.reports.summary import idea
from checker.grading.results import Result

SLIPS_SHOWN = 4


class Slip(TypedDict):
    title: str  # empty for wrong answers that the key has no name for
    nudge: str
    students: int
    questions: list[str]


class Topic(TypedDict):
    section: str
    students: int
    out_of: int
    slips: list[Slip]


def topics_to_teach(results: Iterable[Result]) -> list[Topic]:
    """A blank tells nothing about an idea, nor does an answer that kept its marks."""
    judged = {result.student_id: result for result in results if result.was_judged}
    wrong = defaultdict(lambda: defaultdict(list))  # type: ignore[var-annotated]
    for student, result in judged.items():
        for question in result.questions:
            verdict = question.verdict
            is_wrong = verdict is not None and verdict.status == "incorrect"
            if verdict is not None and is_wrong and (question.points or 0) < question.max_points:
                title = verdict.mistake_title or ""
                nudge = verdict.message if title else ""
                topic = idea(question) or question.title or f"`{question.id}`"
                wrong[topic][title].append((student, question.id, nudge))
    topics = []
    for section, by_title in wrong.items():
        slips = [_slip(title, cases) for title, cases in by_title.items()]
        slips.sort(key=lambda slip: -slip["students"])
        students = len({case[0] for cases in by_title.values() for case in cases})
        topics.append(
            Topic(section=section, students=students, out_of=len(judged), slips=slips[:SLIPS_SHOWN])
        )
    return sorted(topics, key=lambda topic: (-topic["students"], -topic["slips"][0]["students"]))


def _slip(title: str, cases: list[tuple[str, str, str]]) -> Slip:
    students, questions, nudges = zip(*cases, strict=True)
    where = list(dict.fromkeys(questions))
    return Slip(title=title, nudge=nudges[0], students=len(set(students)), questions=where)
