"""`workbook book`: both editions as one static site that needs no network."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat

from checker.authoring.book import running
from checker.authoring.book.offers import Offer, edition_prefix
from checker.authoring.book.pages import FRONT, chapter_page, download_path, front_page, runnable
from checker.authoring.book.publishing import published
from checker.authoring.chapters import Chapter, chapter_sources
from checker.i18n import LANGUAGES, tr
from checker.terminal import progress

SPHINX_CONFIG = Path(__file__).parent / "theme"


def all_chapters() -> list[Chapter]:
    return [Chapter.read(path, code) for path in chapter_sources() for code in LANGUAGES]


def build_book(folder: Path) -> Path:
    """Return the front page."""
    with published(folder, "book") as site:
        write_book(site, all_chapters())
    return folder.expanduser().resolve() / f"{FRONT}.html"


def write_book(
    site: Path, chapters: Sequence[Chapter], assignments: Sequence[Offer] | None = None
) -> None:
    """With `assignments`, even none, the book is part of a site and links to the rest of it."""
    from checker.authoring.book.anchors import anchors  # It needs the extra.

    english = {chapter.name: anchors(chapter) for chapter in chapters if chapter.language == "en"}
    with TemporaryDirectory() as scratch:
        pages = Path(scratch)
        (pages / "anchors.json").write_text(json.dumps({FRONT: ["top", "assignments"], **english}))
        for code in LANGUAGES:
            (pages / code).mkdir()
            front = front_page([each for each in chapters if each.language == code], assignments)
            (pages / code / f"{FRONT}.md").write_text(front, encoding="utf-8")

        # The threads only wait for other processes: the current language is not theirs to set.
        runs = _in_parallel(running.run, [runnable(chapter) for chapter in chapters])
        shown = progress(runs, tr("Running the chapters"), len(chapters))
        for ran, chapter in zip(shown, chapters, strict=True):
            page = chapter_page(chapter, ran, on_site=assignments is not None)
            nbformat.write(page, pages / chapter.language / f"{chapter.name}.ipynb")
            download = site / edition_prefix(chapter.language) / download_path(chapter)
            download.parent.mkdir(parents=True, exist_ok=True)
            nbformat.write(chapter.notebook(), download)
        builds = _in_parallel(lambda c: _sphinx(pages / c, site / edition_prefix(c), c), LANGUAGES)
        list(progress(builds, tr("Writing the editions"), len(LANGUAGES)))
    (site / ".nojekyll").touch()  # GitHub Pages would leave out _static/.


def _in_parallel(work: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        yield from pool.map(work, items)


def _sphinx(pages: Path, output: Path, language: str) -> None:
    html = pages.with_suffix(".build") / "html"  # myst-nb leaves its own files beside this folder.
    options = ["-q", "-W", "-c", SPHINX_CONFIG, "-d", html.with_name("cache"), pages, html]
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", "sphinx", *map(str, options)],
        env={**os.environ, "WORKBOOK_LANG": language},
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode:
        report = done.stderr.replace(f"{pages.parent}{os.sep}", "").strip()
        raise ValueError(tr("Sphinx found faults in the book:") + f"\n{report}")
    (html / "searchindex.js").write_bytes(b"")  # Every page loads it, though search.py replaces it.
    shutil.copytree(html, output, ignore=shutil.ignore_patterns("*.map"), dirs_exist_ok=True)
