"""Where the notebooks are: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
CONTENT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent
CHAPTERS = CONTENT / "chapters"
SOLUTIONS = CONTENT / "solutions"
ASSIGNMENTS = SOLUTIONS / "assignments"


def edition_folder(language: str) -> Path:
    """The student notebooks in one language."""
    return CHAPTERS if language == "en" else CHAPTERS / language
