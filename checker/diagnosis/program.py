"""The statements of a cell that its answer depends on."""

import ast
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from checker.syntax import changed_in_place, names_read, names_set, parse_cell

ANSWER = "_answer_"
Changes = Mapping[Any, Any]  # a node, and the node or the statements that take its place


@dataclass(frozen=True, eq=False)
class Program:
    text: str
    statements: list[ast.stmt]  # the last one sets ANSWER

    @classmethod
    @lru_cache(maxsize=256)
    def of(cls, text: str, variable: str) -> "Program":
        """What a whole cell does to make `variable`."""
        return cls.ending_in(text, parse_cell(text).body, ast.Name(variable, ast.Load()))

    @classmethod
    def ending_in(cls, text: str, before: list[ast.stmt], answer: ast.expr) -> "Program":
        kept: list[ast.stmt] = [ast.Assign([ast.Name(ANSWER, ast.Store())], answer)]
        needed = names_read(answer)
        for statement in reversed(before):
            altered = set().union(*map(names_read, changed_in_place(statement)))
            if needed & (names_set(statement) | altered):
                kept.append(statement)
                if isinstance(statement, ast.Assign) and not altered:
                    needed -= names_set(statement)
                needed |= names_read(statement)
        return cls(text, kept[::-1])

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [node for statement in self.statements for node in ast.walk(statement)]

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}

    @cached_property
    def positions(self) -> dict[ast.AST, int]:
        """The number of the statement that holds each node."""
        return {node: i for i, each in enumerate(self.statements) for node in ast.walk(each)}

    @cached_property
    def own_names(self) -> list[str]:
        """Its variables and its functions' parameters."""
        found = (
            node.arg if isinstance(node, ast.arg) else getattr(node, "id", None)
            for node in self.nodes
            if isinstance(node, ast.arg) or isinstance(getattr(node, "ctx", None), ast.Store)
        )
        return [name for name in dict.fromkeys(found) if name and name != ANSWER]

    @cached_property
    def outer_names(self) -> list[str]:
        """The names that it takes from the notebook."""
        own = set(self.own_names).union(*map(names_set, self.statements))
        return [
            name for name in dict.fromkeys(n.id for n in self.of_type(ast.Name)) if name not in own
        ]

    @cached_property
    def unused_names(self) -> list[str]:
        """The results that its cells make, and that nothing is made from."""
        lines = [line for line in parse_cell(self.text).body if not isinstance(line, ast.Expr)]
        made = set().union(*(names_set(line) for line in lines if isinstance(line, ast.Assign)))
        return sorted(made.difference(self.words, *map(names_read, lines)))

    @cached_property
    def words(self) -> Counter[Any]:
        """Its names, attributes, keywords and constants."""
        fields = {ast.Name: "id", ast.Attribute: "attr", ast.Constant: "value", ast.keyword: "arg"}
        return Counter(getattr(n, fields[type(n)]) for n in self.nodes if type(n) in fields)

    @cached_property
    def is_typed_in(self) -> bool:
        """Whether the answer is written down, and not computed."""
        writing = (ast.Assign, ast.Constant, ast.List, ast.Tuple, ast.Set, ast.UnaryOp, ast.Name)
        steps = (n for n in self.of_type(ast.expr | ast.stmt) if not isinstance(n, writing))
        names = (getattr(getattr(step, "func", step), "attr", None) for step in steps)
        return all(name in ("array", "Table") for name in names)

    @cached_property
    def changes_in_place(self) -> bool:
        return any(any(changed_in_place(statement)) for statement in self.statements)

    def of_type(self, kind: Any) -> Iterator[Any]:
        return (node for node in self.nodes if isinstance(node, kind))

    def quote(self, node: ast.AST) -> str:
        """As the student typed it, on one line."""
        return " ".join((ast.get_source_segment(self.text, node) or ast.unparse(node)).split())

    def round_about(self, node: ast.AST) -> ast.AST:
        """A single word with a little of what is round it; anything longer as it is."""
        parent = self.parents.get(node)
        is_word = isinstance(node, ast.Name | ast.Constant | ast.Slice | ast.keyword)
        is_piece = getattr(parent, "func", None) is node or getattr(parent, "slice", None) is node
        if (is_word or is_piece) and isinstance(parent, ast.expr | ast.keyword):
            return self.round_about(parent)
        return node


def changed(node: Any, changes: Changes, finish: Any = None) -> Any:
    """A copy with `changes` made. `finish(copy, original)` may replace each node on the way up."""
    if isinstance(node, list):
        items = (changed(each, changes, finish) for each in node)
        return [each for item in items for each in (item if isinstance(item, list) else [item])]
    if not isinstance(node, ast.AST) or not node._fields:
        return node
    if node in changes:  # What replaces a node may hold that node.
        return changed(changes[node], {k: v for k, v in changes.items() if k is not node}, finish)
    fields = {name: changed(getattr(node, name, None), changes, finish) for name in node._fields}
    return finish(type(node)(**fields), node) if finish else type(node)(**fields)
