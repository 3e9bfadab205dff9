"""What a run remembers of each submission, so that the next one can leave it alone."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from checker.answers.verdict import Verdict
from checker.grading.results import QuestionResult, Reason, Result

RECORD_FORMAT = 2


@dataclass(frozen=True)
class Record:
    judged: Result  # before manual marks and late penalties
    submission: str  # the digest of what was handed in
    scheme: str  # of the key, source and package; empty if grading failed and should be retried
    notebook: str = ""  # of the autograded notebook
    penalty: float | None = None  # as the late plugin set it, to tell it from one set by hand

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
        return json.dumps({"format": RECORD_FORMAT, **asdict(self)})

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
        return cls(Result(**judged), **fields)


def _reason(stored: Any) -> Reason:
    if isinstance(stored, str):  # Format 1 kept only the words.
        return Reason("earlier_version", stored)
    return Reason(stored["kind"], stored["text"], tuple(stored["about"]))
