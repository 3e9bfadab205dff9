"""The edition that runs in the browser, served plainly from a subfolder, with its own Pyodide."""

import json
import os
import re
import shutil
from pathlib import Path

import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect

from checker import datasets
from checker.authoring.book.offers import Offer
from checker.authoring.site import lite, makers
from checker.authoring.site.notebooks import chapter_offer
from checker.grading.course import Course
from checker.grading.pipeline import grade
from checker.grading.setup.simulation import Simulator
from tests.books import ASSIGNMENT, DATA, DATA_FILE, build_site, only
from tests.sites import Handler, Student, serving

pytestmark = pytest.mark.slow

FIRST, TABLES = "00_start_here", "05_two_way_tables"
SUBFOLDER = "stats/2027"
RIGHT = 'check("breakfast.odds_ratio", 4)'


@pytest.fixture(scope="module")
def pyodide():
    if "WORKBOOK_PYODIDE" not in os.environ:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("WORKBOOK_PYODIDE is not set")
    return Path(os.environ["WORKBOOK_PYODIDE"])


@pytest.fixture(scope="module")
def folder(chromium, pyodide, tmp_path_factory):
    site = tmp_path_factory.mktemp("www") / SUBFOLDER
    site.parent.mkdir()
    build_site(site, only(FIRST, TABLES), "--pyodide", str(pyodide))
    return site


@pytest.fixture
def server(folder):
    with serving(folder.parents[1]) as running:
        running.site = f"{running.url}{SUBFOLDER}/"
        yield running


def fetched(server):
    return " ".join(path for path, _ in server.sent)


def test_a_link_from_the_book_opens_an_exercise_and_the_work_survives(server, page):
    page.goto(f"{server.site}{FIRST}.html")
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Try this exercise").first.click()
    student = Student(opened.value).wait()
    exercise = student.page.locator(".jp-Cell.jp-mod-active", has_text="Replace the dots")
    expect(student.page.locator(".jp-OutputArea table").first).to_be_visible()  # run for us
    expect(exercise).to_be_in_viewport()

    expect(student.run(f"from checker import *\n{RIGHT}")).to_contain_text("Correct")
    assert "numpy" in fetched(server)
    assert not re.search("scipy|networkx|fontja", fetched(server))
    student.write(student.index_of("Replace the dots"), "half_typed = 1 +")
    student.saved()
    student.page.close()

    student = Student(page).open(server.site, f"{FIRST}.ipynb")
    expect(student.cell("half_typed = 1 +")).to_be_visible()
    expect(student.cell(RIGHT)).to_contain_text("Correct")
    solved = student.run("from checker import *\nprogress().statuses['breakfast.odds_ratio']")
    expect(solved).to_contain_text("'correct'")


def test_an_assignment_that_is_handed_in_gets_its_marks(server, folder, page, tmp_path):
    course = Course.open(shutil.copytree(folder.with_name("course"), tmp_path / "course"))
    page.goto(server.site)
    with page.expect_popup() as opened:
        page.locator(".assignments a.run").click()
    student = Student(opened.value).wait()
    solved = Simulator(course, ASSIGNMENT).solved("0261010")["cells"]
    answers = [c for c in solved if c["metadata"].get("nbgrader", {}).get("solution")]
    *others, last = [each for each in answers if each["cell_type"] == "code"]
    student.fill({each["id"]: "".join(each["source"]) for each in others})
    student.saved()
    student.page.reload()
    student.wait().button("Hand in").click()
    student.button("Go back").click()  # One answer is missing.

    table = student.run(f"print(counts.tolist(), open({DATA_FILE!r}, 'rb').read())")
    expect(table).to_have_text(f"{np.asarray(datasets.cat_shelter('0261010')).tolist()} {DATA}")
    student.fill({last["id"]: "".join(last["source"])})
    saved = student.download("Hand in")
    assert saved.suggested_filename == f"{ASSIGNMENT}.ipynb"
    saved.save_as(handed := course.submitted("0261010", ASSIGNMENT) / saved.suggested_filename)
    nbformat.validate(nbformat.read(handed, 4))
    assert nbformat.read(handed, 4).metadata.kernelspec.name == "python3"
    (result,) = grade(course, ASSIGNMENT).results
    assert (result.score, list(result.reasons)) == (20, [])


