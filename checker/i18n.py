"""The current language, and the catalogues in `locale/` that map English text to it."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "ja")
LOCALE = Path(__file__).parent / "locale"

_language = "ja" if os.environ.get("WORKBOOK_LANG") == "ja" else "en"
_untranslated = ContextVar("untranslated", default=False)


def language() -> str:
    return "en" if _untranslated.get() else _language


def set_language(code: str) -> None:
    """Show messages, tables, plots and the bundled data's levels in "en" or "ja"."""
    global _language
    if code not in LANGUAGES:
        raise ValueError(f"The language must be one of {', '.join(LANGUAGES)}, not {code!r}.")
    _language = code


@contextmanager
def using_language(code: str) -> Iterator[None]:
    before = _language
    set_language(code)
    try:
        yield
    finally:
        set_language(before)


@contextmanager
def untranslated() -> Iterator[None]:
    """English for this thread alone: a grader's other threads go on in the course's language."""
    token = _untranslated.set(True)
    try:
        yield
    finally:
        _untranslated.reset(token)


@cache
def catalogue(code: str) -> dict[str, str]:
    files = sorted((LOCALE / code).glob("*.json"))
    return {k: v for file in files for k, v in json.loads(file.read_bytes()).items()}


def tr(text: str, /, **fields: object) -> str:
    """`text` in the current language, with its `{fields}` filled in."""
    translated = catalogue(language()).get(text, text)
    return translated.format(**fields) if fields else translated


def translatable(text: str) -> str:
    """Mark a constant for the catalogue; pass it to `tr` when it is shown."""
    return text


def spellings(label: object) -> set[str]:
    """A label in every language, so that "control" and "対照" can name the same level."""
    text = str(label)
    return {catalogue(code).get(text, text) for code in LANGUAGES}
