"""An assignment as its author wrote it, in Markdown or as a notebook: cells, questions, mistakes.

Whatever could be a solution, a mistake or a rubric and is not marked as one is refused, because
it would reach the students.
"""

import ast
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import jupytext
import nbformat
from jupytext.cell_metadata import parse_key_equal_value

from checker.answers.dataflow import syntax_tree
from checker.answers.rubric import Rubric
from checker.authoring.markup import stray_markup
from checker.authoring.source import BEGIN, END, SOLUTION, BuildError, Cell, translation_of
from checker.authoring.translation import Translation, fingerprint
from checker.exercises.derived import SHARED, Route
from checker.exercises.solutions import STUDENT_ID, Code
from checker.i18n import tr
from checker.paths import SOLUTIONS

OPTIONS = {
    "points": int | float,
    "decimals": int,
    "helper": bool,
    "kind": str,
    "section": str,
    "id": str,
}
OPTIONS_LINE = re.compile(r"\A\s*### QUESTION\b(.*)")
ROUTE = re.compile(r"^### (MISTAKE|ALSO)\b(.*(?:\n###(?! MISTAKE| ALSO) .*)*)", re.MULTILINE)
CREDIT = re.compile(r"\A\s*credit *= *(\S+)")
SECRET = re.compile(
    r"^[ \t]*#+ *(?:(?i:(?:BEGIN|END)[ _]*SOLUTION)|MISTAKE\b|ALSO\b|(?i:mistake +credit))", re.M
)
MODEL_ANSWER = re.compile(r"^[#*\s]*(model answer|模範解答|解答例)\W*?[*:：\n]", re.I)


@dataclass(frozen=True)
class Part:
    """A cell. A question's has neither its `check` line nor what follows that."""

    cell: Cell
    number: int
    line: int  # of its first line in a Markdown file; 1 in a notebook
    tried: str = ""  # for a function: the call of `on_cases`
    routes: list[Route] = field(default_factory=list)

    @property
    def is_written(self) -> bool:
        return "points" in self.cell.options and not self.cell.exercise

    @property
    def code(self) -> Code:
        name = self.cell.exercise or ""
        return Code(self.cell.text, self.number, self.line, name, self.tried)


def place(path: Path, cell: int, line: int) -> str:
    return tr("{file}, cell {cell}, line {line}", file=path.name, cell=cell, line=line)


class _Fault(Exception):
    def __init__(self, message: str, line: int = 1) -> None:
        self.message, self.line = message, line


def read_parts(path: Path, language: str, update: bool = False) -> list[Part]:
    """With `update`, a shipped assignment's translation is brought into step with its English."""
    translation = translation_of(path, language)
    parts: list[Part] = []
    faults = []
    seen: Counter[str] = Counter()
    for number, (node, line) in enumerate(_nodes(path), start=1):
        try:
            if ROUTE.match(node.source.lstrip()) and node.cell_type != "markdown":
                parts[-1:] = [_with_routes(parts, node.source, number, line)]
            elif node.cell_type != "raw" and node.source.strip():
                part = _part(node, number, line, translation)
                name = part.cell.exercise or fingerprint(node.source)
                name = name if name.isascii() else fingerprint(name)
                seen[name] += 1
                cell_id = name if seen[name] == 1 else f"{name}-{seen[name]}"
                parts.append(replace(part, cell=replace(part.cell, id=cell_id)))
        except _Fault as fault:
            faults.append(f"{place(path, number, line + fault.line - 1)}: {fault.message}")
        except SyntaxError as error:
            where = place(path, number, line + (error.lineno or 1) - 1)
            faults.append(f"{where}: {type(error).__name__}: {error.msg}")
    if update and not faults:
        translation.update()
    if faults := faults or [*_faults_of_the_whole(path, parts), *translation.faults()]:
        raise BuildError(faults)
    return parts