def test_a_japanese_chapter_works_by_touch_on_a_tablet(server, page, japanese_csv):
    tablet = page.context.browser.new_context(
        viewport={"width": 768, "height": 1024}, has_touch=True, is_mobile=True
    )
    tablet.set_default_timeout(120_000)
    student = Student(tablet.new_page()).open(server.site, f"ja/{TABLES}.ipynb")
    slider = student.page.locator(".jp-Notebook .jp-Cell").nth(student.index_of("plots.slider("))
    slider.locator(".jp-InputPrompt, .jp-Placeholder-prompt").first.tap()
    student.button("ここまで実行").tap()
    picture = slider.locator("img.widget-image")
    before = picture.get_attribute("src")
    slider.locator(".noUi-base").first.tap(position={"x": 15, "y": 2})
    expect(picture).not_to_have_attribute("src", before)
    assert "Glyph" not in str(student.cells()) and "fontja" in fetched(server)
    assert student.page.evaluate("document.documentElement.scrollWidth") <= 768
    assert student.page.locator("#workbook-bar").bounding_box()["height"] < 60

    student.button("作業データ").tap()
    student.choose("ファイルをアップロード", japanese_csv)
    student.button("閉じる").tap()
    read = student.run(f"datasets.read_table({japanese_csv.name!r})")
    expect(read.locator("table")).to_contain_text("遅刻")

    with student.page.expect_popup() as opened:
        student.page.locator(".jp-MarkdownCell a", has_text="第1章").first.tap()
    assert opened.value.url.endswith("path=ja%2F01_two_factors.ipynb")


@pytest.fixture
def japanese_csv(tmp_path):
    path = tmp_path / "朝食.csv"
    rows = [
        "朝食,到着,人数",
        "毎日,定刻,72",
        "毎日,遅刻,18",
        "食べない,定刻,30",
        "食べない,遅刻,30",
    ]
    path.write_bytes("\r\n".join(rows).encode("cp932"))
    return path


@pytest.fixture
def no_python(page):
    """What is stored does not depend on Python, which takes long to start."""
    page.context.route("**/packages/*", lambda route: route.abort())


@pytest.fixture
def redeploy(folder):
    """Gives the first chapter another opening cell, until the test ends."""
    described = folder / "run/site.json"
    before = described.read_bytes()

    def change():
        offer = chapter_offer(only(FIRST)[0])
        offer.notebook.cells.insert(0, nbformat.v4.new_markdown_cell("A new opening."))
        now = json.loads(before)
        newer = lite.write_offers(folder / "run", [Offer(f"new/{offer.path}", offer.notebook)])
        now["notebooks"][offer.path] = newer["notebooks"][f"new/{offer.path}"]
        described.write_text(json.dumps(now), encoding="utf-8")

    yield change
    described.write_bytes(before)


def test_a_newer_chapter_is_announced_and_overwrites_nothing(server, page, no_python, redeploy):
    student = Student(page).open(server.site, f"{FIRST}.ipynb")
    expect(page.get_by_text("Python could not start")).to_be_visible()
    student.write(student.index_of("Replace the dots"), "mine = 1")
    student.add("my_own_cell = 2")
    student.saved()
    redeploy()
    page.reload()
    expect(student.cell("mine = 1")).to_be_visible()
    expect(page.get_by_text("A new opening.")).to_have_count(0)
    student.button("Move to the new version").click()
    expect(page.locator("p", has_text="A new opening.")).to_be_visible()
    assert student.wait().index_of("my_own_cell") == student.index_of("mine = 1") + 1
    expect(page.get_by_text("There is a newer version")).to_have_count(0)
    student.button("Your work").click()
    page.get_by_role("link", name=f"{FIRST} (").click()
    page.wait_for_url("**/*%28*")
    expect(student.cell("mine = 1")).to_be_visible()
    expect(page.get_by_text("A new opening.")).to_have_count(0)


