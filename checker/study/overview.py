"""`progress`: what is solved, chapter by chapter, and where to go on."""

from dataclasses import dataclass
from html import escape
from urllib.parse import quote

from checker.exercises import registered
from checker.i18n import tr
from checker.study.display import LOOKS, Shown, show
from checker.study.record import statuses
from checker.study.worked import outline_with, outlines


@dataclass(frozen=True, repr=False)
class Progress(Shown):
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
        """Each ends with the id of the chapter's first open exercise."""
        rows = []
        for title, exercises in self.chapters.items():
            waiting = [id_ for id_, status in exercises.items() if status != "correct"]
            count = f"{len(exercises) - len(waiting)}/{len(exercises)}"
            signs = " ".join(LOOKS[status][0] for status in exercises.values())
            rows.append((title, count, signs, waiting[0] if waiting else ""))
        return rows

    def __repr__(self) -> str:
        lines = ("  ".join([*row, _title(waiting)]).rstrip() for *row, waiting in self._rows())
        return "\n".join([self._heading(), *lines])

    def _repr_html_(self) -> str:
        def row(tag: str, *cells: str) -> str:
            html = (f'<{tag} style="text-align:left">{cell}</{tag}>' for cell in cells)
            return f"<tr>{''.join(html)}</tr>"

        head = row("th", tr("Chapter"), tr("Solved"), tr("Exercises"), tr("Next exercise"))
        body = "".join(row("td", *map(escape, cells), _link(id_)) for *cells, id_ in self._rows())
        legend = (
            f"{sign} {tr(word)}" for key, (sign, word, _) in LOOKS.items() if key != "recorded"
        )
        return (
            f'<div class="workbook-progress"><strong>{self._heading()}</strong>'
            f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
            f"<small>{' &emsp; '.join(legend)}</small></div>"
        )


def _title(exercise_id: str) -> str:
    outline = outline_with(exercise_id)
    title = outline.headings[exercise_id] if outline else ""
    return title[:1].upper() + title[1:] if title[:1].isascii() and title else title or exercise_id


def _link(exercise_id: str) -> str:
    title = escape(_title(exercise_id))
    if outline := outline_with(exercise_id):
        address = f"{quote(outline.name)}.ipynb#cell-id={outline.anchors[exercise_id]}"
        return f'<a href="{address}">{title}</a>'
    return title


def progress() -> Progress:
    """The exercises solved so far in this folder's notebooks. It survives a restart."""
    chapters = {outline.title: list(outline.solutions) for outline in outlines()}
    if own := registered():
        chapters[tr("Your course")] = [exercise.id for exercise in own]
    known = statuses()
    by_chapter = {
        title: {id_: known.get(id_, "unanswered") for id_ in ids} for title, ids in chapters.items()
    }
    return show(Progress(by_chapter))
