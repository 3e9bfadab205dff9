"""Keeping what an answer does to the lesson's variables away from the lesson.

Students adapt the worked example and keep its names. Their own cells then go on seeing their
values, as in any Python, while the lesson's cells and sliders go on seeing the lesson's.
"""

import builtins
import copy
from types import ModuleType
from typing import Any

from numpy.random import Generator

from checker.study.session import exercise_in, lesson_key
from checker.syntax import changed_in_place, names_read, names_set, parse_cell

_UNSET = object()


class AnswersApart:
    """Between cells, `namespace` holds the lesson's values."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.lesson: dict[str, Any] = {}  # what the lesson's own cells have set
        self._own: dict[str, Any] = {}  # the student's values under those names
        self._parked: dict[str, Any] = {}  # the lesson's, while a student's cell runs
        self._lent: dict[str, Any] = {}  # copies, which an answer has only to read
        self._is_answer = False

    def before(self, cell: str) -> None:
        self._settle()  # A front end need not report the end of a cell that awaits.
        if lesson_key(cell):
            return
        self._is_answer = exercise_in(cell) is not None
        watched = set(self._own)
        if self._is_answer:
            tree = parse_cell(cell)
            watched |= self.lesson.keys() | (names_set(tree) & vars(builtins).keys())
            # A lesson's function may draw from a generator that the answer never names.
            drawn = {name for name, value in self.lesson.items() if isinstance(value, Generator)}
            read = (names_read(tree) | drawn) & self.lesson.keys() & self.namespace.keys()
            read -= self._own.keys()
            copies = {name: _copy(self.namespace[name]) for name in read}
            (self._own if any(changed_in_place(tree)) else self._lent).update(copies)
        self._parked = {name: self.namespace.get(name, _UNSET) for name in watched}
        self._put(self._own | self._lent)

    def after(self, cell: str) -> list[str]:
        """Gives the names that a lesson cell has read, but a cell of the student's had replaced."""
        self._settle()
        if not lesson_key(cell):
            return []
        tree = parse_cell(cell)
        read = (names_read(tree) - names_set(tree)) & self.lesson.keys() & self.namespace.keys()
        replaced = sorted(name for name in read if self.namespace[name] is not self.lesson[name])
        for name in (names_set(tree) & self.namespace.keys()).union(replaced):
            self.lesson[name] = self.namespace[name]
            self._own.pop(name, None)
        return replaced

    def is_lessons(self, name: str) -> bool:
        """Whether the name holds the lesson's value in the cell that is running."""
        value = self.namespace.get(name, _UNSET)
        return name in self.lesson and any(
            value is each for each in (self.lesson[name], self._lent.get(name))
        )

    def _settle(self) -> None:
        parked, lent, self._parked, self._lent = self._parked, self._lent, {}, {}
        for name, lessons in parked.items():
            now = self.namespace.get(name, _UNSET)
            if self._is_answer and now is not lessons and now is not lent.get(name, lessons):
                self._own[name] = now
            elif not self._is_answer and now is not self._own[name]:
                # It may be a lesson cell that the student has edited, to see what changes below.
                del self._own[name]
                continue
            self._put({name: lessons})

    def _put(self, values: dict[str, Any]) -> None:
        for name, value in values.items():
            if value is _UNSET:
                self.namespace.pop(name, None)
            else:
                self.namespace[name] = value


def _copy(value: Any) -> Any:
    if isinstance(value, ModuleType) or type(value).__module__.startswith(("matplotlib", "ipy")):
        return value
    try:
        return copy.deepcopy(value)
    except (TypeError, copy.Error):  # such as an open file
        return value
