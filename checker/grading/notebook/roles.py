"""What a cell is for, from its nbgrader metadata."""

import re
from typing import Any

DATA, ANSWER_PREFIX = "data", "answer_"
# A region whose end is missing runs to the end of the cell.
SECRET = re.compile(
    r"^[^\n]*BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME).*?(?:END \1[^\n]*\n?|\Z)",
    re.MULTILINE | re.DOTALL,
)


def grade_id(cell: Any) -> str:
    return cell["metadata"].get("nbgrader", {}).get("grade_id", "")


def is_answer(cell: Any) -> bool:
    return bool(cell["metadata"].get("nbgrader", {}).get("solution"))


def is_test(cell: Any) -> bool:
    roles = cell["metadata"].get("nbgrader", {})
    by_hand = roles.get("solution") or roles.get("task")
    return cell["cell_type"] == "code" and bool(roles.get("grade")) and not by_hand


def variable(cell: Any) -> str:
    """The name that an answer cell is to set, or that a test cell hands over."""
    return grade_id(cell).removeprefix(ANSWER_PREFIX) if is_answer(cell) else grade_id(cell)


def without_secrets(text: str) -> str:
    """A source cell's text without solutions, hidden tests and mark schemes."""
    return SECRET.sub("", text).rstrip() if "BEGIN " in text else text


def without_hidden_tests(text: str) -> str:
    """A student's code may hold solution markers round their own answer, so those stay."""
    if "BEGIN HIDDEN TESTS" not in text:
        return text
    return SECRET.sub(lambda found: found[0] if found[1] == "SOLUTION" else "", text)
