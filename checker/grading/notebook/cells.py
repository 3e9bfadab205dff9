"""A submission's cells in one plain form, whatever saved the notebook."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from checker.grading.notebook.outputs import BASE64, IMAGE_TYPES, saved_outputs
from checker.grading.notebook.roles import without_hidden_tests
from checker.grading.notebook.statements import assigned_names
from checker.i18n import tr

MAX_CELLS = 2_000


@dataclass(eq=False)
class Cell:
    kind: str
    text: str
    id: str = ""
    claims: str = ""  # the grade id in its own metadata
    attachments: Any = None
    outputs: Sequence[dict[str, Any]] = ()
    role: str = ""  # the grade id of the source cell that it is, or is a copy of

    @cached_property
    def names(self) -> set[str]:
        return assigned_names(self.text)


def read_cells(notebook: Any) -> list[Cell]:
    sheets = _list(field(notebook, "worksheets"))  # nbformat 3 and earlier
    nodes = [node for part in [notebook, *sheets] for node in _list(field(part, "cells"))]
    if len(nodes) > MAX_CELLS:
        raise ValueError(tr("The notebook has more than {limit} cells.", limit=MAX_CELLS))
    return [_cell(node) for node in nodes if isinstance(node, dict)]


def field(node: Any, *path: str) -> Any:
    for key in path:
        node = node.get(key) if isinstance(node, dict) else None
    return node


def _cell(node: dict[str, Any]) -> Cell:
    kind = node.get("cell_type", "code")
    return Cell(
        kind if kind in ("code", "raw") else "markdown",
        without_hidden_tests(_text(node.get("source", node.get("input")))),
        _text(node.get("id") or field(node, "metadata", "id")),  # Colab keeps it in the metadata.
        _text(field(node, "metadata", "nbgrader", "grade_id")),
        _pictures(node.get("attachments")),
        list(saved_outputs(node.get("outputs"))),
    )


def _pictures(attachments: Any) -> dict[str, dict[str, str]]:
    return {
        _text(name): {mime: picture}
        for name in (attachments if isinstance(attachments, dict) else ())
        for mime in IMAGE_TYPES
        if (picture := _text(field(attachments, name, mime))) and BASE64.fullmatch(picture)
    }


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _text(value: Any) -> str:
    lines = value if isinstance(value, list) else [value]
    text = "".join(line for line in lines if isinstance(line, str))
    return re.sub(r"\r\n?", "\n", text.encode(errors="replace").decode())
