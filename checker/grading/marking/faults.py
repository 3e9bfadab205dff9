"""Telling the instructor where their key or plugin went wrong."""

import traceback
from pathlib import Path

from checker.i18n import tr


def describe_fault(error: BaseException, path: Path) -> str:
    """An error in one line, with the last line of `path` that it passed through."""
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    place = f" ({path.name}:{lines[-1]})" if lines else ""
    return f"{type(error).__name__}: {str(error)[:300]}{place}"


def broken_key(path: Path, error: BaseException) -> ValueError:
    fault = describe_fault(error, path)
    return ValueError(tr("{path} has an error: {error}", path=path, error=fault))
