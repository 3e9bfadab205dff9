"""Graded feedback names slips that the key does not list, and no mark moves."""

import numpy as np
import pytest

from checker import datasets
from checker.authoring.assignments import assignment_sources, source_notebook
from checker.exercises.keys import load_key
from checker.grading.marking.explanations import Explainer

ID = "0261010"


@pytest.fixture(scope="module")
def marked():
    path = next(each for each in assignment_sources() if each.stem == "loglinear")
    key = load_key(path.with_suffix(".py"))
    explainer = Explainer(source_notebook(path, "en"), path.parent)

    def mark(**answers):
        plain = key.mark(ID, answers)
        explained = explainer.explained(plain, ID, answers)
        assert [m.points for m in explained] == [m.points for m in plain]
        assert [m.verdict.status for m in explained] == [m.verdict.status for m in plain]
        (name,) = answers
        before, after = (next(m for m in ms if m.question.id == name) for ms in (plain, explained))
        assert before.verdict.mistake is None
        return after.verdict

    return mark


def test_slips_are_found_from_the_value_alone(marked):
    n = datasets.cat_shelter(ID).values
    t, logs = n.sum(axis=2), np.log(n.sum(axis=2))
    assert marked(pooled_or=t[0, 0] * t[1, 1] / t[0, 1] * t[1, 0]).mistake == "brackets"
    other_row = logs[0, 0] - logs[1].mean() - logs[:, 0].mean() + logs.mean()
    verdict = marked(lambda_ab=round(other_row, 5))
    assert verdict.mistake == "wrong_index" and "may not be the one" in verdict.message
    assert verdict == marked(lambda_ab=round(other_row, 5))


def test_an_invented_number_gets_a_fact_and_no_slip(marked):
    verdict = marked(pooled_or=987.654321)
    assert verdict.mistake is None and "too large" in verdict.message