def _nodes(path: Path) -> Iterator[tuple[Any, int]]:
    try:
        text = path.read_text(encoding="utf-8-sig")
        if path.suffix == ".ipynb":
            yield from ((node, 1) for node in nbformat.reads(text, 4).cells)
            return
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        fault = tr("{path} is not a notebook or Markdown saved as UTF-8.", path=path)
        raise BuildError([fault]) from error
    at = 0
    for node in jupytext.reads(text, fmt="md").cells:
        at = max(text.find(node.source, at), at)
        yield node, text.count("\n", 0, at) + 1
        at += len(node.source)


def _part(node: Any, number: int, line: int, translation: Translation) -> Part:
    options = _options(node)
    source = OPTIONS_LINE.sub("", re.sub(r"(?m)(?<=SOLUTION)[ \t]+$", "", node.source))
    if node.cell_type == "markdown":
        _check_text(source, options)
        text = translation.text(source).strip("\n")
        for name, data in node.get("attachments", {}).items():
            for mime, encoded in data.items():
                text = text.replace(f"attachment:{name}", f"data:{mime};base64,{encoded}")
        return Part(Cell("", False, text, options), number, line)
    found = ROUTE.search(source)
    work = source[: found.start()] if found else source
    syntax_tree(work)
    text = translation.code(work).rstrip()
    if stray := SECRET.search(SOLUTION.sub(lambda block: "\n" * block[0].count("\n"), work)):
        message = tr(
            "Students would see this. Put a solution between the lines {begin} and {end}, and a "
            "mistake under a line ### MISTAKE.",
            begin=BEGIN,
            end=END,
        )
        raise _Fault(message, stray.string.count("\n", 0, stray.start()) + 1)
    name, tried, before = _check_line(text)
    if not SOLUTION.search(work):
        if found or (name and "." not in name):
            raise _Fault(tr("Put the solution between {begin} and {end}.", begin=BEGIN, end=END))
        return Part(Cell("", True, text, options), number, line)
    if not name.isidentifier():
        message = tr('End the question with check("name", name), for the variable that it sets.')
        raise _Fault(message, text.count("\n") + 1)
    cell = Cell("", True, before, options, name, name)
    return Part(cell, number, line, tried, _routes(source, number, line))


def _options(node: Any) -> dict[str, Any]:
    """From the cell's metadata, nbgrader's included, or from a first line `### QUESTION`."""
    role = node.metadata.get("nbgrader", {})
    stated = {"points": role["points"]} if role.get("solution") and "points" in role else {}
    for name in node.metadata:
        if name != "id" or node.metadata.keys() & {"points"}:
            # Editors keep notes of their own there, so only a near miss is taken for a slip.
            close = get_close_matches(name.lower(), OPTIONS, n=1, cutoff=0.8)
            stated |= {name: node.metadata[name]} if close else {}
    if "incorrectly_encoded_metadata" in node.metadata:
        stated["incorrectly_encoded_metadata"] = None
    if line := OPTIONS_LINE.match(node.source):
        stated |= {"points": 1} if node.cell_type == "markdown" else {}
        stated |= parse_key_equal_value(line[1])
    for name, value in stated.items():
        wanted: Any = OPTIONS.get(name, ())
        is_amount = name in ("points", "decimals")
        if not isinstance(value, wanted) or (is_amount and not 0 <= value < math.inf):
            raise _Fault(
                tr(
                    "Its options cannot be read. They are written as in: {example}",
                    example='points=2 decimals=3 helper=false section="Chapter 5"',
                )
            )
    return stated


