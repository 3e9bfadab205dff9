"""An assignment's marking scheme: its key and its notebooks, and a result by them."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from nbformat import NotebookNode, v4

from checker.answers import Answer, Assignment, Mark
from checker.exercises.keys import load_key
from checker.grading.course import Course
from checker.grading.course.configuration import TEXT_STUB
from checker.grading.execution.limits import Limits
from checker.grading.execution.run import Run
from checker.grading.marking.digests import digest, file_digest, folder_digest
from checker.grading.marking.faults import broken_key
from checker.grading.notebook.roles import grade_id, is_answer
from checker.grading.results import QuestionResult, Reason, Result
from checker.i18n import LANGUAGES, spellings, tr
from checker.recording.record import shown

# The first version put its number in the digest. Keeping it there, an upgrade marks nothing anew.
FIRST_VERSION = "0.1.0"
MAX_WRITING = 20_000
MAX_TITLE = 60
QUESTION_HEADING = re.compile(
    r"^#{2,} +(.+?)(?: *[(（][^()（）]*\d[^()（）]*[)）])? *$", re.MULTILINE
)


class Scheme:
    def __init__(self, course: Course, name: str, limits: Limits) -> None:
        if name not in course.assignments():
            raise ValueError(
                tr(
                    "The course has no assignment {name!r} with a key. It has: {names}",
                    name=name,
                    names=", ".join(course.assignments()),
                )
            )
        self.name, self.limits = name, limits
        self.key = _loaded(course.key(name))
        self.source = v4.to_notebook_json(json.loads(course.source(name).read_bytes()))
        self.questions = tuple(self._outline())
        files = [file_digest(course.key(name)), folder_digest(course.source(name).parent)]
        if (data := course.key(name).with_suffix("")).is_dir():
            files.append(folder_digest(data))
        # The same key gives the same marks in each language.
        digests = {code: digest(*files, FIRST_VERSION, code, limits) for code in LANGUAGES}
        self.digest, self.digests = digests[course.language], set(digests.values())
        self._unanswered = {"", "YOUR ANSWER HERE", *spellings(TEXT_STUB)}

    def _outline(self) -> list[QuestionResult]:
        sections = {question.id: question.section for question in self.key.questions}
        questions, title, wording = [], "", ""
        for cell in self.source.cells:
            role = cell.metadata.get("nbgrader", {})
            if cell.cell_type == "markdown" and not role.get("solution"):
                title = [title, *QUESTION_HEADING.findall(cell.source)][-1]
                wording = cell.source
            if role.get("grade") or role.get("task"):
                name, by_hand = role["grade_id"], bool(role.get("solution") or role.get("task"))
                if by_hand and not title:  # Its id is ours, and means nothing to a student.
                    title = _opening(wording)
                questions.append(
                    QuestionResult(name, role["points"], by_hand, title, sections.get(name, ""))
                )
                title = wording = ""
        return questions

    def require_agreement(self, gradebook_points: Mapping[str, float]) -> None:
        """Marks would be wrong if the key, the notebook and the gradebook told different points."""
        automatic = {q.id: q.max_points for q in self.questions if not q.by_hand}
        in_key = {question.id: question.points for question in self.key.questions}
        if differing := dict(automatic.items() ^ in_key.items()):
            raise ValueError(
                tr(
                    "The key and the notebook of {name} differ in their questions or points "
                    "({questions}). `workbook add` updates both.",
                    name=self.name,
                    questions=", ".join(sorted(differing)),
                )
            )
        if {q.id: q.max_points for q in self.questions} != gradebook_points:
            raise ValueError(
                tr(
                    "The gradebook is behind the notebook. In the course's folder, run: {command}",
                    command=f"nbgrader generate_assignment {self.name} --force",
                )
            )

    def unmarked(self, student_id: str, reason: Reason) -> Result:
        return replace(self._empty(student_id), reasons=(reason,))

    def _empty(self, student_id: str) -> Result:
        max_score = sum(question.max_points for question in self.questions)
        return Result(student_id, self.name, max_score, self.questions)

    def result(self, student_id: str, marks: Sequence[Mark], run: Run) -> Result:
        by_id = {mark.question.id: mark for mark in marks}
        questions = []
        for question in self.questions:
            if question.by_hand:
                questions.append(self._written(question, run.notebook))
                continue
            mark = by_id[question.id]
            questions.append(
                replace(
                    question,
                    verdict=mark.verdict,
                    followed_through=mark.followed_through,
                    answer=shown(run.answers.get(question.id, Answer())),
                    auto_points=round(float(mark.points), 6),
                )
            )
        return replace(
            self._empty(student_id),
            questions=tuple(questions),
            typed_id=run.student_id,
            code_seconds=run.code_seconds,
        )

    def _written(self, question: QuestionResult, notebook: NotebookNode) -> QuestionResult:
        cell = next(each for each in notebook.cells if grade_id(each) == question.id)
        if not is_answer(cell):  # one of nbgrader's task cells
            return question
        if cell.source.strip() not in self._unanswered:
            return replace(question, answer=cell.source.strip()[:MAX_WRITING])
        # The writing may be in a cell of the student's own, which only a reader can tell.
        own = (each for each in notebook.cells if each.cell_type != "code" and not grade_id(each))
        has_own_text = any(each.source.strip() not in self._unanswered for each in own)
        return question if has_own_text else replace(question, auto_points=0)


def _opening(wording: str) -> str:
    """The start of the last paragraph, which is where a question is asked."""
    text = " ".join(wording.strip().split("\n\n")[-1].replace("**", "").split()).lstrip("# ")
    return text if len(text) <= MAX_TITLE else text[: MAX_TITLE - 1] + "…"


def _loaded(path: Path) -> Assignment:
    try:
        return load_key(path)
    except (Exception, SystemExit) as error:
        raise broken_key(path, error) from error
