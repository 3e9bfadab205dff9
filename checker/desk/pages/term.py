"""The term's totals, who is falling behind, and the weights."""

from collections import Counter
from typing import Any

from checker.desk.handler import Handler
from checker.desk.jobs import Job
from checker.grading.reports.term_plan import make_plan, save_plan
from checker.i18n import tr

ROWS_SHOWN = 200


class TermPage(Handler):
    def get(self) -> None:
        term, start = self.desk.term(), self.number("from")
        self.page(
            "term.html",
            term=term,
            letters=Counter(total.letter_so_far for total in term.totals),
            start=start,
            size=ROWS_SHOWN,
        )

    def post(self) -> None:
        desk = self.desk
        if self.field("action") == "write":
            desk.jobs.add(Job(["term", str(desk.course.root)]))
            self.done(download="/term/term.xlsx")
            return
        groups = {
            name: {
                "assignments": patterns or name,
                "weight": _amount(weight),
                "drop": _amount(drop or "0"),
            }
            for name, patterns, weight, drop in self._rows("group", "assignments", "weight", "drop")
        }
        letters = {letter: _amount(lowest) for letter, lowest in self._rows("letter", "lowest")}
        save_plan(
            desk.book, make_plan({"groups": groups, "letters": letters}, desk.course.language)
        )
        self.done(tr("Saved."))

    def _rows(self, *fields: str) -> list[tuple[str, ...]]:
        """Those of a form's rows that have a name."""
        rows = [row for row in zip(*map(self.get_body_arguments, fields), strict=True) if any(row)]
        names = [row[0] for row in rows]
        if "" in names or len(set(names)) < len(names):
            raise ValueError(tr("Each group and each letter needs a name of its own."))
        return rows


def _amount(text: str) -> Any:
    """Anything else is left for the plan to refuse."""
    try:
        return float(text)
    except ValueError:
        return text
