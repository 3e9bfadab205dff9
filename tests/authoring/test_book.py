import json
import sys
import tempfile
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup

from checker.authoring import book as building
from checker.authoring.book import running
from checker.authoring.book.pages import chapter_page, front_page, runnable
from checker.authoring.book.publishing import RECORD, publish
from checker.authoring.chapters import Chapter, chapter_sources
from checker.authoring.source import new_notebook
from checker.cli import main
from checker.exercises import find
from checker.paths import CHAPTERS, PACKAGE, edition_folder
from tests.books import shared_site

both_editions = pytest.mark.parametrize("language", ["en", "ja"])


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return shared_site(tmp_path_factory)


def page_path(book, language, name):
    return book / edition_folder(language).relative_to(CHAPTERS) / f"{name}.html"


def read(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def test_every_link_leads_to_a_file_and_nothing_is_loaded_from_outside(book):
    pages = [*book.glob("*.html"), *book.glob("ja/*.html")]
    assert len(pages) == 2 * (len(chapter_sources()) + 2)  # with the front and search pages
    for path in pages:
        for tag in read(path).select("[href], [src]"):
            link = urlsplit(tag.get("href") or tag.get("src"))
            if link.scheme or link.netloc:
                assert tag.name == "a", (path, tag)
            else:
                assert (path.parent / unquote(link.path)).exists(), (path, tag)


@both_editions
def test_each_chapter_links_to_its_notebook_and_to_its_other_edition(book, language):
    for source in chapter_sources():
        path = page_path(book, language, source.parent.name)
        links = read(path).select(".other-edition, .page-links a[download]:not(.colab)")
        other, download = (path.parent / a["href"] for a in links)
        student = edition_folder(language) / f"{source.parent.name}.ipynb"
        assert nbformat.read(download, 4) == nbformat.read(student, 4)
        assert other.samefile(
            page_path(book, {"en": "ja", "ja": "en"}[language], source.parent.name)
        )


@both_editions
def test_unfolded_code_is_the_students_and_each_exercise_has_its_folds(book, language):
    for source in chapter_sources():
        chapter = Chapter.read(source, language)
        article = read(page_path(book, language, source.parent.name)).article
        assert not article.select("details[open], details details")
        plotting = [c for c in chapter.notebook().cells if "folded" in c.metadata.get("tags", [])]
        assert len(article.select("details .cell_input:not(.fold *)")) == len(plotting)
        folded = [fold.extract().get_text() for fold in article.select("details.fold")]
        listings = [code.get_text().strip() for code in article.select(".cell_input")]
        lesson = chapter.notebook().cells[: len(chapter.cells)]  # less the drills that close it
        assert listings == [c.source for c in lesson if c.cell_type == "code"]
        exercises = [cell for cell in chapter.cells if cell.exercise]
        assert all(any(cell.solved in fold for fold in folded) for cell in exercises)
        assert len(folded) >= sum(len(find(cell.exercise).hints) + 1 for cell in exercises)


def test_both_editions_have_the_same_anchors(book):
    for source in chapter_sources():
        pages = (read(page_path(book, code, source.parent.name)) for code in ("en", "ja"))
        english, japanese = ([t["id"] for t in p.select("section, .run-link")] for p in pages)
        assert english == japanese
        assert len(set(english)) == len(english) > 3
    assert read(book / "ja/00_start_here.html").select_one("section#answer-an-exercise")


@both_editions
def test_each_chapter_and_exercise_opens_in_the_runnable_edition(book, language):
    offered = json.loads((book / "run/site.json").read_bytes())["notebooks"]
    for source in chapter_sources():
        page = read(page_path(book, language, source.parent.name))
        links = [urlsplit(link["href"]) for link in page.select("a.run")]
        (path,) = {link.query.removeprefix("path=") for link in links}
        assert offered[path]["language"] == language
        notebook = nbformat.read(book / "run/files" / path, 4)
        assert notebook == nbformat.read(CHAPTERS / path, 4)
        exercises = [c.id for c in notebook.cells if "exercise" in c.metadata.get("tags", [])]
        assert [link.fragment for link in links] == ["", *(f"cell-id={i}" for i in exercises)]


def test_a_book_alone_links_to_no_runnable_edition():
    chapter = Chapter.read(chapter_sources()[0], "en")
    page = chapter_page(chapter, runnable(chapter), on_site=False)
    assert "run/index.html" not in str(page) + front_page([chapter], None)


def test_search_knows_nothing_that_is_folded(book):
    searched = (book / "_static/sections.js").read_text(encoding="utf-8")
    assert "Answer an exercise" in searched
    assert "table[1, 1] / table[1].sum()" not in searched


def test_what_solution_prints_is_folded_too(book):
    article = read(book / "00_start_here.html").article
    code, answer = "table[1, 1] / table[1].sum()", "0.571"
    assert article.get_text().count(code) == 2
    assert answer in article.get_text()
    for fold in article.select("details"):
        fold.decompose()
    assert code not in article.get_text()
    assert answer not in article.get_text()


@both_editions
def test_outputs_and_a_sliders_still_picture_are_shown(book, language):
    page = read(page_path(book, language, "05_two_way_tables"))
    (slider,) = (cell for cell in page.select("div.cell") if "plots.slider(" in cell.get_text())
    assert len(slider.select(".cell_output img")) == 1
    assert page.select(".cell_output table")
    assert "widget" not in str(page)


def test_exercises_have_headings_that_stay_out_of_the_contents(book):
    page = read(book / "00_start_here.html")
    assert page.select_one(".rubric.exercise").get_text() == "Exercise: the other row"
    contents = page.select_one(".bd-sidebar-secondary").get_text()
    assert "Answer an exercise" in contents
    assert "the other row" not in contents


def test_no_path_of_this_machine_is_in_it(book):
    paths = [str(PACKAGE.parent), sys.prefix, f"{tempfile.gettempdir()}/tmp", str(book.parent)]
    for file in filter(lambda path: path.is_file(), book.rglob("*")):
        content = file.read_bytes()
        assert [path for path in paths if f"{path}".encode() in content] == [], file


def test_a_warning_fails_the_build_and_nothing_is_written(tmp_path, monkeypatch, capsys):
    source = tmp_path / "00_lost/lesson.md"
    source.parent.mkdir()
    source.write_text("# Lost\n\nSee [this](nowhere.ipynb).\n", encoding="utf-8")
    monkeypatch.setattr(building, "chapter_sources", lambda: [source])
    monkeypatch.setattr(running, "run", lambda notebook: notebook)
    assert main(["book", str(tmp_path / "book")]) == 1
    assert "nowhere.ipynb" in capsys.readouterr().err
    assert not (tmp_path / "book").exists()


def test_a_failing_cell_names_its_chapter():
    notebook = new_notebook([nbformat.v4.new_code_cell("1 / 0")], "ja", chapter="07_ipf")
    with pytest.raises(ValueError, match=r"(?s)07_ipf \(ja\).*ZeroDivisionError"):
        running.run(notebook)


def test_a_missing_extra_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "myst_nb", None)
    assert main(["book", str(tmp_path / "book")]) == 1
    assert "--extra book" in capsys.readouterr().err


