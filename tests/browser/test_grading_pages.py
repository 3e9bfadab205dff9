"""What an instructor and a student see after grading, when a notebook is full of script."""

import re

import pytest
from nbformat import v4
from nbgrader.api import Gradebook
from playwright.sync_api import expect

from checker.authoring.assignments import package
from checker.grading.batch import Options
from checker.grading.pipeline import grade
from checker.grading.setup.creation import init_course
from checker.grading.setup.simulation import Simulator, cell
from checker.paths import ASSIGNMENTS

NAME, STUDENT = "loglinear", "simulated-0001"
SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
OUTPUTS = f"""\
from IPython.display import HTML, SVG, Javascript, Markdown
print({SCRIPT!r})
display(HTML({SCRIPT!r}), Markdown({SCRIPT!r}), Javascript("window.ran = 1"))
display(SVG('<svg xmlns="http://www.w3.org/2000/svg" onload="window.ran = 1"/>'))
raise ValueError({SCRIPT!r})"""
# nbgrader's own marking page asks for this. It is blocked here, and marking works without it.
NBGRADERS_MATHJAX = "/ajax/libs/mathjax/"


@pytest.fixture
def course(chromium, tmp_path):
    made = init_course(tmp_path / "統計 2027", "en", [ASSIGNMENTS / NAME / f"{NAME}.md"], package)
    students = Simulator(made, NAME)
    notebook = students.solved(STUDENT)
    cell(notebook, "interpretation")["source"] = f"My reading. {SCRIPT}"
    cell(notebook, "answer_df")["source"] = f"df = {SCRIPT!r}"
    notebook["cells"] += [v4.new_markdown_cell(SCRIPT), v4.new_code_cell(OUTPUTS)]
    students.hand_in(STUDENT, notebook)
    students.hand_in("simulated-0002", students.solved(SCRIPT))
    grade(made, NAME, options=Options(confined=False))  # The notebooks are this test's own.
    return made


def assert_no_script_ran(page):
    page.wait_for_load_state()
    assert page.evaluate("window.ran") is None
    assert page.locator("[onerror], svg[onload]").count() == 0


def test_the_class_report_and_a_feedback_page_show_script_as_text(course, page):
    page.goto((course.reports(NAME) / "report.html").as_uri())
    expect(page.get_by_role("heading", level=2).first).to_have_text("Review queue")
    expect(page.locator(".histogram")).to_be_visible()
    expect(page.locator("main")).to_contain_text("<script>")
    assert_no_script_ran(page)

    page.locator("details.student summary", has_text=STUDENT).click()
    page.get_by_role("link", name="Their feedback page").click()
    expect(page.get_by_role("heading", name="Your marks")).to_be_visible()
    expect(page.locator(".notebook .writing")).to_contain_text("script>window.ran = 1")
    expect(page.locator(".notebook pre.error").last).to_contain_text(SCRIPT)
    assert_no_script_ran(page)


def test_the_formgrader_shows_a_submission_and_saves_a_mark(course, serve, page, outside_requests):
    options = ["--allow-root", "--LabApp.extension_manager=readonly"]
    address, token = serve("jupyterlab", *options, cwd=course.root)
    database = f"sqlite:///{course.root / 'gradebook.db'}"
    with Gradebook(database) as book:
        submission = book.find_submission_notebook(NAME, NAME, STUDENT).id
    page.goto(f"{address}lab?token={token}")
    expect(page.locator(".jp-Launcher")).to_be_visible()
    page.locator(".lm-MenuBar-itemLabel").get_by_text("Nbgrader").click()
    page.locator(".lm-Menu-itemLabel").get_by_text("Formgrader", exact=True).click()
    panel = page.frame_locator("iframe")
    panel.get_by_role("link", name="Manual Grading").click()
    for table in (f"gradebook/{NAME}", f"gradebook/{NAME}/{NAME}", f"submissions/{submission}"):
        panel.locator(f"a[href$='/{table}']").first.click()
    for text in ("✓ Correct", "! Cannot be checked", "My reading."):
        expect(panel.get_by_role("main")).to_contain_text(text)
    (frame,) = page.main_frame.child_frames
    assert_no_script_ran(frame)

    mark = panel.locator("input.score#interpretation")
    expect(mark).to_have_class(re.compile("needs_manual_grade"))
    mark.fill("1.5")
    with page.expect_response(lambda r: r.request.method == "PUT" and "/api/grade/" in r.url):
        mark.blur()
    with Gradebook(database) as book:
        assert book.find_grade("interpretation", NAME, NAME, STUDENT).manual_score == 1.5
    frame.goto(frame.url)
    expect(mark).to_have_value("1.5")
    outside_requests[:] = [url for url in outside_requests if NBGRADERS_MATHJAX not in url]
