"""A written question's model answer and rubric, read from its cell in the source notebook."""

import re
from dataclasses import dataclass

from checker.i18n import tr

ITEM = re.compile(r"^(?:[-*+]|\d+[.)]) +", re.MULTILINE)
WORTH = re.compile(r"\s*[(（]\s*(\d+(?:\.\d+)?)\s*(?:points?|pts?|marks?|点)\s*[)）]", re.I)
MARKER = re.compile(r"^.*### (?:BEGIN|END) SOLUTION.*\n?", re.MULTILINE)


@dataclass(frozen=True)
class Item:
    text: str  # Markdown
    points: float


@dataclass(frozen=True)
class Rubric:
    model_answer: str  # Markdown
    items: tuple[Item, ...]

    @classmethod
    def read(cls, text: str, points: float) -> "Rubric":
        """The list that ends the cell is the rubric. An item may state its worth, as in
        "(2 points)", and the others share what is left. With no list there is one item."""
        before, listed = _closing_list(MARKER.sub("", text).strip())
        if not listed:
            return cls(before, (Item(tr("The answer agrees with the model answer."), points),))
        stated = [float(found[1]) if (found := WORTH.search(each)) else None for each in listed]
        share = (points - sum(filter(None, stated))) / max(stated.count(None), 1)
        items = (
            Item(WORTH.sub("", each, count=1).strip(), max(share, 0) if worth is None else worth)
            for each, worth in zip(listed, stated, strict=True)
        )
        return cls(before, tuple(items))

    @property
    def points(self) -> float:
        return round(sum(item.points for item in self.items), 6)


def _closing_list(text: str) -> tuple[str, list[str]]:
    """The text before the list that closes `text`, and that list's items."""
    items: list[str] = []
    for start in reversed(list(ITEM.finditer(text))):
        body = text[start.end() :].strip()
        if re.search(r"\n\s*\n\S", body):  # A paragraph follows, so this is of another list.
            break
        items.insert(0, re.sub(r"\n +", "\n", body))
        text = text[: start.start()]
    return text.strip(), items