def test_someones_own_site_is_refused_before_any_work(tmp_path, monkeypatch, capsys):
    (tmp_path / "index.html").write_text("mine", encoding="utf-8")
    monkeypatch.delattr(running, "run")
    assert main(["book", str(tmp_path)]) == 1
    assert "index.html" in capsys.readouterr().err


def filled(folder, **files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def contents(folder):
    return {path.name: path.read_text("utf-8") for path in folder.iterdir() if path.name != RECORD}


def test_building_again_removes_only_its_own_unedited_files(tmp_path):
    folder = filled(tmp_path / "book", notes="mine")
    publish(filled(tmp_path / "first", page="1", gone="1", edited="1"), folder)
    filled(folder, edited="mine")
    publish(filled(tmp_path / "second", page="2"), folder)
    assert contents(folder) == {"notes": "mine", "edited": "mine", "page": "2"}


@pytest.mark.parametrize("name", ["page", "theirs"])
def test_an_edited_or_foreign_file_is_never_replaced(tmp_path, name):
    folder = tmp_path / "book"
    publish(filled(tmp_path / "first", another="1", page="1"), folder)
    before = contents(filled(folder, **{name: "mine"}))
    with pytest.raises(ValueError, match=name):
        publish(filled(tmp_path / "second", another="2", page="2", theirs="2"), folder)
    assert contents(folder) == before


def test_the_record_cannot_reach_outside_the_folder(tmp_path):
    folder, site = tmp_path / "book", filled(tmp_path / "site", page="1")
    publish(site, folder)
    record = json.loads((folder / RECORD).read_bytes())
    record["files"].append(["../site/page", record["files"][0][1]])
    filled(folder, **{RECORD: json.dumps(record)})
    publish(site, folder)
    assert contents(site) == {"page": "1"}
