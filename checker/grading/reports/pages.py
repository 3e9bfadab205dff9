"""Rendering the templates. Everything is escaped, and the pages may neither run nor fetch."""

import re
from functools import cache, lru_cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from checker.grading.reports.lines import number
from checker.grading.reports.prose import prose
from checker.grading.reports.sheets import UNWRITABLE
from checker.grading.reports.summary import idea, outcome
from checker.i18n import language, tr, tr_in, translatable

TEMPLATES = Path(__file__).parent / "templates"
# A sign and a word as well as a colour.
OUTCOMES = {
    "correct": ("✓", translatable("Correct")),
    "followed": ("↪", translatable("Follow-through")),
    "partial": ("◐", translatable("Partial credit")),
    "incorrect": ("✗", translatable("Incorrect")),
    "invalid": ("!", translatable("Cannot be checked")),
    "unanswered": ("○", translatable("Not answered")),
    "by_hand": ("✎", translatable("Marked by the instructor")),
    "awaiting": ("…", translatable("Not marked yet")),
}


def render(template: str, *folders: Path, **values: object) -> str:
    """`folders` hold more templates, which may use those of the reports."""
    page = _environment(*folders).get_template(template).render(language=language(), **values)
    return UNWRITABLE.sub("\ufffd", page)


@lru_cache(maxsize=1024)  # A class's pages repeat the same titles and nudges.
def _with_code(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@cache
def _environment(*folders: Path) -> Environment:
    environment = Environment(
        loader=FileSystemLoader([*folders, TEMPLATES], encoding="utf-8"),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(tr=tr, tr_in=tr_in, outcome=outcome, idea=idea, OUTCOMES=OUTCOMES)
    environment.filters.update(number=number, with_code=_with_code, prose=prose)
    return environment
