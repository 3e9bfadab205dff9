"""Leaving each source cell in the notebook exactly once, at a place where it works.

The student's order stands, since their code may depend on it. Only a cell that cannot do its job
where it is gets moved.
"""

from typing import Any

from checker.grading.notebook.cells import Cell
from checker.grading.notebook.roles import grade_id, is_answer, is_test, variable
from checker.recording.record import STUDENT_ID


class Arrangement:
    def __init__(self, cells: list[Cell], originals: list[Any]) -> None:
        self.cells = list(cells)
        self.chosen: dict[str, Cell] = {}  # by grade id; other copies become the student's own
        self.restored: list[str] = []
        self.moved: list[str] = []
        self.duplicated: list[str] = []
        self._originals = originals
        self._copies: dict[str, list[Cell]] = {grade_id(each): [] for each in originals}
        for cell in cells:
            self._copies.get(cell.role, []).append(cell)
        answers = [each for each in originals if is_answer(each) and each.cell_type == "code"]
        self._answers = {variable(each): grade_id(each) for each in answers}
        for original in originals:
            self._choose(original)
        for index, original in enumerate(originals):
            self._place(index, original)
        for original in filter(is_test, originals):
            self._follow_answer(original)

    def _choose(self, original: Any) -> None:
        role = grade_id(original)
        copies = self._copies[role]
        if len(copies) > 1:
            self.duplicated.append(role)
        # A copy that was turned into text was meant not to run.
        copies = [cell for cell in copies if cell.kind == original.cell_type] or copies
        if not copies:
            self.restored.append(role)
            self.chosen[role] = Cell(original.cell_type, "", role=role)
        elif is_answer(original) and original.cell_type != "code":
            self.chosen[role] = max(copies, key=lambda cell: len(cell.text))
        elif is_answer(original):
            tests = self._copies.get(variable(original), []) if role != STUDENT_ID else []
            last_test = max(map(self.cells.index, tests), default=0)
            tested = [cell for cell in copies if self.cells.index(cell) < last_test]
            self.chosen[role] = (tested or copies)[0 if role == STUDENT_ID else -1]
        else:
            self.chosen[role] = copies[0]

    def _place(self, index: int, original: Any) -> None:
        """Insert a lost cell, and lift one that prepares for others above them."""
        role = grade_id(original)
        cell = self.chosen[role]
        is_lost = role in self.restored
        prepares = _prepares(original)
        if not is_lost and not prepares:
            return
        later = self._originals[index + 1 :] if prepares else []
        users = {self.chosen[grade_id(each)] for each in later if each.cell_type == "code"}
        first_user = next((at for at, each in enumerate(self.cells) if each in users), None)
        if not is_lost:
            if first_user is None or self.cells.index(cell) < first_user:
                return
            self.cells.remove(cell)
            self.moved.append(role)
        earlier = self._originals[:index]
        needed = [*filter(_prepares, earlier), *earlier[-1:]]
        above = [self.chosen[grade_id(each)] for each in needed]
        place = max(map(self.cells.index, above), default=-1) + 1
        self.cells.insert(place if first_user is None else min(place, first_user), cell)

    def _follow_answer(self, test: Any) -> None:
        """A test cell belongs below its answer, and above the next question's."""
        role = grade_id(test)
        if variable(test) not in self._answers:
            return
        answer = self.chosen[self._answers[variable(test)]]
        others = {self.chosen[each] for each in self._answers.values()}
        start = end = self.cells.index(answer) + 1
        while end < len(self.cells) and self.cells[end] not in others:
            end += 1
        in_place = [cell for cell in self.cells[start:end] if cell in self._copies[role]]
        if in_place:
            self.chosen[role] = in_place[-1]
            return
        if role not in self.restored:
            self.moved.append(role)
        self.cells.remove(self.chosen[role])
        # Below the student's own cells, in which the answer may have been finished.
        place = self.cells.index(answer) + 1
        while place < len(self.cells) and self.cells[place].role in ("", answer.role):
            place += 1
        self.cells.insert(place, self.chosen[role])


def _prepares(original: Any) -> bool:
    """Whether the cells below rely on it: the set-up, the student ID and the data."""
    if original.cell_type != "code" or is_test(original):
        return False
    return grade_id(original) == STUDENT_ID or not is_answer(original)
