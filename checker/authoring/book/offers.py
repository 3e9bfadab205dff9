"""Where a site keeps each notebook. The book links to these places, and the site fills them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from nbformat import NotebookNode

from checker.authoring.chapters import Chapter
from checker.paths import CHAPTERS, edition_folder

RUN, COLAB = "run", "colab"
# Stands for the site's address in a Colab copy, until a page of the site fills it in.
NO_ADDRESS = "ADDRESS-OF-THE-SITE/"


@dataclass(frozen=True)
class Offer:
    path: str
    notebook: NotebookNode
    data: Mapping[str, bytes] = field(default_factory=dict)  # the files that go beside it

    @property
    def language(self) -> str:
        return self.notebook.metadata.get("workbook", {}).get("language", "en")

    @property
    def title(self) -> str:
        lines = (
            line
            for cell in self.notebook.cells
            if cell.cell_type == "markdown"
            for line in cell.source.splitlines()
        )
        return next((line[2:] for line in lines if line.startswith("# ")), self.name)

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def folder(self) -> str:
        return self.path.removesuffix(self.name)


def edition_prefix(language: str) -> str:
    """The book and the notebooks are laid out like chapters/."""
    return "".join(f"{part}/" for part in edition_folder(language).relative_to(CHAPTERS).parts)


def chapter_path(chapter: Chapter) -> str:
    return f"{edition_prefix(chapter.language)}{chapter.name}.ipynb"
