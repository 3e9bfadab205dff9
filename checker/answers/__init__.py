"""Kinds of answer, tolerances and verdicts. Nothing here reads files or knows of notebooks."""

from checker.answers.assignment import Assignment, Mark, Question
from checker.answers.cases import on_cases
from checker.answers.cells import Cells
from checker.answers.forms import judge_form
from checker.answers.functions import Function, RandomFunction
from checker.answers.numbers import (
    Estimate,
    Integer,
    Number,
    Probability,
    Sampled,
    SampledProbability,
)
from checker.answers.problem import Exercise
from checker.answers.structures import Brackets, Choice, Groups, Subset
from checker.answers.value import Answer
from checker.answers.verdict import Mistake, Verdict

__all__ = [
    "Answer",
    "Assignment",
    "Brackets",
    "Cells",
    "Choice",
    "Estimate",
    "Exercise",
    "Function",
    "Groups",
    "Integer",
    "Mark",
    "Mistake",
    "Number",
    "Probability",
    "Question",
    "RandomFunction",
    "Sampled",
    "SampledProbability",
    "Subset",
    "Verdict",
    "judge_form",
    "on_cases",
]
