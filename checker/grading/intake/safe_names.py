"""Names for folders and files that mean the same, and only themselves, on every system."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import count
from pathlib import PurePosixPath

from checker.grading.intake.choice import TIMESTAMP
from checker.grading.intake.entries import Entry

RESERVED_ON_WINDOWS = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")
MAX_DEPTH = 6


def places(files: list[Entry], keeps_timestamp: bool) -> Iterator[tuple[Entry, PurePosixPath]]:
    """A path for each file that every system accepts, and that no other file or folder has."""
    paths = [PurePosixPath(*map(_file_name, entry.parts[-MAX_DEPTH:])) for entry in files]
    taken = {str(folder).casefold() for path in paths for folder in path.parents}
    if not keeps_timestamp:  # The student's own would set the time at which they handed in.
        taken.add(TIMESTAMP)
        paths = [p if p.parts[0].casefold() != TIMESTAMP else PurePosixPath(p.name) for p in paths]
    for entry, wanted in zip(files, paths, strict=True):
        path, numbers = wanted, count(2)
        while str(path).casefold() in taken:
            path = wanted.with_name(f"{next(numbers)}-{wanted.name}")
        taken.add(str(path).casefold())
        yield entry, path


def _file_name(name: str) -> str:
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name)[-60:].rstrip(". ") or "_"
    return f"_{name}" if RESERVED_ON_WINDOWS.fullmatch(name) else name


def safe_id(text: str) -> str:
    """`text` as a folder name that means only itself in a glob, a URL and a command line."""
    name = re.sub(r"[^\w.@-]+", "_", unicodedata.normalize("NFKC", text))[:48].strip("._-@")
    return f"id-{name}" if RESERVED_ON_WINDOWS.fullmatch(name) else name
