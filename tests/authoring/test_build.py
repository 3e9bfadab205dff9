"""The build, on a copy of the first chapter, and on the repository itself."""

import json
import shutil
import subprocess
import sys

import nbformat
import pytest

from checker.authoring.build import build
from checker.authoring.markup import stray_markup
from checker.authoring.source import BuildError, read_cells
from checker.paths import PACKAGE, SOLUTIONS

SOURCE = "solutions/00_start_here.md"


def test_the_committed_notebooks_and_translations_are_up_to_date():
    assert build(check=True) == []


@pytest.fixture
def copy(tmp_path):
    for name in ("checker", "solutions", "chapters"):
        shutil.copytree(PACKAGE.parent / name, tmp_path / name)
    return tmp_path


def run_build(folder, *arguments):
    command = [sys.executable, "-m", "checker", "build", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_a_changed_source_is_stale_until_built_and_other_cells_keep_their_ids(copy):
    built = copy / "chapters/00_start_here.ipynb"
    before = [cell.id for cell in nbformat.read(built, 4).cells]
    edit(copy / SOURCE, "```python\nprogress()", "```python\n1 + 1\n```\n\n```python\nprogress()")
    failed = run_build(copy, "00", "--check")
    assert failed.returncode == 1 and "00_start_here.ipynb is stale" in failed.stderr
    assert run_build(copy, "00").returncode == 0
    after = [cell.id for cell in nbformat.read(built, 4).cells]
    assert len(after) == len(before) + 1 and [i for i in after if i in before] == before
    japanese = nbformat.read(copy / "chapters/ja/00_start_here.ipynb", 4)
    assert [cell.id for cell in japanese.cells] == after


def test_changed_english_outdates_its_translation_everywhere(copy):
    edit(copy / SOURCE, "A grey box", "A gray box")
    edit(copy / "checker/exercises/ch00_start_here.py", "The other row", "The wrong row")
    edit(copy / "checker/study/tutor.py", "Run this again", "Run it again")
    catalogue = copy / "checker/locale/ja/study.json"
    edit(catalogue, "ヒント {number}/{total}", "ヒント {number}")
    (catalogue.parent / "zz.json").write_text(json.dumps({"Correct": "マル"}))
    errors = run_build(copy).stderr
    for expected in (
        "no translation for <!--",
        "00_start_here.md: entry",
        'no translation for "The wrong row"',
        "'Run this again for the next hint.' is outdated",
        "has other {fields}",
        "'Correct' is translated differently",
    ):
        assert expected in errors


@pytest.mark.parametrize(
    ("markdown", "shows"),
    [
        ("を**「効果」**と", True),
        ("**効果。**次に", True),
        ("a lone $x", True),
        ("を「**効果**」と", False),
        (r"$a * b$ and `a ** b` and 2 \* 3", False),
    ],
)
def test_markup_that_would_show(markdown, shows):
    assert bool(stray_markup(markdown)) == shows


def test_a_solution_that_could_not_be_removed_stops_the_build(tmp_path):
    source = shutil.copy(SOLUTIONS / "00_start_here.md", tmp_path / "own.md")
    edit(source, "### END SOLUTION", "")
    with pytest.raises(BuildError, match="END SOLUTION"):
        read_cells(source, "en")
