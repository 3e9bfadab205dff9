"""Which variables a piece of code reads and sets, told without running it."""

import ast
import re
import warnings
from collections.abc import Iterable

MAGIC = re.compile(r"^([ \t]*)[%!].*$", re.MULTILINE)


def parse(code: str, filename: str = "<cell>") -> ast.Module:
    """A notebook cell's syntax tree, in which IPython's `%` and `!` lines do nothing."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(code, filename)
        except SyntaxError:
            return ast.parse(MAGIC.sub(r"\1pass", code), filename)


def reads(tree: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        match node:
            case ast.Name(name, ast.Load()) | ast.AugAssign(ast.Name(name)):
                names.add(name)
    return names


def writes(tree: ast.AST) -> set[str]:
    """The names that it binds, or whose objects it changes, as `x[0] = 1` and `x.sort()` do."""
    names = set()
    for node in ast.walk(tree):
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
                names.add(name)
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                names.add(root(node))
            case ast.Expr(ast.Call(ast.Attribute() as method)):
                names.add(root(method))
    return names - {""}


def inputs(statements: Iterable[ast.stmt]) -> set[str]:
    """The names that the statements read before they have assigned to them."""
    needed: set[str] = set()
    assigned: set[str] = set()
    for statement in statements:
        needed |= reads(statement) - assigned
        if isinstance(statement, ast.Assign):
            assigned |= {each.id for each in statement.targets if isinstance(each, ast.Name)}
    return needed


def root(node: ast.AST) -> str:
    """`a` of `a.b[0].c()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""
