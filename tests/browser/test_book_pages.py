"""The book, opened straight from the disk."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from checker.authoring.chapters import Chapter, chapter_sources
from tests.books import shared_site


@pytest.fixture(scope="module")
def book(chromium, tmp_path_factory):
    return shared_site(tmp_path_factory)


def typeset(page):
    page.wait_for_load_state()
    if page.locator(".math").count():
        page.wait_for_function("window.MathJax?.isReady")
        page.evaluate("new Promise(done => MathJax.Hub.Queue(done))")


def test_a_chapter_is_typeset_unfolds_and_leads_to_its_other_edition(book, page):
    failures = []
    page.on("requestfailed", lambda request: failures.append(request.url))
    page.on("pageerror", failures.append)
    page.goto((book / "index.html").as_uri())
    page.locator("article").get_by_role("link", name="5. Two-way tables").click()
    typeset(page)
    formulas = page.locator(".math.notranslate").count()
    assert page.locator(".math.notranslate .MathJax").count() == formulas > 50
    assert page.locator(".MathJax_Error, .merror, .noError").count() == 0
    assert page.evaluate(
        "[...document.fonts].some(f => /STIX/.test(f.family) && f.status == 'loaded')"
    )
    assert set(failures) <= {"about:blank"}  # MathJax's way to define an empty font

    fold = page.locator("details", has_text="breakfast_g2 = 2")
    expect(fold.locator(".cell_output")).to_be_hidden()
    fold.get_by_text("Worked solution").click()
    expect(fold.locator(".cell_output")).to_be_visible()
    expect(fold.locator(".cell_output")).to_contain_text("16.32")

    page.get_by_role("link", name="日本語").click()
    expect(page.locator("article h1")).to_contain_text("2元分割表")


def search(page, book, query):
    if "search.html" not in page.url:
        page.goto((book / "ja/search.html").as_uri())
    page.locator(".bd-search-container input[name=q]").fill(query)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator("#search-summary")).not_to_be_empty()
    links = page.locator("#search-results a").evaluate_all("a => a.map(x => x.pathname)")
    return {Path(link).stem for link in links}


def test_search_finds_the_chapters_that_have_a_term_however_it_is_typed(book, page):
    chapters = [Chapter.read(source, "ja") for source in chapter_sources()]
    written = {
        "交互作用": "交互作用",
        "閾上率": "閾上率",
        "p値": r"p\$? ?値",
        "ＡＩＣ": "AIC",
        "条件付き独立": "条件(つき|付き)独立",
        "ｵｯｽﾞ": "オッズ",
    }
    for query, pattern in written.items():
        prose = ((c.name, cell.text) for c in chapters for cell in c.cells if not cell.is_code)
        having = {name for name, text in prose if re.search(pattern, text)}
        found = search(page, book, query)
        assert having and having <= found, query
        pages = [(book / f"ja/{name}.html").read_text("utf-8") for name in found]
        assert all(re.search(pattern.replace(r"\$?", r"(\\\)</span>)?"), p, re.I) for p in pages)
    assert search(page, book, "交互作用 麒麟") == set()


def test_a_search_result_opens_at_the_highlighted_word(book, page):
    search(page, book, "ｵｯｽﾞ 対数")
    page.locator("#search-results a", has_text="›").last.click()
    page.wait_for_url("**/*find=*")
    typeset(page)
    expect(page.locator("article h1")).not_to_be_in_viewport()
    seen = page.locator("article .highlighted").evaluate_all(
        "all => all.filter(x => Math.abs(x.getBoundingClientRect().top - 450) < 400)"
        ".map(x => x.textContent)"
    )
    assert any(text in ("オッズ", "対数", "対数オッズ") for text in seen)


def test_the_other_edition_opens_at_the_section_being_read(book, page):
    page.goto((book / "05_two_way_tables.html").as_uri())
    typeset(page)
    anchor = page.locator("section section").nth(3).get_attribute("id")
    page.evaluate("id => document.getElementById(id).scrollIntoView({behavior: 'instant'})", anchor)
    link = page.get_by_role("link", name="日本語").bounding_box()  # Its `click` would scroll.
    page.mouse.click(link["x"] + 20, link["y"] + 10)
    page.wait_for_url(f"**/ja/05_two_way_tables.html#{anchor}")
    typeset(page)
    expect(page.locator(f"[id='{anchor}'] > h2")).to_be_in_viewport()


def test_a_phone_never_scrolls_sideways_and_its_drawer_closes(book, page):
    page.set_viewport_size({"width": 390, "height": 800})
    for name in ("01_two_factors", "ja/02_gibbs_sampling", "05_two_way_tables"):
        page.goto((book / f"{name}.html").as_uri())
        typeset(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, name
    page.locator(".bd-header-article .secondary-toggle").click()
    page.locator("dialog[open] .toc-entry a").nth(2).click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("section section > h2").nth(2)).to_be_in_viewport()
