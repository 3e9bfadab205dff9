"""Keeping the gettext catalogues in step with what the code can say.

Each package of the engine has a catalogue in `locale/ja/`, and each file of a chapter or an
assignment has one in the `ja/` beside it. A translator edits the `.po`; the rest is generated.
"""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from io import BytesIO
from pathlib import Path
from string import Formatter

from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from checker import content
from checker.authoring.assignments import assignment_sources
from checker.authoring.markup import stray_markup
from checker.authoring.master import read_parts
from checker.exercises.keys import load_key
from checker.i18n import LOCALE, catalogue_files
from checker.paths import PACKAGE

Text = tuple[str | None, str]  # its context, and its English
KEYWORDS = {"tr": None, "translatable": None, "tr_in": ((1, "c"), 2)}
EXTRACTORS = {".html": "jinja2", ".js": "javascript"}


class _Timeless(Catalog):
    """Babel's own header holds the time and its version, and would change at every build."""

    @property  # type: ignore[misc]
    def mime_headers(self) -> list[tuple[str, str]]:
        return [("Language", str(self.locale)), ("Content-Type", "text/plain; charset=utf-8")]


@dataclass(frozen=True)
class Domain:
    """One catalogue, and where its texts come from."""

    owner: str  # the package, chapter or assignment
    path: Path
    texts: Callable[[], Iterable[Text]]


def domains(language: str) -> Iterator[Domain]:
    for package, paths in _packages().items():
        yield Domain(package, LOCALE / language / f"{package}.po", partial(_marked, *paths))
    for folder in content.chapter_folders() + content.assignment_folders():
        for path in sorted(folder.glob("*.py")):
            if path.name != "independent.py":
                texts = partial(_marked if path.name == "data.py" else _declared, path)
                yield Domain(folder.name, folder / language / f"{path.stem}.po", texts)
    for path in assignment_sources():
        if not path.with_suffix(".py").exists():
            po = path.parent / language / f"{path.stem}.po"
            yield Domain(path.stem, po, partial(_of_one_file, path))


@cache
def _packages() -> dict[str, list[Path]]:
    packages = defaultdict(list)
    for path in sorted(PACKAGE.rglob("*")):
        parts = path.relative_to(PACKAGE).parts
        if path.suffix in (".py", *EXTRACTORS) and parts[0] != "bundled":
            packages[parts[0].removesuffix(".py")].append(path)
    return packages


def _marked(*paths: Path) -> Iterator[Text]:
    """The literals that code and templates mark for translation."""
    for path in paths:
        if path.suffix in EXTRACTORS:
            options = {"silent": "false", "parse_template_string": True}
            found = extract_from_file(EXTRACTORS[path.suffix], path, KEYWORDS, options=options)
            yield from ((context, str(text)) for _, text, _, context in found)
            continue
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(ast.Name("tr" | "translatable"), [ast.Constant(str(text)), *_]):
                    yield None, text
                case ast.Call(
                    ast.Name("tr_in"), [ast.Constant(str(context)), ast.Constant(str(text)), *_]
                ):
                    yield context, text
                case ast.Call(ast.Name("Mistake"), [_, *texts]):
                    yield from ((None, str(t.value)) for t in texts if isinstance(t, ast.Constant))


def _declared(path: Path) -> set[Text]:
    """The texts of a file's exercises or questions, which need no marking, less the shared ones."""
    if path.stem == path.parent.name:
        problems = load_key(path).questions
    else:
        names = vars(content.module(path))
        problems = [*names.get("EXERCISES", []), *names.get("RETIRED", [])]
    texts = {(None, text) for problem in problems for text in problem.texts()}
    return {*texts, *_marked(path)} - _shared()


def _of_one_file(path: Path) -> set[Text]:
    """What a one-file assignment says in feedback: its mistakes, and where they are taught."""
    parts = read_parts(path, "en")
    mistakes = [route.mistake for part in parts for route in part.routes if route.title]
    texts = [text for mistake in mistakes for text in (mistake.title, mistake.nudge)]
    texts += [part.cell.options.get("section", "") for part in parts]
    found: set[Text] = {(None, text) for text in texts}
    return found - _shared()


@cache
def _shared() -> set[Text]:
    return set(_marked(*_packages()["answers"], *_packages()["exercises"]))


class Catalogues:
    """All of one language's catalogues. A text that one of them translates is filled in for all."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._present = {}
        for path in catalogue_files(language, ".po"):
            self._present[path] = read_po(BytesIO(path.read_bytes()))
        self._known: dict[Text, dict[str, Path]] = defaultdict(dict)
        for path, catalogue in self._present.items():
            for message in filter(_is_translated, catalogue):
                self._known[_text(message)].setdefault(str(message.string), path)

    def updated(self, domain: Domain) -> Catalog:
        """Where the English has changed a little, its old translation stays, marked as fuzzy."""
        template = Catalog()
        for context, text in domain.texts():
            if text:
                template.add(text, context=context)
        catalogue = self._present.get(domain.path) or Catalog()
        catalogue.update(template)
        for message in catalogue:
            known = self._known.get(_text(message))
            if known and not _is_translated(message):
                message.string = next(iter(known))
                message.flags.discard("fuzzy")
            # Babel takes "95% of" for a format.
            message.flags &= {"fuzzy"}
        return catalogue

    def files(self, path: Path, catalogue: Catalog) -> dict[Path, bytes]:
        if not len(catalogue):
            return {}
        plain = _Timeless(self.language, header_comment="", fuzzy=False)
        for message in sorted(
            filter(lambda m: m.id, catalogue), key=lambda m: (m.id, m.context or "")
        ):
            plain[message.id] = message
        source, compiled = BytesIO(), BytesIO()
        write_po(source, plain, width=0)
        write_mo(compiled, plain)
        return {
            path: source.getvalue().strip() + b"\n",
            path.with_suffix(".mo"): compiled.getvalue(),
        }

    def faults(self, path: Path, catalogue: Catalog) -> Iterator[str]:
        for message in catalogue:
            english, translated = str(message.id), str(message.string or "")
            where = f"{path}: {english[:70]!r}"
            if not english:
                continue
            if not _is_translated(message):
                yield f"{where} " + (
                    "has changed: mend its translation" if translated else "has no translation"
                )
            elif others := {p for s, p in self._known[_text(message)].items() if s != translated}:
                yield f"{where} is translated differently in {min(others)}: agree, or use tr_in"
            elif path.is_relative_to(LOCALE):
                if _fields(english) != _fields(translated):
                    yield f"{where} has other {{fields}} than its translation"
            elif stray_markup(english) or stray_markup(translated):
                yield f"{where}: markup would show in it or in its translation"


def _text(message: Message) -> Text:
    return message.context, str(message.id)


def _is_translated(message: Message) -> bool:
    return bool(message.id and message.string) and not message.fuzzy


def _fields(text: str) -> set[str]:
    return {field for _, field, _, _ in Formatter().parse(text) if field}
