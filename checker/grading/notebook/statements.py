"""Reading a cell's code without running it."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass

from checker.answers.dataflow import MAX_CHARACTERS, Flow, parse

MAGIC_CALLS = ("run_line_magic", "run_cell_magic")


@dataclass(frozen=True)
class Statement:
    text: str
    node: ast.stmt

    @property
    def names(self) -> set[str]:
        return changed_names([self.node])

    @property
    def meaning(self) -> str:
        """The same whatever the spacing, quotes and comments."""
        try:
            return ast.dump(self.node)
        except (RecursionError, ValueError):
            return self.text


def statements(code: str) -> list[Statement]:
    """A cell's top-level statements. Where it does not parse, those parts of it that do."""
    if len(code) > MAX_CHARACTERS:
        return []
    whole = _parse(code)
    if whole is not None:
        return whole
    return [each for part in re.split(r"\n(?=[^\s)\]}])", code) for each in _parse(part) or []]


def _parse(code: str) -> list[Statement] | None:
    if (body := parse(code)) is None:
        return None
    lines = code.encode().splitlines(keepends=True)
    found = []
    for node in body:
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
        own = lines[first - 1 : node.end_lineno]
        if not own[-1].lstrip().startswith((b"%", b"!")):
            own[-1] = own[-1][: node.end_col_offset]
        found.append(Statement(b"".join(own)[node.col_offset :].decode().rstrip(), node))
    return found


def assigned_names(code: str) -> set[str]:
    return changed_names(statement.node for statement in statements(code))


def changed_names(nodes: Iterable[ast.AST]) -> set[str]:
    """The global names that statements bind, or change in place."""
    names = set()
    for node in nodes:
        names |= Flow(node).changes
        match node:  # As IPython rewrites `%time x = 1`: the code is the last argument, as text.
            case ast.Expr(ast.Call(ast.Attribute(_, magic), [*_, ast.Constant(str(code))])):
                names |= assigned_names(code) if magic in MAGIC_CALLS else set()
    return names
