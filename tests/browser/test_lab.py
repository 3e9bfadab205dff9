"""`workbook start`, as a student meets it."""

import re

import pytest
from playwright.sync_api import expect

from checker.authoring.chapters import Chapter, chapter_sources

MENU_PATH = re.compile(r"\*\*([^*]+) → ([^*]+)\*\*")
NBGRADER_ROUTES = ["formgrader", "formgraders", "assignments", "courses", "nbgrader_version"]


@pytest.fixture
def start(serve, page, tmp_path):
    def opened(language, path=""):
        folder = tmp_path / "私の workbook"
        address, token = serve("checker", "start", folder, "--lang", language)
        page.goto(f"{address}{path}?token={token}")
        expect(page.locator(".jp-Toolbar-kernelName")).to_contain_text("Python 3 (ipykernel)")
        expect(page.locator("#jp-main-statusbar")).to_contain_text(
            re.compile(r"\| (Idle|アイドル)")
        )
        return address, folder

    return opened


def choose(page, menu, item):
    page.locator(".lm-MenuBar-itemLabel").get_by_text(menu, exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def run_all(page, language):
    """By the very menu names that chapter 0 tells the student to use."""
    lesson = "\n".join(cell.text for cell in Chapter.read(chapter_sources()[0], language).cells)
    text = lesson.partition("JupyterLab |")[2]
    choose(page, *MENU_PATH.search(text).groups())


def cell_with(page, text):
    cell = page.locator(".jp-CodeCell", has_text=text).first
    cell.scroll_into_view_if_needed()
    return cell


def answer(page, cell, code):
    cell.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(code)
    page.keyboard.press("ControlOrMeta+Enter")


@pytest.mark.parametrize(
    ("language", "title", "file_menu", "unanswered"),
    [("en", "0. Start here", "File", "Not answered"), ("ja", "0. はじめに", "ファイル", "未解答")],
    ids=["en", "ja"],
)
def test_it_opens_chapter_0_with_nothing_of_an_instructors(
    start, page, language, title, file_menu, unanswered
):
    address, _ = start(language)
    expect(page.locator(".jp-Notebook h1")).to_contain_text(title)
    expect(page.locator(".lm-MenuBar-itemLabel").first).to_have_text(file_menu)
    run_all(page, language)
    expect(page.locator(".workbook-verdict").first).to_contain_text(unanswered)

    tabs = page.locator(".jp-SideBar .lm-TabBar-tab").evaluate_all("t => t.map(x => x.outerHTML)")
    assert tabs
    shown = page.locator("body").inner_text() + "".join(tabs)
    assert not re.search("nbgrader|formgrader|validate|create assignment", shown, re.IGNORECASE)
    assert page.locator(".jp-Dialog, .Toastify__toast").count() == 0
    assert page.request.get(f"{address}api/contents").ok
    statuses = {route: page.request.get(address + route).status for route in NBGRADER_ROUTES}
    assert statuses == dict.fromkeys(NBGRADER_ROUTES, 404)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_student_errs_corrects_it_moves_a_slider_and_comes_back(start, page, language):
    address, folder = start(language, "lab/tree/05_two_way_tables.ipynb")
    run_all(page, language)
    expect(page.locator(".jp-CodeCell .jp-InputPrompt").last).to_have_text(re.compile(r"\[\d+\]"))

    cell = cell_with(page, 'check("breakfast.g2"')
    verdict = cell.locator(".workbook-verdict")
    expect(verdict).to_contain_text("○")
    answer(page, cell, 'check("breakfast.g2", 16.07)')
    expect(verdict).to_contain_text(re.compile({"en": "✗.*Pearson", "ja": "✗.*ピアソン"}[language]))
    answer(page, cell, 'check("breakfast.g2", 16.32)')
    expect(verdict).to_contain_text("✓")

    picture = page.locator("img.widget-image").first
    picture.scroll_into_view_if_needed()
    before, source = pixels(picture), picture.get_attribute("src")
    page.locator(".noUi-handle").first.press("ArrowRight")
    expect(picture).not_to_have_attribute("src", source)
    moved = pixels(picture)
    assert moved != before

    with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/05" in r.url):
        page.keyboard.press("ControlOrMeta+s")
    # A copy has no kernel that remembers the slider.
    (folder / "again.ipynb").write_bytes((folder / "05_two_way_tables.ipynb").read_bytes())
    page.goto(f"{address}lab/workspaces/again/tree/again.ipynb")
    picture.scroll_into_view_if_needed()
    assert pixels(picture) == moved


def pixels(picture):
    return picture.evaluate(
        """async image => {
            await image.decode();
            const canvas = document.createElement("canvas");
            [canvas.width, canvas.height] = [image.naturalWidth, image.naturalHeight];
            canvas.getContext("2d").drawImage(image, 0, 0);
            return canvas.toDataURL();
        }"""
    )


@pytest.mark.slow
def test_a_student_skips_cells_slips_opens_hints_drills_and_goes_on(start, page, tmp_path):
    address, folder = start("en", "lab/tree/00_start_here.ipynb")
    cell = cell_with(page, 'check("start.share_late"')
    slip = 'late = table[0, 1] / table[1].sum()\ncheck("start.share_late", late)'
    answer(page, cell, slip)
    expect(cell.locator(".workbook-notice")).to_contain_text("table is made by a cell above")
    assert not (folder / ".workbook-progress.jsonl").exists()

    run_all(page, "en")
    expect(cell.locator(".workbook-verdict")).to_contain_text("Another level or cell")
    expect(cell.get_by_text("Worked solution")).to_be_hidden()
    for label in ("Hint 1", "Hint 2", "Worked solution"):
        cell.locator("summary", has_text=label).click()
    expect(cell.locator("details pre")).to_contain_text("table[1, 1]")
    page.screenshot(path=tmp_path / "hints.png")

    counts = cell_with(page, "problem = drill(").locator(".workbook-drill")
    expect(counts).to_contain_text("problem.check(answer)")
    i, j = (int(n) - 1 for n in re.findall(r"(?:row|column) (\d)", counts.text_content()))
    reply = cell_with(page, "answer = ...")
    answer(page, reply, f"t = problem.data\nproblem.check(t[{i}, {j}] / t[{i}].sum())")
    expect(page.locator(".workbook-verdict.correct")).to_have_count(1)
    page.screenshot(path=tmp_path / "drill.png")

    with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/00" in r.url):
        page.keyboard.press("ControlOrMeta+s")
    # A copy is untrusted and has no kernel, like a notebook that is opened on another machine.
    saved = (folder / "00_start_here.ipynb").read_text(encoding="utf-8")
    (folder / "again.ipynb").write_text(saved.replace("Start here", "Again"), encoding="utf-8")
    page.goto(f"{address}lab/workspaces/again/tree/again.ipynb")
    cell = cell_with(page, "late = table[0, 1]")
    cell.locator("summary", has_text="Hint 1").click()
    expect(cell.locator("summary", has_text="Hint 2")).to_be_visible()
    link = page.locator('a[href*="05_two_way"]').last
    title = link.text_content()
    link.click()
    expect(page.locator("h4", has_text=re.compile(title, re.IGNORECASE))).to_be_in_viewport()
    page.screenshot(path=tmp_path / "onward.png")
