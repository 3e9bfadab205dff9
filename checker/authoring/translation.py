"""A notebook's translation: each English passage is replaced, and the code stays as it is.

`ja/NAME.md` holds one entry for each Markdown cell, comment and `tr("...")` string of the
`NAME.md` above it. `workbook build` writes each entry's first line, which ties it to its English,
and marks the entries whose English is new or has changed. The translator edits those and
removes the mark.
"""

import hashlib
import io
import re
import tokenize
from difflib import SequenceMatcher
from pathlib import Path

from checker.i18n import translation

ENTRY = re.compile(r"^<!-- ([0-9a-f]{8})\b.*-->\n", re.MULTILINE)
MARKED_STRING = re.compile(r'\btr\((f?)"((?:[^"\\\n]|\\.)*)"\)')
TO_DO = "<!-- TRANSLATE this entry, then remove this line -->"
LANGUAGE_CALL = 'set_language("{}")'


def fingerprint(text: str) -> str:
    """It ignores how lines are wrapped."""
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:8]


class Translation:
    """The identity if `path` is None: an edition in the language the source is written in."""

    def __init__(self, path: Path | None, language: str) -> None:
        self.path = path
        self.language = language
        text = path.read_text(encoding="utf-8") if path and path.exists() else ""
        pieces = ENTRY.split(text)[1:]
        self._entries = dict(zip(pieces[::2], map(str.strip, pieces[1::2]), strict=True))
        self._asked: dict[str, str] = {}

    def text(self, english: str) -> str:
        if self.path is None:
            return english
        self._asked[fingerprint(english)] = english
        return self._entries.get(fingerprint(english), english)

    def code(self, source: str) -> str:
        lines = source.split("\n")
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type == tokenize.COMMENT and token.string.startswith("# "):
                row, column = token.start
                lines[row - 1] = lines[row - 1][:column] + "# " + self.text(token.string[2:])
        source = MARKED_STRING.sub(self._literal, "\n".join(lines))
        return source.replace(LANGUAGE_CALL.format("en"), LANGUAGE_CALL.format(self.language))

    def _literal(self, match: re.Match[str]) -> str:
        prefix, english = match.groups()
        # The package's catalogue comes first, so that a level is spelt as the data spell it.
        known = translation(self.language, english)
        return f'{prefix}"{self.text(english) if known == english else known}"'

    def update(self) -> None:
        """Once every passage has been asked for: give each an entry, in order, and drop the rest.

        A changed passage keeps the translation that stood in its place, to be mended.
        """
        if self.path is None:
            return
        new = list(self._asked)
        old = list(self._entries)
        drafts = dict(self._asked)
        for _, i, j, m, n in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            gone = (self._entries[key] for key in old[i:j] if key not in self._asked)
            come = (key for key in new[m:n] if key not in self._entries)
            drafts.update(
                zip(come, (text.replace(TO_DO, "").strip() for text in gone), strict=False)
            )
        self._entries = {key: self._entries.get(key) or f"{TO_DO}\n{drafts[key]}" for key in new}
        entries = (f"<!-- {key} {self._label(key)} -->\n{self._entries[key]}\n" for key in new)
        self.path.parent.mkdir(exist_ok=True)
        self.path.write_text("\n".join(entries), encoding="utf-8", newline="\n")

    def _label(self, key: str) -> str:
        return " ".join(re.findall(r"[\w.,'?]+", self._asked[key])[:6])

    def faults(self) -> list[str]:
        """What is missing or left over, once every passage has been asked for."""
        if self._asked.keys() != self._entries.keys():
            return [f"{self.path} is stale: run `workbook build`"]
        return [
            f"{self.path}: translate the entry {key} {self._label(key)}"
            for key, text in self._entries.items()
            if not text or TO_DO in text
        ]
