"""The page that one student gets. It holds no key and nothing of any other student."""

import base64
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from nbformat import NotebookNode

from checker.grading.notebook.outputs import BASE64
from checker.grading.reports.pages import render
from checker.grading.reports.prose import prose
from checker.grading.results import Result
from checker.i18n import tr

MAX_TEXT = 20_000  # characters of one cell or output
MAX_PROSE = 100_000  # characters of Markdown on one page; more is shown as it was typed
IMAGES = ("image/png", "image/jpeg", "image/svg+xml")  # In <img>, an SVG can neither run nor fetch.
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


class Block(NamedTuple):
    kind: str  # "prose", "writing", "code", "output", "error" or "image"
    content: str


def feedback_page(result: Result, notebook: NotebookNode | None) -> str:
    """In the current language. The reasons for review are left out: they can name others."""
    blocks = list(_blocks(notebook)) if notebook and result.questions else []
    return render("feedback.html", result=result, blocks=blocks)


def _blocks(notebook: NotebookNode) -> Iterator[Block]:
    prose_left = MAX_PROSE
    for cell in notebook["cells"]:
        role = cell.get("metadata", {}).get("nbgrader", {})
        text = _shortened(cell["source"])
        if (role.get("grade") and not role.get("solution")) or not text.strip():
            continue  # A test cell may hold hidden tests, and its verdict is shown above.
        if cell["cell_type"] == "markdown" and (prose_left := prose_left - len(text)) > 0:
            yield Block("writing" if role.get("solution") else "prose", prose(text))
            continue
        yield Block("code", text)
        for output in cell.get("outputs", ()):
            yield _output(output)


def _output(output: dict[str, Any]) -> Block:
    if output["output_type"] == "error":
        return Block("error", _shortened(f"{output['ename']}: {output['evalue']}"))
    data = output.get("data", {})
    for kind in IMAGES:
        if content := _text(data.get(kind)):
            if kind == "image/svg+xml":
                content = base64.b64encode(content.encode(errors="replace")).decode("ascii")
            if BASE64.fullmatch(content):
                return Block("image", f"data:{kind};base64,{content.strip()}")
    return Block("output", _shortened(output.get("text") or data.get("text/plain")))


def _text(value: object) -> str:
    return "".join(map(str, value)) if isinstance(value, list) else str(value or "")


def _shortened(value: object) -> str:
    text = _text(value)
    rest = "\n" + tr("(The rest is not shown.)") if len(text) > MAX_TEXT else ""
    return COLOUR_CODE.sub("", text[:MAX_TEXT]).rstrip() + rest
