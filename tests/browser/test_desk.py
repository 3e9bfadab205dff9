"""A lecturer's week, with its clicks and keys counted. `pytest -m slow -s` prints the counts."""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from zipfile import ZipFile

import jupyter_server_mathjax
import pytest
from nbgrader.api import Gradebook
from openpyxl import load_workbook
from playwright.sync_api import expect

from checker.grading.pipeline import grade
from tests.desks import ESSAY, FINE, HOSTILE, NAME, course_and_download, folder, grades

pytestmark = pytest.mark.slow

INSTALLED = "MathJax.js?config=TeX-AMS-MML_HTMLorMML-full"
COUNTING = """
addEventListener("pointerdown", () => count("clicks"), true);
addEventListener("drop", () => count("drops"), true);
addEventListener("keydown", (e) => ["Control", "Shift"].includes(e.key) || count("keys"), true);
count("page loads");
"""


@pytest.fixture
def effort(page):
    counts = Counter()
    page.expose_function("count", lambda kind: counts.update([kind]))
    page.add_init_script(COUNTING)
    return counts


@pytest.fixture
def desks():
    started = []

    def start(course):
        command = [sys.executable, "-m", "checker", "desk", course.root, "--no-browser"]
        started.append(server := subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return server, next(line.strip() for line in server.stdout if line.startswith("http"))

    yield start
    for server in started:
        server.terminate()
        server.communicate()


def drop(page, target, *paths):
    box, session = target.bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        event = {"type": kind, "x": box["x"] + 20, "y": box["y"] + 20, "data": data}
        session.send("Input.dispatchDragEvent", event)


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def test_a_week_from_the_download_to_the_registrar(page, effort, desks, tmp_path):
    course, download, worksheet = course_and_download(tmp_path)
    ZipFile(download).extractall(tmp_path / "提出物")  # as Safari does
    page.goto(desks(course)[1])
    effort.clear()

    def click(name):
        page.get_by_role("main").get_by_text(name).first.click()

    drop(page, page.locator(".drop"), tmp_path / "提出物", worksheet)
    expect(page.locator("#job")).to_be_visible()
    expect(page.locator(".said")).to_contain_text("Submissions: 7")
    click("Review 4")
    for student, actions in (
        ("Ash", ["Accept as it stands"]),
        ("Aspen", ["It is theirs"]),
        ("Beech", ["Grade this one"]),
        ("Birch", ["Blanks: 0", "Save the marks"]),
    ):
        expect(page.locator(".submission h2")).to_contain_text(student)
        for action in actions:
            click(action)
    expect(page.locator(".onward")).to_have_text("Mark 6 →")
    expect(page.locator("#job")).to_be_hidden()
    click("Mark 6")

    expect(page.locator(".essay")).to_contain_text("<script>window.ran = 1</script>")
    expect(page.locator("[data-result]").first).not_to_have_text("…")
    assert page.evaluate("window.ran") is None
    before = effort.copy()
    press(page, "1 3 Enter a Enter 2 Enter a Enter 0 Enter a Enter")  # with no pause at all
    expect(page.locator("#count")).to_have_text("7 / 7")
    expect(page.locator(".onward")).to_have_text("Return the marks →")
    marking = effort - before
    press(page, "Enter")

    saved = {}
    for file in ("moodle.csv", "moodle-feedback.zip"):
        with page.expect_download() as downloaded:
            page.get_by_role("link", name=file).click()
        saved[file] = downloaded.value.path()
    click("The students have their marks")
    expect(page.locator(".badge")).to_have_text("✓ Returned")
    print(f"\nThe desk, the whole week: {dict(effort)}; its 6 written answers: {dict(marking)}")
    assert marking == {"keys": 13} and effort["clicks"] <= 10

    marks = [row[f"points_{ESSAY}"] for row in grades(course).values()]
    assert marks == ["2", "3", "1", "3", "0", "0", "3", ""]
    assert saved["moodle.csv"].read_bytes() == (course.reports(NAME) / "moodle.csv").read_bytes()
    with ZipFile(saved["moodle-feedback.zip"]) as pages:
        texts = [pages.read(name).decode() for name in pages.namelist()]
    assert len(texts) == 7 and not any("provisional" in text for text in texts)
    page.get_by_role("link", name="The term").click()
    with page.expect_download() as downloaded:
        click("The registrar's sheet")
    first = list(load_workbook(downloaded.value.path().open("rb")).active.values)[1]
    share = 100 * float(grades(course)[HOSTILE]["score"]) / 23
    assert (first[0], first[2]) == (HOSTILE, pytest.approx(share, abs=0.05))


@pytest.fixture
def graded(chromium, tmp_path):
    course, download, worksheet = course_and_download(tmp_path)
    grade(course, NAME, download, worksheet=worksheet)
    return course


def test_two_tabs_and_a_killed_server_lose_no_mark(graded, page, desks):
    server, address = desks(graded)
    place = f"a/{NAME}/mark/{ESSAY}#{folder(FINE)}"
    page.goto(address)
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(address.partition("?")[0] + place)
        expect(tab.locator(".named").first).to_contain_text(FINE)
    other.get_by_label("Hide names").check()
    assert FINE not in other.locator("main").inner_text()
    press(other, "1 2")
    expect(other.locator("#points")).to_have_value("2")

    press(page, "3 Enter a")
    expect(page.get_by_role("alert")).to_contain_text("changed elsewhere")
    expect(page.locator("#points")).to_have_value("2")
    press(page, "Escape c")
    page.keyboard.type("1 more thing")
    expect(page.locator("#saved")).to_contain_text("Saved")
    server.kill()
    server.wait()
    press(page, "Escape 3")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")

    address = desks(graded)[1]
    page.goto(address)
    page.goto(address.partition("?")[0] + place)
    expect(page.locator("#count")).to_have_text("1 / 5")
    expect(page.locator("#points")).to_have_value("2")
    expect(page.locator("#remark")).to_have_value("1 more thing")

    page.get_by_text("Change the rubric").click()
    page.locator("#rubric [name=points]").first.fill("0.5")
    page.get_by_text("Save the rubric").click()
    expect(page.locator("#points")).to_have_value("1.5")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#points")).to_have_value("2")


def test_the_formgrader_at_its_quickest_and_the_report_in_jupyterlab(
    graded, page, effort, serve, outside_requests
):
    # The formgrader's shortcuts need the MathJax that it fetches, so it gets an installed one.
    mathjax = Path(jupyter_server_mathjax.__file__).with_name("static")

    def installed(route):
        path = mathjax / route.request.url.partition("?")[0].split("/", 7)[-1]
        if path.name == "latest.js":
            script = route.request.url.partition("latest.js")[0] + INSTALLED
            body = f"document.write('<script src=\"{script}\"></script>')"
            route.fulfill(body=body, content_type="text/javascript")
        else:
            route.fulfill(path=path) if path.is_file() else route.fulfill(status=404)

    page.route("**/ajax/libs/mathjax/**", installed)
    options = ["--allow-root", "--LabApp.extension_manager=readonly"]
    address, token = serve("jupyterlab", *options, cwd=graded.root)
    database = f"sqlite:///{graded.root / 'gradebook.db'}"
    with Gradebook(database) as book:
        first = min(each.id for each in book.notebook_submissions(NAME, NAME))
    page.goto(f"{address}lab?token={token}")
    expect(page.locator(".jp-Launcher")).to_be_visible()
    page.goto(f"{address}formgrader/submissions/{first}/")
    box = page.locator(f"input#{ESSAY}")
    ready = "window.MathJax?.loaded && window.formgrader?.grades?.loaded"
    page.wait_for_function(ready)
    screens = box.bounding_box()["y"] / page.viewport_size["height"]
    effort.clear()
    box.click()
    for mark in "231303":
        expect(box).to_be_focused()
        shown = page.evaluate("submission_id")
        press(page, f"{mark} Control+.")
        expect(page).not_to_have_url(re.compile(shown))
        page.wait_for_function(ready)
    print(f"\nThe formgrader, 6 written answers: {dict(effort)}, {screens:.0f} screens down")
    with Gradebook(database) as book:
        work = book.notebook_submissions(NAME, NAME)
        marks = [g.manual_score for each in work for g in each.grades if g.manual_score is not None]
    assert sorted(marks) == [0, 1, 2, 3, 3, 3] and effort["page loads"] == 6
    outside_requests[:] = [url for url in outside_requests if "/libs/mathjax/" not in url]

    page.goto(f"{address}lab/tree/reports/{NAME}/report.html")
    report = page.frame_locator(".jp-HTMLViewer iframe")
    student = report.locator("details.student", has_text=FINE)
    student.locator("summary").click()
    expect(student.get_by_text(ESSAY)).to_be_visible()
    expect(report.get_by_role("link")).to_have_count(0)  # Its server would refuse them.
