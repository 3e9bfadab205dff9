"""Answers that name something: a level, several levels, or True or False."""

import unicodedata
from dataclasses import dataclass
from typing import Any

from checker.answers.kind import Kind
from checker.answers.value import Answer
from checker.i18n import spellings, tr


@dataclass(frozen=True)
class Label(Kind):
    """Case, width and the language of a bundled level do not matter."""

    ordered: bool = True

    def expected(self, reference: Any) -> str:
        return tr("a name in quotation marks, a list of names, or True or False")

    def form(self, reference: Any) -> str:
        return "label"

    def matches(self, given: Any, target: Any) -> bool:
        ours, theirs = _names(given), _names(Answer.of(target).single)
        if len(ours) != len(theirs):
            return False
        if self.ordered:
            return all(a & b for a, b in zip(ours, theirs, strict=True))
        return all(any(a & b for a in ours) for b in theirs)


def _names(value: Any) -> list[set[str]]:
    items = value if isinstance(value, list) else [value]
    return [{_fold(text) for text in spellings(_fold(item)) | spellings(item)} for item in items]


def _fold(label: object) -> str:
    return unicodedata.normalize("NFKC", str(label)).strip().casefold()
