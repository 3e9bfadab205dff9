"""`progress`: what is solved, chapter by chapter."""

from dataclasses import dataclass
from html import escape

from checker.exercises import registered
from checker.i18n import tr
from checker.study.display import LOOKS
from checker.study.record import statuses
from checker.study.worked import chapter_outlines


@dataclass(frozen=True, repr=False)
class Progress:
    chapters: dict[str, dict[str, str]]  # title -> exercise id -> status

    @property
    def statuses(self) -> dict[str, str]:
        return {id_: status for each in self.chapters.values() for id_, status in each.items()}

    @property
    def solved(self) -> int:
        return list(self.statuses.values()).count("correct")

    @property
    def total(self) -> int:
        return len(self.statuses)

    def _heading(self) -> str:
        return tr("{solved} of {total} exercises solved", solved=self.solved, total=self.total)

    def _rows(self) -> list[tuple[str, str, str, str]]:
        rows = []
        for title, exercises in self.chapters.items():
            waiting = [id_ for id_, status in exercises.items() if status != "correct"]
            count = f"{len(exercises) - len(waiting)}/{len(exercises)}"
            signs = " ".join(LOOKS[status][0] for status in exercises.values())
            rows.append((title, count, signs, waiting[0] if waiting else ""))
        return rows

    def __repr__(self) -> str:
        return "\n".join([self._heading(), *("  ".join(row).rstrip() for row in self._rows())])

    def _repr_html_(self) -> str:
        def row(tag: str, cells: tuple[str, ...]) -> str:
            html = (f'<{tag} style="text-align:left">{escape(cell)}</{tag}>' for cell in cells)
            return f"<tr>{''.join(html)}</tr>"

        head = row("th", (tr("Chapter"), tr("Solved"), tr("Exercises"), tr("Next exercise")))
        body = "".join(row("td", cells) for cells in self._rows())
        legend = (
            f"{sign} {tr(word)}" for key, (sign, word, _) in LOOKS.items() if key != "recorded"
        )
        return (
            f"<div><strong>{self._heading()}</strong><table><thead>{head}</thead>"
            f"<tbody>{body}</tbody></table><small>{' &emsp; '.join(legend)}</small></div>"
        )


def progress() -> Progress:
    """The exercises solved so far in this folder's notebooks. It survives a restart."""
    outlines = chapter_outlines()
    if own := registered():
        outlines[tr("Your course")] = [exercise.id for exercise in own]
    known = statuses()
    return Progress(
        {title: {i: known.get(i, "unanswered") for i in ids} for title, ids in outlines.items()}
    )
