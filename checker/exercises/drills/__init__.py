"""Fresh problems on made-up data, as many as a student wants.

A chapter's `exercises.py` lists its topics in `DRILLS`: functions from a generator to a `Drawn`,
its own or those of `counts` and `measurements`. A topic goes by its function's name.
"""

from dataclasses import replace
from functools import cache

from checker import content
from checker.exercises.drills.problem import Drawn, Rng, Topic
from checker.i18n import tr

__all__ = ["Drawn", "Rng", "draw_problem", "topics", "topics_of"]


@cache
def _by_chapter() -> dict[str, dict[str, Topic]]:
    """A chapter that lists no topics goes over those of the chapters before it."""
    found = {}
    so_far: dict[str, Topic] = {}
    for folder in content.chapter_folders():
        listed = getattr(content.module(folder / "exercises.py"), "DRILLS", [])
        own = {topic.__name__.strip("_"): topic for topic in listed}
        so_far |= own
        found[folder.name] = own or dict(so_far)
    return found


def topics() -> dict[str, Topic]:
    return {name: topic for own in _by_chapter().values() for name, topic in own.items()}


def topics_of(chapter: str) -> dict[str, Topic]:
    """`chapter` is a notebook's name, or its number."""
    for name, own in _by_chapter().items():
        if name == chapter or name.split("_")[0].lstrip("0") == str(chapter).lstrip("0"):
            return own
    raise ValueError(tr("The chapters are {chapters}.", chapters=", ".join(_by_chapter())))


def draw_problem(topic: str, rng: Rng) -> Drawn:
    """A problem on which every known mistake shows as itself."""
    for _ in range(1_000):
        drawn = replace(topics()[topic](rng), topic=topic)
        exercise = drawn.exercise
        wrong = {m.name: exercise.targets.of(rule) for m, rule in exercise.mistakes.items()}
        guessable = any(exercise.judge(guess) for guess in (0, 0.5, 1))
        if not guessable and all(exercise.judge(wrong[name]).mistake == name for name in wrong):
            return drawn
    raise ValueError(f"Two of the mistakes of the topic {topic!r} always give the same value.")
