"""What a statement reads and changes, told without running it."""

import ast
import re
import threading
import warnings
from typing import Any

MAX_CHARACTERS = 100_000  # Longer code is run, but not read.
MAGIC = re.compile(r"^([ \t]*)([%!][A-Za-z%!./].*)$", re.MULTILINE)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
EVALUATED_FIRST = {
    **dict.fromkeys((ast.Assign, ast.AnnAssign, ast.NamedExpr), "value"),
    **dict.fromkeys((ast.For, ast.AsyncFor, ast.comprehension), "iter"),
    **dict.fromkeys(COMPREHENSIONS, "generators"),
}
CHANGING_METHODS = {
    *("append", "extend", "insert", "remove", "pop", "clear", "sort", "reverse"),
    *("update", "setdefault", "discard", "fill", "add_edge", "add_edges_from", "remove_edge"),
}
_parsing = threading.Lock()  # Neither the warning filters nor 3.11's parser is thread-safe.


def syntax_tree(code: str, filename: str = "<cell>", line: int = 1) -> ast.Module:
    """That of a cell which starts at `line`, with each magic as a line of text."""
    plain = "\n" * (line - 1) + MAGIC.sub(lambda magic: magic[1] + repr(magic[2]), code)
    with _parsing, warnings.catch_warnings(action="ignore"):
        return ast.parse(plain, filename)


def parse(code: str) -> list[ast.stmt] | None:
    """A cell's statements; None if it cannot be read."""
    if len(code) > MAX_CHARACTERS:
        return None
    try:
        return syntax_tree(code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


class Flow:
    """The global names that a piece of code uses."""

    def __init__(self, *nodes: ast.AST) -> None:
        self.reads: set[str] = set()  # before it sets them itself
        self.binds: set[str] = set()
        self.alters: set[str] = set()  # in place
        self.alters_arguments = False  # if it defines a function that works in place
        # The code, whatever its spacing and comments. `ast.dump` differs from Python to Python.
        self.words: list[str] = []
        self._globals: set[str] = set()
        try:
            for node in nodes:
                self._visit(node)
        except (RecursionError, ValueError):  # Thousands of terms, or of digits.
            self.words = []

    @property
    def changes(self) -> set[str]:
        return self.binds | self.alters

    def _visit(self, node: Any) -> None:
        if isinstance(node, (*DEFINITIONS, ast.Lambda, *COMPREHENSIONS)):
            self._scope(node)
            return
        match node:
            case ast.Constant(""):  # Some Pythons pad f-strings with these.
                return
            case ast.Name(name, ast.Load()) | ast.AugAssign(ast.Name(name)):
                self.reads |= {name} - self.binds
                if isinstance(node, ast.AugAssign):
                    self.alters.add(name)
            case ast.Name(name) | ast.arg(name):
                self.binds.add(name)
            case ast.alias(name, other_name):
                self.binds.add(other_name or name.partition(".")[0])
            case ast.Global(names):
                self._globals.update(names)
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                self._alter(node)
            case ast.Expr(ast.Call(ast.Attribute(owner, "add"))):  # a set's, not pandas'
                self._alter(owner)
            case ast.Call(ast.Attribute(owner, method), _, options):
                if method in CHANGING_METHODS or any(each.arg == "inplace" for each in options):
                    self._alter(owner)
        self._children(node)

    def _children(self, node: Any) -> None:
        self.words.append(type(node).__name__)
        first = EVALUATED_FIRST.get(type(node))
        for name in sorted(node._fields, key=first.__ne__) if first else node._fields:
            value = getattr(node, name, None)
            if value is not None and value != []:  # Later Pythons have more fields.
                self.words.append(name)
            for part in value if isinstance(value, list) else [value]:
                if isinstance(part, ast.AST):
                    self._visit(part)
                elif part is not None:
                    self.words.append(ascii(part))
        self.words.append(")")

    def _scope(self, node: Any) -> None:
        inner = Flow()
        inner._children(node)
        self.words += inner.words
        self.reads |= inner.reads - self.binds
        self.binds |= inner._globals
        if isinstance(node, DEFINITIONS):
            self.binds.add(node.name)
        if isinstance(node, FUNCTIONS):
            self.alters_arguments |= any(each.arg in inner.alters for each in node.args.args)

    def _alter(self, node: ast.expr) -> None:
        while isinstance(node, ast.Subscript | ast.Attribute):
            node = node.value
        if isinstance(node, ast.Name):
            self.alters.add(node.id)
