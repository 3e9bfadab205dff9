"""The build, on a copy of the first chapter, and on the repository itself."""

import shutil
import subprocess
import sys

import nbformat
import pytest
from babel.messages import Catalog

from checker.authoring.build import build
from checker.authoring.catalogues import Catalogues
from checker.authoring.markup import stray_markup
from checker.authoring.source import BuildError, read_cells
from checker.authoring.translation import TO_DO
from checker.i18n import LOCALE
from checker.paths import PACKAGE, SOLUTIONS

SOURCE = "solutions/00_start_here/lesson.md"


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


def test_changed_english_keeps_its_translation_and_marks_it_for_mending(copy):
    folder = copy / "solutions/00_start_here"
    edit(copy / SOURCE, "A grey box", "A gray box")
    edit(folder / "exercises.py", "Only the second row matters.", "Only the last row matters.")
    errors = run_build(copy, "00").stderr
    assert "translate the entry" in errors and "has changed: mend its translation" in errors
    assert f"{TO_DO}\n## セルを実行する" in (folder / "ja/lesson.md").read_text(encoding="utf-8")
    edit(folder / "ja/lesson.md", TO_DO + "\n", "")
    edit(folder / "ja/exercises.po", "#, fuzzy\n", "")
    assert run_build(copy, "00").returncode == 0
    assert "A gray box" in (copy / "chapters/00_start_here.ipynb").read_text(encoding="utf-8")


def test_a_catalogue_must_agree_with_the_others_and_keep_its_fields(tmp_path):
    present, catalogue = Catalogues("ja"), Catalog()
    catalogue.add("{count} zebras", "シマウマ")
    catalogue.add("Correct", "マル")
    catalogue.add("Correct", "直す", context="verb")
    catalogue.add("Something new")
    fields, differs, missing = present.faults(LOCALE / "ja/new.po", catalogue)
    assert "other {fields}" in fields and "differently" in differs and "no translation" in missing


def test_a_new_chapter_is_one_folder(copy):
    folder = shutil.copytree(copy / "solutions/00_start_here", copy / "solutions/00b_again")
    for name in ("lesson.md", "exercises.py"):
        edit(folder / name, '"start.share_late"', '"again.share_late"')
        edit(folder / name, '"start.conclusion"', '"again.conclusion"')
    (folder / "data.py").write_text("__all__ = ['three']\nthree = lambda: 3\n")
    assert run_build(copy, "00b").returncode == 0
    assert (copy / "chapters/ja/00b_again.ipynb").is_file()
    script = (
        "from checker import *; assert datasets.three() == 3 and check('again.conclusion', 'b')"
    )
    subprocess.run([sys.executable, "-c", script], cwd=copy, check=True)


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
    source = shutil.copy(SOLUTIONS / "00_start_here/lesson.md", tmp_path / "own.md")
    edit(source, "### END SOLUTION", "")
    with pytest.raises(BuildError, match="END SOLUTION"):
        read_cells(source, "en")
