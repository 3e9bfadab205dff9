"""`workbook build`: everything that is generated from solutions/ and committed."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import nbformat

from checker.authoring.assignments import assignment_sources, source_notebook
from checker.authoring.catalogues import catalogue_faults, exercise_faults
from checker.authoring.chapters import Chapter, chapter_sources
from checker.authoring.source import BuildError
from checker.exercises import by_chapter
from checker.i18n import LANGUAGES
from checker.paths import CHAPTERS, WORKED, edition_folder


def build(only: Sequence[str] = (), check: bool = False) -> list[Path]:
    """Bring the generated files up to date and return those that changed.

    `only` limits the work to sources whose names start so. With `check`, a change is an error.
    """
    wanted, faults = _generate(tuple(only) or ("",))
    if not only:
        faults += catalogue_faults()
    if faults:
        raise BuildError(list(dict.fromkeys(faults)))
    present = {*CHAPTERS.glob("*.ipynb"), *CHAPTERS.glob("??/*.ipynb"), *WORKED.glob("*.json")}
    orphans = [] if only else sorted(present - set(wanted))
    stale = [
        path
        for path, text in wanted.items()
        if not path.exists() or path.read_text(encoding="utf-8") != text
    ]
    if check and (stale or orphans):
        raise BuildError([f"{path} is stale: run `workbook build`" for path in stale + orphans])
    for path in stale:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(wanted[path], encoding="utf-8", newline="\n")
    for path in orphans:
        path.unlink()
    return stale + orphans


def _generate(prefixes: tuple[str, ...]) -> tuple[dict[Path, str], list[str]]:
    wanted: dict[Path, str] = {}
    faults: list[str] = []
    chapters = chapter_sources()
    sources = [path for path in chapters + assignment_sources() if path.stem.startswith(prefixes)]
    if not sources:
        faults.append(f"No source's name starts with {' or '.join(prefixes)}.")
    for path in sources:
        try:
            if path in chapters:
                faults += exercise_faults(path.stem)
                wanted.update(_chapter_files(path))
            else:  # Assignments are built into a course; here they only have to build.
                for language in LANGUAGES:
                    source_notebook(path, language)
        except BuildError as error:
            faults.append(str(error))
    return wanted, faults


def _chapter_files(path: Path) -> Iterator[tuple[Path, str]]:
    outlines = {}
    for language in LANGUAGES:
        chapter = Chapter.read(path, language)
        asked = [cell.exercise for cell in chapter.cells if cell.exercise]
        declared = [exercise.id for exercise in by_chapter().get(chapter.name, [])]
        if asked != declared:
            raise BuildError([f"{path} asks {asked}, but its exercise module lists {declared}"])
        outlines[language] = chapter.outline()
        notebook = nbformat.writes(chapter.notebook()) + "\n"
        yield edition_folder(language) / f"{chapter.name}.ipynb", notebook
    yield WORKED / f"{path.stem}.json", json.dumps(outlines, ensure_ascii=False, indent=1) + "\n"
