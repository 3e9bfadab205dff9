"""`workbook site`: the book, an edition that runs in the browser, and what Colab needs."""

from pathlib import Path

from checker.authoring.book import all_chapters, write_book
from checker.authoring.book.publishing import published
from checker.authoring.site.colab import write_colab
from checker.authoring.site.lite import write_lite
from checker.authoring.site.makers import OwnPyodide
from checker.authoring.site.notebooks import chapter_offer, course_offers

EXTRA = ("deno", "jupyterlite_core", "jupyterlite_pyodide_kernel")


def build_site(
    folder: Path,
    course: Path | None = None,
    pyodide: Path | None = None,
    address: str | None = None,
) -> Path:
    """Return the folder."""
    with published(folder, "site", EXTRA) as site:
        # What the user gave is checked first, as the book takes minutes.
        own = OwnPyodide(pyodide.expanduser()) if pyodide else None
        assignments = course_offers(course) if course else []
        chapters = all_chapters()
        offers = [*map(chapter_offer, chapters), *assignments]
        write_colab(site, offers, address)
        write_lite(site, offers, own)
        write_book(site, chapters, assignments)
    return folder.expanduser().resolve()
