"""The plans in docs/plans.md agree with their settings and with the book."""

import re
import tomllib

import pytest

from checker.content import assignment_folders, chapter_folders
from checker.grading.reports.term_plan import make_plan
from checker.paths import PACKAGE

PAGE = (PACKAGE.parent / "docs" / "plans.md").read_text(encoding="utf-8")
SECTIONS = {text.split("\n")[0]: text for text in PAGE.split("\n## ")}
SHIPPED = {folder.name for folder in assignment_folders()}
LAST_CHAPTER_NEEDED = {"two_factor": "4", "loglinear": "9", "capstone": "10"}


def weeks(title):
    """Each week's chapters and assignments."""
    rows = re.findall(r"^\| \d+ \|(.*?)\|(.*)$", SECTIONS[title], re.MULTILINE)
    return [
        (re.findall(r"\b\d+[bc]?\b", read), re.findall(r"`(\w+)`", set_)) for read, set_ in rows
    ]


@pytest.mark.parametrize(("title", "length"), [("Fifteen weeks", 15), ("Eight weeks", 8)])
def test_the_settings_count_exactly_what_the_plan_sets(title, length):
    settings = re.search(r"```toml\n(.*?)```", SECTIONS[title], re.DOTALL)[1]
    plan = make_plan(tomllib.loads(settings), "en")
    counted = {name for name in SHIPPED if plan.group_of(name).weight}
    assert sorted(counted) == sorted(name for _, names in weeks(title) for name in names)
    assert sum(group.weight for group in plan.groups) == 100
    assert len(weeks(title)) == length


@pytest.mark.parametrize("title", ["Fifteen weeks", "Eight weeks"])
def test_nothing_is_set_before_its_chapter(title):
    taught = []
    for chapters, names in weeks(title):
        taught += chapters
        for name in names:
            assert LAST_CHAPTER_NEEDED.get(name, name.removeprefix("hw").lstrip("0")) in taught


def test_every_chapter_but_the_first_has_homework_in_the_long_plan():
    wanted = {"hw" + folder.name.split("_")[0] for folder in chapter_folders()[1:]}
    assert wanted <= {name for _, names in weeks("Fifteen weeks") for name in names}
