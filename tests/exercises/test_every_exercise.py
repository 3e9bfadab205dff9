"""What must hold for each exercise.

A chapter's `independent.py` solves it without the helper. Its `ROUTES` maps each id to a
function that returns the answer; for a sampled exercise the function takes a seed.
"""

import math
import os

import pytest

from checker import content
from checker.answers import Cells, Choice, Function, Number, RandomFunction, Sampled
from checker.exercises import by_chapter
from checker.i18n import using_language
from checker.paths import SOLUTIONS

CHAPTER_OF = {each: name for name, exercises in by_chapter().items() for each in exercises}
SEEDS = int(os.environ.get("WORKBOOK_SEEDS", "5"))


def each(condition=lambda exercise: True):
    chosen = list(filter(condition, CHAPTER_OF))
    return pytest.mark.parametrize(
        "exercise", chosen, ids=[f"{CHAPTER_OF[e]}:{e.id}" for e in chosen]
    )


def independent_route(exercise):
    return content.module(SOLUTIONS / CHAPTER_OF[exercise] / "independent.py").ROUTES[exercise.id]


def is_sampled(exercise):
    return isinstance(exercise.kind, Sampled)


def handed_in(exercise, rule):
    return rule if isinstance(exercise.kind, Function) else exercise.targets.of(rule)


def test_ids_are_unique():
    assert len({exercise.id for exercise in CHAPTER_OF}) == len(CHAPTER_OF)


@each()
def test_a_blank_is_unanswered_and_nonsense_is_invalid(exercise):
    assert exercise.judge(...).status == "unanswered"
    for nonsense in (math.nan, "no idea", [0.1, 0.2, "?"]):
        assert exercise.judge(nonsense).status == "invalid"


@each()
def test_there_is_help(exercise):
    assert len(exercise.hints) >= 2
    assert exercise.explanation


@each(lambda exercise: not is_sampled(exercise))
def test_an_independent_route_is_correct(exercise):
    verdict = exercise.judge(independent_route(exercise)())
    assert verdict.status == "correct", verdict


@each(is_sampled)
def test_a_right_method_passes_with_any_seed(exercise):
    route = independent_route(exercise)
    rounded = (round(float(route(seed)), exercise.kind.decimals) for seed in range(SEEDS))
    assert sum(not exercise.judge(answer) for answer in rounded) <= SEEDS // 1000


@each(lambda e: isinstance(e.kind, Number | Cells) and not is_sampled(e))
def test_the_rounded_answer_is_correct_and_a_near_miss_is_not(exercise):
    reference, decimals = exercise.targets.reference, exercise.kind.decimals
    rounded = (
        reference.round(decimals) if hasattr(reference, "round") else round(reference, decimals)
    )
    assert exercise.judge(rounded)
    assert not exercise.judge(reference + 3 * 10.0**-decimals)


@each(lambda exercise: exercise.mistakes)
def test_every_listed_mistake_is_incorrect_and_named_in_both_languages(exercise):
    for mistake, rule in exercise.mistakes.items():
        verdict = exercise.judge(handed_in(exercise, rule))
        assert (verdict.status, verdict.mistake) == ("incorrect", mistake.name)
        with using_language("ja"):
            assert exercise.judge(handed_in(exercise, rule)).message != verdict.message


@each(lambda exercise: is_sampled(exercise) and exercise.mistakes)
def test_a_sampled_mistake_cannot_pass_by_luck(exercise):
    kind, reference = exercise.kind, exercise.targets.reference
    for mistake, rule in exercise.mistakes.items():
        wrong = exercise.targets.of(rule)
        gap = abs(float(wrong) - float(reference))
        assert gap > kind.tolerance(reference) + kind.tolerance(wrong) / 2, mistake.name


@each(lambda exercise: isinstance(exercise.kind, Choice))
def test_every_wrong_option_has_a_reason(exercise):
    for option in set(exercise.kind.options) - {exercise.targets.reference}:
        assert exercise.judge(option).mistake


@each(lambda exercise: isinstance(exercise.kind, RandomFunction))
def test_a_right_sampler_passes_however_it_uses_the_generator(exercise):
    right = independent_route(exercise)()

    def skipping(count):
        def sampler(*arguments):
            arguments[-1].random(count)
            return right(*arguments)

        return sampler

    assert sum(not exercise.judge(skipping(count + 1)) for count in range(SEEDS)) <= SEEDS // 1000