def test_all_is_saved_to_a_file_and_brought_back_over_nothing(
    server, page, no_python, japanese_csv, tmp_path
):
    student = Student(page).open(server.site, f"{FIRST}.ipynb")
    answer = student.index_of("Replace the dots")
    student.write(answer, "first = 1")
    student.button("Your work").click()
    student.choose("Upload a file", japanese_csv)
    expect(page.locator("dialog li")).to_have_count(2)
    student.download("Save everything").save_as(saved := tmp_path / "saved.json")

    other = page.context.browser.new_context().new_page()  # as after clearing the browser
    other.context.set_default_timeout(120_000)
    other.context.route("**/packages/*", lambda route: route.abort())
    student = Student(other).open(server.site, f"{FIRST}.ipynb")
    student.button("Your work").click()
    student.choose("Bring back", japanese_csv)
    expect(other.get_by_text("Nothing has changed")).to_be_visible()
    student.button("Close").click()
    student.choose("Bring back", saved)
    expect(student.cell("first = 1")).to_be_visible()

    student.wait().write(answer, "later = 2")
    student.button("Your work").click()
    student.choose("Bring back", saved)
    expect(other.locator("dialog li")).to_have_count(3)  # The older one is kept beside the later.
    expect(student.cell("later = 2")).to_be_visible()
    assert student.download("Download").path().read_bytes() == japanese_csv.read_bytes()


def test_two_tabs_on_one_notebook_do_not_write_over_each_other(server, page, no_python):
    first = Student(page).open(server.site, f"{FIRST}.ipynb")
    second = Student(page.context.new_page()).open(server.site, f"{FIRST}.ipynb")
    second.write(second.index_of("Replace the dots"), "second = 2")
    first.button("Load it again").click()
    expect(first.cell("second = 2")).to_be_visible()


def test_a_colab_copy_learns_the_address_of_the_site(server, page):
    page.goto(f"{server.site}ja/{TABLES}.html")
    with page.expect_download() as saved:
        page.get_by_role("link", name="Colab 用のコピー").click()
    assert f'site = "{server.site}"' in nbformat.read(saved.value.path(), 4).cells[0].source


class OpenToAll(Handler):
    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()


def test_pyodide_can_come_unchanged_from_another_host(pyodide, page, tmp_path, monkeypatch):
    with serving(pyodide, OpenToAll) as theirs, serving(tmp_path) as ours:
        monkeypatch.setattr(makers, "makers_address", lambda: theirs.url)
        lite.write_lite(tmp_path, [chapter_offer(only()[0])], None)
        student = Student(page).open(ours.url, f"{FIRST}.ipynb")
        output = student.run(f"from checker import *\nimport scipy.special\n{RIGHT}")
        expect(output).to_contain_text("Correct")
        assert "scipy" in fetched(theirs)


def test_a_slip_is_found_and_the_lesson_stands(server, page, tmp_path):
    student = Student(page).open(server.site, f"{FIRST}.ipynb")
    at = student.index_of('check("start.share_late"')
    cell = student.write(at, 'late = table[0, 1] / table[1].sum()\ncheck("start.share_late", late)')
    student.run_cell(at)
    expect(cell.locator(".workbook-notice")).to_contain_text("table is made by a cell above")

    cell.locator(".cm-content").click()
    student.button("Run to here").click()
    expect(cell.locator(".workbook-verdict")).to_contain_text("Another level or cell")
    cell.locator("summary", has_text="Hint 1").click()
    expect(cell.locator("summary", has_text="Hint 2")).to_be_visible()
    page.screenshot(path=tmp_path / "slip.png")

    student.write(at, 'table = table[1]\ncheck("start.share_late", table[1] / table.sum())')
    student.run_cell(at)
    expect(cell.locator(".workbook-verdict")).to_contain_text("Correct")
    student.run_cell(student.index_of("models.loglinear(table"))
    expect(student.cell("models.loglinear(table")).to_contain_text("df = 1")
    expect(student.run("x = ２．７４")).to_contain_text("x = 2.74")
    expect(student.run("progress()").locator("a").first).to_have_text("What does it show?")