def _check_text(text: str, options: dict[str, Any]) -> None:
    if "points" not in options:
        if SECRET.search(text) or MODEL_ANSWER.match(text):
            raise _Fault(
                tr(
                    "Students would see this. Start a written question's cell with "
                    "### QUESTION points=2, and a cell of code with ```python."
                )
            )
        return
    if BEGIN in text and not text.rstrip().endswith(END):
        raise _Fault(tr("Students would see what follows {end}. Move it above.", end=END))
    total = Rubric.read(text, options["points"]).points
    if not math.isclose(total, options["points"], abs_tol=1e-6):
        raise _Fault(
            tr(
                "The rubric's items add up to {total:g} points, and the question has {points:g}.",
                total=total,
                points=options["points"],
            )
        )


def _check_line(text: str) -> tuple[str, str, str]:
    """The name in a closing `check`, its call of `on_cases` if it has one, and the code above."""
    last = next(reversed(syntax_tree(text).body), None)
    match last:
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name)), answer], [])):
            above = "\n".join(text.split("\n")[: last.lineno - 1]).rstrip()
            match answer:
                case ast.Name(variable) if variable == name:
                    return name, "", above
                case ast.Call(ast.Name("on_cases"), [ast.Name(variable), *_]) if variable == name:
                    return name, ast.get_source_segment(text, answer) or "", above
    return "", "", text


def _with_routes(parts: list[Part], text: str, number: int, line: int) -> Part:
    """Mistakes may stand in a cell of their own, such as a raw one, which Jupyter does not run."""
    if not parts or not parts[-1].cell.exercise:
        raise _Fault(tr("A mistake must come straight after its question's solution."))
    return replace(parts[-1], routes=parts[-1].routes + _routes(text, number, line))


def _routes(text: str, number: int, line: int) -> list[Route]:
    starts = list(ROUTE.finditer(text))
    routes = []
    for start, end in zip(starts, [*(each.start() for each in starts[1:]), None], strict=False):
        row, first = (text.count("\n", 0, at) + 1 for at in start.span())
        body = text[start.end() : end].rstrip()
        syntax_tree(body, line=first)
        code = Code(Translation(None, "en").code(body), number, line + first - 1)
        routes.append(Route(code) if start[1] == "ALSO" else _mistake(start[2], code, row))
    return routes


def _mistake(heading: str, code: Code, row: int) -> Route:
    stated = CREDIT.match(heading)
    words = " ".join(CREDIT.sub("", heading).replace("\n###", " ").split())
    title, message = [*re.split(r": |：", words, maxsplit=1), words][:2]
    is_share = not stated or re.fullmatch(r"0?\.\d+|[01](\.0*)?", stated[1])
    is_known = title in SHARED or (
        code.text.strip() and title and not re.fullmatch("[A-Z_]+", title)
    )
    if not (is_share and is_known):
        raise _Fault(
            tr(
                "Write a mistake as {example}, with its wrong code below. The credit is a share "
                "from 0 to 1, and may be left out.",
                example="### MISTAKE credit=0.5 Title: Message",
            ),
            row,
        )
    return Route(code, title, message, float(stated[1]) if stated else None)


def _faults_of_the_whole(path: Path, parts: list[Part]) -> Iterator[str]:
    code = [part for part in parts if part.cell.is_code]
    ids = [part for part in code if STUDENT_ID.search(part.cell.text)]
    questions = [part for part in code if part.cell.exercise]
    if not questions:
        yield f"{path.name}: " + tr(
            "Put the solution between {begin} and {end}.", begin=BEGIN, end=END
        )
    elif len(ids) != 1 or ids[0].number >= questions[0].number:
        yield f"{path.name}: " + tr(
            'It needs one cell with the line student_id = "...", above the first question.'
        )
    names = [part.cell.exercise for part in questions]
    for index, part in enumerate(questions):
        if part.cell.exercise in names[:index]:
            taken = tr("The name {name!r} is taken. Choose another.", name=part.cell.exercise)
            yield f"{place(path, part.number, part.line)}: {taken}"
    for part in parts if path.resolve().is_relative_to(SOLUTIONS) else ():
        for text in () if part.cell.is_code else stray_markup(part.cell.text):
            yield f"{path}: markup would show in {text!r}"
