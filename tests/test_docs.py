"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt

from checker.cli import main
from checker.exercises import mistakes
from checker.grading.course import Course
from checker.grading.pipeline import grade
from checker.grading.setup.simulation import Simulator
from checker.paths import PACKAGE

ROOT = PACKAGE.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
LINK = re.compile(r"\]\((?!https?:|#)([\w./-]+)[^)]*\)")


def fences(page, info):
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    return [token for token in tokens if token.type == "fence" and re.fullmatch(info, token.info)]


def save_files(page, folder):
    """A block with a title is a file of that name."""
    for block in fences(page, r'\w+ title=".+"'):
        (folder / block.info.split('"')[1]).write_text(block.content, encoding="utf-8")


@pytest.mark.parametrize("page", [p for p in PAGES if fences(p, "python")], ids=lambda p: p.name)
def test_the_examples_run(page, tmp_path):
    save_files(page, tmp_path)
    script = "\n".join(block.content for block in fences(page, "python"))
    result = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", script], cwd=tmp_path, capture_output=True, check=False
    )
    assert result.returncode == 0, result.stderr.decode()


def test_the_links_exist():
    links = [(page, to) for page in PAGES for to in LINK.findall(page.read_text(encoding="utf-8"))]
    assert [(page.name, to) for page, to in links if not (page.parent / to).exists()] == []


def test_the_instructors_own_assignment_is_released_and_graded(tmp_path, monkeypatch):
    page = ROOT / "docs" / "writing-exercises.md"
    save_files(page, tmp_path)
    monkeypatch.chdir(tmp_path)
    for command in fences(page, "sh")[0].content.splitlines():
        assert main(shlex.split(command)[1:]) == 0
    course = Course.open(tmp_path / "course")
    released = course.release("seeds").read_text(encoding="utf-8")
    assert "table[0, 0]" not in released and "model answer" not in released
    students = Simulator(course, "seeds")
    students.hand_in("a", students.solved("a"))
    students.hand_in("b", students.solved("b", {"ratio": mistakes.INVERTED_ODDS_RATIO}))
    students.hand_in("c", students.blank())
    scores = {result.student_id: result.score for result in grade(course, "seeds").results}
    assert scores == {"a": 3, "b": 2, "c": 0}
