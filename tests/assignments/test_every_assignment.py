"""What every folder of solutions/assignments/ is held to.

WORKBOOK_SEEDS=100 runs the full measure, on that many IDs. With fewer, chance is allowed for.
"""

import os
import re
from contextlib import redirect_stdout
from functools import cached_property
from io import StringIO

import numpy as np
import pytest
from scipy.stats import binom

from checker.answers import Answer, Cells, Number, judge_form
from checker.answers.problem import compute
from checker.authoring import fairness
from checker.authoring.assignments import Master, assignment_sources
from checker.authoring.master import read_parts
from checker.authoring.trial import run_whole
from checker.exercises.solutions import Solutions
from checker.grading.notebook.roles import without_secrets
from checker.i18n import LANGUAGES

IDS = [f"s{number:04}" for number in range(max(int(os.environ.get("WORKBOOK_SEEDS", 0)), 12))]
IS_FULL = len(IDS) >= 100


class Shipped(Master):
    @cached_property
    def data_sets(self):
        return [compute(self.key.data, student_id) for student_id in IDS]

    @cached_property
    def spreads(self):
        return fairness.spreads(self.key, self.data_sets)

    @cached_property
    def sources(self):
        return {language: self.source_notebook(language) for language in LANGUAGES}

    def lost(self, student_id, answers):
        marks = self.key.mark(student_id, answers)
        return [mark.question.id for mark in marks if not mark.verdict or mark.followed_through]


@pytest.fixture(scope="module", params=assignment_sources(), ids=lambda path: path.stem)
def shipped(request):
    return Shipped(request.param)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_solved_notebook_earns_everything_and_the_blank_one_nothing(shipped, language):
    parts = read_parts(shipped.path, language)

    def run(student_id, solved):
        with redirect_stdout(StringIO()) as printed:
            return run_whole(shipped.path, parts, student_id, solved), printed.getvalue()

    assert shipped.lost("A0123", run("A0123", solved=True)[0]) == []
    blank, reminder = run("...", solved=False)
    assert {mark.verdict.status for mark in shipped.key.mark("...", blank)} == {"unanswered"}
    assert reminder, "the data cell should ask for an ID"


def test_a_right_method_passes_with_any_seed_and_rounded_as_asked(shipped):
    solutions = Solutions.of_notebook(shipped.sources["en"], shipped.folder)
    refused = []
    for seed, student_id in enumerate(IDS if IS_FULL else IDS[:3], start=100):
        working, answers = solutions.on(student_id).reseeded(seed), {}
        for question in shipped.key.questions:
            answers[question.id] = answer = Answer.of(working.value(question.id))
            if isinstance(question.kind, Number | Cells):
                rounded = np.round(answer.value, question.kind.decimals).tolist()
                answers[question.id] = Answer(rounded, answer.variables, answer.levels)
        refused += [(student_id, name) for name in shipped.lost(student_id, answers)]
    assert len(refused) <= len(IDS) // 1000, refused


def test_every_right_answer_has_the_form_that_check_asks_for(shipped):
    for spread in shipped.spreads:
        form = spread.question.kind.form(spread.students[0].reference)
        for targets in spread.students if spread.can_be_typed else spread.students[:1]:
            assert judge_form(form, fairness.handed_in(targets.reference)).status == "recorded"


def test_a_wrong_method_seldom_earns_full_marks_and_is_mostly_named(shipped):
    share = fairness.WRONG_METHOD_PASSES
    allowed = share * len(IDS) if IS_FULL else binom.ppf(0.999, len(IDS), share)
    listed = {(p.cell.exercise, r.mistake) for p in shipped.parts for r in p.routes if r.title}
    faults = []
    for spread in shipped.spreads:
        for mistake in spread.question.mistakes:
            verdicts = spread.verdicts_on(mistake)
            # The author's own words go before those of a mistake that came unasked.
            is_listed = shipped.has_key_file or (spread.question.id, mistake) in listed
            is_unnamed = is_listed and verdicts[mistake.name] < len(IDS) / 2
            if verdicts["correct"] > allowed or is_unnamed:
                faults.append((spread.question.id, mistake.name, dict(verdicts)))
    assert faults == []


def test_invented_numbers_earn_little(shipped):
    # The best guess is chosen on the very IDs that it is tried on, which flatters it among few.
    allowed = fairness.INVENTED_NUMBERS_EARN + (0 if IS_FULL else 2 / len(IDS))
    share = fairness.invented_share(shipped.data_sets, shipped.spreads)
    print(f"{shipped.path.stem}: invented numbers earn {share:.1%} over {len(IDS)} IDs")
    assert share <= allowed


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_headings_state_the_keys_points(shipped, language):
    cells = shipped.sources[language].cells
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    stated = re.findall(r"^### .*[(（]([\d.]+) (?:points?|点)[)）]$", text, re.MULTILINE)
    assert list(map(float, stated)) == [question.points for question in shipped.key.questions]


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_line_of_a_solution_or_a_mistake_is_left_for_students(shipped, language):
    shown = "\n".join(without_secrets(cell.source) for cell in shipped.sources[language].cells)
    assert not re.search("MISTAKE|### ALSO", shown)
    for part in shipped.parts:
        for route in part.routes:
            assert not {route.message, route.code.text.strip()} & set(shown.split("\n")) - {""}
        if name := part.cell.exercise:
            assert not re.search(rf"^{name} = (?!\.\.\.)", shown, re.MULTILINE)
