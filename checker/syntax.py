"""What a piece of Python reads, sets and changes, told without running it."""

import ast
import warnings
import zlib
from collections.abc import Iterator
from functools import lru_cache

_SCOPES = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_CHANGING_METHODS = frozenset(
    [
        "add",
        "append",
        "clear",
        "discard",
        "extend",
        "fill",
        "fill_diagonal",
        "insert",
        "pop",
        "put",
        "remove",
        "resize",
        "reverse",
        "setdefault",
        "shuffle",
        "sort",
        "update",
    ]
)


@lru_cache(maxsize=512)
def parse_cell(text: str) -> ast.Module:
    """A cell without its `%magic` and `!shell` lines; empty if the rest is not Python."""
    lines = ("" if line.startswith(("%", "!")) else line for line in text.split("\n"))
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse("\n".join(lines))
        except (SyntaxError, ValueError, RecursionError):
            return ast.Module([], [])


def cell_key(text: str) -> str:
    """Tells a cell that is as it was written from one that has been edited."""
    return f"{zlib.crc32(' '.join(text.split()).encode(errors='replace')):08x}"


def names_read(node: ast.AST) -> set[str]:
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    changed = (each.target for each in ast.walk(node) if isinstance(each, ast.AugAssign))
    return {each.id for each in names if isinstance(each.ctx, ast.Load)} | {
        each.id for each in changed if isinstance(each, ast.Name)
    }


def names_set(node: ast.AST) -> set[str]:
    """The names that it binds in its own scope."""
    match node:
        case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
            return {name}
        case ast.alias(name, asname):
            return {asname or name.split(".")[0]}
    if isinstance(node, _SCOPES):
        return set()
    return set().union(*map(names_set, ast.iter_child_nodes(node)))


def changed_in_place(node: ast.AST) -> Iterator[ast.expr]:
    """The expressions whose values it may alter, as `x[0] = 1`, `x += 1` and `x.sort()` alter x."""
    for each in ast.walk(node):
        match each:
            case ast.AugAssign(target):
                yield target
            case ast.Subscript(value, _, ast.Store() | ast.Del()):
                yield value
            case ast.Attribute(value, _, ast.Store() | ast.Del()):
                yield value
            case ast.Call(ast.Attribute(value, method), arguments, keywords):
                if method in _CHANGING_METHODS or any(k.arg == "inplace" for k in keywords):
                    yield value
                if method in ("fill_diagonal", "put", "shuffle"):
                    yield from arguments[:1]
                yield from (k.value for k in keywords if k.arg == "out")
