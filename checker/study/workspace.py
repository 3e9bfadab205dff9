"""The student's own folder of notebooks."""

from contextlib import suppress
from pathlib import Path

from checker.paths import edition_folder

EDITION = ".workbook-language"


def copy_chapters(folder: Path, language: str | None) -> tuple[Path, str]:
    """Add the chapters that `folder` lacks, and return where they are and in which language.

    A folder keeps the language that it was first made in; the other edition gets a subfolder.
    """
    folder = folder.resolve()
    write_new(folder / EDITION, (language or "en").encode())
    own = (folder / EDITION).read_text(encoding="utf-8").strip()
    if language not in (None, own):
        return copy_chapters(folder / str(language), language)
    for chapter in sorted(edition_folder(own).glob("*.ipynb")):
        write_new(folder / chapter.name, chapter.read_bytes())
    return folder, own


def write_new(path: Path, content: bytes) -> None:
    """Create a file, unless something is already there."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError), path.open("xb") as file:
        file.write(content)
