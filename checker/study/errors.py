"""Plain words under the errors that strand a beginner."""

import re
import unicodedata
from collections.abc import Callable

from checker.i18n import tr
from checker.study.session import cells_run, exercise_in, lesson_key
from checker.study.worked import outline_with, outlines
from checker.syntax import parse_cell

# What a Japanese input method types for these keys, where NFKC does not undo it.
_KEYS = str.maketrans("、。「」ー−‐・“”‘’〜×÷", ",.[]---/\"\"''~*/")
_TEXT_OR_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*'|#.*)""")
_JAPANESE_WORD = re.compile(r"([ぁ-ゖァ-ヺ一-鿿][ぁ-ゖァ-ヺ一-鿿ー]*)")


def explain_error(error: BaseException, cell: str) -> tuple[str, str] | None:
    """A message, and code to show under it."""
    if isinstance(error, SyntaxError):
        return _full_width(cell)
    if type(error) is NameError and error.name in _names_above(cell):
        return tr(
            "`{name}` is made by a cell above, which has not been run since the notebook was "
            "opened or restarted. Run the cells above from the top, then this one again. This "
            "does not count as a wrong answer.",
            name=error.name,
        ), ""
    if isinstance(error, TypeError | AttributeError) and "'ellipsis'" in str(error):
        return tr(
            "This uses something that is still `...`. Replace the dots, here or in the earlier "
            "exercise that it comes from, and run that cell first."
        ), ""
    return None


def _names_above(cell: str) -> set[str]:
    key = exercise_in(cell) or lesson_key(cell)
    if key and (outline := outline_with(key)):
        return outline.names_above(key)
    # A cell of the student's own: the cells before it tell the chapter, and its first is above.
    keys = (exercise_in(each) or lesson_key(each) for each in reversed(cells_run()))
    if outline := outline_with(next(filter(None, keys), "")):
        return outline.names_above(lesson_only=True)
    return {name for each in outlines() for name in next(iter(each.cells.values()), "").split()}


def _full_width(cell: str) -> tuple[str, str] | None:
    lines = cell.split("\n")
    retyped = [_half_width(line) for line in lines]
    changed = [(old, new) for old, new in zip(lines, retyped, strict=True) if old != new]
    if not changed:
        return None
    wide = dict.fromkeys(c for old, new in changed for c in old if c not in new)
    shown = (tr("a full-width space") if c.isspace() else f"`{c}`" for c in wide)
    message = tr(
        "Python cannot read full-width or typographic characters outside quotation marks, and "
        "this cell has {characters}. Turn the Japanese input method off (half-width letters and "
        "digits), and type them again.",
        characters=" ".join(shown),
    )
    if not parse_cell("\n".join(retyped)).body:
        return message, ""
    return f"{message} {tr('It should then read:')}", "\n".join(new for _, new in changed)


def _half_width(line: str) -> str:
    def outside(pattern: re.Pattern[str], text: str, convert: Callable[[str], str]) -> str:
        return "".join(p if i % 2 else convert(p) for i, p in enumerate(pattern.split(text)))

    def typed(text: str) -> str:
        return unicodedata.normalize("NFKC", text).translate(_KEYS)

    return outside(_TEXT_OR_COMMENT, line, lambda code: outside(_JAPANESE_WORD, code, typed))
