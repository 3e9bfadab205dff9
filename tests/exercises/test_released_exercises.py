"""A student's copy of a released chapter must go on getting the same verdicts."""

import json
from pathlib import Path

from checker.exercises import find

# The right answers of release 0.1.0; null where the answer is a function.
ANSWERS = json.loads(Path(__file__).with_name("released_answers.json").read_bytes())


def test_every_released_exercise_is_known_and_takes_its_released_answer():
    exercises = {name: find(name) for name in ANSWERS}
    assert len(exercises) == 119
    refused = [
        n for n, right in ANSWERS.items() if right is not None and not exercises[n].judge(right)
    ]
    assert refused == []
