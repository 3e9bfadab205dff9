"""The book, opened straight from the disk."""

import pytest
from playwright.sync_api import expect

from checker.authoring.chapters import Chapter, chapter_sources
from tests.books import shared_book


@pytest.fixture(scope="module")
def book(chromium, tmp_path_factory):
    return shared_book(tmp_path_factory)


def test_a_chapter_is_typeset_unfolds_and_leads_to_its_other_edition(book, page):
    failures = []
    page.on("requestfailed", lambda request: failures.append(request.url))
    page.on("pageerror", failures.append)
    page.goto((book / "index.html").as_uri())
    page.locator("article").get_by_role("link", name="5. Two-way tables").click()
    page.wait_for_function("window.MathJax?.isReady")
    page.evaluate("new Promise(done => MathJax.Hub.Queue(done))")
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


def test_japanese_search_finds_every_chapter_that_has_the_term(book, page):
    chapters = [Chapter.read(source, "ja") for source in chapter_sources()]
    for term in ["交互作用", "閾上率", "逸脱度", "条件つき独立", "オッズ", "度数", "IPF"]:
        page.goto((book / "ja/search.html").as_uri())
        page.locator(".bd-search-container input[name=q]").fill(term)
        page.keyboard.press("Enter")
        expect(page.locator("#search-results > h2")).to_have_text("検索結果")  # It has finished.
        links = page.locator("ul.search a").evaluate_all("a => a.map(x => x.getAttribute('href'))")
        found = {link.partition(".html")[0] for link in links}
        having = {c.name for c in chapters if any(term in cell.text for cell in c.cells)}
        assert having, term
        assert having <= found, term
        texts = [(book / f"ja/{name}.html").read_text("utf-8").upper() for name in found]
        assert all(term in text for text in texts), term
