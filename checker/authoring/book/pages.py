"""What the book's pages say. Only what a student's notebook shows is left unfolded."""

import re
from collections.abc import Iterator, Sequence
from html import escape

from nbformat import NotebookNode, v4

from checker.authoring.book.links import colab_link, download_link, line_of, run_link
from checker.authoring.book.offers import Offer, chapter_path
from checker.authoring.chapters import Chapter
from checker.authoring.source import Cell, new_notebook
from checker.exercises import find
from checker.i18n import tr, translatable, using_language

FRONT = "index"
TITLE = translatable("The Interaction Workbook")

EXERCISE_HEADING = re.compile(r"^#### (.+)$", re.MULTILINE)
GIVES_AWAY = re.compile(r"^(hint|solution)\(", re.MULTILINE)
NOTEBOOK_LINK = re.compile(r'href="(\w+)\.ipynb[^"]*"')  # as in what `progress` shows
WIDGET = "application/vnd.jupyter.widget-view+json"
HELP = "workbook-help"  # the hints that open from a verdict, which have folds of their own here


def download_path(chapter: Chapter) -> str:
    return f"notebooks/{chapter.name}.ipynb"


def front_page(edition: list[Chapter], assignments: Sequence[Offer] | None) -> str:
    """`assignments` is None in a book that is not part of a site."""
    with using_language(edition[0].language):
        parts = [
            f"# {tr(TITLE)}",
            tr(
                "**An interaction is what is left when the main effects are taken out.** This book "
                "applies that one idea to measurements, with Bayesian two-factor experiments, and "
                "to counts, with log-linear models. You need means, standard deviations, the χ² "
                "test and a little Python."
            ),
            *(_how_to_install() if assignments is None else _how_to_run(edition[0])),
            "\n".join(["```{toctree}", ":maxdepth: 1", *(c.name for c in edition), "```"]),
            *(_assignments(assignments) if assignments else ()),
        ]
    return "\n\n".join(parts) + "\n"


def _how_to_install() -> Iterator[str]:
    yield tr(
        "These pages are for reading: the sliders are still pictures, and each exercise "
        "has its hints and solution folded beneath it. To move the sliders and have your "
        "own answers checked, install the workbook and run `workbook start`. The notebooks "
        "that you can download here need the workbook installed too."
    )


def _how_to_run(first: Chapter) -> Iterator[str]:
    yield line_of(run_link(chapter_path(first), tr("Start in your browser")))
    yield tr(
        "There is nothing to install and no account. Read a chapter here, or press **Run this "
        "chapter** at its top to move the sliders and have your answers checked. Your work is "
        "kept in this browser only: save it to a file with **Your work**."
    )
    yield tr(
        "To work in Google Colab instead, press **Copy for Colab**, and open that file there with "
        "**File > Upload notebook**."
    )


def _assignments(assignments: Sequence[Offer]) -> Iterator[str]:
    yield f"## {tr('Assignments')}"
    items = (
        f'<li lang="{each.language}">{run_link(each.path, each.title)} {colab_link(each.path)}</li>'
        for each in assignments
    )
    yield f'<ul class="assignments">{"".join(items)}</ul>'


def runnable(chapter: Chapter) -> NotebookNode:
    """The chapter with each exercise solved, and showing its answer in place of a verdict."""
    nodes = [cell.node(_worked(cell) if cell.exercise else None) for cell in chapter.cells]
    return new_notebook(nodes, chapter.language, chapter=chapter.name)


def chapter_page(chapter: Chapter, ran: NotebookNode, on_site: bool) -> NotebookNode:
    """`ran` is `runnable(chapter)` with its outputs."""
    nodes: list[NotebookNode] = []
    path = chapter_path(chapter)
    with using_language(chapter.language):
        for cell, blank, done in zip(
            chapter.cells, chapter.notebook().cells[: len(chapter.cells)], ran.cells, strict=True
        ):
            if cell.is_code:
                done.outputs = list(_for_reading(done.outputs))
            if cell.exercise:
                link = run_link(path, tr("Try this exercise"), cell.id) if on_site else ""
                nodes.append(v4.new_markdown_cell(f'<p class="run-link" id="{cell.id}">{link}</p>'))
            nodes += _shown(cell, blank, done)
        links = [run_link(path, tr("Run this chapter")), colab_link(path)] if on_site else []
        links.append(download_link(download_path(chapter)))
        title, _, rest = nodes[0].source.partition("\n")
        nodes[0].source = f"{title}\n\n{line_of(*links)}\n\n{rest}"
    return new_notebook(nodes, chapter.language)


def _for_reading(outputs: list[NotebookNode]) -> Iterator[NotebookNode]:
    for output in outputs:
        data = output.get("data", {})
        data.pop(WIDGET, None)  # This leaves a slider's still picture.
        if "text/html" in data:
            data["text/html"] = NOTEBOOK_LINK.sub(r'href="\1.html"', data["text/html"])
        if HELP not in str(data):
            yield output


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
        done.metadata = {"tags": ["hide-input"] * ("folded" in blank.metadata.get("tags", []))}
        yield done


def _fold(label: str, *content: NotebookNode) -> Iterator[NotebookNode]:
    yield v4.new_markdown_cell(f'<details class="fold"><summary>{escape(label)}</summary>')
    yield from content
    yield v4.new_markdown_cell("</details>")
