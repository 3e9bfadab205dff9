"""Finding the chapters and assignments, each of which is one folder of `solutions/`.

This module doubles as the package of those folders, so that their files can import each other
(`from .data import ...`) wherever `solutions/` is installed.
"""

from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from checker.paths import ASSIGNMENTS, SOLUTIONS

__path__ = [str(SOLUTIONS)]


def chapter_folders() -> list[Path]:
    """In the book's order, which is that of their names: 01_..., 01b_..., 02_..."""
    return sorted(path for path in SOLUTIONS.glob("[0-9]*") if path.is_dir())


def assignment_folders() -> list[Path]:
    return sorted(path for path in ASSIGNMENTS.glob("[!_.]*") if path.is_dir())


def module(path: Path) -> ModuleType:
    """A Python file of a chapter or an assignment."""
    return import_module(".".join([__name__, *path.relative_to(SOLUTIONS).with_suffix("").parts]))


def data_files() -> list[Path]:
    paths = (folder / "data.py" for folder in assignment_folders() + chapter_folders())
    return [path for path in paths if path.is_file()]


@cache
def data_sets() -> dict[str, object]:
    """What each `data.py` lists in its `__all__`. `datasets` offers these as its own."""
    return {
        name: getattr(each, name) for each in map(module, data_files()) for name in each.__all__
    }


def student_files() -> list[Path]:
    """What a notebook needs of `solutions/` as it runs. Of an assignment, that is only its data."""
    wanted = [(folder, ["data.py", "*/data.mo"]) for folder in assignment_folders()]
    wanted += [
        (folder, ["data.py", "exercises.py", "solved.json", "*/*.mo"])
        for folder in chapter_folders()
    ]
    return [path for folder, names in wanted for name in names for path in folder.glob(name)]
