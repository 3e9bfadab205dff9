"""What every chapter's lesson must offer, whichever folders are found."""

import re
from functools import cache

import pytest

from checker.answers import Choice, Integer, Number
from checker.authoring.chapters import Chapter, chapter_sources
from checker.content import chapter_folders
from checker.datasets import published_measurements, published_tables
from checker.exercises import find
from checker.i18n import LANGUAGES

OPTION = re.compile(r"^- \*\*([a-h])\.\*\* (.+)$", re.MULTILINE)
PUBLISHED = [
    name
    for module in (published_measurements, published_tables)
    for name, value in vars(module).items()
    if getattr(value, "__module__", "") == module.__name__
]


def each(sources):
    return pytest.mark.parametrize("source", sources, ids=lambda path: path.parent.name)


@cache
def cells(source, language="en"):
    return Chapter.read(source, language).cells


def exercises(source, language="en"):
    """Each exercise, with the text above its cell and the cells below."""
    found = cells(source, language)
    for i, cell in enumerate(found):
        if cell.exercise:
            question = next(c.text for c in reversed(found[:i]) if not c.is_code)
            yield find(cell.exercise), question, found[i + 1 :]


@each(chapter_sources()[1:])
def test_it_asks_for_a_flaw_and_a_prediction_and_ends_with_a_case(source):
    kinds = re.findall(r"^#### ([\w ]+):", source.read_text(encoding="utf-8"), re.MULTILINE)
    assert set(kinds) == {"Exercise", "Find the flaw", "Predict", "Case"}
    assert kinds[-1] == "Case"


@each(chapter_sources())
def test_it_uses_published_data(source):
    code = "\n".join(cell.text for cell in cells(source) if cell.is_code)
    assert any(f"datasets.{name}(" in code for name in PUBLISHED)


@each(chapter_sources())
def test_a_sliders_code_is_folded(source):
    sliders = [cell for cell in cells(source) if cell.is_code and "plots.slider(" in cell.text]
    assert all(cell.node().metadata.jupyter.source_hidden for cell in sliders)


@each(chapter_sources())
def test_the_sources_table_numbers_keep_to_one_section(source):
    sections = re.split(r"^## ", source.read_text(encoding="utf-8"), flags=re.MULTILINE)
    citing = [s.splitlines()[0] for s in sections if re.search(r"(Tables?|quation) 10[-.]\d", s)]
    assert citing in ([], ["Beside the source"])


@each(chapter_sources())
def test_no_answer_is_written_further_down(source):
    given_away = []
    for exercise, _, below in exercises(source):
        if isinstance(exercise.kind, Number) and not isinstance(exercise.kind, Integer):
            answer = f"{abs(float(exercise.targets.reference)):.{exercise.kind.decimals}f}"
            pattern = rf"(?<![\d.]){re.escape(answer)}(?!\d)"
            given_away += [exercise.id for c in below if re.search(pattern, c.text)]
    assert given_away == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_longest_option_is_seldom_the_right_one(language):
    longest_is_right = [
        max(OPTION.findall(question), key=lambda option: len(option[1]))[0]
        == exercise.targets.reference
        for source in chapter_sources()
        for exercise, question, _ in exercises(source, language)
        if isinstance(exercise.kind, Choice) and OPTION.search(question)
    ]
    assert 0.1 < sum(longest_is_right) / len(longest_is_right) < 0.35


@pytest.mark.parametrize("folder", chapter_folders(), ids=lambda path: path.name)
def test_it_imports_no_other_chapter_and_starts_without_scipy(folder):
    for path in folder.glob("*.py"):
        code = path.read_text(encoding="utf-8")
        assert not re.search(r"^\s*from \.\.|checker\.content|import.*\bcontent\b", code, re.M)
        # In the browser, SciPy is 20 MB to fetch.
        assert path.name == "independent.py" or not re.search(r"^(from|import) scipy", code, re.M)
    assert "scipy" not in next(c.text for c in cells(folder / "lesson.md") if c.is_code)
