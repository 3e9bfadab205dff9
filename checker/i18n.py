"""The current language, and the gettext catalogues that map English text to it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

from checker.paths import ASSIGNMENTS, PACKAGE, SOLUTIONS

LANGUAGES = ("en", "ja")
LOCALE = PACKAGE / "locale"

_language = "ja" if os.environ.get("WORKBOOK_LANG") == "ja" else "en"
_spoken: ContextVar[str | None] = ContextVar("spoken", default=None)


def language() -> str:
    return _spoken.get() or _language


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
def speaking(code: str) -> Iterator[None]:
    """A language for this thread alone: a grader's other threads go on in the course's."""
    token = _spoken.set(code)
    try:
        yield
    finally:
        _spoken.reset(token)


def catalogue_files(code: str, suffix: str = ".mo") -> list[Path]:
    """The engine's, and those in each chapter's and assignment's folder."""
    folders = [LOCALE / code, *SOLUTIONS.glob(f"*/{code}"), *ASSIGNMENTS.glob(f"*/{code}")]
    return sorted(path for folder in folders for path in folder.glob(f"*{suffix}"))


@cache
def _catalogues(code: str) -> NullTranslations:
    chain = NullTranslations()
    for path in catalogue_files(code):
        chain.add_fallback(GNUTranslations(BytesIO(path.read_bytes())))
    return chain


@lru_cache(maxsize=8192)
def translation(code: str, text: str, context: str | None = None) -> str:
    """`text` in the language `code`, or unchanged if no catalogue has it."""
    if not text:  # gettext keeps a catalogue's header under the empty text
        return text
    chain = _catalogues(code)
    return chain.pgettext(context, text) if context else chain.gettext(text)


def forget_catalogues() -> None:
    """Read the files again at the next use, as the build has changed them."""
    _catalogues.cache_clear()
    translation.cache_clear()


def tr(text: str, /, **fields: object) -> str:
    """`text` in the current language, with its `{fields}` filled in."""
    return tr_in(None, text, **fields)


def tr_in(context: str | None, text: str, /, **fields: object) -> str:
    """As `tr`, for English that means something else here than elsewhere."""
    translated = translation(language(), text, context)
    return translated.format(**fields) if fields else translated


class _Own(str):
    """The workbook's own text, as distinct from a user's that happens to be spelt alike."""


def translatable(text: str) -> str:
    """Mark a constant for the catalogue; pass it to `tr` or `title` when it is shown."""
    return _Own(text)


def title(name: object) -> str:
    """A variable's name for display: translated in bundled data, and as typed in a user's."""
    return tr(name) if isinstance(name, _Own) else str(name)


def spellings(label: object) -> set[str]:
    """A label in every language, so that "control" and "対照" can name the same level."""
    text = str(label)
    return {translation(code, text) for code in LANGUAGES}
