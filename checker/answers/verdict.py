"""The outcome of judging one answer."""

from dataclasses import dataclass
from typing import Literal

# "recorded" is for assignments, where the student learns only that the answer is well formed.
Status = Literal["correct", "incorrect", "unanswered", "invalid", "recorded"]


@dataclass(frozen=True)
class Mistake:
    """A foreseen way to go wrong. Its texts never give the answer away.

    They are plain text, with `backticks` round code, because feedback pages have no MathJax.
    """

    name: str
    title: str
    nudge: str
    section: str = ""  # where its idea is taught, if that may not be the question's own section


@dataclass(frozen=True)
class Verdict:
    status: Status
    message: str = ""
    mistake: str | None = None  # the name of the recognised mistake
    mistake_title: str | None = None
    detail: str = ""  # preformatted: the wrong cells, or a function's failing case
    section: str = ""  # the mistake's, in English
    is_attempt: bool = True  # False where the fault lies in cells that have not been run

    def __bool__(self) -> bool:
        return self.status == "correct"
