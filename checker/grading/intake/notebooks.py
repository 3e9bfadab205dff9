"""Telling from a file's content whether it is a notebook, of which assignment, and whose."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from checker.datasets import canonical_id
from checker.grading.course import Course
from checker.grading.intake.entries import (
    MAX_FILE_BYTES,
    Entry,
    Unreadable,
    fault_text,
    open_zip,
)
from checker.i18n import tr

ID_LINE = re.compile(r"""^student_id\s*=\s*(?:["']([^"'\n]*)["']|(\w+))?.*""", re.MULTILINE)
CHECK = re.compile(r"""^check\(\s*["']([\w.]+)["']""", re.MULTILINE)
ASSIGNED = re.compile(r"^[ \t]*(\w+)[ \t]*=(?!=)", re.MULTILINE)
SOLUTION = re.compile(r"### BEGIN SOLUTION.*?### END SOLUTION", re.DOTALL)
STUB = re.compile(r"(\w+\s*=\s*)?\.\.\.|raise NotImplementedError\(\)|pass|")
STRING = re.compile(r'"[^"]*"')  # The editions differ in their strings and comments only.
ZIP_DEPTH = 2


@dataclass(frozen=True)
class Document:
    """A file that was handed in: a notebook's JSON, or the reason why it is not one."""

    entry: Entry
    content: dict[str, Any] | None = None
    reason: str = ""
    raw: bytes | None = None  # of a file that was read and is no notebook

    def texts(self, cell_type: str) -> list[str]:
        cells = self.content["cells"] if self.content else []
        return [cell["source"] for cell in cells if cell.get("cell_type") == cell_type]

    @cached_property
    def code(self) -> str:
        return "\n".join(self.texts("code"))

    @property
    def typed_id(self) -> str:
        """The ID as the code spells it, which tells files apart before anything has run."""
        typed = (canonical_id(text or number) for text, number in ID_LINE.findall(self.code))
        return next(reversed(list(filter(None, typed))), "")

    @property
    def assignment(self) -> str:
        return named_assignment(self.content or {})


def named_assignment(notebook: dict[str, Any]) -> str:
    match notebook:
        case {"metadata": {"workbook": {"assignment": str(name)}}}:
            return name
    return ""


def documents(entries: Iterable[Entry], depth: int = ZIP_DEPTH) -> Iterator[Document]:
    """Every file, whatever its ending; a zip stands for the files in it."""
    for entry in entries:
        try:
            raw = entry.read()
        except Unreadable as fault:
            yield Document(entry, reason=fault_text(str(fault), entry.name))
            continue
        if depth and raw.startswith(b"PK") and not re.search(r"(?i)\.(doc|xls|ppt)x$", entry.name):
            yield from _unzipped(entry, raw, depth)
        else:
            yield _parsed(entry, raw)


def _unzipped(outer: Entry, raw: bytes, depth: int) -> Iterator[Document]:
    try:
        with open_zip(io.BytesIO(raw), outer.name) as entries:
            if sum(entry.size for entry in entries) > MAX_FILE_BYTES:
                raise ValueError(fault_text("large", outer.name))
            inside = [replace(e, parts=outer.parts + e.parts, path=outer.path) for e in entries]
            # Only a lone zip is opened in turn, so that nesting cannot multiply the limit.
            yield from documents(inside, depth - 1 if len(inside) == 1 else 0)
    except ValueError as error:
        yield Document(outer, reason=str(error))


def _parsed(entry: Entry, raw: bytes) -> Document:
    try:
        content = json.loads(raw)  # From bytes, it takes a BOM and UTF-16 as well.
    except (ValueError, RecursionError):
        content = None
    if isinstance(content, dict) and isinstance(content.get("cells"), list):
        cells = [cell for cell in content["cells"] if isinstance(cell, dict)]
        joined = [{**cell, "source": _joined(cell.get("source"))} for cell in cells]
        return Document(entry, {**content, "cells": joined})
    if not raw.strip():
        reason = tr("{file} is empty.", file=entry.name)
    elif raw.startswith(b"%PDF"):
        reason = tr("{file} is a PDF, not a notebook.", file=entry.name)
    elif content is None and b'"cells"' in raw and raw.lstrip(b"\xef\xbb\xbf \r\n")[:1] == b"{":
        reason = tr("{file} is cut short or damaged: it is not valid JSON.", file=entry.name)
    else:
        reason = tr("{file} is not a notebook.", file=entry.name)
    return Document(entry, reason=reason, raw=raw)


def _joined(source: object) -> str:
    lines = source if isinstance(source, list) else [source]
    return "".join(line for line in lines if isinstance(line, str)).replace("\r\n", "\n")


class Template:
    """What an assignment's notebook holds before anyone works on it, in whichever language."""

    def __init__(self, source: dict[str, Any]) -> None:
        cells = [cell for cell in source["cells"] if cell["cell_type"] == "code"]
        code = SOLUTION.sub("", "\n".join(_joined(cell["source"]) for cell in cells))
        self.assignment = named_assignment(source)
        self.prose = {_joined(cell["source"]).strip() for cell in source["cells"]}
        self.questions = set(CHECK.findall(code))
        self.lines = {STRING.sub('""', line) for line in _statements(code)}

    @classmethod
    def of(cls, course: Course, assignment: str) -> "Template":
        return cls(json.loads(course.source(assignment).read_bytes()))

    def fits(self, document: Document) -> bool:
        if document.assignment and self.assignment:
            return document.assignment == self.assignment
        checked = set(CHECK.findall(document.code))
        ours = self.questions & (checked | set(ASSIGNED.findall(document.code)))
        enough = 2 * len(ours) >= len(self.questions) or ID_LINE.search(document.code)
        # Assignments share some names, such as g2, so the others' questions count against it.
        return bool(enough) and len(ours) > 2 * len(checked - self.questions)

    def work(self, document: Document) -> list[str]:
        """The lines of code that the student wrote, apart from their ID."""
        lines = _statements(document.code)
        return [line for line in lines if STRING.sub('""', line) not in self.lines]

    def essence(self, document: Document) -> tuple[str, ...]:
        """The same for two copies of one attempt, and empty for a notebook without answers."""
        writing = filter(None, map(str.strip, document.texts("markdown")))
        return (document.typed_id, *work, *writing) if (work := self.work(document)) else ()


def _statements(code: str) -> Iterator[str]:
    for line in ID_LINE.sub("", code).splitlines():
        statement = line.partition("#")[0].rstrip()
        if not STUB.fullmatch(statement.strip()):
            yield statement
