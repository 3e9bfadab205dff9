"""A notebook's cell made fit for a key: it shows nothing, its seeds can vary, and its loops end."""

import ast
from dataclasses import dataclass
from types import CodeType
from typing import Any

from checker.answers.dataflow import Flow, syntax_tree

# The functions that rewritten code calls, which whoever runs it provides.
SEED, DEADLINE = "_workbook_seed", "_workbook_deadline"
SHOWING_MODULES = {"matplotlib", "seaborn", "plots", "ipywidgets", "IPython"}
SHOWING_CALLS = {"print", "display", "set_language", "check", "hint", "solution", "progress"}
SHOWING_METHODS = {"plot", "hist", "boxplot", "head", "describe", "info"}
SEEDING_CALLS = {"default_rng", "RandomState", "seed", "Random"}
SEEDING_KEYWORDS = {"seed", "random_state"}


@dataclass(frozen=True)
class Compiled:
    code: CodeType
    inputs: set[str]
    writes: set[str]
    is_solution: bool
    is_seeded: bool


class Rewriter(ast.NodeTransformer):
    """For the cells of one notebook, in order."""

    def __init__(self) -> None:
        self._showing: set[str] = set()  # plotting modules, and what was made with them
        self._function_reads: dict[str, set[str]] = {}

    def compile(
        self, text: str, filename: str, line: int, is_solution: bool, after_data: bool
    ) -> Compiled:
        self._is_solution, self._after_data, self._is_seeded = is_solution, after_data, False
        tree = self.visit(syntax_tree(text, filename, line))
        flow = Flow(*tree.body)
        inputs = flow.reads.union(*(self._function_reads.get(name, ()) for name in flow.reads))
        code = compile(ast.fix_missing_locations(tree), filename, "exec")
        return Compiled(code, inputs, flow.changes, is_solution, self._is_seeded)

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> Any:
        kept = []
        for alias in node.names:
            parts = f"{getattr(node, 'module', '')}.{alias.name}".split(".")
            if SHOWING_MODULES.intersection(parts):
                self._showing.add(alias.asname or alias.name.partition(".")[0])
            elif alias.name not in SHOWING_CALLS:
                kept.append(alias)
        node.names = kept
        return node if kept else _nothing(node)

    visit_ImportFrom = visit_Import

    def visit_Expr(self, node: ast.Expr) -> Any:
        attributes = {each.attr for each in ast.walk(node) if isinstance(each, ast.Attribute)}
        if _root(node.value) in SHOWING_CALLS | self._showing or attributes & SHOWING_METHODS:
            return _nothing(node)
        return self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> Any:
        if Flow(node).reads & self._showing:
            self._showing |= Flow(node).binds
            return _nothing(node)
        self._showing -= Flow(node).binds
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        self._function_reads[node.name] = Flow(node).reads
        return self.generic_visit(node)

    def visit_For(self, node: ast.For | ast.While) -> Any:
        if isinstance(node, ast.For) and Flow(node.iter).reads & self._showing:
            return _nothing(node)
        self.generic_visit(node)
        node.body.insert(0, ast.copy_location(ast.Expr(_call(DEADLINE)), node))
        return node

    visit_While = visit_For

    def visit_Call(self, node: ast.Call) -> Any:
        if _root(node) == "on_cases":  # The cases are the same in every run.
            return node
        self.generic_visit(node)
        for keyword in node.keywords if self._after_data else ():
            if keyword.arg in SEEDING_KEYWORDS:
                keyword.value, self._is_seeded = _call(SEED, keyword.value), True
        called = getattr(node.func, "attr", getattr(node.func, "id", ""))
        # A generator that a given cell seeds may be making data, which must stay as they are.
        if self._is_solution and called in SEEDING_CALLS and not node.keywords:
            own = node.args[0] if node.args else ast.Constant(None)
            node.args[:1], self._is_seeded = [_call(SEED, own)], True
        return node


def _root(node: ast.AST) -> str:
    """`a` of `a.b[0].c()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _call(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


def _nothing(node: ast.stmt) -> ast.stmt:
    return ast.copy_location(ast.Pass(), node)
