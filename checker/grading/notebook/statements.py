"""Reading a cell's code without running it."""

import ast
import re
import threading
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

MAX_CHARACTERS = 100_000  # Longer code is run, but not read in the grader's process.
MAGIC = re.compile(r"^([ \t]*)([%!][A-Za-z%!./].*)$", re.MULTILINE)
MAGIC_CALLS = ("run_line_magic", "run_cell_magic")
SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda, ast.comprehension)
_parsing = threading.Lock()  # Neither the warning filters nor 3.11's parser is thread-safe.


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
    try:
        with _parsing, warnings.catch_warnings(action="ignore"):
            body = ast.parse(MAGIC.sub(lambda line: line[1] + repr(line[2]), code)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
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
    """The global names that statements bind, or whose items they set."""
    names = set()
    for node in _outside_scopes(nodes):
        if isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") in MAGIC_CALLS:
            # As IPython rewrites `%time x = 1`: the code is the last argument, as text.
            codes = (getattr(each, "value", None) for each in node.args[-1:])
            names.update(*(assigned_names(code) for code in codes if isinstance(code, str)))
        elif isinstance(getattr(node, "ctx", None), ast.Store):
            while isinstance(node, ast.Subscript | ast.Attribute):
                node = node.value
            if isinstance(node, ast.Name):
                names.add(node.id)
    return names


def _outside_scopes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        if not isinstance(node, SCOPES):
            yield node
            waiting += ast.iter_child_nodes(node)
