"""The exercises, by id. Each chapter's `exercises.py` lists its own in `EXERCISES`.

One that its lesson no longer asks moves to `RETIRED`, since students' own copies still ask it.
"""

from difflib import get_close_matches
from functools import cache

from checker import content
from checker.answers import Exercise
from checker.i18n import tr

_registered: dict[str, Exercise] = {}


@cache
def by_chapter() -> dict[str, list[Exercise]]:
    """The workbook's own exercises, under their notebook's name, such as "00_start_here"."""
    folders = content.chapter_folders()
    return {each.name: content.module(each / "exercises.py").EXERCISES for each in folders}


@cache
def _built_in() -> dict[str, Exercise]:
    modules = (content.module(folder / "exercises.py") for folder in content.chapter_folders())
    lists = (module.EXERCISES + getattr(module, "RETIRED", []) for module in modules)
    return {each.id: each for exercises in lists for each in exercises}


def register(*exercises: Exercise) -> None:
    """Make a course's own exercises known to `check`, `hint`, `solution` and `progress`."""
    for exercise in exercises:
        if exercise.id in _built_in():
            raise ValueError(tr("The workbook already has an exercise {id!r}.", id=exercise.id))
        _registered[exercise.id] = exercise


def registered() -> list[Exercise]:
    return list(_registered.values())


def find(exercise_id: str) -> Exercise:
    known = _built_in() | _registered
    if not isinstance(exercise_id, str):
        raise ValueError(tr("The exercise's id comes first, as text in quotes."))
    if exercise_id in known:
        return known[exercise_id]
    message = tr("There is no exercise {id!r}.", id=exercise_id)
    if near := get_close_matches(exercise_id, known, n=1):
        message += " " + tr("Did you mean {id!r}?", id=near[0])
    raise ValueError(message)
