"""The files of a zip or a folder, listed without unpacking anything or following a link."""

import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from checker.i18n import tr, translatable

MAX_FILES = 50_000
MAX_TOTAL_BYTES = 2_000_000_000
MAX_FILE_BYTES = 50_000_000
CHECKPOINTS = ".ipynb_checkpoints"
CLUTTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__", ".git", ".venv"}
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
# Receipts store the short names, so that the text can follow the course's language.
FAULTS = {
    "link": translatable("{file} is a link or a special file, and was not opened."),
    "large": translatable("{file} is over the limit of {mb} MB, and was not opened."),
    "damaged": translatable("{file} is damaged or locked with a password."),
}


def fault_text(fault: str, file: str) -> str:
    return tr(FAULTS[fault], file=file, mb=MAX_FILE_BYTES // 10**6)


class Unreadable(Exception):
    """One file cannot be read. Its text is a key of FAULTS."""


@dataclass(frozen=True, eq=False)
class Entry:
    parts: tuple[str, ...]  # its path, in NFC
    size: int
    open: Callable[[], IO[bytes]]
    fault: str = ""
    path: Path | None = None  # where it is on disk, unless it is in a zip
    dated: str = ""  # by the zip, in a zone that it does not name

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    def read(self) -> bytes:
        if self.fault or self.size > MAX_FILE_BYTES:
            raise Unreadable(self.fault or "large")
        try:
            with self.open() as file:
                # A zip can understate a size, and an unbounded read would inflate it all.
                return file.read(self.size + 1)
        except ZIP_ERRORS as error:
            raise Unreadable("damaged") from error


@contextmanager
def open_download(path: Path) -> Iterator[list[Entry]]:
    if path.is_dir():
        yield _within_limits(folder_entries(path), path.name)
    elif not path.is_file():
        raise ValueError(tr("There is no file at {path}.", path=path.absolute()))
    elif path.suffix.lower() == ".ipynb":
        yield [_disk_entry(path.resolve(), (path.name,))]
    else:
        with open_zip(path, path.name) as entries:
            yield entries


def folder_entries(folder: Path, above: tuple[str, ...] = ()) -> Iterator[Entry]:
    try:
        paths = sorted(folder.iterdir())
    except OSError:
        yield Entry(above or (folder.name,), 0, lambda: folder.open("rb"), "damaged")
        return
    for path in paths:
        if not _is_clutter(path.name):
            yield from path_entries(path, above)


def path_entries(path: Path, above: tuple[str, ...]) -> Iterator[Entry]:
    """The file at `path`, or the files below it, named as if it were in the folder `above`."""
    parts = (*above, _decoded(os.fsencode(path.name)))
    if path.is_dir() and not path.is_symlink():
        yield from folder_entries(path, parts)
    elif not _is_clutter(path.name):
        yield _disk_entry(path, parts)


def _disk_entry(path: Path, parts: tuple[str, ...]) -> Entry:
    about = path.lstat()
    fault = "" if stat.S_ISREG(about.st_mode) else "link"
    return Entry(parts, about.st_size, lambda: path.open("rb"), fault, path)


@contextmanager
def open_zip(file: Path | IO[bytes], name: str) -> Iterator[list[Entry]]:
    try:
        archive = zipfile.ZipFile(file)
    except ZIP_ERRORS as error:
        raise ValueError(tr("{file} is not a zip file, or is cut short.", file=name)) from error
    with archive:
        yield _within_limits(_zip_entries(archive, name), name)


def _zip_entries(archive: zipfile.ZipFile, name: str) -> Iterator[Entry]:
    for info in archive.infolist():
        marked_utf8 = info.flag_bits & 0x800
        # Decoding comes first: the second byte of 表 in CP932 is a backslash.
        raw = info.orig_filename.encode("utf-8" if marked_utf8 else "cp437")
        path = _decoded(raw).replace("\\", "/")
        parts = tuple(part for part in path.split("/") if part not in ("", "."))
        if parts and (".." in parts or re.match("/|[A-Za-z]:/", path)):
            raise ValueError(
                tr("{file} is refused: the path {path!r} leads outside it.", file=name, path=path)
            )
        if not parts or path.endswith("/") or any(map(_is_clutter, parts)):
            continue
        fault = "link" if stat.S_ISLNK(info.external_attr >> 16) else ""
        # zipfile cannot bound what the other methods inflate to.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            fault = "damaged"
        has_date = info.date_time[0] > 1980  # which is the format's zero
        dated = "{}-{:02}-{:02} {:02}:{:02}:{:02}".format(*info.date_time) if has_date else ""
        yield Entry(parts, info.file_size, partial(archive.open, info), fault, dated=dated)


def _decoded(name: bytes) -> str:
    """Zips from macOS hold UTF-8 names without saying so, and those from Japanese Windows CP932."""
    for encoding in ("utf-8", "cp932"):
        with suppress(UnicodeDecodeError):
            return unicodedata.normalize("NFC", name.decode(encoding))
    return name.decode("cp437")


def _is_clutter(name: str) -> bool:
    return name in CLUTTER or name.startswith(("._", "~$"))


def _within_limits(entries: Iterator[Entry], name: str) -> list[Entry]:
    kept, total = [], 0
    for entry in entries:
        kept.append(entry)
        total += entry.size
        if len(kept) > MAX_FILES or total > MAX_TOTAL_BYTES:
            raise ValueError(
                tr(
                    "{file} is refused: it holds more than {files:,} files or {gb} GB.",
                    file=name,
                    files=MAX_FILES,
                    gb=MAX_TOTAL_BYTES // 10**9,
                )
            )
    return kept
