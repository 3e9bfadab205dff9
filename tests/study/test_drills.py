import re
from collections import Counter

import numpy as np
import pytest

from checker import check, drill, models
from checker.content import chapter_folders
from checker.exercises.drills import topics
from checker.study.record import Attempt, save_attempt


def evaluated(working):
    arithmetic = working.translate(str.maketrans("×·−", "**-")).replace("²", "**2")
    arithmetic = re.sub(r"log (\d+)", r"log(\1)", arithmetic.replace(" log(", " * log("))
    arithmetic = re.sub(r"√(\d+)", r"√(\1)", arithmetic).replace("√", "sqrt")
    return eval(arithmetic, {"log": np.log, "sqrt": np.sqrt, "exp": np.exp})


@pytest.mark.parametrize("topic", [topic for topic in topics() if topic != "posterior"])
def test_a_drills_written_working_gives_the_accepted_answer(topic):
    workings = set()
    for seed in range(12):
        problem = drill(topic, seed)
        working = repr(problem.solution()).split(" = ")[0]
        workings.add(working)
        assert problem.check(evaluated(working)) and not problem.check(evaluated(working) + 1)
        assert "Hint 2 of" in repr(problem.hint(2))
    assert len(workings) > 9


def test_the_posterior_drill_accepts_the_sampler():
    for seed in range(5):
        problem = drill("posterior", seed)
        post = models.two_factor_from_cells(problem.data, a="A", b="B", seed=seed)
        assert problem.check(eval(repr(problem.solution()).split("`")[1], {"post": post}))


def test_every_chapter_has_a_drill():
    for folder in chapter_folders():
        assert drill(chapter=folder.name, seed=1).check(...).status == "unanswered"


def test_a_drill_follows_the_students_mistakes_until_they_are_mended(monkeypatch):
    rng = np.random.default_rng(1)
    monkeypatch.setattr(np.random, "default_rng", lambda seed: rng)

    def share_of_odds_ratios():
        drawn = Counter(drill(chapter="5").exercise.id for _ in range(40))
        return drawn["drill.odds_ratio"] / 40

    assert check("breakfast.odds_ratio", 0.25).mistake == "inverted_odds_ratio"
    assert share_of_odds_ratios() > 0.7
    assert any("An inverted odds ratio" in repr(drill(chapter="5")) for _ in range(5))
    for _ in range(5):
        save_attempt(Attempt("drill.odds_ratio", "correct"))
    assert share_of_odds_ratios() < 0.55
