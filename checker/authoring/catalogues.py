"""Checking that the catalogues in `locale/` translate exactly what the package can say."""

import ast
import json
import re
from collections.abc import Iterable, Iterator
from string import Formatter

from checker.answers import Mistake, slips
from checker.authoring.assignments import assignment_sources
from checker.authoring.markup import stray_markup
from checker.exercises import by_chapter, mistakes
from checker.exercises.keys import load_key
from checker.i18n import LANGUAGES, LOCALE, catalogue
from checker.paths import PACKAGE

IN_TEMPLATE = re.compile(r'\btr\(\s*("(?:[^"\\]|\\.)*")')


def marked_texts() -> Iterator[str]:
    """The literals that code and templates pass to `tr` or `translatable`."""
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(ast.Name("tr" | "translatable"), [ast.Constant(str(text)), *_]):
                    yield text
    for path in PACKAGE.rglob("*.html"):
        yield from map(ast.literal_eval, IN_TEMPLATE.findall(path.read_text(encoding="utf-8")))


def declared_texts() -> Iterator[str]:
    """The texts of exercises, keys and mistakes, which need no marking."""
    for exercises in by_chapter().values():
        for exercise in exercises:
            yield from exercise.texts()
    for path in assignment_sources():
        for question in load_key(path.with_suffix(".py")).questions:
            yield from question.texts()
    for value in (vars(slips) | vars(mistakes)).values():
        if isinstance(value, Mistake):
            yield from (value.title, value.nudge)


def exercise_faults(chapter: str) -> Iterator[str]:
    for exercise in by_chapter().get(chapter, []):
        yield from untranslated(exercise.texts())
        for text in (*exercise.hints, exercise.explanation):
            for edition in (catalogue(code).get(text, text) for code in LANGUAGES):
                yield from (
                    f"{exercise.id}: markup would show in {s!r}" for s in stray_markup(edition)
                )


def untranslated(texts: Iterable[str]) -> Iterator[str]:
    for text in dict.fromkeys(filter(None, texts)):
        for code in LANGUAGES[1:]:
            if not catalogue(code).get(text):
                yield f"locale/{code}: no translation for {json.dumps(text, ensure_ascii=False)}"


def catalogue_faults() -> Iterator[str]:
    marked = set(marked_texts())
    texts = marked | set(declared_texts())
    yield from untranslated(sorted(texts))
    for code in LANGUAGES[1:]:
        for path in sorted((LOCALE / code).glob("*.json")):
            for english, translated in json.loads(path.read_bytes()).items():
                where = f"locale/{code}/{path.name}: {english[:70]!r}"
                if english not in texts:
                    yield f"{where} is outdated: its English has changed or gone"
                elif translated != catalogue(code)[english]:
                    yield f"{where} is translated differently in another catalogue"
                elif english in marked and _fields(english) != _fields(translated):
                    yield f"{where} has other {{fields}} than its translation"


def _fields(text: str) -> set[str]:
    return {field for _, field, _, _ in Formatter().parse(text) if field}
