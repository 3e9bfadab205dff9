"""What the book's pages say. Only what a student's notebook shows is left unfolded."""

import re
from collections.abc import Iterator
from html import escape

from nbformat import NotebookNode, v4

from checker.authoring.chapters import Chapter
from checker.authoring.source import Cell, new_notebook
from checker.exercises import find
from checker.i18n import tr, translatable, using_language

FRONT = "index"
TITLE = translatable("The Interaction Workbook")
# From each edition to the other: its language, its folder, and its name for itself.
OTHER_EDITION = {"en": ("ja", "ja/", "日本語"), "ja": ("en", "../", "English")}

EXERCISE_HEADING = re.compile(r"^#### (.+)$", re.MULTILINE)
GIVES_AWAY = re.compile(r"^(hint|solution)\(", re.MULTILINE)
WIDGET = "application/vnd.jupyter.widget-view+json"


def download_path(chapter: Chapter) -> str:
    return f"notebooks/{chapter.name}.ipynb"


def front_page(edition: list[Chapter]) -> str:
    language = edition[0].language
    with using_language(language):
        parts = [
            f"# {tr(TITLE)}",
            _links(FRONT, language),
            tr(
                "**An interaction is what is left when the main effects are taken out.** This book "
                "applies that one idea to measurements, with Bayesian two-factor experiments, and "
                "to counts, with log-linear models. You need means, standard deviations, the χ² "
                "test and a little Python."
            ),
            tr(
                "These pages are for reading: the sliders are still pictures, and each exercise "
                "has its hints and solution folded beneath it. To move the sliders and have your "
                "own answers checked, install the workbook and run `workbook start`. The notebooks "
                "that you can download here need the workbook installed too."
            ),
            "\n".join(["```{toctree}", ":maxdepth: 1", *(c.name for c in edition), "```"]),
        ]
    return "\n\n".join(parts) + "\n"


def runnable(chapter: Chapter) -> NotebookNode:
    """The chapter with each exercise solved, and showing its answer in place of a verdict."""
    nodes = [cell.node(_worked(cell) if cell.exercise else None) for cell in chapter.cells]
    return new_notebook(nodes, chapter.language, chapter=chapter.name)


def chapter_page(chapter: Chapter, ran: NotebookNode) -> NotebookNode:
    """`ran` is `runnable(chapter)` with its outputs."""
    nodes: list[NotebookNode] = []
    with using_language(chapter.language):
        for cell, blank, done in zip(
            chapter.cells, chapter.notebook().cells[: len(chapter.cells)], ran.cells, strict=True
        ):
            for output in done.get("outputs", []):
                output.get("data", {}).pop(WIDGET, None)  # This leaves a slider's still picture.
            nodes += _shown(cell, blank, done)
        title, _, rest = nodes[0].source.partition("\n")
        links = _links(chapter.name, chapter.language, download_path(chapter))
        nodes[0].source = f"{title}\n\n{links}\n\n{rest}"
    return new_notebook(nodes, chapter.language)


def _worked(cell: Cell) -> str:
    is_function = re.search(rf"^def {cell.variable}\(", cell.solved, re.MULTILINE)
    return cell.solved if is_function else f"{cell.solved}\n{cell.variable}"


def _shown(cell: Cell, blank: NotebookNode, done: NotebookNode) -> Iterator[NotebookNode]:
    if not cell.is_code:
        # A rubric may skip a heading level, and stays out of the contents.
        yield cell.node(EXERCISE_HEADING.sub(r"```{rubric} \1\n:class: exercise\n```", cell.text))
    elif cell.exercise:
        exercise = find(cell.exercise)
        yield v4.new_code_cell(blank.source)
        for number, text in enumerate(exercise.hints, start=1):
            label = tr("Hint {number} of {total}", number=number, total=len(exercise.hints))
            yield from _fold(label, v4.new_markdown_cell(tr(text)))
        explanation = v4.new_markdown_cell(tr(exercise.explanation))
        yield from _fold(tr("Worked solution"), explanation, done)
    elif GIVES_AWAY.search(cell.text):
        yield v4.new_code_cell(cell.text)
        done.metadata.tags = ["remove-input"]
        yield from _fold(tr("What this cell shows"), done)
    else:
        yield done


def _fold(label: str, *content: NotebookNode) -> Iterator[NotebookNode]:
    yield v4.new_markdown_cell(f'<details class="fold"><summary>{escape(label)}</summary>')
    yield from content
    yield v4.new_markdown_cell("</details>")


def _links(page: str, language: str, download: str = "") -> str:
    other, folder, name = OTHER_EDITION[language]
    links = [f'<a href="{folder}{page}.html" lang="{other}" hreflang="{other}">{name}</a>']
    if download:
        links.insert(0, f'<a href="{download}" download>{tr("Download the notebook")}</a>')
    return f'<p class="page-links">{" ".join(links)}</p>'
