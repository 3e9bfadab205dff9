"""Telling whether a file or a folder has changed."""

import hashlib
from pathlib import Path

from checker.grading.intake.entries import Entry, Unreadable, folder_entries


def digest(*parts: object) -> str:
    return content_digest(ascii(parts).encode())


def content_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def file_digest(path: Path) -> str:
    return content_digest(path.read_bytes()) if path.is_file() else ""


def folder_digest(folder: Path) -> str:
    """By relative name and content, so that a course can be moved or copied."""
    if folder.is_symlink() or folder.parent.is_symlink():
        return ""
    return digest(*((entry.name, _entry_digest(entry)) for entry in folder_entries(folder)))


def _entry_digest(entry: Entry) -> str:
    try:
        return content_digest(entry.read())
    except Unreadable as fault:
        return str(fault)
