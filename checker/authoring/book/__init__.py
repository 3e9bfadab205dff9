"""`workbook book`: both editions as one static site that needs no network."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat

from checker.authoring.book import running
from checker.authoring.book.pages import FRONT, chapter_page, download_path, front_page, runnable
from checker.authoring.book.publishing import publish, refuse_others_files
from checker.authoring.chapters import Chapter, chapter_sources
from checker.i18n import LANGUAGES, tr
from checker.paths import CHAPTERS, edition_folder

Progress = Callable[[Iterable[Any], str, int], Iterable[Any]]

EXTRA = ("sphinx", "myst_nb", "sphinx_book_theme", "jupyter_server_mathjax")
SPHINX_CONFIG = Path(__file__).parent / "theme"


def build_book(folder: Path, progress: Progress) -> Path:
    """Return the front page. `folder` is not touched until the whole book has been built."""
    if not all(map(find_spec, EXTRA)):
        raise ValueError(
            tr(
                "The book needs the `book` extra. In the workbook's folder, run "
                '`uv run --extra book workbook book` or `pip install ".[book]"`.'
            )
        )
    folder = folder.expanduser().resolve()
    refuse_others_files(folder, [f"{FRONT}.html"])
    chapters = [Chapter.read(path, code) for path in chapter_sources() for code in LANGUAGES]
    with TemporaryDirectory() as scratch:
        pages, site = Path(scratch, "pages"), Path(scratch, "site")
        for code in LANGUAGES:
            (pages / code).mkdir(parents=True)
            edition = [chapter for chapter in chapters if chapter.language == code]
            (pages / code / f"{FRONT}.md").write_text(front_page(edition), encoding="utf-8")

        # The threads only wait for other processes: the current language is not theirs to set.
        runs = _in_parallel(running.run, [runnable(chapter) for chapter in chapters])
        shown = progress(runs, tr("Running the chapters"), len(chapters))
        for ran, chapter in zip(shown, chapters, strict=True):
            code = chapter.language
            nbformat.write(chapter_page(chapter, ran), pages / code / f"{chapter.name}.ipynb")
            download = _edition(site, code) / download_path(chapter)
            download.parent.mkdir(parents=True, exist_ok=True)
            nbformat.write(chapter.notebook(), download)
        builds = _in_parallel(lambda c: _sphinx(pages / c, _edition(site, c), c), LANGUAGES)
        list(progress(builds, tr("Writing the editions"), len(LANGUAGES)))
        publish(site, folder)
    return folder / f"{FRONT}.html"


def _edition(site: Path, language: str) -> Path:
    """The site is laid out like chapters/."""
    return site / edition_folder(language).relative_to(CHAPTERS)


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
    shutil.copytree(html, output, dirs_exist_ok=True)
