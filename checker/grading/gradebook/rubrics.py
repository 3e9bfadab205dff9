"""A written question's rubric, whose ticked items make up a mark and the start of its comment."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from checker.grading.gradebook.book import Conflict
from checker.grading.gradebook.decisions import decide, decisions, store
from checker.grading.gradebook.hand_marks import Column, Mark, Slot
from checker.i18n import tr

MOST_ITEMS = 9  # one for each number key
MOST_REMARKS = 12


class Item(NamedTuple):
    id: str  # stays when the text, the points or the order changes
    text: str
    points: float  # below 0 for a deduction


class Rubric:
    def __init__(self, column: Column, guide: Sequence[tuple[str, float]]) -> None:
        """`guide` is the author's. It holds until the first mark is given by it."""
        self.column = column
        self._stored = decisions(column.book, column.name, "rubric").get(column.question)
        given = guide or [(tr("A complete answer"), column.max_points)]
        default = [(str(number), *item) for number, item in enumerate(given, 1)]
        self.items = [Item(*item) for item in self._stored or default]

    def mark(self, ticks: Iterable[str], remark: str = "") -> Mark:
        ticked = set(ticks)
        if ticked - {item.id for item in self.items}:
            raise Conflict(tr("Not saved: the rubric was changed after you opened it."))
        chosen = [item for item in self.items if item.id in ticked]
        points = round(sum(item.points for item in chosen), 6)
        lines = (_line(item, item in chosen) for item in self.items)
        return Mark(
            float(min(max(points, 0), self.column.max_points)),
            remark.replace("\r\n", "\n").strip(),
            tuple(item.id for item in chosen),
            "\n".join(filter(None, lines)),
        )

    def keep(self) -> None:
        """Call it in the transaction of a mark: the items must not change under their ticks."""
        if not self._stored:
            store(self.column.book, self.column.name, "rubric", self.column.question, self.items)

    def revise(self, items: Sequence[Item]) -> int:
        """Everyone who was marked by the rubric follows it. Returns the change's number."""
        if not 0 < len(items) <= MOST_ITEMS:
            raise ValueError(tr("A rubric has from 1 to {most} items.", most=MOST_ITEMS))
        column = self.column
        for item in items:
            if not math.isfinite(item.points) or abs(item.points) > column.max_points:
                raise ValueError(
                    tr(
                        "{item}: an item's points lie between −{maximum:g} and {maximum:g}.",
                        item=item.text[:40],
                        maximum=column.max_points,
                    )
                )
        with column.book.changing(column.name):
            self.keep()
            self.items = list(items)
            slots = column.slots().items()
            revised = [
                (who, slot, self._again(slot.mark))
                for who, slot in slots
                if slot.mark.ticks is not None
            ]
            column.write(revised)
            moved = sum(slot.mark.points != mark.points for _, slot, mark in revised)
            reason = tr("Marks that moved: {count}", count=moved)
            return decide(column.book, column.name, "rubric", column.question, self.items, reason)

    def _again(self, mark: Mark) -> Mark:
        """The tick of an item that has gone is kept, so that undoing brings it back."""
        ticks = (item.id for item in self.items if item.id in (mark.ticks or ()))
        return replace(self.mark(ticks, mark.remark), ticks=mark.ticks)


def _line(item: Item, is_ticked: bool) -> str:
    if item.points > 0:
        earned = item.points if is_ticked else 0
        return f"{'✓' if is_ticked else '✗'} {item.text} ({earned:g}/{item.points:g})"
    if not is_ticked:
        return ""
    return f"• {item.text} (−{-item.points:g})" if item.points else f"• {item.text}"


def usual_remarks(slots: Iterable[Slot]) -> list[str]:
    """The comments given so far, the commonest first, to be used again."""
    lines = Counter(line for slot in slots for line in slot.mark.remark.splitlines() if line)
    return [line for line, _ in lines.most_common(MOST_REMARKS)]
