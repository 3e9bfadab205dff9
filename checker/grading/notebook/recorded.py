"""What a notebook's records say, and which of them its code still stands behind."""

from dataclasses import dataclass

from checker.answers import Answer
from checker.datasets import canonical_id
from checker.grading.notebook.repair import Repaired
from checker.grading.notebook.roles import grade_id, is_test
from checker.grading.notebook.script import steps_of
from checker.recording.recipes import UNSET, Recipes
from checker.recording.record import STUDENT_ID, Record, full_recipe, id_text

MAX_CODE = 300_000  # characters; a longer notebook is run, under the limits of a run


@dataclass(frozen=True)
class Recorded:
    student_id: str | None  # None if only a run can tell
    current: dict[str, Answer]  # by question
    stale: dict[str, Record]  # answers that other code gave, or another ID's data
    unknown: tuple[str, ...]  # questions that were worked on and have no current record


def recorded(repaired: Repaired) -> Recorded:
    """No code is run. Locked cells count as they were handed out, not as they were edited."""
    cells = repaired.notebook.cells
    if sum(len(cell.source) for cell in cells if cell.cell_type == "code") > MAX_CODE:
        return Recorded(None, {}, {}, tuple(map(grade_id, filter(is_test, cells))))
    recipes, id_recipe = Recipes(), UNSET
    # By question: the recipe at the first place where a run would find more than a placeholder.
    expected: dict[str, str] = {}
    attempted: set[str] = set()
    for step in steps_of(cells):
        if step.action == "run":
            recipes.follow(step.text)
        elif step.action == "id":
            id_recipe = recipes[STUDENT_ID]
        elif step.text not in attempted:
            recipes.follow(f"check({step.text!r}, {step.expression})")
            expected[step.text] = full_recipe(
                recipes.checked.get(step.text, UNSET).digest, id_recipe
            )
            if recipes[step.text].literal is not ...:
                attempted.add(step.text)
    student_id = id_text(id_recipe.literal)
    current: dict[str, Answer] = {}
    stale: dict[str, Record] = {}
    for record in repaired.records:
        is_current = record.recipe == expected.get(record.question)
        if is_current and student_id is None:  # It was asked for, or put together.
            student_id = record.student_id
        if is_current and canonical_id(record.student_id) == canonical_id(student_id):
            current[record.question] = record.answer
        elif record.question in expected and not record.answer.is_blank:
            stale[record.question] = record
    # Beside a placeholder, a record with a value shows an answer that was set in some other way.
    unknown = (attempted | set(stale)) - set(current)
    stale = {name: record for name, record in stale.items() if name not in current}
    return Recorded(student_id, current, stale, tuple(name for name in expected if name in unknown))
