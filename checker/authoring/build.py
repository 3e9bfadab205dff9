"""`workbook build`: everything that is generated from solutions/ and the code, and committed."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import nbformat

from checker import content
from checker.authoring.assignments import assignment_sources, source_notebook
from checker.authoring.catalogues import Catalogues, domains
from checker.authoring.chapters import Chapter, chapter_sources
from checker.authoring.master import read_parts
from checker.authoring.source import BuildError, read_cells
from checker.i18n import LANGUAGES, catalogue_files, forget_catalogues
from checker.paths import CHAPTERS, edition_folder


def build(only: Sequence[str] = (), check: bool = False) -> list[Path]:
    """Bring the generated files up to date and return those that changed.

    `only` limits the work to the chapters, assignments and packages whose names start so. With
    `check`, nothing is written and a change is an error.
    """
    run = _Build(tuple(only) or ("",), check)
    for language in LANGUAGES[1:]:
        run.catalogues(language)
    forget_catalogues()  # The notebooks quote them.
    run.notebooks()
    if not run.found:
        run.faults.append(f"No source's name starts with {' or '.join(only)}.")
    if not only and not run.faults:
        run.remove_orphans()
    if check:
        run.faults += [f"{path} is stale: run `workbook build`" for path in run.changed]
    if run.faults:
        raise BuildError(list(dict.fromkeys(run.faults)))
    return run.changed


class _Build:
    def __init__(self, prefixes: tuple[str, ...], check: bool) -> None:
        self.prefixes, self.check = prefixes, check
        self.found = False
        self.wanted: set[Path] = set()
        self.changed: list[Path] = []
        self.faults: list[str] = []

    def catalogues(self, language: str) -> None:
        present = Catalogues(language)
        for domain in domains(language):
            if self._includes(domain.owner):
                catalogue = present.updated(domain)
                self._write(present.files(domain.path, catalogue).items())
                self.faults += present.faults(domain.path, catalogue)

    def notebooks(self) -> None:
        for path in chapter_sources() + assignment_sources():
            if not self._includes(path.parent.name):
                continue
            try:
                read = read_cells if path.name == "lesson.md" else read_parts
                for language in () if self.check else LANGUAGES[1:]:
                    read(path, language, update=True)
                if path.name == "lesson.md":
                    self._write(_chapter_files(path))
                else:  # Assignments are built into a course; here they only have to build.
                    for language in LANGUAGES:
                        source_notebook(path, language)
            except BuildError as error:
                self.faults.append(str(error))

    def remove_orphans(self) -> None:
        present = {*CHAPTERS.glob("*.ipynb"), *CHAPTERS.glob("??/*.ipynb")}
        for language in LANGUAGES:
            present.update(catalogue_files(language, ".[pm]o"))
        for path in sorted(present - self.wanted):
            self.changed.append(path)
            if not self.check:
                path.unlink()

    def _includes(self, name: str) -> bool:
        is_included = name.startswith(self.prefixes)
        self.found |= is_included
        return is_included

    def _write(self, files: Iterable[tuple[Path, bytes]]) -> None:
        for path, wanted in files:
            self.wanted.add(path)
            if path.exists() and path.read_bytes() == wanted:
                continue
            self.changed.append(path)
            if not self.check:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(wanted)


def _chapter_files(path: Path) -> Iterator[tuple[Path, bytes]]:
    declared = [each.id for each in content.module(path.with_name("exercises.py")).EXERCISES]
    outlines = {}
    for language in LANGUAGES:
        chapter = Chapter.read(path, language)
        asked = [cell.exercise for cell in chapter.cells if cell.exercise]
        if asked != declared:
            raise BuildError([f"{path} asks {asked}, but exercises.py lists {declared}"])
        outlines[language] = chapter.outline()
        notebook = nbformat.writes(chapter.notebook()) + "\n"
        yield edition_folder(language) / f"{chapter.name}.ipynb", notebook.encode()
    solved = json.dumps(outlines, ensure_ascii=False, indent=1) + "\n"
    yield path.with_name("solved.json"), solved.encode()
