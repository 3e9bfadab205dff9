"""What a run remembers of each submission, so that the next one can leave it alone."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from typing import Any

from checker.answers.verdict import Verdict
from checker.grading.marking.classmates import Numbers
from checker.grading.marking.scheme import FIRST_VERSION
from checker.grading.results import QuestionResult, Reason, Result

RECORD_FORMAT = 2
VERSION = version("interaction-workbook")


@dataclass(frozen=True)
class Move:
    """An automatic mark that changed, though the work did not."""

    student_id: str
    question: str
    before: float | None
    after: float | None


@dataclass(frozen=True)
class Record:
    judged: Result  # before manual marks and late penalties
    submission: str  # the digest of what was handed in
    scheme: str  # of the key and the source; empty if grading failed and should be retried
    notebook: str = ""  # of the autograded notebook
    penalty: float | None = None  # as the late plugin set it, to tell it from one set by hand
    numbers: Mapping[str, Numbers] = field(default_factory=dict)  # by question
    version: str = VERSION  # whose rules gave the marks

    @property
    def is_outdated(self) -> bool:
        return self.version != VERSION and self.judged.was_judged

    def after(self, before: "Record | None", keeps_marks: bool, was_compared: bool) -> "Record":
        """This record, with what lasts from the one before it."""
        if before is None:
            return self
        record, old, new = replace(self, penalty=before.penalty), before.judged, self.judged
        if before.submission != self.submission:
            return record
        if not was_compared:
            found = tuple(reason for reason in old.reasons if reason.kind == "run_disagrees")
            new = replace(new, reasons=new.reasons + found)
        cannot_run = any(reason.kind == "not_run" for reason in new.reasons)
        if old.is_marked and (keeps_marks or cannot_run):
            record = replace(record, version=before.version)
            if not new.is_marked:
                new = old if keeps_marks else replace(old, reasons=new.reasons)
            elif _points(new) != _points(old):
                new = replace(new, questions=old.questions)
        return replace(record, judged=new)

    def moves_since(self, before: "Record | None") -> list[Move]:
        if before is None or before.submission != self.submission:
            return []
        old, student_id = _points(before.judged), self.judged.student_id
        new = _points(self.judged).items()
        return [
            Move(student_id, name, old[name], to)
            for name, to in new
            if old.get(name) not in (None, to)
        ]

    def changed_since(self, before: "Record | None") -> set[str]:
        """The questions that a new submission answers differently."""
        if before and before.submission == self.submission:
            return set()
        answers = {q.id: q.answer for q in before.judged.questions} if before else {}
        # Of a file that could not be marked, nobody knows what changed.
        is_known = before is not None and before.judged.was_judged and self.judged.was_judged
        return {
            q.id for q in self.judged.questions if not is_known or q.answer != answers.get(q.id)
        }

    def to_json(self) -> str:
        return json.dumps({"format": RECORD_FORMAT, **vars(self)}, default=vars)

    @classmethod
    def from_json(cls, text: str) -> "Record | None":
        """None for a later release's format: the submission is then graded afresh."""
        fields = json.loads(text)
        if fields.pop("format") > RECORD_FORMAT:
            return None
        judged = fields.pop("judged")
        judged["questions"] = tuple(
            QuestionResult(**{**each, "verdict": each["verdict"] and Verdict(**each["verdict"])})
            for each in judged["questions"]
        )
        judged.update(reasons=tuple(map(_reason, judged["reasons"])), notes=tuple(judged["notes"]))
        numbers = {name: Numbers(**each) for name, each in fields.pop("numbers", {}).items()}
        return cls(Result(**judged), **{"version": FIRST_VERSION, **fields}, numbers=numbers)


def _points(judged: Result) -> dict[str, float | None]:
    return {question.id: question.auto_points for question in judged.questions}


def _reason(stored: Any) -> Reason:
    if isinstance(stored, str):  # Format 1 kept only the words.
        return Reason("earlier_version", stored)
    return Reason(stored["kind"], stored["text"], tuple(stored["about"]))
