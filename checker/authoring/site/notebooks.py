"""The notebooks that a site offers."""

import re
from pathlib import Path

import nbformat

from checker.authoring.book.offers import Offer, chapter_path
from checker.authoring.chapters import Chapter
from checker.i18n import tr

FOR_MARKERS = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")


def chapter_offer(chapter: Chapter) -> Offer:
    return Offer(chapter_path(chapter), chapter.notebook())


def course_offers(course: Path) -> list[Offer]:
    """Only release/ is read, so a public repository can hold that and nothing else of a course."""
    folders = sorted(course.expanduser().glob("release/[!.]*"))
    released = [path for each in folders if (path := each / f"{each.name}.ipynb").is_file()]
    if not released:
        raise ValueError(tr("{folder} has no assignment in release/.", folder=course))
    return [_assignment_offer(path) for path in released]


def _assignment_offer(released: Path) -> Offer:
    """With the files beside it. A site is public, so whatever may hold an answer is refused."""
    files = {}
    for path in sorted(released.parent.rglob("*")):
        inside = path.relative_to(released.parent)
        if path.is_file() and not any(part.startswith((".", "__")) for part in inside.parts):
            if _may_hold_answers(path, released):
                raise ValueError(
                    tr(
                        "{path} may hold answers, so it cannot go on a site. Move it out of "
                        "release/. If it is the assignment itself, `workbook add` or "
                        "`workbook init` then releases it afresh.",
                        path=path,
                    )
                )
            files[inside.as_posix()] = path.read_bytes()
    notebook = nbformat.reads(files.pop(released.name).decode(), 4)
    return Offer(f"assignments/{released.stem}/{released.name}", notebook, files)


def _may_hold_answers(path: Path, released: Path) -> bool:
    if path == released:
        cells = nbformat.read(path, 4).cells
        return any(FOR_MARKERS.search(cell.source) or cell.get("outputs") for cell in cells)
    is_source = path.stem == released.stem and path.suffix in (".md", ".py")
    text = path.read_bytes().decode("latin-1")
    return is_source or path.suffix == ".ipynb" or bool(FOR_MARKERS.search(text))
