"""Keeping what a student added to a cell that has to be put back as it was."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from checker.grading.notebook.statements import Statement, statements
from checker.recording.record import STUDENT_ID

SET_LANGUAGE = re.compile(r"""^(\w*\.?set_language\(\s*["'])(en|ja)(?=["'])""", re.MULTILINE)
ID_USED = ast.dump(ast.Name(STUDENT_ID, ast.Load()))
TEXTS = re.compile(r"""Constant\(value=('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")""")


@dataclass(frozen=True)
class Additions:
    before: str = ""
    after: str = ""


def in_language(code: str, language: str) -> str:
    return SET_LANGUAGE.sub(rf"\g<1>{language}", code)


def differs_only_in_wording(edited: str, original: str) -> bool:
    """True of a cell and its translation, whose labels the student's code may rely on."""

    def shape(code: str) -> list[str]:
        return [TEXTS.sub("", statement.meaning) for statement in statements(code)]

    return shape(edited) == shape(original)


def additions_to_locked(edited: str, original: str) -> Additions:
    """What replaced a line of the original runs first, so that the original has the last word."""
    theirs, ours = statements(edited), statements(original)
    kept = {each.meaning for each in theirs} & {each.meaning for each in ours}
    replaced = {name for each in ours if each.meaning not in kept for name in each.names}
    before, after, has_begun = [], [], not kept
    for statement in theirs:
        if statement.meaning in kept:
            has_begun = True
        elif has_begun and not statement.names & (replaced | {STUDENT_ID}):
            after.append(statement)
        else:
            before.append(statement)
    if any(statement.names & replaced for statement in before):
        # The changed line may need any line above it, the original's included.
        before = theirs[: theirs.index(before[-1]) + 1]
        after = [statement for statement in after if statement not in before]
    lines = [_joined(before), *_id_typed_over(ours, theirs)]
    return Additions("\n".join(lines), _joined(after))


def _id_typed_over(ours: list[Statement], theirs: list[Statement]) -> Iterator[str]:
    """`table = data("s01")` for `table = data(student_id)` chose the data that the student saw."""
    for original in filter(lambda each: each.names, ours):
        start, uses_id, end = original.meaning.partition(ID_USED)
        typed = re.compile(rf"{re.escape(start)}Constant\(value=('[^'\\]*'|\d+)\){re.escape(end)}")
        for statement in theirs if uses_id else ():
            if found := typed.fullmatch(statement.meaning):
                yield f"{STUDENT_ID} = {found[1]}"


def additions_to_test(edited: str, original: str, name: str) -> Additions:
    """An answer typed into the test cell, or into its call of `check`, counts."""
    ours = {statement.meaning for statement in statements(original)}
    before, after = [], []
    for statement in statements(edited):
        match statement.node:
            case _ if statement.meaning in ours:
                pass
            case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(asked), given, *_])) if (
                asked == name
            ):
                if not isinstance(given, ast.Name) or given.id != name:
                    # Below the test cell, it counts only if the variable itself was left blank.
                    after.append(f"{name} = {ast.unparse(given)}")
            case _:
                before.append(statement)
    return Additions(_joined(before), "\n".join(after))


def placeholder(name: str) -> re.Pattern[str]:
    """The line that an answer cell is released with."""
    dots = r'"\.\.\."' if name == STUDENT_ID else r"\.\.\."
    return re.compile(rf"^(?={re.escape(name)} = {dots}[ \t]*(#.*)?$)", re.MULTILINE)


def _joined(kept: list[Statement]) -> str:
    return "\n".join(statement.text for statement in kept)
